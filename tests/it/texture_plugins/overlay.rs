//! The `overlay` section, which is geometry and not a layer of pixels.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::{LAMP, Shot, described, shoot};
use crate::fixture::image;

fn overlaid(base: ::image::RgbaImage, section: Json) -> Shot {
    let pack = described(base, json!({ "overlay": section }))
        .texture("demo:block/glow", image::coordinates(32))
        .json(
            "assets/demo/textures/block/glow.png.moremcmeta",
            json!({ "overlay": { "texture": LAMP } }),
        )
        .json(
            "miex_block_tints.json",
            json!({ "demo:lamp": { "tint": "#ff8000" } }),
        );
    shoot([pack], "")
}

#[test]
fn each_face_gets_one_lifted_copy_with_its_uvs_and_tint() {
    for name in ["demo:block/glow", "demo:textures/block/glow.png"] {
        let mesh = overlaid(image::solid(image::RED), json!({ "texture": name }))
            .clean()
            .export
            .mesh;
        assert_eq!(
            mesh.quads.len(),
            12,
            "the overlay's own overlay is not followed"
        );
        let [base, copy] =
            ["lamp", "glow"].map(|texture| mesh.textured(texture).facing(Vec3::Y).only());
        assert!((copy.center() - base.center()).abs_diff_eq(Vec3::Y * 0.001, 1e-6));
        assert_eq!(
            (copy.uvs, copy.tint(), copy.material.emission),
            (base.uvs, "#ff8000".into(), 0.0)
        );
    }
}

#[test]
fn only_the_copy_is_emissive() {
    let section = json!({ "texture": "demo:block/glow", "emissive": true });
    let mesh = overlaid(image::solid(image::RED), section)
        .clean()
        .export
        .mesh;
    assert_eq!(
        ["lamp", "glow"].map(|texture| mesh.textured(texture).quads[0].material.emission),
        [0.0, 1.0]
    );
}

#[test]
fn the_copy_is_cut_out_unless_it_or_its_base_is_translucent() {
    let alpha = |base, transparency: &str| {
        let shot = overlaid(
            base,
            json!({ "texture": "demo:block/glow", "transparency": transparency }),
        );
        shot.clean().export.mesh.textured("glow").quads[0]
            .material
            .alpha
            .clone()
    };
    assert_eq!(alpha(image::solid(image::RED), "auto"), "MASK");
    assert_eq!(alpha(image::translucent(), "auto"), "BLEND");
    assert_eq!(alpha(image::solid(image::RED), "translucent"), "BLEND");
    let wrong = overlaid(
        image::cutout(),
        json!({ "texture": "demo:block/glow", "transparency": "glass" }),
    );
    assert_eq!(
        wrong.warns(&["not \"glass\""]).export.mesh.textures(),
        [LAMP]
    );
}
