//! Water and lava, with heights worked out by hand from the game's rule.

use glam::{Vec2, Vec3};
use serde_json::{Value as Json, json};

use crate::reader::{Mesh, Quad};
use crate::sandbox::Sandbox;

/// `--raw` leaves out the insets of 0.001, so that the numbers are the rule's own.
fn water(list: Json) -> Mesh {
    export(list, "--raw").filter(|quad| quad.material.texture.contains("water"))
}

fn export(list: Json, flags: &str) -> Mesh {
    Sandbox::new()
        .export_list(list, &format!("--assets starter {flags}"))
        .clean()
}

/// A stone channel that runs east from X 0, holding `cells`.
fn channel(cells: &[&str]) -> Json {
    let stone = json!({ "from": [-1, -1, -1], "to": [cells.len(), 0, 1], "block": "stone" });
    let cells = cells
        .iter()
        .enumerate()
        .map(|(x, block)| json!({ "pos": [x, 0, 0], "block": block }));
    std::iter::once(stone).chain(cells).collect()
}

fn top(mesh: &Mesh, pos: [i32; 3]) -> Quad {
    mesh.in_block(pos).facing(Vec3::Y).only()
}

/// A top's corners and UVs: north-west, south-west, south-east, north-east.
fn compass(top: &Quad) -> [(Vec3, Vec2); 4] {
    [(false, false), (false, true), (true, true), (true, false)].map(|wanted| {
        let at = top
            .corners
            .iter()
            .position(|corner| (corner.x > top.center().x, corner.z > top.center().z) == wanted);
        (
            top.corners[at.unwrap()],
            in_frame(top, top.uvs[at.unwrap()]),
        )
    })
}

/// A UV within one square frame, whether or not the image is a strip of them.
fn in_frame(quad: &Quad, uv: Vec2) -> Vec2 {
    uv.with_y(uv.y * (quad.material.image.height() / quad.material.image.width()) as f32)
}

#[track_caller]
fn assert_heights(top: &Quad, expected: [f32; 4]) {
    let found = compass(top).map(|(corner, _)| corner.y);
    assert!(
        glam::Vec4::from(found).abs_diff_eq(expected.into(), 1e-5),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn inside_a_lake_only_a_still_top_is_drawn() {
    let lake = water(json!([
        { "from": [-1, -1, -1], "to": [1, -1, 1], "block": "stone" },
        { "from": [-1, 0, -1], "to": [1, 0, 1], "block": "water" },
    ]));
    let top = lake.in_block([0, 0, 0]).only();
    assert_heights(&top, [8.0 / 9.0; 4]);
    assert_eq!(top.material.texture, "minecraft:block/water_still");
    assert_eq!(
        compass(&top).map(|(_, uv)| uv.to_array()),
        [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]
    );
}

#[test]
fn a_lone_source_sags_and_shows_a_quarter_of_the_flow_texture_on_its_sides() {
    let source = water(
        json!([{ "pos": [0, -1, 0], "block": "stone" }, { "pos": [0, 0, 0], "block": "water" }]),
    );
    assert_heights(&source.textured("water_still").only(), [20.0 / 27.0; 4]);
    let sides = source.textured("water_flow").quads;
    assert_eq!(sides.len(), 4);
    for side in sides {
        let uvs = side.uvs.map(|uv| in_frame(&side, uv)).into_iter();
        assert!(
            uvs.clone()
                .fold(Vec2::MAX, Vec2::min)
                .abs_diff_eq(Vec2::new(0.0, 7.0 / 54.0), 1e-5)
        );
        assert!(
            uvs.fold(Vec2::MIN, Vec2::max)
                .abs_diff_eq(Vec2::splat(0.5), 1e-5)
        );
        assert!(side.material.double_sided);
    }
}

#[test]
fn a_stream_slopes_and_its_texture_runs_downhill() {
    let middle = top(
        &water(channel(&[
            "water[level=0]",
            "water[level=1]",
            "water[level=2]",
        ])),
        [1, 0, 0],
    );
    assert_heights(
        &middle,
        [29.0 / 33.0, 29.0 / 33.0, 13.0 / 18.0, 13.0 / 18.0],
    );
    assert_eq!(middle.material.texture, "minecraft:block/water_flow");
    let expected = [[0.75, 0.25], [0.25, 0.25], [0.25, 0.75], [0.75, 0.75]];
    assert!(
        compass(&middle)
            .iter()
            .zip(expected)
            .all(|((_, uv), wanted)| uv.abs_diff_eq(wanted.into(), 1e-5)),
        "{middle}"
    );
}

#[test]
fn the_end_of_a_stream_thins_out_towards_the_air() {
    let end = top(
        &water(channel(&["water[level=6]", "water[level=7]", "air"])),
        [1, 0, 0],
    );
    assert_heights(&end, [1.0 / 6.0, 1.0 / 6.0, 1.0 / 18.0, 1.0 / 18.0]);
}

#[test]
fn water_under_water_is_full_and_has_no_top() {
    let lower = water(json!([{ "from": [0, 0, 0], "to": [0, 1, 0], "block": "water[level=8]" }]))
        .in_block([0, 0, 0]);
    assert!(lower.facing(Vec3::Y).quads.is_empty());
    assert_eq!(lower.facing(Vec3::X).area(), 1.0);
    assert_eq!(
        lower.facing(Vec3::NEG_Y).textures(),
        ["minecraft:block/water_still"]
    );
}

#[test]
fn a_source_flows_towards_a_drop() {
    let mut list = channel(&["water", "air"]);
    list.as_array_mut()
        .unwrap()
        .push(json!({ "pos": [1, -1, 0], "block": "water" }));
    let [north_west, _, _, north_east] = compass(&top(&water(list), [0, 0, 0]));
    assert!((north_east.1 - north_west.1).abs_diff_eq(Vec2::new(0.0, 0.5), 1e-5));
}

#[test]
fn the_top_shows_under_a_solid_block() {
    let list = json!([{ "from": [-1, -1, -1], "to": [1, 1, 1], "block": "stone" }, { "pos": [0, 0, 0], "block": "water" }]);
    assert_heights(&water(list).only(), [8.0 / 9.0; 4]);
}

#[test]
fn a_waterlogged_block_holds_water_that_joins_its_neighbours() {
    let mesh = export(channel(&["oak_fence[waterlogged=true]", "water"]), "");
    assert!(!mesh.textured("oak_planks").quads.is_empty());
    let water = mesh.filter(|quad| quad.material.texture.contains("water"));
    assert_eq!((water.area(), water.facing(Vec3::Y).area()), (2.0, 2.0));
}

#[test]
fn a_waterlogged_slab_hides_the_water_behind_its_own_full_face() {
    let water =
        water(json!([{ "pos": [0, 0, 0], "block": "oak_slab[type=bottom,waterlogged=true]" }]));
    assert_eq!(
        (water.quads.len(), water.facing(Vec3::NEG_Y).quads.len()),
        (5, 0)
    );
}

#[test]
fn kelp_is_always_in_water() {
    let pack = crate::fixture::Pack::new().block("kelp", json!({}));
    let mesh = Sandbox::with("pack", pack)
        .export("--block kelp --assets starter -p pack")
        .clean();
    assert_eq!(
        mesh.textures(),
        ["minecraft:block/water_flow", "minecraft:block/water_still"]
    );
}

#[test]
fn water_against_glass_shows_a_one_sided_overlay() {
    let east = water(channel(&["water", "glass"])).facing(Vec3::X).only();
    assert_eq!(east.material.texture, "minecraft:block/water_overlay");
    assert!(!east.material.double_sided);
}

#[test]
fn lava_is_opaque_and_untinted_and_does_not_join_water() {
    let mesh = export(channel(&["water", "lava"]), "");
    let [water, lava] = ["water_flow", "lava_flow"].map(|name| mesh.textured(name).only());
    assert_eq!(
        (water.tint().as_str(), water.material.alpha.as_str()),
        ("#3f76e4", "BLEND")
    );
    assert_eq!(
        (lava.tint().as_str(), lava.material.alpha.as_str()),
        ("#ffffff", "OPAQUE")
    );
}

#[test]
fn faces_are_inset_by_a_thousandth() {
    let mesh = export(json!([{ "pos": [0, 0, 0], "block": "water" }]), "");
    let depths =
        [Vec3::Y, Vec3::X, Vec3::NEG_Y].map(|side| mesh.facing(side).only().center().dot(side));
    assert!(
        Vec3::from(depths).abs_diff_eq(Vec3::new(20.0 / 27.0, 1.0, 0.0) - 0.001, 1e-5),
        "{depths:?}"
    );
}

#[test]
fn a_solid_block_of_any_shape_holds_up_the_corners_beside_it() {
    let (lone, held) = (20.0 / 27.0, 80.0 / 99.0);
    for (block, near) in [
        ("oak_slab", held),
        ("oak_fence", held),
        ("chest", held),
        ("torch", lone),
        ("rail", lone),
    ] {
        let mesh = water(
            json!([{ "pos": [0, 0, 0], "block": "water" }, { "pos": [1, 0, 0], "block": block }]),
        );
        assert_heights(&top(&mesh, [0, 0, 0]), [lone, lone, near, near]);
    }
}
