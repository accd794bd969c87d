//! The `animation` section.

use ::image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use super::{LAMP, Shot, described, lamp, numbered, sheet, shoot};
use crate::fixture::image::{self, BLUE, GREEN, RED, WHITE};

fn animated(image: RgbaImage, section: Json) -> Shot {
    shoot([described(image, json!({ "animation": section }))], "")
}

#[test]
fn a_frame_is_square_unless_a_side_is_given_and_leftovers_are_dropped() {
    let cases = [
        (64, json!({}), 4, (16, 16)),
        (64, json!({ "height": 8 }), 8, (16, 8)),
        (64, json!({ "width": 8 }), 2, (8, 64)),
        (40, json!({}), 2, (16, 16)),
    ];
    for (height, section, count, size) in cases {
        let pictures = animated(sheet(16, height), section).clean().pictures();
        assert_eq!((pictures.len(), pictures[0].dimensions()), (count, size));
    }
}

#[test]
fn frames_are_cut_row_by_row() {
    let corners = animated(sheet(17, 16), json!({ "width": 8, "height": 8 }))
        .clean()
        .pixels(0, 0);
    assert_eq!(
        Vec::from_iter(corners.iter().map(|pixel| [pixel[0], pixel[1]])),
        [[0, 0], [8, 0], [0, 8], [8, 8]]
    );
}

#[test]
fn values_are_coerced_without_loss_or_else_take_their_defaults() {
    let frames = |section| animated(numbered(3), section).clean().frames();
    assert_eq!(frames(json!({ "frametime": 2.9 })), [0, 0, 1, 1, 2, 2]);
    assert_eq!(frames(json!({ "frametime": "3" })), [0, 1, 2]);
    assert_eq!(frames(json!({ "frames": [0, null, 2] })), [0, 2]);
    assert_eq!(
        frames(json!({ "frames": [2.0, 0.5, "0", true, 1] })),
        [2, 1]
    );
    assert_eq!(frames(json!({ "frames": [] })), [0, 1, 2]);
    assert_eq!(frames(json!({ "frames": { "b": 0, "a": 2 } })), [2, 0]);
    let fading =
        |flag: Json| frames(json!({ "frames": [0, 2], "frametime": 2, "interpolate": flag }));
    assert_eq!(
        [json!("TRUE"), json!(1)].map(fading),
        [[0, 1, 2, 1], [0, 0, 2, 2]]
    );
}

#[test]
fn entries_have_their_own_times_and_skip_counts_ticks() {
    let mut section = json!({ "frametime": 2, "frames": [0, { "index": 2, "time": 3 }, 1] });
    assert_eq!(
        animated(numbered(3), section.clone()).clean().frames(),
        [0, 0, 2, 2, 2, 1, 1]
    );
    section["skip"] = 3.into();
    assert_eq!(
        animated(numbered(3), section).clean().frames(),
        [2, 2, 1, 1, 0, 0, 2]
    );
}

#[test]
fn a_fade_truncates_and_keeps_the_current_alpha_unless_that_is_smooth() {
    let fade = |smooth: bool, interpolate: bool| {
        let section = json!({ "frametime": 4, "interpolate": interpolate, "smoothAlpha": smooth });
        animated(image::frames(&[RED, [0, 0, 255, 55]]), section)
            .clean()
            .pixels(0, 0)
    };
    assert_eq!(
        fade(false, true)[1..4],
        [[191, 0, 63, 255], [127, 0, 127, 255], [63, 0, 191, 255]]
    );
    assert_eq!(
        fade(false, true)[7],
        [191, 0, 63, 55],
        "the last entry fades to the first"
    );
    assert_eq!(
        fade(true, true)[1..4],
        [[191, 0, 63, 205], [127, 0, 127, 155], [63, 0, 191, 105]]
    );
    assert_eq!(fade(true, false)[1..4], [RED; 3]);
    let thirds = animated(
        image::frames(&[[0, 0, 0, 255], BLUE]),
        json!({ "frametime": 3, "interpolate": true }),
    );
    assert_eq!(thirds.frames()[..4], [0, 84, 170, 255]);
}

#[test]
fn a_fade_leaves_alone_what_no_frame_changes() {
    let mut picture =
        RgbaImage::from_fn(16, 32, |x, y| Rgba([(16 * (y % 16) + x) as u8, 7, 99, 255]));
    picture.put_pixel(0, 16, Rgba(WHITE));
    let section = json!({ "frametime": 13, "interpolate": true, "smoothAlpha": true });
    let shot = animated(picture.clone(), section).clean();
    assert!(
        shot.pictures()
            .iter()
            .all(|frame| frame.as_raw()[4..] == picture.as_raw()[4..1024])
    );
    assert_eq!(shot.export.mesh.quads[0].material.alpha, "OPAQUE");
}

#[test]
fn daytime_sync_starts_from_the_time_of_day() {
    let first = |synced: bool, flags| {
        let metadata = json!({ "animation": { "frametime": 6000, "daytimeSync": synced } });
        shoot([described(numbered(4), metadata)], flags)
            .clean()
            .frames()[0]
    };
    assert_eq!(first(false, "--time 0 --daytime 13000"), 0);
    let flags = [
        "--time 0",
        "--time 0 --daytime 13000",
        "--time 250 --daytime 13000",
        "--time 1 --daytime 23990",
    ];
    assert_eq!(flags.map(|flags| first(true, flags)), [0, 2, 3, 0]);
}

#[test]
fn parts_replace_pixels_with_the_smallest_on_top_and_loop_together() {
    let parts = json!([
        { "texture": "demo:block/small", "x": 4, "y": 4, "frametime": 3 },
        { "texture": "demo:textures/block/large.png", "x": 2, "y": 3 },
    ]);
    let column = |side, colors: [[u8; 4]; 2]| {
        RgbaImage::from_fn(side, 2 * side, |_, y| Rgba(colors[(y / side) as usize]))
    };
    let pack = described(
        sheet(16, 32),
        json!({ "animation": { "parts": parts, "frametime": -1 } }),
    )
    .texture("demo:block/small", column(2, [RED, [0; 4]]))
    .texture("demo:block/large", column(8, [GREEN, BLUE]));
    let shot = shoot([pack], "").clean();
    assert_eq!(shot.pictures()[0].dimensions(), (16, 32));
    assert_eq!(shot.pixels(5, 5), [RED, RED, RED, [0; 4], [0; 4], [0; 4]]);
    assert_eq!(shot.pixels(9, 10), [GREEN, BLUE].repeat(3));
    assert_eq!(shot.pixels(10, 10), [[10, 10, 0, 255]; 6]);
}

#[test]
fn a_mistake_is_named_with_its_file_and_section_and_the_image_still_exports() {
    let part = |part: Json| json!({ "parts": [part] });
    let cases = [
        (
            json!({ "frametime": 0.5 }),
            "`frametime` is 0.5, but a frame lasts at least 1 tick",
        ),
        (
            json!({ "frames": [{ "index": 0, "time": 0 }] }),
            "`time` is 0",
        ),
        (
            json!({ "frames": [0, 2] }),
            "lists frame 2, but the image has only frames 0 to 1",
        ),
        (json!({ "frames": [-1] }), "lists frame -1"),
        (json!({ "frames": [{ "time": 2 }] }), "needs an `index`"),
        (json!({ "skip": -1 }), "`skip` is -1"),
        (json!({ "width": 17 }), "a frame of 17 × 32 does not fit"),
        (json!({ "height": 0 }), "a frame of 16 × 0 does not fit"),
        (part(json!({ "x": 0, "y": 0 })), "needs a `texture`"),
        (
            part(json!({ "texture": "demo:block/lost", "x": 0, "y": 0 })),
            "no pack has the image `demo:block/lost`",
        ),
        (
            part(json!({ "texture": LAMP, "x": 0 })),
            "a whole number for `y`",
        ),
        (
            part(json!({ "texture": LAMP, "x": 1, "y": 0 })),
            "at `x` 1 does not fit",
        ),
    ];
    for (section, message) in cases {
        let shot = animated(sheet(16, 32), section).warns(&[
            message,
            "in `animation`",
            "lamp.png.moremcmeta",
        ]);
        assert_eq!(shot.pictures(), [sheet(16, 32)]);
    }
}

#[test]
fn the_games_own_metadata_keeps_what_can_be_shown() {
    let vanilla = |image, section| {
        shoot(
            [lamp(image).metadata(LAMP, json!({ "animation": section }))],
            "",
        )
    };
    assert_eq!(
        vanilla(numbered(3), json!({ "frames": [2, 7, 1] }))
            .warns(&["frame 7"])
            .frames(),
        [2, 1]
    );
    assert_eq!(
        vanilla(numbered(3), json!({ "frames": [7, 1] }))
            .warns(&["frame 7"])
            .frames(),
        [1]
    );
    assert_eq!(
        vanilla(numbered(3), json!({ "frames": [7] }))
            .warns(&["frame 7"])
            .frames(),
        [0]
    );
    assert_eq!(
        vanilla(sheet(16, 40), json!({}))
            .warns(&["not a whole number"])
            .pictures()
            .len(),
        2
    );
    assert_eq!(
        vanilla(sheet(16, 32), json!({ "frametime": 0 }))
            .warns(&["`frametime`"])
            .pictures(),
        [sheet(16, 16)]
    );
}

#[test]
fn a_loop_of_over_an_hour_is_cut_with_a_warning() {
    let shot = animated(numbered(3), json!({ "frametime": 30_000 })).warns(&["72000 ticks"]);
    assert_eq!(shot.export.mesh.quads[0].material.image.height(), 48);
}
