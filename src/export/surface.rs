//! The heights at which a picture of a world shows its surface, and not the rock under it or over it.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::edit::CaveRules;
use crate::game::{BlockPos, Bounds, ChunkPos, Id};
use crate::scene::{Chunk, Layer, Scene};

/// How much is shown under the lowest ground, in blocks.
const DEPTH: i32 = 8;
const NETHER_FLOOR: i32 = 0;
/// The Nether is cut open somewhere between its sea of lava and its roof.
const NETHER_CUTS: RangeInclusive<i32> = 48..=100;

/// Takes from `area` the heights that would only hide the surface or make it small. If there are any, it
/// gives the lowest and highest block that are left.
pub(super) fn cut_to_surface(
    scene: &Scene,
    dimension: &Id,
    strata: &CaveRules,
    area: &mut Bounds,
) -> Option<[i32; 2]> {
    let chunks = scene.layers.chunks(*area);
    if dimension.vanilla() == Some("the_nether") {
        area.max.y = most_open_height(scene, &chunks)?;
        return Some([NETHER_FLOOR, area.max.y]);
    }
    let (ground, top) = lowest_ground_and_top(scene, strata, &chunks)?;
    area.min.y = ground - DEPTH;
    Some([area.min.y, top])
}

/// `None` unless there is ground everywhere, since islands are to be seen whole.
fn lowest_ground_and_top(scene: &Scene, strata: &CaveRules, chunks: &[ChunkPos]) -> Option<(i32, i32)> {
    let finished = chunks.par_iter().filter_map(|&pos| scene.layers.finished(pos));
    let heights = finished.map(|chunk| (strata.lowest_wide_ground(&chunk), chunk.top()));
    let (ground, top) = heights.reduce_with(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    ground.zip(top)
}

/// `None` if there is no roof to take off.
fn most_open_height(scene: &Scene, chunks: &[ChunkPos]) -> Option<i32> {
    let finished = chunks.par_iter().filter_map(|&pos| scene.layers.finished(pos));
    let has_roof = |chunk: &Chunk| chunk.top().is_some_and(|top| top > *NETHER_CUTS.end());
    let air_by_height = |chunk: &Chunk| Vec::from_iter(NETHER_CUTS.map(|y| air_at(chunk, y)));
    let add = |a: Vec<usize>, b: Vec<usize>| a.iter().zip(b).map(|(a, b)| a + b).collect();
    let totals =
        finished.filter(|chunk| has_roof(chunk)).map(|chunk| air_by_height(&chunk)).reduce_with(add)?;
    NETHER_CUTS.zip(totals).max_by_key(|(_, air)| *air).map(|(y, _)| y)
}

fn air_at(chunk: &Chunk, y: i32) -> usize {
    let layer = Bounds::new(BlockPos::new(0, y, 0), BlockPos::new(15, y, 15));
    layer.positions().filter(|&pos| chunk.state(pos).is_air()).count()
}
