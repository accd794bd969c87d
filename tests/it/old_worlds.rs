//! Chunks from before 1.18, and what those from before 1.13 left out of their blocks.

use fastnbt::{IntArray, Value, nbt};
use serde_json::json;

use crate::fixture::{Build, Chunk, Compression, Region, Root, bytes};
use crate::sandbox::Sandbox;

const V1_12: i32 = 1343;

fn section(blocks: &[([i32; 3], &str)]) -> Build {
    blocks
        .iter()
        .fold(Build::new([16; 3]), |build, &(pos, block)| {
            build.set(pos, block)
        })
}

fn chunk(level: Root, data_version: i32) -> Value {
    let root = level.inside("Level");
    if data_version == 0 {
        root.into()
    } else {
        root.with("DataVersion", data_version).into()
    }
}

/// A folder `world` whose chunks stand in a row along X.
fn world(chunks: impl IntoIterator<Item = Value>) -> Sandbox {
    let add = |region: Region, (root, x)| {
        region.stored(
            [x, 0],
            Compression::Zlib as u8,
            &Compression::Zlib.pack(&root),
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "world/region/r.0.0.mca",
        chunks.into_iter().zip(0..).fold(Region::new(), add).bytes(),
    );
    sandbox
}

fn world_of_1_12(blocks: &[([i32; 3], &str)]) -> Sandbox {
    world([chunk(section(blocks).level(V1_12), V1_12)])
}

/// Checks that each block has the words given: its name, or `key=value`.
#[track_caller]
fn assert_blocks(sandbox: &Sandbox, expected: &[([i32; 3], &str)]) {
    for &(pos, words) in expected {
        let block = sandbox.block_at("world", pos);
        let found: Vec<_> = block.split(['[', ',', ']']).collect();
        assert!(
            words.split(' ').all(|word| found.contains(&word)),
            "{pos:?} is {block}, not {words}"
        );
    }
}

#[test]
fn each_chunk_is_read_as_its_own_version() {
    // Seventeen states need five bits, which do not divide a long.
    let wide = |last| {
        (0..16).fold(section(&[([15; 3], last)]), |build, x| {
            build.set([x, 0, 0], &format!("demo:b{x}"))
        })
    };
    let sandbox = world([
        chunk(section(&[([15; 3], "44:8"), ([0; 3], "300:0")]).level(0), 0),
        chunk(wide("stone_slab").level(1631), 1631),
        chunk(wide("stone_slab").level(2230), 2230),
        chunk(wide("grass_path").level(2586), 2586),
        Chunk::of_block([79, 15, 15], "stone_slab").nbt(),
        chunk(wide("stone").level(1631).with("Status", "carved"), 1631),
    ]);
    let names = [
        "smooth_stone_slab type=top",
        "smooth_stone_slab",
        "stone_slab",
        "dirt_path",
        "stone_slab",
        "air",
    ];
    assert_blocks(
        &sandbox,
        &names
            .into_iter()
            .zip(0..)
            .map(|(name, x)| ([x * 16 + 15, 15, 15], name))
            .collect::<Vec<_>>(),
    );
    assert_blocks(
        &sandbox,
        &[
            ([0; 3], "unknown:block_300"),
            ([28, 0, 0], "demo:b12"),
            ([60, 0, 0], "demo:b12"),
        ],
    );
}

#[test]
fn numbered_biomes_take_todays_names() {
    let ints = |count: i32, number: fn(i32) -> i32| {
        Value::IntArray(IntArray::new((0..count).map(number).collect()))
    };
    let with = |biomes, version| chunk(section(&[]).level(version).with("Biomes", biomes), version);
    let sandbox = world([
        with(
            bytes((0..256).map(|column| if column % 16 < 8 { 2 } else { 140 })),
            V1_12,
        ),
        with(ints(1024, |cell| if cell < 16 { 3 } else { 12 }), 2586),
        with(ints(1536, |cell| if cell < 256 { 175 } else { 6 }), 2730),
    ]);
    let cases = [
        ("7,9,0", "desert"),
        ("8,9,0", "ice_spikes"),
        ("16,3,0", "windswept_hills"),
        ("16,4,0", "snowy_plains"),
        ("32,-1,0", "lush_caves"),
        ("32,0,0", "swamp"),
    ];
    for (pos, biome) in cases {
        assert_eq!(
            sandbox.inspect(&format!("world --at {pos}"))["biome"],
            format!("minecraft:{biome}"),
            "{pos}"
        );
    }
}

#[test]
fn entities_are_inside_the_chunk() {
    let level = section(&[([0; 3], "1:0")]).level(0).with(
        "Entities",
        nbt!([{ "id": "PigZombie", "Pos": [1.0, 1.0, 1.0] }]),
    );
    let sandbox = world([chunk(level, 0)]);
    assert_eq!(
        sandbox.inspect("world")["entity_counts"],
        json!({ "minecraft:zombified_piglin": 1 })
    );
    assert_eq!(
        sandbox
            .export("world --assets starter --no-entities")
            .report["undrawn_entities"],
        0
    );
}

#[test]
fn fences_join_across_chunks_of_any_version_and_newer_ones_stay_as_saved() {
    let sandbox = world([
        chunk(section(&[([15, 0, 0], "85:0")]).level(V1_12), V1_12),
        chunk(
            section(&[
                ([0; 3], "188:0"),
                ([15, 0, 0], "85:0"),
                ([15, 0, 1], "113:0"),
            ])
            .level(0),
            0,
        ),
        Chunk::of_block([32, 0, 0], "oak_fence").nbt(),
    ]);
    let expected = [
        ([15, 0, 0], "east=true west=false"),
        ([16, 0, 0], "spruce_fence west=true east=false"),
        ([31, 0, 0], "east=true south=false"),
        ([32, 0, 0], "west=false"),
    ];
    assert_blocks(&sandbox, &expected);
}

#[test]
fn a_chunk_that_the_game_upgraded_but_never_joined_is_joined() {
    let fences = Chunk::new(0, 0).fill([0; 3], [1, 0, 0], "oak_fence");
    let sandbox = world([fences.field("UpgradeData", nbt!({ "Sides": 1_i8 })).nbt()]);
    assert_blocks(&sandbox, &[([0; 3], "east=true")]);
}

#[test]
fn stairs_turn_corners() {
    let (east, south, north, east_top) = ("53:0", "53:2", "53:3", "53:4");
    let sandbox = world_of_1_12(&[
        ([1, 0, 1], east),
        ([2, 0, 1], north),
        ([1, 2, 1], east),
        ([0, 2, 1], south),
        ([1, 4, 1], east_top),
        ([2, 4, 1], north),
        ([1, 6, 1], east),
        ([2, 6, 1], north),
        ([1, 6, 2], east),
    ]);
    let shapes = [
        "shape=outer_left",
        "shape=inner_right",
        "shape=straight",
        "shape=straight",
    ];
    assert_blocks(
        &sandbox,
        &[0, 1, 2, 3].map(|index| ([1, index as i32 * 2, 1], shapes[index])),
    );
}

#[test]
fn panes_walls_and_gates_join_what_they_touch() {
    let sandbox = world_of_1_12(&[
        ([1, 0, 1], "102:0"),
        ([2, 0, 1], "20:0"),
        ([0, 0, 1], "18:0"),
        ([1, 0, 2], "101:0"),
        ([0, 2, 1], "139:0"),
        ([1, 2, 1], "139:1"),
        ([2, 2, 1], "107:0"),
    ]);
    let expected = [
        ([1, 0, 1], "east=true west=false south=true north=false"),
        ([0, 2, 1], "east=low west=none up=true"),
        ([1, 2, 1], "east=low west=low up=false"),
        ([2, 2, 1], "in_wall=true"),
    ];
    assert_blocks(&sandbox, &expected);
}

#[test]
fn redstone_climbs_descends_and_meets_repeaters_end_on() {
    let sandbox = world_of_1_12(&[
        ([1, 0, 1], "55:0"),
        ([2, 0, 1], "1:0"),
        ([2, 1, 1], "55:0"),
        ([1, 0, 2], "93:0"),
        ([1, 0, 0], "93:1"),
    ]);
    let expected = [
        ([1, 0, 1], "east=up south=side north=none west=none"),
        ([2, 1, 1], "west=side east=side"),
    ];
    assert_blocks(&sandbox, &expected);
}

#[test]
fn halves_complete_each_other() {
    let sandbox = world_of_1_12(&[
        ([0, 0, 0], "64:5"),
        ([0, 1, 0], "64:9"),
        ([2, 0, 0], "175:4"),
        ([2, 1, 0], "175:10"),
        ([4, 0, 0], "54:2"),
        ([5, 0, 0], "54:2"),
        ([6, 0, 0], "146:2"),
        ([8, 0, 0], "2:0"),
        ([8, 1, 0], "78:0"),
        ([10, 0, 0], "105:7"),
        ([11, 0, 0], "103:0"),
    ]);
    let expected = [
        ([0, 0, 0], "half=lower facing=south open=true hinge=right"),
        ([0, 1, 0], "half=upper facing=south open=true hinge=right"),
        ([2, 1, 0], "rose_bush half=upper"),
        ([4, 0, 0], "type=left"),
        ([5, 0, 0], "type=right"),
        ([6, 0, 0], "type=single"),
        ([8, 0, 0], "snowy=true"),
        ([10, 0, 0], "attached_melon_stem facing=east"),
    ];
    assert_blocks(&sandbox, &expected);
}

#[test]
fn block_entities_give_colours_heads_and_potted_plants() {
    let cases = [
        ("26:8", nbt!({ "color": 11 }), "blue_bed part=head"),
        ("177:3", nbt!({ "Base": 1 }), "red_wall_banner facing=south"),
        (
            "144:1",
            nbt!({ "SkullType": 4_i8, "Rot": 6_i8 }),
            "creeper_head rotation=6",
        ),
        (
            "144:5",
            nbt!({ "SkullType": 1_i8 }),
            "wither_skeleton_wall_skull facing=east",
        ),
        (
            "140:0",
            nbt!({ "Item": "minecraft:red_flower", "Data": 3 }),
            "potted_azure_bluet",
        ),
        ("140:1", nbt!({ "Item": 0, "Data": 0 }), "flower_pot"),
    ];
    for (block, fields, expected) in cases {
        let Value::Compound(mut fields) = fields else {
            unreachable!()
        };
        fields.extend(["x", "y", "z"].map(|key| (key.into(), nbt!(0))));
        let level = section(&[([0; 3], block)])
            .level(V1_12)
            .with("TileEntities", nbt!([fields]));
        let sandbox = world([chunk(level, V1_12)]);
        assert_blocks(&sandbox, &[([0; 3], expected)]);
        assert_eq!(
            sandbox.inspect("world --at 0,0,0")["data"],
            json!({ "x": 0, "y": 0, "z": 0 })
        );
    }
}

#[test]
fn a_short_array_is_a_damaged_chunk() {
    let cases = [
        (
            nbt!([{ "Y": 2_i8, "Blocks": bytes([1; 9]) }]),
            "in section 2, `Blocks` has 9 bytes, not 4096",
        ),
        (
            nbt!([{ "Y": 0_i8, "Palette": [{ "Name": "air" }, { "Name": "dirt" }] }]),
            "needs 256 longs",
        ),
    ];
    for (sections, message) in cases {
        world([chunk(Root::default().with("Sections", sections), V1_12)])
            .run("inspect world")
            .fails(1, message);
    }
    Sandbox::new()
        .write("beta/region/r.0.0.mcr", "")
        .run("inspect beta")
        .fails(1, "McRegion");
}
