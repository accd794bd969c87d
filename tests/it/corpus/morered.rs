//! More Red's own files, in both eras.

use serde_json::{Value as Json, json};

use super::assets::{drawn_places, place, states};
use super::{file, vanilla};
use crate::sandbox::Sandbox;

const SIDES: [&str; 6] = ["down", "up", "north", "south", "west", "east"];
const PLATES: &str = "diode not_gate and_gate nand_gate or_gate nor_gate xor_gate xnor_gate multiplexer latch \
                      pulse_gate bitwise_diode bitwise_not_gate bitwise_and_gate bitwise_xor_gate";

/// Each of `names` in every combination of `properties`.
fn every(names: &str, properties: &Json) -> Vec<Json> {
    let states = states(&json!({ "properties": properties }));
    let entry = |name, state| json!({ "block": format!("morered:{name}"), "properties": state });
    names
        .split(' ')
        .flat_map(|name| states.iter().map(move |state| entry(name, state)))
        .collect()
}

/// `plates`, `posts` and `wires` are the names that differ between the eras.
fn assert_all_drawn(version: &str, jar: &str, [plates, posts, wires]: [&str; 3]) {
    let both = json!(["false", "true"]);
    let of_plates = json!({ "facing": SIDES, "rotation": ["0", "1", "2", "3"], "input_b": both, "powered": both });
    let mut list = every(&format!("{PLATES} {plates}"), &of_plates);
    list.extend(every(
        posts,
        &json!({ "facing": SIDES, "power": ["0", "15"] }),
    ));
    list.extend(every(
        wires,
        &Json::from_iter(SIDES.map(|side| (side, both.clone()))),
    ));
    // A wire on no side is only there to hold an edge.
    list.retain(|entry| {
        SIDES
            .iter()
            .any(|side| entry["properties"][side] != "false")
    });
    let mut displays = Vec::new();
    for (index, entry) in list.iter_mut().enumerate() {
        entry["pos"] = json!(place(index));
        let display = json!({ "id": "item_display", "pos": [-9, 0, 0], "data": { "item": { "id": entry["block"] } } });
        if !displays.contains(&display) {
            displays.push(display);
        }
    }
    let flags = format!(
        "{} -p {}",
        vanilla(version),
        file(&format!("packs/{jar}.zip"))
    );
    let mesh = Sandbox::new().export_list(json!(list), &flags).clean();
    let drawn = drawn_places(&mesh);
    assert!((0..list.len()).all(|index| drawn.contains(&place(index))));
    mesh.assert_no_coincident_faces();
    let items = Sandbox::new()
        .export_list(json!({ "entities": displays }), &flags)
        .clean();
    assert_eq!(items.tints(), ["#560000", "#ffffff"]);
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn every_classic_block_is_drawn_in_every_orientation_with_no_warning() {
    let names = [
        "and_2_gate nand_2_gate",
        "redwire_post redwire_post_plate redwire_post_relay_plate bundled_cable_post bundled_cable_relay_plate",
        "red_alloy_wire lime_network_cable bundled_network_cable",
    ];
    assert_all_drawn("1.20.1", "morered-1.20.1-4.0.0.4", names);
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn every_modern_block_is_drawn_in_every_orientation_with_no_warning() {
    let names = [
        "two_input_and_gate two_input_nand_gate alternator",
        "redwire_post redwire_relay redwire_junction cable_relay cable_junction",
        "red_alloy_wire lime_cable bundled_cable",
    ];
    assert_all_drawn("26.2", "morered-21.11.2", names);
}
