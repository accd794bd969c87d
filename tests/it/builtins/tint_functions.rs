//! `builtins/<ns>/tints/*.json`.

use serde_json::{Value as Json, json};

use super::{draw, export, mark, mark_model, row, thing};
use crate::fixture::Pack;
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

/// `demo:thing` has a face for each tint index from -1 to 5, lowest first.
fn ladder() -> Pack {
    let mut model = mark_model(1);
    model["elements"] = Json::from_iter((-1..=5).map(|index| {
        let mut element = mark_model(index + 2)["elements"][0].take();
        element["faces"]["up"]["tintindex"] = index.into();
        element
    }));
    Pack::new().block("demo:thing", model)
}

fn plain() -> Pack {
    Pack::new().block("demo:thing", mark_model(1))
}

fn function(pack: Pack, mut file: Json) -> Pack {
    file["blocks"] = json!(["demo:thing"]);
    pack.script("tints/thing", file)
}

fn all(pack: Pack, expression: &str) -> Pack {
    function(pack, json!({ "tints": { "*": expression } }))
}

fn table(pack: Pack, color: &str) -> Pack {
    pack.json(
        "miex_block_tints.json",
        json!({ "demo:thing": { "tint": color } }),
    )
}

/// From west to east, and from the bottom up.
fn tints(mut mesh: Mesh) -> String {
    mesh.quads
        .sort_by_key(|quad| (quad.center() * 16.0).as_ivec3().to_array());
    Vec::from_iter(mesh.quads.iter().map(|quad| quad.tint())).join(" ")
}

#[test]
fn an_index_beats_a_range_which_beats_the_star() {
    let file = json!({ "tints": { "2": "0x222222", "1-3": "0x110000 * tintIndex", "*": "0x0000ff", "5": "null" } });
    assert_eq!(
        tints(draw([function(ladder(), file)])),
        "#ffffff #0000ff #110000 #222222 #330000 #0000ff #ffffff"
    );
}

#[test]
fn a_value_is_srgb_linear_or_a_biomes_colour() {
    let values = json!({ "0": 0x80_8080, "1": "'#808080'", "2": "[0.5, 0.0, 1.0]", "3": "'minecraft:water'", "4": "'minecraft:grass'" });
    let pack = function(ladder(), json!({ "tints": values })).biome(
        "demo:odd",
        json!({ "effects": { "water_color": "#102030", "grass_color": "#405060" } }),
    );
    let mesh = export([pack], row(&["demo:thing"]), "--biome demo:odd").clean();
    assert_eq!(
        tints(mesh),
        "#ffffff #808080 #808080 #bc00ff #102030 #405060 #ffffff"
    );
}

#[test]
fn the_highest_pack_wins_and_within_one_a_function_beats_the_table() {
    let red = |pack| all(pack, "0xff0000");
    assert_eq!(
        tints(draw([red(plain()), all(Pack::new(), "0x00ff00")])),
        "#00ff00"
    );
    assert_eq!(tints(draw([table(red(plain()), "#0000ff")])), "#ff0000");
    assert_eq!(
        tints(draw([table(plain(), "#0000ff"), red(Pack::new())])),
        "#ff0000"
    );
    assert_eq!(
        tints(draw([red(plain()), table(Pack::new(), "#0000ff")])),
        "#0000ff"
    );
    assert_eq!(tints(draw([red(Pack::new()), plain()])), "#ff0000");
}

#[test]
fn a_pack_can_change_one_index_of_a_lower_packs_function() {
    let high = function(
        Pack::new(),
        json!({ "include": ["demo:thing"], "tints": { "1": "shade + 1" } }),
    );
    let low = function(
        ladder(),
        json!({ "variables": "shade = 0x10", "tints": { "0-1": "shade" } }),
    );
    assert!(tints(draw([low, high])).starts_with("#ffffff #000010 #000011 #ffffff"));
}

#[test]
fn an_exact_name_beats_a_pattern() {
    let pack = all(plain().block("demo:other", mark_model(1)), "0xff0000").script(
        "tints/z",
        json!({ "blocks": ["demo:*"], "tints": { "*": "0x00ff00" } }),
    );
    assert_eq!(
        tints(export([pack], row(&["demo:thing", "demo:other"]), "").clean()),
        "#ff0000 #00ff00"
    );
}

#[test]
fn a_function_multiplies_a_builtins_tintcolor_and_beats_its_tint() {
    let mut part = mark(1);
    part["elements"][0]["tintcolor"] = "[1.0, 1.0, 0.0]".into();
    let pack = thing(json!({ "handler": part, "tint": { "tint": "#ff0000" } }));
    assert_eq!(tints(draw([all(pack, "0x00ffff")])), "#00ff00");
}

#[test]
fn a_function_reads_properties_and_data() {
    let list = row(&[
        "demo:thing[level=16]",
        "demo:thing{level:32}",
        "demo:thing{level:48}",
        "demo:thing",
    ]);
    let mesh = export([all(plain(), "0x800000 + thisBlock.state.level")], list, "").clean();
    assert_eq!(tints(mesh), "#800010 #800020 #800030 #800000");
}

#[test]
fn a_location_dependent_function_reads_its_neighbours() {
    let tint = "(Block.getBlockRelative(1, 0, 0).name == thisBlock.name) ? 0xff0000 : 0x0000ff";
    let pack = function(
        plain(),
        json!({ "isLocationDependent": true, "tints": { "0": tint } }),
    );
    let list = json!([{ "from": [14, 0, 0], "to": [16, 0, 0], "block": "demo:thing" }]);
    assert_eq!(
        tints(export([pack], list, "").clean()),
        "#ff0000 #ff0000 #0000ff"
    );
}

#[test]
fn an_item_is_tinted_from_its_stack_if_it_is_listed() {
    let tint =
        |key: &str| {
            let pack = (Pack::new().item_stand().model("demo:item/thing", mark_model(1))).script(
            "tints/thing",
            json!({ key: ["demo:thing"], "tints": { "0": "0x110000 * thisBlock.state.count" } }),
        );
            tints(
                export(
                    [pack],
                    row(&["demo:stand{item:{id:'demo:thing',count:3}}"]),
                    "",
                )
                .clean(),
            )
        };
    assert_eq!([tint("items"), tint("blocks")], ["#330000", "#ffffff"]);
}

#[test]
fn a_broken_function_leaves_the_block_untinted_with_one_warning() {
    let cases = [
        ("0", "1 +"),
        ("0", "1 / 0"),
        ("0", "true"),
        ("0", "'#12'"),
        ("0", "'minecraft:gras'"),
        ("6-2", "0"),
    ];
    for (key, expression) in cases {
        let export = export(
            [function(plain(), json!({ "tints": { key: expression } }))],
            row(&["demo:thing"; 2]),
            "",
        );
        let warnings = export.report["warnings"].to_string();
        assert_eq!(export.warnings().len(), 1, "{warnings}");
        assert!(
            warnings.contains("bad-builtin")
                && warnings.contains(&format!("tints/thing.json at tints.{key}")),
            "{warnings}"
        );
        assert_eq!(tints(export.mesh), "#ffffff #ffffff");
    }
}

#[test]
fn the_circuit_sample_lights_its_or_gate_and_not_its_and_gate() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/circuit");
    let mesh = Sandbox::new()
        .export(&format!("'{sample}.json' -p '{sample}' --assets none"))
        .clean();
    let output = |z| {
        mesh.in_block([2, 1, z])
            .textured("metal")
            .filter(|quad| quad.center().x > 2.7)
            .tints()
    };
    let trace = |z| mesh.in_block([3, 1, z]).tints();
    assert_eq!([output(1), output(5)], [trace(1), trace(5)]);
    assert_ne!(output(1), output(5));
    let segments = |z| {
        mesh.in_block([7, 1, z])
            .filter(|quad| quad.tint() == "#5dffb0")
            .quads
            .len()
    };
    assert_eq!([segments(1), segments(5)], [2, 6]);
}
