//! Texture tracks: strips that slide, and frames that are switched.

use ::image::{Rgba, RgbaImage};
use glam::Vec3;
use serde_json::{Value as Json, json};

use super::{Stage, difference};
use crate::fixture::Pack;
use crate::reader::gltf::Gltf;
use crate::sandbox::Sandbox;

/// Red and green are a pixel's place in its frame, and blue is the frame's number.
fn frames(size: u32, count: u32) -> RgbaImage {
    RgbaImage::from_fn(size, size * count, |x, y| {
        Rgba([x as u8, (y % size) as u8, (y / size) as u8, 255])
    })
}

fn with_block(pack: Pack, name: &str, image: RgbaImage, animation: Json) -> Pack {
    pack.cube(&format!("demo:{name}"), image).metadata(
        &format!("demo:block/{name}"),
        json!({ "animation": animation }),
    )
}

/// `demo:lamp` from the origin to `to`.
fn lamps(image: RgbaImage, animation: Json, to: [i32; 3]) -> Stage {
    let list = json!([{ "from": [0, 0, 0], "to": to, "block": "demo:lamp" }]);
    Stage::new(
        Sandbox::with("pack", with_block(Pack::new(), "lamp", image, animation)),
        list,
        "--assets pack",
    )
}

/// Blocks of two frames, each with one of these periods in ticks.
fn blinkers(periods: &[u32]) -> Stage {
    let (mut pack, mut list) = (Pack::new(), Vec::new());
    for (x, period) in periods.iter().enumerate() {
        pack = with_block(
            pack,
            &format!("every{period}"),
            frames(4, 2),
            json!({ "frametime": period / 2 }),
        );
        list.push(json!({ "pos": [2 * x, 0, 0], "block": format!("demo:every{period}") }));
    }
    Stage::new(Sandbox::with("pack", pack), list.into(), "--assets pack")
}

fn frame_at(film: &Gltf, texture: &str, seconds: f32) -> u8 {
    film.at(seconds).textured(texture).quads[0].middle_texel()[2]
}

/// The middles of ticks 0 to 6.
const TICKS: [f32; 7] = [0.025, 0.075, 0.125, 0.175, 0.225, 0.275, 0.325];

fn uneven() -> Json {
    json!({ "frametime": 2, "frames": [1, { "index": 2, "time": 3 }, 0] })
}

#[test]
fn a_strip_matches_the_still_at_every_tick() {
    let film = lamps(frames(16, 3), uneven(), [2, 2, 2]).assert_plays("", &TICKS);
    assert_eq!(
        (film.kinds_of_track(), film.seconds()),
        (vec!["pointer STEP".into()], 0.35)
    );
}

#[test]
fn switched_frames_match_the_still_at_every_tick_and_need_no_extension() {
    let film = lamps(frames(16, 3), uneven(), [2, 2, 2]).assert_plays("--animation frames", &TICKS);
    assert_eq!(film.kinds_of_track(), ["scale STEP"]);
    assert_eq!(film.json["meshes"].as_array().unwrap().len(), 3);
    assert!(film.json["extensionsUsed"].is_null());
}

#[test]
fn fading_frames_match_the_still_at_every_tick() {
    let image = crate::fixture::image::frames(&[[255, 0, 0, 255], [0, 0, 255, 255]]);
    let stage = lamps(
        image,
        json!({ "frametime": 4, "interpolate": true }),
        [0; 3],
    );
    stage.assert_plays("", &TICKS);
    stage.assert_plays("--animation frames", &TICKS[2..4]);
}

#[test]
fn liquids_match_the_still_with_their_tints_either_way() {
    let list = json!([
        { "from": [0, 0, 0], "to": [2, 1, 2], "block": "water" },
        { "pos": [3, 0, 1], "block": "water[level=3]" }, { "pos": [3, 0, 2], "block": "water[level=5]" },
    ]);
    for flags in ["--assets starter", "--assets starter --tints texture"] {
        Stage::new(Sandbox::new(), list.clone(), flags).assert_plays("", &[0.225, 0.575]);
    }
}

#[test]
fn repeated_frames_are_stored_once() {
    let film = lamps(
        frames(16, 4),
        json!({ "frames": [0, 1, 2, 1, 1, 0] }),
        [0; 3],
    )
    .film("");
    assert_eq!(film.at(0.0).quads[0].material.image.dimensions(), (16, 48));
}

#[test]
fn a_texture_whose_frames_are_all_alike_is_a_still() {
    let film = lamps(frames(16, 4), json!({ "frames": [2, 2] }), [0; 3]).film("");
    assert!(film.json["animations"].is_null() && film.json["extensionsUsed"].is_null());
}

#[test]
fn animated_faces_merge_as_far_as_the_strip_allows() {
    let count = |count, flags| {
        let stage = lamps(frames(128, count), json!({}), [7, 0, 7]);
        stage
            .assert_plays(flags, &TICKS[1..2])
            .at(0.0)
            .facing(Vec3::Y)
            .quads
            .len()
    };
    // A strip has room for 64 rows of 128 pixels, so 16 frames can each be repeated 4 times.
    assert_eq!(
        [count(2, ""), count(16, ""), count(16, "--animation frames")],
        [1, 2, 1]
    );
}

#[test]
fn too_many_frames_are_thinned_evenly_and_keep_their_period() {
    let tall = RgbaImage::from_fn(1, 128 * 128, |_, y| Rgba([0, 0, (y / 128) as u8, 255]));
    let film = lamps(tall, json!({ "height": 128 }), [0; 3]).film("");
    assert_eq!(
        (
            film.at(0.0).quads[0].material.image.height(),
            film.seconds()
        ),
        (8192, 6.4)
    );
    assert_eq!(
        [0.01, 0.06, 0.11, 6.39].map(|seconds| frame_at(&film, "lamp", seconds)),
        [0, 0, 2, 126]
    );
}

#[test]
fn the_loop_is_the_common_period_and_no_track_is_retimed() {
    assert_eq!(
        blinkers(&[4, 6, 10])
            .assert_plays("", &[0.125, 1.275, 2.975])
            .seconds(),
        3.0
    );
}

#[test]
fn periods_with_no_short_multiple_are_retimed_to_whole_cycles_of_a_minute() {
    let film = blinkers(&[64, 76, 90]).film("");
    assert_eq!(film.seconds(), 60.0);
    for (texture, cycles) in [("every64", 19.0), ("every76", 16.0), ("every90", 13.0)] {
        let moments = [0.49, 0.51, cycles - 0.51, cycles - 0.01, cycles];
        assert_eq!(
            moments.map(|cycle| frame_at(&film, texture, cycle * 60.0 / cycles)),
            [0, 1, 0, 1, 0]
        );
    }
}

#[test]
fn a_track_longer_than_a_minute_keeps_its_pace() {
    // Prismarine's cycle is 6,600 ticks.
    let film = blinkers(&[64, 6600]).film("");
    for (texture, period) in [("every64", 3.2), ("every6600", 330.0)] {
        assert_eq!(
            [0.47, 0.53].map(|share| frame_at(&film, texture, share * period)),
            [0, 1],
            "{texture}"
        );
    }
}

#[test]
fn no_mix_of_periods_is_retimed_by_more_than_a_twentieth() {
    let periods = [14, 500, 846, 1102];
    let film = blinkers(&periods).film("");
    for ticks in periods {
        let frame =
            |share: f32| frame_at(&film, &format!("every{ticks}"), share * ticks as f32 / 20.0);
        assert_eq!([0.47, 0.53].map(frame), [0, 1], "{ticks}");
    }
}

#[test]
fn a_given_loop_retimes_shorter_tracks_and_cuts_longer_ones() {
    let film = blinkers(&[8, 200]).film("--loop 1.1");
    assert_eq!(film.seconds(), 1.1);
    assert_eq!(
        [0.54, 0.56].map(|seconds| frame_at(&film, "every200", seconds)),
        [0, 0]
    );
    assert_eq!(
        [0.18, 0.19, 0.37].map(|seconds| frame_at(&film, "every8", seconds)),
        [0, 1, 0]
    );
}

#[test]
fn a_time_alone_and_obj_give_the_still() {
    let stage = lamps(frames(16, 3), uneven(), [0; 3]);
    assert!(stage.film("--time 0.15").json["animations"].is_null());
    for flags in ["--time 0.15", "--time 0.15 -o out.obj", "--time 350.15"] {
        let mesh = stage
            .sandbox
            .export(&format!("{} {flags}", stage.line))
            .clean();
        assert_eq!(mesh.quads[0].middle_texel()[2], 2, "{flags}");
    }
    assert!(difference(&stage.still(0.15), &stage.still(0.0)).is_some());
}

/// The validator accepts files that break these rules, and Blender does not.
#[test]
fn pointers_reach_only_base_colours_of_materials_with_names_of_their_own() {
    let entry = |(block, x): (&str, i32)| json!({ "pos": [2 * x, 0, 0], "block": block });
    let list = ["water", "lava", "fire", "lantern"]
        .into_iter()
        .zip(0..)
        .map(entry)
        .collect();
    let json = Stage::new(Sandbox::new(), list, "--assets starter")
        .film("")
        .json;
    assert!(json["extensionsRequired"].is_null());
    assert!(
        json["animations"][0]["name"]
            .as_str()
            .unwrap()
            .ends_with("loop")
    );
    let materials = json["materials"].as_array().unwrap();
    for channel in json["animations"][0]["channels"].as_array().unwrap() {
        let pointer = channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"]
            .as_str()
            .unwrap();
        let (index, property) = pointer
            .trim_start_matches("/materials/")
            .split_once('/')
            .unwrap();
        assert!(
            property.starts_with("pbrMetallicRoughness/baseColorTexture/"),
            "{pointer}"
        );
        let name = materials[index.parse::<usize>().unwrap()]["name"]
            .as_str()
            .unwrap();
        assert_eq!(
            materials
                .iter()
                .filter(|material| material["name"] == name)
                .count(),
            1
        );
    }
}
