//! Writers that stream tiles into glTF, OBJ and PNG files.

mod gltf;
mod library;
mod obj;
mod picture;
mod staging;

use std::path::Path;
use std::sync::Arc;

use glam::IVec3;

pub(crate) use gltf::LoopLength;
pub(crate) use picture::{Framing, Lighting, Scale};
pub(crate) use staging::{
    Cleanup, Commit, Staged, remove_all_temporary_files, safe_name, square_path, unsplit, write_whole,
};

use crate::diagnostics::{Error, Result};
use crate::file::path::has_extension;
use crate::mesh::Tile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum Format {
    Glb,
    Gltf,
    Obj,
    Png,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let is_its = |format: &Self| has_extension(path, &[format.extension()]);
        [Self::Glb, Self::Gltf, Self::Obj, Self::Png].into_iter().find(is_its).ok_or_else(|| {
            let is_for_printing = has_extension(path, &["stl", "3mf"]);
            let hint =
                if is_for_printing { "; for a 3D print, write an .obj, which slicers read" } else { "" };
            Error::usage(format!(
                "the output, {}, must end in .glb, .gltf, .obj or .png{hint}",
                path.display()
            ))
        })
    }

    pub(crate) fn extension(self) -> &'static str {
        ["glb", "gltf", "obj", "png"][self as usize]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// The position that becomes 0,0,0.
    pub(crate) origin: IVec3,
    /// How many times wider and taller than their own size textures are written.
    pub(crate) upscale: u32,
    /// Multiplies the glow of every surface.
    pub(crate) emission: f32,
    /// Whether each frame of a texture is a node, rather than a row of a strip.
    pub(crate) switches_frames: bool,
    pub(crate) loop_length: LoopLength,
    pub(crate) compress: bool,
    /// Whether the file is one square of a split export. Then even a GLB has its images beside it.
    pub(crate) is_square: bool,
    pub(crate) framing: Framing,
    /// How many chunks will be meshed, as a guide to the size of the output.
    pub(crate) chunks: usize,
}

impl Settings {
    fn square_mark(&self, staged: &Staged) -> Option<String> {
        self.is_square.then(|| staging::square_mark(staged.path()))
    }
}

pub(crate) trait Writer: Send {
    fn tile(&mut self, tile: &Arc<Tile>) -> Result<()>;

    /// Completes the files under temporary names, and says how many materials they have.
    fn finish(self: Box<Self>) -> Result<(Staged, usize)>;
}

pub(crate) fn writer(path: &Path, settings: Settings) -> Result<Box<dyn Writer>> {
    let (format, staged) = (Format::of(path)?, Staged::new(path)?);
    Ok(match format {
        Format::Glb | Format::Gltf => {
            Box::new(gltf::GltfWriter::new(staged, format == Format::Glb, settings)?)
        }
        Format::Png => Box::new(picture::PictureWriter::new(staged, settings)),
        Format::Obj => Box::new(obj::ObjWriter::new(staged, settings)?),
    })
}
