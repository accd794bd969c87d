//! Which file describes a texture.

use serde_json::json;

use super::{LAMP, MOREMCMETA, described, lamp, numbered, shoot};
use crate::fixture::Pack;

fn playing(frames: [u8; 2]) -> serde_json::Value {
    json!({ "animation": { "frames": frames } })
}

#[test]
fn metadata_counts_from_the_images_pack_upwards_and_a_moremcmeta_beats_any_mcmeta() {
    let (image, low) = (
        || lamp(numbered(3)),
        || described(numbered(3), playing([1, 2])),
    );
    let replaced = shoot([low(), image()], "").clean();
    assert!(replaced.is_still() && replaced.pictures()[0].height() == 48);
    assert_eq!(
        shoot([image(), Pack::new().json(MOREMCMETA, playing([1, 2]))], "")
            .clean()
            .frames(),
        [1, 2]
    );
    assert_eq!(
        shoot([low(), Pack::new().metadata(LAMP, playing([2, 0]))], "")
            .clean()
            .frames(),
        [1, 2]
    );
}

#[test]
fn only_the_highest_copy_is_read_and_it_silences_the_mcmeta_even_without_an_animation() {
    let low = described(numbered(3), playing([1, 2])).metadata(LAMP, playing([2, 0]));
    let high = Pack::new().json(MOREMCMETA, json!({ "texture": { "blur": true } }));
    assert!(shoot([low, high], "").clean().is_still());
}

#[test]
fn any_error_falls_back_to_the_mcmeta() {
    let broken = [
        ("{ \"animation\": ", "lamp.png.moremcmeta:1:"),
        ("[]", "lamp.png.moremcmeta"),
        (
            r#"{ "animation": {}, "overlay": {} }"#,
            "an overlay needs a `texture`",
        ),
    ];
    for (text, message) in broken {
        let pack = lamp(numbered(3))
            .metadata(LAMP, playing([2, 0]))
            .file(MOREMCMETA, text);
        assert_eq!(shoot([pack], "").warns(&[message]).frames(), [2, 0]);
    }
}

#[test]
fn metadata_may_be_saved_as_people_save_it() {
    let text = "\u{feff}{ // slow\r\n  \"animation\": { \"frames\": [2, 1,], },\r\n}";
    assert_eq!(
        shoot([lamp(numbered(3)).file(MOREMCMETA, text)], "")
            .clean()
            .frames(),
        [2, 1]
    );
}

#[test]
fn a_section_with_no_plugin_is_skipped_and_one_that_is_no_object_is_pointed_out() {
    let metadata = json!({
        "animation": {}, "villager": { "hat": "full" }, "texture": { "mipmap_strategy": "dark_cutout" },
        "gui": { "scaling": { "type": "tile", "width": 3, "height": 3 } },
    });
    assert_eq!(
        shoot([lamp(numbered(2)).metadata(LAMP, metadata)], "")
            .clean()
            .frames(),
        [0, 1]
    );
    let stray = described(
        numbered(2),
        json!({ "animation": {}, "unknown": {}, "frametime": 2 }),
    );
    assert_eq!(
        shoot([stray], "")
            .warns(&["`frametime` is not an object"])
            .frames(),
        [0, 1]
    );
}

#[test]
fn blur_and_clamp_set_the_sampler_and_are_off_by_default() {
    const NEAREST_REPEAT: [u64; 2] = [9728, 10497];
    let sampler = |section| {
        let shot = shoot([described(numbered(1), json!({ "texture": section }))], "").clean();
        ["magFilter", "wrapS"].map(|key| shot.file.json["samplers"][0][key].as_u64().unwrap())
    };
    assert_eq!(sampler(json!({})), NEAREST_REPEAT);
    assert_eq!(sampler(json!({ "blur": true })), [9729, 10497]);
    assert_eq!(
        sampler(json!({ "clamp": true, "blur": "yes" })),
        [9728, 33071]
    );
}

#[test]
fn gui_has_an_opinion_of_the_frame_size_which_must_agree() {
    let tiled = |width: i32| {
        let gui = json!({ "scaling": { "type": "tile", "width": width, "height": 16 } });
        shoot(
            [described(
                numbered(2),
                json!({ "animation": {}, "gui": gui }),
            )],
            "",
        )
    };
    assert!(
        tiled(8)
            .warns(&["`animation` and `gui` conflict over the frame's width: 16 against 8"])
            .is_still()
    );
    assert_eq!(tiled(16).clean().frames(), [0, 1]);
    tiled(0).warns(&["`width` of 1 or more"]);
}
