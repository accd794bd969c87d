//! Where there is room for fluid.

use rustc_hash::FxHashMap;

use crate::edit::cell_set::CellSet;
use crate::fluid::Fluids;
use crate::game::{BlockPos, Bounds, ChunkPos, StateId};
use crate::scene::{CachedLayer, SceneLayer};

/// The solid cells of each section of a chunk, by the section's height.
type SolidCellsBySection = FxHashMap<i32, CellSet>;

/// What stops a fluid. Each chunk is read once, and kept as a bit for each cell.
pub(super) struct FlowObstacles<'a> {
    layer: &'a CachedLayer,
    area: Bounds,
    /// `None` for a chunk that is missing or damaged.
    pub(super) solid: FxHashMap<ChunkPos, Option<SolidCellsBySection>>,
}

impl<'a> FlowObstacles<'a> {
    pub(super) fn new(layer: &'a CachedLayer, area: Bounds) -> Self {
        Self {
            layer,
            area,
            solid: FxHashMap::default(),
        }
    }

    pub(super) fn has_room(&mut self, pos: BlockPos, fluids: &Fluids) -> bool {
        if !self.area.contains(pos) {
            return false;
        }
        let chunk = ChunkPos::of(pos);
        let read = || read_solid_cells(self.layer, chunk, fluids);
        let Some(sections) = self.solid.entry(chunk).or_insert_with(read) else {
            return false;
        };
        match sections.get(&(pos.y >> 4)) {
            Some(solid) => !solid.contains(pos),
            None => true,
        }
    }
}

fn read_solid_cells(
    layer: &CachedLayer,
    pos: ChunkPos,
    fluids: &Fluids,
) -> Option<SolidCellsBySection> {
    let chunk = layer.finished_chunk(pos)?;
    let is_solid = |state: StateId| !state.is_air() && fluids.cell(state).is_none();
    let mut sections = SolidCellsBySection::default();
    for (&y, section) in &chunk.sections {
        sections.insert(y, CellSet::matching(&section.blocks, is_solid));
    }
    Some(sections)
}
