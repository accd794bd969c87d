//! Packs that are past a limit.

use serde_json::{Value as Json, json};

use crate::fixture::image::{self, RED, raw_png};
use crate::fixture::{Files, Pack, cuboid, zip_directory};
use crate::sandbox::Sandbox;

const EXPORT: &str = "export --block demo:gear --assets none -p pack.zip -o out.glb";
const IMAGE: &str = "assets/demo/textures/block/gear.png";

fn gear() -> Pack {
    Pack::new().cube("demo:gear", image::solid(RED))
}

#[track_caller]
fn assert_warns(pack: Pack, message: &str) {
    Sandbox::with("pack.zip", pack)
        .run(EXPORT)
        .succeeds()
        .says(message);
}

/// A zip in which each of `names` inflates to `size` bytes, and states that it inflates to one.
fn understating(names: &[&str], size: usize) -> Sandbox {
    let mut zip = names
        .iter()
        .fold(Files::from(gear()), |files, name| {
            files.with(name, vec![b' '; size])
        })
        .zip();
    for name in names {
        zip_directory::set_size(&mut zip, name, 1);
    }
    let sandbox = Sandbox::new();
    sandbox.write("pack.zip", zip);
    sandbox
}

#[test]
fn large_files_are_refused_unread() {
    let sandbox = Sandbox::with("pack", gear());
    let file = std::fs::File::options()
        .write(true)
        .open(sandbox.path("pack").join(IMAGE));
    file.unwrap().set_len((256 << 20) + 1).unwrap();
    sandbox
        .run(&EXPORT.replace("pack.zip", "pack"))
        .succeeds()
        .says("256 MiB at most");
}

#[test]
fn a_file_is_not_inflated_past_its_limit_whatever_size_it_states() {
    understating(&["assets/demo/models/block/gear.json"], (8 << 20) + 1)
        .run(EXPORT)
        .succeeds()
        .says("8 MiB at most");
    understating(&["builtins/a/lib/a.json", "builtins/a/lib/b.json"], 5 << 20)
        .run(EXPORT)
        .fails(1, "builtins together");
}

#[test]
fn images_are_limited_in_pixels_and_frames() {
    assert_warns(
        gear().file(IMAGE, raw_png([8193, 8192], [8, 6, 0], &[], &[])),
        "2^26 pixels",
    );
    let column = raw_png([1, 65_537], [8, 0, 0], &[], &[0; 2 * 65_537]);
    assert_warns(
        gear()
            .file(IMAGE, column)
            .metadata("demo:block/gear", json!({ "animation": {} })),
        "65536 frames at most",
    );
}

#[test]
fn models_are_limited_in_elements_and_parents() {
    assert_warns(
        gear().shape(
            "demo:gear",
            &vec![json!({ "from": [0, 0, 0], "to": [1, 1, 1] }); 4097],
            image::solid(RED),
        ),
        "4096 elements at most",
    );
    let first = gear().block("demo:gear", json!({ "parent": "demo:0" }));
    let chain = (0..300).fold(first, |pack, index| {
        pack.model(
            &format!("demo:{index}"),
            json!({ "parent": format!("demo:{}", index + 1) }),
        )
    });
    assert_warns(chain, "parents");
}

#[test]
fn a_blockstate_cannot_multiply_a_model_without_end() {
    let pack = gear().shape(
        "demo:gear",
        &vec![cuboid([0; 3], [16; 3]); 100],
        image::solid(RED),
    );
    let variant = json!({ "model": "demo:block/gear" });
    for blockstate in [
        json!({ "variants": { "": vec![&variant; 500] } }),
        json!({ "multipart": vec![json!({ "apply": variant }); 500] }),
    ] {
        assert_warns(
            pack.clone().blockstate("demo:gear", blockstate),
            "262144 faces at most",
        );
    }
}

#[test]
fn overlays_and_filters_are_limited() {
    let many = |entry: Json| vec![entry; 1025];
    let cases = [
        (
            json!({ "overlays": { "entries": many(json!({ "directory": "a" })) } }),
            "1024 of these at most",
        ),
        (
            json!({ "filter": { "block": many(json!({ "path": "a" })) } }),
            "1024 of these at most",
        ),
        (
            json!({ "filter": { "block": [{ "path": "(a{999}){99}" }] } }),
            "size limit",
        ),
    ];
    for (manifest, message) in cases {
        assert_warns(gear().json("pack.mcmeta", manifest), message);
    }
}

#[cfg(unix)]
#[test]
fn links_cannot_make_a_pack_endless() {
    let sandbox = Sandbox::with("pack", gear());
    for depth in 0..30 {
        sandbox.write(&format!("pack/{depth}/file"), "");
        for name in ["a", "b"] {
            std::os::unix::fs::symlink(
                format!("../{}", depth + 1),
                sandbox.path(&format!("pack/{depth}/{name}")),
            )
            .unwrap();
        }
    }
    sandbox
        .run("export --block demo:gear --assets pack -o out.glb")
        .fails(1, "1024 links to folders");
}
