//! `batch`: finding inputs, naming outputs, manifests, failures and skipping.

use serde_json::{Value as Json, json};

use crate::fixture::{Chunk, Pack, World, image};
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

fn list(block: &str) -> String {
    json!([{ "pos": [0, 0, 0], "block": block }]).to_string()
}

fn with_lists(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    names
        .iter()
        .for_each(|name| _ = sandbox.write(name, list("stone")));
    sandbox
}

/// What is in `folder`, other than the records.
fn outputs(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    sandbox
        .files(folder)
        .names()
        .into_iter()
        .filter(|name| !name.starts_with(".blockbake/"))
        .map(String::from)
        .collect()
}

fn statuses(report: &Json) -> Vec<&str> {
    report["jobs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|job| job["status"].as_str().unwrap())
        .collect()
}

#[test]
fn outputs_keep_their_subfolders_however_the_inputs_are_given() {
    for inputs in [
        "builds",
        "builds/**/*.JSON",
        "builds/*",
        "builds/a.json ./builds/town/b.json builds/a.json",
    ] {
        let sandbox = with_lists(&["builds/a.json", "builds/town/b.json", "builds/.hidden.json"]);
        sandbox
            .write("builds/town/notes.txt", "")
            .run(&format!("batch {inputs} --out-dir dist --assets starter"))
            .succeeds();
        assert_eq!(
            outputs(&sandbox, "dist"),
            ["a.glb", "town/b.glb"],
            "{inputs}"
        );
    }
}

#[test]
fn a_world_in_a_folder_is_one_job() {
    let sandbox = with_lists(&["in/a.json", "in/My World 1.2/stats/player.json"]);
    sandbox.add(
        "in/My World 1.2",
        World::of([Chunk::new(0, 0).fill([0; 3], [1; 3], "stone")]),
    );
    sandbox
        .run("batch in --out-dir dist --assets starter")
        .succeeds();
    assert_eq!(outputs(&sandbox, "dist"), ["My World 1.2.glb", "a.glb"]);
}

#[test]
fn inputs_that_share_a_stem_keep_their_extensions() {
    let sandbox = with_lists(&["in/a.json", "in/A.txt", "in/v1.2.json", "in/[old] é.json"]);
    sandbox
        .run("batch in/* --out-dir dist --assets starter")
        .succeeds();
    assert_eq!(
        outputs(&sandbox, "dist"),
        ["A.txt.glb", "[old] é.glb", "a.json.glb", "v1.2.glb"]
    );
}

#[test]
fn each_format_is_written_as_export_would() {
    let sandbox = with_lists(&["a.json"]);
    let line = "batch a.json --out-dir dist --assets starter --format png,glb,obj --size 32 --name {format}/{stem}_{ext} --report -";
    assert_eq!(
        statuses(&sandbox.run(line).succeeds().json()).len(),
        2,
        "the picture shares the GLB's job"
    );
    for (format, flags) in [("glb", ""), ("png", "--size 32"), ("obj", "")] {
        sandbox
            .run(&format!(
                "export a.json --assets starter {flags} -o alone/a_json.{format}"
            ))
            .succeeds();
        assert!(
            sandbox.read(&format!("alone/a_json.{format}"))
                == sandbox.read(&format!("dist/{format}/a_json.{format}")),
            "{format}"
        );
    }
}

#[test]
fn a_bad_job_does_not_stop_the_others() {
    let sandbox = with_lists(&["in/d.json"]);
    sandbox
        .write("in/a.json", "[{")
        .write("in/b.json", list("oak_fence[north=true]"))
        .write("in/c.json", "[]");
    let run = sandbox
        .run("batch in in/e.json --out-dir dist --assets starter --max-triangles 12 --report -");
    let report = run
        .fails(1, "4 of 5 jobs failed")
        .says("error[too-large]: in/b.json")
        .json();
    let codes = Vec::from_iter(
        report["jobs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|job| job["error"]["code"].as_str()),
    );
    assert_eq!(
        codes,
        [
            Some("bad-input"),
            Some("too-large"),
            Some("nothing-to-draw"),
            None,
            Some("bad-input")
        ]
    );
    assert_eq!(outputs(&sandbox, "dist"), ["d.glb"]);
}

#[test]
fn mistakes_are_refused_before_any_work() {
    let cases = [
        (
            "in --out-dir dist --name {stem}",
            2,
            "two jobs would write dist/a.glb",
        ),
        ("in --out-dir dist --name {steem}", 2, "{stem}"),
        (
            "in --out-dir dist --name ../{dir}/{stem}",
            2,
            "out of the output folder",
        ),
        ("in --out-dir dist --view top", 2, "need a picture"),
        ("in --out-dir dist --report dist/a.glb", 2, "the report"),
        (
            "in/a.json --out-dir dist --report in/a.json",
            2,
            "is an input",
        ),
        ("in", 2, "--out-dir"),
        ("in/*.schem --out-dir dist", 1, "in/*.schem"),
    ];
    for (line, status, message) in cases {
        let sandbox = with_lists(&["in/a.json", "in/more/a.json"]);
        sandbox
            .run(&format!("batch {line} --assets starter"))
            .fails(status, message);
        assert_eq!(sandbox.files(".").names().len(), 2, "{line}");
    }
}

#[test]
fn a_second_run_rebuilds_only_what_has_changed() {
    let sandbox = with_lists(&["in/a.json", "in/b.json"]);
    let pack = |color| Pack::new().cube("stone", image::solid(color));
    let run = |flags: &str| {
        let report = sandbox
            .run(&format!(
                "batch in --out-dir dist --assets starter -p pack --report - {flags}"
            ))
            .succeeds()
            .json();
        assert_eq!(report["jobs"][0]["files"][0]["path"], "dist/a.glb");
        statuses(&report).join(" ")
    };
    sandbox.add("pack", pack(image::RED));
    assert_eq!([run(""), run("")], ["built built", "skipped skipped"]);
    sandbox
        .write("in/a.json", list("stone"))
        .write("in/b.json", list("glass"));
    assert_eq!(run(""), "skipped built");
    std::fs::remove_file(sandbox.path("dist/a.glb")).unwrap();
    assert_eq!(run(""), "built skipped");
    sandbox.add("pack", pack(image::BLUE));
    assert_eq!(
        [run(""), run("--force"), run("--no-merge")],
        ["built built"; 3]
    );
    assert_eq!(run("--no-merge -j 1"), "skipped skipped");
}

#[test]
fn records_hold_in_a_checkout_somewhere_else() {
    let sandbox = with_lists(&["in/a.json"]);
    sandbox
        .run("batch . --out-dir dist --assets starter --report report.json")
        .succeeds();
    let moved = Sandbox::with("else where", sandbox.files("."));
    moved.run("batch 'else where' --out-dir 'else where/dist' --assets starter --report 'else where/report.json'").succeeds().says("0 built, 1 unchanged");
}

#[test]
fn shards_together_write_what_one_run_does() {
    let sandbox = with_lists(&["in/a.json", "in/b.json", "in/c.json"]);
    sandbox
        .run("batch in --assets starter --out-dir whole")
        .succeeds();
    sandbox
        .run("batch in --assets starter --out-dir shared --shard 2/2")
        .succeeds();
    assert_eq!(outputs(&sandbox, "shared"), ["b.glb"]);
    sandbox
        .run("batch in --assets starter --out-dir shared --shard 1/2")
        .succeeds();
    assert_eq!(sandbox.files("shared"), sandbox.files("whole"));
}

const MANIFEST: &str = r#"
out-dir = "dist"

[defaults]
assets = "starter"
packs = ["red"]
origin = [0, -10, 0]
size = [40, 30]

[[job]]
input = "in/*.json"
format = ["glb", "png"]

[[job]]
inputs = ["in/a.json", "in/b.json"]
output = "both.glb"
pack = []
no_merge = true

[[job]]
block = "glass"
output = "glass"
"#;

#[test]
fn a_manifests_jobs_take_its_defaults_and_its_folder() {
    for text in [
        MANIFEST.into(),
        format!("\u{feff}{}", MANIFEST.replace('\n', "\r\n")),
    ] {
        let sandbox = with_lists(&["ci/in/a.json", "ci/in/b.json"]);
        sandbox
            .add(
                "ci/red",
                Pack::new().cube("stone", image::solid(image::RED)),
            )
            .write("ci/jobs.toml", text)
            .run("batch ci/jobs.toml")
            .succeeds();
        assert_eq!(
            outputs(&sandbox, "ci/dist"),
            ["a.glb", "a.png", "b.glb", "b.png", "both.glb", "glass.glb"]
        );
        let [own, both] =
            ["a", "both"].map(|name| Mesh::read(&sandbox.path(&format!("ci/dist/{name}.glb"))));
        assert_eq!(
            [
                own.quads[0].middle_texel() == image::RED,
                both.quads[0].middle_texel() == image::RED
            ],
            [true, false]
        );
        assert_eq!(both.bounds()[0], [0.0, 10.0, 0.0]);
        assert_eq!(
            ::image::image_dimensions(sandbox.path("ci/dist/a.png")).unwrap(),
            (40, 30)
        );

        sandbox
            .run("batch ci/jobs.toml --origin 0,5,0 --out-dir other")
            .succeeds();
        assert_eq!(
            Mesh::read(&sandbox.path("other/glass.glb")).bounds()[0],
            [0.0, -5.0, 0.0]
        );
    }
}

#[test]
fn a_manifests_mistakes_are_named_with_their_line() {
    let cases = [
        ("[[job]]\ninptu = 'a.json'", "did you mean `input`?", 2),
        (
            "[[job]]\ninput = 'a.json'\nstrict = 'yes'",
            "true or false",
            3,
        ),
        ("[[job]]\ninput = 'a.json'\nassets = 1.20", "in quotes", 3),
        ("\n[[job]]\ninput = 'a.json'\nsides = 'ajar'", "ajar", 2),
        ("[[job]]\noutput = 'a.glb'", "needs an `input`", 1),
        ("[[job]]\ninput = 'a.json\n", "", 2),
        ("version = 2", "version 1", 1),
        ("[default]", "`defaults`", 1),
    ];
    for (text, message, line) in cases {
        with_lists(&["a.json"])
            .write("jobs.toml", text)
            .run("batch jobs.toml")
            .fails(1, message)
            .says(&format!("jobs.toml:{line}"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_dead_link_or_a_name_that_is_not_utf8_does_not_stop_the_search() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    sandbox
        .write("in/a.json", r#"[{"pos": [0, 0, 0], "block": "stone"}]"#)
        .write("in/.hidden.json", "");
    std::os::unix::fs::symlink("nowhere", sandbox.path("in/.#a.json")).unwrap();
    std::fs::write(
        sandbox
            .path("in")
            .join(std::ffi::OsStr::from_bytes(b"caf\xe9.txt")),
        "",
    )
    .unwrap();
    for (argument, folder) in [("in", "all"), ("in/*.json", "some")] {
        sandbox
            .run(&format!(
                "batch {argument} --assets starter --out-dir {folder}"
            ))
            .succeeds();
        assert!(sandbox.path(folder).join("a.glb").exists());
    }
}

#[test]
#[cfg(unix)]
fn a_world_is_rebuilt_when_a_linked_region_folder_changes() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("save")).unwrap();
    std::os::unix::fs::symlink("../disk/region", sandbox.path("save/region")).unwrap();
    let built = |block: &str| {
        sandbox.add(
            "disk",
            crate::fixture::World::of([crate::fixture::Chunk::of_block([0, 0, 0], block)]),
        );
        sandbox
            .run("batch save --assets starter --out-dir dist")
            .succeeds();
        crate::reader::Mesh::read(&sandbox.path("dist/save.glb"))
            .textures()
            .concat()
    };
    assert_eq!(
        ["stone", "dirt"].map(built),
        ["minecraft:block/stone", "minecraft:block/dirt"]
    );
}
