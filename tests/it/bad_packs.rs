//! A broken file in a pack is one warning that names it, and the rest still exports.

use serde_json::json;

use crate::fixture::image::{self, RED};
use crate::fixture::{Pack, cuboid};
use crate::sandbox::{Export, Sandbox};

/// Exports three of `demo:gear` and a stone, and checks the one warning.
#[track_caller]
fn assert_warns(pack: Pack, warning: &str, words: &[&str]) -> Export {
    let list = json!([{ "from": [0, 0, 0], "to": [2, 0, 0], "block": "demo:gear" }, { "pos": [9, 0, 0], "block": "stone" }]);
    let sandbox = Sandbox::with("pack", pack.json("blockbake.json", json!({})));
    let export = sandbox.export_list(list, "--assets starter -p pack");
    assert_eq!(export.warnings(), [warning]);
    let message = export.report["warnings"][0]["message"].as_str().unwrap();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
    assert_eq!(
        [export.mesh.textured("stone").area(), export.mesh.area()],
        [6.0, 20.0]
    );
    export
}

fn gear() -> Pack {
    Pack::new().cube("demo:gear", image::solid(RED))
}

fn gear_with_textures(textures: serde_json::Value) -> Pack {
    Pack::new().block(
        "demo:gear",
        json!({ "textures": textures, "elements": [cuboid([0; 3], [16; 3])] }),
    )
}

#[test]
fn an_unknown_block_is_a_magenta_and_black_cube() {
    let export = assert_warns(
        Pack::new(),
        "unknown-block demo:gear 3",
        &["demo:gear", "-p"],
    );
    let image = &export.mesh.textured("missing").quads[0].material.image;
    assert_eq!(
        [image.get_pixel(0, 0).0, image.get_pixel(8, 0).0],
        [[0, 0, 0, 255], [248, 0, 248, 255]]
    );
}

#[test]
fn a_misspelt_block_suggests_the_real_one() {
    Sandbox::new()
        .run("export --block oak_plank --assets starter -o out.glb")
        .succeeds()
        .says("did you mean `oak_planks`?");
}

#[test]
fn a_missing_texture_is_named() {
    assert_warns(
        gear_with_textures(json!({ "all": "demo:block/lost" })),
        "missing-texture demo:block/lost 3",
        &["demo:block/lost"],
    );
}

#[test]
fn a_texture_variable_that_is_never_set_is_named() {
    assert_warns(
        gear_with_textures(json!({})),
        "missing-texture demo:block/gear 3",
        &["#all", "gear.json"],
    );
}

#[test]
fn an_unreadable_image_is_named() {
    let pack = gear().file("assets/demo/textures/block/gear.png", "GIF89a");
    assert_warns(
        pack,
        "missing-texture demo:block/gear 3",
        &["PNG", "pack/assets/demo/textures/block/gear.png"],
    );
}

#[test]
fn a_cycle_of_texture_variables_is_shown() {
    let pack = gear_with_textures(json!({ "all": "#a", "a": "#b", "b": "#a" }));
    assert_warns(
        pack,
        "bad-model demo:block/gear 3",
        &["cycle", "#a → #b → #a", "gear.json"],
    );
}

#[test]
fn a_cycle_of_parents_is_shown() {
    let pack = Pack::new()
        .block("demo:gear", json!({ "parent": "demo:other" }))
        .model("demo:other", json!({ "parent": "demo:block/gear" }));
    assert_warns(
        pack,
        "bad-model demo:block/gear 3",
        &["cycle", "demo:other", "gear.json"],
    );
}

#[test]
fn a_missing_parent_names_its_child() {
    assert_warns(
        Pack::new().block("demo:gear", json!({ "parent": "demo:lost" })),
        "bad-model demo:lost 3",
        &["gear.json"],
    );
}

#[test]
fn malformed_json_is_located() {
    assert_warns(
        gear().file("assets/demo/models/block/gear.json", "{\n\"elements\": [}"),
        "bad-model demo:block/gear 3",
        &["gear.json:2:"],
    );
    assert_warns(
        gear().file("assets/demo/blockstates/gear.json", "{"),
        "bad-model demo:gear 3",
        &["blockstates/gear.json"],
    );
    assert_warns(
        gear().file("pack.mcmeta", "{"),
        "bad-pack pack/pack.mcmeta 1",
        &["pack.mcmeta:1:"],
    );
}

#[test]
fn a_value_of_the_wrong_type_gives_its_path() {
    let pack = Pack::new().block(
        "demo:gear",
        json!({ "elements": [{ "from": [0, 0, "a"], "to": [1, 1, 1] }] }),
    );
    assert_warns(
        pack,
        "bad-model demo:block/gear 3",
        &["elements[0].from[2]"],
    );
}

#[test]
fn bad_metadata_leaves_the_texture_usable() {
    let pack = gear().metadata("demo:block/gear", json!({ "animation": { "width": 99 } }));
    let export = assert_warns(pack, "bad-metadata demo:block/gear 3", &["gear.png.mcmeta"]);
    assert_eq!(export.mesh.textured("gear").quads[0].middle_texel(), RED);
}

#[test]
fn an_id_cannot_reach_outside_its_pack() {
    let sandbox = Sandbox::with(
        "pack",
        gear_with_textures(json!({ "all": "demo:../../../../outside" })),
    );
    sandbox
        .write("outside.png", image::png(&image::solid(RED)))
        .write("pack/assets/demo/textures/own.png", "");
    assert_eq!(
        sandbox.export("--block demo:gear --assets pack").warnings(),
        ["missing-texture demo:../../../../outside 1"]
    );
}

#[test]
fn a_pack_that_cannot_be_opened_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox
        .write("text.zip", "hello")
        .write("photos/cat.png", "");
    for (pack, message) in [
        ("absent.zip", "absent.zip"),
        ("text.zip", "not a zip"),
        ("photos", "not a pack"),
    ] {
        sandbox
            .run(&format!(
                "export --block stone --assets starter -p {pack} -o out.glb"
            ))
            .fails(1, message);
    }
}
