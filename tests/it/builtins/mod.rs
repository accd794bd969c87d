//! MiEx's built-in format and our additions to it, from small packs to exported faces.
//!
//! Most scripts here show what they computed by drawing a [`mark`] at that height.

mod attachments;
mod config;
mod entities;
mod faults;
mod includes;
mod items;
mod loaders;
mod looks;
mod neighbours;
mod oracle;
mod pictures;
mod precedence;
mod text;
mod tint_functions;

use serde_json::{Value as Json, json};

use crate::fixture::Pack;
use crate::reader::Mesh;
use crate::sandbox::{Export, Sandbox};

/// A part with one white face that looks up, `height` pixels high, with tint index 0.
fn mark(height: impl Into<Json>) -> Json {
    let height = height.into();
    json!({ "elements": [{
        "from": [1, height, 1], "to": [15, height, 15],
        "textureId": "'blockbake:white'", "faces": { "up": { "tintindex": 0 } },
    }] })
}

/// An ordinary model that looks like a [`mark`].
fn mark_model(height: i32) -> Json {
    json!({ "textures": { "all": "blockbake:white" }, "elements": [{
        "from": [1, height, 1], "to": [15, height, 15], "faces": { "up": { "texture": "#all", "tintindex": 0 } },
    }] })
}

/// In pixels, lowest first.
fn heights(mesh: &Mesh) -> Vec<i32> {
    let mut heights: Vec<_> = mesh
        .quads
        .iter()
        .map(|quad| (quad.center().y * 16.0).round() as i32)
        .collect();
    heights.sort();
    heights
}

/// The lowest and highest corner, in pixels.
fn pixel_bounds(mesh: &Mesh) -> [[f32; 3]; 2] {
    mesh.bounds()
        .map(|corner| corner.map(|blocks| (blocks * 1600.0).round() / 100.0))
}

/// A pack in which `file` is the builtin of `demo:thing`.
fn thing(mut file: Json) -> Pack {
    file["blocks"] = json!(["demo:thing"]);
    Pack::new().script("blockstates/thing", file)
}

/// Blocks in a row from the origin to the east.
fn row(blocks: &[&str]) -> Json {
    blocks
        .iter()
        .enumerate()
        .map(|(x, block)| json!({ "pos": [x, 0, 0], "block": block }))
        .collect()
}

/// Exports `list` with nothing but `base` and `packs`, lowest first.
#[track_caller]
fn export(packs: impl IntoIterator<Item = Pack>, list: Json, flags: &str) -> Export {
    let (sandbox, mut line) = (Sandbox::new(), format!("--assets none --raw {flags}"));
    for (index, pack) in packs.into_iter().enumerate() {
        sandbox.add(&format!("pack{index}"), pack);
        line += &format!(" -p pack{index}");
    }
    sandbox.export_list(list, &line)
}

/// One `demo:thing` at the origin, which must give no warning.
#[track_caller]
fn draw(packs: impl IntoIterator<Item = Pack>) -> Mesh {
    export(packs, row(&["demo:thing"]), "").clean()
}
