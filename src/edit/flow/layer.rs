//! The result of a flow, as a layer.

use std::sync::Arc;

use crate::diagnostics::Result;
use crate::game::{Bounds, ChunkPos};
use crate::scene::{self, Cached, Chunk, History, Layer, cell_index};

/// A layer with its fluids as they are at one moment of their history.
pub(crate) struct Flowed {
    pub(crate) below: Cached,
    pub(crate) history: Arc<History>,
    /// `None` gives each cell its last state before it dried, if it did.
    pub(crate) tick: Option<u64>,
}

impl Layer for Flowed {
    fn chunks(&self, area: Bounds) -> Vec<ChunkPos> {
        scene::chunks_with(&self.below, self.history.chunks(), area)
    }

    fn chunk(&self, pos: ChunkPos) -> Result<Arc<Chunk>> {
        let mut chunk = self.below.chunk(pos)?;
        for block in self.history.cells(pos) {
            let state = match self.tick {
                Some(tick) => self.history.state(block, tick),
                None => self.history.last_block(block),
            };
            let sections = &mut Arc::make_mut(&mut chunk).sections;
            let section = sections.entry(block.y >> 4).or_default();
            section.blocks.fill([cell_index(block)], state);
        }
        Ok(chunk)
    }
}
