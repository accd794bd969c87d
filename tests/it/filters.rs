//! Filter strings, in `--mask`, `--exclude` and a list's `where`.

use serde_json::{Value as Json, json};

use crate::fixture::{Chunk, Pack, World, image};
use crate::sandbox::Sandbox;

/// A column of bedrock, stone and dirt, with sand east of the stone.
const CELLS: [(char, [i32; 3], &str); 4] = [
    ('B', [0, 0, 0], "bedrock"),
    ('S', [0, 1, 0], "stone"),
    ('D', [0, 2, 0], "dirt"),
    ('N', [1, 1, 0], "sand"),
];

/// Each filter, with the cells that it matches.
const EXAMPLES: [(&str, &str); 29] = [
    ("-", "BSDN"),
    ("", "BSDN"),
    ("stone|dirt", "SD"),
    ("stone,dirt", "SD"),
    ("stone;dirt", "SD"),
    ("!stone,!dirt", "BN"),
    ("!stone|dirt", "BN"),
    ("stone,!stone", ""),
    (">air", "DN"),
    ("!>air", "BS"),
    ("stone,<bedrock", "S"),
    ("stone|dirt,>air,<bedrock", ""),
    ("stone,>air;dirt,>air", "D"),
    ("stone,>dirt;sand,>air", "SN"),
    ("stone,>air;sand,>dirt", "SN"),
    ("+esand", "S"),
    ("~sand", "S"),
    ("!~sand", "BDN"),
    ("~sand,~stone", "SN"),
    ("^sand", "BSD"),
    ("%xysand", "BD"),
    ("%xzsand", ""),
    ("%zysand", ""),
    ("+wstone", "N"),
    ("+nstone", ""),
    ("+sair", "BSDN"),
    (" ! > Empty ", "BS"),
    ("Minecraft:STONE", "S"),
    ("s*", "SN"),
];

fn column() -> Vec<Json> {
    CELLS
        .map(|(_, pos, block)| json!({ "pos": pos, "block": block }))
        .into()
}

/// The cells of the column that an export with these flags draws.
fn drawn(flags: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("column.json", json!(column()).to_string());
    let line = format!("column.json --assets starter {flags}");
    if sandbox
        .run(&format!("export {line} -o probe.obj"))
        .stderr
        .contains("--exclude leave no blocks")
    {
        return String::new();
    }
    let mesh = sandbox.export(&line).clean();
    CELLS
        .iter()
        .filter(|(.., block)| !mesh.textured(block).quads.is_empty())
        .map(|cell| cell.0)
        .collect()
}

#[test]
fn a_mask_keeps_what_matches() {
    for (filter, expected) in EXAMPLES {
        assert_eq!(drawn(&format!("--mask '{filter}'")), expected, "{filter}");
    }
}

#[test]
fn an_entry_applies_where_its_filter_matches() {
    for (filter, expected) in EXAMPLES {
        let mut list = column();
        list.push(json!({ "from": [0, 0, 0], "to": [1, 2, 0], "block": "glass", "where": filter }));
        let counts = &Sandbox::new()
            .write("list.json", json!(list).to_string())
            .inspect("list.json")["counts"];
        let replaced = CELLS
            .iter()
            .filter(|(.., block)| counts[format!("minecraft:{block}")].is_null());
        assert_eq!(
            replaced.map(|cell| cell.0).collect::<String>(),
            expected,
            "{filter}"
        );
    }
}

#[test]
fn any_mask_keeps_and_any_exclusion_drops() {
    assert_eq!(drawn("--mask stone,>dirt --mask sand"), "SN");
    assert_eq!(drawn("--exclude >air --exclude bedrock"), "S");
    assert_eq!(drawn("--mask !bedrock --exclude ~stone"), "SD");
}

#[test]
fn the_selection_is_the_box_unless_another_is_given() {
    assert_eq!(drawn("--mask # --from 0,1,0 --to 0,2,0"), "SD");
    assert_eq!(drawn("--mask !# --from 0,1,0 --to 0,2,0"), "");
    assert_eq!(
        drawn("--mask # --select-from 0,1,0 --select-to 0,2,0"),
        "SD"
    );
    assert_eq!(
        drawn("--exclude #,stone|sand --select-from 1,-5 --select-to 9,5"),
        "BSD"
    );
}

#[test]
fn neighbours_are_read_unmasked_and_outside_the_box() {
    assert_eq!(drawn("--mask +esand --from 0,0,0 --to 0,2,0"), "S");
    assert_eq!(drawn("--mask >air --exclude dirt"), "N");
}

#[test]
fn neighbours_are_read_across_the_chunks_of_a_world_and_a_missing_one_is_air() {
    let chunks = [
        Chunk::new(0, 0)
            .set([15, 15, 15], "stone")
            .set([0, 15, 0], "dirt"),
        Chunk::of_block([16, 16, 16], "sand"),
    ];
    let sandbox = Sandbox::with("world", World::of(chunks));
    let textures = |filter| {
        sandbox
            .export(&format!("world --assets starter --mask {filter}"))
            .clean()
            .textures()
            .join(" ")
    };
    assert_eq!(textures("^sand"), "minecraft:block/stone");
    assert_eq!(textures("^stone"), "minecraft:block/sand");
    assert_eq!(textures("dirt,+wair,+nair"), "minecraft:block/dirt");
}

#[test]
fn names_take_properties_and_water_is_also_in_what_it_soaks() {
    let blocks = "--block oak_log[axis=x] --block oak_log --block oak_slab[waterlogged=true] --block water --block kelp";
    let kept = |filter| {
        Sandbox::new()
            .export(&format!("{blocks} --assets starter --mask {filter}"))
            .report["blocks"]
            .clone()
    };
    assert_eq!(kept("oak_log"), 2);
    assert_eq!(
        kept("*_log[axis=X]|oak_slab[type=bottom,waterlogged=true]"),
        2
    );
    assert_eq!(kept("water"), 3);
    assert_eq!(kept("water[level=0]"), 1);
}

#[test]
fn a_masked_block_takes_its_faces_with_it_and_uncovers_its_neighbours() {
    let list = json!([{ "from": [0, 0, 0], "to": [19, 3, 19], "block": "stone" }]);
    let export = Sandbox::new().export_list(list, "--assets starter --mask !air,>air");
    assert_eq!(export.report["blocks"], 400);
    assert_eq!(
        (export.mesh.bounds(), export.mesh.area()),
        ([[0.0, 3.0, 0.0], [20.0, 4.0, 20.0]], 880.0)
    );
}

#[test]
fn an_entry_sees_the_entries_before_it_in_other_chunks_but_not_itself() {
    let spread = json!({ "from": [-40, 0, -40], "to": [40, 0, 40], "block": "moss_block", "where": "~moss_block" });
    let mut list = vec![json!({ "pos": [14, 0, -2], "block": "moss_block" })];
    list.extend(std::iter::repeat_n(spread, 20));
    // All the cells within 20 steps.
    assert_eq!(
        Sandbox::new()
            .write("list.json", json!(list).to_string())
            .inspect("list.json")["blocks"],
        841
    );
}

#[test]
fn a_chain_of_entries_without_end_is_refused() {
    let spread = json!({ "from": [-500, 0, -500], "to": [500, 0, 500], "block": "moss_block", "where": "~moss_block" });
    Sandbox::new()
        .write("list.json", json!(vec![spread; 200]).to_string())
        .run("inspect list.json --at 0,0,0")
        .fails(1, "too many entries");
}

#[test]
fn a_mistake_points_at_its_column() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("export --block stone -o out.glb --mask stone,>!air");
    run.fails(2, "column 8")
        .says("| stone,>!air\n   |        ^^^^");
    sandbox.write(
        "list.json",
        r#"[{"pos": [0, 0, 0], "block": "stone", "where": "dirt,+x"}]"#,
    );
    sandbox
        .run("inspect list.json")
        .fails(1, "unknown prefix")
        .says("column 6")
        .says("[0].where");
}

#[test]
fn an_unknown_name_suggests_the_nearest_and_is_not_air() {
    let sandbox = Sandbox::with(
        "pack",
        Pack::new().cube("demo:gear", image::solid(image::RED)),
    );
    let export = sandbox.export(
        "--block stone --assets starter -p pack --exclude >stnoe|demo:gaer|demo:g*|other:*",
    );
    assert_eq!(
        export.warnings(),
        [
            "unknown-block demo:gaer 1",
            "unknown-block minecraft:stnoe 1",
            "unknown-block other:* 1"
        ]
    );
    let message = |index: usize| {
        export.report["warnings"][index]["message"]
            .as_str()
            .unwrap()
    };
    assert!(
        message(0).contains("did you mean `demo:gear`?")
            && message(1).contains("did you mean `stone`?")
    );
    assert!(message(0).contains("--exclude"));
}
