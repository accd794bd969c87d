//! Everything that the game draws, we draw.

use std::fs::File;

use serde_json::{Value as Json, json};

use super::assets::{blocks, drawn_places, place, states};
use super::{path, vanilla};
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

const VERSIONS: [&str; 4] = ["1.20.1", "1.21.4", "26.2", "26.3-snapshot-9"];

/// Those that have a definition or, before there were any, both a model and a name.
fn items(version: &str) -> Vec<String> {
    let mut jar =
        zip::ZipArchive::new(File::open(path(&format!("vanilla-{version}.zip"))).unwrap()).unwrap();
    let names: Json =
        serde_json::from_reader(jar.by_name("assets/minecraft/lang/en_us.json").unwrap()).unwrap();
    let paths: Vec<String> = (0..jar.len())
        .map(|index| jar.by_index(index).unwrap().name().unwrap().into())
        .collect();
    let under = |folder: &str| -> Vec<String> {
        paths
            .iter()
            .filter_map(|path| Some(path.strip_prefix(folder)?.strip_suffix(".json")?.into()))
            .collect()
    };
    let mut items = under("assets/minecraft/items/");
    if items.is_empty() {
        items = under("assets/minecraft/models/item/");
        items.retain(|id| {
            ["item", "block"]
                .iter()
                .any(|kind| names[format!("{kind}.minecraft.{id}")].is_string())
        });
    }
    items
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn every_item_but_air_is_drawn_with_no_warning() {
    for version in VERSIONS {
        let items = items(version);
        assert!(items.len() > 1200, "{version}");
        let displays = items.iter().enumerate().map(|(index, id)| {
            let pos = place(index).map(|block| f64::from(block) + 0.5);
            json!({ "id": "item_display", "pos": pos, "data": { "item": { "id": id, "count": 1 } } })
        });
        let list = json!({ "entities": Json::from_iter(displays) });
        let drawn = drawn_places(&Sandbox::new().export_list(list, &vanilla(version)).clean());
        let empty = items
            .iter()
            .enumerate()
            .filter(|(index, _)| !drawn.contains(&place(*index)));
        assert_eq!(
            Vec::from_iter(empty.map(|(_, id)| id)),
            ["air"],
            "{version}"
        );
    }
}

fn game_draws_nothing(name: &str, state: &Json) -> bool {
    let is_dry = state["waterlogged"] != "true";
    match name.trim_start_matches("minecraft:") {
        // With no block entity, a moving piston has nothing to move.
        "air" | "cave_air" | "void_air" | "structure_void" | "moving_piston" => true,
        "barrier" | "light" => is_dry,
        "pitcher_crop" => {
            state["half"] == "upper" && ["0", "1", "2"].iter().any(|age| state["age"] == *age)
        }
        wall if wall.ends_with("_wall") => {
            is_dry
                && state["up"] == "false"
                && ["north", "south", "west", "east"]
                    .iter()
                    .all(|side| state[side] == "none")
        }
        _ => false,
    }
}

/// Exports every state, and checks that only those which the game draws as nothing are empty.
///
/// This takes a while, so each version is exported once for all checks. At the usual 24 frames a
/// second, over half of the time would go into waving 320 states of banner.
fn draw_every_state(version: &str) -> Mesh {
    let blocks = blocks(version);
    let states = blocks
        .iter()
        .flat_map(|(name, block)| states(block).into_iter().map(move |state| (name, state)));
    let entry =
        |(index, (name, state))| json!({ "pos": place(index), "block": name, "properties": state });
    let list = Json::from_iter(states.enumerate().map(entry));
    let export = Sandbox::new()
        .write("list.json", list.to_string())
        .export(&format!("list.json {} --fps 1", vanilla(version)));
    let list = list.as_array().unwrap();
    assert_eq!(
        export.report["blocks"],
        list.len() - 3,
        "all but the three kinds of air"
    );
    let mesh = export.clean();
    let drawn = drawn_places(&mesh);
    let wrong = list.iter().enumerate().filter(|(index, entry)| {
        drawn.contains(&place(*index))
            == game_draws_nothing(entry["block"].as_str().unwrap(), &entry["properties"])
    });
    assert_eq!(
        Vec::from_iter(wrong.map(|(_, entry)| entry.to_string()).take(20)),
        [""; 0]
    );
    mesh
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn every_state_of_1_20_1_is_drawn_with_no_warning() {
    draw_every_state("1.20.1");
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn every_state_of_1_21_4_is_drawn_with_no_warning() {
    draw_every_state("1.21.4");
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn every_state_of_26_2_is_drawn_with_no_warning_or_coincident_faces() {
    draw_every_state("26.2").assert_no_coincident_faces();
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn every_state_of_26_3_is_drawn_with_no_warning() {
    draw_every_state("26.3-snapshot-9");
}
