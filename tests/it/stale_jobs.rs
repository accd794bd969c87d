//! `batch`, `catalog` and `--depfile` know what an export read.

use std::fs;

use fastnbt::nbt;
use serde_json::{Value as Json, json};

use crate::fixture::image::{BLUE, RED, solid};
use crate::fixture::{Chunk, Files, Pack, World};
use crate::sandbox::Sandbox;

fn list(block: &str) -> String {
    json!([{ "pos": [0, 0, 0], "block": block }]).to_string()
}

fn two_regions() -> World {
    World::of([
        Chunk::of_block([0, 0, 0], "stone"),
        Chunk::of_block([512, 0, 0], "dirt"),
    ])
}

#[track_caller]
fn batch(sandbox: &Sandbox, line: &str) -> Json {
    sandbox
        .run(&format!("batch {line} --assets starter --report -"))
        .succeeds()
        .json()
}

/// Runs a job of `inputs` twice, and again after `change`, which must give the bytes of a fresh
/// export.
#[track_caller]
fn assert_rebuilds(sandbox: &Sandbox, inputs: &[&str], change: impl FnOnce()) {
    sandbox.write(
        "jobs.toml",
        format!("[[job]]\ninput = {inputs:?}\noutput = 'dist/job.glb'"),
    );
    let status = || batch(sandbox, "jobs.toml")["jobs"][0]["status"].clone();
    assert_eq!([status(), status()], ["built", "skipped"]);
    change();
    assert_eq!(status(), "built");
    sandbox.export(&format!(
        "{} --assets starter -o fresh/job.glb",
        inputs.join(" ")
    ));
    assert_eq!(sandbox.read("dist/job.glb"), sandbox.read("fresh/job.glb"));
}

#[test]
fn a_world_is_watched_however_it_is_named() {
    for input in ["world", "world/LEVEL.DAT", "world/region"] {
        let sandbox = Sandbox::with(
            "world",
            two_regions().dat("LEVEL.DAT", nbt!({ "Data": {} })),
        );
        assert_rebuilds(&sandbox, &[input], || {
            fs::remove_file(sandbox.path("world/region/r.1.0.mca")).unwrap()
        });
    }
}

#[test]
fn a_new_region_is_a_change() {
    let sandbox = Sandbox::with("world", World::of([Chunk::of_block([0, 0, 0], "stone")]));
    assert_rebuilds(&sandbox, &["world"], || {
        _ = sandbox.add("world", two_regions())
    });
}

#[test]
fn a_renamed_region_and_a_zipped_world_are_watched() {
    let other = || World::of([Chunk::of_block([0, 0, 0], "dirt")]);
    let sandbox = Sandbox::with("world.zip", two_regions());
    assert_rebuilds(&sandbox, &["world.zip"], || {
        _ = sandbox.add("world.zip", other())
    });

    let sandbox = Sandbox::with("first", two_regions());
    sandbox
        .add("second", other())
        .write("copy.mca", sandbox.read("first/region/r.0.0.mca"));
    assert_rebuilds(&sandbox, &["copy.mca"], || {
        _ = sandbox.write("copy.mca", sandbox.read("second/region/r.0.0.mca"))
    });
}

#[test]
fn a_file_named_by_a_second_layer_is_watched() {
    let sandbox = Sandbox::new();
    sandbox
        .write("ground.json", list("stone"))
        .write("hut.json", list("dirt"));
    sandbox.write(
        "props.json",
        json!([{ "pos": [0, 1, 0], "file": "hut.json" }]).to_string(),
    );
    assert_rebuilds(&sandbox, &["ground.json", "props.json"], || {
        _ = sandbox.write("hut.json", list("stone"))
    });
}

#[cfg(unix)]
#[test]
fn a_link_is_watched_for_what_it_leads_to() {
    let sandbox = Sandbox::new();
    sandbox.write("real.json", list("stone"));
    std::os::unix::fs::symlink("real.json", sandbox.path("link.json")).unwrap();
    assert_rebuilds(&sandbox, &["link.json"], || {
        _ = sandbox.write("real.json", list("dirt"))
    });
}

#[test]
fn standard_input_is_never_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.write("jobs.toml", "[[job]]\ninput = '-'\noutput = 'job.glb'");
    for block in ["stone", "dirt"] {
        let run = sandbox.run_with("batch jobs.toml --assets starter --report -", |run| {
            run.write_stdin(list(block))
        });
        assert_eq!(run.succeeds().json()["jobs"][0]["status"], "built");
    }
}

#[test]
fn a_packs_textures_are_watched_but_not_its_readme() {
    let sandbox = Sandbox::with("pack", Pack::new().cube("stone", solid(RED)));
    sandbox.write("a.json", list("stone"));
    let status = || batch(&sandbox, "a.json -p pack --out-dir dist")["jobs"][0]["status"].clone();
    assert_eq!(status(), "built");
    sandbox.write("pack/README.md", "Red stone.");
    assert_eq!(status(), "skipped");
    sandbox.add("pack", Pack::new().cube("stone", solid(BLUE)));
    assert_eq!(status(), "built");
}

#[test]
fn the_outputs_of_a_deleted_input_go_unless_they_are_to_be_kept() {
    let inputs = Files::default()
        .with("a.json", list("stone"))
        .with("b.json", list("dirt"));
    let sandbox = Sandbox::with("in", inputs);
    batch(&sandbox, "in --out-dir dist");
    batch(&sandbox, "in/a.json --out-dir dist");
    assert!(
        sandbox.path("dist/b.glb").exists(),
        "its input is still there"
    );

    fs::remove_file(sandbox.path("in/b.json")).unwrap();
    batch(&sandbox, "in --out-dir dist --keep-orphans");
    assert!(sandbox.path("dist/b.glb").exists());
    assert_eq!(
        batch(&sandbox, "in --out-dir dist")["removed"],
        json!(["dist/b.glb"])
    );
    assert!(sandbox.path("dist/a.glb").exists() && !sandbox.path("dist/b.glb").exists());
}

#[test]
fn a_depfile_lists_the_folders_to_which_a_pack_could_add_a_file() {
    let sandbox = Sandbox::with("pack", Pack::new().texture("block/dirt", solid(RED)));
    sandbox
        .run("export --block stone --assets starter -p pack -o out/a.glb --depfile out/a.d")
        .succeeds();
    let rule = String::from_utf8(sandbox.read("out/a.d")).unwrap();
    assert!(
        rule.contains("\npack/assets/minecraft/textures/block:\n"),
        "{rule}"
    );
}

#[test]
fn a_depfile_keeps_the_brackets_of_a_copys_name() {
    let sandbox = Sandbox::with("w(2)", two_regions());
    sandbox
        .run("export w(2) --assets starter -o out/a.glb --depfile out/a.d")
        .succeeds();
    let rule = String::from_utf8(sandbox.read("out/a.d")).unwrap();
    assert!(
        rule.contains("\nw(2)/.:\n") && rule.contains("\nw(2)/region/r.0.0.mca:\n"),
        "{rule}"
    );
}
