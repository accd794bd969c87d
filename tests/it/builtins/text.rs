//! The `text` and `signText` generators.

use glam::Vec3;
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::{draw, export, pixel_bounds, thing};
use crate::fixture::Files;
use crate::fixture::image::WHITE;
use crate::reader::Mesh;
use crate::sandbox::Export;

fn written(kind: &str, args: Json, data: Json) -> Mesh {
    export_text(kind, args, data).clean()
}

/// Runs a generator at one pixel to a font pixel. `A` is five pixels wide, and `B` three.
fn export_text(kind: &str, mut args: Json, data: Json) -> Export {
    let glyphs = RgbaImage::from_fn(16, 8, |x, _| {
        Rgba(if x < 5 || (8..11).contains(&x) {
            WHITE
        } else {
            [0; 4]
        })
    });
    let providers = json!([
        { "type": "space", "advances": { " ": 4 } },
        { "type": "bitmap", "file": "demo:font/glyphs.png", "ascent": 7, "chars": ["AB"] },
    ]);
    args["textScale"] = 8.into();
    let pack = thing(json!({ "handler": { "generators": { "type": kind, "args": args } } }))
        .texture("demo:font/glyphs", glyphs)
        .json(
            "assets/demo/font/inner.json",
            json!({ "providers": providers }),
        )
        .json(
            "assets/minecraft/font/default.json",
            json!({ "providers": [{ "type": "reference", "id": "demo:inner" }] }),
        )
        .json("assets/demo/lang/en_us.json", json!({ "demo.word": "AB" }));
    export(
        [pack],
        json!([{ "pos": [0, 0, 0], "block": "demo:thing", "data": data }]),
        "",
    )
}

fn text(text: impl Into<Json>) -> Mesh {
    written(
        "text",
        json!({ "text": "thisBlock.state.text" }),
        json!({ "text": text.into() }),
    )
}

fn sign(data: Json) -> Mesh {
    let args = json!({ "state": "thisBlock.state", "lineDistance": 10, "textOffsetZ": 9, "textOffsetZBack": 7 });
    written("signText", args, data)
}

/// The letters as someone who faces `side` of them would read them.
fn read(mesh: &Mesh, side: Vec3) -> String {
    let mut quads = mesh.facing(side).quads;
    quads.sort_by_key(|quad| {
        [-quad.center().y, quad.center().x * side.z].map(|blocks| (blocks * 64.0) as i32)
    });
    quads
        .iter()
        .map(|quad| {
            if quad.uvs.iter().any(|uv| uv.x < 0.25) {
                'A'
            } else {
                'B'
            }
        })
        .collect()
}

#[test]
fn plain_text_keeps_all_its_words_and_warns_once_of_unknown_letters() {
    let export = export_text(
        "text",
        json!({ "text": "thisBlock.state.text" }),
        json!({ "text": "AB 你好BA" }),
    );
    assert_eq!(export.warnings(), ["missing-glyph minecraft:default 1"]);
    assert_eq!(read(&export.mesh, Vec3::Z), "ABBA");
}

#[test]
fn lines_are_centred_and_ten_pixels_apart() {
    let mesh = text("AB\nB");
    let [first, second] = [true, false]
        .map(|is_first| pixel_bounds(&mesh.filter(|quad| (quad.center().y > -0.6) == is_first)));
    assert_eq!(first, [[-4.5, -9.0, 0.0], [4.5, -1.0, 0.0]]);
    assert_eq!(second, [[-1.5, -19.0, 0.0], [1.5, -11.0, 0.0]]);
}

#[test]
fn components_are_read_from_json_and_from_nbt() {
    let component = json!({ "text": "A", "color": "red", "extra": [{ "text": "B", "color": "#123456" }, { "text": "A" }] });
    for mesh in [text(component.to_string()), text(component)] {
        assert_eq!(
            (read(&mesh, Vec3::Z), mesh.tints()),
            ("ABA".into(), vec!["#123456".into(), "#ff5555".into()])
        );
    }
}

#[test]
fn translations_and_section_codes_are_followed() {
    assert_eq!(
        read(&text(json!({ "translate": "demo.word" })), Vec3::Z),
        "AB"
    );
    assert_eq!(text("A§9B").tints(), ["#000000", "#5555ff"]);
}

#[test]
fn bold_draws_twice_and_italic_leans_right() {
    assert_eq!(
        read(&text(json!({ "text": "A", "bold": true })), Vec3::Z),
        "AA"
    );
    let mut corners = text(json!({ "text": "A", "italic": true })).only().corners;
    corners.sort_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
    assert_eq!((corners[2].x - corners[0].x) * 16.0, 2.0);
}

#[test]
fn both_sides_of_a_sign_read_from_the_top_left_in_their_own_dye() {
    let mesh = sign(json!({
        "front_text": { "messages": ["AB", "", "\"B\"", "{\"text\":\"A\"}"], "color": "lime" },
        "back_text": { "messages": ["AAB", "", "", ""] },
    }));
    assert_eq!(
        [read(&mesh, Vec3::Z), read(&mesh, Vec3::NEG_Z)],
        ["ABBA", "AAB"]
    );
    let [front, back] = [Vec3::Z, Vec3::NEG_Z].map(|side| mesh.facing(side));
    assert_eq!([front.tints(), back.tints()], [["#bfff00"], ["#000000"]]);
    assert_eq!(
        [pixel_bounds(&front)[0][2], pixel_bounds(&back)[0][2]],
        [9.0, 7.0]
    );
}

#[test]
fn an_older_sign_has_text_on_its_front_only() {
    let mesh = sign(json!({ "Text1": "{\"text\":\"B\"}", "Text4": "\"A\"", "Color": "red" }));
    assert_eq!(
        (read(&mesh, Vec3::Z), mesh.quads.len(), mesh.tints()),
        ("BA".into(), 2, vec!["#ff0000".into()])
    );
}

#[test]
fn glowing_text_is_emissive_with_a_darker_outline_behind_it() {
    let mesh = sign(
        json!({ "front_text": { "messages": ["A", "", "", ""], "color": "red", "has_glowing_text": 1 } }),
    );
    let letter = mesh.filter(|quad| quad.tint() == "#ff0000").only();
    let outline = mesh.filter(|quad| quad.tint() == "#660000");
    assert_eq!(outline.quads.len(), 8);
    assert!(letter.material.emission > 0.0 && outline.bounds()[1][2] < letter.center().z);
}

#[test]
fn a_colour_has_none_of_a_channel_that_it_leaves_out() {
    let args = json!({ "text": "'A'", "color": "{'r': 1.0}" });
    assert_eq!(written("text", args, json!({})).tints(), ["#ff0000"]);
}

#[test]
fn letters_that_no_image_has_come_from_unifont() {
    let line = format!("4F60:{}\n", "FFFF".repeat(16));
    let provider = json!({ "type": "unihex", "hex_file": "minecraft:font/unifont.zip" });
    let args = json!({ "text": "'你'", "textScale": 8 });
    let pack = thing(json!({ "handler": { "generators": { "type": "text", "args": args } } }))
        .json(
            "assets/minecraft/font/default.json",
            json!({ "providers": [provider] }),
        )
        .file(
            "assets/minecraft/font/unifont.zip",
            Files::default().with("unifont.hex", line).zip(),
        );
    let mesh = draw([pack]);
    let [low, high] = pixel_bounds(&mesh);
    assert_eq!(
        (
            [high[0] - low[0], high[1] - low[1]],
            mesh.only().middle_texel()
        ),
        ([8.0, 8.0], WHITE)
    );
}
