//! Custom fluids, spread step by step. A step visits only the front: the cells that last changed,
//! and those beside them.

mod layer;
mod obstacles;
mod search;
#[cfg(test)]
pub(super) mod tests;

use std::cmp::Reverse;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use layer::FluidFlowLayer;
use obstacles::FlowObstacles;
use search::find_fluids;

use crate::diagnostics::{Error, ErrorKind, Result};
use crate::fluid::{DownhillStep, FluidCell, Fluids};
use crate::game::{BlockPos, Bounds, Direction, StateId};
use crate::scene::{BlockTimeline, CachedLayer};

/// The most cells that may be wet at the start, and the most that may then fill or dry.
const MAX_CELLS: usize = 1 << 21;

/// How long a recording rests on its end before it starts again, at the least.
const REST_TICKS: u64 = 20;

pub(crate) struct FluidSimulation<'a> {
    fluids: &'a Fluids,
    obstacles: FlowObstacles<'a>,
    wet: FxHashMap<BlockPos, FluidAmount>,
    /// The states that have been spelled out so far.
    states: FxHashMap<FluidStateKey, StateId>,
}

/// The fluid in one cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FluidAmount {
    /// The state of the cell that it came from.
    origin: StateId,
    kind: u64,
    depth: u8,
}

/// All that decides a wet cell's block state.
#[derive(PartialEq, Eq, Hash)]
struct FluidStateKey {
    amount: FluidAmount,
    is_falling: bool,
    slope: DownhillStep,
}

impl<'a> FluidSimulation<'a> {
    /// Finds the fluids in `area`. If it is `bottomless`, it is given a floor under the lowest
    /// section.
    pub(crate) fn new(
        layer: &'a CachedLayer,
        mut area: Bounds,
        bottomless: bool,
        fluids: &'a Fluids,
    ) -> Result<Self> {
        let found = find_fluids(layer, area, fluids)?;
        if bottomless && let Some(bottom) = found.iter().map(|chunk| chunk.bottom).min() {
            area.min.y = area.min.y.max(bottom);
        }
        Ok(Self {
            fluids,
            obstacles: FlowObstacles::new(layer, area),
            wet: found.into_iter().flat_map(|chunk| chunk.cells).collect(),
            states: FxHashMap::default(),
        })
    }

    pub(crate) fn is_dry(&self) -> bool {
        self.wet.is_empty()
    }

    /// Runs until nothing changes, or for `steps`. Unless it `records`, the timeline has only the
    /// end.
    pub(crate) fn run(mut self, steps: u32, records: bool) -> Result<BlockTimeline> {
        let mut timeline = BlockTimeline::default();
        let mut changes = self.wet_cells();
        if !records {
            // Those that are still wet at the end are recorded again.
            for &(pos, _) in &changes {
                timeline.record(pos, 0, StateId::AIR);
            }
        }
        let mut total_changes = 0;
        for step in 0_u64.. {
            let front: FxHashSet<_> = changes
                .iter()
                .flat_map(|&(pos, _)| with_neighbours(pos))
                .collect();
            if records {
                self.record(step, &changes, &front, &mut timeline);
            }
            if changes.is_empty() || step == u64::from(steps) {
                break;
            }
            changes = self.step(front.into_iter());
            total_changes += changes.len();
            check_size(total_changes)?;
        }
        if !records {
            for (pos, _) in self.wet_cells() {
                timeline.record(pos, 0, self.state(pos));
            }
        }
        Ok(timeline)
    }

    fn wet_cells(&self) -> Vec<(BlockPos, FluidAmount)> {
        let cells = self.wet.iter().map(|(&pos, &amount)| (pos, amount));
        cells.collect()
    }

    /// Each fluid is played at its own pace.
    fn record(
        &mut self,
        step: u64,
        changes: &[(BlockPos, FluidAmount)],
        front: &FxHashSet<BlockPos>,
        timeline: &mut BlockTimeline,
    ) {
        let end_tick = |pace: u64| step * pace + pace.max(REST_TICKS);
        for &(pos, amount) in changes {
            let pace = self.ticks_per_step(amount);
            timeline.length = timeline.length.max(end_tick(pace));
            timeline.record(pos, step * pace, StateId::AIR);
        }
        for &pos in front {
            let Some(&amount) = self.wet.get(&pos) else {
                continue;
            };
            let pace = self.ticks_per_step(amount);
            if timeline.record(pos, step * pace, self.state(pos)) {
                timeline.length = timeline.length.max(end_tick(pace));
            }
        }
    }

    fn ticks_per_step(&self, amount: FluidAmount) -> u64 {
        let cell = self.fluids.cell(amount.origin);
        cell.map_or(1, |cell| u64::from(cell.fluid.ticks_per_step))
    }

    /// Returns the cells that filled or dried. Only those in `front` can have anything new to do.
    fn step(&mut self, front: impl Iterator<Item = BlockPos>) -> Vec<(BlockPos, FluidAmount)> {
        let mut dried = Vec::new();
        let mut filled = FxHashMap::default();
        for pos in front {
            let Some(&amount) = self.wet.get(&pos) else {
                continue;
            };
            if !self.is_fed(pos, amount) {
                dried.push((pos, amount));
            } else if self.is_falling(pos, amount) {
                self.offer(pos - IVec3::Y, amount, &mut filled);
            } else if let Some(depth) = amount.depth.checked_sub(1) {
                let shallower = FluidAmount { depth, ..amount };
                for side in Direction::HORIZONTAL {
                    self.offer(pos + side.step(), shallower, &mut filled);
                }
            }
        }
        for (pos, _) in &dried {
            self.wet.remove(pos);
        }
        self.wet.extend(&filled);
        dried.into_iter().chain(filled).collect()
    }

    /// Puts `amount` in `filled` if `target` is air and has had no better offer in this step.
    fn offer(
        &mut self,
        target: BlockPos,
        amount: FluidAmount,
        filled: &mut FxHashMap<BlockPos, FluidAmount>,
    ) {
        if !self.is_air(target) {
            return;
        }
        let best = filled.entry(target).or_insert(amount);
        if *best != amount && self.priority(amount) > self.priority(*best) {
            *best = amount;
        }
    }

    /// The deeper fluid wins a cell. A tie goes to the state that sorts first.
    fn priority(&self, amount: FluidAmount) -> impl Ord {
        let state = self.fluids.registry.state(amount.origin);
        let properties: Vec<_> = state.properties().collect();
        (amount.depth, Reverse((&state.name, properties)))
    }

    fn same_fluid_at(&self, pos: BlockPos, amount: FluidAmount) -> Option<&FluidAmount> {
        self.wet.get(&pos).filter(|other| other.kind == amount.kind)
    }

    fn is_fed(&self, pos: BlockPos, amount: FluidAmount) -> bool {
        let is_deeper = |side: &Direction| {
            let beside = self.same_fluid_at(pos + side.step(), amount);
            beside.is_some_and(|other| other.depth > amount.depth)
        };
        amount.depth == FluidCell::SOURCE
            || self.same_fluid_at(pos + IVec3::Y, amount).is_some()
            || Direction::HORIZONTAL.iter().any(is_deeper)
    }

    fn is_falling(&mut self, pos: BlockPos, amount: FluidAmount) -> bool {
        let below = pos - IVec3::Y;
        self.same_fluid_at(below, amount).is_some() || self.is_air(below)
    }

    fn is_air(&mut self, pos: BlockPos) -> bool {
        !self.wet.contains_key(&pos) && self.obstacles.has_room(pos, self.fluids)
    }

    fn slope(&mut self, pos: BlockPos) -> DownhillStep {
        let open_sides = Direction::HORIZONTAL.map(|side| {
            let step = side.step();
            self.is_air(pos + step).then_some(step)
        });
        DownhillStep::towards(|step| open_sides.contains(&Some(step)))
    }

    /// A cell's state, with its mode and looks derived from those around it.
    fn state(&mut self, pos: BlockPos) -> StateId {
        let Some(&amount) = self.wet.get(&pos) else {
            return StateId::AIR;
        };
        let slope = self.slope(pos);
        let is_falling = self.is_falling(pos, amount);
        let key = FluidStateKey {
            amount,
            is_falling,
            slope,
        };
        let registry = &self.fluids.registry;
        *self.states.entry(key).or_insert_with(|| {
            let origin = registry.state(amount.origin);
            registry.state_id(FluidCell::to_state(origin, amount.depth, is_falling, slope))
        })
    }
}

fn with_neighbours(pos: BlockPos) -> impl Iterator<Item = BlockPos> {
    let neighbours = Direction::ALL.map(|side| pos + side.step());
    neighbours.into_iter().chain([pos])
}

fn check_size(cells: usize) -> Result<()> {
    if cells > MAX_CELLS {
        let message =
            format!("the flow has over {MAX_CELLS} cells; give it a smaller box or fewer steps");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}
