//! Files that are placed turned or mirrored.

use fastnbt::{IntArray, nbt};
use glam::Vec3;
use serde_json::{Value as Json, json};

use crate::fixture::Build;
use crate::reader::{Mesh, Quad};
use crate::sandbox::Sandbox;

const SIDES: [&str; 4] = ["north", "east", "south", "west"];

/// Every form of the blocks whose shapes depend most on their direction.
pub fn directional_blocks() -> Vec<String> {
    let mut blocks = Vec::new();
    for side in SIDES {
        for shape in [
            "straight",
            "inner_left",
            "inner_right",
            "outer_left",
            "outer_right",
        ] {
            blocks.extend(
                ["top", "bottom"]
                    .map(|half| format!("oak_stairs[facing={side},half={half},shape={shape}]")),
            );
        }
        for hinge in ["left", "right"] {
            blocks.extend(
                [true, false]
                    .map(|open| format!("oak_door[facing={side},hinge={hinge},open={open}]")),
            );
        }
        blocks.extend([
            format!("rail[shape=ascending_{side}]"),
            format!("oak_wall_sign[facing={side}]"),
        ]);
    }
    let rails = [
        "north_south",
        "east_west",
        "north_east",
        "north_west",
        "south_east",
        "south_west",
    ];
    blocks.extend(rails.map(|shape| format!("rail[shape={shape}]")));
    blocks.extend(["x", "y", "z"].map(|axis| format!("oak_log[axis={axis}]")));
    for number in 0..16 {
        let arms = SIDES
            .iter()
            .zip(0..)
            .map(|(side, bit)| format!("{side}={}", number >> bit & 1 == 1));
        blocks.push(format!("oak_fence[{}]", arms.collect::<Vec<_>>().join(",")));
        blocks.push(format!("oak_sign[rotation={number}]"));
    }
    blocks
}

/// Checks that turning a grid of `blocks` gives the faces that turning its mesh does.
pub fn assert_turns_as_its_mesh(blocks: &[String], flags: &str) {
    let entry = |(block, index): (_, i32)| json!({ "pos": [index % 11 * 2, 0, index / 11 * 2], "block": block });
    let mut entries = vec![json!({ "from": [0, 0, 0], "to": [39, 0, 39], "block": "air" })];
    entries.extend(blocks.iter().zip(0..).map(entry));
    assert_list_turns_as_its_mesh(json!(entries), flags);
}

/// The list's blocks must span 0 to 39 in X and Z.
pub fn assert_list_turns_as_its_mesh(list: Json, flags: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("prop.json", list.to_string());
    let turned = |degrees: i32| {
        let list = json!([{ "pos": [0, 0, 0], "file": "prop.json", "rotate": degrees }]);
        sandbox
            .export_list(list, &format!("--raw --variants first --time 0 {flags}"))
            .clean()
    };
    let mut expected = turned(0);
    for degrees in [90, 180, -90] {
        let turn = |at: Vec3| Vec3::new(40.0 - at.z, at.y, at.x);
        expected
            .quads
            .iter_mut()
            .for_each(|quad| quad.corners = quad.corners.map(turn));
        let found = turned(degrees);
        assert_eq!(found.quads.len(), expected.quads.len());
        for quad in &expected.quads {
            assert!(
                has_face(&found, quad),
                "{degrees}°: no {} at {}",
                quad.material.texture,
                quad.center()
            );
        }
    }
}

/// The corner of a rail is flat, so only its UVs show which way it bends.
fn has_face(mesh: &Mesh, wanted: &Quad) -> bool {
    let needs_uvs =
        wanted.material.texture.contains("corner") || wanted.material.texture.contains("item/");
    let has_corner = |quad: &Quad, at: usize| {
        (0..4).any(|own| {
            quad.corners[own].abs_diff_eq(wanted.corners[at], 1e-3)
                && (!needs_uvs || quad.uvs[own].abs_diff_eq(wanted.uvs[at], 1e-3))
        })
    };
    let near = mesh
        .quads
        .iter()
        .filter(|quad| (quad.corners[0].x - wanted.corners[0].x).abs() < 5.0);
    near.filter(|quad| quad.material.texture == wanted.material.texture)
        .any(|quad| (0..4).all(|at| has_corner(quad, at)))
}

#[test]
fn turning_blocks_is_turning_their_mesh() {
    assert_turns_as_its_mesh(&directional_blocks(), "--assets starter");
}

/// Checks the same of entities that stand, hang and lie flat. `item` and `painting` must be in the
/// assets.
pub fn assert_entities_turn_as_their_mesh(item: &str, painting: &str, flags: &str) {
    let mut entities =
        vec![json!({ "id": "armor_stand", "pos": [3.25, 0, 0.0], "rotation": [30, 0] })];
    for side in 0..6 {
        // The game cannot turn a frame that lies flat, but only its item.
        let data = json!({ "Facing": side, "Invisible": side < 2, "ItemRotation": 1, "Item": { "id": item } });
        entities.push(json!({ "id": "item_frame", "pos": [side * 3, 0, 10], "data": data }));
        entities.push(json!({ "id": "painting", "pos": [side * 6, 0, 20], "data": { "facing": side % 4, "variant": painting } }));
    }
    let blocks = json!([{ "from": [0, 0, 0], "to": [39, 0, 39], "block": "air" }]);
    assert_list_turns_as_its_mesh(json!({ "blocks": blocks, "entities": entities }), flags);
}

#[test]
fn turning_entities_is_turning_their_mesh() {
    assert_entities_turn_as_their_mesh("oak_stairs", "sea", "--assets starter");
}

/// A schematic that crosses the edge of a chunk, with a block entity and entities.
fn schematic() -> Vec<u8> {
    let blocks = directional_blocks();
    let start = Build::new([19, 2, 7]).set([18, 1, 6], "oak_sign[rotation=3]");
    let build = blocks.iter().zip(0..).fold(start, |build, (block, index)| {
        build.set([index % 19, 0, index / 19], block)
    });
    let text = nbt!({ "messages": ["\"Hi\"", "\"\"", "\"\"", "\"\""] });
    let sign = nbt!({ "Id": "sign", "Pos": IntArray::new(vec![18, 1, 6]), "front_text": text });
    let entities = nbt!([
        { "Id": "armor_stand", "Pos": [2.25, 1.0, 0.5], "Rotation": [30.0, 0.0] },
        { "Id": "item_frame", "Pos": [5.5, 1.5, 1.03125], "Facing": 3, "Item": { "id": "stone", "Count": 1 } },
    ]);
    build
        .sponge(2)
        .with("BlockEntities", nbt!([sign]))
        .with("Entities", entities)
        .gzip()
}

#[test]
fn four_turns_or_two_mirrors_change_nothing() {
    let sandbox = Sandbox::new();
    let original = sandbox
        .write("0", schematic())
        .export("0 --assets starter -o original.glb");
    assert_eq!(original.report["entities"], 2);
    for (key, value, times) in [
        ("rotate", json!(90), 4),
        ("mirror", json!("x"), 2),
        ("mirror", json!("z"), 2),
    ] {
        for level in 1..=times {
            // Each lands somewhere else among the chunks.
            let pos = [-7, 5, 11].map(|offset| offset * (times - level));
            let entry = json!({ "pos": pos, "file": (level - 1).to_string(), key: value });
            sandbox.write(&level.to_string(), json!([entry]).to_string());
            sandbox.export(&format!("{level} --assets starter")).clean();
            assert_eq!(
                sandbox.read("out.glb") == sandbox.read("original.glb"),
                level == times,
                "{key} {level}"
            );
        }
        assert_eq!(
            sandbox.inspect(&format!("{times} --at 18,1,6")),
            sandbox.inspect("0 --at 18,1,6")
        );
    }
}

#[test]
fn a_mirror_comes_before_the_turn_and_data_goes_with_its_block() {
    let sandbox = Sandbox::new();
    let stairs = "oak_stairs[facing=north,shape=outer_left]{Lock:a}";
    sandbox.write(
        "prop.json",
        json!([{ "pos": [0, 0, 0], "block": stairs }, { "pos": [2, 0, 1], "block": "stone" }])
            .to_string(),
    );
    let cases = [
        ("x", 0, [12, 0, 20], "north", "outer_right"),
        ("z", 0, [10, 0, 21], "south", "outer_right"),
        ("none", 450, [11, 0, 20], "east", "outer_left"),
        ("X", 90, [11, 0, 22], "east", "outer_right"),
    ];
    for (mirror, rotate, [x, y, z], facing, shape) in cases {
        let entry =
            json!({ "pos": [10, 0, 20], "file": "prop.json", "mirror": mirror, "rotate": rotate });
        let found = sandbox
            .write("list.json", json!([entry]).to_string())
            .inspect(&format!("list.json --at {x},{y},{z}"));
        assert_eq!(
            [
                &found["properties"]["facing"],
                &found["properties"]["shape"]
            ],
            [facing, shape]
        );
        assert_eq!(
            found["data"],
            json!({ "Lock": "a", "x": x, "y": y, "z": z })
        );
    }
}

#[test]
fn a_mirrored_painting_of_even_width_covers_the_mirrored_wall() {
    let sandbox = Sandbox::new();
    // Its picture is 2 blocks wide and centred on a block's edge, as the game saves it.
    let painting =
        nbt!([{ "Id": "painting", "Pos": [2.0, 0.5, 0.03125], "facing": 0, "variant": "sea" }]);
    sandbox.write(
        "wall.schem",
        Build::new([5, 1, 1])
            .sponge(2)
            .with("Entities", painting)
            .gzip(),
    );
    let span = |mirror| {
        let list = json!([{ "pos": [0, 0, 0], "file": "wall.schem", "mirror": mirror }]);
        sandbox
            .export_list(list, "--assets starter")
            .clean()
            .bounds()
            .map(|corner| corner[0].round())
    };
    assert_eq!(
        ["none", "x", "z"].map(span),
        [[1.0, 3.0], [2.0, 4.0], [1.0, 3.0]]
    );
}

#[test]
fn a_mirrored_painting_of_even_width_lands_on_its_mirror_image() {
    let sandbox = Sandbox::new();
    let painting = json!({ "id": "painting", "pos": [1.5, 1.5, 1.5], "data": { "facing": 0, "variant": "sea" } });
    let wall = json!([{ "from": [0, 0, 0], "to": [5, 3, 0], "block": "stone" }]);
    sandbox.write(
        "0",
        json!({ "blocks": wall, "entities": [painting] }).to_string(),
    );
    for (name, inner, axis) in [("x", "0", "x"), ("z", "0", "z"), ("twice", "x", "x")] {
        sandbox.write(
            name,
            json!([{ "pos": [0, 0, 0], "file": inner, "mirror": axis }]).to_string(),
        );
    }
    let span = |name| {
        sandbox
            .export(&format!("{name} --assets starter"))
            .mesh
            .textured("sea")
            .bounds()
            .map(|corner| corner[0])
    };
    assert_eq!(
        ["0", "x", "z", "twice"].map(span),
        [[1.0, 3.0], [3.0, 5.0], [1.0, 3.0], [1.0, 3.0]]
    );
}
