//! Turning real blocks and schematics, and masking real terrain.

use serde_json::json;

use super::{file, path, vanilla};
use crate::sandbox::Sandbox;
use crate::turning::{
    assert_entities_turn_as_their_mesh, assert_turns_as_its_mesh, directional_blocks,
};

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn the_games_blocks_and_entities_turn_as_their_mesh() {
    for version in ["1.21.4", "26.2"] {
        assert_turns_as_its_mesh(&directional_blocks(), &vanilla(version));
        assert_entities_turn_as_their_mesh("oak_stairs", "sea", &vanilla(version));
    }
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn a_mods_plates_and_wires_turn_as_their_mesh() {
    let mut blocks = Vec::new();
    for side in ["down", "up", "north", "east"] {
        blocks.extend((0..4).map(|turn| format!("morered:diode[facing={side},rotation={turn}]")));
    }
    // A floor, with lines to the north and west.
    blocks.push(format!(
        "morered:red_alloy_wire[down=true,transform=identity]{{id:'morered:powered_wire',connections:{}}}",
        1 | 1 << 6 | 1 << 8
    ));
    assert_turns_as_its_mesh(
        &blocks,
        &format!(
            "{} -p {}",
            vanilla("26.2"),
            file("packs/morered-21.11.2.zip")
        ),
    );
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn real_schematics_are_unchanged_by_four_turns() {
    for name in [
        "sponge-v3-cottage.schem",
        "legacy-small.schematic",
        "litematic-v5-item-frames.litematic",
        "structure-end-ship-26.2.nbt",
    ] {
        let sandbox = Sandbox::new();
        let first = json!([{ "pos": [0, 0, 0], "file": path(&format!("schematics/{name}")) }]);
        sandbox.write("0", first.to_string());
        for level in 1..=4 {
            let entry = json!({ "pos": [0, 0, 0], "file": (level - 1).to_string(), "rotate": 90 });
            sandbox.write(&level.to_string(), json!([entry]).to_string());
        }
        // Entities may change their order as they pass through other chunks.
        let faces = |level| {
            let mesh = sandbox.export(&format!("{level} {}", vanilla("26.2"))).mesh;
            let round = |corner: glam::Vec3| (corner * 256.0 + 0.3).floor().as_ivec3().to_array();
            let mut faces: Vec<_> = mesh
                .quads
                .iter()
                .map(|quad| (quad.corners.map(round), quad.material.name.clone()))
                .collect();
            faces.sort();
            faces
        };
        assert!(faces(4) == faces(0), "{name}");
    }
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn a_mask_and_its_exclusion_share_out_real_terrain() {
    let line = format!(
        "{} {} --from -20,40,-20 --to 19,319,19 --no-entities",
        file("worlds/bench"),
        vanilla("1.21.4")
    );
    let blocks = |flags| {
        Sandbox::new().export(&format!("{line} {flags}")).report["blocks"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(
        blocks("--mask !air,^air") + blocks("--exclude !air,^air"),
        blocks("")
    );
}
