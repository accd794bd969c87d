//! Files as people and their programs really save them.

use glam::Vec3;
use serde_json::json;

use crate::fixture::image::{self, RED, raw_png};
use crate::fixture::{Chunk, Compression, Files, Pack, Region, World, cuboid};
use crate::sandbox::Sandbox;

const GEAR: &str = "--block demo:gear --assets pack";
const BLOCKSTATE: &str = "assets/demo/blockstates/gear.json";
const MODEL: &str = "assets/demo/models/block/gear.json";
const METADATA: &str = "assets/demo/textures/block/gear.png.mcmeta";

fn gear() -> Pack {
    Pack::new().cube("demo:gear", image::solid(RED))
}

fn exported(pack: impl Into<Files>) -> Vec<u8> {
    let sandbox = Sandbox::with("pack", pack);
    sandbox.export(GEAR).clean();
    sandbox.read("out.glb")
}

#[test]
fn every_kind_of_pack_file_may_have_a_mark_comments_and_trailing_commas() {
    let handler = json!({ "elements": [{ "from": [4, 16, 4], "to": [12, 20, 12], "textureId": "'demo:block/gear'" }] });
    let clean = Files::from(
        gear()
            .texture("demo:block/gear", image::frames(&[RED, image::BLUE]))
            .metadata(
                "demo:block/gear",
                json!({ "animation": { "frametime": 3 } }),
            )
            .script(
                "blockstates/gear",
                json!({ "blocks": ["demo:gear"], "mode": "add", "handler": handler }),
            ),
    );
    let encodings: [fn(&str) -> Vec<u8>; 2] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let messy = clean
            .iter()
            .filter(|(path, _)| !path.ends_with(".png"))
            .fold(clean.clone(), |files, (path, bytes)| {
                let text = str::from_utf8(bytes)
                    .unwrap()
                    .replace('}', ", /* é */\r\n}");
                files.with(
                    path,
                    encode(&format!("\u{feff}// saved by hand\r\n{text}\r\n")),
                )
            });
        assert!(exported(messy) == exported(clean.clone()));
    }
}

#[test]
fn an_empty_file_in_a_pack_is_called_empty() {
    for path in [
        BLOCKSTATE,
        MODEL,
        METADATA,
        "pack.mcmeta",
        "builtins/demo/blockstates/gear.json",
    ] {
        let sandbox = Sandbox::with("pack", gear().file(path, "\r\n"));
        sandbox
            .run(&format!("export {GEAR} -o out.glb"))
            .succeeds()
            .says(&format!("this is empty\n  --> pack/{path}"));
    }
}

#[test]
fn a_mistake_inside_a_variant_is_located() {
    let pack = gear().file(
        BLOCKSTATE,
        "{\"variants\": {\"\": [{\n\"model\": \"demo:block/gear\",\n\"y\": null}]}}",
    );
    let run = Sandbox::with("pack", pack).run(&format!("export {GEAR} -o out.glb"));
    run.succeeds()
        .says("invalid type: null, expected a number\n")
        .says("gear.json:3:6");
}

#[test]
fn booleans_in_models_and_variants_may_be_quoted() {
    let turned = |flag: serde_json::Value| {
        let mut element = cuboid([0; 3], [16, 8, 4]);
        element["rotation"] = json!({ "axis": "y", "angle": 45, "rescale": flag });
        let variants = json!({ "": { "model": "demo:block/gear", "y": 90, "uvlock": flag } });
        exported(
            gear()
                .shape("demo:gear", &[element], image::coordinates(16))
                .blockstate("demo:gear", json!({ "variants": variants })),
        )
    };
    assert!(
        turned(json!("true")) == turned(json!(true))
            && turned(json!("False")) == turned(json!(false))
    );
    assert!(turned(json!(true)) != turned(json!(false)));
}

#[test]
fn spaces_around_a_conditions_values_do_not_count() {
    let case =
        json!({ "when": { "side": "left | right " }, "apply": { "model": "demo:block/gear" } });
    let sandbox = Sandbox::with(
        "pack",
        gear().blockstate("demo:gear", json!({ "multipart": [case] })),
    );
    assert_eq!(
        sandbox
            .export("--block demo:gear[side=right] --assets pack")
            .clean()
            .area(),
        6.0
    );
}

#[test]
fn a_null_does_not_shift_the_axes_of_a_builtins_vector() {
    let script =
        json!({ "blocks": ["demo:gear"], "handler": { "elements": [{ "from": [null, 0, 8] }] } });
    let sandbox = Sandbox::with("pack", gear().script("blockstates/gear", script));
    sandbox
        .run(&format!("export {GEAR} -o out.glb"))
        .succeeds()
        .says("not null")
        .says("elements[0].from");
}

#[test]
fn png_files_of_every_colour_type_and_depth_are_read() {
    let grey = |level| [level, level, level, 255];
    type Chunks<'a> = &'a [(&'a str, &'a [u8])];
    let palette: Chunks = &[("PLTE", &[0, 0, 0, 10, 20, 30]), ("tRNS", &[255, 128])];
    // The colour type, the depth, further chunks, the one pixel's bytes, and what they mean.
    let cases: [(_, _, Chunks, &[u8], _); 17] = [
        (0, 1, &[], &[0b1000_0000], grey(255)),
        (0, 2, &[], &[0b0100_0000], grey(85)),
        (0, 4, &[], &[0x30], grey(51)),
        (0, 8, &[("gAMA", &[0, 1, 0x86, 0xA0])], &[80], grey(80)),
        (0, 8, &[("tRNS", &[0, 80])], &[80], [80, 80, 80, 0]),
        (0, 16, &[], &[80, 80], grey(80)),
        (2, 8, &[], &[1, 2, 3], [1, 2, 3, 255]),
        (
            2,
            8,
            &[("tRNS", &[0, 1, 0, 2, 0, 3])],
            &[1, 2, 3],
            [1, 2, 3, 0],
        ),
        (2, 16, &[], &[1, 1, 2, 2, 3, 3], [1, 2, 3, 255]),
        (3, 1, palette, &[0b1000_0000], [10, 20, 30, 128]),
        (3, 2, palette, &[0b0100_0000], [10, 20, 30, 128]),
        (3, 4, palette, &[0x10], [10, 20, 30, 128]),
        (3, 8, &palette[..1], &[1], [10, 20, 30, 255]),
        (4, 8, &[], &[80, 128], [80, 80, 80, 128]),
        (4, 16, &[], &[80, 80, 128, 128], [80, 80, 80, 128]),
        (6, 8, &[], &[1, 2, 3, 4], [1, 2, 3, 4]),
        (6, 16, &[], &[1, 1, 2, 2, 3, 3, 4, 4], [1, 2, 3, 4]),
    ];
    for interlace in [0, 1] {
        let (mut pack, mut line) = (Pack::new(), String::from("--assets pack --raw"));
        for (index, (color_type, depth, chunks, pixel, _)) in cases.iter().enumerate() {
            let file = raw_png(
                [1, 1],
                [*depth, *color_type, interlace],
                chunks,
                &[&[0], *pixel].concat(),
            );
            pack = pack
                .cube(&format!("demo:{index}"), image::solid(RED))
                .file(&format!("assets/demo/textures/block/{index}.png"), file);
            line += &format!(" --block demo:{index}");
        }
        let mesh = Sandbox::with("pack", pack).export(&line).clean();
        for (index, (.., expected)) in cases.iter().enumerate() {
            assert_eq!(
                mesh.textured(&format!("/{index}")).quads[0].middle_texel(),
                *expected,
                "case {index}"
            );
        }
    }
}

#[test]
fn textures_of_large_and_odd_sizes_keep_their_pixels() {
    for (width, height) in [(512, 512), (1, 1), (17, 17), (15, 31), (48, 7)] {
        let picture =
            ::image::RgbaImage::from_fn(width, height, |x, y| [x as u8, y as u8, 0, 255].into());
        let sandbox = Sandbox::with("pack", Pack::new().cube("demo:gear", picture.clone()));
        for format in ["glb", "obj"] {
            let south = sandbox
                .export(&format!("{GEAR} -o out.{format}"))
                .clean()
                .facing(Vec3::Z)
                .only();
            assert!(south.material.image == picture, "{width} × {height}");
            let top_right = south.texel(south.uv_at(Vec3::new(0.9995, 0.9995, 1.0)).unwrap());
            assert_eq!(top_right, [(width - 1) as u8, 0, 0, 255]);
        }
    }
}

#[test]
fn a_world_at_the_border_is_as_exact_as_at_the_middle() {
    let quads = |[x, z]: [i32; 2], format: &str| {
        let stand = fastnbt::nbt!({ "id": "armor_stand", "Pos": [f64::from(x) + 1.3, 64.0, f64::from(z) + 0.7] });
        let chunk = Chunk::of_block([x, 64, z], "oak_fence")
            .set([x + 2, 64, z], "torch")
            .entity(stand);
        let line =
            format!("world --assets starter --variants first --origin {x},64,{z} -o out.{format}");
        Sandbox::with("world", World::of([chunk]))
            .export(&line)
            .clean()
            .to_string()
    };
    for format in ["glb", "obj"] {
        for corner in [[29_999_984, 29_999_984], [-30_000_000, 29_999_984]] {
            assert_eq!(quads(corner, format), quads([0, 0], format));
        }
    }
}

#[test]
fn a_world_that_the_game_has_open_is_read_and_not_touched() {
    // The game writes a chunk to new sectors before it changes the table, and makes files before it
    // fills them.
    let mut region = Region::new()
        .chunk(&Chunk::of_block([0; 3], "stone"), Compression::Zlib)
        .bytes();
    region.resize(3 * 4096, 0);
    region.extend([0, 0, 9, 0, 2, 0x78, 0x9c]);
    let files = [
        ("session.lock", "☃"),
        ("level.dat", ""),
        ("level123.dat", ""),
        ("region/r.1.0.mca", ""),
        ("region/r.0.0.mca.tmp", "x"),
    ];
    let world = files.iter().fold(Files::default(), |world, (name, text)| {
        world.with(name, *text)
    });
    let sandbox = Sandbox::with("world", world.with("region/r.0.0.mca", region));
    let before = sandbox.files("world");
    let lock = std::fs::File::open(sandbox.path("world/session.lock")).unwrap();
    lock.lock().unwrap();
    assert_eq!(sandbox.export("world --assets starter").clean().area(), 6.0);
    drop(lock);
    assert_eq!(sandbox.files("world"), before);
}

#[test]
fn paths_may_have_spaces_and_accents() {
    let sandbox = Sandbox::with("Mes paquets/Forêt #2 (v1).zip", gear());
    sandbox.add(
        "Mes mondes/Été 100%",
        World::of([Chunk::of_block([0; 3], "demo:gear")]),
    );
    for format in ["glb", "gltf", "obj"] {
        let line = format!(
            "'Mes mondes/Été 100%' --assets starter -p 'Mes paquets/Forêt #2 (v1).zip' -o 'Modèles 3D/Été #1.{format}'"
        );
        assert_eq!(sandbox.export(&line).clean().quads[0].middle_texel(), RED);
    }
}

#[test]
fn numbers_in_models_and_variants_may_be_quoted() {
    let turned = |[four, angle, quarter]: [serde_json::Value; 3]| {
        let mut element = cuboid([0; 3], [16, 8, 4]);
        (element["to"][2], element["rotation"]) = (four, json!({ "axis": "y", "angle": angle }));
        let variants = json!({ "variants": { "": { "model": "demo:block/gear", "y": quarter } } });
        exported(
            gear()
                .shape("demo:gear", &[element], image::coordinates(16))
                .blockstate("demo:gear", variants),
        )
    };
    assert!(
        turned([json!("4"), json!("22.5"), json!("90")])
            == turned([json!(4), json!(22.5), json!(90)])
    );
}
