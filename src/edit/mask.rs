//! A layer that keeps only some blocks. Filters see the layer below, so order does not matter.

use std::sync::Arc;

use super::Matcher;
use super::cell_set::Cells;
use crate::diagnostics::Result;
use crate::game::{Bounds, ChunkPos, SectionPos, StateId};
use crate::scene::{Cached, Chunk, Layer, Paletted, Section};

pub(crate) struct Masked {
    pub(crate) below: Cached,
    /// A block is kept if it matches any of these, or there are none.
    pub(crate) masks: Vec<Matcher>,
    pub(crate) exclusions: Vec<Matcher>,
}

impl Layer for Masked {
    fn chunks(&self, area: Bounds) -> Vec<ChunkPos> {
        self.below.chunks(area)
    }

    fn chunk(&self, pos: ChunkPos) -> Result<Arc<Chunk>> {
        let own = self.below.chunk(pos)?;
        let visible = self.visible_chunks(pos, &own);
        let mut chunk = Chunk {
            entities: own.entities.clone(),
            omission: own.omission.clone(),
            ..Chunk::empty(own.status)
        };
        for (&y, section) in &own.sections {
            let kept = match section.blocks.palette() {
                [StateId::AIR] => Cells::NONE,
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

impl Masked {
    /// The chunks that the filters can see from the one at `pos`.
    fn visible_chunks(&self, pos: ChunkPos, own: &Arc<Chunk>) -> Vec<(ChunkPos, Arc<Chunk>)> {
        let mut filters = self.masks.iter().chain(&self.exclusions);
        if !filters.any(Matcher::looks_sideways) {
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

    fn kept_cells(&self, section: SectionPos, visible: &[(ChunkPos, Arc<Chunk>)]) -> Cells {
        let chunk_at = |wanted| {
            let (_, chunk) = visible.iter().find(|(pos, _)| *pos == wanted)?;
            Some(chunk.as_ref())
        };
        let mut kept = if self.masks.is_empty() {
            Cells::ALL
        } else {
            Cells::NONE
        };
        for mask in &self.masks {
            kept = kept.union(&mask.cells(section.bounds(), chunk_at));
        }
        for exclusion in &self.exclusions {
            kept = kept.without(&exclusion.cells(section.bounds(), chunk_at));
        }
        kept
    }
}

fn keep_only(section: &Section, kept: &Cells) -> Section {
    let blocks = if kept.is_empty() {
        Paletted::filled(StateId::AIR)
    } else {
        let mut blocks = section.blocks.clone();
        blocks.fill(Cells::ALL.without(kept).iter(), StateId::AIR);
        blocks.replace_unused(StateId::AIR);
        blocks
    };
    Section {
        blocks,
        biomes: section.biomes.clone(),
    }
}
