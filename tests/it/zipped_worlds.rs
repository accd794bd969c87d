//! Worlds that are read from inside a zip.

use fastnbt::nbt;
use serde_json::json;

use crate::fixture::{Chunk, Files, World, zip_directory};
use crate::sandbox::Sandbox;

fn world(block: &str) -> World {
    let chunk = Chunk::of_block([-3, 70, 600], block)
        .entity(nbt!({ "id": "pig", "Pos": [-3.0, 71.0, 600.0] }));
    World::of([chunk]).level(nbt!({ "SpawnX": 1, "SpawnY": 2, "SpawnZ": 3 }))
}

fn nested(folder: &str, world: World) -> Files {
    Files::default().with_folder(folder, world)
}

#[test]
fn a_zip_reads_like_its_folder_with_the_save_at_any_depth() {
    let sandbox = Sandbox::new();
    let expected = sandbox.add("folder", world("stone")).inspect("folder");
    sandbox.export("folder --assets starter -o folder.glb");
    let littered = nested("Map v2/saves/My World", world("stone"))
        .with("__MACOSX/Map v2/level.dat", "")
        .with("Map v2/readme.txt", "")
        .with_folder("Map v2/saves/My World/backup", world("dirt"));
    for files in [
        world("stone").into(),
        nested("World", world("stone")),
        littered,
    ] {
        assert_eq!(sandbox.add("map.zip", files).inspect("map.zip"), expected);
        sandbox.export("map.zip --assets starter -o zip.glb");
        assert!(sandbox.read("zip.glb") == sandbox.read("folder.glb"));
    }
}

#[test]
fn dimensions_are_found_in_every_layout() {
    let with = |folder| World::default().dimension(folder, [Chunk::of_block([0; 3], "dirt")]);
    let server =
        nested("world", world("stone")).with_folder("world_nether", with("DIM-1").level(nbt!({})));
    let cases = [
        (
            server,
            json!(["minecraft:overworld", "minecraft:the_nether"]),
        ),
        (
            nested("w", with("dimensions/demo/sky")),
            json!(["demo:sky"]),
        ),
        (nested("w", with("DIM1")), json!(["minecraft:the_end"])),
    ];
    for (files, dimensions) in cases {
        assert_eq!(
            Sandbox::new().add("map.zip", files).inspect("map.zip")["dimensions"],
            dimensions
        );
    }
}

#[test]
fn one_of_several_worlds_is_chosen_by_its_path() {
    let sandbox = Sandbox::new();
    sandbox.add(
        "map.zip",
        nested("Day", world("stone")).with_folder("Night", world("dirt")),
    );
    sandbox
        .run("inspect map.zip")
        .fails(1, "several worlds")
        .says("Night");
    assert_eq!(
        sandbox.inspect("map.zip/Night")["counts"],
        json!({ "minecraft:dirt": 1 })
    );
}

#[test]
fn what_is_not_a_whole_java_world_says_why() {
    let whole = nested("World", world("stone")).zip();
    let name = b"World/region/r.-1.1.mca";
    let mut flipped = whole.clone();
    flipped[whole
        .windows(name.len())
        .position(|window| window == name)
        .unwrap()
        + name.len()
        + 40] ^= 0xFF;
    let cases = [
        (whole[..whole.len() / 2].to_vec(), "cut short"),
        (flipped, "the zip's entry is damaged"),
        (
            Files::default().with("notes.txt", "").zip(),
            "there is no world here",
        ),
        (
            Files::default()
                .with("level.dat", "")
                .with("db/CURRENT", "")
                .zip(),
            "Bedrock",
        ),
    ];
    for (zip, message) in cases {
        Sandbox::new()
            .write("map.zip", zip)
            .run("inspect map.zip")
            .fails(1, message)
            .says("map.zip");
    }
}

#[test]
fn a_size_may_be_wrong_and_a_checksum_left_out_but_not_wrong() {
    let (whole, region) = (Files::from(world("stone")).zip(), "region/r.-1.1.mca");
    let sandbox = Sandbox::new();
    for size in [0, 1, 1 << 30] {
        let mut zip = whole.clone();
        zip_directory::set_size(&mut zip, region, size);
        zip_directory::set_crc(&mut zip, region, 0);
        assert_eq!(
            sandbox.write("map.zip", &zip).inspect("map.zip")["counts"],
            json!({ "minecraft:stone": 1 })
        );
        zip_directory::set_crc(&mut zip, region, 1);
        sandbox
            .write("map.zip", zip)
            .run("inspect map.zip")
            .fails(1, "the zip's entry is damaged")
            .says(region);
    }
}

#[test]
fn a_path_into_a_zip_may_name_a_level_or_a_region() {
    let sandbox = Sandbox::with("map.zip", nested("World", world("stone")));
    for (file, kind) in [("level.dat", "world"), ("region/r.-1.1.mca", "region")] {
        let found = sandbox.inspect(&format!("map.zip/World/{file}"));
        assert_eq!(
            [&found["kind"], &found["blocks"], &found["entities"]],
            [&json!(kind), &json!(1), &json!(1)]
        );
    }
}
