//! Wavefront OBJ, with its MTL and textures.
//!
//! The format cannot say that a face has two sides, nor which channel of an image is its opacity.
//! Readers differ in both, so the files are written to be right either way.

use std::fmt::Write as _;
use std::io::{self, BufWriter, Seek, Write};
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::library::{Channels, Entry, Library, Picture};
use super::staging::{OBJ_FIRST_LINE, OBJ_SQUARE, safe_name};
use super::{Settings, Staged, Writer};
use crate::diagnostics::Result;
use crate::mesh::{Batch, Polygon, Primitive, Tile};
use crate::texture::Opacity;

/// How far behind a face its back is, in blocks. In one plane, the two would be black in a path tracer.
const BACK_GAP: f32 = 0.0005;

pub(super) struct ObjWriter {
    file: BufWriter<NamedTempFile>,
    staged: Staged,
    settings: Settings,
    library: Library,
    written: Counts,
}

/// Faces refer to vertices and normals by their numbers in the whole file.
#[derive(Clone, Copy, Default)]
struct Counts {
    vertices: usize,
    normals: usize,
}

impl ObjWriter {
    pub(super) fn new(staged: Staged, settings: Settings) -> Result<Self> {
        let file = BufWriter::new(staged.temporary().map_err(|error| staged.failure(error))?);
        let mut writer =
            Self { file, staged, settings, library: Library::default(), written: Counts::default() };
        // The MTL's hash is not known yet, but the length of its name is.
        let placeholder = writer.staged.own_side_file_name(0, "mtl");
        writer.write_header(&placeholder).map_err(|error| writer.staged.failure(error))?;
        Ok(writer)
    }

    fn write_header(&mut self, mtl_name: &str) -> io::Result<()> {
        writeln!(self.file, "{OBJ_FIRST_LINE}")?;
        if let Some(mark) = self.settings.square_mark(&self.staged) {
            writeln!(self.file, "{OBJ_SQUARE}{mark}")?;
        }
        writeln!(self.file, "mtllib {mtl_name}")
    }

    fn write_tile(&mut self, tile: &Tile) -> io::Result<()> {
        let origin = self.settings.origin;
        if !tile.primitives.is_empty() {
            self.write_object(&tile.name(), &tile.primitives, (tile.origin - origin).as_dvec3())?;
        }
        // OBJ is a still, so a figure is one limb that does not move.
        for instance in &tile.instances {
            let (primitives, _): (Vec<_>, Vec<_>) =
                instance.figure.limbs[0].primitives(instance).into_iter().unzip();
            let offset = (instance.pos - origin).as_dvec3() + instance.shift.as_dvec3();
            self.write_object(&instance.name(), &primitives, offset)?;
        }
        Ok(())
    }

    fn write_object(&mut self, name: &str, primitives: &[Primitive], offset: DVec3) -> io::Result<()> {
        writeln!(self.file, "o {}", safe_name(name))?;
        for primitive in primitives {
            let material = self.library.material(&primitive.surface, Picture::Frame(0));
            writeln!(self.file, "usemtl {}", self.library.name(material))?;
            self.write_faces(primitive, offset, Side::Front)?;
            if primitive.surface.material.needs_back_faces() {
                self.write_faces(primitive, offset, Side::Back)?;
            }
        }
        Ok(())
    }

    fn write_faces(&mut self, primitive: &Primitive, offset: DVec3, side: Side) -> io::Result<()> {
        let mut numbered = Vec::new();
        for batch in &primitive.batches {
            numbered.push((batch, self.written));
            self.written.vertices += batch.vertex_count();
            self.written.normals += batch.len();
        }
        let texts: Vec<_> =
            numbered.par_iter().map(|&(batch, before)| batch_text(batch, offset, side, before)).collect();
        texts.iter().try_for_each(|text| self.file.write_all(text.as_bytes()))
    }

    fn write_materials(&mut self) -> io::Result<()> {
        let mut image_paths = Vec::new();
        for image in self.library.images(self.settings.upscale) {
            image_paths.push(image.write(&mut self.staged)?);
        }
        let mut text = Vec::new();
        for Entry { name, surface, image, .. } in self.library.materials() {
            let path = &image_paths[image];
            writeln!(text, "newmtl {name}\nKd 1 1 1\nKs 0 0 0\nNs 0\nillum 1\nmap_Kd {path}")?;
            if surface.material.opacity() != Opacity::Opaque {
                let alpha = self.library.image(image, self.settings.upscale, Channels::Alpha);
                writeln!(text, "map_d {}", alpha.write(&mut self.staged)?)?;
            }
            let glow @ [red, green, blue] = surface.glow().map(|level| level * self.settings.emission);
            if glow != [0.0; 3] {
                writeln!(text, "Ke {red} {green} {blue}\nmap_Ke {path}")?;
            }
            writeln!(text)?;
        }
        let name = self.staged.own_side_file_name(xxh3_64(&text), "mtl");
        self.staged.write_side_file(&text, &name)?;
        self.file.rewind()?;
        self.write_header(&name)
    }
}

impl Writer for ObjWriter {
    fn tile(&mut self, tile: &Arc<Tile>) -> Result<()> {
        self.write_tile(tile).map_err(|error| self.staged.failure(error))
    }

    fn finish(mut self: Box<Self>) -> Result<(Staged, usize)> {
        self.write_materials().map_err(|error| self.staged.failure(error))?;
        let Self { file, mut staged, library, .. } = *self;
        let file = file.into_inner().map_err(|error| staged.failure(error.into_error()))?;
        staged.set_main(file);
        Ok((staged, library.materials().len()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Front,
    Back,
}

fn batch_text(batch: &Batch, offset: DVec3, side: Side, mut before: Counts) -> String {
    let mut text = String::with_capacity(batch.len() * 220);
    for polygon in batch.polygons() {
        push_vertices(&mut text, &polygon, offset, side);
        if polygon.edge_vertices.is_empty() {
            push_face(&mut text, [0, 1, 2, 3], side, before);
        } else {
            // A reader would divide such a polygon into slivers.
            polygon.edge_vertices.for_each_triangle(|triangle| push_face(&mut text, triangle, side, before));
        }
        before.vertices += 4 + polygon.edge_vertices.count();
        before.normals += 1;
    }
    text
}

fn push_vertices(text: &mut String, polygon: &Polygon, offset: DVec3, side: Side) {
    let (normal, gap) = match side {
        Side::Front => (polygon.normal, 0.0),
        Side::Back => (-polygon.normal, BACK_GAP),
    };
    let offset = offset + (normal * gap).as_dvec3();
    polygon.for_each_vertex(|at, _| push_line(text, "v", &(at.as_dvec3() + offset).to_array()));
    // V grows upwards in OBJ.
    polygon.for_each_vertex(|_, uv| push_line(text, "vt", &[uv.x.into(), 1.0 - f64::from(uv.y)]));
    push_line(text, "vn", &normal.as_dvec3().to_array());
}

fn push_face<const CORNERS: usize>(
    text: &mut String,
    mut vertices: [u32; CORNERS],
    side: Side,
    before: Counts,
) {
    if side == Side::Back {
        // The first corner stays first, so that both sides of a quad have one diagonal.
        vertices[1..].reverse();
    }
    text.push('f');
    for vertex in vertices {
        let (vertex, normal) = (before.vertices + vertex as usize + 1, before.normals + 1);
        _ = write!(text, " {vertex}/{vertex}/{normal}");
    }
    text.push('\n');
}

fn push_line(text: &mut String, keyword: &str, numbers: &[f64]) {
    text.push_str(keyword);
    for number in numbers {
        text.push(' ');
        text.push_str(zmij::Buffer::new().format((number * 1e6).round() / 1e6 + 0.0).trim_end_matches(".0"));
    }
    text.push('\n');
}
