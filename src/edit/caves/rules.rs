//! Where a chunk's ground is, and what under it a player may have put there.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashSet;

use super::patch_mask;
use crate::edit::cell_set::CellSet;
use crate::game::{BlockState, Bounds, Registry, StateId};
use crate::memo::DenseMemo;
use crate::pack::settings::{BlockSet, PackSettings};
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
    classes: DenseMemo<CaveBlockClass>,
}

#[derive(Clone, Copy)]
struct CaveBlockClass {
    is_rock: bool,
    is_surface: bool,
    is_natural: bool,
}

impl CaveRules {
    pub(crate) fn load(settings: &mut PackSettings, registry: Arc<Registry>) -> Self {
        Self {
            rock: settings.blocks("rock"),
            surface: settings.blocks("surface"),
            natural: settings.blocks("natural"),
            placed_entities: settings.blocks("placedEntities"),
            registry,
            classes: DenseMemo::default(),
        }
    }

    fn classify(&self, id: StateId) -> CaveBlockClass {
        let state = self.registry.state(id);
        let look_up = || CaveBlockClass {
            is_rock: self.rock.contains(state),
            is_surface: self.surface.contains(state),
            is_natural: self.natural.contains(state),
        };
        *self.classes.get(id.index(), look_up)
    }

    pub(super) fn rock_cells(&self, section: &Section) -> CellSet {
        CellSet::matching(&section.blocks, |id| self.classify(id).is_rock)
    }

    /// For each patch, by Z and X, the lowest ground of its columns. A column's ground is its
    /// highest rock, or its lowest sign of the surface if that is lower. One with neither has no
    /// bottom.
    pub(super) fn ground_heights(&self, chunk: &Chunk, ceiling: i32) -> [[i32; 4]; 4] {
        let mut ground = [[i32::MAX; 4]; 4];
        // The columns in which neither has been met yet.
        let mut open = [u16::MAX; 16];
        for (&section_y, section) in chunk.sections.range(..=ceiling >> 4).rev() {
            let surface = CellSet::matching(&section.blocks, |id| self.classify(id).is_surface);
            let rock = if open == [0; 16] {
                CellSet::NONE
            } else {
                self.rock_cells(section)
            };
            for row in (0..256).rev() {
                let y = 16 * section_y + row as i32 / 16;
                let z = row % 16;
                let rock_or_surface = surface.0[row] | rock.0[row];
                if rock_or_surface == 0 || y > ceiling {
                    continue;
                }
                let highest_rock = rock.0[row] & open[z];
                lower_patches(&mut ground[z / 4], surface.0[row] | highest_rock, y);
                open[z] &= !rock_or_surface;
            }
        }
        for (z, bottomless) in open.into_iter().enumerate() {
            lower_patches(&mut ground[z / 4], bottomless, i32::MIN);
        }
        ground
    }

    /// The cells of 4³ blocks, counted from the chunk's corner at height 0, that hold something
    /// placed with rock above it.
    pub(super) fn placed_cells(&self, chunk: &Chunk) -> FxHashSet<IVec3> {
        let is_placed = |id| !self.classify(id).is_rock && !self.classify(id).is_natural;
        let mut cells = FxHashSet::default();
        let mut covered = [0; 16];
        for (&section_y, section) in chunk.sections.iter().rev() {
            let placed = CellSet::matching(&section.blocks, is_placed);
            let rock = if covered == [u16::MAX; 16] {
                CellSet::NONE
            } else {
                self.rock_cells(section)
            };
            for row in (0..256).rev() {
                let y = 16 * section_y + row as i32 / 16;
                let z = row % 16;
                let placed_under_rock = placed.0[row] & covered[z];
                for x in 0..4 {
                    if placed_under_rock & patch_mask(x) != 0 {
                        cells.insert(IVec3::new(x as i32, y >> 2, z as i32 / 4));
                    }
                }
                covered[z] |= rock.0[row];
            }
        }
        for entity in &chunk.entities {
            let as_block = BlockState::new(entity.id.clone());
            if self.placed_entities.contains(&as_block) {
                let in_chunk = entity.block() & IVec3::new(15, -1, 15);
                cells.insert(in_chunk >> 2);
            }
        }
        cells
    }

    /// The lowest that the ground goes over a whole square of `patch_width` columns. `None` if some
    /// square has none.
    pub(crate) fn lowest_ground(&self, chunk: &Chunk, patch_width: i32) -> Option<i32> {
        let is_rock = |id: StateId| self.classify(id).is_rock;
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
            let has_rock = |y: &i32| {
                columns
                    .positions()
                    .any(|at| is_rock(chunk.state(at.with_y(*y))))
            };
            lowest = lowest.min(heights.iter().copied().find(has_rock)?);
        }
        Some(lowest)
    }

    pub(super) fn commonest_rock(&self, section: &Section) -> Option<StateId> {
        let palette = section.blocks.palette().iter().copied();
        let counted = palette.zip(section.blocks.counts());
        let rock = counted.filter(|&(id, count)| count > 0 && self.classify(id).is_rock);
        let (commonest, _) = rock.max_by_key(|&(_, count)| count)?;
        Some(commonest)
    }
}

/// Lowers to `y` each patch of a row that has any of `columns`.
fn lower_patches(heights: &mut [i32; 4], columns: u16, y: i32) {
    for (x, height) in heights.iter_mut().enumerate() {
        if columns & patch_mask(x) != 0 {
            *height = y.min(*height);
        }
    }
}
