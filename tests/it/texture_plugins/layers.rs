//! How plugins stack: their order, what each can see, and what they must agree on.

use ::image::Rgba;
use serde_json::{Value as Json, json};

use super::{described, numbered, shoot};
use crate::fixture::Pack;
use crate::fixture::image::{self, BLUE, RED, WHITE};

const ORANGE: [u8; 4] = [255, 128, 0, 255];
const MAGENTA: [u8; 4] = [255, 0, 255, 255];

fn plugin(pack: Pack, section: &str, mut file: Json) -> Pack {
    file["section"] = section.into();
    pack.script(&format!("texture_plugins/{section}"), file)
}

/// A plugin that appends `digit` to the decimal number in the blue of every pixel.
fn appending(digit: u8) -> Json {
    json!({ "tick": format!("Color.rgba(0, 0, (10 * Color.blue(Pixels.below(x, y))) + {digit}, 255)") })
}

#[test]
fn sections_go_by_layer_and_then_by_name_whatever_their_order_in_the_file() {
    let order = |metadata: Json| {
        let pack = described(numbered(1), metadata);
        let digits = [("texture", 3), ("shade", 1), ("animation", 2)];
        shoot(
            [digits.iter().fold(pack, |pack, (name, digit)| {
                plugin(pack, name, appending(*digit))
            })],
            "",
        )
        .clean()
        .frames()
    };
    assert_eq!(
        order(json!({ "texture": {}, "shade": { "layer": -1 }, "animation": {} })),
        [123]
    );
    assert_eq!(
        order(json!({ "texture": {}, "shade": {}, "animation": {} })),
        [213]
    );
    assert_eq!(
        order(json!({ "animation": { "layer": 1 }, "shade": {} })),
        [12],
        "only sections that are there"
    );
}

/// Each plugin copies what it reads at 1, 2 to a pixel of its own, further on.
#[test]
fn a_plugin_reads_only_the_layers_below_its_own() {
    for stage in ["build", "tick"] {
        let reporting = |x: u8, written: &str| json!({ stage: format!("(x == {x}) ? Pixels.below(1, 2) : (((x == 1) && (y == 2)) ? {written} : null)") });
        let mut picture = image::solid(WHITE);
        picture.put_pixel(1, 2, Rgba(ORANGE));
        let pack = described(picture, json!({ "l": {}, "m": {}, "n": {}, "u": {} }));
        let pack = plugin(pack, "l", reporting(5, "null"));
        let pack = plugin(pack, "m", reporting(6, "0xFFFF00FF"));
        let pack = plugin(
            plugin(pack, "n", json!({ stage: "null" })),
            "u",
            reporting(7, "null"),
        );
        let shot = shoot([pack], "").clean();
        assert_eq!(
            [5, 6, 7, 1, 0].map(|x| shot.pixels(x, 2)[0]),
            [ORANGE, ORANGE, MAGENTA, MAGENTA, WHITE]
        );
    }
}

#[test]
fn nothing_is_blended_unless_a_plugin_asks_so_one_can_erase() {
    let result = |below, code: &str| {
        let pack = plugin(
            described(image::solid(below), json!({ "p": {} })),
            "p",
            json!({ "tick": format!("(x == 0) ? {code} : 0xFFFFFFFF") }),
        );
        shoot([pack], "").clean().pixels(0, 0)[0]
    };
    assert_eq!(
        ["0x80FF0000", "0"].map(|code| result(BLUE, code)),
        [[255, 0, 0, 128], [0; 4]]
    );
    let blends = [
        ("255, 0, 0, 128", BLUE, [186, 0, 185, 255]),
        ("255, 0, 0, 128", [0, 255, 0, 128], [212, 154, 0, 191]),
        ("200, 100, 50, 255", RED, [200, 99, 50, 255]),
        ("18, 14, 92, 105", [108, 254, 90, 28], [45, 102, 91, 121]),
    ];
    for (top, below, expected) in blends {
        assert_eq!(
            result(
                below,
                &format!("Color.alphaBlend(Color.rgba({top}), Pixels.below(x, y))")
            ),
            expected
        );
    }
}

#[test]
fn a_builder_under_an_animation_paints_every_frame_and_one_over_it_is_static() {
    let frames = |layer: i32| {
        let pack = described(
            numbered(3),
            json!({ "animation": {}, "p": { "layer": layer } }),
        );
        let file = json!({ "build": "(x == 0) ? Color.rgba(0, 0, 10 * (frame + 1), 255) : null" });
        shoot([plugin(pack, "p", file)], "").clean().frames()
    };
    assert_eq!([-1, 1].map(frames), [[10, 20, 30], [10, 10, 10]]);
}

#[test]
fn a_component_over_an_animation_sees_the_frame_of_each_tick() {
    let pack = described(numbered(3), json!({ "animation": {}, "p": {} }));
    assert_eq!(
        shoot([plugin(pack, "p", appending(7))], "")
            .clean()
            .frames(),
        [7, 17, 27]
    );
}

#[test]
fn a_component_under_an_animation_shows_where_no_frame_differs() {
    let mut picture = image::frames(&[RED, RED]);
    picture.put_pixel(0, 16, Rgba(BLUE));
    let pack = described(picture, json!({ "animation": {}, "p": { "layer": -1 } }));
    let shot = shoot([plugin(pack, "p", json!({ "tick": "0xFFFFFFFF" }))], "").clean();
    assert_eq!(
        [0, 1].map(|x| shot.pixels(x, 0)),
        [[RED, BLUE], [WHITE, WHITE]]
    );
}

#[test]
fn opinions_conflict_only_if_they_differ() {
    let metadata = json!({ "animation": {}, "texture": { "blur": true, "clamp": false }, "p": {} });
    let with = |file| {
        shoot(
            [plugin(described(numbered(2), metadata.clone()), "p", file)],
            "",
        )
    };
    let agreeing =
        json!({ "frameWidth": 16, "frameHeight": "width", "blur": true, "clamp": "null" });
    assert_eq!(with(agreeing).clean().frames(), [0, 1]);
    let cases = [
        (json!({ "frameWidth": 8 }), "the frame's width"),
        (json!({ "frameHeight": 32 }), "the frame's height"),
        (json!({ "blur": false }), "blur"),
        (json!({ "clamp": true }), "clamp"),
    ];
    for (file, what) in cases {
        assert!(
            with(file)
                .warns(&[&format!("conflict over {what}"), "`p`"])
                .is_still()
        );
    }
}

#[test]
fn a_default_plugin_gives_way_but_two_others_conflict() {
    let pack = || described(numbered(2), json!({ "animation": {} }));
    let displaced = shoot([plugin(pack(), "animation", appending(5))], "").clean();
    assert_eq!(
        (displaced.frames(), displaced.pictures()[0].height()),
        (vec![5], 32)
    );

    let higher = plugin(Pack::new(), "animation", appending(6));
    assert_eq!(
        shoot([plugin(pack(), "animation", appending(5)), higher], "")
            .clean()
            .frames(),
        [6]
    );

    let rival = plugin(pack(), "animation", appending(5))
        .script("texture_plugins/rival", json!({ "section": "animation" }));
    let shot = shoot([rival], "");
    assert_eq!(
        shot.export.warnings(),
        ["bad-builtin animation 1", "bad-metadata demo:block/lamp 1"]
    );
    assert_eq!(shot.frames(), [0]);
    assert_eq!(
        shoot([plugin(pack(), "overlay", json!({}))], "")
            .export
            .warnings(),
        ["bad-builtin overlay 1"]
    );
}

#[test]
fn a_texture_may_have_a_hundred_sections() {
    let with = |count: u32| {
        let metadata = Json::from_iter((0..count).map(|number| (format!("p{number}"), json!({}))));
        shoot(
            [described(numbered(1), metadata)
                .script("texture_plugins/any", json!({ "section": "p*" }))],
            "",
        )
    };
    with(100).clean();
    with(101).warns(&["100 sections at most"]);
}
