//! A failed run leaves earlier output as it was, and nothing of its own.

use crate::fixture::{Chunk, Compression, Pack, Region, image};
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

#[test]
fn a_failed_run_changes_no_file() {
    // The damaged chunk is in the third tile, so the first has been written when it is met.
    let region = [0, 130].iter().fold(Region::new(), |region, &x| {
        region.chunk(&Chunk::of_block([x, 0, 0], "dirt"), Compression::Zlib)
    });
    let sandbox = Sandbox::new();
    sandbox.write("r.0.0.mca", region.stored([20, 0], 2, b"junk").bytes());
    for format in ["glb", "gltf", "obj"] {
        sandbox
            .export(&format!("--block stone --assets starter -o out.{format}"))
            .clean();
        let before = sandbox.files(".");
        for line in [
            "r.0.0.mca",
            "--block demo:gear --strict",
            "--block air",
            "--block dirt --max-triangles 1",
        ] {
            sandbox
                .run(&format!("export {line} --assets starter -o out.{format}"))
                .fails(1, "error:");
            assert_eq!(sandbox.files("."), before, "{line}");
        }
    }
}

#[test]
fn a_failed_run_removes_the_folders_that_it_made() {
    let sandbox = Sandbox::new();
    sandbox
        .run("export --block air --assets starter -o new/folder/out.obj")
        .fails(1, "nothing to draw");
    assert!(!sandbox.path("new").exists());
}

#[test]
fn exporting_again_leaves_no_outdated_buffer_or_material_library() {
    for (format, beside) in [("gltf", ".bin"), ("obj", ".mtl")] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("out.mine{beside}"), "");
        for block in ["stone", "oak_stairs"] {
            sandbox
                .export(&format!("--block {block} --assets starter -o out.{format}"))
                .clean();
        }
        assert_eq!(
            sandbox
                .files(".")
                .names()
                .iter()
                .filter(|name| name.ends_with(beside))
                .count(),
            2
        );
        assert!(sandbox.path(&format!("out.mine{beside}")).exists());
    }
}

#[test]
fn exports_in_one_folder_do_not_overwrite_each_others_textures() {
    let sandbox = Sandbox::new();
    for (name, color) in [("red", image::RED), ("blue", image::BLUE)] {
        sandbox.add(name, Pack::new().cube("stone", image::solid(color)));
        sandbox
            .export(&format!("--block stone --assets {name} -o {name}.obj"))
            .clean();
    }
    assert_eq!(
        Mesh::read(&sandbox.path("red.obj")).quads[0].middle_texel(),
        image::RED
    );
}

#[test]
fn an_input_is_never_overwritten() {
    let (sandbox, list) = (Sandbox::new(), r#"[{"pos": [0, 0, 0], "block": "stone"}]"#);
    sandbox.write("list.obj", list);
    for flags in ["-o ./list.obj", "-o out.glb --report list.obj"] {
        sandbox
            .run(&format!("export list.obj --assets starter {flags}"))
            .fails(2, "is an input");
    }
    assert_eq!(sandbox.read("list.obj"), list.as_bytes());
}

#[test]
fn an_output_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("folder.glb/keep", "").write("file", "");
    for output in ["folder.glb", "file/out.glb"] {
        sandbox
            .run(&format!(
                "export --block stone --assets starter -o {output}"
            ))
            .fails(1, "cannot write")
            .says(output);
    }
}

#[test]
fn two_outputs_cannot_be_one_file_under_two_spellings() {
    let sandbox = Sandbox::new();
    for flags in [
        "-o ./a.glb --report a.glb",
        "-o a.png --preview ./a.png",
        "-o a.glb --preview p.png --report p.png",
        "-o a.glb --report r --depfile r",
    ] {
        sandbox
            .run(&format!("export --block stone --assets starter {flags}"))
            .fails(2, "file");
    }
    sandbox.write(
        "jobs.toml",
        "[[job]]\nblock='stone'\noutput='w.glb'\nsplit=16\n[[job]]\nblock='dirt'\noutput='w_0_0.glb'",
    );
    sandbox
        .run("batch jobs.toml --assets starter")
        .fails(2, "w_0_0.glb");
}
