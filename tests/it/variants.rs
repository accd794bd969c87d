//! What depends on a block's position: weighted variants and plant offsets, as in the game.

use glam::{IVec3, Vec3};
use serde_json::{Value as Json, json};

use crate::fixture::{Pack, cuboid, image};
use crate::sandbox::Sandbox;

/// The last two overflow 32 bits in the game's hash.
const POSITIONS: [[i32; 3]; 5] = [
    [0, 0, 0],
    [1, 0, 0],
    [10, 64, -20],
    [1000, 64, 1000],
    [-123456, -60, 654321],
];

fn older() -> Pack {
    Pack::game("1.21.1", 3955, json!({ "resource": 34, "data": 48 }))
}

fn newer() -> Pack {
    Pack::game("1.21.2", 4080, json!({ "resource": 42, "data": 57 }))
}

fn variants(weights: &[u32]) -> Json {
    let variant =
        |(index, weight)| json!({ "model": format!("demo:block/{index}"), "weight": weight });
    weights.iter().enumerate().map(variant).collect()
}

/// The number of the variant that `block` shows at each of the positions.
fn picks(game: Pack, blockstate: Json, block: &str, flags: &str) -> Vec<u32> {
    let pack = (0..7).fold(game, |pack, index| {
        pack.cube(&format!("demo:{index}"), image::solid(image::RED))
    });
    let sandbox = Sandbox::with("game", pack.blockstate("demo:dice", blockstate));
    let pick = |pos| {
        let mesh = sandbox
            .export_list(
                json!([{ "pos": pos, "block": block }]),
                &format!("--assets game --origin min {flags}"),
            )
            .clean();
        mesh.textures()[0]
            .trim_start_matches("demo:block/")
            .parse()
            .unwrap()
    };
    POSITIONS.map(pick).into()
}

fn weighted(game: Pack, weights: &[u32]) -> Vec<u32> {
    picks(
        game,
        json!({ "variants": { "": variants(weights) } }),
        "demo:dice",
        "",
    )
}

#[test]
fn assets_before_1_21_2_pick_by_the_older_rule() {
    assert_eq!(weighted(older(), &[1; 4]), [0, 1, 2, 2, 2]);
    assert_eq!(weighted(older(), &[1; 7]), [0, 5, 3, 6, 0]);
}

#[test]
fn later_assets_and_those_of_no_version_pick_by_the_newer_rule() {
    assert_eq!(weighted(newer(), &[1; 4]), [2, 0, 0, 2, 1]);
    assert_eq!(weighted(Pack::new(), &[1; 7]), [5, 6, 0, 0, 3]);
}

#[test]
fn weights_share_out_the_picks_in_file_order() {
    // The picks of seven are 5, 6, 0, 0 and 3.
    assert_eq!(weighted(newer(), &[3, 3, 1]), [1, 2, 0, 0, 1]);
}

#[test]
fn multipart_picks_with_a_seed_of_its_own() {
    let blockstate = json!({ "multipart": [{ "apply": variants(&[1; 4]) }] });
    assert_eq!(
        picks(older(), blockstate.clone(), "demo:dice", ""),
        [3, 3, 3, 0, 2]
    );
    assert_eq!(picks(newer(), blockstate, "demo:dice", ""), [1, 1, 0, 3, 1]);
}

#[test]
fn variants_first_ignores_the_position() {
    let blockstate = json!({ "variants": { "": variants(&[1; 4]) } });
    assert_eq!(
        picks(newer(), blockstate, "demo:dice", "--variants first"),
        [0; 5]
    );
}

#[test]
fn an_upper_half_picks_as_the_block_below_it() {
    let pack = (0..7).fold(newer(), |pack, index| {
        pack.cube(&format!("demo:{index}"), image::cutout())
    });
    let sandbox = Sandbox::with(
        "game",
        pack.blockstate(
            "demo:dice",
            json!({ "variants": { "": variants(&[1; 7]) } }),
        ),
    );
    for ([x, y, z], pick) in POSITIONS.into_iter().zip([5, 6, 0, 0, 3]) {
        let mesh = sandbox
            .export_list(
                json!([{ "pos": [x, y + 1, z], "block": "demo:dice[half=upper]" }]),
                "--assets game",
            )
            .clean();
        assert_eq!(mesh.textures(), [format!("demo:block/{pick}")]);
    }
}

fn offset(block: &str, pos: [i32; 3], flags: &str) -> Vec3 {
    let pack = Pack::new().shape(block, &[cuboid([4; 3], [12; 3])], image::solid(image::RED));
    let IVec3 { x, y, z } = pos.into();
    let line = format!("--assets game --origin {x},{y},{z} {flags}");
    let mesh = Sandbox::with("game", pack)
        .export_list(json!([{ "pos": pos, "block": block }]), &line)
        .clean();
    Vec3::from(mesh.bounds()[0]) - 0.25
}

#[test]
fn grass_stands_where_the_game_puts_it() {
    let expected = [
        [-0.25, -0.2, -0.25],
        [0.116667, -0.133333, -0.016667],
        [0.216667, -0.12, -0.116667],
        [0.25, -0.2, -0.05],
        [0.25, 0.0, 0.116667],
    ];
    for (pos, expected) in POSITIONS.into_iter().zip(expected) {
        let found = offset("short_grass", pos, "");
        assert!(
            found.abs_diff_eq(expected.into(), 1e-5),
            "{found} at {pos:?}"
        );
    }
}

#[test]
fn each_kind_of_plant_has_its_own_reach() {
    let cases = [
        ("poppy", [-0.25, 0.0, -0.25]),
        ("small_dripleaf", [-0.25, -0.1, -0.25]),
        ("pointed_dripstone", [-0.125, 0.0, -0.125]),
        ("oak_sapling", [0.0; 3]),
    ];
    for (block, expected) in cases {
        assert!(
            offset(block, [0; 3], "").abs_diff_eq(expected.into(), 1e-5),
            "{block}"
        );
    }
}

#[test]
fn variants_first_keeps_plants_centred() {
    assert_eq!(
        offset("short_grass", [0; 3], "--variants first"),
        Vec3::ZERO
    );
}
