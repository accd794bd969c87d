//! Builtins that depend on where they are, and on their block entities.

use fastnbt::nbt;
use serde_json::json;

use super::{export, heights, mark, row, thing};
use crate::fixture::{Chunk, Pack, World};
use crate::sandbox::Sandbox;

/// `demo:thing` marks the value of `expression`, and other blocks here draw nothing.
fn showing(expression: &str) -> Pack {
    thing(json!({ "isLocationDependent": true, "handler": mark(expression) })).script(
        "blockstates/blank",
        json!({ "blocks": ["demo:blank", "demo:other", "water"], "handler": [] }),
    )
}

#[test]
fn neighbours_and_their_data_are_seen_across_chunk_and_region_borders() {
    let level = |offset| format!("Block.getBlockRelative({offset}).state.level");
    let pack = showing(&format!(
        "0 + {} + {} + {}",
        level("-1, 0, 0"),
        level("0, 0, -1"),
        level("0, -1")
    ));
    let world = World::of([
        Chunk::of_block([0, 0, 0], "demo:thing").set([0, -1, 0], "demo:blank[level=1]"),
        Chunk::of_block([-1, 0, 0], "demo:blank[level=2]"),
        Chunk::of_block([0, 0, -1], "demo:blank")
            .block_entity(nbt!({ "id": "demo:blank", "x": 0, "y": 0, "z": -1, "level": 4 })),
    ]);
    let mesh = Sandbox::with("world", world)
        .add("pack", pack)
        .export("world --assets none -p pack")
        .clean();
    assert_eq!(heights(&mesh), [7]);
}

#[test]
fn beyond_the_input_there_is_air() {
    let pack = showing("(Block.getBlockRelative(40, 500, 0).name == 'minecraft:air') ? 2 : 1");
    assert_eq!(
        heights(&export([pack], row(&["demo:thing"]), "").clean()),
        [2]
    );
}

#[test]
fn a_block_knows_its_own_position_and_its_neighbours() {
    let pack = showing("thisBlock.x + Block.getBlockRelative(5).x");
    assert_eq!(
        heights(&export([pack], row(&["demo:thing"; 3]), "").clean()),
        [5, 7, 9]
    );
}

#[test]
fn tags_nest_and_may_be_named_with_or_without_a_hash() {
    let has = |tag| format!("(Block.blockHasTag(Block.getBlockRelative(1), '{tag}') ? 1 : 0)");
    let pack = showing(&format!(
        "1 + {} + {}",
        has("demo:block/outer"),
        has("#demo:block/inner")
    ))
    .json(
        "data/demo/tags/block/outer.json",
        json!({ "values": ["#demo:inner"] }),
    )
    .json(
        "data/demo/tags/block/inner.json",
        json!({ "values": ["demo:blank"] }),
    );
    let list = row(&["demo:thing", "demo:blank", "demo:thing", "demo:other"]);
    assert_eq!(heights(&export([pack], list, "").clean()), [1, 3]);
}

#[test]
fn layer_one_is_the_water_in_a_waterlogged_block() {
    let pack = showing(
        "{'minecraft:air': 1, 'minecraft:water': 2}[Block.getBlockRelative(1, 0, 0, 1).name]",
    );
    let list = row(&[
        "demo:thing",
        "demo:blank[waterlogged=true]",
        "demo:thing",
        "demo:blank[waterlogged=false]",
    ]);
    let mesh = export([pack], list, "--allow missing-texture")
        .clean()
        .textured("white");
    assert_eq!(
        [0, 2].map(|x| heights(&mesh.in_block([x, 0, 0]))),
        [[2], [1]]
    );
}

#[test]
fn blocks_of_one_state_differ_by_their_data_and_properties_win_a_clash() {
    let pack = thing(json!({ "handler": mark("1 + thisBlock.state.level") }));
    let list = row(&[
        "demo:thing",
        "demo:thing{level:3}",
        "demo:thing{level:5}",
        "demo:thing[level=9]{level:5}",
    ]);
    assert_eq!(heights(&export([pack], list, "").clean()), [1, 4, 6, 10]);
}

#[test]
fn a_look_at_a_neighbour_without_the_flag_is_null_and_says_what_to_add() {
    let pack = thing(json!({ "handler": mark("(Block.getBlockRelative(1) == null) ? 2 : 1") }));
    let export = export([pack], row(&["demo:thing"]), "");
    assert_eq!(heights(&export.mesh), [2]);
    assert!(
        export.report["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("isLocationDependent")
    );
}
