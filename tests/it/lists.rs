//! Block lists, as people and scripts write them.

use serde_json::{Value as Json, json};

use crate::sandbox::{Run, Sandbox};

fn inspect(list: impl AsRef<[u8]>, flags: &str) -> Json {
    Sandbox::new()
        .write("list.json", list)
        .inspect(&format!("list.json {flags}"))
}

fn first_block(entry: Json) -> Json {
    inspect(json!([entry]).to_string(), "--at 0,0,0")
}

fn export(list: &str) -> Run {
    Sandbox::new()
        .write("list.json", list)
        .run("export list.json --assets starter -o out.glb")
}

#[test]
fn a_file_standard_input_and_the_block_flag_give_the_same_bytes() {
    let list = r#"[{"pos": [0, 0, 0], "block": "oak_stairs[facing=east]"}, {"pos": [2, 0, 0], "block": "glass"}]"#;
    let sandbox = Sandbox::new();
    sandbox
        .write("list.txt", list)
        .export("list.txt --assets starter -o file.glb")
        .clean();
    sandbox
        .run_with("export - --assets starter -o piped.glb", |command| {
            command.write_stdin(list)
        })
        .succeeds();
    sandbox
        .export("--block oak_stairs[facing=east] --block glass --assets starter -o flags.glb")
        .clean();
    assert!(sandbox.read("file.glb") == sandbox.read("piped.glb"));
    assert!(sandbox.read("file.glb") == sandbox.read("flags.glb"));
}

#[test]
fn entries_apply_in_order_and_corners_come_in_any() {
    let list = json!([
        { "from": [3, 1, -2], "to": [0, 0, 0], "block": "stone" },
        { "pos": [0, 0, 0], "block": "dirt" },
        { "from": [3, 0, -2], "to": [3, 1, 0], "block": "air" },
    ]);
    let found = inspect(list.to_string(), "");
    assert_eq!(found["kind"], "list");
    assert_eq!(
        found["counts"],
        json!({ "minecraft:dirt": 1, "minecraft:stone": 17 })
    );
    assert_eq!(found["bounds"], json!([[0, 0, -2], [2, 1, 0]]));
}

#[test]
fn a_later_list_is_placed_over_an_earlier_one() {
    let sandbox = Sandbox::new();
    sandbox.write("props.json", r#"[{"pos": [1, 0, 0], "block": "dirt"}]"#);
    let list = json!([{ "from": [0, 0, 0], "to": [1, 0, 0], "block": "stone" }]);
    let mesh = sandbox
        .export_list(list, "props.json --assets starter")
        .clean();
    assert_eq!(
        [mesh.textured("stone").area(), mesh.textured("dirt").area()],
        [5.0, 5.0]
    );
}

#[test]
fn editors_marks_comments_and_trailing_commas_are_accepted() {
    let typed = "\u{feff}{\r\n // floor\r\n \"$schema\": \"x\", comment: \"y\", blocks: [{\"pos\": [1.0, 2, 3], /* é */ \"block\": \" Stone \",},],\r\n}\r\n";
    let utf16: Vec<_> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let plain = inspect(r#"[{"pos": [1, 2, 3], "block": "minecraft:stone"}]"#, "");
    assert_eq!(plain["blocks"], 1);
    assert_eq!(inspect(typed, ""), plain);
    assert_eq!(inspect(utf16, ""), plain);
}

#[test]
fn missing_properties_take_the_games_defaults() {
    let block = first_block(json!({ "pos": [0, 0, 0], "block": "oak_stairs[ half = top ]" }));
    assert_eq!(
        block["block"],
        "minecraft:oak_stairs[facing=north,half=top,shape=straight,waterlogged=false]"
    );
}

#[test]
fn properties_may_be_json_values_and_override_the_brackets() {
    let entry = json!({ "pos": [0, 0, 0], "block": "oak_sign[rotation=1]", "properties": { "rotation": 4, "waterlogged": true } });
    assert_eq!(
        first_block(entry)["properties"],
        json!({ "rotation": "4", "waterlogged": "true" })
    );
}

#[test]
fn data_may_be_json_or_snbt_in_either_place() {
    let entries = [
        json!({ "pos": [0, 0, 0], "block": "demo:safe", "data": { "Lock": "a b", "Items": [{ "count": 3 }] } }),
        json!({ "pos": [0, 0, 0], "block": "demo:safe", "data": "{Lock: 'a b', Items: [{count: 3b}]}" }),
        json!({ "pos": [0, 0, 0], "block": "demo:safe[]{Lock:\"a b\",Items:[{count:3}]}" }),
    ];
    for entry in entries {
        let data = &first_block(entry)["data"];
        assert_eq!(
            [&data["Lock"], &data["Items"]],
            [&json!("a b"), &json!([{ "count": 3 }])]
        );
    }
}

#[test]
fn replacing_a_block_drops_its_data() {
    let list = json!([{ "from": [0, 0, 0], "to": [2, 0, 0], "block": "chest{Lock:a}" }, { "pos": [1, 0, 0], "block": "stone" }]);
    assert_eq!(inspect(list.to_string(), "")["block_entities"], 2);
}

#[test]
fn entities_are_read() {
    let list = json!({ "entities": [{ "id": "armor_stand", "pos": [4.5, 1, -40.5], "rotation": [90, 0], "data": { "ShowArms": 1 } }] });
    assert_eq!(
        inspect(list.to_string(), "")["entity_counts"],
        json!({ "minecraft:armor_stand": 1 })
    );
}

#[test]
fn an_unknown_key_suggests_the_nearest() {
    export(r#"{"blokcs": []}"#)
        .fails(1, "unknown key `blokcs`")
        .says("did you mean `blocks`?");
    export(r#"[{"position": [0, 0, 0], "block": "stone"}]"#).fails(1, "did you mean `pos`?");
    export(r#"{"entities": [{"id": "pig", "pos": [0, 0, 0], "rotaton": [0, 0]}]}"#)
        .fails(1, "did you mean `rotation`?");
}

#[test]
fn an_impossible_value_lists_the_possible_ones_and_names_its_entry() {
    export(r#"{"blocks": [{"pos": [0, 0, 0], "block": "stone"}, {"pos": [0, 0, 0], "block": "oak_log[axis=w]"}]}"#)
        .fails(1, "it is one of x, y, z")
        .says("blocks[1]");
}

#[test]
fn malformed_json_is_shown_with_its_line_and_column() {
    export("[\n  {\"pos\": [0, 0, 0], \"block\" \"stone\"}\n]")
        .fails(1, "list.json:2:30")
        .says("^");
}

#[test]
fn other_mistakes_are_named() {
    let cases = [
        ("", "empty"),
        ("3", "a block list"),
        (r#"{"version": 2}"#, "version 2"),
        (
            r#"[{"block": "stone"}]"#,
            "either `pos`, or both `from` and `to`",
        ),
        (
            r#"[{"pos": [0, 0, 0], "to": [1, 1, 1], "block": "stone"}]"#,
            "either `pos`",
        ),
        (
            r#"[{"pos": [0, 0.5, 0], "block": "stone"}]"#,
            "three whole numbers",
        ),
        (
            r#"[{"pos": [0, 0], "block": "stone"}]"#,
            "three whole numbers",
        ),
        (
            r#"[{"pos": [0, 1e12, 0], "block": "stone"}]"#,
            "out of range",
        ),
        (r#"[{"pos": [0, 0, 0]}]"#, "needs a `block`"),
        (
            r#"[{"pos": [0, 0, 0], "block": "oak_log[axis=x"}]"#,
            "expected `]`",
        ),
        (
            r#"[{"pos": [0, 0, 0], "block": "chest", "data": 3}]"#,
            "`data`",
        ),
        (
            r#"[{"from": [0, 0, 0], "to": [9000000, 0, 9000000], "block": "stone"}]"#,
            "limit",
        ),
        (r#"{"entities": [{"id": "pig"}]}"#, "`pos`"),
    ];
    for (list, message) in cases {
        export(list).fails(1, message).says("list.json");
    }
}

#[test]
fn the_schema_names_exactly_the_keys_that_are_read() {
    let schema: Json = serde_json::from_str(include_str!("../../docs/list.schema.json")).unwrap();
    let places = [
        ("list", r#"{"?": 0}"#),
        ("entry", r#"[{"?": 0}]"#),
        ("entity", r#"{"entities": [{"?": 0}]}"#),
        ("mask", r#"{"masks": [{"?": 0}]}"#),
        ("rule", r#"{"masks": [{"Advanced": [{"?": 0}]}]}"#),
        ("materials", r#"{"masks": [{"DontPlace": {"?": 0}}]}"#),
    ];
    for (definition, list) in places {
        let keys = schema["$defs"][definition]["properties"]
            .as_object()
            .unwrap()
            .keys();
        let keys: Vec<_> = keys
            .map(String::as_str)
            .filter(|key| !["$schema", "comment"].contains(key))
            .collect();
        export(list).fails(1, &format!("(the keys here are {})", keys.join(", ")));
    }
}
