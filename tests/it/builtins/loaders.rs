//! Mods' model loaders, known and unknown.

use serde_json::json;

use super::{draw, export, heights, mark, mark_model, row};
use crate::fixture::Pack;

#[test]
fn an_unknown_loader_draws_what_its_json_gives_with_one_warning() {
    let mut model = mark_model(3);
    model["loader"] = "demo:fancy".into();
    let variant = json!({ "type": "demo:fancy", "model": "demo:block/plain" });
    let pack = (Pack::new()
        .block("demo:a", model)
        .block("demo:b", json!({ "parent": "demo:block/a" })))
    .model("demo:block/plain", mark_model(4))
    .blockstate("demo:c", json!({ "variants": { "": variant } }));
    let export = export([pack], row(&["demo:a", "demo:b", "demo:c"]), "");
    assert_eq!(export.warnings(), ["unknown-loader demo:fancy 3"]);
    assert_eq!(heights(&export.mesh), [3, 3, 4]);
}

#[test]
fn a_described_loader_finds_its_nested_model() {
    let pack = (Pack::new().block(
        "demo:thing",
        json!({ "loader": "demo:fancy", "inner": mark_model(3) }),
    ))
    .script(
        "loaders/fancy",
        json!({ "loaders": ["demo:fancy"], "nestedUnder": "inner" }),
    );
    assert_eq!(heights(&draw([pack])), [3]);
}

#[test]
fn a_handler_is_given_the_models_json_with_its_inner_models_as_ids() {
    let call = |key| json!({ "type": "model", "args": { "model": format!("loader.{key}") } });
    let handler = json!([mark("loader.size"), { "generators": [call("inline"), call("named")] }]);
    let model = json!({ "loader": "demo:fancy", "size": 7, "inline": mark_model(2), "named": "demo:block/part" });
    let pack = (Pack::new()
        .block("demo:thing", model)
        .model("demo:block/part", mark_model(4)))
    .script(
        "loaders/fancy",
        json!({ "loaders": ["demo:fancy"], "modelKeys": ["inline", "named"], "handler": handler }),
    );
    assert_eq!(heights(&draw([pack])), [2, 4, 7]);
}
