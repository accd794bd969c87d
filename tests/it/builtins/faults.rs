//! Broken builtins: each is one warning that says where, and the rest still exports.

use serde_json::{Value as Json, json};

use super::{heights, mark, row, thing};
use crate::fixture::Pack;
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

/// What is printed about `demo:thing`, and what is drawn of it, beside a block that is sound.
#[track_caller]
fn broken(pack: Pack) -> (String, Vec<i32>) {
    let pack = pack.script(
        "blockstates/sound",
        json!({ "blocks": ["demo:sound"], "handler": mark(5) }),
    );
    let sandbox = Sandbox::with("pack", pack);
    sandbox.write("list.json", row(&["demo:thing", "demo:sound"]).to_string());
    let run = sandbox
        .run("export list.json --assets none -p pack --raw -o out.glb --allow unknown-block");
    assert_eq!(
        run.says("warning[bad-builtin]")
            .succeeds()
            .stderr
            .matches("warning[")
            .count(),
        1,
        "{}",
        run.stderr
    );
    let mesh = Mesh::read(&sandbox.path("out.glb")).textured("white");
    assert_eq!(heights(&mesh.in_block([1, 0, 0])), [5]);
    (run.stderr, heights(&mesh.in_block([0, 0, 0])))
}

#[track_caller]
fn assert_says(pack: Pack, words: &[&str]) {
    let (message, _) = broken(pack);
    assert!(
        words.iter().all(|word| message.contains(word)),
        "expected {words:?} in:\n{message}"
    );
}

/// The quoted line from where the caret points.
fn pointed_at(message: &str) -> &str {
    let lines: Vec<_> = message.lines().collect();
    let pair = lines
        .windows(2)
        .find(|pair| pair[1].contains('^'))
        .expect(message);
    &pair[0][pair[1].find('^').unwrap()..]
}

fn running(handler: Json) -> Pack {
    thing(json!({ "handler": handler }))
}

#[test]
fn a_syntax_error_names_the_file_and_path_points_at_the_column_and_skips_the_file() {
    let (message, drawn) = broken(running(
        json!({ "children": [mark(1), { "condition": "1 + 2 % 3" }] }),
    ));
    for words in [
        "pack/builtins/demo/blockstates/thing.json",
        "handler.children[1].condition, column 7",
    ] {
        assert!(message.contains(words), "expected `{words}` in:\n{message}");
    }
    assert_eq!((pointed_at(&message), drawn), ("% 3", vec![]));
}

#[test]
fn a_column_counts_letters_from_the_start_of_its_line() {
    assert_says(
        running(json!({ "variables": "a = 1;\n'é' % 3" })),
        &["handler.variables, line 2, column 5"],
    );
}

#[test]
fn an_error_while_running_keeps_the_faces_so_far_without_their_transform() {
    let children = json!([mark(1), { "variables": ["a = 0", "b = 4 / a"] }, mark(2)]);
    let (message, drawn) = broken(running(
        json!({ "children": children, "transform": { "translate": [0, 8, 0] } }),
    ));
    assert!(
        message.contains("handler.children[1].variables[1], column 7"),
        "{message}"
    );
    assert_eq!((pointed_at(&message), drawn), ("/ a", vec![1]));
}

#[test]
fn an_error_in_an_included_function_names_that_file() {
    let pack = thing(json!({ "include": ["demo:lib/maths"], "handler": mark("half()") }))
        .script("lib/maths", json!({ "functions": { "half": "1 / 0" } }));
    assert_says(pack, &["lib/maths.json", "functions.half"]);
}

#[test]
fn malformed_json_is_located() {
    let pack = Pack::new().file(
        "builtins/demo/blockstates/thing.json",
        "{\n  \"blocks\": ]\n}",
    );
    assert_says(pack, &["thing.json:2:13", "^"]);
}

#[test]
fn a_value_of_the_wrong_shape_gives_its_path() {
    assert_says(
        running(json!({ "elements": [3] })),
        &["handler.elements[0]", "expected"],
    );
    assert_says(thing(json!({ "mode": "sometimes" })), &["mode", "fallback"]);
}

#[test]
fn an_unknown_generator_or_texture_variable_is_named() {
    assert_says(
        running(json!({ "generators": { "type": "modle" } })),
        &["modle", "model"],
    );
    assert_says(
        running(json!({ "elements": [{ "to": [8], "texture": "'#skin'" }] })),
        &["skin"],
    );
}

#[test]
fn a_lower_pack_stands_in_for_a_file_that_is_skipped() {
    let low = json!({ "blocks": ["demo:thing"], "handler": mark(3) });
    let sandbox = Sandbox::with("low", Pack::new().script("blockstates/thing", low));
    let export = sandbox
        .add("high", running(mark("(")))
        .export("--block demo:thing --assets low -p high");
    assert_eq!(
        (heights(&export.mesh), export.warnings().len()),
        (vec![3], 1)
    );
}

#[test]
fn strict_fails_on_a_bad_builtin() {
    let sandbox = Sandbox::with("pack", running(json!([mark(1), mark("1 / 0")])));
    sandbox
        .run("export --block demo:thing --assets pack --strict -o out.glb")
        .fails(1, "bad-builtin");
}

fn counting_to(passes: i32) -> Json {
    json!({ "loopInit": "i = 0", "loopCondition": format!("i < {passes}"), "loopIncrement": "i += 1" })
}

#[test]
fn a_loop_may_make_ten_thousand_passes_and_no_more() {
    assert_eq!(
        heights(&super::draw([running(json!([
            counting_to(10_000),
            mark(1)
        ]))])),
        [1]
    );
    assert_says(running(counting_to(10_001)), &["10000", "loopCondition"]);
    assert_says(running(json!({ "loopCondition": true })), &["10000"]);
}

#[test]
fn nested_loops_stop() {
    let outer = json!({ "loopCondition": true, "children": counting_to(10_000) });
    assert_says(running(outer), &["steps"]);
}

#[test]
fn recursion_through_functions_stops() {
    for body in ["f()", "(arg0 > 60) ? 0 : (f(arg0 + 1) + f(arg0 + 1))"] {
        assert_says(
            thing(json!({ "functions": { "f": body }, "handler": mark("f(0)") })),
            &["functions.f"],
        );
    }
}

#[test]
fn recursion_through_generators_stops() {
    let again = json!({ "generators": [{ "type": "again" }, { "type": "again" }] });
    assert_says(
        thing(json!({ "generators": { "again": again }, "handler": again })),
        &["deep"],
    );
    let itself = json!({ "type": "block", "args": { "name": "'demo:thing'" } });
    assert_says(
        running(json!({ "generators": [itself, itself] })),
        &["deep"],
    );
}

#[test]
fn a_cycle_of_includes_is_shown() {
    let pack = thing(json!({ "include": ["demo:lib/a"] }))
        .script("lib/a", json!({ "include": ["demo:lib/b"] }))
        .script("lib/b", json!({ "include": ["demo:lib/a"] }));
    assert_says(pack, &["cycle", "a.json", "b.json"]);
}

#[test]
fn includes_that_keep_doubling_stop() {
    let pack = (0..40).fold(
        thing(json!({ "include": ["demo:lib/0"] })),
        |pack, depth| {
            let next = format!("demo:lib/{}", depth + 1);
            pack.script(&format!("lib/{depth}"), json!({ "include": [next, next] }))
        },
    );
    assert_says(pack.script("lib/40", json!({})), &["at most"]);
}

#[test]
fn strings_and_dictionaries_that_keep_doubling_stop() {
    let endless = |start, pass| {
        running(json!({ "loopInit": start, "loopCondition": true, "variables": pass }))
    };
    assert_says(endless("s = 'ab'", "s += s"), &["bytes"]);
    assert_says(
        endless("a = [0]; b = [0]", "a = [a, a]; b = [b, b]; a == b"),
        &["variables"],
    );
}

#[test]
fn faces_without_end_stop() {
    let elements = vec![json!({ "from": [40], "to": [41], "textureId": "'blockbake:white'" }); 4];
    assert_says(
        running(json!({ "loopCondition": true, "elements": elements })),
        &["faces at most"],
    );
}
