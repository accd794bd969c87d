//! The summary, the report, and what warnings do to a run.

use serde_json::json;

use crate::sandbox::Sandbox;

const TWO_UNKNOWN: &str = "export --block demo:gear --block sculk --assets starter -o out.glb";

#[test]
fn the_report_counts_what_was_written() {
    let sandbox = Sandbox::new();
    let list = json!([{ "from": [0, 0, 0], "to": [2, 2, 2], "block": "dirt" }, { "pos": [9, 0, 0], "block": "bricks" }]);
    let report = sandbox
        .export_list(list, "--assets starter --variants first")
        .report;
    let expected = json!({
        "version": 1, "assets": "starter", "packs": ["base"], "blocks": 28, "entities": 0, "triangles": 24, "materials": 2,
        "origin": [0, 0, 0], "files": [{ "path": "out.glb", "bytes": sandbox.read("out.glb").len() }], "warnings": [],
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(report.get(key), Some(value), "{key}");
    }
}

#[test]
fn the_report_lists_every_file_with_its_size() {
    for format in ["gltf", "obj"] {
        let sandbox = Sandbox::new();
        let report = sandbox
            .export(&format!(
                "--block oak_log --assets starter -o dist/log.{format}"
            ))
            .report;
        let mut listed = report["files"].as_array().unwrap().clone();
        listed.sort_by_key(|file| file["path"].to_string());
        let files = sandbox.files(".");
        assert_eq!(
            listed,
            Vec::from_iter(
                files
                    .iter()
                    .map(|(path, bytes)| json!({ "path": path, "bytes": bytes.len() }))
            )
        );
        assert_eq!(listed.len(), 4);
    }
}

#[test]
fn the_summary_goes_to_standard_error_with_no_progress_bar_or_colour_in_a_pipe() {
    let run = Sandbox::new().run("export --block stone --assets starter -o out.glb");
    run.succeeds()
        .says("Wrote out.glb")
        .says("1 block, 12 triangles, 1 material")
        .says("assets starter")
        .says("origin 0,0,0");
    assert_eq!(run.stdout, "");
    assert!(!run.stderr.contains(['\r', '\u{1b}']));
}

#[test]
fn quiet_prints_only_what_explains_a_failure() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run(&format!("{TWO_UNKNOWN} -q")).succeeds().stderr,
        ""
    );
    sandbox
        .run(&format!("{TWO_UNKNOWN} -q --strict"))
        .fails(1, "demo:gear");
}

#[test]
fn a_flood_of_warnings_is_cut_short_unless_verbose() {
    let blocks: String = (0..25)
        .map(|index| format!(" --block demo:b{index}"))
        .collect();
    let run = |flags| {
        Sandbox::new().run(&format!(
            "export {blocks} --assets starter -o out.glb {flags}"
        ))
    };
    run("").succeeds().says("and 15 more");
    assert_eq!(
        run("-v")
            .succeeds()
            .stderr
            .matches("warning[unknown-block]")
            .count(),
        25
    );
}

#[test]
fn a_warning_counts_its_blocks_across_chunks_and_states() {
    let list = json!([{ "from": [0, 0, 0], "to": [199, 0, 0], "block": "demo:gear[a=1]" }, { "pos": [0, 5, 0], "block": "demo:gear[a=2]" }]);
    assert_eq!(
        Sandbox::new()
            .export_list(list, "--assets starter")
            .warnings(),
        ["unknown-block demo:gear 201"]
    );
}

#[test]
fn strict_fails_on_any_warning_that_is_not_allowed() {
    let sandbox = Sandbox::new();
    for flags in [
        "",
        "--allow missing-texture",
        "--allow unknown-block:demo:gear",
    ] {
        sandbox
            .run(&format!("{TWO_UNKNOWN} --strict {flags}"))
            .fails(1, "minecraft:sculk");
    }
    for flags in [
        "--allow unknown-block",
        "--allow unknown-block:demo:* --allow unknown-block:sculk",
    ] {
        let run = sandbox.run(&format!("{TWO_UNKNOWN} --strict {flags} --report -"));
        assert_eq!(run.succeeds().json()["warnings"], json!([]));
    }
}

#[test]
fn a_failed_run_still_reports_with_an_error_code() {
    let cases = [
        ("--block demo:gear --strict", "strict"),
        ("--block air", "nothing-to-draw"),
        ("--block stone --max-triangles 11", "too-large"),
        ("--block stone -p absent", "bad-pack"),
        ("absent.json", "bad-input"),
    ];
    for (line, code) in cases {
        let sandbox = Sandbox::new();
        sandbox
            .run(&format!(
                "export {line} --assets starter -o out.glb --report report.json"
            ))
            .fails(1, "error:");
        let report: serde_json::Value =
            serde_json::from_slice(&sandbox.read("report.json")).unwrap();
        assert_eq!(
            [&report["error"]["code"], &report["files"]],
            [&json!(code), &json!([])]
        );
    }
}

#[test]
fn max_triangles_admits_exactly_that_many() {
    assert_eq!(
        Sandbox::new()
            .export("--block stone --assets starter --max-triangles 12")
            .report["triangles"],
        12
    );
}
