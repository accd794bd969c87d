//! Packs that the game reads, though they are not as they should be.

use serde_json::json;

use crate::fixture::image::{self, BLUE, RED};
use crate::fixture::{Files, Pack, zip_directory};
use crate::sandbox::{Export, Sandbox};

const IMAGE: &str = "assets/demo/textures/block/gear.png";

fn gear() -> Pack {
    Pack::new().cube("demo:gear", image::solid(RED))
}

fn export_zip(zip: Vec<u8>) -> Export {
    Sandbox::new()
        .write("pack.zip", zip)
        .export("--block demo:gear --assets none -p pack.zip")
}

#[test]
fn checksums_and_sizes_in_a_zip_are_not_heeded() {
    let files = Files::from(gear().script("lib/empty", json!({})));
    for (crc, size) in [
        (0, None),
        (7, None),
        (0, Some(0)),
        (0, Some(1)),
        (0, Some(100_000)),
        (0, Some(1 << 31)),
    ] {
        let mut zip = files.zip();
        for name in files.names() {
            zip_directory::set_crc(&mut zip, name, crc);
            if let Some(size) = size {
                zip_directory::set_size(&mut zip, name, size);
            }
        }
        assert_eq!(export_zip(zip).clean().quads[0].middle_texel(), RED);
    }
}

#[test]
fn a_zips_comment_may_look_like_its_end() {
    let plain = Files::from(gear()).zip();
    let (before_length, own_end) = (&plain[..plain.len() - 2], &plain[plain.len() - 22..]);
    let empty_end = [&b"PK\x05\x06"[..], &[0; 18]].concat();
    for comment in [
        [&empty_end, &b" and more"[..]].concat(),
        empty_end,
        own_end.into(),
        b"PK\x05\x06".into(),
    ] {
        let zip = [
            before_length,
            &(comment.len() as u16).to_le_bytes(),
            &comment,
        ]
        .concat();
        assert_eq!(export_zip(zip).clean().quads[0].middle_texel(), RED);
    }
}

const TWINS: [&str; 2] = [
    "assets/demo/textures/block/Gear.png",
    "assets/demo/textures/BLOCK/gear.png",
];

#[test]
fn of_names_that_differ_in_case_the_lower_wins_in_a_zip() {
    let blue = image::png(&image::solid(BLUE));
    for twin in TWINS {
        let files = Files::from(gear()).with(twin, blue.clone());
        for (files, root) in [
            (
                Files::default().with_folder("My Pack", files.clone()),
                "My Pack/",
            ),
            (files, ""),
        ] {
            let mut entries = Vec::from_iter(files.iter());
            for _ in 0..2 {
                entries.reverse();
                let export = export_zip(Files::zip_in_order(entries.clone()));
                assert_eq!(export.mesh.quads[0].middle_texel(), RED);
                assert_eq!(
                    export.warnings(),
                    [format!("bad-pack pack.zip/{root}{twin} 1")]
                );
            }
        }
    }
}

// Other systems cannot hold both.
#[cfg(target_os = "linux")]
#[test]
fn and_in_a_folder() {
    for twin in TWINS {
        let sandbox = Sandbox::with("pack", gear().file(twin, image::png(&image::solid(BLUE))));
        let export = sandbox.export("--block demo:gear --assets none -p pack");
        assert_eq!(export.mesh.quads[0].middle_texel(), RED);
        assert_eq!(export.warnings(), [format!("bad-pack pack/{twin} 1")]);
    }
}

#[test]
fn hidden_files_among_mods_are_passed_over() {
    let sandbox = Sandbox::with("mods/gear.jar", gear());
    sandbox.write("mods/._gear.jar", b"\0\x05\x16\x07");
    sandbox.add("mods/.old.jar", Pack::new().file(IMAGE, "no image"));
    let mesh = sandbox
        .export("--block demo:gear --assets none -p mods")
        .clean();
    assert_eq!(mesh.quads[0].middle_texel(), RED);
}

#[test]
fn of_a_key_that_is_given_twice_the_last_wins() {
    let (model, blockstate) = (
        "assets/demo/models/block/gear.json",
        "assets/demo/blockstates/gear.json",
    );
    let cases = [
        (
            model,
            r#"{"parent": "demo:block/none", "textures": {"all": "demo:block/gear"},
                "parent": "demo:block/blue", "textures": {"all": "demo:block/blue"}}"#,
        ),
        (
            model,
            r##"{"textures": {"all": "demo:block/gear", "all": "demo:block/blue"}, "elements": [{"from": "junk",
                "from": [0, 0, 0], "to": [16, 16, 16], "faces": {"up": {"texture": "#no", "texture": "#all"}}}]}"##,
        ),
        (
            blockstate,
            r#"{"variants": {"": {"model": "demo:block/gear", "model": "demo:block/blue"}}}"#,
        ),
        (
            blockstate,
            r#"{"multipart": [{"when": {"lit": "false", "lit": "true"}, "apply": {"model": "demo:block/blue"}}]}"#,
        ),
        (
            "pack.mcmeta",
            r#"{"overlays": {"entries": [{"directory": "none", "directory": "top", "formats": [0, 999]}]}}"#,
        ),
    ];
    for (path, text) in cases {
        let pack = gear()
            .cube("demo:blue", image::solid(BLUE))
            .file(path, text);
        let pack = if path == "pack.mcmeta" {
            pack.file(&format!("top/{IMAGE}"), image::png(&image::solid(BLUE)))
        } else {
            pack
        };
        let mesh = Sandbox::with("pack", pack)
            .export("--block demo:gear[lit=true] --assets none -p pack")
            .clean();
        assert_eq!(mesh.quads[0].middle_texel(), BLUE, "{text}");
    }
}
