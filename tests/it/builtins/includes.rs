//! `include`.

use serde_json::json;

use super::{draw, export, heights, mark, row, thing};
use crate::fixture::Pack;

#[test]
fn included_handlers_run_first_in_order_and_in_one_scope() {
    let pack = thing(json!({ "include": ["demo:a", "demo:b"], "handler": mark("n + 1") }))
        .script(
            "blockstates/a",
            json!({ "handler": { "variables": "n = 2", "children": mark("n") } }),
        )
        .script(
            "blockstates/b",
            json!({ "handler": [{ "variables": "n *= 3" }, mark("n")] }),
        );
    assert_eq!(heights(&draw([pack])), [2, 6, 7]);
}

#[test]
fn an_override_of_a_function_or_generator_changes_the_included_handler() {
    let included = json!({
        "functions": { "size": "1", "kept": "4" },
        "generators": { "extra": mark(2) },
        "handler": [mark("size() + kept()"), { "generators": { "type": "extra" } }],
    });
    let own = json!({ "include": ["demo:a"], "functions": { "size": "5" }, "generators": { "extra": mark(12) } });
    assert_eq!(
        heights(&draw([thing(own).script("blockstates/a", included)])),
        [9, 12]
    );
}

#[test]
fn a_files_own_id_means_that_file_in_a_lower_pack() {
    let layer = |height| thing(json!({ "include": ["demo:thing"], "handler": mark(height) }));
    assert_eq!(
        heights(&draw([
            thing(json!({ "handler": mark(1) })),
            layer(2),
            Pack::new().item_stand(),
            layer(3)
        ])),
        [1, 2, 3]
    );
}

#[test]
fn any_other_id_is_found_from_the_top_of_the_stack() {
    let part =
        |pack: Pack, height| pack.script("blockstates/a", json!({ "handler": mark(height) }));
    assert_eq!(
        heights(&draw([
            part(thing(json!({ "include": ["demo:a"] })), 1),
            part(Pack::new(), 2)
        ])),
        [2]
    );
}

#[test]
fn lists_of_blocks_add_up_unless_the_file_has_its_own() {
    let low = Pack::new()
        .script(
            "blockstates/a",
            json!({ "blocks": ["demo:a"], "handler": mark(1) }),
        )
        .script(
            "blockstates/b",
            json!({ "blocks": ["demo:b"], "handler": mark(2) }),
        );
    let drawn = |file| {
        let packs = [low.clone(), Pack::new().script("blockstates/both", file)];
        heights(&export(packs, row(&["demo:a", "demo:b"]), "").clean())
    };
    assert_eq!(
        drawn(json!({ "include": ["demo:a", "demo:b"] })),
        [1, 1, 2, 2]
    );
    assert_eq!(
        drawn(json!({ "include": ["demo:a", "demo:b"], "blocks": ["demo:a"] })),
        [1, 2, 2]
    );
}

#[test]
fn settings_are_inherited_from_every_include_and_the_files_own_win() {
    let pack = |own| {
        let first = json!({ "tint": { "tint": "#ff0000" }, "doubleSided": true, "isLocationDependent": true });
        thing(own).script("blockstates/a", first).script(
            "blockstates/b",
            json!({ "handler": mark("3 + thisBlock.x") }),
        )
    };
    let inherited = draw([pack(json!({ "include": ["demo:a", "demo:b"] }))]).only();
    assert_eq!(
        (&*inherited.tint(), inherited.material.double_sided),
        ("#ff0000", true)
    );
    let own = json!({ "include": ["demo:a", "demo:b"], "tint": { "tint": "#00ff00" }, "doubleSided": false });
    let overridden = draw([pack(own)]).only();
    assert_eq!(
        (&*overridden.tint(), overridden.material.double_sided),
        ("#00ff00", false)
    );
}

#[test]
fn a_missing_include_is_named_and_skipped() {
    let export = export(
        [thing(
            json!({ "include": ["demo:gone"], "handler": mark(3) }),
        )],
        row(&["demo:thing"]),
        "",
    );
    assert_eq!(heights(&export.mesh), [3]);
    assert!(
        export.report["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("demo:gone")
    );
}
