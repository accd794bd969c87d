//! `--remove-caves`, on a block of stone whose top is at 40.

use glam::Vec3;
use serde_json::{Value as Json, json};

use crate::reader::Mesh;
use crate::sandbox::Sandbox;

fn fill(from: [i32; 3], to: [i32; 3], block: &str) -> Json {
    json!({ "from": from, "to": to, "block": block })
}

/// The middle is over a chunk away from the block's edges.
fn export(entries: &[Json], flags: &str) -> Mesh {
    let blocks = [&[fill([-48, 0, -48], [47, 40, 47], "stone")], entries].concat();
    Sandbox::new()
        .export_list(
            json!(blocks),
            &format!("--assets starter --origin 0,0,0 {flags}"),
        )
        .clean()
}

/// Whether a hollow of one block is left at `pos`.
fn is_kept([x, y, z]: [i32; 3], others: &[Json]) -> bool {
    let mesh = export(
        &[others, &[fill([x, y, z], [x, y, z], "air")]].concat(),
        "--remove-caves",
    );
    !mesh
        .in_block([x, y - 1, z])
        .facing(Vec3::Y)
        .quads
        .is_empty()
}

#[test]
fn a_cave_is_kept_to_eight_blocks_under_the_ground() {
    assert_eq!(
        [32, 31, 5].map(|y| is_kept([0, y, 0], &[])),
        [true, false, false]
    );
}

#[test]
fn a_cave_is_kept_within_twelve_blocks_of_a_shaft_or_the_sea_floor() {
    for block in ["air", "water"] {
        let shaft = [fill([0, 15, 0], [0, 40, 0], block)];
        let kept = [
            [12, 15, 0],
            [0, 15, -12],
            [16, 15, 0],
            [0, 15, -16],
            [8, 13, 0],
        ]
        .map(|at| is_kept(at, &shaft));
        assert_eq!(kept, [true, true, false, false, false]);
    }
}

#[test]
fn a_home_or_a_meadow_under_rock_is_kept() {
    for block in ["crafting_table", "grass_block"] {
        assert!(is_kept([0, 10, 0], &[fill([5, 9, 0], [5, 9, 0], block)]));
    }
}

#[test]
fn a_tall_building_is_no_ground() {
    let tower = [fill([-40, 41, -40], [40, 70, 40], "stone_bricks")];
    assert!(is_kept([0, 45, 0], &tower));
}

#[test]
fn the_sky_under_an_island_stays_empty() {
    let mesh = export(
        &[fill([-48, 0, -48], [47, 19, 47], "air")],
        "--remove-caves",
    );
    assert_eq!(mesh.bounds()[0][1], 20.0);
}

#[test]
fn a_cut_through_a_filled_cave_has_no_hole_and_nothing_that_was_in_it() {
    let cave = [
        fill([-20, 5, -3], [20, 20, 3], "water"),
        fill([0, 5, 0], [0, 5, 0], "red_mushroom"),
    ];
    let mesh = export(&cave, "--remove-caves --from -8,0,-8 --to 7,40,7");
    assert_eq!(mesh.textures(), ["minecraft:block/stone"]);
    assert_eq!(mesh.area(), (2 * 16 * 16 + 4 * 16 * 41) as f32);
}

#[test]
fn a_cave_that_the_top_of_the_box_opens_is_kept() {
    let cave = [fill([0, 5, 0], [0, 20, 0], "air")];
    let mesh = export(&cave, "--remove-caves --from -8,0,-8 --to 7,15,7");
    assert_eq!(mesh.in_block([0, 4, 0]).facing(Vec3::Y).quads.len(), 1);
}

#[test]
fn a_base_with_no_bed_or_door_is_kept() {
    for block in [
        "torch",
        "oak_planks",
        "chest",
        "stone_bricks",
        "glass",
        "mod:machine",
    ] {
        let entries = [
            fill([10, 9, 0], [10, 9, 0], block),
            fill([0, 10, 0], [0, 10, 0], "air"),
        ];
        let blocks = [&[fill([-48, 0, -48], [47, 40, 47], "stone")], &entries[..]].concat();
        let export = Sandbox::new().export_list(
            json!(blocks),
            "--assets starter --origin 0,0,0 --remove-caves",
        );
        assert_eq!(
            export.mesh.in_block([0, 9, 0]).facing(Vec3::Y).quads.len(),
            1,
            "{block}"
        );
    }
}
