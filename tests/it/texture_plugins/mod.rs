//! Texture metadata and its plugins. Each test describes `demo:block/lamp`, the texture of a cube.

mod animation;
mod layers;
mod optifine;
mod overlay;
mod scripts;
mod sources;

use ::image::{Rgba, RgbaImage};
use glam::{Vec2, Vec3};
use serde_json::Value as Json;

use crate::fixture::Pack;
use crate::reader::gltf::Gltf;
use crate::sandbox::{Export, Sandbox};

const LAMP: &str = "demo:block/lamp";
const MOREMCMETA: &str = "assets/demo/textures/block/lamp.png.moremcmeta";

/// Red is a pixel's X and green its Y, so a frame tells where it was cut.
fn sheet(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| Rgba([x as u8, y as u8, 0, 255]))
}

/// A column of 16 × 16 frames, whose blue is their number.
fn numbered(count: u8) -> RgbaImage {
    crate::fixture::image::frames(&Vec::from_iter((0..count).map(|frame| [0, 0, frame, 255])))
}

fn lamp(image: RgbaImage) -> Pack {
    Pack::new().cube("demo:lamp", image)
}

fn described(image: RgbaImage, metadata: Json) -> Pack {
    lamp(image).json(MOREMCMETA, metadata)
}

/// An export of the cube.
struct Shot {
    export: Export,
    file: Gltf,
}

/// `packs` go lowest first.
#[track_caller]
fn shoot(packs: impl IntoIterator<Item = Pack>, flags: &str) -> Shot {
    let (sandbox, mut line) = (
        Sandbox::new(),
        format!("--block demo:lamp --assets none {flags}"),
    );
    for (index, pack) in packs.into_iter().enumerate() {
        sandbox.add(&format!("pack{index}"), pack);
        line += &format!(" -p pack{index}");
    }
    Shot {
        export: sandbox.export(&line),
        file: Gltf::open(&sandbox.path("out.glb")),
    }
}

impl Shot {
    #[track_caller]
    fn clean(self) -> Self {
        assert!(
            self.export.warnings().is_empty(),
            "{:#}",
            self.export.report["warnings"]
        );
        self
    }

    /// Checks that the only warning is a `bad-metadata` that has all of `words`.
    #[track_caller]
    fn warns(self, words: &[&str]) -> Self {
        let warnings = &self.export.report["warnings"];
        assert!(
            warnings[0]["code"] == "bad-metadata" && warnings[1].is_null(),
            "{warnings:#}"
        );
        let message = warnings[0]["message"].as_str().unwrap();
        assert!(
            words.iter().all(|word| message.contains(word)),
            "expected {words:?} in:\n{message}"
        );
        self
    }

    fn is_still(&self) -> bool {
        self.file.json["animations"].is_null()
    }

    /// The picture on the cube at each tick of the loop, or the one picture of a still.
    fn pictures(&self) -> Vec<RgbaImage> {
        let cut = |mesh: &crate::reader::Mesh| {
            let top = mesh.textured(LAMP).facing(Vec3::Y).only();
            let size = Vec2::new(
                top.material.image.width() as f32,
                top.material.image.height() as f32,
            );
            let [from, to] = [Vec2::min, Vec2::max].map(|pick| {
                (top.uvs.into_iter().reduce(pick).unwrap() * size)
                    .round()
                    .as_uvec2()
            });
            ::image::imageops::crop_imm(
                &top.material.image,
                from.x,
                from.y,
                to.x - from.x,
                to.y - from.y,
            )
            .to_image()
        };
        if self.is_still() {
            return vec![cut(&self.export.mesh)];
        }
        let ticks = (self.file.seconds() * 20.0).round() as u32;
        (0..ticks)
            .map(|tick| cut(&self.file.at((tick as f32 + 0.5) / 20.0)))
            .collect()
    }

    /// One pixel at each tick.
    fn pixels(&self, x: u32, y: u32) -> Vec<[u8; 4]> {
        self.pictures()
            .iter()
            .map(|picture| picture.get_pixel(x, y).0)
            .collect()
    }

    /// Which [`numbered`] frame shows at each tick.
    fn frames(&self) -> Vec<u8> {
        self.pixels(0, 0).iter().map(|pixel| pixel[2]).collect()
    }
}
