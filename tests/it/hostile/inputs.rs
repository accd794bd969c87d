//! Lists, schematics and worlds that are past a limit.

use fastnbt::nbt;
use serde_json::json;

use crate::fixture::{Build, Chunk, Compression, Region, Root, World, bytes};
use crate::sandbox::Sandbox;

/// Binary NBT: the start of a field.
fn field(kind: u8, name: &str) -> Vec<u8> {
    [&[kind, 0, name.len() as u8], name.as_bytes()].concat()
}

/// Adds to the root of `file` a list that has `length` empty compounds, inside `depth` compounds.
fn with_list(mut file: Vec<u8>, name: &str, length: u32, depth: usize) -> Vec<u8> {
    file.pop();
    file.extend(
        [
            field(10, "a").repeat(depth),
            field(9, name),
            vec![10],
            length.to_be_bytes().into(),
        ]
        .concat(),
    );
    [file, vec![0; length as usize + depth + 1]].concat()
}

fn one_stone() -> Root {
    Build::new([1; 3]).set([0; 3], "stone").sponge(2)
}

fn plain(root: Root) -> Vec<u8> {
    Compression::None.pack(&root.into())
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, message: &str) {
    Sandbox::new()
        .write("input", file)
        .run("inspect input")
        .fails(1, message)
        .says("input");
}

#[test]
fn a_large_file_is_refused_unread() {
    let sandbox = Sandbox::new();
    for start in [&b"["[..], b"\x1f\x8b"] {
        let file = std::fs::File::options()
            .write(true)
            .open(sandbox.write("input", start).path("input"));
        file.unwrap().set_len((512 << 20) + 1).unwrap();
        sandbox.run("inspect input").fails(1, "512 MiB at most");
    }
}

#[test]
fn a_chunk_that_inflates_too_far_is_refused() {
    let numbers = [1, (512 << 20) + 1, 0].map(u32::to_le_bytes);
    let payload = [b"LZ4Block\x26", numbers.as_flattened(), &[0]].concat();
    assert_refused(
        Region::new().stored([0, 0], 4, &payload).bytes(),
        "inflates to over 512 MiB",
    );
}

#[test]
fn one_chunks_data_cannot_stand_for_many() {
    let mut region = Region::new()
        .chunk(&Chunk::of_block([0; 3], "stone"), Compression::Zlib)
        .bytes();
    region.copy_within(0..4, 4);
    assert_refused(region, "gives another chunk the same place");
}

#[test]
fn nbt_is_limited_in_depth_and_in_values() {
    assert_refused(
        with_list(plain(one_stone()), "b", 1, 512),
        "nested more than 512 deep",
    );
    assert_refused(
        with_list(plain(one_stone()), "b", 1 << 25, 0),
        "more than 2^25 values",
    );
    assert_refused(
        with_list(plain(one_stone()), "b", 1 << 20, 300),
        "more than 2^25 values",
    );
}

#[test]
fn lists_of_entities_and_block_entities_are_limited() {
    for (key, noun) in [
        ("Entities", "entities"),
        ("BlockEntities", "block entities"),
    ] {
        assert_refused(
            with_list(plain(one_stone()), key, (1 << 20) + 1, 0),
            &format!("1048577 {noun}"),
        );
    }
}

#[test]
fn a_long_thin_schematic_is_refused() {
    let length = (1 << 23) + 1;
    let region = Build::new([1; 3])
        .region([0; 3], [1; 3])
        .with("Size", nbt!({ "x": length, "y": 1, "z": 1 }));
    let region = region.with(
        "BlockStates",
        fastnbt::Value::LongArray(fastnbt::LongArray::new(vec![0; length as usize / 32 + 1])),
    );
    assert_refused(plain(Root::litematic([region])), "524288 sections");
}

#[test]
fn palettes_and_states_are_limited() {
    let palette: std::collections::HashMap<_, _> = (0..=1 << 16)
        .map(|index| (format!("a{index}"), 0))
        .collect();
    assert_refused(
        plain(one_stone().with("Palette", nbt!(palette))),
        "65536 entries at most",
    );
    let block = format!(
        "demo:gear[{}]",
        (0..257)
            .map(|index| format!("k{index}=1,"))
            .collect::<String>()
    );
    assert_refused(
        json!([{ "pos": [0, 0, 0], "block": block }]).to_string(),
        "256 properties at most",
    );
    assert_refused(
        plain(
            Build::new([1; 3])
                .set([0; 3], &block)
                .structure(crate::fixture::Palette::Classic),
        ),
        "not a block state",
    );
}

#[test]
fn a_chunk_has_no_more_biomes_than_cells() {
    let chunk = Chunk::of_block([0; 3], "stone").field("Biomes", bytes(vec![1; 257 * 64]));
    assert_refused(
        Region::new().chunk(&chunk, Compression::Zlib).bytes(),
        "`Biomes` cannot hold 16448",
    );
}

#[test]
fn fields_past_the_size_that_is_kept_are_dropped() {
    let large = bytes(vec![0; 5 << 20]);
    let chunk = Chunk::of_block([0; 3], "chest")
        .block_entity(nbt!({ "x": 0, "y": 0, "z": 0, "large": large, "small": 7 }));
    let level = nbt!({ "SpawnX": 1, "SpawnY": 2, "SpawnZ": 3, "large": large });
    let sandbox = Sandbox::with("world", World::of([chunk]).level(level));
    let data = &sandbox.inspect("world --at 0,0,0")["data"];
    assert_eq!((&data["small"], data.get("large")), (&json!(7), None));
    assert_eq!(sandbox.inspect("world")["spawn"], json!([1, 2, 3]));
}

#[test]
fn json_and_snbt_are_limited_in_depth() {
    assert_refused(format!("{{\"comment\": {}", "[".repeat(100_000)), "nesting");
    let block = format!("chest{}", "{a:".repeat(100_000));
    assert_refused(
        json!([{ "pos": [0, 0, 0], "block": block }]).to_string(),
        "less nesting",
    );
}

#[test]
fn text_that_multiplies_itself_is_cut_off() {
    let doubling = (0..40).fold(
        json!(""),
        |inner, _| json!({ "translate": "%1$s%1$s", "with": [inner] }),
    );
    let codes = json!({ "translate": "%1$s".repeat(30_000), "with": ["§a".repeat(100_000)] });
    for text in [
        doubling,
        codes,
        json!({ "translate": "%9$s".repeat(100_000) }),
    ] {
        let entity = json!({ "id": "text_display", "pos": [0, 0, 0], "data": { "text": ["a", text, "b"], "background": 0 } });
        let mesh = Sandbox::new()
            .export_list(json!({ "entities": [entity] }), "--assets starter")
            .clean();
        assert_eq!(mesh.quads.len(), 1, "only the `a`");
    }
}

#[cfg(unix)]
#[test]
fn links_in_a_world_cannot_make_it_endless() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::with(
        "world",
        World::default().dimension("dimensions/demo/sky", [Chunk::of_block([0; 3], "stone")]),
    );
    (0..30)
        .for_each(|name| symlink(".", sandbox.path(&format!("world/dimensions/{name}"))).unwrap());
    assert_eq!(sandbox.inspect("world")["dimensions"], json!(["demo:sky"]));
    symlink(
        "/dev/zero",
        sandbox.path("world/dimensions/demo/sky/region/r.1.0.mca"),
    )
    .unwrap();
    sandbox
        .run("inspect world")
        .fails(1, "this is not a file")
        .says("r.1.0.mca");
}
