//! Faults and traps under `builtins/`.

use serde_json::{Value as Json, json};

use super::{assert_finds, gear};
use crate::fixture::Pack;

const ERROR: &str = "error bad-builtin blockstates/fan.json";

fn builtin(block: &str, handler: Json) -> Pack {
    gear().script(
        "blockstates/fan",
        json!({ "blocks": [block], "isLocationDependent": true, "handler": handler }),
    )
}

#[test]
fn what_does_not_compile_is_an_error() {
    assert_finds(
        builtin("demo:fan", json!({ "condition": "a ? 1 + 1 : 2" })),
        &[ERROR],
        "at handler.condition",
    );
    let including = |id: &str| json!({ "blocks": ["demo:fan"], "include": [id] });
    assert_finds(
        gear().script("blockstates/fan", including("demo:gone")),
        &[ERROR],
        "no readable file demo:gone",
    );
    let pack = gear()
        .script("blockstates/fan", including("demo:lib/a"))
        .script("lib/a", json!({ "include": "demo:lib/b" }));
    assert_finds(
        pack.script("lib/b", json!({ "include": "demo:lib/a" })),
        &["error bad-builtin lib/b.json"],
        "cycle",
    );
}

#[test]
fn a_builtin_is_run_on_every_state_and_each_fault_is_told_once() {
    let handler = json!({ "condition": "thisBlock.state.shape == 'outer_left'", "variables": "thisBlock.state.half * 2" });
    assert_finds(
        builtin("*oak_stairs", handler),
        &[ERROR],
        "shape=outer_left",
    );

    let variants = json!({ "variants": { "speed=1": { "model": "demo:block/gear" }, "speed=0": { "model": "demo:block/gear" } } });
    let pack = builtin(
        "demo:fan",
        json!({ "variables": "8 / thisBlock.state.speed" }),
    )
    .blockstate("demo:fan", variants);
    assert_finds(pack, &[ERROR], "for demo:fan[speed=0]");
    assert_finds(
        builtin("oak_stairs", json!({ "loopCondition": true })),
        &[ERROR],
        "has not ended",
    );
}

#[test]
fn what_a_builtin_draws_must_exist() {
    let element = json!({ "from": 0, "to": 16, "textureId": "'demo:block/gone'" });
    assert_finds(
        builtin("demo:fan", json!({ "elements": element })),
        &["error missing-texture blockstates/fan.json"],
        "demo:block/gone",
    );
    let call = json!({ "type": "model", "args": { "model": "'demo:block/gone'" } });
    assert_finds(
        builtin("demo:fan", json!({ "generators": call })),
        &["error bad-model blockstates/fan.json"],
        "demo:block/gone",
    );
}

#[test]
fn a_failure_for_lack_of_data_is_only_a_warning() {
    let pack = builtin(
        "demo:fan",
        json!({ "variables": "thisBlock.state.blades.length()" }),
    );
    assert_finds(
        pack,
        &["warning bad-builtin blockstates/fan.json"],
        "for demo:fan, with no data",
    );
}

#[test]
fn every_kind_of_script_is_run() {
    let failing = json!({ "variables": "1 / 0" });
    let cases = [
        (
            "tints/a",
            json!({ "blocks": ["demo:g*"], "tints": { "0": "1 / 0" } }),
        ),
        (
            "tints/a",
            json!({ "items": ["demo:gear"], "tints": { "0": "1 / 0" } }),
        ),
        (
            "entities/a",
            json!({ "entities": ["demo:pet"], "handler": failing }),
        ),
        (
            "attachments/a",
            json!({ "attachments": ["demo:hat"], "head": { "handler": failing } }),
        ),
    ];
    for (name, script) in cases {
        let pack = gear()
            .model("demo:item/gear", json!({ "parent": "demo:block/gear" }))
            .script(name, script);
        assert_finds(
            pack,
            &[&format!("error bad-builtin {name}.json")],
            "division by zero",
        );
    }
    let pack = gear().block("demo:cog", json!({ "loader": "demo:spin" }));
    let loader = json!({ "loaders": ["demo:spin"], "handler": failing });
    assert_finds(
        pack.script("loaders/a", loader),
        &["error bad-builtin loaders/a.json"],
        "for demo:cog",
    );
}

#[test]
fn the_languages_traps_are_warnings_even_where_nothing_runs() {
    let never = |line: &str| {
        builtin(
            "demo:fan",
            json!({ "condition": false, "variables": ["i = 0", line] }),
        )
    };
    assert_finds(
        never("x = 2 + i * 4"),
        &["warning precedence blockstates/fan.json"],
        "at handler.variables[1]",
    );
    assert_finds(
        never("x = i * 22.5"),
        &["warning truncation blockstates/fan.json"],
        "^^^^",
    );
    assert_finds(
        never("x = 360 * thisBlock.time"),
        &["warning truncation blockstates/fan.json"],
        "",
    );
    assert_finds(never("x = 2.0 + (22.5 * i)"), &[], "");

    let pack = gear().script(
        "lib/maths",
        json!({ "functions": { "f": "arg0 - 1 / 2.0" } }),
    );
    let user = |block: &str| json!({ "blocks": [block], "include": "demo:lib/maths" });
    let pack = pack
        .script("blockstates/a", user("demo:a"))
        .script("blockstates/b", user("demo:b"));
    assert_finds(
        pack,
        &["warning precedence lib/maths.json"],
        "at functions.f",
    );
}

#[test]
fn a_generators_argument_has_the_type_that_its_callers_give_it() {
    for (step, expected) in [
        (json!(1), &["warning truncation blockstates/fan.json"][..]),
        (json!(1.5), &[]),
    ] {
        let calls = json!([{ "type": "blade", "args": { "n": 0 } }, { "type": "blade", "args": { "n": step } }]);
        let script = json!({ "blocks": ["demo:fan"], "generators": { "blade": { "variables": "n * 0.5" } }, "handler": { "generators": calls } });
        assert_finds(gear().script("blockstates/fan", script), expected, "");
    }
}

#[test]
fn a_script_that_can_have_no_effect_is_a_warning() {
    assert_finds(
        gear().script("blockstate/fan", json!({ "blocks": ["demo:fan"] })),
        &["warning unused-file blockstate/fan.json"],
        "",
    );
    assert_finds(
        gear().script("blockstates/fan", json!({ "block": "demo:fan" })),
        &["warning unused-file blockstates/fan.json"],
        "",
    );
    assert_finds(
        builtin("grindston", json!({})),
        &["warning unknown-block blockstates/fan.json"],
        "did you mean `grindstone`?",
    );
    assert_finds(
        gear().script("tints/a", json!({ "blocks": ["demo:gaer"] })),
        &["warning unknown-block tints/a.json"],
        "demo:gaer",
    );
}

#[test]
fn a_fluid_needs_a_texture_that_exists() {
    let fluid = |texture: Json| {
        gear().script(
            "fluids/honey",
            json!({ "blocks": ["demo:*honey"], "texture": texture }),
        )
    };
    assert_finds(fluid(json!("demo:block/gear")), &[], "");
    assert_finds(
        fluid(json!("demo:block/gone")),
        &["error missing-texture fluids/honey.json"],
        "demo:block/gone",
    );
    assert_finds(
        fluid(Json::Null),
        &["error bad-builtin fluids/honey.json"],
        "needs a `texture`",
    );
    let settings = json!({ "liquids": { "demo:oil": { "still": "demo:block/gear", "flow": "demo:block/gone" } } });
    assert_finds(
        gear().json("blockbake.json", settings),
        &["error missing-texture pack/blockbake.json"],
        "demo:block/gone",
    );
}

#[test]
fn a_key_or_a_name_that_is_nearly_a_known_one_is_doubted() {
    let element = |height: &str, faces| json!([{ "to": [8, height, 8], "textureId": "'demo:block/gear'", "faces": faces }]);
    let cases = [
        (json!({ "element": [] }), "`elements`"),
        (
            json!({ "elements": element("8", json!({ "nrth": {} })) }),
            "`north`",
        ),
        (
            json!({ "variables": "height = 8", "elements": element("heigth", json!(null)) }),
            "`height`",
        ),
    ];
    for (handler, meant) in cases {
        assert_finds(
            builtin("demo:fan", handler),
            &["warning misspelling blockstates/fan.json"],
            meant,
        );
    }
    let tint = gear().script(
        "tints/gear",
        json!({ "blocks": ["demo:gear"], "tint": { "*": 255 } }),
    );
    assert_finds(tint, &["warning misspelling tints/gear.json"], "`tints`");
    let numbered = json!({ "comment": "", "variables": "side1 = 8", "elements": element("side2", json!(null)) });
    assert_finds(builtin("demo:fan", numbered), &[], "");
}

#[test]
fn an_error_that_follows_from_a_failed_call_names_the_call() {
    let cases = [
        (
            "Block.getBlockRelative(0, 1, 0).name",
            "isLocationDependent",
        ),
        ("Math.PI / 2", "`Math` has no `PI`"),
    ];
    for (condition, cause) in cases {
        let script = json!({ "blocks": ["demo:fan"], "handler": { "condition": condition } });
        assert_finds(gear().script("blockstates/fan", script), &[ERROR], cause);
    }
}
