//! Closing the T-junctions that merging makes.
//!
//! Where one face has a corner on the edge of a longer one, a rasteriser rounds the two apart, and
//! whatever is behind shows through as a speck. So the longer edge gets a vertex there too.

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::polygon::EdgeVertices;
use super::tile::ChunkMesh;
use super::tiling::SharedSides;
use super::{FaceBatch, TilePlan};
use crate::game::{Bounds, ChunkPos};
use crate::texture::Opacity;

/// Corners that round to one of this many steps a block are the same corner.
const STEPS_PER_BLOCK: f32 = 4096.0;

/// Gives the merged faces of each of the plan's chunks the vertices that their edges need.
pub(super) fn close(meshes: &mut [ChunkMesh], plan: &TilePlan, shared_sides: SharedSides) {
    let in_tile = |chunk: &ChunkPos| ChunkPos::of(chunk.corner() - plan.origin);
    let positions: Vec<_> = plan.chunks.iter().map(in_tile).collect();
    let corners_of = |(&pos, mesh)| (pos, ChunkCorners::of(mesh, pos));
    let corners: FxHashMap<_, _> = positions.par_iter().zip(&*meshes).map(corners_of).collect();

    positions.par_iter().zip(meshes).for_each(|(pos, mesh)| {
        let nearby = NearbyCorners {
            chunk_corner: pos.corner().as_vec3(),
            chunks: pos.around().map(|near| corners.get(&near)),
            shared_sides: &shared_sides,
        };
        for (_, batch) in &mut mesh.batches {
            nearby.close_junctions(batch);
            mesh.stats.triangles += batch.edge_vertex_count as u64;
        }
    });
}

/// Faces are joined only to others of their own kind. What is opaque is closed by itself, whatever
/// lies on it, and a cut-out has holes anyway.
#[derive(Clone, Copy, PartialEq, Eq)]
enum JoinedOpacity {
    Opaque,
    Translucent,
}

impl JoinedOpacity {
    fn of(opacity: Opacity) -> Option<Self> {
        match opacity {
            Opacity::Opaque => Some(Self::Opaque),
            Opacity::Translucent => Some(Self::Translucent),
            Opacity::Cutout | Opacity::Clear => None,
        }
    }
}

/// The corners of one chunk's faces, for each [`JoinedOpacity`]. Positions are relative to the
/// tile.
#[derive(Default)]
struct ChunkCorners([CornerSet; 2]);

#[derive(Default)]
struct CornerSet {
    /// The chunk's north-west corner, at the height of the first of `levels`.
    origin: IVec3,
    /// The corners at whole coordinates: for each Y and Z, a bit for each X. A chunk has 17 of
    /// each.
    levels: Vec<[u32; 17]>,
    /// The rest, such as those of slabs and water, in [`STEPS_PER_BLOCK`].
    between_blocks: FxHashSet<IVec3>,
}

impl ChunkCorners {
    /// `pos` is the chunk's position in the tile.
    fn of(mesh: &ChunkMesh, pos: ChunkPos) -> Self {
        let mut sets: [CornerSet; 2] = Default::default();
        let Some(heights) = &mesh.sections else {
            return Self(sets);
        };
        let bounds = pos
            .section(*heights.start())
            .bounds()
            .union(pos.section(*heights.end()).bounds());
        for (_, batch) in &mesh.batches {
            for quad in &batch.quads {
                let shape = &batch.shapes[quad.shape as usize];
                if let Some(kind) = JoinedOpacity::of(shape.opacity) {
                    sets[kind as usize].insert(quad.corners(shape), bounds);
                }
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
            self.index(block)
                .is_some_and(|[x, y, z]| self.levels[y][z] >> x & 1 == 1)
        } else {
            self.between_blocks.contains(&in_steps(point))
        }
    }

    #[inline]
    fn index(&self, block: IVec3) -> Option<[usize; 3]> {
        let [x, y, z] = (block - self.origin)
            .to_array()
            .map(|offset| offset as usize);
        (x <= 16 && z <= 16 && y < self.levels.len()).then_some([x, y, z])
    }
}

fn in_steps(point: Vec3) -> IVec3 {
    (point * STEPS_PER_BLOCK).round().as_ivec3()
}

/// The corners that one chunk's faces can touch.
struct NearbyCorners<'a> {
    chunk_corner: Vec3,
    /// The chunk and the eight around it, by Z and X.
    chunks: [Option<&'a ChunkCorners>; 9],
    /// What lies beyond these is out of sight, so the faces on both sides get a vertex at every
    /// block.
    shared_sides: &'a SharedSides,
}

impl NearbyCorners<'_> {
    fn close_junctions(&self, batch: &mut FaceBatch) {
        for quad in batch.quads.iter_mut().filter(|quad| quad.repeats != [0, 0]) {
            let shape = &batch.shapes[quad.shape as usize];
            let Some(kind) = JoinedOpacity::of(shape.opacity) else {
                continue;
            };
            let blocks = quad.repeats.map(|repeats| repeats + 1);
            quad.edge_vertices = EdgeVertices::find(quad.corners(shape), blocks, |point| {
                self.has_corner(kind, point)
            });
            batch.edge_vertex_count += quad.edge_vertices.count();
        }
    }

    #[inline]
    fn has_corner(&self, kind: JoinedOpacity, point: Vec3) -> bool {
        let is_in = |x: usize, z: usize| {
            self.chunks[3 * z + x].is_some_and(|corners| corners.0[kind as usize].contains(point))
        };
        // Which of three chunks along an axis lies across the border that the point is on, if it is
        // on one.
        let across = |offset: f32| 1 + usize::from(offset == 16.0) - usize::from(offset == 0.0);
        let x = across(point.x - self.chunk_corner.x);
        let z = across(point.z - self.chunk_corner.z);
        is_in(1, 1)
            || (x, z) != (1, 1) && (is_in(x, 1) || is_in(1, z) || is_in(x, z))
            || self.shared_sides.x.contains(&point.x)
            || self.shared_sides.z.contains(&point.z)
    }
}
