//! Where a list's errors point, and what they may quote.

use crate::fixture::Files;
use crate::sandbox::{Run, Sandbox};

/// `list` has a `¦` before the key that is to blame.
#[track_caller]
fn assert_points_at_key(list: &str, path: &str) {
    let (before, after) = list.split_once('¦').unwrap();
    let (line, column) = (
        before.split('\n').count(),
        before.rsplit('\n').next().unwrap().chars().count() + 1,
    );
    let run = Sandbox::new()
        .write("list.json", list.replace('¦', ""))
        .run("inspect list.json");
    run.fails(1, &format!("--> list.json:{line}:{column} at {path}\n"));

    let excerpt: Vec<_> = run
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("   | "))
        .collect();
    let marked = excerpt[0]
        .chars()
        .zip(excerpt[1].chars())
        .filter(|(_, mark)| *mark == '^');
    assert_eq!(
        marked.map(|(letter, _)| letter).collect::<String>(),
        after.split(':').next().unwrap()
    );
}

#[test]
fn an_entrys_error_points_at_its_key() {
    let cases = [
        (r#""pos": [0, 0, 0], ¦"blok": "stone""#, "blok"),
        (r#""comment": "é", ¦"pos": [0, 0], "block": "stone""#, "pos"),
        (r#"¦"pos": [0, 1e12, 0], "block": "stone""#, "pos"),
        (
            r#""pos": [0, 0, 0], "block": "stone", ¦"pos": [1, 1, 1]"#,
            "pos",
        ),
        (
            r#""pos": [0, 0, 0], ¦"to": [1, 1, 1], "block": "stone""#,
            "to",
        ),
        (
            r#"pos: [0, 0, 0], /* block: */ ¦block: "oak_log[axis=w]""#,
            "block",
        ),
        (r#""pos": [0, 0, 0], ¦"block": 3"#, "block"),
        (
            r#""pos": [0, 0, 0], "block": "oak_log", ¦"properties": {"axis": "w"}"#,
            "properties",
        ),
        (
            r#""pos": [0, 0, 0], "block": "chest", ¦"data": "{a:""#,
            "data",
        ),
        (
            r#""pos": [0, 0, 0], "block": "stone", ¦"where": "((""#,
            "where",
        ),
        (r#""pos": [0, 0, 0], "file": "a", ¦"rotate": 45"#, "rotate"),
        (r#""pos": [0, 0, 0], "file": "a", ¦"mirror": "y""#, "mirror"),
        (r#""pos": [0, 0, 0], ¦"file": "absent.schem""#, "file"),
        (
            r#""pos": [0, 0, 0], "block": "stone", "mask": {¦"Import": "absent"}"#,
            "mask.Import",
        ),
        (
            r#""pos": [0, 0, 0], "block": "stone", "mask": {"Advanced": [{¦"Sauce": 1}]}"#,
            "mask.Advanced[0].Sauce",
        ),
    ];
    for (fields, key) in cases {
        let entries =
            format!("[\n  {{\"pos\": [0, 0, 0], \"block\": \"stone\"}},\n  {{{fields}}}\n]");
        assert_points_at_key(&entries, &format!("[1].{key}"));
        assert_points_at_key(
            &format!("{{\"blocks\": {entries}}}"),
            &format!("blocks[1].{key}"),
        );
    }
}

#[test]
fn so_does_an_error_elsewhere_in_a_list() {
    assert_points_at_key(r#"{"blocks": [], ¦"version": 2}"#, "version");
    assert_points_at_key(r#"{"version": 1, ¦"blokcs": []}"#, "blokcs");
    assert_points_at_key(
        r#"{"masks": [{}, {¦"Import": "absent"}]}"#,
        "masks[1].Import",
    );
    assert_points_at_key(
        r#"{"entities": [{"id": "pig", ¦"pos": [0, 1e12, 0]}]}"#,
        "entities[0].pos",
    );
}

#[test]
fn an_entry_that_lacks_a_key_is_pointed_at_itself() {
    let list = "[\n {\"pos\": [0, 0, 0], \"block\": \"stone\"},\n {\"pos\": [0, 0, 0]}]";
    Sandbox::new()
        .write("list.json", list)
        .run("inspect list.json")
        .fails(1, "--> list.json:3:2 at [1]\n");
}

/// Runs a list that names a file with this `text`, once on disk and once in a zip.
fn naming(text: &str) -> [Run; 2] {
    let sandbox = Sandbox::with("all.zip", Files::default().with("other", text));
    sandbox.write("other", text);
    ["other", "all.zip/other"].map(|file| {
        let list = format!(r#"[{{"pos": [0, 0, 0], "file": "{file}"}}]"#);
        sandbox
            .write("list.json", list)
            .run("export list.json --assets starter -o out.glb --report -")
    })
}

#[test]
fn nothing_is_repeated_from_a_named_file_that_is_not_ours() {
    let texts = [
        "PRIVATE=1\n",
        "[PRIVATE]\nkey = 1\n",
        r#""PRIVATE""#,
        r#"["PRIVATE"]"#,
        r#"{"PRIVATE": 1}"#,
        r#"{"version": "PRIVATE"}"#,
        r#"{"blocks": [{"type": "PRIVATE"}]}"#,
        r#"[{"from": "PRIVATE", "file": "a"}]"#,
        "{}\n[{\"pos\": [0, 0, 0], \"block\": \"PRIVATE\"}]",
    ];
    for text in texts {
        for run in naming(text) {
            run.fails(1, "this is not a schematic or a list")
                .says("other")
                .says("list.json at [0]");
            assert!(
                !run.stderr.contains("PRIVATE") && !run.stdout.contains("PRIVATE"),
                "{}",
                run.stderr
            );
        }
    }
}

#[test]
fn a_named_list_is_quoted() {
    let cases = [
        (
            r#"[{"pos": [0, 0, 0], "block": "stone", "rotat": 90}]"#,
            "other:1:39 at [0].rotat",
        ),
        (
            r#"{"blocks": [{"pos": [0, 0, 0], "block": "stone"} {}]}"#,
            "other:1:",
        ),
        (
            r#"{"masks": [{"ExportAs": "a", "Imprt": "b"}]}"#,
            "did you mean `Import`?",
        ),
    ];
    for (text, message) in cases {
        for run in naming(text) {
            run.fails(1, message).says("^");
        }
    }
}
