//! The box, its sides and the origin.

use glam::Vec3;
use serde_json::json;

use crate::fixture::{Chunk, World};
use crate::sandbox::{Export, Sandbox};

/// Stone from 32,60,-16 to 63,63,-1.
fn slab() -> Sandbox {
    Sandbox::with(
        "world",
        World::of([2, 3].map(|x| Chunk::new(x, -1).fill([32, 60, -16], [63, 63, -1], "stone"))),
    )
}

fn export(flags: &str) -> Export {
    slab().export(&format!("world --assets starter {flags}"))
}

#[test]
fn a_box_includes_both_corners_in_any_order() {
    for corners in [
        "--from 40,61,-9 --to 49,62,-2",
        "--from 49,61,-2 --to 40,62,-9",
        "--from=40.7,61,-8.5 --to '49 62 -2'",
    ] {
        let export = export(&format!("{corners} --origin 0,0,0"));
        assert_eq!(export.report["blocks"], 10 * 2 * 8);
        assert_eq!(
            export.mesh.bounds(),
            [[40.0, 61.0, -9.0], [50.0, 63.0, -1.0]]
        );
    }
}

#[test]
fn two_coordinates_mean_the_full_height() {
    assert_eq!(export("--from 40,-9 --to 40,-9").report["blocks"], 4);
}

#[test]
fn cut_faces_are_drawn_unless_the_sides_are_open() {
    let corners = "--from 46,62,-9 --to 49,70,-6";
    assert_eq!(export(corners).mesh.area(), 2.0 * 16.0 + 4.0 * 8.0);
    let open = export(&format!("{corners} --sides open")).mesh;
    assert_eq!([open.area(), open.facing(Vec3::Y).area()], [16.0; 2]);
}

#[test]
fn the_origin_is_reported_and_subtracted() {
    let cases = [
        ("", [48, 0, -8]),
        ("--from 32,0,-16 --to 35,99,-11", [34, 0, -13]),
        (
            "--from 30,50,-20 --to 35,99,-11 --origin min",
            [30, 50, -20],
        ),
        ("--origin -1,60,2", [-1, 60, 2]),
    ];
    for (flags, origin) in cases {
        let export = export(flags);
        assert_eq!(export.report["origin"], json!(origin));
        assert_eq!(
            Vec3::from(export.mesh.bounds()[0]) + glam::IVec3::from(origin).as_vec3(),
            Vec3::new(32.0, 60.0, -16.0)
        );
    }
}

#[test]
fn a_list_keeps_its_own_coordinates_unless_asked() {
    let list = json!([{ "from": [10, 5, -8], "to": [13, 5, -7], "block": "stone" }]);
    for (flags, lowest) in [
        ("", [10.0, 5.0, -8.0]),
        ("--origin min", [0.0; 3]),
        ("--origin center", [-2.0, 5.0, -1.0]),
    ] {
        assert_eq!(
            Sandbox::new()
                .export_list(list.clone(), &format!("--assets starter {flags}"))
                .mesh
                .bounds()[0],
            lowest
        );
    }
}

#[test]
fn an_empty_box_fails_and_says_where_the_world_is() {
    let sandbox = slab();
    for corners in [
        "--from 500,500 --to 510,510",
        "--from 32,100,-16 --to 63,110,-1",
    ] {
        sandbox
            .run(&format!(
                "export world --assets starter {corners} -o out.glb"
            ))
            .fails(1, "nothing to draw")
            .says("32,-16 to 63,-1");
    }
    assert!(!sandbox.path("out.glb").exists());
}

#[test]
fn a_box_whose_blocks_are_all_hidden_says_so() {
    slab()
        .run("export world --assets starter --from 40,61,-9 --to 41,62,-8 --sides open -o out.glb")
        .fails(1, "hidden");
}
