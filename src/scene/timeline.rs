//! The states that some cells of a scene go through.

use std::collections::BTreeMap;

use crate::game::{BlockPos, ChunkPos, StateId};

#[derive(Default)]
pub(crate) struct BlockTimeline {
    /// Each cell's changes in order, as a tick and the state from then on. It starts as air.
    cells: BTreeMap<ChunkPos, BTreeMap<[i32; 3], Vec<TickAndState>>>,
    /// How long it lasts, in ticks.
    pub(crate) length: u64,
}

type TickAndState = (u64, StateId);

impl BlockTimeline {
    /// Gives a cell a state from `tick` on, in place of whatever was to follow. Says whether that
    /// is a change.
    pub(crate) fn record(&mut self, pos: BlockPos, tick: u64, state: StateId) -> bool {
        let cells = self.cells.entry(ChunkPos::of(pos)).or_default();
        let changes = cells.entry(pos.into()).or_default();
        changes.retain(|(earlier, _)| *earlier < tick);
        let is_change = changes.last().is_none_or(|(_, last)| *last != state);
        if is_change {
            changes.push((tick, state));
        }
        is_change
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.cells.keys().copied()
    }

    /// The cells of a chunk that have changes, in order.
    pub(crate) fn cells(&self, chunk: ChunkPos) -> impl Iterator<Item = BlockPos> {
        let cells = self.cells.get(&chunk).into_iter().flatten();
        cells.map(|(&pos, _)| pos.into())
    }

    pub(crate) fn changes(&self, pos: BlockPos) -> &[TickAndState] {
        let Some(cells) = self.cells.get(&ChunkPos::of(pos)) else {
            return &[];
        };
        cells.get(&pos.to_array()).map_or(&[], Vec::as_slice)
    }

    /// The last state other than air.
    pub(crate) fn last_block(&self, pos: BlockPos) -> StateId {
        for &(_, state) in self.changes(pos).iter().rev() {
            if !state.is_air() {
                return state;
            }
        }
        StateId::AIR
    }

    pub(crate) fn state(&self, pos: BlockPos, tick: u64) -> StateId {
        for &(since, state) in self.changes(pos).iter().rev() {
            if since <= tick {
                return state;
            }
        }
        StateId::AIR
    }
}
