//! `blockbake inspect`.

use fastnbt::nbt;
use serde_json::json;

use crate::fixture::{Chunk, World};
use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let chunk = Chunk::new(-1, 0)
        .fill([-4, -1, 0], [-1, 0, 1], "stone")
        .set([-9, 5, 9], "cave_air")
        .set([-1, 1, 0], "furnace[facing=west,lit=true]")
        .block_entity(
            nbt!({ "id": "minecraft:furnace", "x": -1, "y": 1, "z": 0, "BurnTime": 7_i16 }),
        )
        .entity(nbt!({ "id": "minecraft:cow", "Pos": [-3.5, 1.0, 0.5] }))
        .biomes(|[x, y, z]| {
            if [x, y, z] == [-4, 0, 0] {
                "desert"
            } else {
                "plains"
            }
        });
    Sandbox::with("world", World::of([chunk]))
}

#[test]
fn counts_and_bounds_leave_out_every_kind_of_air() {
    let found = sandbox().inspect("world");
    let expected = json!({
        "kind": "world", "bounds": [[-4, -1, 0], [-1, 1, 1]], "blocks": 17,
        "counts": { "minecraft:furnace": 1, "minecraft:stone": 16 },
        "block_entities": 1, "entities": 1, "dimensions": ["minecraft:overworld"], "spawn": null, "player": null,
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(found.get(key), Some(value), "{key}");
    }
}

#[test]
fn a_box_limits_the_counts() {
    let found = sandbox().inspect("world --from -4,0,0 --to -3,9,0");
    assert_eq!(
        ["blocks", "block_entities", "entities"].map(|key| found[key].clone()),
        [2, 0, 1]
    );
}

#[test]
fn at_gives_one_block_with_its_biome_and_data() {
    let sandbox = sandbox();
    let found = sandbox.inspect("world --at -1,1,0");
    assert_eq!(found["block"], "minecraft:furnace[facing=west,lit=true]");
    assert_eq!(found["biome"], "minecraft:desert");
    assert_eq!(found["data"]["BurnTime"], 7);
    assert_eq!(
        sandbox.inspect("world --at -5,1,0")["biome"],
        "minecraft:plains"
    );
    assert_eq!(
        sandbox.inspect("world --at 9000,0,0")["block"],
        "minecraft:air"
    );
}

#[test]
fn without_json_it_prints_a_table() {
    let run = sandbox().run("inspect world/region/r.-1.0.mca");
    let lines: Vec<_> = run
        .succeeds()
        .stdout
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()).join(" "))
        .collect();
    for line in [
        "kind region",
        "bounds -4,-1,0 to -1,1,1",
        "blocks 17",
        "16 minecraft:stone",
        "1 minecraft:cow",
    ] {
        assert!(lines.iter().any(|found| found == line), "{}", run.stdout);
    }
    assert_eq!(run.stderr, "");
}
