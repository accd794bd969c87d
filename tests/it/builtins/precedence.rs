//! Which of a block's builtins and blockstate files are drawn, and `mode`.

use serde_json::json;

use super::{draw, export, heights, mark, mark_model, row, thing};
use crate::fixture::Pack;

fn builtin(mode: &str, height: i32) -> Pack {
    thing(json!({ "mode": mode, "handler": mark(height) }))
}

fn ordinary(pack: Pack) -> Pack {
    pack.block("demo:thing", mark_model(1))
}

#[test]
fn a_builtin_beats_a_blockstate_in_the_same_or_a_lower_pack() {
    assert_eq!(heights(&draw([ordinary(builtin("replace", 2))])), [2]);
    assert_eq!(
        heights(&draw([ordinary(Pack::new()), builtin("replace", 2)])),
        [2]
    );
}

#[test]
fn a_blockstate_in_the_very_next_pack_beats_a_builtin() {
    assert_eq!(
        heights(&draw([builtin("replace", 2), ordinary(Pack::new())])),
        [1]
    );
}

#[test]
fn a_higher_file_of_the_same_path_leaves_the_other_blocks_of_the_lower() {
    let low = json!({ "blocks": ["demo:thing", "demo:other"], "handler": mark(2) });
    let packs = [
        Pack::new().script("blockstates/thing", low),
        builtin("replace", 3),
    ];
    let mesh = export(packs, row(&["demo:thing", "demo:other"]), "").clean();
    assert_eq!(
        [0, 1].map(|x| heights(&mesh.in_block([x, 0, 0]))),
        [[3], [2]]
    );
}

#[test]
fn within_a_pack_the_last_path_wins() {
    let claim = |height| json!({ "blocks": ["demo:thing"], "handler": mark(height) });
    let pack = Pack::new()
        .script("blockstates/z/deep", claim(2))
        .script("blockstates/a", claim(3));
    assert_eq!(heights(&draw([pack])), [2]);
}

#[test]
fn a_fallback_draws_only_where_the_model_has_no_elements() {
    let empty = Pack::new().block("demo:thing", json!({}));
    assert_eq!(
        heights(&draw([ordinary(Pack::new()), builtin("fallback", 2)])),
        [1]
    );
    assert_eq!(heights(&draw([builtin("fallback", 2), empty])), [2]);
    assert_eq!(heights(&draw([builtin("fallback", 2)])), [2]);
}

#[test]
fn an_addition_draws_over_whichever_model_wins() {
    let addition = || {
        Pack::new().script(
            "blockstates/more",
            json!({ "blocks": ["demo:thing"], "mode": "add", "handler": mark(9) }),
        )
    };
    assert_eq!(heights(&draw([addition(), ordinary(Pack::new())])), [1, 9]);
    assert_eq!(heights(&draw([addition(), builtin("replace", 2)])), [2, 9]);
}

#[test]
fn of_additions_with_one_id_only_the_highest_draws() {
    assert_eq!(
        heights(&draw([ordinary(builtin("add", 8)), builtin("add", 9)])),
        [1, 9]
    );
}
