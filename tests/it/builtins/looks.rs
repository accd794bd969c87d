//! What `--time` and shading modes make of a builtin.

use serde_json::json;

use super::{draw, export, heights, mark, row, thing};

#[test]
fn an_animated_builtin_is_a_still_at_the_given_time_within_its_loop() {
    let at = |is_animated: bool, flags| {
        let file = json!({ "isAnimated": is_animated, "animationDuration": 2, "handler": mark("thisBlock.time * 4 + 1") });
        heights(&export([thing(file)], row(&["demo:thing"]), flags).clean())
    };
    assert_eq!(
        [at(true, ""), at(true, "--time 1.5"), at(true, "--time 2.5")],
        [[1], [7], [3]]
    );
    assert_eq!(at(false, "--time 1.5"), [1]);
}

#[test]
fn fullbright_glows_and_other_shading_modes_are_kept_as_labels() {
    let material = |mode: &str| {
        let mut part = mark(1);
        part["elements"][0]["shadingMode"] = format!("'{mode}'").into();
        draw([thing(json!({ "handler": part }))]).only().material
    };
    assert_eq!(
        ["standard", "reflective", "fullbright"].map(|mode| material(mode).emission),
        [0.0, 0.0, 1.0]
    );
    assert!(
        material("reflective").json["extras"]
            .to_string()
            .contains("reflective")
    );
}
