//! The stack of packs: which file wins.

use serde_json::{Value as Json, json};

use crate::fixture::image::{self, BLUE, GREEN, RED, WHITE};
use crate::fixture::{Files, Pack};
use crate::sandbox::Sandbox;

/// Assets of pack format 75.1, with white stone.
fn sandbox() -> Sandbox {
    let game = Pack::game(
        "1.21.11",
        4671,
        json!({ "resource_major": 75, "resource_minor": 1 }),
    );
    Sandbox::with("game.jar", game.cube("stone", image::solid(WHITE)))
}

fn stone(color: [u8; 4]) -> Pack {
    Pack::new().texture("block/stone", image::solid(color))
}

fn color(sandbox: &Sandbox, flags: &str) -> [u8; 4] {
    sandbox
        .export(&format!("--block stone --assets game.jar {flags}"))
        .clean()
        .quads[0]
        .middle_texel()
}

#[test]
fn the_last_pack_wins_whether_folder_zip_or_jar() {
    let sandbox = sandbox();
    sandbox
        .add("red", stone(RED))
        .add("green.zip", stone(GREEN))
        .add("blue.jar", stone(BLUE));
    assert_eq!(color(&sandbox, ""), WHITE);
    assert_eq!(color(&sandbox, "-p red -p green.zip -p blue.jar"), BLUE);
    assert_eq!(color(&sandbox, "-p blue.jar -p green.zip"), GREEN);
    assert_eq!(color(&sandbox, "-p green.zip --pack red/"), RED);
}

#[test]
fn a_pack_may_lie_in_a_folder_inside_its_zip_or_folder() {
    let sandbox = sandbox();
    let nested = Files::default()
        .with_folder("My Pack v2", stone(RED))
        .with_folder("__MACOSX/My Pack v2", stone(BLUE));
    sandbox
        .add("nested.zip", nested.clone())
        .add("nested", Files::default().with_folder("inner", stone(RED)));
    assert_eq!(color(&sandbox, "-p nested.zip"), RED);
    assert_eq!(color(&sandbox, "-p nested"), RED);
    sandbox.add("two.zip", nested.with_folder("Other", stone(GREEN)));
    sandbox
        .run("export --block stone --assets game.jar -p two.zip -o out.glb")
        .fails(1, "several packs");
}

#[test]
fn paths_in_a_zip_may_have_backslashes_and_capitals() {
    let files = Files::default().with(
        r"assets\minecraft\textures\block\Stone.PNG",
        image::png(&image::solid(RED)),
    );
    assert_eq!(
        color(sandbox().add("windows.zip", files), "-p windows.zip"),
        RED
    );
}

#[test]
fn a_folder_of_jars_is_all_of_them_by_name() {
    let sandbox = sandbox();
    sandbox.add("mods/b.jar", stone(BLUE)).add(
        "mods/a.jar",
        stone(RED).cube("demo:gear", image::solid(GREEN)),
    );
    sandbox
        .add(
            "mods/code.jar",
            Files::default().with("demo/Main.class", ""),
        )
        .write("mods/notes.txt", "");
    let export = sandbox.export("--block stone --block demo:gear --assets game.jar -p mods");
    assert_eq!(
        export.report["packs"],
        json!(["base", "a.jar", "b.jar", "code.jar"])
    );
    let mesh = export.clean();
    assert_eq!(
        ["stone", "gear"].map(|name| mesh.textured(name).quads[0].middle_texel()),
        [BLUE, GREEN]
    );
}

#[test]
fn files_that_no_block_needs_are_never_read() {
    let broken = stone(RED)
        .file("assets/minecraft/blockstates/dirt.json", "{")
        .file("assets/minecraft/textures/block/dirt.png", "?");
    assert_eq!(
        color(sandbox().add("pack.zip", broken), "-p pack.zip --strict"),
        RED
    );
}

fn with_overlays(entries: Json) -> [u8; 4] {
    let pack =
        Files::from(stone(RED).json("pack.mcmeta", json!({ "overlays": { "entries": entries } })));
    color(
        sandbox().add(
            "pack.zip",
            pack.with_folder("green", stone(GREEN))
                .with_folder("blue", stone(BLUE)),
        ),
        "-p pack.zip",
    )
}

#[test]
fn an_overlay_applies_when_the_games_format_is_in_its_range() {
    let cases = [
        (json!({ "formats": 75 }), GREEN),
        (json!({ "formats": 74 }), RED),
        (json!({ "formats": [18, 75] }), GREEN),
        (
            json!({ "formats": { "min_inclusive": 76, "max_inclusive": 99 } }),
            RED,
        ),
        (json!({ "min_format": 75, "max_format": [75] }), GREEN),
        (
            json!({ "min_format": [70, 99], "max_format": [75, 1] }),
            GREEN,
        ),
        (json!({ "min_format": 70, "max_format": [75, 0] }), RED),
        (
            json!({ "formats": [18, 64], "min_format": 18, "max_format": 80 }),
            GREEN,
        ),
    ];
    for (mut entry, expected) in cases {
        entry["directory"] = "green".into();
        assert_eq!(with_overlays(json!([entry])), expected, "{entry}");
    }
}

#[test]
fn later_overlays_win() {
    assert_eq!(
        with_overlays(
            json!([{ "directory": "blue", "formats": 75 }, { "directory": "green", "formats": 75 }])
        ),
        GREEN
    );
}

#[test]
fn a_filter_hides_files_of_lower_packs_only() {
    let filter = |pattern: Json| json!({ "filter": { "block": [pattern] } });
    let sandbox = sandbox();
    sandbox
        .add(
            "hiding",
            Pack::new().json("pack.mcmeta", filter(json!({ "path": "textures/.*/sto" }))),
        )
        .add(
            "elsewhere",
            Pack::new().json("pack.mcmeta", filter(json!({ "namespace": "demo" }))),
        )
        .add(
            "replacing",
            stone(RED).json("pack.mcmeta", filter(json!({ "path": "png$" }))),
        )
        .add("blue", stone(BLUE));
    let export = sandbox.export("--block stone --assets game.jar -p blue -p hiding");
    assert_eq!(
        export.warnings(),
        ["missing-texture minecraft:block/stone 1"]
    );
    assert_eq!(
        ["-p elsewhere", "-p replacing", "-p hiding -p blue"].map(|flags| color(&sandbox, flags)),
        [WHITE, RED, BLUE]
    );
}

#[test]
fn metadata_applies_only_from_the_images_own_pack_or_above() {
    let frames = Pack::new().texture("block/stone", image::frames(&[RED, GREEN, GREEN]));
    let first = |frame: u32| {
        Pack::new().metadata("block/stone", json!({ "animation": { "frames": [frame] } }))
    };
    let sandbox = sandbox();
    sandbox.add("frames", frames).add("metadata", first(0));
    assert_eq!(color(&sandbox, "-p frames -p metadata"), RED);
    assert_eq!(
        color(&sandbox, "-p metadata -p frames"),
        GREEN,
        "the middle of the whole image"
    );
}

#[test]
fn a_state_that_a_packs_blockstate_lacks_falls_to_the_pack_below() {
    let pack = Pack::new().cube("demo:new", image::solid(RED)).blockstate(
        "oak_log",
        json!({ "variants": { "axis=x": { "model": "demo:block/new" } } }),
    );
    let mesh = Sandbox::with("pack", pack)
        .export("--block oak_log[axis=x] --block oak_log --assets starter -p pack")
        .clean();
    assert_eq!(mesh.in_block([0, 0, 0]).textures(), ["demo:block/new"]);
    assert_eq!(
        mesh.in_block([2, 0, 0]).textures(),
        ["minecraft:block/oak_log", "minecraft:block/oak_log_top"]
    );
}

#[test]
fn a_pack_can_add_to_and_remove_from_a_setting_by_name_or_tag() {
    let pack = Pack::new()
        .json(
            "blockbake.json",
            json!({ "invisible.add": ["#demo:ghosts", "*_wool"], "invisible.remove": ["red_wool"] }),
        )
        .json("data/demo/tags/block/ghosts.json", json!({ "values": ["stone"] }));
    let line =
        "--block stone --block blue_wool --block red_wool --block barrier --assets starter -p pack";
    assert_eq!(
        Sandbox::with("pack", pack).export(line).clean().textures(),
        ["minecraft:block/red_wool"]
    );
}

#[test]
fn assets_none_keeps_only_the_packs_given() {
    let sandbox = Sandbox::with("pack", Pack::new().cube("demo:gear", image::solid(RED)));
    let export = sandbox.export("--block demo:gear --block stone --assets none -p pack");
    assert_eq!(export.warnings(), ["unknown-block minecraft:stone 1"]);
}

#[test]
fn every_block_of_the_starter_pack_exports_with_no_warning() {
    let folder = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/resourcepacks/starter/assets/minecraft/blockstates"
    );
    let files = Files::read(folder.as_ref());
    let entry = |(index, name): (usize, &str)| json!({ "pos": [2 * index, 0, 0], "block": name.trim_end_matches(".json") });
    let list = files.names().into_iter().enumerate().map(entry).collect();
    let mesh = Sandbox::new()
        .export_list(list, "--assets starter --variants first")
        .clean();
    assert!(files.names().len() >= 60);
    for (name, index) in files.names().into_iter().zip(0..) {
        assert!(!mesh.in_block([2 * index, 0, 0]).quads.is_empty(), "{name}");
    }
    mesh.assert_no_coincident_faces();
}
