//! Which placements must be replayed in which chunks for one chunk to come out right.
//!
//! A filter that looks sideways needs the columns beside it as the earlier placements left them,
//! and those may have filters too. Going through the placements backwards finds all such columns.

use std::collections::{BTreeMap, BinaryHeap};

use glam::IVec3;

use super::PlacementsByChunk;
use super::placement::Placement;
use crate::diagnostics::{Error, ErrorKind, Fault, Result};
use crate::edit::cell_set::row_mask;
use crate::game::{Bounds, ChunkPos};

/// How many columns of other chunks may be replayed for one chunk: this many, and 16 more for each
/// of its own. It allows a chain of about 70 entries that each cover the same wide area.
const MAX_REPLAYED_COLUMNS: i64 = 1 << 21;

pub(super) struct ReplayPlan {
    /// The other chunks that are read.
    pub(super) neighbours: Vec<ChunkPos>,
    /// In the order of their placements.
    pub(super) writes: Vec<PlacementInChunk>,
}

/// A placement, by its index, and a chunk to write it to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PlacementInChunk {
    pub(super) placement: usize,
    pub(super) chunk: ChunkPos,
}

/// The state of the backward search.
struct ReplaySearch<'a> {
    by_chunk: &'a PlacementsByChunk,
    /// The columns that later placements read.
    needed: BTreeMap<ChunkPos, ColumnSet>,
    /// For each needed chunk, its last write that has not been looked at.
    pending: BinaryHeap<PlacementInChunk>,
}

/// Some of a chunk's columns: a row of bits along X for each Z.
struct ColumnSet([u16; 16]);

pub(super) fn plan_replay(
    target: ChunkPos,
    placements: &[Placement],
    by_chunk: &PlacementsByChunk,
) -> Result<ReplayPlan> {
    let mut search = ReplaySearch {
        by_chunk,
        needed: BTreeMap::from([(target, ColumnSet::ALL)]),
        pending: BinaryHeap::new(),
    };
    search.queue_last_write_before(placements.len(), target);
    let own_placements = by_chunk.get(&target).map_or(0, Vec::len) as i64;
    let mut columns_left = MAX_REPLAYED_COLUMNS + 16 * 256 * own_placements;
    let mut writes = Vec::new();

    while let Some(write) = search.pending.pop() {
        search.queue_last_write_before(write.placement, write.chunk);
        let placement = &placements[write.placement];
        let Some(columns) = search.needed_columns(write.chunk, placement.bounds) else {
            // A paste's entities can land where none of its blocks do.
            if write.chunk == target {
                writes.push(write);
            }
            continue;
        };
        if write.chunk != target {
            columns_left -= i64::from(columns.size().x * columns.size().z);
            if columns_left < 0 {
                return Err(too_many_replays(target));
            }
        }
        writes.push(write);
        if placement.looks_sideways() {
            let seen = Bounds::new(columns.min - 1, columns.max + 1);
            search.require_columns(seen, write.placement);
        }
    }

    writes.sort_unstable();
    search.needed.remove(&target);
    Ok(ReplayPlan {
        neighbours: search.needed.into_keys().collect(),
        writes,
    })
}

fn too_many_replays(target: ChunkPos) -> Error {
    let problem = "too many entries there have a `where` that looks sideways at what the one \
                   before wrote";
    Fault::new(problem).at(target).error(ErrorKind::TooLarge)
}

impl ReplaySearch<'_> {
    fn queue_last_write_before(&mut self, end: usize, chunk: ChunkPos) {
        let Some(indices) = self.by_chunk.get(&chunk) else {
            return;
        };
        let earlier = &indices[..indices.partition_point(|&index| index < end)];
        if let Some(&placement) = earlier.last() {
            self.pending.push(PlacementInChunk { placement, chunk });
        }
    }

    /// Around the needed columns of `chunk` that lie within `bounds`.
    fn needed_columns(&self, chunk: ChunkPos, bounds: Bounds) -> Option<Bounds> {
        let part = bounds.intersection(chunk.bounds())?;
        self.needed[&chunk].bounds_within(part)
    }

    /// Notes that the placement at index `reader` reads the columns of `area`.
    fn require_columns(&mut self, area: Bounds, reader: usize) {
        for chunk in area.chunks() {
            let Some(part) = chunk.bounds().intersection(area) else {
                continue;
            };
            if !self.needed.contains_key(&chunk) {
                self.queue_last_write_before(reader, chunk);
            }
            self.needed
                .entry(chunk)
                .or_insert(ColumnSet::NONE)
                .add(part);
        }
    }
}

impl ColumnSet {
    const NONE: Self = Self([0; 16]);
    const ALL: Self = Self([u16::MAX; 16]);

    fn add(&mut self, part: Bounds) {
        for z in part.min.z..=part.max.z {
            self.0[z as usize & 15] |= row_mask(part);
        }
    }

    /// Around those of its columns that lie in `part`, at height 0.
    fn bounds_within(&self, part: Bounds) -> Option<Bounds> {
        let chunk_x = part.min.x & !15;
        let mut bounds: Option<Bounds> = None;
        for z in part.min.z..=part.max.z {
            let bits = self.0[z as usize & 15] & row_mask(part);
            if bits == 0 {
                continue;
            }
            let west = IVec3::new(chunk_x | bits.trailing_zeros() as i32, 0, z);
            let east = IVec3::new(chunk_x | bits.ilog2() as i32, 0, z);
            let row = Bounds::new(west, east);
            bounds = Some(bounds.map_or(row, |bounds| bounds.union(row)));
        }
        bounds
    }
}
