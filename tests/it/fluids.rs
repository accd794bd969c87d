//! Custom fluids: their stepped surface, their flow, and the recording of it.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::{Value as Json, json};

use crate::fixture::{Chunk, Pack, World, image};
use crate::reader::{Mesh, gltf::Gltf};
use crate::sandbox::Sandbox;

const PACKS: &str = "--assets starter -p pack";

fn sandbox() -> Sandbox {
    let pack = Pack::new()
        .texture("demo:block/honey", image::translucent())
        .texture("demo:block/tar", image::coordinates(16))
        .script("fluids/honey", json!({ "blocks": ["demo:honey"], "texture": "demo:block/honey" }))
        .script("fluids/tar", json!({ "blocks": ["demo:tar"], "texture": "demo:block/tar", "emissive": true, "ticksPerStep": 20 }));
    Sandbox::with("pack", pack)
}

fn export(cells: &[([i32; 3], &str)]) -> Mesh {
    let list: Vec<_> = cells
        .iter()
        .map(|(pos, block)| json!({ "pos": pos, "block": block }))
        .collect();
    sandbox().export_list(json!(list), PACKS).clean()
}

/// The height of the top over a point, in pixels.
fn height(mesh: &Mesh, x: f32, z: f32) -> f32 {
    let top = mesh
        .facing(Vec3::Y)
        .filter(|quad| quad.uv_at(Vec3::new(x, quad.center().y, z)).is_some());
    top.only().center().y * 16.0
}

/// A source on a pillar in a walled yard, which crosses the corner of four chunks.
fn yard(fluid: &str) -> Json {
    json!([
        { "from": [-5, 0, -5], "to": [5, 1, 5], "block": "stone" },
        { "from": [-4, 1, -4], "to": [4, 1, 4], "block": "air" },
        { "from": [0, 1, 0], "to": [0, 2, 0], "block": "stone" },
        { "pos": [0, 3, 0], "block": fluid },
    ])
}

#[test]
fn there_are_eight_heights_by_depth_or_else_by_fluid_state() {
    let states = [
        "empty",
        "flowing_5",
        "flowing_4",
        "flowing_3",
        "flowing_2",
        "flowing_1",
        "flowing_0",
        "full",
    ];
    for (depth, state) in states.iter().enumerate() {
        let by_depth = format!("demo:honey[lumstudio:depth={depth},fluid_state=full,slope=none]");
        let by_state =
            format!("demo:honey[demo:Fluid_State={state},lumstudio:slope=NONE,fluidMode=active]");
        let mesh = export(&[([0, 0, 0], &by_depth), ([2, 0, 0], &by_state)]);
        assert_eq!(
            [0.5, 2.5].map(|x| height(&mesh, x, 0.5)),
            [2.0 * depth as f32 + 2.0; 2]
        );
        assert_eq!(mesh.quads.len(), 12);
    }
}

#[test]
fn each_slope_is_lowest_on_its_side_and_is_a_closed_surface() {
    for slope in ["n", "e", "s", "w", "ne", "nw", "se", "sw"] {
        let mesh = export(&[([0, 0, 0], &format!("demo:honey[depth=2,slope={slope}]"))]);
        let towards =
            |low, high| (f32::from(slope.contains(high)) - f32::from(slope.contains(low))) * 0.45;
        let (x, z) = (towards('w', 'e'), towards('n', 's'));
        assert_eq!(
            [
                height(&mesh, 0.51 + x, 0.51 + z),
                height(&mesh, 0.51 - x, 0.51 - z)
            ],
            [3.0, 6.0],
            "{slope}"
        );
        assert!(
            mesh.quads
                .iter()
                .map(|quad| quad.area_vector())
                .sum::<Vec3>()
                .length()
                < 1e-5
        );
        mesh.assert_no_coincident_faces();
    }
}

#[test]
fn a_slope_that_is_not_given_follows_the_air() {
    let walled = [
        ([-1, 0, 0], "stone"),
        ([0, 0, 1], "stone"),
        ([0, 0, 0], "demo:honey[depth=3]"),
    ];
    let mesh = export(&walled).textured("honey");
    let heights =
        [0.1, 0.4, 0.6, 0.9].map(|x| [0.1, 0.4, 0.6, 0.9].map(|z| height(&mesh, x, z) as i32));
    assert_eq!(
        heights,
        [[7, 7, 8, 8], [7, 7, 7, 8], [7, 7, 7, 7], [6, 7, 7, 7]]
    );
    assert!(mesh.facing(Vec3::NEG_X).quads.is_empty() && mesh.facing(Vec3::Z).quads.is_empty());
}

#[test]
fn only_the_outer_surface_is_drawn_also_across_chunks() {
    for fluid in ["demo:honey", "demo:tar"] {
        let [deep, shallow] = [5, 1].map(|depth| format!("{fluid}[depth={depth},slope=none]"));
        let mesh = export(&[([15, 0, 0], &deep), ([16, 0, 0], &shallow)]);
        assert_eq!(
            [Vec3::X, Vec3::NEG_X].map(|side| mesh.facing(side).area()),
            [0.75; 2]
        );
        // A cell under the same fluid is full, so a fall has no gaps.
        let fall = export(&[([0, 15, 0], &shallow), ([0, 16, 0], &shallow)]);
        assert_eq!(fall.area(), 2.0 + 4.0 * 1.25);
    }
}

#[test]
fn an_opaque_block_hides_a_top_only_if_it_is_full() {
    let tops = |block| {
        export(&[([0, 0, 0], block), ([0, 1, 0], "stone")])
            .textured("honey")
            .facing(Vec3::Y)
            .area()
    };
    assert_eq!(["demo:honey", "demo:honey[depth=6]"].map(tops), [0.0, 1.0]);
}

#[test]
fn a_cut_through_a_pool_is_closed_and_two_fluids_do_not_coincide() {
    let list = json!([{ "from": [0, 0, 0], "to": [3, 0, 0], "block": "demo:honey" }, { "pos": [1, 0, 1], "block": "demo:tar[depth=3]" }]);
    let mesh = sandbox()
        .export_list(list, &format!("{PACKS} --from 1,0,0 --to 2,0,1"))
        .clean();
    assert!((mesh.textured("honey").area() - 10.0).abs() < 0.01);
    mesh.assert_no_coincident_faces();
}

#[test]
fn uvs_follow_position_and_a_fluid_may_glow() {
    let mesh = export(&[
        ([0, 0, 0], "demo:tar[depth=3,slope=none]"),
        ([2, 0, 0], "demo:honey"),
    ]);
    let side = mesh.textured("tar").facing(Vec3::Z).only();
    assert_eq!(
        side.texel(side.uv_at(Vec3::new(0.2, 0.1, 1.0)).unwrap()),
        [3, 14, 0, 255]
    );
    let honey = mesh.textured("honey").facing(Vec3::Y).only();
    assert_eq!(
        (
            side.material.emission,
            honey.material.emission,
            &*honey.material.alpha
        ),
        (1.0, 0.0, "BLEND")
    );
}

#[test]
fn faults_in_a_state_or_a_declaration_are_warned_of() {
    let sandbox = sandbox();
    assert_eq!(
        sandbox
            .export(&format!("--block demo:honey[depth=9] {PACKS}"))
            .warnings(),
        ["bad-model demo:honey 1"]
    );
    assert_eq!(
        sandbox
            .export(&format!("--block stone --flow 3 {PACKS}"))
            .warnings(),
        ["no-fluid --flow 1"]
    );
    for (fluid, message) in [
        (json!({ "blocks": ["demo:oil"] }), "needs a `texture`"),
        (
            json!({ "blocks": ["demo:oil"], "texture": "block/stone", "ticksPerStep": 0 }),
            "from 1 to 1200",
        ),
    ] {
        sandbox.add("bad", Pack::new().script("fluids/oil", fluid));
        sandbox
            .run("export --block stone --assets starter -p bad -o out.glb")
            .succeeds()
            .says(message)
            .says("oil.json");
    }
}

#[test]
fn flow_stays_in_the_box_or_else_in_the_lists_bounds() {
    let list = json!([{ "from": [-1, 0, -1], "to": [1, 0, 1], "block": "stone" }, { "pos": [0, 1, 0], "block": "demo:honey" }]);
    let wet = |flags| {
        sandbox()
            .export_list(list.clone(), &format!("{PACKS} {flags}"))
            .report["blocks"]
            .as_u64()
            .unwrap()
            - 9
    };
    assert_eq!(
        ["", "--flow 0", "--flow 1", "--flow settle"].map(wet),
        [1, 1, 5, 9]
    );
    // Three more hang over the east edge, three fall, and these have no room to spread.
    assert_eq!(
        [
            "--flow settle --from -1,0,-1 --to 2,1,1",
            "--flow settle --from -1,-1 --to 2,1"
        ]
        .map(wet),
        [15; 2]
    );
}

#[test]
fn flow_in_a_world_stops_at_missing_chunks_and_masks_pick_from_its_result() {
    let floor = |x| Chunk::new(x, 0).fill([x * 16, 0, 0], [x * 16 + 15, 0, 15], "stone");
    let sandbox = sandbox();
    sandbox.add(
        "world",
        World::of([floor(0), floor(1).set([16, 1, 0], "demo:honey")]),
    );
    // Half of a pool of 113, with its middle row.
    assert_eq!(
        sandbox
            .export(&format!("world {PACKS} --flow settle --mask demo:honey"))
            .report["blocks"],
        64
    );
    assert_eq!(
        sandbox
            .export(&format!(
                "world {PACKS} --flow settle --mask demo:honey[depth=6]"
            ))
            .report["blocks"],
        3
    );
}

/// The area in each plane, in square pixels, which merging does not change.
fn planes(mesh: &Mesh) -> BTreeMap<([i32; 3], i32), i32> {
    let mut planes = BTreeMap::new();
    for quad in &mesh.quads {
        let plane = (
            quad.normal.round().as_ivec3().into(),
            (quad.center().dot(quad.normal) * 16.0).round() as i32,
        );
        *planes.entry(plane).or_default() += (quad.area_vector().length() * 256.0).round() as i32;
    }
    planes
}

#[test]
fn a_recording_shows_each_step_in_turn_at_the_fluids_pace() {
    for (fluid, pace) in [("honey", 0.25), ("tar", 1.0)] {
        let sandbox = sandbox();
        let flags = format!("{PACKS} --record-flow -o flow.glb");
        let recorded = sandbox.export_list(yard(&format!("demo:{fluid}")), &flags);
        // By the last of these the animation is over.
        for step in [0, 1, 2, 3, 5, 99] {
            let still = sandbox.export(&format!("list.json {PACKS} --flow {step}"));
            let moment = (step as f32 + 0.5) * pace;
            let frame = Gltf::open(&sandbox.path("flow.glb")).at(moment);
            assert_eq!(
                planes(&frame.textured(fluid)),
                planes(&still.mesh.textured(fluid)),
                "{fluid} {step}"
            );
            frame.assert_no_coincident_faces();
            sandbox
                .export(&format!(
                    "list.json {PACKS} --record-flow --time {moment} -o moment.glb"
                ))
                .clean();
            assert!(sandbox.read("moment.glb") == sandbox.read("out.glb"));
            assert_eq!(
                still.report["blocks"] == recorded.report["blocks"],
                step == 99
            );
        }
    }
}

#[test]
fn a_recording_keeps_fluid_that_dries_and_obeys_masks() {
    let sandbox = sandbox();
    sandbox
        .export_list(
            yard("demo:honey[depth=3]"),
            &format!("{PACKS} --record-flow"),
        )
        .clean();
    assert_eq!(
        [0.1, 0.3].map(|moment| Gltf::open(&sandbox.path("out.glb"))
            .at(moment)
            .textured("honey")
            .quads
            .is_empty()),
        [false, true]
    );
    for source in ["demo:honey", "demo:honey[depth=3]"] {
        let mesh = sandbox
            .export_list(
                yard(source),
                &format!("{PACKS} --record-flow --exclude demo:honey"),
            )
            .clean();
        assert_eq!(
            mesh.json["materials"].as_array().unwrap().len(),
            1,
            "{source}"
        );
    }
}

#[test]
fn a_recording_has_the_same_bytes_on_any_number_of_threads_and_needs_a_format_that_moves() {
    let sandbox = sandbox();
    sandbox
        .export_list(
            yard("demo:honey"),
            &format!("{PACKS} --record-flow -j 1 -o one.glb"),
        )
        .clean();
    sandbox
        .export(&format!("list.json {PACKS} --record-flow -j 4"))
        .clean();
    assert!(sandbox.read("one.glb") == sandbox.read("out.glb"));
    sandbox
        .run(&format!(
            "export list.json {PACKS} --record-flow -o out.obj"
        ))
        .fails(2, "--record-flow needs");
    sandbox
        .run("export list.json --flow soon -o out.glb")
        .fails(2, "`settle`");
}
