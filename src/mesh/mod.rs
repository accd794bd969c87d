//! From a scene to tiles of visible, merged faces, in parallel.
//!
//! Each state is baked once. A chunk is the unit of work: its sections are scanned with bit masks
//! for blocks that may show, whose faces are culled and merged into batches.

mod bake;
mod bakery;
mod blend;
mod chunk;
mod coincident;
mod face;
mod figure;
mod footprint;
mod instance;
mod junctions;
mod layers;
mod merge;
mod neighbourhood;
mod polygon;
mod recording;
mod rigid;
mod section;
mod tile;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(crate) use bakery::{Bakery, Style};
pub(crate) use figure::{Clip, Limb, Property};
pub(crate) use instance::Instance;
pub(crate) use polygon::Polygon;
pub(crate) use tile::{Batch, Census, Finish, Primitive, Surface, Tile};

use crate::diagnostics::Result;
use crate::edit::Matcher;
use crate::game::{BlockPos, Bounds, ChunkPos};
use crate::scene::{Layer, Scene};
use junctions::TileCorners;
use tile::Piece;

/// The width of a tile, in chunks. A world of 4,000 × 4,000 blocks makes about 1,000 meshes, which
/// is as many as Blender imports with ease.
const TILE_CHUNKS: i32 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// The blocks to draw.
    pub(crate) area: Bounds,
    /// The blocks that can hide faces. Where this reaches past `area`, that side is open.
    pub(crate) known: Bounds,
    /// Around the blocks of the whole export, of which `area` may be one square.
    pub(crate) extent: Bounds,
    /// Whether a waterlogged block shows its water.
    pub(crate) shows_held_liquid: bool,
    pub(crate) merge: bool,
    /// Whether animated textures will be strips, down which faces can merge only so far.
    pub(crate) uses_strips: bool,
    /// Whether variants and plant offsets depend on position.
    pub(crate) vary: bool,
    pub(crate) blend_radius: u8,
    /// Whether tints go into copies of textures, rather than vertices.
    pub(crate) bake_tints: bool,
    /// Whether a damaged chunk is only a warning.
    pub(crate) keep_going: bool,
}

pub(crate) struct Mesher<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) bakery: &'a Bakery,
    /// What matches any of these becomes a node of its own.
    pub(crate) separate: &'a [Matcher],
    pub(crate) settings: Settings,
}

/// The chunks that make up one tile.
pub(crate) struct TilePlan {
    origin: BlockPos,
    pub(crate) chunks: Vec<ChunkPos>,
}

/// Divides `chunks` into tiles. The grid starts at their corner, so that a small build is one tile.
pub(crate) fn plan(chunks: &[ChunkPos]) -> Vec<TilePlan> {
    let least = |axis: fn(&ChunkPos) -> i32| chunks.iter().map(axis).min().unwrap_or_default();
    let first = ChunkPos { x: least(|chunk| chunk.x), z: least(|chunk| chunk.z) };
    let mut tiles = BTreeMap::<_, Vec<_>>::new();
    for &chunk in chunks {
        let [x, z] = [chunk.x - first.x, chunk.z - first.z].map(|offset| offset / TILE_CHUNKS * TILE_CHUNKS);
        tiles.entry(first.offset(x, z)).or_default().push(chunk);
    }
    tiles.into_iter().map(|(corner, chunks)| TilePlan { origin: corner.corner(), chunks }).collect()
}

impl Mesher<'_> {
    pub(crate) fn tile(&self, plan: &TilePlan) -> Result<Tile> {
        // Reading first keeps threads from waiting on each other for a neighbour that both need.
        let mut needed: Vec<_> = plan.chunks.iter().flat_map(|chunk| chunk.around()).collect();
        needed.sort_unstable();
        needed.dedup();
        needed.par_iter().with_max_len(1).for_each(|&chunk| drop(self.scene.layers.chunk(chunk)));
        self.bake_ahead(&plan.chunks);

        // All are collected, so that the error reported is the first in order and not in time.
        let pieces: Vec<_> =
            plan.chunks.par_iter().with_max_len(1).map(|&chunk| self.chunk(chunk, plan.origin)).collect();
        let mut pieces = pieces.into_iter().collect::<Result<_>>()?;
        if self.settings.merge {
            pieces = self.close_junctions(plan, pieces);
        }
        Ok(Tile::assemble(plan.origin, pieces))
    }

    /// `pieces` are those of the plan's chunks.
    fn close_junctions(&self, plan: &TilePlan, pieces: Vec<Piece>) -> Vec<Piece> {
        let in_tile = |chunk: &ChunkPos| ChunkPos::of(chunk.corner() - plan.origin);
        let corners_of = |(chunk, piece)| (in_tile(chunk), self.corners(*chunk, plan.origin, piece));
        let corners = TileCorners {
            chunks: plan.chunks.par_iter().zip(&pieces).map(corners_of).collect(),
            shared_sides: self.shared_sides(plan),
        };
        let mut placed: Vec<_> = plan.chunks.iter().map(in_tile).zip(pieces).collect();
        corners.close_junctions(&mut placed);
        placed.into_iter().map(|(_, piece)| piece).collect()
    }

    /// The X and the Z, in the tile, of its sides that lie inside the export.
    fn shared_sides(&self, plan: &TilePlan) -> [Vec<f32>; 2] {
        let Settings { area, extent, .. } = self.settings;
        [0, 2].map(|axis| {
            let start = plan.origin[axis].max(area.min[axis]);
            let end = (plan.origin[axis] + 16 * TILE_CHUNKS).min(area.max[axis] + 1);
            let is_inside = |side: &i32| extent.min[axis] < *side && *side <= extent.max[axis];
            [start, end].into_iter().filter(is_inside).map(|side| (side - plan.origin[axis]) as f32).collect()
        })
    }

    /// Likewise for the states, since chunks that are meshed at the same time meet the same ones.
    fn bake_ahead(&self, chunks: &[ChunkPos]) {
        let chunks = Vec::from_iter(chunks.iter().filter_map(|&chunk| self.scene.layers.finished(chunk)));
        let sections =
            chunks.iter().flat_map(|chunk| chunk.sections.range(self.settings.area.section_heights()));
        let states: FxHashSet<_> = sections.flat_map(|(_, section)| section.blocks.palette()).collect();
        Vec::from_iter(states).par_iter().with_max_len(1).for_each(|&&state| _ = self.bakery.state(state));
    }
}
