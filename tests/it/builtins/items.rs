//! The `item` generator: definitions, older models, flat sprites and atlas sources.

use glam::Vec3;
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::{export, heights, mark_model, pixel_bounds};
use crate::fixture::Pack;
use crate::fixture::image::{BLUE, GREEN, RED, coordinates, solid};
use crate::reader::Mesh;
use crate::sandbox::Export;

fn try_shown(pack: Pack, components: Json, context: &str) -> Export {
    let data =
        json!({ "item": { "id": "demo:tool", "components": components }, "context": context });
    export(
        [pack.item_stand()],
        json!([{ "pos": [0, 0, 0], "block": "demo:stand", "data": data }]),
        "",
    )
}

fn shown(pack: Pack, components: Json) -> Mesh {
    try_shown(pack, components, "none").clean()
}

/// The models `demo:item/1` to `demo:item/4` are marks at those heights.
fn marks() -> Pack {
    (1..=4).fold(Pack::new(), |pack, height| {
        pack.model(&format!("demo:item/{height}"), mark_model(height))
    })
}

fn leaf(height: i32) -> Json {
    json!({ "type": "minecraft:model", "model": format!("demo:item/{height}") })
}

fn defined(node: Json) -> Pack {
    marks().json("assets/demo/items/tool.json", json!({ "model": node }))
}

fn flat(texture: &str) -> Pack {
    Pack::new().model(
        "demo:item/tool",
        json!({ "parent": "builtin/generated", "textures": { "layer0": texture } }),
    )
}

#[test]
fn a_definition_beats_the_older_model_and_a_component_beats_both() {
    let pack = defined(leaf(1)).model("demo:item/tool", mark_model(9));
    assert_eq!(heights(&shown(pack.clone(), json!({}))), [1]);
    let pack = pack.json("assets/demo/items/skin.json", json!({ "model": leaf(2) }));
    assert_eq!(
        heights(&shown(pack, json!({ "minecraft:item_model": "demo:skin" }))),
        [2]
    );
}

#[test]
fn a_composite_draws_all_of_its_models() {
    let node = json!({ "type": "composite", "models": [leaf(1), { "type": "empty" }, leaf(3)] });
    assert_eq!(heights(&shown(defined(node), json!({}))), [1, 3]);
}

#[test]
fn a_condition_reads_the_stack_and_nobody_is_using_it() {
    let on = |property| {
        defined(
            json!({ "type": "condition", "property": property, "component": "minecraft:lore", "on_true": leaf(2), "on_false": leaf(1) }),
        )
    };
    assert_eq!(
        heights(&shown(
            on("has_component"),
            json!({ "minecraft:lore": ["Old"] })
        )),
        [2]
    );
    assert_eq!(heights(&shown(on("has_component"), json!({}))), [1]);
    assert_eq!(heights(&shown(on("using_item"), json!({}))), [1]);
}

#[test]
fn a_select_picks_its_case_or_the_fallback() {
    let cases = json!([{ "when": ["gui", "fixed"], "model": leaf(2) }, { "when": "head", "model": leaf(3) }]);
    let pack = defined(
        json!({ "type": "select", "property": "display_context", "cases": cases, "fallback": leaf(1) }),
    );
    let drawn = ["ground", "fixed", "head"]
        .map(|context| heights(&try_shown(pack.clone(), json!({}), context).clean()));
    assert_eq!(drawn, [[1], [2], [3]]);
}

#[test]
fn a_range_picks_the_highest_threshold_that_is_reached() {
    let entries =
        json!([{ "threshold": 20, "model": leaf(3) }, { "threshold": 10, "model": leaf(2) }]);
    let pack = defined(
        json!({ "type": "range_dispatch", "property": "custom_model_data", "entries": entries, "fallback": leaf(1) }),
    );
    let at = |value| {
        heights(&shown(
            pack.clone(),
            json!({ "minecraft:custom_model_data": { "floats": [value] } }),
        ))
    };
    assert_eq!([9.0, 10.0, 25.0].map(at), [[1], [2], [3]]);
}

#[test]
fn an_older_model_takes_the_last_override_that_applies() {
    let mut model = mark_model(1);
    model["overrides"] = json!([
        { "predicate": { "custom_model_data": 10 }, "model": "demo:item/2" },
        { "predicate": { "custom_model_data": 20 }, "model": "demo:item/3" },
        { "predicate": { "custom_model_data": 10, "pulling": 1 }, "model": "demo:item/4" },
    ]);
    let pack = marks().model("demo:item/tool", model);
    let at = |value| {
        heights(&shown(
            pack.clone(),
            json!({ "minecraft:custom_model_data": value }),
        ))
    };
    assert_eq!([9, 10, 25].map(at), [[1], [2], [3]]);
}

#[test]
fn a_definitions_tints_are_constant_or_from_the_stack() {
    let tint = |source, components| {
        let mut node = leaf(1);
        node["tints"] = json!([source]);
        shown(defined(node), components).only().tint()
    };
    let dye = json!({ "type": "minecraft:dye", "default": -6_265_536 });
    assert_eq!(
        tint(json!({ "type": "constant", "value": 0x12_3456 }), json!({})),
        "#123456"
    );
    assert_eq!(tint(dye.clone(), json!({})), "#a06540");
    assert_eq!(
        tint(dye, json!({ "minecraft:dyed_color": 0x33_6699 })),
        "#336699"
    );
    let potion = json!({ "minecraft:potion_contents": { "custom_color": 0xff_8000 } });
    assert_eq!(
        tint(json!({ "type": "potion", "default": 0 }), potion),
        "#ff8000"
    );
}

#[test]
fn a_display_transform_scales_turns_and_moves_as_in_the_game() {
    // Z turns first, which takes the face from the top to the west; then Y takes it to the south.
    let mut model = mark_model(16);
    model["display"]["fixed"] =
        json!({ "rotation": [0, 90, 90], "scale": [0.5, 0.25, 1], "translation": [1, 2, 3] });
    let mesh = try_shown(
        Pack::new().model("demo:item/tool", model),
        json!({}),
        "fixed",
    )
    .clean();
    assert_eq!(pixel_bounds(&mesh), [[2.0, 6.5, 13.0], [16.0, 13.5, 13.0]]);
    assert!(mesh.only().normal.abs_diff_eq(Vec3::Z, 1e-3));
}

#[test]
fn a_flat_sprite_is_one_pixel_thick_with_a_rim_around_what_is_visible() {
    let is_inside = |x, y| (2..5).contains(&x) && (1..3).contains(&y);
    let image = RgbaImage::from_fn(16, 16, |x, y| {
        Rgba(if is_inside(x, y) { RED } else { [0; 4] })
    });
    let mesh = shown(
        flat("demo:item/tool").texture("demo:item/tool", image),
        json!({}),
    );
    let rim = mesh.filter(|quad| quad.normal.z.abs() < 0.5);
    assert_eq!(pixel_bounds(&rim), [[2.0, 13.0, 7.5], [5.0, 15.0, 8.5]]);
    assert_eq!(rim.area() * 256.0, 10.0);
    let middle = Vec3::new(3.5, 14.0, 8.0) / 16.0;
    assert!(
        rim.quads
            .iter()
            .all(|quad| quad.middle_texel() == RED && quad.normal.dot(quad.center() - middle) > 0.0)
    );
    assert_eq!(
        [Vec3::Z, Vec3::NEG_Z].map(|side| mesh.facing(side).quads.len()),
        [1, 1]
    );
}

/// The picture of the sprite `demo:item/made_blue`, which only `source` can make.
fn made_by(source: Json) -> RgbaImage {
    let textures = [
        ("demo:item/made", RED),
        ("demo:key", RED),
        ("demo:blue", BLUE),
        ("demo:art/blue", GREEN),
    ];
    let pack = (textures
        .into_iter()
        .fold(flat("demo:item/made_blue"), |pack, (id, color)| {
            pack.texture(id, solid(color))
        }))
    .texture("demo:sheet", coordinates(16))
    .json(
        "assets/minecraft/atlases/blocks.json",
        json!({ "sources": [source] }),
    );
    shown(pack, json!({}))
        .facing(Vec3::Z)
        .only()
        .material
        .image
        .clone()
}

#[test]
fn atlas_sources_rename_crop_and_recolour_sprites() {
    assert!(
        made_by(
            json!({ "type": "single", "resource": "demo:blue", "sprite": "demo:item/made_blue" })
        ) == solid(BLUE)
    );
    assert!(
        made_by(json!({ "type": "directory", "source": "art", "prefix": "item/made_" }))
            == solid(GREEN)
    );
    let recolored = made_by(json!({
        "type": "paletted_permutations", "textures": ["demo:item/made"], "palette_key": "demo:key", "permutations": { "blue": "demo:blue" },
    }));
    assert!(recolored == solid(BLUE));
    let region =
        json!({ "sprite": "demo:item/made_blue", "x": 1, "y": 2, "width": 1, "height": 1 });
    let cropped = made_by(
        json!({ "type": "unstitch", "resource": "demo:sheet", "divisor_x": 4, "divisor_y": 4, "regions": [region] }),
    );
    assert_eq!(
        (cropped.dimensions(), cropped.get_pixel(0, 0).0),
        ((4, 4), [4, 8, 0, 255])
    );
}

#[test]
fn an_unknown_item_is_a_placeholder_with_one_warning() {
    let export = try_shown(Pack::new(), json!({}), "none");
    assert_eq!(
        (export.warnings(), export.mesh.quads.len()),
        (vec!["unknown-item demo:tool 1".into()], 6)
    );
}

#[test]
fn a_renamed_item_is_found_under_its_old_name_in_older_assets() {
    for (old, new) in [
        ("scute", "turtle_scute"),
        ("rose_red", "red_dye"),
        ("grass", "short_grass"),
    ] {
        let pack = Pack::new().model(&format!("item/{old}"), super::mark_model(3));
        let displays = [old, new]
            .map(|id| json!({ "id": "item_display", "pos": [0, 0.5, 0], "data": { "item": { "id": id } } }));
        assert_eq!(
            super::heights(&super::export([pack], json!({ "entities": displays }), "").clean()),
            [3, 3]
        );
    }
}
