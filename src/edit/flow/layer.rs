//! The result of a flow, as a layer.

use std::sync::Arc;

use crate::diagnostics::Result;
use crate::game::{Bounds, ChunkPos};
use crate::scene::{self, BlockTimeline, CachedLayer, Chunk, SceneLayer, cell_index};

/// A layer with its fluids as they are at one moment of their history.
pub(crate) struct FluidFlowLayer {
    pub(crate) below: CachedLayer,
    pub(crate) timeline: Arc<BlockTimeline>,
    /// `None` gives each cell its last state before it dried, if it did.
    pub(crate) tick: Option<u64>,
}

impl SceneLayer for FluidFlowLayer {
    fn chunks(&self, area: Bounds) -> Vec<ChunkPos> {
        scene::chunks_with(&self.below, self.timeline.chunks(), area)
    }

    fn chunk(&self, pos: ChunkPos) -> Result<Arc<Chunk>> {
        let mut chunk = self.below.chunk(pos)?;
        for block in self.timeline.cells(pos) {
            let state = match self.tick {
                Some(tick) => self.timeline.state(block, tick),
                None => self.timeline.last_block(block),
            };
            let sections = &mut Arc::make_mut(&mut chunk).sections;
            let section = sections.entry(block.y >> 4).or_default();
            section.blocks.fill([cell_index(block)], state);
        }
        Ok(chunk)
    }
}
