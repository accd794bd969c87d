//! Which faces a neighbour hides.

use glam::Vec3;
use serde_json::json;

use crate::fixture::image::{self, RED};
use crate::fixture::{Pack, cuboid};
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let pack = Pack::new()
        .cube("stone", image::solid(RED))
        .cube("dirt", image::solid(RED))
        .cube("glass", image::cutout())
        .cube("red_stained_glass", image::translucent())
        .cube("spawner", image::cutout())
        .cube("oak_leaves", image::solid(RED))
        .cube("barrier", image::solid(RED))
        .shape(
            "demo:low",
            &[cuboid([0, 0, 0], [16, 8, 16])],
            image::solid(RED),
        )
        .shape(
            "demo:high",
            &[cuboid([0, 8, 0], [16, 16, 16])],
            image::solid(RED),
        );
    Sandbox::with("pack", pack)
}

/// The faces between a block and its eastern neighbour: its own, then the neighbour's.
fn between(west: &str, east: &str) -> [Mesh; 2] {
    let list = json!([{ "pos": [0, 0, 0], "block": west }, { "pos": [1, 0, 0], "block": east }]);
    let wall = sandbox()
        .export_list(list, "--assets pack")
        .clean()
        .filter(|quad| (quad.center().x - 1.0).abs() < 0.01);
    [wall.facing(Vec3::X), wall.facing(Vec3::NEG_X)]
}

fn counts(west: &str, east: &str) -> [usize; 2] {
    between(west, east).map(|faces| faces.quads.len())
}

#[test]
fn opaque_cubes_hide_each_other() {
    assert_eq!(counts("stone", "dirt"), [0, 0]);
}

#[test]
fn a_block_with_holes_hides_nothing() {
    assert_eq!(counts("stone", "glass"), [1, 0]);
    assert_eq!(counts("stone", "red_stained_glass"), [1, 0]);
    assert_eq!(counts("spawner", "spawner"), [1, 1]);
}

#[test]
fn glass_hides_only_its_own_kind() {
    assert_eq!(counts("glass", "glass"), [0, 0]);
    assert_eq!(counts("red_stained_glass", "red_stained_glass"), [0, 0]);
    assert_eq!(counts("glass", "red_stained_glass"), [1, 1]);
}

#[test]
fn leaves_hide_no_other_block_even_if_their_texture_is_opaque() {
    assert_eq!(counts("stone", "oak_leaves"), [1, 0]);
}

#[test]
fn touching_leaves_share_one_double_sided_face() {
    let [own, theirs] = between("oak_leaves", "oak_leaves");
    assert!(own.only().material.double_sided);
    assert!(theirs.quads.is_empty());
}

#[test]
fn a_part_of_a_side_hides_only_what_it_covers() {
    assert_eq!(counts("stone", "demo:low"), [1, 0]);
    assert_eq!(counts("demo:low", "demo:low"), [0, 0]);
    assert_eq!(counts("demo:low", "demo:high"), [1, 1]);
}

#[test]
fn an_invisible_block_shows_and_hides_nothing() {
    assert_eq!(counts("stone", "barrier"), [1, 0]);
}

#[test]
fn a_cullface_turns_with_its_model() {
    let face = json!({ "from": [0, 0, 4], "to": [16, 16, 4], "faces": { "north": { "texture": "#all", "cullface": "north" } } });
    let pack = Pack::new()
        .shape("demo:panel", &[face], image::solid(RED))
        .blockstate(
            "demo:panel",
            json!({ "variants": { "": { "model": "demo:block/panel", "y": 90 } } }),
        );
    let sandbox = sandbox();
    sandbox.add("pack", pack);
    for (stone, shown) in [([1, 0, 0], 0), ([0, 0, -1], 1)] {
        let list = json!([{ "pos": [0, 0, 0], "block": "demo:panel" }, { "pos": stone, "block": "stone" }]);
        assert_eq!(
            sandbox
                .export_list(list, "--assets pack")
                .clean()
                .textured("panel")
                .quads
                .len(),
            shown
        );
    }
}

#[test]
fn only_the_outside_is_left_across_sections_chunks_and_tiles() {
    let list = json!([{ "from": [-3, -18, -2], "to": [140, 1, 17], "block": "stone" }]);
    let export = sandbox().export_list(list, "--assets pack");
    assert_eq!(export.report["blocks"], 144 * 20 * 20);
    assert_eq!(export.mesh.json["nodes"].as_array().unwrap().len(), 2);
    assert_eq!(export.mesh.area(), 4.0 * 144.0 * 20.0 + 2.0 * 20.0 * 20.0);
}

#[test]
fn a_closed_room_keeps_its_inside() {
    let list = json!([{ "from": [0, 0, 0], "to": [2, 2, 2], "block": "stone" }, { "pos": [1, 1, 1], "block": "air" }]);
    assert_eq!(
        sandbox().export_list(list, "--assets pack").clean().area(),
        54.0 + 6.0
    );
}
