//! Our tables of what the game knows in its code, against its own data and models.

use std::collections::BTreeSet;
use std::fs::File;

use glam::Vec3;
use serde_json::{Value as Json, json};
use zip::ZipArchive;

use super::assets::blocks;
use super::{path, vanilla};
use crate::sandbox::Sandbox;

const WITH_FLUID_TAG: &str = "26.3-snapshot-9";

fn tag_members(jar: &mut ZipArchive<File>, tag: &str) -> BTreeSet<String> {
    let file = jar
        .by_name(&format!("data/minecraft/tags/block/{tag}.json"))
        .unwrap();
    let tag: Json = serde_json::from_reader(file).unwrap();
    let mut members = BTreeSet::new();
    for value in tag["values"].as_array().unwrap() {
        let name = value.as_str().unwrap().replace("minecraft:", "");
        match name.strip_prefix('#') {
            Some(inner) => members.extend(tag_members(jar, inner)),
            None => _ = members.insert(name),
        }
    }
    members
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn what_is_solid_to_a_liquid_is_what_the_games_tag_says() {
    let jar = File::open(path(&format!("vanilla-{WITH_FLUID_TAG}.zip"))).unwrap();
    let mut solid = tag_members(&mut ZipArchive::new(jar).unwrap(), "blocks_fluid_flow");
    solid.extend(["cobweb", "bamboo_sapling"].map(String::from));

    let always_wet = [
        "water",
        "bubble_column",
        "kelp",
        "kelp_plant",
        "seagrass",
        "tall_seagrass",
    ];
    let blocks = blocks(WITH_FLUID_TAG);
    let names = blocks.keys().map(|name| name.replace("minecraft:", ""));
    let names = Vec::from_iter(names.filter(|name| !always_wet.contains(&name.as_str())));
    let mut list = Vec::new();
    for (z, name) in (0..).step_by(3).zip(&names) {
        list.push(json!({ "pos": [0, 0, z], "block": "water" }));
        let can_hold_water = blocks[&format!("minecraft:{name}")]["properties"]
            .get("waterlogged")
            .is_some();
        let block = if can_hold_water {
            format!("{name}[waterlogged=false]")
        } else {
            name.clone()
        };
        list.push(json!({ "pos": [1, 0, z], "block": block }));
    }

    // The older assets have no such tag, so they rest on our table.
    for version in [WITH_FLUID_TAG, "26.2"] {
        let export = Sandbox::new().export_list(
            json!(list),
            &format!("{} --raw --origin 0,0,0", vanilla(version)),
        );
        let tops = export
            .mesh
            .filter(|quad| quad.material.texture.contains("block/water_"))
            .facing(Vec3::Y);
        let is_held_up = |z| tops.in_block([0, 0, z]).bounds()[1][1] > 0.8;
        let wrong = (0..)
            .step_by(3)
            .zip(&names)
            .filter(|(z, name)| is_held_up(*z) != solid.contains(*name));
        assert_eq!(
            Vec::from_iter(wrong.map(|(_, name)| name)),
            [] as [&String; 0],
            "{version}"
        );
    }
}

#[test]
#[ignore = "needs BLOCKBAKE_CORPUS"]
fn a_junction_of_redstone_has_no_two_faces_in_one_place() {
    for south in ["none", "side"] {
        let block = format!("redstone_wire[power=15,north=side,south={south},east=side,west=none]");
        let mesh = Sandbox::new()
            .export(&format!("--block {block} {}", vanilla("26.2")))
            .clean();
        mesh.assert_no_coincident_faces();
        assert!(mesh.facing(Vec3::Y).quads.len() <= 4, "{mesh}");
    }
}
