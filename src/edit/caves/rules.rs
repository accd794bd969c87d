//! Where a chunk's ground is, and what under it a player may have put there.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashSet;

use crate::config::{BlockSet, Config};
use crate::edit::cells::Cells;
use crate::game::{BlockState, Bounds, Registry, StateId};
use crate::memo::DenseMemo;
use crate::scene::{Chunk, Section};

/// Tells rock from the rest.
pub(crate) struct CaveRules {
    rock: BlockSet,
    /// Blocks that show that a place is outdoors or lived in, even with rock above it.
    surface: BlockSet,
    /// The rest of what the game puts under the ground. Anything else there may be a player's.
    natural: BlockSet,
    placed_entities: BlockSet,
    registry: Arc<Registry>,
    kinds: DenseMemo<Kind>,
}

#[derive(Clone, Copy)]
struct Kind {
    is_rock: bool,
    is_surface: bool,
    is_natural: bool,
}

impl CaveRules {
    pub(crate) fn load(config: &mut Config, registry: Arc<Registry>) -> Self {
        Self {
            rock: config.blocks("rock"),
            surface: config.blocks("surface"),
            natural: config.blocks("natural"),
            placed_entities: config.blocks("placedEntities"),
            registry,
            kinds: DenseMemo::default(),
        }
    }

    fn kind(&self, id: StateId) -> Kind {
        let state = self.registry.state(id);
        let judge = || Kind {
            is_rock: self.rock.contains(state),
            is_surface: self.surface.contains(state),
            is_natural: self.natural.contains(state),
        };
        *self.kinds.get(id.index(), judge)
    }

    pub(super) fn rock(&self, section: &Section) -> Cells {
        Cells::of(&section.blocks, |id| self.kind(id).is_rock)
    }

    /// For each patch, by Z and X, the lowest ground of its columns. A column's ground is its highest
    /// rock, or its lowest sign of the surface if that is lower. One with neither has no bottom.
    pub(super) fn ground(&self, chunk: &Chunk, ceiling: i32) -> [[i32; 4]; 4] {
        let mut ground = [[i32::MAX; 4]; 4];
        let mut lower = |z: usize, row: u16, y: i32| {
            let patches = ground[z / 4].iter_mut().enumerate();
            patches.filter(|(x, _)| row >> (4 * x) & 15 != 0).for_each(|(_, low)| *low = y.min(*low));
        };
        let mut open = [u16::MAX; 16];
        for (&y, section) in chunk.sections.range(..=ceiling >> 4).rev() {
            let surface = Cells::of(&section.blocks, |id| self.kind(id).is_surface);
            let rock = if open == [0; 16] { Cells::NONE } else { self.rock(section) };
            for row in (0..256).rev().filter(|&row| surface.0[row] | rock.0[row] != 0) {
                let (z, y) = (row % 16, 16 * y + row as i32 / 16);
                if y <= ceiling {
                    lower(z, surface.0[row] | rock.0[row] & open[z], y);
                    open[z] &= !(surface.0[row] | rock.0[row]);
                }
            }
        }
        open.into_iter().enumerate().for_each(|(z, row)| lower(z, row, i32::MIN));
        ground
    }

    /// The cells of 4³ blocks, counted from the chunk's corner at height 0, that hold something placed
    /// with rock above it.
    pub(super) fn placed_cells(&self, chunk: &Chunk) -> FxHashSet<IVec3> {
        let is_placed = |id| !self.kind(id).is_rock && !self.kind(id).is_natural;
        let mut cells = FxHashSet::default();
        let mut covered = [0; 16];
        for (&section_y, section) in chunk.sections.iter().rev() {
            let placed = Cells::of(&section.blocks, is_placed);
            let rock = if covered == [u16::MAX; 16] { Cells::NONE } else { self.rock(section) };
            for row in (0..256).rev() {
                let (y, z) = (16 * section_y + row as i32 / 16, row % 16);
                let has_placed = |x: &i32| (placed.0[row] & covered[z]) >> (4 * x) & 0b1111 != 0;
                cells.extend((0..4).filter(has_placed).map(|x| IVec3::new(x, y >> 2, z as i32 / 4)));
                covered[z] |= rock.0[row];
            }
        }
        for entity in &chunk.entities {
            if self.placed_entities.contains(&BlockState::new(entity.id.clone())) {
                cells.insert((entity.block() & IVec3::new(15, -1, 15)) >> 2);
            }
        }
        cells
    }

    /// The lowest that the ground goes over a whole square of `patch_width` columns. `None` if some
    /// square has none.
    pub(crate) fn lowest_ground(&self, chunk: &Chunk, patch_width: i32) -> Option<i32> {
        let is_rock = |id: StateId| self.kind(id).is_rock;
        let mut heights = Vec::new();
        for (y, section) in chunk.sections.iter().rev() {
            if section.blocks.palette().iter().copied().any(is_rock) {
                heights.extend((16 * y..16 * y + 16).rev());
            }
        }
        let last_patch = IVec3::new(1, 0, 1) * (16 / patch_width - 1);
        let mut lowest = i32::MAX;
        for patch in Bounds::new(IVec3::ZERO, last_patch).positions() {
            let corner = patch * patch_width;
            let columns = Bounds::new(corner, corner + IVec3::new(1, 0, 1) * (patch_width - 1));
            let has_rock = |y: &i32| columns.positions().any(|at| is_rock(chunk.state(at.with_y(*y))));
            lowest = lowest.min(heights.iter().copied().find(has_rock)?);
        }
        Some(lowest)
    }

    pub(super) fn commonest_rock(&self, section: &Section) -> Option<StateId> {
        let counted = section.blocks.palette().iter().copied().zip(section.blocks.counts());
        let rock = counted.filter(|&(id, count)| count > 0 && self.kind(id).is_rock);
        rock.max_by_key(|&(_, count)| count).map(|(id, _)| id)
    }
}
