//! Schematics and lists that are read from inside a zip, as download sites hand them out.

use serde_json::json;

use crate::fixture::{Build, Chunk, Files, World};
use crate::sandbox::Sandbox;

fn schematic(block: &str) -> Vec<u8> {
    Build::new([1; 3]).set([0; 3], block).sponge(2).gzip()
}

fn placing(file: &str) -> String {
    json!([{ "pos": [0, 0, 0], "file": file }]).to_string()
}

/// What comes with a download.
fn extras() -> Files {
    let files = Files::default()
        .with("Read me.txt", "Enjoy")
        .with("info.json", r#"{"version": 1, "blocks": []}"#);
    files
        .with("__MACOSX/._house.schem", "")
        .with(".house.schem", "")
}

fn builds() -> Files {
    extras()
        .with("house.schem", schematic("stone"))
        .with("more/Barn.SCHEM", schematic("dirt"))
}

#[test]
fn the_one_schematic_or_list_in_a_zip_is_read() {
    let list = r#"{"blocks": [{"pos": [0, 0, 0], "block": "stone"}]}"#;
    for (name, bytes, kind) in [
        ("a/house.schem", schematic("stone"), "sponge"),
        ("house.json", list.into(), "list"),
    ] {
        let sandbox = Sandbox::with("house.zip", extras().with(name, bytes.clone()));
        assert_eq!(sandbox.inspect("house.zip")["kind"], kind);
        sandbox
            .write("loose", bytes)
            .export("loose --assets starter -o loose.glb");
        sandbox
            .export("house.zip --assets starter -o zip.glb")
            .clean();
        assert!(sandbox.read("zip.glb") == sandbox.read("loose.glb"));
    }
}

#[test]
fn one_of_several_is_chosen_by_its_path() {
    let sandbox = Sandbox::with("builds.zip", builds());
    sandbox
        .run("inspect builds.zip")
        .fails(1, "house.schem, more")
        .says("Barn.SCHEM; give the path of one");
    sandbox
        .run("inspect builds.zip/hose.schem")
        .fails(1, "no such file or folder; it holds house.schem");
    for (path, block) in [
        ("house.schem", "stone"),
        ("more/Barn.SCHEM", "dirt"),
        ("more", "dirt"),
    ] {
        assert_eq!(
            sandbox.block_at(&format!("builds.zip/{path}"), [0; 3]),
            block
        );
    }
}

#[test]
fn a_world_comes_before_the_structures_in_it() {
    let world = Files::from(World::of([Chunk::of_block([0; 3], "dirt")]))
        .with("generated/a.nbt", schematic("stone"));
    let sandbox = Sandbox::with("map.zip", world);
    assert_eq!(
        ["map.zip", "map.zip/generated/a.nbt"].map(|input| sandbox.block_at(input, [0; 3])),
        ["dirt", "stone"]
    );
}

#[test]
fn a_list_may_name_a_zip_or_a_file_in_one() {
    let sandbox = Sandbox::with("builds.zip", builds());
    sandbox.add("one.zip", extras().with("hut.schem", schematic("sand")));
    for (file, block) in [("one.zip", "sand"), ("builds.zip/house.schem", "stone")] {
        assert_eq!(
            sandbox
                .write("list.json", placing(file))
                .block_at("list.json", [0; 3]),
            block
        );
    }
    sandbox
        .write("list.json", placing("builds.zip"))
        .run("inspect list.json")
        .fails(1, "several schematics");
}

#[test]
fn a_list_in_a_zip_names_files_from_its_folder_there() {
    let files = builds().with("lists/town.json", placing("../more/Barn.SCHEM"));
    let sandbox = Sandbox::with(
        "builds.zip",
        files.with("loop.json", placing("lists/../loop.json")),
    );
    for input in ["builds.zip/lists/town.json", "./builds.zip/lists"] {
        assert_eq!(sandbox.block_at(input, [0; 3]), "dirt");
    }
    sandbox
        .run("inspect builds.zip/loop.json")
        .fails(1, "a list includes itself");
}

#[test]
fn a_batch_reads_them_and_notices_when_the_zip_changes() {
    let sandbox = Sandbox::with("builds.zip", builds());
    sandbox.add("in/hut.zip", extras().with("hut.schem", schematic("stone")));
    sandbox.write("in/list.json", placing("../builds.zip/house.schem"));
    let batch = "batch in builds.zip/house.schem --assets starter --out-dir out --name {stem}";
    sandbox.run(batch).succeeds();
    let stone = sandbox.read("out/hut.glb");
    assert!(sandbox.read("out/house.glb") == stone && sandbox.read("out/list.glb") == stone);

    sandbox
        .add(
            "builds.zip",
            builds().with("house.schem", schematic("dirt")),
        )
        .run(batch)
        .succeeds();
    sandbox.export("builds.zip/house.schem --assets starter -o dirt.glb");
    let dirt = sandbox.read("dirt.glb");
    assert!(
        dirt != stone
            && sandbox.read("out/house.glb") == dirt
            && sandbox.read("out/list.glb") == dirt
    );
}
