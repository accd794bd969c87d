//! What a plugin in the expression language can read, and how it fails.

use glam::Vec3;
use serde_json::{Value as Json, json};

use super::{Shot, described, numbered, sheet, shoot};
use crate::reader::gltf::Gltf;
use crate::sandbox::Sandbox;

/// The plugin `file`, applied with `section` to a black texture.
fn applied(mut file: Json, section: Json) -> Shot {
    file["section"] = "effect".into();
    let pack =
        described(numbered(1), json!({ "effect": section })).texture("demo:block/map", sheet(4, 4));
    shoot([pack.script("texture_plugins/effect", file)], "")
}

fn blue(code: &str) -> String {
    format!("Color.rgba(0, 0, {code}, 255)")
}

#[test]
fn a_plugin_is_given_its_own_section_to_read_by_key_or_index() {
    let section = json!({ "whole": 2.0, "half": 2.5, "text": "7", "on": "TRUE", "list": [4, null, { "deep": 6 }] });
    let cases = [
        ("Meta.int('whole', 99)", 2),
        ("Meta.int('half', 99)", 99),
        ("Meta.int('text', 99)", 99),
        ("Meta.int('effect.whole', 99)", 99),
        ("10.0 * Meta.float('half')", 25),
        ("(Meta.string('half') == '2.5') ? 1 : 0", 1),
        ("Meta.bool('on') ? 1 : 0", 1),
        ("Meta.size('list')", 2),
        ("Meta.int('list.1.deep')", 6),
        ("(Meta.int('list.2') == null) ? 1 : 0", 1),
    ];
    let lookup = cases
        .iter()
        .enumerate()
        .map(|(x, (code, _))| format!("found[{x}] = ({code})"));
    let variables = Vec::from_iter(["found = {}".into()].into_iter().chain(lookup));
    let file = json!({ "variables": variables, "build": format!("(x < {}) ? {} : null", cases.len(), blue("found[x]")) });
    let picture = &applied(file, section).clean().pictures()[0];
    for ((code, expected), x) in cases.into_iter().zip(0..) {
        assert_eq!(picture.get_pixel(x, 0)[2], expected, "{code}");
    }
}

#[test]
fn a_component_ticks_from_zero_through_its_period_in_steps() {
    let frames = |step: i32| {
        applied(
            json!({ "period": 5, "step": step, "tick": blue("tick") }),
            json!({}),
        )
        .clean()
        .frames()
    };
    assert_eq!([1, 2].map(frames), [[0, 1, 2, 3, 4], [0, 0, 2, 2, 4]]);
}

#[test]
fn what_the_builder_painted_stays_where_a_tick_paints_nothing() {
    let file = json!({ "period": 2, "build": blue("9"), "tick": format!("(tick == 1) ? {} : null", blue("3")) });
    assert_eq!(applied(file, json!({})).clean().frames(), [9, 3]);
}

#[test]
fn another_image_is_sampled_by_shares_of_its_size_and_repeats() {
    let shot = applied(
        json!({ "build": "Pixels.sample('demo:block/map', 0.125 * x, -0.25)" }),
        json!({}),
    )
    .clean();
    assert_eq!(
        [0, 3, 13].map(|x| shot.pixels(x, 0)[0]),
        [[0, 3, 0, 255], [1, 3, 0, 255], [2, 3, 0, 255]]
    );
}

#[test]
fn mixing_keeps_opaque_colours_opaque() {
    let file =
        json!({ "build": "Color.mix(Color.parse('#000000'), 0xFF0000FF, (16.0 * y + x) / 255)" });
    let picture = &applied(file, json!({})).clean().pictures()[0];
    assert!(
        picture
            .pixels()
            .zip(0..=255)
            .all(|(pixel, level)| pixel.0 == [0, 0, level, 255])
    );
}

#[test]
fn an_unmet_requirement_is_the_plugins_own_message() {
    let rule = json!({ "condition": "Meta.int('speed', 1) > 0", "message": "'`speed` is ' + Meta.int('speed')" });
    let file = json!({ "require": [rule], "build": blue("1") });
    assert_eq!(applied(file.clone(), json!({})).clean().frames(), [1]);
    let refused = applied(file, json!({ "speed": -2 }));
    assert_eq!(
        refused
            .warns(&["in `effect`, `speed` is -2", "lamp.png.moremcmeta"])
            .frames(),
        [0]
    );
}

#[test]
fn a_plugin_that_fails_as_it_runs_names_both_files_and_leaves_the_image() {
    let cases = [
        ("4 / x", "zero"),
        (
            "Pixels.sample('demo:block/lost', 0, 0)",
            "no pack has the image",
        ),
        ("again()", "nested"),
    ];
    for (code, message) in cases {
        let shot = applied(
            json!({ "functions": { "again": "again()" }, "tick": code }),
            json!({}),
        );
        assert_eq!(
            shot.warns(&[
                message,
                "texture_plugins/effect.json",
                "lamp.png.moremcmeta"
            ])
            .frames(),
            [0]
        );
    }
}

#[test]
fn a_plugin_that_does_not_parse_is_skipped() {
    let shot = applied(json!({ "tick": "1 +" }), json!({}));
    assert_eq!(
        shot.export.warnings(),
        ["bad-builtin pack0/builtins/demo/texture_plugins/effect.json 1"]
    );
    assert_eq!(shot.frames(), [0]);
}

#[test]
fn the_sample_pack_stacks_a_rune_and_its_pulse_on_an_animation() {
    let (sandbox, sample) = (
        Sandbox::new(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/samples/texture_plugins"),
    );
    let line = format!("'{sample}.json' -p '{sample}' --assets starter");
    sandbox.export(&format!("{line} -j 1 -o one.glb")).clean();
    sandbox.export(&format!("{line} -j 4")).clean();
    assert!(sandbox.read("one.glb") == sandbox.read("out.glb"));
    let film = Gltf::open(&sandbox.path("out.glb"));
    let texels =
        |seconds, texture| {
            let top = film
                .at(seconds)
                .textured(texture)
                .facing(Vec3::Y)
                .quads
                .remove(0);
            let size = glam::UVec2::from(top.material.image.dimensions()).as_vec2();
            let corner = top.uvs.into_iter().reduce(glam::Vec2::min).unwrap();
            Vec::from_iter((0..256).map(|at| {
                top.texel(corner + (glam::uvec2(at % 16, at / 16).as_vec2() + 0.5) / size)
            }))
        };
    let (mist, rune, glowing) = (
        texels(0.01, "mist"),
        texels(0.01, "rune_stone"),
        texels(1.01, "rune_stone"),
    );
    // The rune's image is clear at 3, 3.
    assert!(rune[51] == mist[51] && rune != mist && texels(0.51, "mist") != mist);
    assert!(glowing.contains(&[0xff, 0x9a, 0x1f, 255]) && !rune.contains(&[0xff, 0x9a, 0x1f, 255]));
}

#[test]
fn a_pixel_may_be_given_as_a_tint_is() {
    assert_eq!(
        applied(json!({ "build": "'#102030'" }), json!({}))
            .clean()
            .pictures()[0]
            .get_pixel(0, 0)
            .0,
        [16, 32, 48, 255]
    );
}

#[test]
fn a_frame_time_that_is_no_number_is_reported() {
    let shot = shoot(
        [super::lamp(numbered(2))
            .metadata(super::LAMP, json!({ "animation": { "frametime": "slow" } }))],
        "",
    );
    assert_eq!(shot.export.warnings(), ["bad-metadata demo:block/lamp 1"]);
}
