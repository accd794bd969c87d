//! Maps, paintings and players' skins.

use base64::Engine;
use fastnbt::{ByteArray, nbt};
use glam::Vec3;
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::{export, pixel_bounds, row, thing};
use crate::fixture::image::{BLUE, GREEN, RED, WHITE, png, solid};
use crate::fixture::{Chunk, Pack, World};
use crate::sandbox::{Export, Sandbox};

fn generating(kind: &str, properties: &str) -> Pack {
    thing(
        json!({ "handler": { "generators": { "type": kind, "args": { "properties": properties } } } }),
    )
}

#[test]
fn a_map_shows_the_saved_pixels_in_the_games_palette() {
    // Grass in full light and in shade, and brown, which is base colour 26.
    let mut colors = vec![0; 128 * 128];
    [colors[0], colors[1], colors[128]] = [6, 4, 106];
    let map = nbt!({ "data": { "colors": ByteArray::new(colors) } });
    let places = [
        ("data/map_7.dat", "{tag: {map: 7}}"),
        (
            "data/minecraft/maps/7.dat",
            "{components: {'minecraft:map_id': 7}}",
        ),
    ];
    for (path, item) in places {
        let sandbox = Sandbox::with(
            "world",
            World::of([Chunk::of_block([0, 0, 0], "demo:thing")]).dat(path, map.clone()),
        );
        let mesh = sandbox
            .add("pack", generating("map", item))
            .export("world --assets pack --origin 0,0,0")
            .clean();
        assert_eq!(pixel_bounds(&mesh), [[0.0, 0.0, 8.05], [16.0, 16.0, 8.05]]);
        let quad = mesh.facing(Vec3::Z).only();
        let pixel = |x: f32, y: f32| {
            quad.texel(
                quad.uv_at(Vec3::new(
                    (x + 0.5) / 128.0,
                    1.0 - (y + 0.5) / 128.0,
                    8.05 / 16.0,
                ))
                .unwrap(),
            )
        };
        assert_eq!(
            [pixel(0.0, 0.0), pixel(1.0, 0.0), pixel(0.0, 1.0)],
            [[127, 178, 56, 255], [89, 125, 39, 255], [102, 76, 51, 255]]
        );
        assert_eq!(pixel(1.0, 1.0)[3], 0);
    }
}

fn painting(properties: &str) -> Export {
    let pack = ["demo:painting/art", "painting/pool", "painting/back"]
        .into_iter()
        .fold(generating("painting", properties), |pack, id| {
            pack.texture(id, solid(RED))
        })
        .json(
            "data/demo/painting_variant/big.json",
            json!({ "asset_id": "demo:art", "width": 4, "height": 3 }),
        )
        .cube("demo:stone", solid(WHITE));
    export(
        [pack],
        row(&["demo:thing", "air", "air", "air", "demo:stone"]),
        "",
    )
}

#[test]
fn a_painting_has_its_size_from_a_data_pack_or_from_the_classic_set() {
    let front = |properties, texture| pixel_bounds(&painting(properties).clean().textured(texture));
    assert_eq!(
        front("{variant: 'demo:big'}", "art"),
        [[-16.0, -16.0, 1.0], [48.0, 32.0, 1.0]]
    );
    assert_eq!(
        front("{Motive: 'minecraft:pool'}", "pool"),
        [[0.0, 0.0, 1.0], [32.0, 16.0, 1.0]]
    );
}

#[test]
fn an_unknown_painting_is_named() {
    let export = painting("{variant: 'demo:lost'}");
    assert!(
        export.report["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("demo:lost")
    );
}

/// The colour of a player's head with this profile.
fn head(profile: Json, flags: &str) -> [u8; 4] {
    let skin = |color| RgbaImage::from_pixel(64, 64, Rgba(color));
    let sandbox = Sandbox::with(
        "pack",
        Pack::new().texture("entity/player/wide/steve", skin(WHITE)),
    );
    for (name, color) in [
        ("Alex_9", RED),
        ("00000001-0000-0002-0000-0003ffffffff", GREEN),
        ("abc123", BLUE),
    ] {
        sandbox.write(&format!("skins/{name}.png"), png(&skin(color)));
    }
    let list =
        json!([{ "pos": [0, 0, 0], "block": "player_head", "data": { "profile": profile } }]);
    sandbox
        .export_list(list, &format!("--assets pack {flags}"))
        .clean()
        .quads[0]
        .middle_texel()
}

#[test]
fn a_skin_is_found_by_name_uuid_or_the_end_of_its_address() {
    let textures =
        json!({ "textures": { "SKIN": { "url": "https://skins.invalid/texture/abc123" } } });
    let value = base64::engine::general_purpose::STANDARD.encode(textures.to_string());
    let profiles = [
        json!({ "name": "alex_9" }),
        json!({ "name": "Alex_9", "id": [1, 2, 3, -1] }),
        json!({ "name": "Alex_9", "properties": [{ "name": "textures", "value": value }] }),
    ];
    assert_eq!(
        profiles.map(|profile| head(profile, "--skins skins")),
        [RED, GREEN, BLUE]
    );
}

#[test]
fn a_player_with_no_skin_at_hand_has_the_default() {
    assert_eq!(head(json!({ "name": "Nobody" }), "--skins skins"), WHITE);
    assert_eq!(head(json!({ "name": "Alex_9" }), ""), WHITE);
}

#[test]
fn an_old_skin_with_no_hole_in_its_hat_has_no_hat() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "skins/Alex_9.png",
        png(&RgbaImage::from_pixel(64, 32, Rgba(RED))),
    );
    let list = json!([{ "pos": [0, 0, 0], "block": "player_head", "data": { "profile": { "name": "Alex_9" } } }]);
    let mesh = sandbox
        .export_list(list, "--assets none --skins skins")
        .clean();
    let [low, high] = mesh.filter(|quad| quad.middle_texel() == RED).bounds();
    assert_eq!(high[0] - low[0], 0.5);
}
