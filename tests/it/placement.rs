//! Files that lists place, and the mask assets that say what an entry may replace.

use serde_json::{Value as Json, json};

use crate::fixture::{Build, Chunk, World};
use crate::reader::Mesh;
use crate::sandbox::{Run, Sandbox};

fn save(sandbox: &Sandbox, name: &str, list: Json) {
    sandbox.write(name, list.to_string());
}

fn inspect(list: Json) -> Run {
    Sandbox::new()
        .write("list.json", list.to_string())
        .run("inspect list.json")
}

/// Whether `placed` replaces `existing`. A block and a file that holds it must agree.
fn replaces(masks: &Json, mask: &Json, placed: &str, existing: &str) -> bool {
    let sandbox = Sandbox::new();
    // The data shows a write even where the two blocks are the same.
    save(
        &sandbox,
        "prop.json",
        json!([{ "pos": [0, 0, 0], "block": placed, "data": { "new": 1 } }]),
    );
    let blocks = json!([
        { "from": [0, 0, 0], "to": [1, 0, 0], "block": existing },
        { "pos": [0, 0, 0], "block": placed, "data": { "new": 1 }, "mask": mask },
        { "pos": [1, 0, 0], "file": "prop.json", "mask": mask },
    ]);
    save(
        &sandbox,
        "list.json",
        json!({ "blocks": blocks, "masks": masks }),
    );
    let written = sandbox.inspect("list.json")["block_entities"].clone();
    assert_ne!(written, 1);
    written == 2
}

fn set(names: &[&str]) -> Json {
    json!({ "Materials": names })
}

#[test]
fn advanced_rules_decide_in_place_of_dont_replace_as_an_object_or_an_array() {
    let leaves = json!({ "Source": set(&["leaves"]), "CanReplace": set(&["air"]) });
    let stone = json!({ "Source": set(&["stone"]), "CanReplace": set(&["air", "dirt", "grass"]) });
    let cases = [
        ("water", "air", false),
        ("dirt", "stone", true),
        ("dirt", "bedrock", false),
        ("leaves", "air", true),
        ("leaves", "dirt", false),
        ("stone", "grass", true),
        ("stone", "sand", false),
        ("stone", "stone", false),
    ];
    for advanced in [
        json!({ "leaves_rule": leaves, "stone_rule": stone }),
        json!([leaves, stone]),
    ] {
        let mask = json!({ "DontPlace": set(&["water"]), "DontReplace": set(&["bedrock", "barrier"]), "Advanced": advanced });
        for (placed, existing, expected) in cases {
            assert_eq!(
                replaces(&json!([]), &mask, placed, existing),
                expected,
                "{placed} on {existing}"
            );
        }
    }
}

#[test]
fn a_rule_overrides_dont_replace_but_never_dont_place() {
    let advanced = json!([{ "Source": set(&["stone"]), "CanReplace": set(&["bedrock"]) }]);
    let mask = json!({ "DontReplace": set(&["bedrock"]), "Advanced": advanced });
    assert!(replaces(&json!([]), &mask, "stone", "bedrock"));
    let mask = json!({ "DontPlace": set(&["stone"]), "Advanced": advanced });
    assert!(!replaces(&json!([]), &mask, "stone", "bedrock"));
}

#[test]
fn the_rules_of_an_object_keep_the_files_order() {
    let list = r#"[{"pos": [0, 0, 0], "block": "stone", "mask": {"Advanced": {
        "z": {"Source": {"Materials": ["stone"]}, "CanReplace": {"Inclusive": false}},
        "a": {"Source": {"Materials": ["stone"]}, "CanReplace": {}}}}}]"#;
    assert_eq!(
        Sandbox::new().write("list.json", list).inspect("list.json")["blocks"],
        1
    );
}

#[test]
fn a_set_that_is_not_inclusive_is_everything_else() {
    let mask = json!({ "DontReplace": { "Inclusive": false, "Materials": ["air"] } });
    let over = |existing| replaces(&json!([]), &mask, "stone", existing);
    assert_eq!(["air", "cave_air", "dirt"].map(over), [true, true, false]);
}

#[test]
fn a_pair_matches_only_with_both_its_solid_and_its_fluid() {
    let cells = ["oak_slab", "oak_slab[waterlogged=true]", "water", "air"];
    let cases = [
        (json!({ "Solid": "oak_slab" }), [true, false, false, false]),
        (
            json!({ "Solid": "oak_slab", "Fluid": "water" }),
            [false, true, false, false],
        ),
        (
            json!({ "Solid": "", "Fluid": "water" }),
            [false, false, true, false],
        ),
        (json!({ "Solid": "Empty" }), [false, false, false, true]),
        (json!("water"), [false, true, true, false]),
    ];
    for (material, expected) in cases {
        let mask = json!({ "DontReplace": { "Materials": [material] } });
        assert_eq!(
            cells.map(|existing| !replaces(&json!([]), &mask, "stone", existing)),
            expected,
            "{material}"
        );
    }
}

#[test]
fn an_import_replaces_the_whole_mask_and_may_chain_in_any_order() {
    let masks = json!([{ "ExportAs": "b", "Import": "a" }, { "ExportAs": "a", "DontPlace": set(&["sand"]) }]);
    for name in ["a", "b"] {
        let mask = json!({ "Import": name, "DontPlace": set(&["dirt"]) });
        assert_eq!(
            ["dirt", "sand"].map(|placed| replaces(&masks, &mask, placed, "air")),
            [true, false]
        );
    }
}

#[test]
fn masks_are_shared_between_inputs_and_doubtful_ones_are_warned_of() {
    let sandbox = Sandbox::new();
    let masks = json!([{ "ExportAs": "a" }, { "ExportAs": "a", "DontPlace": set(&["sand"]) }, { "ExportAs": "b" }]);
    save(&sandbox, "masks.json", json!({ "masks": masks }));
    let list = json!([
        { "pos": [0, 0, 0], "block": "sand", "mask": { "Import": "a" } },
        { "pos": [1, 0, 0], "block": "dirt", "mask": { "Import": "b", "DontPlace": set(&["dirt"]) } },
    ]);
    let export = sandbox.export_list(list, "masks.json --assets starter");
    assert_eq!(export.mesh.textures(), ["minecraft:block/dirt"]);
    assert_eq!(export.warnings(), ["bad-mask a 1", "bad-mask b 1"]);
}

#[test]
fn mistakes_in_masks_and_file_entries_are_named() {
    let masks = [
        (
            json!([{ "ExportAs": "gentle" }, { "Import": "gentel" }]),
            "did you mean `gentle`?",
        ),
        (
            json!([{ "ExportAs": "a", "Import": "b" }, { "ExportAs": "b", "Import": "a" }]),
            "b → a → b",
        ),
        (
            json!([{ "Advanced": [{ "Source": {} }] }]),
            "needs a `Source` and a `CanReplace`",
        ),
        (json!([{ "dontPlace": {} }]), "did you mean `DontPlace`?"),
        (
            json!([{ "DontPlace": { "Materials": ["a|b"] } }]),
            "cannot hold '|'",
        ),
        (json!([{ "DontPlace": ["stone"] }]), "a set such as"),
    ];
    for (masks, message) in masks {
        inspect(json!({ "masks": masks }))
            .fails(1, message)
            .says("masks[");
    }
    let entries = [
        (
            json!({ "pos": [0, 0, 0], "file": "gone.schem" }),
            "cannot open gone.schem",
        ),
        (
            json!({ "pos": [0, 0, 0], "file": "." }),
            "not a schematic or a list",
        ),
        (json!({ "file": "a" }), "needs a `pos`"),
        (
            json!({ "pos": [0, 0, 0], "file": "a", "block": "stone" }),
            "not both",
        ),
        (
            json!({ "pos": [0, 0, 0], "file": "a", "rotate": 45 }),
            "multiple of 90",
        ),
        (
            json!({ "pos": [0, 0, 0], "file": "a", "mirror": "y" }),
            "swap east and west",
        ),
        (
            json!({ "pos": [0, 0, 0], "block": "stone", "rotate": 90 }),
            "are for a `file`",
        ),
    ];
    for (entry, message) in entries {
        inspect(json!({ "blocks": [entry] }))
            .fails(1, message)
            .says("blocks[0]");
    }
}

#[test]
fn a_list_that_includes_itself_is_refused() {
    inspect(json!([{ "pos": [0, 0, 0], "file": "./list.json" }])).fails(1, "includes itself");
    let sandbox = Sandbox::new();
    save(
        &sandbox,
        "a.json",
        json!([{ "pos": [0, 0, 0], "file": "in/b.json" }]),
    );
    save(
        &sandbox,
        "in/b.json",
        json!([{ "pos": [0, 0, 0], "file": "../a.json" }]),
    );
    sandbox
        .run("inspect a.json")
        .fails(1, "a list includes itself: a.json → in/b.json → a.json");
}

#[test]
fn lists_that_double_at_every_level_are_refused() {
    let sandbox = Sandbox::new();
    save(
        &sandbox,
        "30.json",
        json!([{ "pos": [0, 0, 0], "block": "stone" }]),
    );
    for level in 0..30 {
        let entry = json!({ "pos": [0, 0, 0], "file": format!("{}.json", level + 1) });
        save(&sandbox, &format!("{level}.json"), json!([entry, entry]));
    }
    sandbox.run("inspect 0.json").fails(1, "at most");
}

#[test]
fn a_file_lands_with_its_lowest_corner_at_pos_and_only_what_it_states_replaces() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "props/é 1.schem",
        Build::new([2, 1, 1])
            .set([1, 0, 0], "dirt")
            .sponge(2)
            .gzip(),
    );
    let gap = json!([{ "pos": [50, 9, -7], "block": "air" }, { "pos": [52, 9, -7], "file": "é 1.schem" }]);
    save(&sandbox, "props/gap.json", gap);
    let list = json!([
        { "from": [13, 0, 0], "to": [18, 0, 0], "block": "stone" },
        { "pos": [14, 0, 0], "file": "props\\gap.json" },
    ]);
    save(&sandbox, "set/../list.json", list);
    let row = [13, 14, 15, 16, 17, 18].map(|x| sandbox.block_at("list.json", [x, 0, 0]));
    assert_eq!(row, ["stone", "air", "stone", "air", "dirt", "stone"]);
}

#[test]
fn props_go_into_a_world_by_their_masks_and_filters() {
    let ground = |x| Chunk::new(x, 0).fill([x * 16, 0, 0], [x * 16 + 15, 1, 15], "stone");
    let sandbox = Sandbox::with("world", World::of([ground(0), ground(1)]));
    sandbox.write(
        "post.schem",
        Build::new([2, 3, 1])
            .set([0, 0, 0], "sand")
            .set([1, 2, 0], "sand")
            .sponge(2)
            .gzip(),
    );
    let list = json!([
        { "pos": [15, 0, 0], "file": "post.schem", "mask": { "DontReplace": set(&["stone"]) } },
        { "pos": [15, 0, 5], "file": "post.schem", "where": "air,<stone" },
        { "pos": [40, 0, 0], "file": "post.schem" },
    ]);
    save(&sandbox, "props.json", list);
    let export = sandbox.export("world props.json --assets starter --origin 0,0,0");
    assert_eq!(export.report["blocks"], 2 * 512 + 1 + 1 + 2);
    assert_eq!(export.clean().textured("sand").area(), 5.0 + 5.0 + 12.0);
}

#[test]
fn named_files_are_dependencies_and_are_never_overwritten() {
    let sandbox = Sandbox::new();
    save(
        &sandbox,
        "list.json",
        json!([{ "pos": [0, 0, 0], "file": "in/b.json" }]),
    );
    save(
        &sandbox,
        "in/b.json",
        json!([{ "pos": [0, 0, 0], "file": "c.gltf" }]),
    );
    save(
        &sandbox,
        "in/c.gltf",
        json!([{ "pos": [0, 0, 0], "block": "stone" }]),
    );
    sandbox
        .export("list.json --assets starter --depfile out.d")
        .clean();
    let listed = String::from_utf8(sandbox.read("out.d")).unwrap();
    assert!(
        listed.contains("in/b.json") && listed.contains("in/c.gltf"),
        "{listed}"
    );

    let before = sandbox.read("in/b.json");
    for flags in [
        "-o in/c.gltf",
        "-o out.glb --report in/b.json",
        "-o out.glb --depfile in/b.json",
    ] {
        sandbox
            .run(&format!("export list.json --assets starter {flags}"))
            .fails(2, "this is an input");
    }
    assert_eq!(sandbox.read("in/b.json"), before);
}

#[test]
fn a_batch_runs_again_when_a_named_file_changes() {
    let sandbox = Sandbox::new();
    save(
        &sandbox,
        "set.json",
        json!([{ "pos": [0, 0, 0], "file": "in/b.json" }]),
    );
    save(
        &sandbox,
        "in/b.json",
        json!([{ "pos": [0, 0, 0], "file": "c.json" }]),
    );
    let built = |block: &str| {
        save(
            &sandbox,
            "in/c.json",
            json!([{ "pos": [0, 0, 0], "block": block }]),
        );
        sandbox
            .run("batch set.json --assets starter --out-dir dist --exclude sand")
            .succeeds();
        Mesh::read(&sandbox.path("dist/set.glb"))
            .textures()
            .concat()
    };
    assert_eq!(
        ["stone", "dirt"].map(built),
        ["minecraft:block/stone", "minecraft:block/dirt"]
    );
}

#[test]
fn the_samples_trees_do_not_cut_into_their_hillside() {
    let sandbox = Sandbox::new();
    let mut list: Json = serde_json::from_str(include_str!("../../samples/hillside.json")).unwrap();
    sandbox.write(
        "props/oak.json",
        include_str!("../../samples/props/oak.json"),
    );
    let ground = |list: &Json| {
        let found = sandbox
            .write("list.json", list.to_string())
            .inspect("list.json");
        ["stone", "dirt", "grass_block", "oak_log"]
            .map(|name| found["counts"][format!("minecraft:{name}")].as_u64())
    };
    let planted = ground(&list);
    list["blocks"]
        .as_array_mut()
        .unwrap()
        .retain(|entry| entry["file"].is_null());
    assert_eq!(planted[..3], ground(&list)[..3]);
    assert!(planted[3] > Some(4 * 6));
}
