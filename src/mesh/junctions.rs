//! Closing the T-junctions that merging makes.
//!
//! Where one face has a corner on the edge of a longer one, a rasteriser rounds the two apart, and
//! whatever is behind shows through as a speck. So the longer edge gets a vertex there too.

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::polygon::EdgeVertices;
use super::tile::{Batch, Piece};
use crate::game::{Bounds, ChunkPos};
use crate::texture::Opacity;

/// Corners that round to one of this many steps a block are the same corner.
const STEPS_PER_BLOCK: f32 = 4096.0;

/// Faces are joined only to others of their own kind. What is opaque is closed by itself, whatever
/// lies on it, and a cut-out has holes anyway.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shell {
    Opaque,
    Translucent,
}

impl Shell {
    pub(super) fn of(opacity: Opacity) -> Option<Self> {
        match opacity {
            Opacity::Opaque => Some(Self::Opaque),
            Opacity::Translucent => Some(Self::Translucent),
            Opacity::Cutout | Opacity::Clear => None,
        }
    }
}

/// The corners of one chunk's faces, for each [`Shell`]. Positions are relative to the tile.
#[derive(Default)]
pub(super) struct ChunkCorners([CornerSet; 2]);

#[derive(Default)]
struct CornerSet {
    /// The chunk's north-west corner, at the height of the first of `levels`.
    origin: IVec3,
    /// The corners at whole coordinates: for each Y and Z, a bit for each X. A chunk has 17 of each.
    levels: Vec<[u32; 17]>,
    /// The rest, such as those of slabs and water, in [`STEPS_PER_BLOCK`].
    between_blocks: FxHashSet<IVec3>,
}

impl ChunkCorners {
    /// `bounds` is around the chunk's sections.
    pub(super) fn of<'a>(batches: impl Iterator<Item = &'a Batch>, bounds: Bounds) -> Self {
        let mut sets: [CornerSet; 2] = Default::default();
        for batch in batches {
            for stamp in &batch.stamps {
                let shape = &batch.shapes[stamp.shape as usize];
                let Some(shell) = shape.shell else { continue };
                sets[shell as usize].insert(stamp.corners(shape), bounds);
            }
        }
        Self(sets)
    }
}

impl CornerSet {
    #[inline]
    fn insert(&mut self, corners: [Vec3; 4], bounds: Bounds) {
        if self.levels.is_empty() {
            self.origin = bounds.min;
            self.levels = vec![[0; 17]; bounds.size().y as usize + 1];
        }
        for corner in corners {
            let block = corner.as_ivec3();
            let is_whole = block.as_vec3().cmpeq(corner);
            if is_whole.all() {
                if let Some([x, y, z]) = self.index(block) {
                    self.levels[y][z] |= 1 << x;
                }
            } else if is_whole.any() {
                // A merged edge can gain a vertex only at a whole coordinate along it.
                self.between_blocks.insert(in_steps(corner));
            }
        }
    }

    #[inline]
    fn contains(&self, point: Vec3) -> bool {
        let block = point.as_ivec3();
        if block.as_vec3() == point {
            self.index(block).is_some_and(|[x, y, z]| self.levels[y][z] >> x & 1 == 1)
        } else {
            self.between_blocks.contains(&in_steps(point))
        }
    }

    #[inline]
    fn index(&self, block: IVec3) -> Option<[usize; 3]> {
        let [x, y, z] = (block - self.origin).to_array().map(|offset| offset as usize);
        (x <= 16 && z <= 16 && y < self.levels.len()).then_some([x, y, z])
    }
}

fn in_steps(point: Vec3) -> IVec3 {
    (point * STEPS_PER_BLOCK).round().as_ivec3()
}

/// The corners of all of a tile's faces.
pub(super) struct TileCorners {
    /// By the position of each chunk in the tile, in chunks.
    pub(super) chunks: FxHashMap<ChunkPos, ChunkCorners>,
    /// The X and the Z of the tile's sides beyond which faces go on. They are in another tile or
    /// file, and out of sight, so both sides put a vertex at every block.
    pub(super) shared_sides: [Vec<f32>; 2],
}

impl TileCorners {
    /// Gives the merged faces of each chunk the vertices that their edges need.
    pub(super) fn close_junctions(&self, pieces: &mut [(ChunkPos, Piece)]) {
        pieces.par_iter_mut().for_each(|(chunk, piece)| {
            let window = Window {
                corner: chunk.corner().as_vec3(),
                chunks: chunk.around().map(|near| self.chunks.get(&near)),
                shared_sides: &self.shared_sides,
            };
            for (_, batch) in &mut piece.batches {
                window.close_junctions(batch);
                piece.census.triangles += batch.edge_vertices as u64;
            }
        });
    }
}

/// The corners that one chunk's faces can touch.
struct Window<'a> {
    corner: Vec3,
    /// The chunk and the eight around it, by Z and X.
    chunks: [Option<&'a ChunkCorners>; 9],
    shared_sides: &'a [Vec<f32>; 2],
}

impl Window<'_> {
    fn close_junctions(&self, batch: &mut Batch) {
        for stamp in batch.stamps.iter_mut().filter(|stamp| stamp.extra != [0, 0]) {
            let shape = &batch.shapes[stamp.shape as usize];
            let Some(shell) = shape.shell else { continue };
            let blocks = stamp.extra.map(|extra| extra + 1);
            stamp.edge_vertices =
                EdgeVertices::find(stamp.corners(shape), blocks, |point| self.has_corner(shell, point));
            batch.edge_vertices += stamp.edge_vertices.count();
        }
    }

    #[inline]
    fn has_corner(&self, shell: Shell, point: Vec3) -> bool {
        let is_in = |x: usize, z: usize| {
            self.chunks[3 * z + x].is_some_and(|corners| corners.0[shell as usize].contains(point))
        };
        // Which of three chunks along an axis lies across the border that the point is on, if it is on one.
        let across = |offset: f32| 1 + usize::from(offset == 16.0) - usize::from(offset == 0.0);
        let (x, z) = (across(point.x - self.corner.x), across(point.z - self.corner.z));
        let [shared_x, shared_z] = self.shared_sides;
        is_in(1, 1)
            || (x, z) != (1, 1) && (is_in(x, 1) || is_in(1, z) || is_in(x, z))
            || shared_x.contains(&point.x)
            || shared_z.contains(&point.z)
    }
}
