//! Custom fluids, spread step by step. A step visits only the cells beside those that last changed.

mod layer;
#[cfg(test)]
pub(super) mod tests;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::IVec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use layer::Flowed;

use super::cells::Cells;
use crate::fluid::{FluidCell, Fluids, Slope};
use crate::diagnostics::{Error, ErrorKind, Result};
use crate::game::{BlockPos, Bounds, ChunkPos, Direction, StateId};
use crate::scene::{Cached, Chunk, History, Layer};

/// The most cells that may be wet at the start, and the most that may then fill or dry.
const MAX_CELLS: usize = 1 << 21;

/// How long a recording rests on its end before it starts again, at the least.
const REST_TICKS: u64 = 20;

pub(crate) struct Flow<'a> {
    fluids: &'a Fluids,
    ground: Ground<'a>,
    wet: FxHashMap<BlockPos, Parcel>,
    /// The states that have been spelled out so far.
    states: FxHashMap<(Parcel, bool, Slope), StateId>,
}

/// The fluid in one cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Parcel {
    /// The state of the cell that it came from.
    origin: StateId,
    kind: u64,
    depth: u8,
}

/// Where there is room for fluid. Each chunk is read once, and kept as a bit for each cell.
struct Ground<'a> {
    layer: &'a Cached,
    area: Bounds,
    /// The solid cells of each section. `None` for a chunk that is missing or damaged.
    solid: FxHashMap<ChunkPos, Option<FxHashMap<i32, Cells>>>,
}

impl<'a> Flow<'a> {
    /// Finds the fluids in `area`. If it is `bottomless`, it is given a floor under the lowest section.
    pub(crate) fn new(
        layer: &'a Cached,
        mut area: Bounds,
        bottomless: bool,
        fluids: &'a Fluids,
    ) -> Result<Self> {
        let count = AtomicUsize::new(0);
        let search = |pos: ChunkPos| {
            let chunk = (count.load(Relaxed) <= MAX_CELLS).then(|| layer.chunk(pos).ok())??;
            let parcels = parcels(&chunk, pos, area, fluids);
            count.fetch_add(parcels.len(), Relaxed);
            Some((*chunk.sections.keys().next()?, parcels))
        };
        let found: Vec<_> = layer.chunks(area).into_par_iter().filter_map(search).collect();
        check_size(count.into_inner())?;
        if let Some(lowest) = found.iter().map(|(lowest, _)| lowest * 16).min().filter(|_| bottomless) {
            area.min.y = area.min.y.max(lowest);
        }
        let wet = found.into_iter().flat_map(|(_, parcels)| parcels).collect();
        Ok(Self {
            fluids,
            ground: Ground { layer, area, solid: FxHashMap::default() },
            wet,
            states: FxHashMap::default(),
        })
    }

    pub(crate) fn is_dry(&self) -> bool {
        self.wet.is_empty()
    }

    /// Runs until nothing changes, or for `steps`. Unless it `records`, the history has only the end.
    pub(crate) fn run(mut self, steps: u32, records: bool) -> Result<History> {
        let mut history = History::default();
        let mut changes: Vec<_> = self.wet.iter().map(|(&pos, &parcel)| (pos, parcel)).collect();
        let mut total = 0;
        for step in 0_u64.. {
            let sides = |pos: BlockPos| Direction::ALL.map(|side| pos + side.step()).into_iter().chain([pos]);
            let front: FxHashSet<_> = changes.iter().flat_map(|&(pos, _)| sides(pos)).collect();
            if records {
                self.record(step, &changes, &front, &mut history);
            }
            if step == 0 && !records {
                changes.iter().for_each(|&(pos, _)| _ = history.record(pos, 0, StateId::AIR));
            }
            if changes.is_empty() || step == u64::from(steps) {
                break;
            }
            changes = self.step(front.into_iter());
            total += changes.len();
            check_size(total)?;
        }
        for pos in self.wet.keys().copied().filter(|_| !records).collect::<Vec<_>>() {
            history.record(pos, 0, self.state(pos));
        }
        Ok(history)
    }

    /// Each fluid is played at its own pace.
    fn record(
        &mut self,
        step: u64,
        changes: &[(BlockPos, Parcel)],
        front: &FxHashSet<BlockPos>,
        history: &mut History,
    ) {
        let fluids = self.fluids;
        let pace = |parcel: Parcel| {
            fluids.cell(parcel.origin).map_or(1, |cell| u64::from(cell.fluid.ticks_per_step))
        };
        let end = |parcel| step * pace(parcel) + pace(parcel).max(REST_TICKS);
        for &(pos, parcel) in changes {
            history.length = history.length.max(end(parcel));
            history.record(pos, step * pace(parcel), StateId::AIR);
        }
        for &pos in front {
            let Some(&parcel) = self.wet.get(&pos) else { continue };
            if history.record(pos, step * pace(parcel), self.state(pos)) {
                history.length = history.length.max(end(parcel));
            }
        }
    }

    /// Returns the cells that filled or dried. Only those in `front` can have anything new to do.
    fn step(&mut self, front: impl Iterator<Item = BlockPos>) -> Vec<(BlockPos, Parcel)> {
        let fluids = self.fluids;
        let strength = |parcel: &Parcel| {
            let state = fluids.registry.state(parcel.origin);
            (parcel.depth, Reverse((&state.name, state.properties().collect::<Vec<_>>())))
        };
        let (mut dried, mut filled) = (Vec::new(), FxHashMap::<_, Parcel>::default());
        for pos in front {
            let Some(&parcel) = self.wet.get(&pos) else { continue };
            let (targets, depth) = if !self.is_fed(pos, parcel) {
                dried.push((pos, parcel));
                continue;
            } else if self.is_falling(pos, parcel) {
                (&[Direction::Down][..], Some(parcel.depth))
            } else {
                (&Direction::HORIZONTAL[..], parcel.depth.checked_sub(1))
            };
            let Some(offer) = depth.map(|depth| Parcel { depth, ..parcel }) else { continue };
            for target in targets.iter().map(|side| pos + side.step()).filter(|&target| self.is_air(target)) {
                let best = filled.entry(target).or_insert(offer);
                if *best != offer && strength(&offer) > strength(best) {
                    *best = offer;
                }
            }
        }
        for (pos, _) in &dried {
            self.wet.remove(pos);
        }
        self.wet.extend(&filled);
        dried.into_iter().chain(filled).collect()
    }

    fn same(&self, pos: BlockPos, parcel: Parcel) -> Option<&Parcel> {
        self.wet.get(&pos).filter(|other| other.kind == parcel.kind)
    }

    fn is_fed(&self, pos: BlockPos, parcel: Parcel) -> bool {
        let is_deeper = |side: &Direction| {
            self.same(pos + side.step(), parcel).is_some_and(|other| other.depth > parcel.depth)
        };
        parcel.depth == FluidCell::SOURCE
            || self.same(pos + IVec3::Y, parcel).is_some()
            || Direction::HORIZONTAL.iter().any(is_deeper)
    }

    fn is_falling(&mut self, pos: BlockPos, parcel: Parcel) -> bool {
        self.same(pos - IVec3::Y, parcel).is_some() || self.is_air(pos - IVec3::Y)
    }

    fn is_air(&mut self, pos: BlockPos) -> bool {
        !self.wet.contains_key(&pos) && self.ground.has_room(pos, self.fluids)
    }

    /// A cell's state, with its mode and looks derived from those around it.
    fn state(&mut self, pos: BlockPos) -> StateId {
        let Some(&parcel) = self.wet.get(&pos) else { return StateId::AIR };
        let open = Direction::HORIZONTAL.map(|side| self.is_air(pos + side.step()).then_some(side.step()));
        let (is_falling, slope) =
            (self.is_falling(pos, parcel), Slope::towards(|step| open.contains(&Some(step))));
        let registry = &self.fluids.registry;
        let spell = || {
            registry.state_id(FluidCell::spell(
                registry.state(parcel.origin),
                parcel.depth,
                is_falling,
                slope,
            ))
        };
        *self.states.entry((parcel, is_falling, slope)).or_insert_with(spell)
    }
}

fn check_size(cells: usize) -> Result<()> {
    let message = || format!("the flow has over {MAX_CELLS} cells; give it a smaller box or fewer steps");
    if cells > MAX_CELLS { Err(Error::new(ErrorKind::TooLarge, message())) } else { Ok(()) }
}

fn parcels(chunk: &Chunk, pos: ChunkPos, area: Bounds, fluids: &Fluids) -> Vec<(BlockPos, Parcel)> {
    let sections = chunk
        .sections
        .iter()
        .filter(|(_, section)| section.blocks.palette().iter().any(|&state| fluids.cell(state).is_some()));
    let cells =
        sections.filter_map(|(&y, _)| pos.section(y).bounds().intersection(area)).flat_map(Bounds::positions);
    let parcel = |block| {
        let origin = chunk.state(block);
        fluids.cell(origin).map(|cell| (block, Parcel { origin, kind: cell.kind, depth: cell.depth }))
    };
    cells.filter_map(parcel).collect()
}

impl Ground<'_> {
    fn has_room(&mut self, pos: BlockPos, fluids: &Fluids) -> bool {
        if !self.area.contains(pos) {
            return false;
        }
        let read = || {
            let chunk = self.layer.finished(ChunkPos::of(pos))?;
            let is_solid = |state: StateId| !state.is_air() && fluids.cell(state).is_none();
            Some(
                chunk
                    .sections
                    .iter()
                    .map(|(&y, section)| (y, Cells::of(&section.blocks, is_solid)))
                    .collect(),
            )
        };
        let sections = self.solid.entry(ChunkPos::of(pos)).or_insert_with(read).as_ref();
        sections.is_some_and(|sections| sections.get(&(pos.y >> 4)).is_none_or(|solid| !solid.contains(pos)))
    }
}
