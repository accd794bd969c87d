//! OptiFine's `anim` and `emissive.properties`.

use glam::Vec3;
use serde_json::json;

use super::{LAMP, MOREMCMETA, lamp, numbered, sheet, shoot};
use crate::fixture::Pack;
use crate::fixture::image::{self, RED, png};

const EMISSIVE: &str = "assets/minecraft/optifine/emissive.properties";

/// A file that lays four numbered frames over the lamp. Later `lines` replace earlier ones.
fn part(pack: Pack, name: &str, lines: &str) -> Pack {
    let text = format!(
        "to=demo:textures/block/lamp.png\nfrom=./frames.png\nx=0\ny=0\nw=16\nh=16\n{lines}"
    );
    pack.file(
        &format!("assets/minecraft/optifine/anim/{name}.properties"),
        text,
    )
    .file(
        "assets/minecraft/optifine/anim/frames.png",
        png(&numbered(4)),
    )
}

fn base() -> Pack {
    lamp(sheet(32, 16))
}

#[test]
fn tiles_and_durations_make_entries_up_to_the_highest_named() {
    let shot = shoot(
        [part(base(), "a", "duration=2\ntile.1=3\nduration.2=5")],
        "",
    )
    .clean();
    assert_eq!(shot.frames(), [0, 0, 3, 3, 2, 2, 2, 2, 2]);
}

#[test]
fn other_keys_pass_through_and_all_values_are_text() {
    let frames = |lines| shoot([part(base(), "a", lines)], "").clean().frames();
    assert_eq!(frames("skip=1"), [1, 2, 3, 0]);
    assert_eq!(frames("skip=1.0"), [0, 1, 2, 3]);
    assert_eq!(
        frames("# fade\r\ninterpolate = True \r\ntile.1=2\r\nduration: 2\r\n"),
        [0, 1, 2, 1]
    );
}

#[test]
fn a_path_may_be_given_in_four_ways() {
    for from in [
        "./frames.png",
        "~/anim/frames.png",
        "optifine/anim/frames.png",
        "minecraft:optifine/anim/frames.png",
    ] {
        assert_eq!(
            shoot([part(base(), "a", &format!("from={from}"))], "")
                .clean()
                .frames(),
            [0, 1, 2, 3]
        );
    }
}

#[test]
fn files_for_one_texture_are_pooled_across_packs_but_not_from_below_the_image() {
    let (left, right) = (
        |pack| part(pack, "left", ""),
        |pack| part(pack, "right", "x=16\nskip=2"),
    );
    let pooled = shoot([left(base()), right(Pack::new())], "").clean();
    assert_eq!([0, 16].map(|x| pooled.pixels(x, 0)[1][2]), [1, 3]);
    let replaced = shoot([left(base()), right(base())], "").clean();
    assert_eq!([0, 16].map(|x| replaced.pixels(x, 0)[1][2]), [0, 3]);
}

#[test]
fn properties_and_a_moremcmeta_cancel_each_other() {
    let high = Pack::new().json(MOREMCMETA, json!({ "animation": {} }));
    assert!(
        shoot([part(base(), "a", ""), high], "")
            .warns(&["neither applies"])
            .is_still()
    );
}

#[test]
fn a_broken_file_is_named_and_other_properties_are_ignored() {
    let cases = [
        ("to=", "`to=…` is missing"),
        ("to=lost.png", "assets/minecraft/lost.png"),
        ("x=17", "does not fit"),
    ];
    for (lines, message) in cases {
        assert!(
            shoot([part(base(), "a", lines)], "")
                .warns(&[message, "anim/a.properties"])
                .is_still()
        );
    }
    shoot([base().file(EMISSIVE, "suffix=_e")], "").warns(&["suffix.emissive"]);
    shoot(
        [base().file("assets/minecraft/optifine/color.properties", "to=")],
        "",
    )
    .clean();
}

#[test]
fn an_emissive_partner_is_an_overlay_and_both_images_keep_their_animations() {
    let low = lamp(numbered(2)).metadata(LAMP, json!({ "animation": {} }));
    let high = Pack::new()
        .file(EMISSIVE, "suffix.emissive=_e")
        .texture("demo:block/lamp_e", image::frames(&[RED, [0; 4]]))
        .metadata(
            "demo:block/lamp_e",
            json!({ "animation": { "frametime": 2 } }),
        );
    let shot = shoot([low, high], "--animation frames").clean();
    assert_eq!(shot.frames(), [0, 1, 0, 1]);
    let glows = [0.075, 0.125].map(|seconds| {
        shot.file
            .at(seconds)
            .textured("lamp_e")
            .facing(Vec3::Y)
            .only()
    });
    assert_eq!(
        glows.map(|glow| (glow.middle_texel(), glow.material.emission)),
        [(RED, 1.0), ([0; 4], 1.0)]
    );
}
