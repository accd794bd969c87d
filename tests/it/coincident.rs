//! No two faces share a plane: they would flicker in a rasteriser and be black in a path tracer.

use glam::Vec3;
use serde_json::{Value as Json, json};

use crate::fixture::{Pack, cuboid, image};
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

fn starter(list: Json, flags: &str) -> Mesh {
    Sandbox::new()
        .export_list(list, &format!("--assets starter {flags}"))
        .clean()
}

/// The same list with `--raw` must have coincident faces, or the test would prove nothing.
#[track_caller]
fn assert_parted(sandbox: &Sandbox, list: Json, flags: &str) {
    assert!(
        !sandbox
            .export_list(list.clone(), &format!("{flags} --raw"))
            .clean()
            .coincident_pairs()
            .is_empty()
    );
    sandbox
        .export_list(list, flags)
        .clean()
        .assert_no_coincident_faces();
}

#[test]
fn the_overlay_of_a_grass_side_is_lifted_clear_of_the_dirt() {
    let list = json!([{ "pos": [0, 0, 0], "block": "grass_block" }]);
    assert_eq!(starter(list.clone(), "--raw").coincident_pairs().len(), 4);
    let east = starter(list, "").facing(Vec3::X);
    assert_eq!(east.textured("_side").only().center().x, 1.0);
    assert!((east.textured("_overlay").only().center().x - 1.001).abs() < 1e-6);
}

#[test]
fn redstone_dust_on_stone_has_no_coincident_faces() {
    for wire in [
        "redstone_wire",
        "redstone_wire[north=side,south=up,east=side,west=side,power=9]",
    ] {
        let list =
            json!([{ "pos": [0, 0, 0], "block": "stone" }, { "pos": [0, 1, 0], "block": wire }]);
        assert_parted(&Sandbox::new(), list, "--assets starter");
    }
}

#[test]
fn a_fern_and_a_lily_pad_are_double_sided() {
    for (block, faces) in [("fern", 2), ("lily_pad", 1)] {
        let mesh = starter(json!([{ "pos": [0, 0, 0], "block": block }]), "");
        assert_eq!(mesh.quads.len(), faces);
        assert!(mesh.quads.iter().all(|quad| quad.material.double_sided));
    }
}

#[test]
fn plants_in_a_meadow_never_slide_into_one_plane() {
    let list = json!([{ "from": [-20, 0, -20], "to": [20, 0, 20], "block": "short_grass" }]);
    starter(list, "").assert_no_coincident_faces();
}

#[test]
fn a_cage_with_inward_faces_does_not_fight_the_slab_beside_it() {
    let mut inward = cuboid([0; 3], [16; 3]);
    (inward["from"][0], inward["to"][0]) = (json!(15.998), json!(0.002));
    (
        inward["faces"]["west"]["cullface"],
        inward["faces"]["east"]["cullface"],
    ) = (Json::Null, Json::Null);
    let pack = Pack::new()
        .shape(
            "spawner",
            &[cuboid([0; 3], [16; 3]), inward],
            image::cutout(),
        )
        .shape(
            "demo:slab",
            &[cuboid([0; 3], [16, 8, 16])],
            image::solid(image::RED),
        );
    let list = json!([
        { "from": [-1, 0, -1], "to": [1, 0, 1], "block": "demo:slab" },
        { "pos": [0, 1, 0], "block": "demo:slab" },
        { "pos": [0, 0, 0], "block": "spawner" },
    ]);
    assert_parted(&Sandbox::with("pack", pack), list, "--assets pack");
}

#[test]
fn no_two_neighbours_of_unlike_kinds_share_a_plane() {
    let blocks = [
        "stone",
        "grass_block",
        "glass",
        "red_stained_glass",
        "ice",
        "oak_leaves",
        "birch_leaves",
        "oak_slab",
        "oak_stairs[waterlogged=true]",
        "glass_pane[east=true,west=true]",
        "water",
        "lava",
        "snow",
        "oak_trapdoor[open=true]",
    ];
    let mut list = Vec::new();
    for (row, first) in blocks.iter().enumerate() {
        for (column, second) in blocks.iter().enumerate() {
            let [x, z] = [3 * column, 3 * row];
            list.push(json!({ "pos": [x, 0, z], "block": first }));
            list.extend(
                [[x + 1, 0, z], [x, 1, z], [x, 0, z + 1]]
                    .map(|pos| json!({ "pos": pos, "block": second })),
            );
        }
    }
    assert_parted(&Sandbox::new(), list.into(), "--assets starter");
}

#[test]
fn the_gap_survives_far_from_the_origin() {
    let list = json!([{ "pos": [29_000_000, 64, -29_000_000], "block": "grass_block" }]);
    let mesh = starter(list, "--origin min");
    assert_eq!(mesh.quads.len(), 10);
    mesh.assert_no_coincident_faces();
}

#[test]
fn the_village_has_no_coincident_faces() {
    let sandbox = Sandbox::new();
    sandbox.write("village.json", include_str!("../../samples/village.json"));
    sandbox
        .export("village.json --assets starter")
        .clean()
        .assert_no_coincident_faces();
}

/// A pack with `demo:stack`, a box under a layer for each of `layers`.
fn layered(layers: &[::image::RgbaImage]) -> Sandbox {
    let (mut pack, mut elements, mut textures) = (Pack::new(), Vec::new(), json!({}));
    for (number, picture) in [&image::solid(image::WHITE)]
        .into_iter()
        .chain(layers)
        .enumerate()
    {
        let id = format!("demo:block/layer{number}");
        textures[number.to_string()] = json!(id);
        let face = json!({ "texture": format!("#{number}"), "uv": [0, 0, 16, 16], "rotation": 90 });
        elements.push(
            json!({ "from": [4, 4, 4], "to": [12, 12, 12], "faces": { "up": face, "east": face } }),
        );
        pack = pack.texture(&id, picture.clone());
    }
    Sandbox::with(
        "pack",
        pack.block(
            "demo:stack",
            json!({ "textures": textures, "elements": elements }),
        ),
    )
}

#[test]
fn a_lifted_layer_has_no_crack_at_the_edges_of_its_box() {
    let mesh = layered(&[image::solid(image::RED), image::solid(image::BLUE)])
        .export("--block demo:stack --assets pack")
        .clean();
    for (layer, edge) in [("layer1", 0.751), ("layer2", 0.752)] {
        for side in [Vec3::X, Vec3::Y] {
            let [low, high] = mesh.textured(layer).facing(side).bounds().map(Vec3::from);
            assert!(
                high.abs_diff_eq(Vec3::new(edge, edge, 0.75), 1e-5),
                "{high}"
            );
            assert_eq!(low.z, 0.25, "an edge that meets no other face stays");
        }
    }
}

/// Cycles draws black where a path meets more than 8 clear faces, in and out.
#[test]
fn a_deep_stack_of_layers_looks_the_same_through_at_most_two_clear_faces() {
    let line = |number: u32| {
        ::image::RgbaImage::from_fn(16, 16, |x, y| {
            let is_on = x == number && y <= number + 3 || y == number + 3 && x <= number;
            ::image::Rgba(if is_on {
                [x as u8, y as u8, number as u8, 255]
            } else {
                [0; 4]
            })
        })
    };
    let sandbox = layered(&Vec::from_iter((0..10).map(line)));
    // From the top, the texels that a ray meets until one stops it.
    let met = |mesh: &Mesh, x: f32, z: f32| {
        let mut layers: Vec<_> = mesh.quads.iter().collect();
        layers.sort_by_key(|quad| {
            quad.material.texture[16..]
                .parse::<i32>()
                .map(|number| -number)
                .unwrap()
        });
        let texels: Vec<_> = (layers.into_iter())
            .filter_map(|quad| Some(quad.texel(quad.uv_at(Vec3::new(x, quad.center().y, z))?)))
            .collect();
        let clear = texels.iter().position(|texel| texel[3] > 0).unwrap();
        (clear, texels[clear])
    };
    let [raw, parted] = ["--raw", ""].map(|flag| {
        sandbox
            .export(&format!("--block demo:stack --assets pack {flag}"))
            .clean()
            .facing(Vec3::Y)
    });
    for texel in 0..256 {
        let [x, z] = [texel % 16, texel / 16].map(|step| 0.25 + (step as f32 + 0.6) / 32.0);
        let ((_, expected), (clear, seen)) = (met(&raw, x, z), met(&parted, x, z));
        assert!(
            seen == expected && clear <= 2,
            "{seen:?} for {expected:?} under {clear} at {x}, {z}"
        );
    }
}

#[test]
fn a_crop_that_reaches_down_to_its_soil_does_not_end_in_its_surface() {
    let pack = Pack::new()
        .shape(
            "demo:soil",
            &[cuboid([0; 3], [16, 15, 16])],
            image::solid(image::RED),
        )
        .shape(
            "demo:crop",
            &[cuboid([5, -1, 5], [11, 3, 11])],
            image::solid(image::GREEN),
        );
    let list = json!([{ "pos": [0, 0, 0], "block": "demo:soil" }, { "pos": [0, 1, 0], "block": "demo:crop" }]);
    assert_parted(&Sandbox::with("pack", pack), list, "--assets pack");
}

/// Viewers draw blended layers that lie this close in any order.
#[test]
fn a_layer_is_cut_out_unless_it_is_truly_translucent() {
    let half = |alpha| {
        ::image::RgbaImage::from_fn(16, 16, |x, _| {
            ::image::Rgba([0, 0, 0, if x < 8 { alpha } else { 255 }])
        })
    };
    let mesh = layered(&[half(191), half(128)])
        .export("--block demo:stack --assets pack")
        .clean();
    assert_eq!(
        ["layer1", "layer2"].map(|layer| mesh.textured(layer).quads[0].material.alpha.clone()),
        ["MASK", "BLEND"]
    );
}

#[test]
fn what_hangs_on_glass_or_stands_on_it_keeps_clear_of_it() {
    let entities = json!([
        { "id": "painting", "pos": [1, 2, 1], "data": { "facing": 0, "variant": "sea" } },
        { "id": "item_frame", "pos": [4, 2, 1], "data": { "Facing": 3 } },
        { "id": "armor_stand", "pos": [2.5, 1, 3.5] },
    ]);
    let blocks = json!([
        { "from": [0, 0, 0], "to": [5, 0, 5], "block": "glass" },
        { "from": [0, 1, 0], "to": [5, 3, 0], "block": "glass" },
    ]);
    let list = json!({ "blocks": blocks, "entities": entities });
    Sandbox::new()
        .export_list(list, "--assets starter")
        .clean()
        .assert_no_coincident_faces();
}
