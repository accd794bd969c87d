//! The culling of builtins, and the keys of `miex_config.json` that change geometry.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::{draw, export, mark, row, thing};
use crate::fixture::Pack;
use crate::fixture::image::{self, RED, WHITE};
use crate::reader::Mesh;

/// `demo:thing` and `demo:twin` are builtin cubes whose east face is at `east`. `demo:stone` is
/// ordinary.
fn cubes(east: f32, config: Json) -> Pack {
    let element = json!({ "from": [0], "to": [east, 16], "textureId": "'demo:block/thing'" });
    (Pack::new()
        .cube("demo:stone", image::solid(RED))
        .texture("demo:block/thing", image::solid(WHITE)))
    .script(
        "blockstates/cube",
        json!({ "blocks": ["demo:thing", "demo:twin"], "handler": { "elements": [element] } }),
    )
    .json("miex_config.json", config)
}

/// How many faces `demo:thing` and the block east of it show each other.
fn between(packs: impl IntoIterator<Item = Pack>, east: &str) -> [usize; 2] {
    let mesh = export(packs, row(&["demo:thing", east]), "")
        .clean()
        .filter(|quad| (quad.center().x - 1.0).abs() < 0.1);
    [Vec3::X, Vec3::NEG_X].map(|direction| mesh.facing(direction).quads.len())
}

fn marked(config: Json) -> Pack {
    thing(json!({ "tint": { "tint": "#00ff00" }, "handler": mark(8) }))
        .json("miex_config.json", config)
}

#[test]
fn a_builtins_face_in_the_wall_of_its_cell_hides_and_is_hidden() {
    assert_eq!(between([cubes(16.0, json!({}))], "demo:stone"), [0, 0]);
    assert_eq!(between([cubes(16.0, json!({}))], "demo:twin"), [0, 0]);
}

#[test]
fn a_face_a_little_inside_its_cell_is_kept() {
    assert_eq!(between([cubes(15.9, json!({}))], "demo:stone"), [1, 1]);
}

#[test]
fn culling_sees_a_face_where_its_transforms_leave_it() {
    let element = json!({ "from": [0], "to": [16], "textureId": "'blockbake:white'", "faces": { "north": {}, "up": {} } });
    let turned = thing(
        json!({ "handler": { "elements": [element], "transform": { "rotate": [0, 90, 0] } } }),
    );
    assert_eq!(
        between([cubes(16.0, json!({})), turned], "demo:stone"),
        [0, 0]
    );
}

#[test]
fn no_occlusion_keeps_a_blocks_faces() {
    assert_eq!(
        between(
            [cubes(16.0, json!({ "noOcclusion": ["demo:thing"] }))],
            "demo:stone"
        ),
        [1, 0]
    );
}

#[test]
fn transparent_occlusion_hides_only_the_faces_of_other_such_blocks() {
    let pack = || {
        [cubes(
            16.0,
            json!({ "transparentOcclusion": ["demo:thing", "demo:twin"] }),
        )]
    };
    assert_eq!(
        [between(pack(), "demo:stone"), between(pack(), "demo:twin")],
        [[0, 1], [0, 0]]
    );
}

#[test]
fn leaves_occlusion_never_hides_an_ordinary_block() {
    assert_eq!(
        between(
            [cubes(
                16.0,
                json!({ "leavesOcclusion.add": ["demo:thing"] })
            )],
            "demo:stone"
        ),
        [0, 1]
    );
}

#[test]
fn a_higher_pack_replaces_or_edits_a_list_which_may_name_tags() {
    let is_double_sided = |edit| {
        let high = (Pack::new().json("miex_config.json", edit)).json(
            "data/demo/tags/block/flat.json",
            json!({ "values": ["demo:thing"] }),
        );
        draw([marked(json!({ "doubleSided": ["demo:thing"] })), high])
            .only()
            .material
            .double_sided
    };
    assert!(is_double_sided(
        json!({ "doubleSided.add": ["demo:other"] })
    ));
    assert!(is_double_sided(
        json!({ "doubleSided": ["#demo:block/flat"] })
    ));
    assert!(is_double_sided(
        json!({ "doubleSided": [], "forceDoubleSidedOnEverything": true })
    ));
    assert!(!is_double_sided(json!({ "doubleSided": ["demo:other"] })));
    assert!(!is_double_sided(
        json!({ "doubleSided.remove": ["demo:thing"] })
    ));
}

#[test]
fn a_tint_can_be_forced_on_a_texture_or_kept_from_a_block() {
    assert_eq!(draw([marked(json!({}))]).tints(), ["#00ff00"]);
    assert_eq!(
        draw([marked(json!({ "forceNoBiomeColor": ["demo:thing"] }))]).tints(),
        ["#ffffff"]
    );
    let tints = |config| {
        draw([cubes(16.0, config).json(
            "miex_block_tints.json",
            json!({ "demo:thing": { "tint": "#0000ff" } }),
        )])
        .tints()
    };
    assert_eq!(tints(json!({})), ["#ffffff"]);
    assert_eq!(
        tints(json!({ "forceBiomeColor": ["demo:block/thing"] })),
        ["#0000ff"]
    );
}

#[test]
fn faces_with_a_banned_texture_are_dropped() {
    let pack = cubes(16.0, json!({ "bannedMaterials": ["demo:block/thing"] }));
    let mesh = export([pack], row(&["demo:thing", "demo:stone"]), "").clean();
    assert_eq!(
        (mesh.textures(), mesh.quads.len()),
        (vec!["demo:block/stone"], 6)
    );
}

#[test]
fn random_offsets_shift_each_column_within_their_limits() {
    let shifts = |config| {
        let mesh: Mesh = export([marked(config)], row(&["demo:thing"; 16]), "").clean();
        Vec::from_iter(
            mesh.quads
                .iter()
                .map(|quad| (quad.center().fract() - 0.5) * 16.0),
        )
    };
    let sideways = shifts(json!({ "randomOffset": ["demo:thing"] }));
    assert!(
        sideways
            .iter()
            .all(|shift| shift.abs().max_element() < 2.51 && shift.y == 0.0)
    );
    assert!(
        sideways
            .iter()
            .any(|shift| shift.distance(sideways[0]) > 1.0)
    );
    let down = shifts(json!({ "randomOffset": ["demo:thing"], "randomYOffset": ["demo:thing"] }));
    assert!(
        down.iter().all(|shift| (-3.01..=0.0).contains(&shift.y))
            && down.iter().any(|shift| shift.y < -1.0)
    );
}

#[test]
fn a_block_listed_as_waterlogged_holds_water() {
    let pack = marked(json!({ "waterlogged.add": ["demo:thing"] }));
    let pack = [
        "block/water_still",
        "block/water_flow",
        "block/water_overlay",
    ]
    .into_iter()
    .fold(pack, |pack, id| pack.texture(id, image::translucent()));
    assert!(
        draw([pack])
            .textures()
            .contains(&"minecraft:block/water_still")
    );
}
