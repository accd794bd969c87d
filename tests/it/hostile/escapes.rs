//! Nothing in a pack reads outside it, writes outside the output's folder, or is more than text.

use serde_json::json;

use crate::fixture::image::{self, RED};
use crate::fixture::{Files, Pack, cuboid};
use crate::sandbox::Sandbox;

const NAMES: [&str; 7] = [
    "../../../../../../escaped",
    "/escaped",
    r"..\..\escaped",
    "a\nmtllib escaped\r\nv 9 9 9",
    "a #b -bm 2 \\",
    "a\u{1b}]0;title\u{7}\u{9b}2j\u{202e}\u{2028}b",
    "a\"}],%2e%2e?\0",
];

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_within_its_pack() {
    let cases = [
        ("textures/block/gear.png", "pack/art/gear.png", true),
        ("textures/block", "pack/art", true),
        ("textures/block/gear.png", "outside/gear.png", false),
        ("textures/block", "outside", false),
        ("textures/block/gear.png", "pack/.git/gear.png", false),
    ];
    for (link, target, is_followed) in cases {
        let model = json!({ "textures": { "all": "demo:block/gear" }, "elements": [cuboid([0; 3], [16; 3])] });
        let sandbox = Sandbox::with("pack", Pack::new().block("demo:gear", model));
        for folder in ["pack/art", "pack/.git", "outside"] {
            sandbox.write(
                &format!("{folder}/gear.png"),
                image::png(&image::solid(RED)),
            );
        }
        let link = format!("pack/assets/demo/{link}");
        std::fs::create_dir_all(sandbox.path(&link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(&link)).unwrap();
        let refused = [
            format!("bad-pack {link} 1"),
            "missing-texture demo:block/gear 1".into(),
        ];
        let warnings = sandbox.export("--block demo:gear --assets pack").warnings();
        assert_eq!(
            warnings,
            if is_followed { &[][..] } else { &refused },
            "{target}"
        );
    }
}

#[test]
fn no_kind_of_reference_leads_out_of_a_pack() {
    let sandbox = Sandbox::new();
    sandbox
        .write("secret.json", "SECRET")
        .write("secret.png", image::png(&image::solid(RED)));
    let absolute = sandbox.path("secret").display().to_string();
    for path in [
        "demo:../../../../secret",
        "..:../../secret",
        "../secret",
        &absolute,
    ] {
        let part = json!({ "texture": format!("{path}.png"), "x": 0, "y": 0 });
        let pack = Pack::new()
            .blockstate("demo:a", json!({ "variants": { "": { "model": path } } }))
            .block("demo:b", json!({ "parent": path }))
            .cube("demo:c", image::solid(image::BLUE))
            .json(
                "assets/demo/textures/block/c.png.moremcmeta",
                json!({ "animation": { "parts": [part] } }),
            )
            .script("blockstates/d", json!({ "include": [path] }))
            .json(
                "pack.mcmeta",
                json!({ "overlays": { "entries": [{ "directory": "..", "formats": [0, 999] }] } }),
            );
        let run = sandbox
            .add("pack", pack)
            .run("export --block demo:a --block demo:b --block demo:c --assets pack -o out.glb");
        run.succeeds()
            .says("no pack has the model")
            .says("no pack has the image")
            .says("no readable file");
        assert!(!run.stderr.contains("SECRET"), "{}", run.stderr);
    }
}

#[test]
fn a_textures_name_stays_in_the_output_folder_and_on_its_line() {
    for name in NAMES {
        // An atlas can give a sprite any name, even one that no file may have.
        let sprite = format!("demo:{name}");
        let source = json!({ "type": "single", "resource": "demo:plain", "sprite": sprite });
        let pack = Pack::new()
            .block(
                "demo:gear",
                json!({ "textures": { "all": sprite }, "elements": [cuboid([0; 3], [16; 3])] }),
            )
            .texture("demo:plain", image::solid(RED))
            .json(
                "assets/minecraft/atlases/blocks.json",
                json!({ "sources": [source] }),
            );
        let sandbox = Sandbox::with("pack.zip", Files::from(pack).with("../escaped", ""));
        for format in ["glb", "gltf", "obj"] {
            let mesh = sandbox
                .export(&format!(
                    "--block demo:gear --assets pack.zip -o a/b/out.{format}"
                ))
                .clean();
            assert_eq!(
                (mesh.area(), mesh.quads[0].middle_texel()),
                (6.0, RED),
                "{name:?}"
            );
        }
        let files = sandbox.files(".");
        assert_eq!(files.names().len(), 7, "{files:?}");
        for (path, bytes) in files.iter().filter(|(path, _)| *path != "pack.zip") {
            let file = path
                .strip_prefix("a/b/")
                .expect(path)
                .trim_start_matches("textures/");
            assert!(
                file.chars()
                    .all(|letter| letter.is_alphanumeric() || "-_.".contains(letter)),
                "{path}"
            );
            for line in String::from_utf8_lossy(bytes)
                .lines()
                .filter(|line| line.contains("demo:"))
            {
                let is_one_name = matches!(line.split_whitespace().collect::<Vec<_>>()[..], ["usemtl" | "newmtl", name] if !name.contains(['#', '\\']));
                assert!(
                    is_one_name || !path.ends_with(".obj") && !path.ends_with(".mtl"),
                    "{line}"
                );
            }
        }
    }
}

#[test]
fn no_name_steers_the_terminal() {
    let name = format!("demo:{}\nerror: forged", NAMES[5]);
    let list = json!({ "biome": name, "blocks": [{ "pos": [0, 0, 0], "block": "demo:gear", "properties": { &name: name }, "data": { &name: name } }], "entities": [{ "id": name, "pos": [0, 0, 0] }] });
    let pack = Pack::game(&name, 4189, json!(46))
        .block(
            "demo:gear",
            json!({ "textures": { "all": name }, "elements": [cuboid([0; 3], [16; 3])] }),
        )
        .file(
            &format!("builtins/demo/lib/{name}.json"),
            format!("{{{name}"),
        );
    let sandbox = Sandbox::with("pack.zip", pack);
    sandbox.write("list.json", list.to_string());
    for line in [
        "export list.json --assets pack.zip -o out.glb -v",
        "inspect list.json",
        "inspect list.json --at 0,0,0",
    ] {
        let run = sandbox.run_with(line, |command| command.env("CLICOLOR_FORCE", "1"));
        let shown = format!("{}{}", run.succeeds().stdout, run.stderr);
        assert!(
            shown.contains("forged") && !shown.contains("\nerror") && !shown.contains("\u{1b}]"),
            "{shown}"
        );
        assert!(
            !shown.contains(['\u{7}', '\u{9b}', '\u{202e}', '\u{2028}']),
            "{shown:?}"
        );
    }
}

#[test]
fn a_message_does_not_repeat_all_of_a_very_long_name() {
    let list = json!([{ "pos": [0, 0, 0], "block": "a".repeat(100_000) }]);
    let run = Sandbox::new()
        .write("list.json", list.to_string())
        .run("export list.json --assets starter -o out.glb");
    assert!(run.succeeds().says("a…a").stderr.len() < 5000);
}
