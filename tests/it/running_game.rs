//! A running game moves chunks about in their region. None may end up in another's place.

use std::io::Write;
use std::process::Stdio;

use crate::fixture::{Chunk, Compression, Region};
use crate::reader::Mesh;
use crate::sandbox::Sandbox;

const REGION: &str = "world/region/r.0.0.mca";

fn stone() -> Chunk {
    Chunk::of_block([0; 3], "stone")
}

fn dirt() -> Chunk {
    Chunk::of_block([16, 0, 0], "dirt")
}

/// The chunks take their sectors in this order.
fn region(chunks: &[Chunk]) -> Vec<u8> {
    chunks
        .iter()
        .fold(Region::new(), |region, chunk| {
            region.chunk(chunk, Compression::Zlib)
        })
        .bytes()
}

/// Exports a world whose region is replaced after its table has been read, and before its chunks
/// are.
fn export_across(before: Vec<u8>, after: Vec<u8>, flags: &str) -> Mesh {
    let sandbox = Sandbox::new();
    let mut command = sandbox.write(REGION, before).command(&format!(
        "export world - --assets starter --origin 0,0,0 -o out.glb -q {flags}"
    ));
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let mut list = child.stdin.take().unwrap();
    // This is more than a pipe holds, so it ends only when the program has gone on to the list.
    list.write_all(&vec![b' '; 4 << 20]).unwrap();
    sandbox.write(REGION, after);
    list.write_all(b"[]").unwrap();
    drop(list);
    assert!(child.wait().unwrap().success());
    Mesh::read(&sandbox.path("out.glb"))
}

#[test]
fn a_chunk_whose_sectors_went_to_another_is_found_again() {
    let mesh = export_across(
        region(&[stone(), dirt()]),
        region(&[dirt(), stone()]),
        "--from 0,0 --to 15,15",
    );
    assert_eq!(mesh.textures(), ["minecraft:block/stone"]);
}

#[test]
fn a_chunk_whose_sectors_were_overwritten_in_part_is_found_again() {
    let mut after = region(&[Chunk::new(5, 5), dirt(), stone()]);
    after[2 * 4096..3 * 4096].fill(7);
    let mesh = export_across(region(&[stone(), dirt()]), after, "");
    assert_eq!(mesh.in_block([0; 3]).textures(), ["minecraft:block/stone"]);
    assert_eq!(
        mesh.in_block([16, 0, 0]).textures(),
        ["minecraft:block/dirt"]
    );
}

#[test]
fn a_chunk_that_stays_in_anothers_place_is_drawn_there() {
    let misplaced = Region::new().stored([0, 0], 2, &Compression::Zlib.pack(&dirt().nbt()));
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .write(REGION, misplaced.bytes())
            .block_at("world", [0, 0, 0]),
        "dirt"
    );
}

#[test]
fn a_region_that_was_moved_by_renaming_it_is_read_where_its_name_says() {
    let sandbox = Sandbox::new();
    sandbox.write("world/region/r.-1.2.mca", region(&[dirt()]));
    assert_eq!(sandbox.block_at("world", [16 - 512, 0, 1024]), "dirt");
}
