//! Faults in blockstates, models, items, textures, metadata and settings.

use serde_json::json;

use super::{assert_finds, findings, gear, listed};

use crate::fixture::{Pack, cuboid, image};
use crate::sandbox::Sandbox;

#[test]
fn each_kind_of_file_must_parse() {
    assert_finds(gear(), &[], "");
    let cases = [
        (
            "assets/demo/blockstates/gear.json",
            "bad-model blockstates/gear.json",
        ),
        (
            "assets/demo/models/block/gear.json",
            "bad-model block/gear.json",
        ),
        ("assets/demo/items/gear.json", "bad-model items/gear.json"),
        (
            "assets/demo/textures/block/gear.png",
            "missing-texture block/gear.png",
        ),
        (
            "assets/demo/textures/gui/unused.png",
            "missing-texture gui/unused.png",
        ),
        (
            "assets/demo/textures/block/gear.png.mcmeta",
            "bad-metadata block/gear.png.mcmeta",
        ),
        (
            "assets/demo/textures/block/gear.png.moremcmeta",
            "bad-metadata block/gear.png.moremcmeta",
        ),
        (
            "assets/demo/optifine/anim/gear.properties",
            "bad-metadata anim/gear.properties",
        ),
        ("assets/demo/font/tiny.json", "bad-pack font/tiny.json"),
        (
            "assets/minecraft/atlases/blocks.json",
            "bad-pack atlases/blocks.json",
        ),
        (
            "data/demo/tags/block/gears.json",
            "bad-pack block/gears.json",
        ),
        ("builtins/demo/lib/box.json", "bad-builtin lib/box.json"),
        (
            "miex_block_tints.json",
            "bad-pack pack/miex_block_tints.json",
        ),
        ("pack.mcmeta", "bad-pack pack/pack.mcmeta"),
    ];
    for (path, finding) in cases {
        assert_finds(gear().file(path, "{"), &[&format!("error {finding}")], path);
    }
}

#[test]
fn something_missing_is_blamed_on_each_file_that_names_it() {
    let shows = json!({ "variants": { "": [{ "model": "demo:block/gear" }, { "model": "demo:block/gone" }] } });
    let pack = gear()
        .blockstate("demo:a", shows.clone())
        .blockstate("demo:b", shows);
    assert_finds(
        pack,
        &[
            "error bad-model blockstates/a.json",
            "error bad-model blockstates/b.json",
        ],
        "no pack has the model demo:block/gone",
    );

    let pack = gear()
        .model(
            "demo:block/rusty",
            json!({ "parent": "demo:block/gear", "textures": { "all": "demo:block/gone" } }),
        )
        .block("demo:cog", json!({ "parent": "demo:block/rusty" }));
    assert_finds(
        pack,
        &["error missing-texture block/rusty.json"],
        "no pack has the texture demo:block/gone",
    );
    assert_finds(
        gear().block("demo:cog", json!({ "parent": "demo:block/gone" })),
        &["error bad-model block/cog.json"],
        "at parent",
    );
}

#[test]
fn a_missing_texture_that_nothing_draws_is_only_a_warning() {
    let model = |variable: &str| json!({ "parent": "demo:block/gear", "textures": { variable: "demo:block/gone" } });
    assert_finds(
        gear().model("demo:block/cog", model("spare")),
        &["warning missing-texture block/cog.json"],
        "",
    );
    assert_finds(
        gear().model("demo:block/cog", model("all")),
        &["error missing-texture block/cog.json"],
        "",
    );
    let child = json!({ "parent": "demo:block/cog", "textures": { "all": "demo:block/gear" } });
    assert_finds(
        gear()
            .model("demo:block/cog", model("all"))
            .block("demo:axle", child),
        &["warning missing-texture block/cog.json"],
        "",
    );
}

#[test]
fn cycles_are_errors() {
    let pack = gear()
        .model("demo:block/a", json!({ "parent": "demo:block/b" }))
        .model("demo:block/b", json!({ "parent": "demo:block/a" }));
    assert_finds(
        pack,
        &[
            "error bad-model block/a.json",
            "error bad-model block/b.json",
        ],
        "demo:block/a → demo:block/b → demo:block/a",
    );
    let pack = gear().model(
        "demo:block/a",
        json!({ "textures": { "x": "#y", "y": "#x" } }),
    );
    assert_finds(pack, &["error bad-model block/a.json"], "#x → #y → #x");
}

#[test]
fn a_template_may_leave_variables_unset_until_some_pack_shows_it() {
    let template =
        json!({ "textures": { "particle": "#particle" }, "elements": [cuboid([0; 3], [16; 3])] });
    let pack = listed().model("demo:block/gear", template.clone());
    assert_finds(pack.clone(), &[], "");
    assert_finds(
        listed().block("demo:gear", template.clone()),
        &["error missing-texture block/gear.json"],
        "`#all` is never set",
    );
    assert_finds(
        listed().model("demo:item/gear", template),
        &["error missing-texture item/gear.json"],
        "`#all` is never set",
    );
    let run = Sandbox::with("pack", pack)
        .add("game", gear())
        .run("check pack --assets game --json");
    assert_eq!(findings(&run), ["error missing-texture block/gear.json"]);
}

#[test]
fn a_blockstate_must_cover_its_blocks_states() {
    let variants = |keys: &[&str]| json!({ "variants": serde_json::Map::from_iter(keys.iter().map(|key| (key.to_string(), json!({ "model": "demo:block/gear" })))) });
    assert_finds(
        gear().blockstate("oak_log", variants(&["axis=x", "axis=y", "axis=z"])),
        &[],
        "",
    );
    assert_finds(
        gear().blockstate("oak_log", variants(&["axis=x", "axis=y", "axis=w"])),
        &[
            "warning bad-model blockstates/oak_log.json",
            "error bad-model blockstates/oak_log.json",
        ],
        "no variant matches minecraft:oak_log[axis=z]",
    );
    assert_finds(
        gear().blockstate("demo:lamp", variants(&["lit=true"])),
        &["error bad-model blockstates/lamp.json"],
        "demo:lamp[lit=false]",
    );
}

#[test]
fn every_branch_of_an_item_is_followed() {
    let model = |id: &str| json!({ "type": "model", "model": id });
    let select = json!({ "type": "select", "cases": [{ "when": "x", "model": model("demo:item/gone") }], "fallback": model("demo:block/gear") });
    let definition = json!({ "model": { "type": "condition", "on_true": select, "on_false": model("demo:block/gear") } });
    assert_finds(
        gear().json("assets/demo/items/gear.json", definition),
        &["error bad-model items/gear.json"],
        "demo:item/gone",
    );
    let older =
        json!({ "overrides": [{ "predicate": { "damage": 1 }, "model": "demo:item/gone" }] });
    assert_finds(
        gear().model("demo:item/gear", older),
        &["error bad-model item/gear.json"],
        "demo:item/gone",
    );
}

#[test]
fn metadata_is_applied_to_its_image() {
    let pack = gear().metadata(
        "demo:block/gear",
        json!({ "animation": { "frames": [0, 7] } }),
    );
    assert_finds(pack, &["warning bad-metadata block/gear.png.mcmeta"], "7");
    let pack = gear().texture("demo:block/lamp", image::solid(image::RED));
    let overlay = json!({ "overlay": { "texture": "demo:block/gone" } });
    assert_finds(
        pack.json("assets/demo/textures/block/lamp.png.moremcmeta", overlay),
        &["error missing-texture block/lamp.png.moremcmeta"],
        "gone",
    );
}

#[test]
fn a_loader_that_no_pack_describes_is_a_warning() {
    let pack = gear().block(
        "demo:cog",
        json!({ "parent": "demo:block/gear", "loader": "demo:spin" }),
    );
    assert_finds(
        pack,
        &["warning unknown-loader blockstates/cog.json"],
        "demo:spin",
    );
}

#[test]
fn what_the_game_would_ignore_or_refuse_in_a_model_is_doubted() {
    let mut element = crate::fixture::cuboid([0; 3], [16; 3]);
    element["faces"]["down"]["cullface"] = "dwon".into();
    let pack = gear().shape(
        "demo:gear",
        &[element],
        crate::fixture::image::solid([255; 4]),
    );
    assert_finds(pack, &["warning misspelling block/gear.json"], "`down`");
    let turned = json!({ "variants": { "": { "model": "demo:block/gear", "y": 45 } } });
    assert_finds(
        gear().blockstate("demo:gear", turned),
        &["warning bad-model blockstates/gear.json"],
        "90°",
    );
}

#[test]
fn what_the_game_would_refuse_is_a_warning() {
    let unlisted = Pack::new().cube("demo:gear", image::solid(image::RED));
    assert_finds(
        unlisted,
        &["warning bad-pack pack/pack.mcmeta"],
        "will not list",
    );
    let commented = gear().file(
        "assets/demo/models/block/cog.json",
        "{ // a note\n\"parent\": \"demo:block/gear\" }",
    );
    assert_finds(
        commented,
        &["warning loose-json block/cog.json"],
        "cog.json:1",
    );
}

#[test]
fn a_texture_whose_name_is_a_slip_or_an_old_one_is_told_its_name() {
    for (given, meant) in [
        ("block/stoen", "stone"),
        ("blocks/stone", "stone"),
        ("block/planks_oak", "oak_planks"),
    ] {
        let sandbox = Sandbox::with("pack", listed().texture(given, image::solid(image::RED)));
        let run = sandbox.run("check pack --assets starter --strict");
        run.fails(1, &format!("did you mean minecraft:block/{meant}?"));
    }
}

#[test]
fn files_with_one_cause_are_shown_together() {
    let orphan = |pack: Pack, index| {
        pack.block(
            &format!("demo:b{index}"),
            json!({ "parent": "demo:block/gone" }),
        )
    };
    let run = Sandbox::with("pack", (0..20).fold(gear(), orphan)).run("check pack --assets none");
    assert_eq!(
        run.fails(1, "and 19 other places")
            .stderr
            .matches("error[")
            .count(),
        1,
        "{}",
        run.stderr
    );
}

#[test]
fn overrides_count_only_where_the_game_reads_them() {
    let overrides = json!([{ "predicate": { "custom_model_data": 1 }, "model": "demo:item/gone" }]);
    let pack = gear().block(
        "demo:cog",
        json!({ "parent": "demo:block/gear", "overrides": overrides }),
    );
    let check = |game: Pack| {
        let game = game.cube("stone", image::solid(image::RED));
        let sandbox = Sandbox::with("pack", pack.clone());
        findings(
            &sandbox
                .add("game.jar", game)
                .run("check pack --assets game.jar --json"),
        )
    };
    assert_eq!(
        check(Pack::game("1.21.3", 4082, json!(42))),
        ["error bad-model block/cog.json"]
    );
    assert_eq!(check(Pack::game("1.21.4", 4189, json!(46))), [""; 0]);
}

#[test]
fn a_missing_texture_that_an_atlas_recolours_is_one_finding() {
    let source = json!({
        "type": "paletted_permutations",
        "textures": ["demo:block/gone"],
        "palette_key": "demo:block/gear",
        "permutations": { "red": "demo:block/gear", "blue": "demo:block/gear" },
    });
    let model =
        |sprite: &str| json!({ "parent": "demo:block/gear", "textures": { "all": sprite } });
    let pack = gear()
        .json(
            "assets/minecraft/atlases/blocks.json",
            json!({ "sources": [source] }),
        )
        .block("demo:red", model("demo:block/gone_red"))
        .block("demo:blue", model("demo:block/gone_blue"));
    assert_finds(
        pack,
        &["error missing-texture atlases/blocks.json"],
        "the texture demo:block/gone,",
    );
}

#[test]
fn a_renamed_block_is_suggested_before_a_near_spelling() {
    let mut game = Pack::game("26.2", 4903, json!(88));
    for id in ["block/glass", "block/short_grass", "block/dirt_path_top"] {
        game = game.texture(id, image::solid(image::RED));
    }
    for (given, meant) in [
        ("block/grass", "short_grass"),
        ("block/grass_path_top", "dirt_path_top"),
    ] {
        let sandbox = Sandbox::with("pack", listed().texture(given, image::solid(image::RED)));
        let run = sandbox
            .add("game.jar", game.clone())
            .run("check pack --assets game.jar --strict");
        run.fails(1, &format!("did you mean minecraft:block/{meant}?"));
    }
}
