//! A layer that keeps only some blocks. Filters see the layer below, so order does not matter.

use std::sync::Arc;

use super::FilterMatcher;
use super::cell_set::CellSet;
use crate::diagnostics::Result;
use crate::game::{Bounds, ChunkPos, SectionPos, StateId};
use crate::scene::{CachedLayer, Chunk, PalettedArray, SceneLayer, Section};

pub(crate) struct MaskLayer {
    pub(crate) below: CachedLayer,
    /// A block is kept if it matches any of these, or there are none.
    pub(crate) masks: Vec<FilterMatcher>,
    pub(crate) exclusions: Vec<FilterMatcher>,
}

impl SceneLayer for MaskLayer {
    fn chunks(&self, area: Bounds) -> Vec<ChunkPos> {
        self.below.chunks(area)
    }

    fn chunk(&self, pos: ChunkPos) -> Result<Arc<Chunk>> {
        let own = self.below.chunk(pos)?;
        let visible = self.visible_chunks(pos, &own);
        let mut chunk = Chunk {
            entities: own.entities.clone(),
            unread: own.unread.clone(),
            ..Chunk::empty(own.status)
        };
        for (&y, section) in &own.sections {
            let kept = match section.blocks.palette() {
                [StateId::AIR] => CellSet::NONE,
                _ => self.kept_cells(pos.section(y), &visible),
            };
            chunk.sections.insert(y, keep_only(section, &kept));
        }
        for (&block, data) in &own.block_entities {
            if chunk.state(block) == own.state(block) {
                chunk.block_entities.insert(block, data.clone());
            }
        }
        Ok(Arc::new(chunk))
    }
}

impl MaskLayer {
    /// The chunks that the filters can see from the one at `pos`.
    fn visible_chunks(&self, pos: ChunkPos, own: &Arc<Chunk>) -> Vec<(ChunkPos, Arc<Chunk>)> {
        let mut filters = self.masks.iter().chain(&self.exclusions);
        if !filters.any(FilterMatcher::looks_sideways) {
            return vec![(pos, Arc::clone(own))];
        }
        let mut chunks = Vec::new();
        for near in pos.around() {
            // A damaged neighbour is reported when its own turn comes.
            if let Ok(chunk) = self.below.chunk(near) {
                chunks.push((near, chunk));
            }
        }
        chunks
    }

    fn kept_cells(&self, section: SectionPos, visible: &[(ChunkPos, Arc<Chunk>)]) -> CellSet {
        let chunk_at = |wanted| {
            let (_, chunk) = visible.iter().find(|(pos, _)| *pos == wanted)?;
            Some(chunk.as_ref())
        };
        let mut kept = if self.masks.is_empty() {
            CellSet::ALL
        } else {
            CellSet::NONE
        };
        for mask in &self.masks {
            kept = kept.union(&mask.matching_cells(section.bounds(), chunk_at));
        }
        for exclusion in &self.exclusions {
            kept = kept.without(&exclusion.matching_cells(section.bounds(), chunk_at));
        }
        kept
    }
}

fn keep_only(section: &Section, kept: &CellSet) -> Section {
    let blocks = if kept.is_empty() {
        PalettedArray::filled(StateId::AIR)
    } else {
        let mut blocks = section.blocks.clone();
        blocks.fill(CellSet::ALL.without(kept).iter(), StateId::AIR);
        blocks.replace_unused(StateId::AIR);
        blocks
    };
    Section {
        blocks,
        biomes: section.biomes.clone(),
    }
}
