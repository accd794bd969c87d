//! Animations, played by our own reader and compared with the still of each moment.

mod blocks;
mod textures;

use glam::{Vec2, Vec3};
use serde_json::Value as Json;

use crate::reader::gltf::Gltf;
use crate::reader::{Mesh, Quad};
use crate::sandbox::Sandbox;

/// A list and flags, from which both an animation and stills are exported.
struct Stage {
    sandbox: Sandbox,
    line: String,
}

impl Stage {
    fn new(sandbox: Sandbox, list: Json, flags: &str) -> Self {
        sandbox.write("list.json", list.to_string());
        Self {
            sandbox,
            line: format!("list.json {flags}"),
        }
    }

    #[track_caller]
    fn film(&self, flags: &str) -> Gltf {
        self.sandbox
            .export(&format!("{} {flags}", self.line))
            .clean();
        Gltf::open(&self.sandbox.path("out.glb"))
    }

    #[track_caller]
    fn still(&self, seconds: f32) -> Mesh {
        self.sandbox
            .export(&format!("{} --animation none --time {seconds}", self.line))
            .clean()
    }

    /// Also checks that something moves, and that a reader which plays nothing shows the start.
    #[track_caller]
    fn assert_plays(&self, flags: &str, times: &[f32]) -> Gltf {
        let film = self.film(flags);
        let (rest, start) = (Mesh::read(&self.sandbox.path("out.glb")), self.still(0.0));
        assert_eq!(difference(&rest, &start), None, "at rest");
        for &seconds in times {
            assert_eq!(
                difference(&film.at(seconds), &self.still(seconds)),
                None,
                "at {seconds} s"
            );
        }
        assert!(
            times
                .iter()
                .any(|&seconds| difference(&film.at(seconds), &start).is_some()),
            "nothing moves"
        );
        film
    }
}

/// A point at which the two do not look alike, however each is cut into faces.
fn difference(one: &Mesh, two: &Mesh) -> Option<String> {
    if (one.area() - two.area()).abs() > 1e-3 * one.area() {
        return Some(format!("the areas are {} and {}", one.area(), two.area()));
    }
    // These shares of a face fall on no edge of a texel.
    let spots = [[0.137, 0.291], [0.583, 0.847], [0.919, 0.409]].map(Vec2::from);
    one.quads
        .iter()
        .flat_map(|quad| spots.map(|spot| (quad, spot)))
        .find_map(|(quad, spot)| {
            let [a, b, c, d] = quad.corners;
            let point = match spot.x > spot.y {
                true => a + (b - a) * spot.x + (c - b) * spot.y,
                false => a + (c - d) * spot.x + (d - a) * spot.y,
            };
            let own = look(quad, point);
            let is_matched = two
                .quads
                .iter()
                .any(|other| own.is_some() && look(other, point) == own);
            (!is_matched).then(|| format!("{own:?} at {point} of {quad}"))
        })
}

/// The texture, texel and tint of `quad` at a point that is on it or within a hair of it.
fn look(quad: &Quad, point: Vec3) -> Option<(&str, [u8; 4], String)> {
    let normal = quad.area_vector().normalize();
    let height = (point - quad.corners[0]).dot(normal);
    let uv = quad.uv_at(point).or_else(|| {
        quad.uv_at(point - normal * height)
            .filter(|_| height.abs() < 5e-4)
    })?;
    Some((&quad.material.texture, quad.texel(uv), quad.tint()))
}

#[test]
fn the_sample_has_flowing_water_fire_and_turning_sails() {
    let sample = format!(
        "'{}/samples/animated.json' --assets starter",
        env!("CARGO_MANIFEST_DIR")
    );
    let stage = Stage {
        sandbox: Sandbox::new(),
        line: sample,
    };
    let film = stage.film("");
    let (start, played, still) = (film.at(0.0), film.at(1.125), stage.still(1.125));
    for texture in ["water_flow", "water_still", "fire_0", "white_wool"] {
        let [start, played, still] = [&start, &played, &still].map(|mesh| mesh.textured(texture));
        assert_eq!(difference(&played, &still), None, "{texture}");
        assert!(
            difference(&played, &start).is_some(),
            "{texture} does not move"
        );
    }
}
