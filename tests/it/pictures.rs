//! `-o x.png` and `--preview`.

use image::RgbaImage;
use serde_json::json;

use crate::fixture::Pack;
use crate::fixture::image::{BLUE, GREEN, RED, WHITE, coordinates, cutout, solid};
use crate::sandbox::Sandbox;

/// Draws blocks, each of which is given with its position.
fn draw(blocks: &[(&str, [i32; 3])], flags: &str) -> RgbaImage {
    let pack = Pack::new()
        .cube("demo:red", solid(RED))
        .cube("demo:green", solid(GREEN))
        .cube("demo:blue", solid(BLUE))
        .cube("demo:grid", coordinates(16))
        .cube("demo:sieve", cutout())
        .cube("demo:veil", solid([0, 0, 255, 51]))
        .cube("demo:dyed", solid(WHITE))
        .script(
            "tints/dyed",
            json!({ "blocks": ["demo:dyed"], "tints": { "0": "0x336699" } }),
        );
    let list = blocks
        .iter()
        .map(|(name, pos)| json!({ "pos": pos, "block": format!("demo:{name}") }));
    let sandbox = Sandbox::with("pack", pack);
    sandbox.write("list.json", serde_json::Value::from_iter(list).to_string());
    sandbox
        .run(&format!(
            "export list.json --assets pack --strict -o out.png {flags}"
        ))
        .succeeds();
    image::open(sandbox.path("out.png")).unwrap().into_rgba8()
}

fn middle(picture: &RgbaImage) -> [u8; 4] {
    picture[(picture.width() / 2, picture.height() / 2)].0
}

#[test]
fn each_view_sees_the_nearest_face_in_the_games_shade() {
    let blocks = [
        ("red", [0, 1, 0]),
        ("green", [0, 0, 1]),
        ("blue", [1, 0, 0]),
        ("red", [0, 0, -1]),
        ("green", [-1, 0, 0]),
        ("blue", [0, -1, 0]),
    ];
    let views = [
        ("top", RED),
        ("south", [0, 204, 0, 255]),
        ("east", [0, 0, 153, 255]),
        ("north", [204, 0, 0, 255]),
        ("-90,0", [0, 153, 0, 255]),
        ("bottom", [0, 0, 128, 255]),
    ];
    for (view, color) in views {
        let picture = draw(&blocks, &format!("--size 60x30 --view {view}"));
        assert_eq!(
            (picture.dimensions(), middle(&picture), picture[(0, 0)][3]),
            ((60, 30), color, 0),
            "{view}"
        );
    }
}

#[test]
fn from_above_north_is_up_and_a_texture_is_not_mirrored() {
    let picture = draw(&[("grid", [29_000_000, 0, 0])], "--size 100 --view top");
    // The block takes 96 pixels, so 6 go to a texel.
    assert_eq!(
        [picture[(4, 4)].0, picture[(94, 4)].0, picture[(22, 94)].0],
        [[0, 0, 0, 255], [15, 0, 0, 255], [3, 15, 0, 255]]
    );
}

#[test]
fn tints_holes_and_translucency_show() {
    let from_above = |blocks: &[_], flags| draw(blocks, &format!("--size 100 --view top {flags}"));
    for flags in ["", "--tints texture"] {
        assert_eq!(
            middle(&from_above(&[("dyed", [0; 3])], flags)),
            [0x33, 0x66, 0x99, 255]
        );
    }
    let sieved = from_above(&[("sieve", [0, 2, 0]), ("red", [0; 3])], "");
    assert_eq!([sieved[(4, 4)].0, sieved[(10, 4)].0], [WHITE, RED]);
    assert_eq!(
        middle(&from_above(&[("veil", [0, 2, 0]), ("red", [0; 3])], "")),
        [204, 0, 51, 255]
    );
    assert_eq!(
        middle(&from_above(&[("veil", [0; 3])], "")),
        [0, 0, 255, 51]
    );
}

#[test]
fn edges_are_smooth_and_keep_their_colour() {
    let picture = draw(&[("red", [0; 3])], "--size 64");
    let partial = Vec::from_iter(
        picture
            .pixels()
            .filter(|pixel| (1..255).contains(&pixel[3])),
    );
    assert!(
        partial.len() > 60 && partial.iter().all(|pixel| pixel[0] >= 153),
        "{partial:?}"
    );
}

#[test]
fn a_preview_is_the_same_picture_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("village.json", include_str!("../../samples/village.json"));
    let line = "export village.json --assets starter --size 300x260";
    sandbox
        .run(&format!(
            "{line} -o a.glb --preview a.png -j 1 --animation none"
        ))
        .succeeds();
    sandbox.run(&format!("{line} -o b.png -j 3")).succeeds();
    assert!(sandbox.read("a.png") == sandbox.read("b.png"));
}

#[test]
fn a_background_fills_what_is_left_empty() {
    let picture = draw(
        &[("red", [0, 0, 0])],
        "--size 60x30 --view top --background #00ff00",
    );
    assert_eq!([picture[(0, 0)].0, middle(&picture)], [GREEN, RED]);
}

#[test]
fn see_through_faces_that_cross_are_each_in_front_on_one_side() {
    let pane = |angle: i32, texture: &str| {
        let rotation = json!({ "origin": [8, 8, 8], "axis": "z", "angle": angle });
        json!({ "from": [0, 8, 0], "to": [16, 8, 16], "rotation": rotation, "shade": false, "faces": { "up": { "texture": texture } } })
    };
    let model = json!({ "textures": { "red": "demo:red", "blue": "demo:blue" }, "elements": [pane(45, "#red"), pane(-45, "#blue")] });
    let pack = Pack::new()
        .block("demo:cross", model)
        .texture("demo:red", solid([255, 0, 0, 204]))
        .texture("demo:blue", solid([0, 0, 255, 204]));
    let sandbox = Sandbox::with("pack", pack);
    sandbox
        .run("export --block demo:cross --assets pack --view top --size 100 -o out.png")
        .succeeds();
    let picture = image::open(sandbox.path("out.png")).unwrap().into_rgba8();
    let is_red = |x| picture[(x, 50)][0] > picture[(x, 50)][2];
    assert_eq!([is_red(30), is_red(70)], [false, true]);
}

#[test]
fn split_pictures_each_cover_their_square_from_above() {
    let sandbox = Sandbox::with("pack", Pack::new().cube("demo:red", solid(RED)));
    let list = json!([{ "from": [12, 0, 4], "to": [17, 9, 4], "block": "demo:red" }]);
    sandbox.write("list.json", list.to_string());
    sandbox
        .run("export list.json --assets pack --split 16 --size 16 -o map.png")
        .succeeds();
    let red_pixels = |name| {
        let picture = image::open(sandbox.path(name)).unwrap().into_rgba8();
        Vec::from_iter(
            picture
                .enumerate_pixels()
                .filter(|(.., pixel)| pixel[3] > 0)
                .map(|(x, y, _)| (x, y)),
        )
    };
    assert_eq!(
        red_pixels("map_0_0.png"),
        [(12, 4), (13, 4), (14, 4), (15, 4)]
    );
    assert_eq!(red_pixels("map_16_0.png"), [(0, 4), (1, 4)]);
}
