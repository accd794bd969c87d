//! Faults that users of similar tools have reported, each with an input as small as shows it.

use glam::Vec3;
use serde_json::json;

use crate::fixture::image::{self, BLUE, GREEN, RED, WHITE};
use crate::fixture::{Build, Chunk, Compression, Files, Pack, Region, World, cuboid};
use crate::reader::{Mesh, gltf::Gltf};
use crate::sandbox::Sandbox;

fn stone() -> Chunk {
    Chunk::of_block([0; 3], "stone")
}

#[track_caller]
fn assert_is_one_stone(world: impl Into<Files>) {
    let mesh = Sandbox::with("world", world)
        .export("world --assets starter")
        .clean();
    assert_eq!(
        (mesh.textures(), mesh.area()),
        (vec!["minecraft:block/stone"], 6.0)
    );
}

#[track_caller]
fn starter(list: serde_json::Value) -> Mesh {
    Sandbox::new().export_list(list, "--assets starter").clean()
}

#[track_caller]
fn lone(block: &str) -> Mesh {
    starter(json!([{ "pos": [0, 0, 0], "block": block }]))
}

#[test]
fn on_a_server_there_is_one_warning_and_the_material_library_is_not_empty() {
    let export = Sandbox::new().export("--block stone -o out.obj");
    assert_eq!(export.warnings(), ["no-game-assets starter 1"]);
    assert_eq!(export.mesh.quads[0].material.image.dimensions(), (16, 16));
}

#[test]
fn a_third_party_launchers_jar_is_found_from_its_save() {
    let game = Pack::game("1.21.4", 4189, json!(46)).cube("stone", image::solid(RED));
    let sandbox = Sandbox::with(
        "MultiMC/libraries/com/mojang/minecraft/1.21.4/minecraft-1.21.4-client.jar",
        game,
    );
    let save = "MultiMC/instances/Fun/.minecraft/saves/Home";
    assert_eq!(
        sandbox
            .add(save, World::of([stone()]))
            .export(save)
            .clean()
            .quads[0]
            .middle_texel(),
        RED
    );
}

#[test]
fn short_grass_is_drawn_and_tinted_under_either_name() {
    for (name, data_version) in [("grass", 3465), ("short_grass", 4189)] {
        let sandbox = Sandbox::with(
            "game.jar",
            Pack::game("1.20.4", 3700, json!(22)).cube("short_grass", image::solid(WHITE)),
        );
        sandbox.add(
            "world",
            World::of([Chunk::of_block([0; 3], name).field("DataVersion", data_version)]),
        );
        let mesh = sandbox.export("world --assets game.jar").clean();
        assert_eq!(
            (mesh.textures(), mesh.tints()),
            (vec!["minecraft:block/short_grass"], vec!["#91bd59".into()])
        );
    }
}

#[test]
fn a_save_in_the_layout_of_26_1_is_not_empty() {
    assert_is_one_stone(World::default().dimension("dimensions/minecraft/overworld", [stone()]));
}

#[test]
fn a_world_that_has_only_a_custom_dimension_is_not_empty() {
    assert_is_one_stone(World::default().dimension("dimensions/ns/a/b", [stone()]));
}

#[test]
fn an_oversized_chunk_leaves_no_hole() {
    let world = Files::default().with(
        "region/r.0.0.mca",
        Region::new().stored([0, 0], 0x82, &[]).bytes(),
    );
    assert_is_one_stone(world.with("region/c.0.0.mcc", Compression::Zlib.pack(&stone().nbt())));
}

#[test]
fn an_lz4_region_is_read() {
    assert_is_one_stone(Files::default().with(
        "region/r.0.0.mca",
        Region::new().chunk(&stone(), Compression::Lz4).bytes(),
    ));
}

#[test]
fn stained_glass_of_26_1_is_read_and_blends() {
    let textures =
        json!({ "all": { "sprite": "block/red_stained_glass", "force_translucent": true } });
    let model = json!({ "textures": textures, "elements": [cuboid([0; 3], [16; 3])] });
    let pack = Pack::new()
        .block("red_stained_glass", model)
        .texture("block/red_stained_glass", image::translucent());
    let mesh = Sandbox::with("pack", pack)
        .export("--block red_stained_glass --assets pack")
        .clean();
    assert_eq!(
        (mesh.area(), &*mesh.quads[0].material.alpha),
        (6.0, "BLEND")
    );
}

#[test]
fn an_unknown_block_and_a_cycle_of_textures_are_placeholders() {
    let model = json!({ "textures": { "all": "#a", "a": "#b", "b": "#a" }, "elements": [cuboid([0; 3], [16; 3])] });
    let sandbox = Sandbox::with("pack", Pack::new().block("mod:loop", model));
    let export = sandbox.export("--block mod:block --block mod:loop --assets pack");
    assert_eq!(
        export.warnings(),
        ["bad-model mod:block/loop 1", "unknown-block mod:block 1"]
    );
    assert_eq!(export.mesh.textured("missing").area(), 12.0);
}

#[test]
fn grass_changes_colour_from_plains_to_swamp() {
    let chunk = Chunk::new(0, 0)
        .fill([0; 3], [15, 0, 0], "grass_block")
        .biomes(|[x, ..]| if x < 8 { "plains" } else { "swamp" });
    let mesh = Sandbox::with("world", World::of([chunk]))
        .add("pack", Pack::new().cube("grass_block", image::solid(WHITE)))
        .export("world --assets pack --origin 0,0,0 --no-merge")
        .clean();
    let tint = |x| mesh.in_block([x, 0, 0]).facing(Vec3::Y).only().tint();
    // The column at 7 has three fifths of the one and two of the other.
    assert_eq!([2, 7, 13].map(tint), ["#91bd59", "#819e4c", "#6a7039"]);
}

#[test]
fn redstone_dust_and_plants_have_no_faces_in_one_place() {
    for block in ["redstone_wire", "fern", "lily_pad"] {
        let mesh = starter(
            json!([{ "pos": [0, 0, 0], "block": "stone" }, { "pos": [0, 1, 0], "block": block }]),
        );
        assert!(!mesh.in_block([0, 1, 0]).quads.is_empty());
        mesh.assert_no_coincident_faces();
    }
}

#[test]
fn a_vaults_inward_faces_do_not_fight_the_slab_beside_it() {
    let inward = json!({ "from": [15.998, 3, 0.002], "to": [0.002, 15.998, 15.998], "faces": { "east": { "texture": "#all" }, "west": { "texture": "#all" } } });
    let sandbox = Sandbox::with(
        "pack",
        Pack::new().shape("vault", &[cuboid([0; 3], [16; 3]), inward], image::cutout()),
    );
    let list =
        json!([{ "pos": [0, 0, 0], "block": "vault" }, { "pos": [1, 0, 0], "block": "oak_slab" }]);
    assert!(
        !sandbox
            .export_list(list.clone(), "--assets starter -p pack --raw")
            .clean()
            .coincident_pairs()
            .is_empty()
    );
    sandbox
        .export_list(list, "--assets starter -p pack")
        .clean()
        .assert_no_coincident_faces();
}

#[test]
fn an_animation_has_the_games_timing_order_and_blending() {
    let animation = json!({ "frametime": 2, "frames": [2, 0], "interpolate": true });
    let pack = Pack::new()
        .cube("demo:lamp", image::frames(&[RED, GREEN, BLUE]))
        .metadata("demo:block/lamp", json!({ "animation": animation }));
    let sandbox = Sandbox::with("pack", pack);
    let between = [127, 0, 127, 255];
    for (seconds, expected) in [
        (0.0, BLUE),
        (0.05, between),
        (0.1, RED),
        (0.15, between),
        (0.2, BLUE),
    ] {
        let mesh = sandbox
            .export(&format!(
                "--block demo:lamp --assets pack --animation none --time {seconds}"
            ))
            .clean();
        assert_eq!(mesh.quads[0].middle_texel(), expected, "at {seconds}");
    }
    sandbox.export("--block demo:lamp --assets pack").clean();
    let file = Gltf::open(&sandbox.path("out.glb"));
    assert_eq!(file.seconds(), 0.2);
    let shown = [0.01, 0.06, 0.11, 0.16].map(|seconds| file.at(seconds).quads[0].middle_texel());
    assert_eq!(shown, [BLUE, between, RED, between]);
}

#[test]
fn a_waterlogged_fence_is_not_dry() {
    let sandbox = Sandbox::with(
        "pack",
        Pack::new().shape(
            "acacia_fence",
            &[cuboid([6, 0, 6], [10, 16, 10])],
            image::solid(RED),
        ),
    );
    for (is_wet, faces) in [(true, 1), (false, 0)] {
        let mesh = sandbox
            .export(&format!(
                "--block acacia_fence[waterlogged={is_wet}] --assets starter -p pack"
            ))
            .clean();
        assert_eq!(
            mesh.textured("water_still").facing(Vec3::Y).quads.len(),
            faces
        );
    }
}

#[test]
fn beds_and_signs_show_a_front_face_from_every_side() {
    let bed = json!([{ "pos": [0, 0, 1], "block": "red_bed[part=foot]" }, { "pos": [0, 0, 0], "block": "red_bed[part=head]" }]);
    for (mesh, inside) in [
        (starter(bed), Vec3::new(0.4, 0.4, 0.6)),
        (lone("oak_sign"), Vec3::new(0.3, 0.8, 0.5)),
    ] {
        for direction in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let hits = mesh
                .quads
                .iter()
                .filter(|quad| quad.normal.dot(direction).abs() > 0.99)
                .filter_map(|quad| {
                    let distance = (quad.center() - inside).dot(direction);
                    quad.uv_at(inside + direction * distance)
                        .map(|_| (distance, quad))
                });
            let (distance, outermost) = hits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            assert!(
                distance > 0.0 && outermost.area_vector().dot(direction) > 0.0,
                "from {direction}"
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "takes a minute without optimisation"]
fn a_large_map_fits_under_a_memory_cap() {
    // One chunk's blocks take 8 KiB, so holding all 16,384 would take 128 MiB.
    let chunk =
        Chunk::new(0, 0)
            .fill([0; 3], [15, 3, 15], "stone")
            .fill([0, 4, 0], [7, 4, 15], "stone");
    let payload = Compression::Zlib.pack(&chunk.nbt());
    let region = (0..1024)
        .fold(Region::new(), |region, index| {
            region.stored([index % 32, index / 32], 2, &payload)
        })
        .bytes();
    let sandbox = Sandbox::new();
    for index in 0..16 {
        sandbox.write(
            &format!("world/region/r.{}.{}.mca", index % 4, index / 4),
            &region,
        );
    }
    let run = sandbox.run_after(
        "ulimit -d 65536",
        "export world --assets starter --variants first -j 2 -o out.obj --report -",
    );
    assert_eq!(run.succeeds().json()["blocks"], 2048 * 2048 * 9 / 2);
}

#[test]
fn a_floor_has_few_faces_and_its_own_texture_rather_than_an_atlas() {
    let mesh = starter(json!([{ "from": [0, 0, 0], "to": [63, 0, 63], "block": "stone" }]));
    assert_eq!(
        (
            mesh.quads.len(),
            mesh.json["images"].as_array().unwrap().len()
        ),
        (2 * 16 + 4 * 4, 1)
    );
    assert_eq!(mesh.quads[0].material.image.dimensions(), (16, 16));
}

#[test]
fn a_glb_keeps_the_settings_of_glass_leaves_and_stone() {
    let alpha = |block| lone(block).quads[0].material.alpha.clone();
    assert_eq!(
        ["red_stained_glass", "oak_leaves", "stone"].map(alpha),
        ["BLEND", "MASK", "OPAQUE"]
    );
}

#[test]
fn sponge_schematics_of_versions_2_and_3_open() {
    let build = Build::new([3; 3])
        .set([0, 1, 2], "stone")
        .set([2, 2, 0], "dirt");
    for file in [build.sponge(2), build.sponge(3).inside("Schematic")] {
        let mesh = Sandbox::new()
            .write("a.schem", file.gzip())
            .export("a.schem --assets starter")
            .clean();
        assert_eq!(
            mesh.textured("stone").bounds(),
            [[0.0, 1.0, 2.0], [1.0, 2.0, 3.0]]
        );
        assert_eq!(
            mesh.textured("dirt").bounds(),
            [[2.0, 2.0, 0.0], [3.0, 3.0, 1.0]]
        );
    }
}

#[test]
fn a_collection_is_converted_although_one_file_of_it_is_damaged() {
    let (sandbox, file) = (
        Sandbox::new(),
        Build::new([1; 3]).set([0; 3], "stone").sponge(3).gzip(),
    );
    for number in 0..20 {
        sandbox.write(
            &format!("builds/{number}.schem"),
            &file[..if number == 7 { 30 } else { file.len() }],
        );
    }
    let report = sandbox
        .run("batch builds --assets starter --out-dir dist --report -")
        .fails(1, "7.schem")
        .json();
    assert_eq!([&report["built"], &report["failed"]], [19, 1]);
    assert_eq!(Mesh::read(&sandbox.path("dist/19.glb")).area(), 6.0);
}
