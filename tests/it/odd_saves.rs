//! Worlds and schematics as upgrades, servers, libraries and download sites leave them.

use fastnbt::{LongArray, Value, nbt};
use serde_json::json;

use crate::fixture::{Build, Chunk, Compression, Palette, Region, Root, World, bytes, gzip};
use crate::sandbox::Sandbox;

fn holding(file: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("input", file);
    sandbox
}

fn old_region(root: Root) -> Sandbox {
    holding(
        Region::new()
            .stored([0, 0], 2, &Compression::Zlib.pack(&root.into()))
            .bytes(),
    )
}

fn hut() -> Build {
    Build::new([4, 2, 4])
        .set([1, 0, 0], "stone")
        .set([3, 1, 3], "dirt")
}

#[track_caller]
fn assert_hut(sandbox: &Sandbox) {
    assert_eq!(sandbox.inspect("input")["blocks"], 2);
    assert_eq!(
        [[1, 0, 0], [3, 1, 3]].map(|pos| sandbox.block_at("input", pos)),
        ["stone", "dirt"]
    );
}

#[test]
fn a_chunk_is_read_from_the_status_at_which_its_blocks_are_final() {
    let cases = [
        (1631, "lighted mobs_spawned finalized", "carved decorated"),
        (1976, "light spawn heightmaps", "carvers features"),
    ];
    for (version, finished, unfinished) in cases {
        let blocks = |status: &str, is_legacy: bool| {
            let level = Build::new([16; 3])
                .set([0; 3], "stone")
                .level(version)
                .with("Status", status);
            let level = level.with("hasLegacyStructureData", i8::from(is_legacy));
            old_region(level.inside("Level").with("DataVersion", version)).inspect("input")["blocks"].clone()
        };
        for status in finished.split(' ') {
            assert_eq!(blocks(status, false), 1, "{status}");
        }
        let (bare, decorated) = unfinished.split_once(' ').unwrap();
        assert_eq!(
            [
                blocks(bare, true),
                blocks(decorated, false),
                blocks(decorated, true)
            ],
            [0, 0, 1]
        );
    }
    let waiting = nbt!({ "target_status": "minecraft:light" });
    let chunks = [
        Chunk::of_block([0; 3], "stone").field("Status", "minecraft:spawn"),
        Chunk::of_block([16, 0, 0], "stone")
            .field("Status", "empty")
            .field("below_zero_retrogen", waiting),
    ];
    assert_eq!(
        Sandbox::with("world", World::of(chunks)).inspect("world")["blocks"],
        2
    );
}

#[test]
fn a_length_that_leaves_out_the_compression_byte_is_read() {
    for compression in Compression::ALL {
        let mut region = Region::new()
            .chunk(&Chunk::of_block([0; 3], "stone"), compression)
            .bytes();
        let length = region.len() as u32 - 2 * 4096 - 5;
        region[2 * 4096..][..4].copy_from_slice(&length.to_be_bytes());
        assert_eq!(
            holding(&region).block_at("input", [0; 3]),
            "stone",
            "{compression:?}"
        );
        region.resize(4 * 4096, 0);
        assert_eq!(
            holding(&region).block_at("input", [0; 3]),
            "stone",
            "{compression:?}"
        );
    }
}

#[test]
fn a_sections_packing_follows_from_its_length() {
    // Seventeen states need five bits, which do not divide a long.
    let build = (0..16).fold(Build::new([16; 3]), |build, x| {
        build.set([x, 15, 15], &format!("demo:b{x}"))
    });
    let cases = [
        (Some(2230), 6, false),
        (Some(2230), 14, false),
        (Some(2586), 9, true),
        (Some(2586), 16, true),
        (Some(2586), 5, false),
        (None, 5, true),
        (None, 7, true),
    ];
    for (version, bits, is_padded) in cases {
        let (palette, states) = (
            build.entries(Palette::Classic),
            build.packed(bits, is_padded),
        );
        let sections = nbt!([{ "Y": 0_i8, "Palette": palette, "BlockStates": states }]);
        let mut root = Root::default()
            .with("Status", "full")
            .with("Sections", sections)
            .inside("Level");
        if let Some(version) = version {
            root = root.with("DataVersion", version);
        }
        let sandbox = old_region(root);
        assert_eq!(
            sandbox.inspect("input")["blocks"],
            16,
            "{version:?} {bits} {is_padded}"
        );
        assert_eq!(
            [0, 15].map(|x| sandbox.block_at("input", [x, 15, 15])),
            ["demo:b0", "demo:b15"]
        );
    }
}

/// A row of `ids`, whose high bits are `packed`.
fn with_add_blocks(ids: &[usize], packed: &[usize]) -> Root {
    let row = Build::new([ids.len() as i32, 1, 1]).mcedit();
    row.with("Blocks", bytes(ids.to_vec()))
        .with("AddBlocks", bytes(packed.to_vec()))
}

#[test]
fn add_blocks_are_read_in_the_order_of_their_writer() {
    let (airy, mixed) = (
        [1973, 0, 1973, 0, 1973, 1, 1973, 1],
        [300, 1, 300, 300, 1, 1],
    );
    let names = nbt!({ "minecraft:stone": 1_i16 });
    let cases = [
        // With no mark of the writer, the ids decide.
        (with_add_blocks(&airy, &[0x07; 4]), "unknown:block_1973"),
        (with_add_blocks(&airy, &[0x70; 4]), "unknown:block_1973"),
        (
            with_add_blocks(&mixed, &[0x01, 0x11, 0]),
            "unknown:block_300",
        ),
        // WorldEdit's spare byte.
        (with_add_blocks(&[300, 1], &[0x01, 0]), "unknown:block_300"),
        // WorldEdit's file, saved again by MCEdit.
        (
            with_add_blocks(&mixed, &[0x10, 0x11, 0]).with("WEOriginX", 0),
            "unknown:block_300",
        ),
        // Schematica's.
        (
            with_add_blocks(&[300, 1], &[0x10]).with("SchematicaMapping", names),
            "unknown:block_300",
        ),
    ];
    for (root, first) in cases {
        assert_eq!(holding(root.gzip()).block_at("input", [0; 3]), first);
    }
    let counts = &holding(with_add_blocks(&airy, &[0x07; 4]).gzip()).inspect("input")["counts"];
    assert_eq!(
        *counts,
        json!({ "minecraft:stone": 2, "unknown:block_1973": 4 })
    );
}

#[test]
fn what_a_short_add_blocks_lacks_is_0() {
    let sandbox = holding(
        with_add_blocks(&[300, 1, 1, 1, 1], &[0x01])
            .with("WEOriginX", 0)
            .gzip(),
    );
    assert_eq!(
        sandbox.inspect("input")["counts"],
        json!({ "minecraft:stone": 4, "unknown:block_300": 1 })
    );
}

#[test]
fn a_litematic_may_have_one_long_too_many() {
    let Value::LongArray(exact) = hut().packed(2, false) else {
        unreachable!()
    };
    let with_spare = |spare: &[i64]| {
        let states = Value::LongArray(LongArray::new([&exact, spare].concat()));
        holding(Root::litematic([hut().region([0; 3], [1; 3]).with("BlockStates", states)]).gzip())
    };
    assert_hut(&with_spare(&[-1]));
    with_spare(&[0, 0])
        .run("inspect input")
        .fails(1, "`BlockStates` has 3 entries");
}

#[test]
fn a_schematic_that_was_gzipped_again_is_read() {
    let twice = gzip(&hut().sponge(2).gzip());
    assert_hut(&holding(&twice));
    holding(gzip(&gzip(&twice)))
        .run("inspect input")
        .fails(1, "compressed more than 3 times");
}

#[test]
fn every_member_of_a_gzip_file_is_read() {
    let members = |nbt: &[u8], size| nbt.chunks(size).flat_map(gzip).collect::<Vec<_>>();
    // The padding takes it past the room that the last member's size suggests.
    let nbt = Compression::None.pack(
        &hut()
            .sponge(2)
            .with("Padding", bytes(vec![0; 200_000]))
            .into(),
    );
    let file = members(&nbt, 50_000);
    assert_hut(&holding(&file));
    assert_hut(&holding([&file[..], &gzip(b""), &[0; 9]].concat()));
    holding(&file[..file.len() - 9])
        .run("inspect input")
        .fails(1, "cut short");

    let chunk = members(
        &Compression::None.pack(&Chunk::of_block([0; 3], "stone").nbt()),
        100,
    );
    assert_eq!(
        holding(Region::new().stored([0, 0], 1, &chunk).bytes()).block_at("input", [0; 3]),
        "stone"
    );
}

#[test]
fn a_schematics_blocks_are_read_without_its_faulty_biomes() {
    let palette = nbt!({ "minecraft:desert": 0 });
    let columns = |data: Vec<usize>| {
        hut()
            .sponge(2)
            .with("BiomePalette", palette.clone())
            .with("BiomeData", bytes(data))
    };
    let cases = [
        (columns(vec![0; 15]), "`BiomeData` has 15 entries"),
        (columns(vec![1; 16]), "its palette does not have"),
        (
            hut().sponge(3).with(
                "Biomes",
                nbt!({ "Palette": palette, "Data": bytes([0; 16]) }),
            ),
            "`Biomes.Data` has 16",
        ),
    ];
    for (root, problem) in cases {
        let sandbox = holding(root.gzip());
        assert_hut(&sandbox);
        assert_eq!(
            sandbox.inspect("input --at 1,0,0")["biome"],
            "minecraft:plains"
        );
        assert_eq!(
            sandbox.export("input --assets starter").warnings(),
            ["bad-schematic input 1"]
        );
        sandbox
            .run("inspect input")
            .succeeds()
            .says("the biomes are left out")
            .says(problem);
    }
}

#[test]
fn a_web_page_is_told_apart() {
    let page = b"<!DOCTYPE html>\n<html><body>Log in</body></html>";
    let spaced = format!("\u{feff}{}<HTML>", "\n".repeat(100));
    for file in [page.to_vec(), spaced.into(), gzip(page)] {
        let sandbox = holding(file);
        sandbox.write("list.json", r#"[{"pos": [0, 0, 0], "file": "input"}]"#);
        for input in ["input", "list.json"] {
            sandbox
                .run(&format!("inspect {input}"))
                .fails(1, "this is a web page: download it again");
        }
    }
}
