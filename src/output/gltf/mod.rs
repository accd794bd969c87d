//! glTF 2.0, as one `.glb` or as a `.gltf` with files beside it.

mod animation;
mod body;
mod compression;
mod geometry;
mod materials;
mod nodes;
mod pace;
mod schema;

use std::io;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use pace::LoopLength;

use super::library::Library;
use super::{Settings, Staged, Writer};
use crate::diagnostics::Result;
use crate::game::Srgb;
use crate::mesh::Tile;
use body::Body;
use schema::{Asset, AssetExtras, Buffer, BufferView, Root};

pub(super) struct GltfWriter {
    document: Document,
    staged: Staged,
}

/// The file as it grows. Its body goes straight to disk, and the rest waits for the end.
struct Document {
    settings: Settings,
    root: Root,
    body: Body,
    /// What the compressed views so far come to when decompressed.
    decompressed_bytes: u64,
    library: Library,
    tracks: Vec<animation::Track>,
    /// The meshes of each figure's limbs, by its look, its biome's colour and the limb's number.
    limbs: FxHashMap<(u64, Srgb, usize), Vec<nodes::Drawing>>,
}

impl GltfWriter {
    pub(super) fn new(staged: Staged, is_binary: bool, settings: Settings) -> Result<Self> {
        // Natural terrain needs about half of this room for its JSON.
        let room = (192 << 10) + 2048 * settings.chunks as u64;
        let body = if is_binary { Body::in_glb(&staged, room) } else { Body::separate(&staged) };
        let extras = settings.square_mark(&staged).map(|square| AssetExtras { square });
        let asset = Asset { extras, ..Asset::default() };
        let document = Document {
            settings,
            root: Root { asset, buffer_views: vec![BufferView::default()], ..Root::default() },
            body: body.map_err(|error| staged.failure(error))?,
            decompressed_bytes: 0,
            library: Library::default(),
            tracks: Vec::new(),
            limbs: FxHashMap::default(),
        };
        Ok(Self { document, staged })
    }
}

impl Writer for GltfWriter {
    fn tile(&mut self, tile: &Arc<Tile>) -> Result<()> {
        self.document.write_tile(tile).map_err(|error| self.staged.failure(error))
    }

    fn finish(self: Box<Self>) -> Result<(Staged, usize)> {
        let Self { document, mut staged } = *self;
        let materials = document.finish(&mut staged).map_err(|error| staged.failure(error))?;
        Ok((staged, materials))
    }
}

impl Document {
    /// Returns the number of materials.
    fn finish(mut self, staged: &mut Staged) -> io::Result<usize> {
        self.write_quad_indices()?;
        self.write_images(staged)?;
        self.add_materials();
        self.write_animation()?;
        let (mut root, byte_length) = (self.root, self.body.len());
        if self.settings.compress {
            root.extensions_required = ["EXT_meshopt_compression", "KHR_mesh_quantization"].into();
            root.extensions_used.extend(&root.extensions_required);
            root.buffers.push(Buffer::fallback(self.decompressed_bytes));
        }
        self.body.finish(staged, |body_name| {
            root.buffers
                .insert(0, Buffer { byte_length, uri: body_name.map(materials::uri), extensions: None });
            Ok(serde_json::to_vec(&root)?)
        })?;
        Ok(root.materials.len())
    }
}
