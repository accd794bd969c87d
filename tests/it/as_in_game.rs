//! Models and textures that the game reads in a way of its own.

use glam::Vec3;
use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::fixture::image::{BLUE, GREEN, RED, coordinates, cutout, raw_png, solid};
use crate::fixture::{Pack, cuboid};
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

fn drawn(pack: Pack, block: &str) -> Mesh {
    Sandbox::with("pack", pack)
        .export(&format!("--block {block} --assets pack"))
        .clean()
}

fn of_format(format: u32) -> Pack {
    Pack::new().json(
        "pack.mcmeta",
        json!({ "pack": { "pack_format": format, "description": "" } }),
    )
}

#[test]
fn force_translucent_belongs_to_the_entry_and_not_to_the_sprite() {
    let faces = json!({ "up": { "texture": "#chained" }, "down": { "texture": "#plain" }, "north": { "texture": "#replaced" } });
    let forced = json!({ "sprite": "demo:glass", "force_translucent": true });
    let textures = json!({ "chained": "#forced", "forced": forced, "plain": "demo:glass", "replaced": forced });
    let parent = json!({ "textures": textures, "elements": [{ "from": [0, 0, 0], "to": [16, 16, 16], "faces": faces }] });
    let pack = Pack::new()
        .model("demo:parent", parent)
        .block(
            "demo:glass",
            json!({ "parent": "demo:parent", "textures": { "replaced": "demo:glass" } }),
        )
        .texture("demo:glass", cutout());
    let mesh = drawn(pack, "demo:glass");
    let modes = [Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Z]
        .map(|side| mesh.facing(side).only().material.alpha.clone());
    assert_eq!(modes, ["BLEND", "MASK", "MASK"]);
}

#[test]
fn an_empty_list_of_elements_inherits_before_1_21_5() {
    for (game, faces) in [
        (Pack::game("1.21.4", 4189, json!(46)), 6),
        (Pack::game("1.21.5", 4325, json!(55)), 0),
    ] {
        let pack = game.cube("demo:parent", solid(RED)).block(
            "demo:child",
            json!({ "parent": "demo:block/parent", "elements": [] }),
        );
        let export = Sandbox::with("pack", pack)
            .export("--block demo:child --block demo:parent --assets pack");
        assert_eq!(export.mesh.in_block([0, 0, 0]).quads.len(), faces);
    }
}

#[test]
fn junk_under_display_is_ignored() {
    let display =
        json!({ "comment": "by hand", "gui": { "rotation": [0, 0, 0], "note": 1 }, "old": [1] });
    let model = json!({ "parent": "demo:block/parent", "display": display });
    let pack = Pack::new()
        .cube("demo:parent", solid(RED))
        .block("demo:child", model);
    assert_eq!(drawn(pack, "demo:child").textures(), ["demo:block/parent"]);
}

#[test]
fn stone_with_a_stray_alpha_is_opaque_and_hides_its_inner_faces() {
    let sandbox = Sandbox::with(
        "pack",
        Pack::new().texture("block/stone", solid([90, 90, 90, 254])),
    );
    let list = json!([{ "from": [0, 0, 0], "to": [1, 1, 1], "block": "stone" }, { "pos": [2, 0, 0], "block": "dirt" }]);
    let mesh = sandbox
        .export_list(list, "--assets starter -p pack")
        .clean();
    assert_eq!(mesh.area(), 28.0);
    assert!(
        mesh.quads
            .iter()
            .all(|quad| quad.material.alpha == "OPAQUE")
    );
}

fn texel_of(file: Vec<u8>) -> [u8; 4] {
    let pack = Pack::new()
        .cube("demo:a", solid(RED))
        .file("assets/demo/textures/block/a.png", file);
    drawn(pack, "demo:a").quads[0].material.image[(0, 0)].0
}

#[test]
fn a_pngs_checksums_are_ignored() {
    let clean = raw_png(
        [2, 1],
        [8, 3, 0],
        &[("PLTE", &[1, 2, 3, 4, 5, 6]), ("tRNS", &[128])],
        &[0, 0, 1],
    );
    for next_chunk in ["IDAT", "IEND"] {
        let mut file = clean.clone();
        let name = file
            .windows(4)
            .position(|bytes| bytes == next_chunk.as_bytes())
            .unwrap();
        // A chunk's length comes between its name and the checksum of the chunk before.
        file[name - 5] ^= 1;
        assert_eq!(texel_of(file), [1, 2, 3, 128], "before {next_chunk}");
    }
}

#[test]
fn sixteen_bit_colours_keep_their_high_byte() {
    assert_eq!(
        texel_of(raw_png(
            [1, 1],
            [16, 2, 0],
            &[],
            &[0, 0x01, 0xff, 0x10, 0xff, 0xf0, 0x00]
        )),
        [1, 0x10, 0xf0, 255]
    );
}

#[test]
fn a_pack_for_1_12_is_said_to_be_too_old() {
    let sandbox = Sandbox::with("old", of_format(3).texture("blocks/stone", solid(RED)));
    let export = sandbox.export("--block stone --assets starter -p old");
    assert_eq!(export.warnings(), ["bad-pack old 1"]);
    assert!(
        export.report["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("1.12")
    );
}

#[test]
fn a_chest_from_before_1_15_has_its_lid_on_top_and_its_front_in_front() {
    let old_layout = RgbaImage::from_fn(64, 64, |x, y| match (x, y) {
        (14..28, 0..14) => Rgba(RED),
        (14..28, 33..43) => Rgba(GREEN),
        _ => Rgba(BLUE),
    });
    let sandbox = Sandbox::with(
        "old",
        of_format(4).texture("entity/chest/normal", old_layout),
    );
    let mesh = sandbox
        .export("--block chest[facing=south] --assets starter -p old --origin 0,0,0")
        .clean();
    let lid = mesh.facing(Vec3::Y).filter(|quad| quad.center().y > 0.8);
    let front = mesh.facing(Vec3::Z).filter(|quad| quad.center().y < 0.4);
    assert_eq!(
        [lid.only().middle_texel(), front.only().middle_texel()],
        [RED, GREEN]
    );
}

#[test]
fn a_mods_block_gets_the_usual_values_for_properties_left_out() {
    let [plain, other] =
        ["demo:block/plain", "demo:block/other"].map(|model| json!({ "model": model }));
    let variants = json!({
        "lit=true,transform=rot_90": other, "lit=true,transform=identity": other,
        "lit=false,transform=rot_90": other, "lit=false,transform=identity": plain,
    });
    let multipart = json!([
        { "when": { "transform": "rot_90" }, "apply": other },
        { "when": { "transform": "identity", "lit": "false" }, "apply": plain },
    ]);
    for blockstate in [
        json!({ "variants": variants }),
        json!({ "multipart": multipart }),
    ] {
        let pack = Pack::new()
            .cube("demo:plain", solid(RED))
            .shape("demo:other", &[cuboid([0; 3], [8; 3])], coordinates(16))
            .blockstate("demo:wire", blockstate);
        assert_eq!(drawn(pack, "demo:wire").textures(), ["demo:block/plain"]);
    }
}

#[test]
fn many_small_files_may_not_add_up_to_too_much_memory() {
    let (mut pack, mut flags) = (Pack::new(), String::new());
    for index in 0..24 {
        let zeros = raw_png([4096, 4096], [1, 0, 0], &[], &vec![0; 4096 * 513]);
        pack = pack
            .cube(&format!("demo:b{index}"), solid(RED))
            .file(&format!("assets/demo/textures/block/b{index}.png"), zeros);
        flags += &format!(" --block demo:b{index}");
    }
    let sandbox = Sandbox::with("pack.zip", pack);
    sandbox
        .run(&format!("export {flags} --assets pack.zip -o out.glb"))
        .fails(1, "too much memory");
    assert!(!sandbox.path("out.glb").exists());
}

#[test]
fn a_beacons_beam_takes_the_colour_of_glass_and_ends_above_the_scene() {
    let pack = Pack::new()
        .shape("beacon", &[cuboid([2; 3], [14; 3])], solid(BLUE))
        .texture("entity/beacon_beam", solid([255; 4]))
        .texture("entity/beacon/beacon_beam", solid([255; 4]));
    let list = json!([
        { "from": [-1, 0, -1], "to": [1, 0, 1], "block": "iron_block" },
        { "pos": [0, 1, 0], "block": "beacon", "data": { "Levels": 1 } },
        { "pos": [0, 3, 0], "block": "red_stained_glass" },
        { "pos": [0, 6, 0], "block": "glass" },
    ]);
    let mesh = Sandbox::with("pack", pack)
        .export_list(list, "--assets starter -p pack")
        .clean();
    let beam = mesh.textured("beacon_beam");
    assert_eq!(
        beam.filter(|quad| quad.center().y < 3.0).tints(),
        ["#f9fffe"]
    );
    assert_eq!(
        beam.filter(|quad| quad.center().y > 3.0).tints(),
        ["#b02e26"]
    );
    assert!(
        (7.5..40.0).contains(&beam.bounds()[1][1]),
        "{:?}",
        beam.bounds()
    );
}
