//! Finding the game's jar.

// Windows takes its folders from the system, so a sandbox cannot stand in for them.
#![cfg(unix)]

use fastnbt::nbt;
use serde_json::json;

use crate::fixture::{Chunk, Pack, World, image};
use crate::sandbox::Sandbox;

const DATA: &str = if cfg!(target_os = "macos") {
    "home/Library/Application Support"
} else {
    "home/.local/share"
};

fn game(name: &str, data_version: i32) -> Pack {
    Pack::game(name, data_version, json!(46)).cube("stone", image::solid(image::RED))
}

fn install(sandbox: &Sandbox, name: &str, data_version: i32) {
    sandbox.add(
        &format!("home/.minecraft/versions/{name}/{name}.jar"),
        game(name, data_version),
    );
}

fn chosen(sandbox: &Sandbox, line: &str) -> String {
    sandbox.export(line).report["assets"]
        .as_str()
        .unwrap()
        .into()
}

fn world(data_version: i32) -> World {
    World::of([Chunk::of_block([0; 3], "stone").field("DataVersion", data_version)])
}

#[test]
fn each_launchers_jar_is_found() {
    let (plain, library) = (
        "versions/1.21.4/1.21.4.jar",
        "libraries/com/mojang/minecraft/1.21.4/minecraft-1.21.4-client.jar",
    );
    let jars = [
        format!("home/.minecraft/{plain}"),
        format!("{DATA}/minecraft/{plain}"),
        format!("{DATA}/.minecraft/{plain}"),
        format!("{DATA}/PrismLauncher/{library}"),
        format!("{DATA}/multimc/{library}"),
        format!("home/.var/app/org.prismlauncher.PrismLauncher/data/PrismLauncher/{library}"),
        format!("{DATA}/ModrinthApp/meta/{plain}"),
        format!("home/curseforge/minecraft/Install/{plain}"),
        format!("home/Documents/curseforge/minecraft/Install/{plain}"),
    ];
    for jar in jars {
        let export = Sandbox::with(&jar, game("1.21.4", 4189)).export("--block stone");
        assert_eq!(export.report["assets"], "1.21.4", "{jar}");
        assert_eq!(export.clean().quads[0].middle_texel(), image::RED);
    }
}

#[test]
fn a_portable_launcher_is_found_above_its_save() {
    let sandbox = Sandbox::with(
        "usb/libraries/com/mojang/minecraft/1.20.1/minecraft-1.20.1-client.jar",
        game("1.20.1", 3465),
    );
    sandbox.add("usb/instances/Pack/.minecraft/saves/Home", world(3465));
    assert_eq!(
        chosen(&sandbox, "usb/instances/Pack/.minecraft/saves/Home"),
        "1.20.1"
    );
}

#[test]
fn a_servers_own_jar_is_not_taken_for_the_game() {
    let sandbox = Sandbox::with(
        "server/versions/1.21.4/server-1.21.4.jar",
        Pack::game("1.21.4", 4189, json!(46)),
    );
    sandbox
        .write("server/server.properties", "")
        .add("server/world", world(4189));
    assert_eq!(chosen(&sandbox, "server/world"), "starter");
}

#[test]
fn a_world_gets_the_oldest_game_that_is_new_enough_and_a_list_the_newest_release() {
    let sandbox = Sandbox::new();
    for (name, data_version) in [
        ("1.20.1", 3465),
        ("1.21.4", 4189),
        ("26.2", 4903),
        ("26.3-snapshot-9", 5011),
    ] {
        install(&sandbox, name, data_version);
    }
    sandbox.write("home/.minecraft/versions/broken/broken.jar", "");
    for (data_version, expected) in [
        (3465, "1.20.1"),
        (3700, "1.21.4"),
        (9000, "26.3-snapshot-9"),
    ] {
        assert_eq!(
            chosen(sandbox.add("world", world(data_version)), "world"),
            expected
        );
    }
    assert_eq!(
        chosen(
            sandbox.add("world", world(3465).level(nbt!({ "DataVersion": 4903 }))),
            "world"
        ),
        "26.2"
    );
    assert_eq!(chosen(&sandbox, "--block stone"), "26.2");
}

#[test]
fn an_installed_version_can_be_named() {
    let sandbox = Sandbox::new();
    install(&sandbox, "1.20.1", 3465);
    install(&sandbox, "26.2", 4903);
    assert_eq!(chosen(&sandbox, "--block stone --assets 1.20.1"), "1.20.1");
    sandbox
        .run("export --block stone --assets 1.19 -o out.glb")
        .fails(1, "installed: 1.20.1, 26.2");
}

#[test]
fn the_flag_beats_the_variable_which_beats_discovery() {
    let sandbox = Sandbox::with("own.jar", game("own", 4000));
    install(&sandbox, "26.2", 4903);
    for (variable, flags, expected) in [
        ("own.jar", "", "own"),
        ("own.jar", "--assets starter", "starter"),
        ("", "", "26.2"),
    ] {
        let run = sandbox.run_with(
            &format!("export --block stone -o out.glb --report - {flags}"),
            |command| command.env("BLOCKBAKE_ASSETS", variable),
        );
        assert_eq!(run.succeeds().json()["assets"], expected);
    }
}

#[test]
fn with_no_game_the_starter_art_stands_in_under_one_warning() {
    let export = Sandbox::new().export("--block stone -o out.obj");
    assert_eq!(export.warnings(), ["no-game-assets starter 1"]);
    assert_eq!(export.mesh.textures(), ["minecraft:block/stone"]);
}

#[test]
fn with_no_game_a_block_that_the_starter_lacks_fails_once() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("export --block sculk --block beacon -o out.glb");
    run.fails(1, "--assets starter").says(".jar");
    assert_eq!(run.stderr.lines().count(), 1);
    assert_eq!(
        sandbox.export("--block sculk --assets starter").warnings(),
        ["unknown-block minecraft:sculk 1"]
    );
}
