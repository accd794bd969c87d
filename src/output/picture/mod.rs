//! A picture of the mesh, drawn on the CPU.

mod camera;
mod fragments;
mod raster;

use std::sync::Arc;

use glam::Vec3;
use image::RgbaImage;
use rayon::prelude::*;

pub(crate) use camera::{Framing, Lighting, Scale};

use super::staging::{GENERATOR, PNG_GENERATOR, PNG_SQUARE};
use super::{Settings, Staged, Writer};
use crate::diagnostics::Result;
use crate::game::BlockPos;
use crate::mesh::{Instance, Polygon, Primitive, Property, Surface, Tile};
use crate::texture::{self, Opacity};
use camera::Camera;
use raster::Band;

/// The most samples that one thread works on at a time.
const BAND_SAMPLES: u32 = 1 << 21;

/// The camera must take in everything, so tiles are kept until the end.
pub(super) struct PictureWriter {
    staged: Staged,
    settings: Settings,
    tiles: Vec<Arc<Tile>>,
}

impl PictureWriter {
    pub(super) fn new(staged: Staged, settings: Settings) -> Self {
        Self { staged, settings, tiles: Vec::new() }
    }
}

impl Writer for PictureWriter {
    fn tile(&mut self, tile: &Arc<Tile>) -> Result<()> {
        self.tiles.push(Arc::clone(tile));
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(Staged, usize)> {
        let Self { mut staged, settings, tiles } = *self;
        // Positions are relative to the first tile, which keeps them exact however far out it is.
        let offset = |pos: BlockPos| (pos - tiles[0].origin).as_vec3();
        let resting: Vec<_> = tiles
            .iter()
            .flat_map(|tile| &tile.instances)
            .flat_map(|instance| at_rest(instance, offset(instance.pos) + instance.shift))
            .collect();
        let placed = tiles
            .iter()
            .flat_map(|tile| tile.primitives.iter().map(|primitive| (primitive, offset(tile.origin))));
        let placed: Vec<_> = placed.chain(resting.iter().map(|(primitive, at)| (primitive, *at))).collect();

        let image = draw(&placed, settings.framing, tiles[0].origin);
        let square_mark = settings.square_mark(&staged);
        let mut texts = vec![(PNG_GENERATOR, GENERATOR)];
        texts.extend(square_mark.as_deref().map(|mark| (PNG_SQUARE, mark)));
        staged.write_main(&texture::encode_png(&image, &texts))?;
        let surfaces: std::collections::BTreeSet<_> =
            placed.iter().map(|(primitive, _)| &primitive.surface).collect();
        Ok((staged, surfaces.len()))
    }
}

/// The limbs of an animated block as they are at the start of their clips.
fn at_rest(instance: &Instance, at: Vec3) -> Vec<(Primitive, Vec3)> {
    let is_shown = |limb: &&crate::mesh::Limb| {
        limb.clips.iter().all(|clip| clip.property != Property::Shown || clip.keys[0].1.x > 0.0)
    };
    let limbs = instance.figure.limbs.iter().filter(is_shown);
    limbs
        .flat_map(|limb| {
            limb.primitives(instance).into_iter().map(|(primitive, _)| (primitive, at + limb.pivot))
        })
        .collect()
}

fn polygons<'a>(placed: &[(&'a Primitive, Vec3)]) -> impl Iterator<Item = (&'a Surface, Polygon)> {
    placed.iter().flat_map(|&(primitive, at)| {
        primitive.polygons().map(move |polygon| {
            (&primitive.surface, Polygon { corners: polygon.corners.map(|corner| corner + at), ..polygon })
        })
    })
}

fn draw(placed: &[(&Primitive, Vec3)], framing: Framing, origin: BlockPos) -> RgbaImage {
    let [width, height] = framing.size;
    // Each pixel is the mean of a square of samples, which smooths edges.
    let grid = if width * height <= 256 * 256 { 3 } else { 2 };
    let camera =
        Camera::new(framing, grid, origin, polygons(placed).flat_map(|(_, polygon)| polygon.corners));
    let (blended, solid): (Vec<_>, Vec<_>) = placed
        .iter()
        .partition(|(primitive, _)| primitive.surface.material.opacity() == Opacity::Translucent);

    let threads = if grid == 2 { rayon::current_num_threads() as u32 } else { 1 };
    let rows = height.div_ceil(threads).min(BAND_SAMPLES / (width * grid * grid)).max(1);
    let mut image = RgbaImage::new(width, height);
    image.par_chunks_mut((4 * width * rows) as usize).enumerate().for_each(|(number, pixels)| {
        let mut band =
            Band::new(width * grid, number as u32 * rows * grid, pixels.len() as u32 / (4 * width) * grid);
        for (surface, polygon) in polygons(&solid).chain(polygons(&blended)) {
            band.draw(&camera, surface, &polygon);
        }
        band.resolve(grid, framing.background, pixels);
    });
    image
}
