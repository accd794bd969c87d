//! One fill, paste or entity, and how it is written to a chunk.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::mask::PlacementMask;
use super::paste::PlacedStructure;
use crate::diagnostics::Result;
use crate::edit::FilterMatcher;
use crate::edit::cell_set::CellSet;
use crate::game::{Bounds, ChunkPos, Compound, SectionPos, StateId};
use crate::input::with_block_position;
use crate::scene::{Chunk, ChunkStatus, Entity, LazyNbt, PalettedArray, Section};

pub(super) struct Placement {
    pub(super) bounds: Bounds,
    pub(super) content: PlacementContent,
    /// Where it applies, going by the scene as the placements before it left it.
    pub(super) filter: Option<FilterMatcher>,
    pub(super) mask: Option<Arc<PlacementMask>>,
}

pub(super) enum PlacementContent {
    Fill(BlockFill),
    Paste(PlacedStructure),
    Entity(Entity),
}

/// The block that a box is filled with.
pub(super) struct BlockFill {
    pub(super) state: StateId,
    pub(super) data: Option<LazyNbt>,
}

impl Placement {
    pub(super) fn unconditional(bounds: Bounds, content: PlacementContent) -> Self {
        Self {
            bounds,
            content,
            filter: None,
            mask: None,
        }
    }

    pub(super) fn is_entity(&self) -> bool {
        matches!(self.content, PlacementContent::Entity(_))
    }

    pub(super) fn bounds_with_entities(&self) -> Bounds {
        match &self.content {
            PlacementContent::Paste(paste) => paste.bounds_with_entities(),
            _ => self.bounds,
        }
    }

    pub(super) fn looks_sideways(&self) -> bool {
        self.filter
            .as_ref()
            .is_some_and(FilterMatcher::looks_sideways)
    }

    /// The cells that pass its filter in each section of a chunk.
    pub(super) fn matching_cells(
        &self,
        pos: ChunkPos,
        chunks: &BTreeMap<ChunkPos, Arc<Chunk>>,
    ) -> Vec<(SectionPos, CellSet)> {
        let mut sections = Vec::new();
        for y in self.bounds.section_heights() {
            let section = pos.section(y);
            let Some(part) = section.bounds().intersection(self.bounds) else {
                continue;
            };
            let cells = match &self.filter {
                Some(filter) => filter.matching_cells(part, |at| chunks.get(&at).map(Arc::as_ref)),
                None => CellSet::within(part),
            };
            if !cells.is_empty() {
                sections.push((section, cells));
            }
        }
        sections
    }

    pub(super) fn write(
        &self,
        pos: ChunkPos,
        sections: Vec<(SectionPos, CellSet)>,
        chunk: &mut Chunk,
        blank: &Section,
    ) -> Result<()> {
        let mask = self.mask.as_deref();
        match &self.content {
            PlacementContent::Fill(fill) => {
                for (section, cells) in sections {
                    fill.write(section, cells, mask, chunk, blank);
                }
            }
            PlacementContent::Paste(paste) => {
                let paste = paste.for_chunk(pos)?;
                let is_unconditional = mask.is_none() && self.filter.is_none();
                if is_unconditional && paste.can_copy_whole(chunk) {
                    paste.copy_whole(chunk, blank);
                } else {
                    for (section, cells) in sections {
                        paste.write(section, cells, mask, chunk, blank);
                    }
                }
                paste.write_entities(pos, chunk);
            }
            PlacementContent::Entity(entity) => {
                chunk.entities.push(entity.clone());
                chunk.status = ChunkStatus::Finished;
            }
        }
        Ok(())
    }
}

impl BlockFill {
    fn write(
        &self,
        pos: SectionPos,
        mut cells: CellSet,
        mask: Option<&PlacementMask>,
        chunk: &mut Chunk,
        blank: &Section,
    ) {
        let section = chunk.sections.entry(pos.y).or_insert_with(|| blank.clone());
        if let Some(mask) = mask {
            cells.retain(|cell| mask.allows(self.state, section.blocks.get(cell)));
        }
        if cells == CellSet::ALL {
            section.blocks = PalettedArray::filled(self.state);
        } else {
            section.blocks.fill(cells.iter(), self.state);
        }
        self.write_block_entities(pos, &cells, chunk);
        chunk.status = ChunkStatus::Finished;
    }

    fn write_block_entities(&self, pos: SectionPos, written: &CellSet, chunk: &mut Chunk) {
        if let Some(data) = &self.data {
            for cell in written.iter() {
                let block = pos.block(cell);
                let data = data.clone();
                let with_position =
                    LazyNbt::lazy(move || with_block_position(Compound::clone(&data), block));
                chunk.block_entities.insert(block, with_position);
            }
        } else if !chunk.block_entities.is_empty() {
            for cell in written.iter() {
                chunk.block_entities.remove(&pos.block(cell));
            }
        }
    }
}
