//! The game's own assets, against its own report of blocks and states.

use std::collections::HashSet;

use glam::Vec3;
use serde_json::{Map, Value as Json, json};

use super::{read_json, vanilla};
use crate::fixture::{Chunk, Pack, Palette, World, image};
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

pub(super) fn blocks(version: &str) -> Map<String, Json> {
    serde_json::from_value(read_json(&format!("block-states-{version}.json"))).unwrap()
}

/// Every combination of a block's properties.
pub(super) fn states(block: &Json) -> Vec<Map<String, Json>> {
    block["properties"].as_object().into_iter().flatten().fold(
        vec![Map::new()],
        |states, (key, values)| {
            let with = |state: &Map<_, _>, value: &Json| {
                state
                    .clone()
                    .into_iter()
                    .chain([(key.clone(), value.clone())])
                    .collect()
            };
            states
                .iter()
                .flat_map(|state| {
                    values
                        .as_array()
                        .unwrap()
                        .iter()
                        .map(|value| with(state, value))
                })
                .collect()
        },
    )
}

/// Places apart from each other, near enough to the origin for 32-bit floats to be exact.
pub(super) fn place(index: usize) -> [i32; 3] {
    [index % 32, index / 1024, index / 32 % 32].map(|step| 3 * step as i32)
}

/// The [`place`]s that have a face near them.
pub(super) fn drawn_places(mesh: &Mesh) -> HashSet<[i32; 3]> {
    mesh.quads
        .iter()
        .map(|quad| (((quad.center() - 0.5) / 3.0).round().as_ivec3() * 3).into())
        .collect()
}

/// Each block gets a blockstate file that covers only its default state, so that any other state
/// would be a warning.
#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn a_bare_name_in_a_palette_is_the_games_default_state() {
    for version in ["26.2", "26.3-snapshot-9"] {
        let mut pack = Pack::new().cube("demo:mark", image::solid(image::RED));
        let mut chunk = Chunk::new(0, 0).palette(Palette::Bare);
        for ((name, block), cell) in blocks(version).iter().zip(0..) {
            let defaults = block["default"].as_object().into_iter().flatten();
            let key: Vec<_> = defaults
                .map(|(key, value)| format!("{key}={}", value.as_str().unwrap()))
                .collect();
            pack = pack.blockstate(
                name,
                json!({ "variants": { key.join(","): { "model": "demo:block/mark" } } }),
            );
            chunk = chunk.set([cell % 16, cell / 256, cell / 16 % 16], name);
        }
        let sandbox = Sandbox::with("world", World::of([chunk]));
        let export = sandbox
            .add("pack.zip", pack)
            .export("world --assets pack.zip --allow missing-texture");
        assert_eq!(export.report["blocks"], blocks(version).len() - 3);
        assert_eq!(export.warnings(), [""; 0], "{version}");
    }
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn biomes_have_the_games_colours() {
    // Grass, foliage, dry foliage and water; `-` is not checked.
    let table = [
        ("plains", "#91bd59 #77ab2f #a37546 #3f76e4"),
        ("forest", "#79c05a #59ae30 #a36d46 #3f76e4"),
        ("dark_forest", "#507a32 #59ae30 #7b5334 #3f76e4"),
        ("desert", "#bfb755 #aea42a #a38046 #3f76e4"),
        ("jungle", "#59c93c #30bb0b #a36346 #3f76e4"),
        ("taiga", "#86b783 #68a464 #9a764f #3f76e4"),
        ("snowy_plains", "#80b497 #60a17b #8f7a5a #3f76e4"),
        ("badlands", "#90814d #9e814d - #3f76e4"),
        ("cherry_grove", "#b6db61 #b6db61 - #5db7ef"),
        ("pale_garden", "#778272 #878d76 #a0a69c #76889d"),
        ("swamp", "#6a7039 #6a7039 #7b5334 #617b64"),
        ("mangrove_swamp", "#6a7039 #8db127 #7b5334 #3a7a6a"),
        ("sulfur_caves", "#aba64f - - #34bf89"),
        ("meadow", "- - - #0e4ecf"),
        ("warm_ocean", "- - - #43d5ee"),
        ("frozen_river", "- - - #3938c9"),
    ];
    let blocks = "--block grass_block --block oak_leaves --block leaf_litter --block water";
    for (biome, colors) in table {
        let tops = Sandbox::new()
            .export(&format!(
                "{blocks} {} --biome {biome} --biome-blend 0",
                vanilla("26.2")
            ))
            .clean()
            .facing(Vec3::Y);
        for (color, x) in colors
            .split(' ')
            .zip([0, 2, 4, 6])
            .filter(|(color, _)| *color != "-")
        {
            assert_eq!(tops.in_block([x, 0, 0]).tints(), [color], "{biome}");
        }
    }
}
