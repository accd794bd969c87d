//! The heights at which a picture of a world shows its surface, and not the rock under it or over it.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::edit::Strata;
use crate::game::{BlockPos, Bounds, ChunkPos, Id};
use crate::scene::{Chunk, Layer, Scene};

/// How much is shown under the lowest ground, in blocks.
const DEPTH: i32 = 8;
/// The Nether is cut open somewhere between its sea of lava and its roof.
const NETHER_CUTS: RangeInclusive<i32> = 48..=100;

/// `area`, without the heights that would only hide the surface or make it small.
pub(super) fn around_surface(scene: &Scene, dimension: &Id, strata: &Strata, mut area: Bounds) -> Bounds {
    let chunks = scene.layers.chunks(area);
    if dimension.vanilla() == Some("the_nether") {
        area.max.y = most_open_height(scene, &chunks).unwrap_or(area.max.y);
    } else if let Some(ground) = lowest_ground(scene, strata, &chunks) {
        area.min.y = area.min.y.max(ground - DEPTH);
    }
    area
}

/// `None` unless there is ground everywhere, since islands are to be seen whole.
fn lowest_ground(scene: &Scene, strata: &Strata, chunks: &[ChunkPos]) -> Option<i32> {
    let finished = chunks.par_iter().filter_map(|&pos| scene.layers.finished(pos));
    finished.map(|chunk| strata.lowest_wide_ground(&chunk)).min()?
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
