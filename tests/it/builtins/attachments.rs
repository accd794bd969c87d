//! What items look like when they are worn or held.

use serde_json::{Value as Json, json};

use super::{export, heights, mark, mark_model};
use crate::fixture::Pack;

fn hat() -> Pack {
    let file = json!({
        "attachments": ["demo:hat"],
        "none": { "handler": mark(1) },
        "head": { "functions": { "size": "thisAttachment.state.count" }, "handler": mark("size()") },
        "leftHand": { "handler": mark(3) },
    });
    Pack::new().script("attachments/hat", file)
}

/// What a wearer with `equipment` draws for the item in `slot`, apart from itself.
fn worn(packs: &[Pack], equipment: Json, slot: &str, location: &str) -> Vec<i32> {
    let args = json!({ "slot": format!("'{slot}'"), "location": format!("'{location}'") });
    let handler =
        json!([mark(100), { "generators": { "type": "entityAttachment", "args": args } }]);
    let wearer = Pack::new().script(
        "entities/wearer",
        json!({ "entities": ["demo:wearer"], "handler": handler }),
    );
    let list = json!({ "entities": [{ "id": "demo:wearer", "pos": [0, 0, 0], "data": { "equipment": equipment } }] });
    let mut heights = heights(&export(packs.iter().cloned().chain([wearer]), list, "").clean());
    heights.pop();
    heights
}

fn hat_at(packs: &[Pack], location: &str) -> Vec<i32> {
    worn(
        packs,
        json!({ "head": { "id": "demo:hat", "count": 7 } }),
        "head",
        location,
    )
}

#[test]
fn each_location_is_a_model_of_its_own_that_reads_the_item() {
    assert_eq!(
        ["none", "head", "leftHand"].map(|location| hat_at(&[hat()], location)),
        [[1], [7], [3]]
    );
}

#[test]
fn a_location_that_the_file_lacks_draws_nothing_and_an_unknown_one_is_none() {
    assert_eq!(hat_at(&[hat()], "body"), [0; 0]);
    assert_eq!(hat_at(&[hat()], "tail"), [1]);
}

#[test]
fn the_hands_are_the_slots_mainhand_and_offhand() {
    let equipment = json!({ "mainhand": { "id": "demo:hat", "count": 4 }, "offhand": { "id": "demo:hat", "count": 5 } });
    let drawn = ["rightHand", "leftHand", "feet"]
        .map(|slot| worn(&[hat()], equipment.clone(), slot, "head"));
    assert_eq!(drawn, [vec![4], vec![5], vec![]]);
}

#[test]
fn a_file_can_inherit_locations_and_remove_one() {
    let packs = [
        hat(),
        Pack::new().script(
            "attachments/hat",
            json!({ "include": ["demo:hat"], "head": false }),
        ),
    ];
    assert_eq!(
        [hat_at(&packs, "leftHand"), hat_at(&packs, "head")],
        [vec![3], vec![]]
    );
}

#[test]
fn an_item_with_no_attachment_is_its_model_posed_for_the_location() {
    let mut model = mark_model(1);
    for (context, lift) in [
        ("head", 2),
        ("thirdperson_righthand", 4),
        ("thirdperson_lefthand", 6),
    ] {
        model["display"][context] = json!({ "translation": [0, lift, 0] });
    }
    let packs = [Pack::new().model("demo:item/hat", model)];
    assert_eq!(
        ["body", "head", "rightHand", "leftHand"].map(|at| hat_at(&packs, at)),
        [[1], [3], [5], [7]]
    );
}
