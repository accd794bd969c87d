//! The linter finds nothing where there is nothing to find.

use super::{file, vanilla};
use crate::sandbox::Sandbox;

const VERSIONS: [&str; 4] = ["1.20.1", "1.21.4", "26.2", "26.3-snapshot-9"];
const OURS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/resourcepacks");

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn the_games_own_assets_are_clean() {
    for version in VERSIONS {
        let run = Sandbox::new().run(&format!(
            "check {} --assets none --strict --json",
            file(&format!("vanilla-{version}.zip"))
        ));
        assert_eq!(run.json()["findings"], serde_json::json!([]), "{version}");
        assert!(run.succeeds().json()["files"].as_u64() > Some(7000));
    }
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn our_packs_are_clean_on_every_version() {
    for version in VERSIONS {
        Sandbox::new()
            .run(&format!(
                "check '{OURS}/base' {} --strict",
                vanilla(version)
            ))
            .succeeds();
    }
    for (jar, version) in [
        ("morered-1.20.1-4.0.0.4", "1.20.1"),
        ("morered-21.11.2", "26.2"),
    ] {
        let below = format!(
            "{} -p {}",
            vanilla(version),
            file(&format!("packs/{jar}.zip"))
        );
        // The pack serves both eras of the mod, and each lacks some blocks of the other.
        Sandbox::new()
            .run(&format!(
                "check '{OURS}/morered' {below} --strict --allow unknown-block:morered:*"
            ))
            .succeeds();
    }
}

/// Its own fence template wants variables that only the fences of its day set.
#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn a_pack_that_breaks_newer_blocks_is_caught() {
    let line = format!(
        "check {} {}",
        file("packs/pixel-perfection-ce.zip"),
        vanilla("1.20.1")
    );
    Sandbox::new().run(&line).fails(
        1,
        "pixel-perfection-ce.zip/assets/minecraft/models/block/fence_post.json",
    );
}
