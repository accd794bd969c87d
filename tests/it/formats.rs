//! What the GLB, glTF and OBJ files hold.

use std::collections::BTreeSet;

use glam::Vec3;
use serde_json::{Value as Json, json};

use crate::fixture::image::{self, RED, WHITE};
use crate::fixture::{Pack, cuboid};
use crate::sandbox::Sandbox;

fn names(list: &Json) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item["name"].as_str().unwrap())
        .collect()
}

#[test]
fn the_three_formats_hold_the_same_faces_and_pixels() {
    let sandbox = Sandbox::with(
        "pack",
        Pack::new().shape(
            "demo:step",
            &[cuboid([0, 0, 0], [16, 4, 10])],
            image::coordinates(16),
        ),
    );
    let list = json!([{ "from": [-20, 3, 5], "to": [-18, 3, 5], "block": "demo:step" }]);
    let [glb, gltf, obj] = ["glb", "gltf", "obj"].map(|format| {
        sandbox
            .export_list(list.clone(), &format!("--assets pack -o out.{format}"))
            .clean()
    });
    assert_eq!(glb.bounds(), [[-20.0, 3.0, 5.0], [-17.0, 3.25, 5.625]]);
    assert_eq!(glb.to_string(), gltf.to_string());
    assert_eq!(glb.to_string(), obj.to_string());
    assert!(
        [glb, gltf, obj]
            .iter()
            .all(|mesh| mesh.quads[0].material.image == image::coordinates(16))
    );
}

#[test]
fn faces_wind_counter_clockwise_and_point_outwards() {
    for format in ["glb", "obj"] {
        let mesh = Sandbox::new()
            .export(&format!("--block stone --assets starter -o out.{format}"))
            .clean();
        assert_eq!(mesh.quads.len(), 6);
        for quad in &mesh.quads {
            assert_eq!(quad.area_vector(), quad.normal);
            assert_eq!(quad.center(), Vec3::splat(0.5) + quad.normal / 2.0);
        }
    }
}

#[test]
fn the_alpha_mode_comes_from_the_pixels() {
    let pack = Pack::new()
        .cube("demo:a", image::solid(RED))
        .cube("demo:b", image::cutout())
        .cube("demo:c", image::translucent());
    let sandbox = Sandbox::with("pack", pack);
    for (format, expected) in [
        ("glb", ["OPAQUE", "MASK", "BLEND"]),
        ("obj", ["OPAQUE", "BLEND", "BLEND"]),
    ] {
        let line =
            format!("--block demo:a --block demo:b --block demo:c --assets pack -o out.{format}");
        let mesh = sandbox.export(&line).clean();
        assert_eq!(
            ["/a", "/b", "/c"].map(|name| mesh.textured(name).quads[0].material.alpha.clone()),
            expected
        );
    }
}

#[test]
fn pixel_art_is_sharp_and_not_metallic() {
    let json = Sandbox::new()
        .export("--block stone --assets starter")
        .clean()
        .json;
    // NEAREST, NEAREST_MIPMAP_LINEAR and REPEAT.
    assert_eq!(
        json["samplers"],
        json!([{ "magFilter": 9728, "minFilter": 9986, "wrapS": 10497, "wrapT": 10497 }])
    );
    assert_eq!(
        json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"],
        0.0
    );
    assert_eq!(json["extensionsRequired"], Json::Null);
}

#[test]
fn materials_are_named_after_their_textures_and_unique() {
    // The face that two leaves share needs a second, double-sided material.
    let list = json!([{ "from": [0, 0, 0], "to": [1, 0, 0], "block": "oak_leaves" }, { "pos": [300, 0, 0], "block": "stone" }]);
    let mesh = Sandbox::new().export_list(list, "--assets starter").clean();
    let materials = names(&mesh.json["materials"]);
    assert_eq!(
        materials,
        [
            "minecraft:block/oak_leaves",
            "minecraft:block/oak_leaves.2",
            "minecraft:block/stone"
        ]
    );
    assert_eq!(
        mesh.textures(),
        ["minecraft:block/oak_leaves", "minecraft:block/stone"]
    );
    assert_eq!(names(&mesh.json["images"]), mesh.textures());
    assert_eq!(names(&mesh.json["nodes"]), ["tile_0_0", "tile_256_0"]);
}

#[test]
fn obj_names_a_material_for_each_tint_and_an_object_for_each_tile() {
    let list =
        json!([{ "pos": [0, 0, 0], "block": "lily_pad" }, { "pos": [300, 0, 0], "block": "dirt" }]);
    let mesh = Sandbox::new()
        .export_list(list, "--assets starter -o out.obj")
        .clean();
    let found = BTreeSet::from_iter(
        mesh.quads
            .iter()
            .map(|quad| (&*quad.node, quad.material.name.as_str())),
    );
    assert_eq!(
        found,
        [
            ("tile_0_0", "minecraft:block/lily_pad.208030"),
            ("tile_256_0", "minecraft:block/dirt")
        ]
        .into()
    );
}

#[test]
fn a_mesh_has_at_most_256_primitives() {
    let blocks = || (0..300).map(|index| (index, format!("demo:b{index}")));
    let sandbox = Sandbox::with(
        "pack",
        blocks().fold(Pack::new(), |pack, (_, name)| {
            pack.cube(&name, image::solid(RED))
        }),
    );
    let list = blocks()
        .map(|(index, name)| json!({ "pos": [0, index, 0], "block": name }))
        .collect();
    let mesh = sandbox.export_list(list, "--assets pack").clean();
    let meshes = mesh.json["meshes"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(
            meshes
                .iter()
                .map(|mesh| mesh["primitives"].as_array().unwrap().len())
        ),
        [256, 44]
    );
    assert_eq!(mesh.area(), 300.0 * 4.0 + 2.0);
}

#[test]
fn a_primitive_may_have_more_vertices_than_16_bits_can_number() {
    let list = json!([{ "from": [0, 0, 0], "to": [95, 0, 95], "block": "stone" }]);
    let mesh = Sandbox::new()
        .export_list(list, "--assets starter --no-merge")
        .clean();
    assert_eq!(mesh.quads.len(), 2 * 96 * 96 + 4 * 96);
    assert_eq!(mesh.area(), mesh.quads.len() as f32);
}

#[test]
fn an_animated_texture_shows_its_first_listed_frame_in_obj() {
    let pack = Pack::new()
        .cube("demo:lamp", image::frames(&[WHITE, RED, WHITE]))
        .metadata(
            "demo:block/lamp",
            json!({ "animation": { "frames": [{ "index": 1, "time": 5 }, 0, 2] } }),
        );
    let mesh = Sandbox::with("pack", pack)
        .export("--block demo:lamp --assets pack -o out.obj")
        .clean();
    assert_eq!(mesh.quads[0].material.image, image::solid(RED));
}

#[test]
fn an_animated_texture_rests_on_its_first_listed_frame_in_gltf() {
    let pack = Pack::new()
        .cube("demo:lamp", image::frames(&[WHITE, RED, WHITE]))
        .metadata(
            "demo:block/lamp",
            json!({ "animation": { "frames": [1, 0, 2] } }),
        );
    let top = Sandbox::with("pack", pack)
        .export("--block demo:lamp --assets pack")
        .clean()
        .facing(Vec3::Y)
        .only();
    let middle = (top.uvs[0] + top.uvs[2]) / 2.0;
    assert_eq!(top.uvs.map(|uv| top.texel(uv.lerp(middle, 0.01))), [RED; 4]);
}

#[test]
fn upscaling_repeats_each_pixel() {
    let sandbox = Sandbox::with("pack", Pack::new().cube("demo:map", image::coordinates(16)));
    let mesh = sandbox
        .export("--block demo:map --assets pack --upscale 4 -o out.obj")
        .clean();
    let image = &mesh.quads[0].material.image;
    assert_eq!(image.dimensions(), (64, 64));
    assert!(
        image
            .enumerate_pixels()
            .all(|(x, y, pixel)| pixel.0 == [x as u8 / 4, y as u8 / 4, 0, 255])
    );
}

#[test]
fn light_emission_reaches_both_formats() {
    let mut element = cuboid([0; 3], [16; 3]);
    element["light_emission"] = 6.into();
    let sandbox = Sandbox::with(
        "pack",
        Pack::new().shape("demo:ember", &[element], image::solid(RED)),
    );
    for format in ["glb", "obj"] {
        let mesh = sandbox
            .export(&format!("--block demo:ember --assets pack -o out.{format}"))
            .clean();
        assert_eq!(mesh.quads[0].material.emission, 0.4);
    }
}

#[test]
fn an_export_can_be_moved_whatever_its_name() {
    for format in ["gltf", "obj"] {
        let sandbox = Sandbox::new();
        let name = format!("mön château #1.{format}");
        sandbox
            .export(&format!(
                "--block stone --assets starter -o 'made/new folder/{name}'"
            ))
            .clean();
        std::fs::rename(sandbox.path("made/new folder"), sandbox.path("moved")).unwrap();
        assert_eq!(
            crate::reader::Mesh::read(&sandbox.path("moved").join(name)).area(),
            6.0
        );
    }
}

#[test]
fn the_format_follows_the_extension_in_any_case() {
    let sandbox = Sandbox::new();
    sandbox
        .export("--block stone --assets starter -o OUT.GLB")
        .clean();
    assert!(sandbox.read("OUT.GLB").starts_with(b"glTF"));
}
