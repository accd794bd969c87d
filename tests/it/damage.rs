//! A damaged world is an error that names the place. No chunk is dropped in silence.

use fastnbt::{LongArray, Value, nbt};

use crate::fixture::{Chunk, Compression, Files, Region, World};
use crate::sandbox::Sandbox;

const EXPORT: &str = "world --assets starter -o out.glb";

fn good() -> Region {
    Region::new().chunk(&Chunk::of_block([0; 3], "stone"), Compression::Zlib)
}

fn second() -> Chunk {
    Chunk::of_block([16, 0, 0], "dirt")
}

/// `region` has the good chunk at 0,0 and a bad one at 1,0.
#[track_caller]
fn assert_damaged(region: Vec<u8>, message: &str) {
    let sandbox = Sandbox::with("world", Files::default().with("region/r.0.0.mca", region));
    sandbox
        .run(&format!("export {EXPORT}"))
        .fails(1, message)
        .says("r.0.0.mca")
        .says("--keep-going");
    sandbox.run("inspect world").fails(1, message);
    assert!(!sandbox.path("out.glb").exists());

    let export = sandbox.export(&format!("{EXPORT} --keep-going"));
    assert_eq!(export.warnings(), ["damaged-chunk 1,0 1"]);
    assert_eq!(export.mesh.textures(), ["minecraft:block/stone"]);
    assert_eq!(sandbox.inspect("world --keep-going")["blocks"], 1);
    sandbox
        .run(&format!("export {EXPORT} --keep-going --strict"))
        .fails(1, "--strict");
}

fn with_blocks(blocks: Value) -> Vec<u8> {
    good()
        .chunk(
            &second().field("sections", nbt!([{ "Y": 0_i8, "block_states": blocks }])),
            Compression::Zlib,
        )
        .bytes()
}

#[test]
fn a_truncated_region_is_noticed() {
    let whole = good().chunk(&second(), Compression::Zlib).bytes();
    for length in [whole.len() - 1, 3 * 4096 + 2] {
        assert_damaged(whole[..length].into(), "truncated");
    }
}

#[test]
fn a_region_cut_inside_its_header_is_noticed() {
    let sandbox = Sandbox::with(
        "world",
        Files::default().with("region/r.0.0.mca", &good().bytes()[..100]),
    );
    sandbox
        .run(&format!("export {EXPORT}"))
        .fails(1, "truncated")
        .says("r.0.0.mca");
}

#[test]
fn a_payload_cut_short_is_noticed_in_every_compression() {
    for compression in Compression::ALL {
        let payload = compression.pack(&second().nbt());
        assert_damaged(
            good()
                .stored([1, 0], compression as u8, &payload[..payload.len() / 2])
                .bytes(),
            "cut short",
        );
    }
}

#[test]
fn an_lz4_checksum_is_checked() {
    let mut payload = Compression::Lz4.pack(&second().nbt());
    payload[17] ^= 1;
    assert_damaged(good().stored([1, 0], 4, &payload).bytes(), "checksum");
}

#[test]
fn an_unknown_compression_is_named() {
    assert_damaged(
        good().stored([1, 0], 127, b"x").bytes(),
        "custom compression",
    );
    assert_damaged(
        good().stored([1, 0], 9, b"x").bytes(),
        "compression type, 9",
    );
}

#[test]
fn a_missing_external_chunk_names_its_file() {
    assert_damaged(good().stored([1, 0], 0x82, &[]).bytes(), "c.1.0.mcc");
}

#[test]
fn blocks_that_disagree_with_their_palette_are_noticed() {
    let palette = nbt!(["minecraft:air", "minecraft:dirt"]);
    assert_damaged(
        with_blocks(nbt!({ "palette": palette, "data": LongArray::new(vec![0; 255]) })),
        "256 longs",
    );
    assert_damaged(
        with_blocks(nbt!({ "palette": palette, "data": LongArray::new(vec![2; 256]) })),
        "past the end",
    );
    assert_damaged(with_blocks(nbt!({ "palette": [] })), "palette is empty");
}

#[test]
fn damage_outside_the_box_does_not_matter() {
    let region = good().stored([1, 0], 2, b"junk").bytes();
    let sandbox = Sandbox::with("world", Files::default().with("region/r.0.0.mca", region));
    assert_eq!(
        sandbox
            .export(&format!("{EXPORT} --from 0,0 --to 15,15"))
            .clean()
            .area(),
        6.0
    );
}

#[test]
fn an_entry_that_points_into_the_header_or_past_the_end_is_an_absent_chunk() {
    for (entry, target) in [
        ([0, 0, 0, 1], "into the header"),
        ([0, 0, 1, 1], "into the header"),
        ([0, 0, 3, 1], "past the end"),
        ([255; 4], "past the end"),
    ] {
        let mut region = good().bytes();
        region.resize(3 * 4096, 0);
        region[4..8].copy_from_slice(&entry);
        region[8..12].copy_from_slice(&entry);
        let sandbox = Sandbox::with("world", Files::default().with("region/r.0.0.mca", region));
        let export = sandbox.export(EXPORT);
        assert_eq!(
            export.warnings(),
            ["damaged-chunk 1,0 1", "damaged-chunk 2,0 1"]
        );
        assert_eq!(export.mesh.area(), 6.0);
        sandbox
            .run("inspect world")
            .succeeds()
            .says(target)
            .says("r.0.0.mca");
        assert_eq!(
            sandbox
                .export(&format!("{EXPORT} --from 0,0 --to 15,15"))
                .clean()
                .area(),
            6.0
        );
    }
}

#[test]
fn damaged_entities_do_not_take_the_blocks_with_them() {
    for entities in [
        Region::new().stored([0, 0], 2, b"junk").bytes(),
        vec![1; 100],
    ] {
        let sandbox = Sandbox::with("world", World::of([Chunk::of_block([0; 3], "stone")]));
        sandbox.write("world/entities/r.0.0.mca", entities);
        sandbox.write("list.json", r#"[{"pos": [0, 1, 0], "block": "stone"}]"#);
        sandbox
            .run(&format!("export {EXPORT}"))
            .fails(1, "in `entities`")
            .says("--keep-going");
        sandbox.run("inspect world").fails(1, "in `entities`");
        for (layers, area) in [
            ("", 6.0),
            ("list.json", 10.0),
            ("--exclude dirt", 6.0),
            ("--remove-caves", 6.0),
        ] {
            let export = sandbox.export(&format!("{EXPORT} {layers} --keep-going"));
            assert_eq!(export.warnings(), ["damaged-chunk 0,0 1"], "{layers}");
            assert_eq!(export.mesh.area(), area);
        }
        let found = sandbox.inspect("world --keep-going");
        assert_eq!(found["blocks"], 1);
        assert_eq!(found["warnings"][0]["code"], "damaged-chunk");
    }
}

#[test]
fn entities_that_are_listed_past_the_end_are_absent() {
    let sandbox = Sandbox::with("world", World::of([Chunk::of_block([0; 3], "stone")]));
    sandbox.write("world/entities/r.0.0.mca", &good().bytes()[..2 * 4096]);
    let export = sandbox.export(EXPORT);
    assert_eq!(export.warnings(), ["damaged-chunk 0,0 1"]);
    assert_eq!(export.mesh.area(), 6.0);
}

#[test]
fn what_is_not_a_world_is_told_apart() {
    let sandbox = Sandbox::new();
    sandbox
        .write("saves/Survival/level.dat", "")
        .write("bedrock/db/CURRENT", "");
    sandbox
        .run("inspect saves")
        .fails(1, "not a world")
        .says("Survival");
    sandbox.run("inspect bedrock").fails(1, "Bedrock");
    sandbox.run("inspect absent.json").fails(1, "absent.json");
}
