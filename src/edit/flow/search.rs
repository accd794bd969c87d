//! Finds the custom fluids that a scene starts with.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::{FluidAmount, MAX_CELLS, check_size};
use crate::diagnostics::Result;
use crate::fluid::Fluids;
use crate::game::{BlockPos, Bounds, ChunkPos};
use crate::scene::{CachedLayer, Chunk, SceneLayer};

/// The fluids of one chunk.
pub(super) struct ChunkFluids {
    /// The height of the bottom of its lowest section.
    pub(super) bottom: i32,
    pub(super) cells: Vec<(BlockPos, FluidAmount)>,
}

/// Leaves out the chunks that are damaged or have no sections.
pub(super) fn find_fluids(
    layer: &CachedLayer,
    area: Bounds,
    fluids: &Fluids,
) -> Result<Vec<ChunkFluids>> {
    let count = AtomicUsize::new(0);
    let search = |pos: ChunkPos| {
        if count.load(Relaxed) > MAX_CELLS {
            return None;
        }
        let chunk = layer.chunk(pos).ok()?;
        let cells = wet_cells(&chunk, pos, area, fluids);
        count.fetch_add(cells.len(), Relaxed);
        let lowest_section = chunk.sections.keys().next()?;
        Some(ChunkFluids {
            bottom: lowest_section * 16,
            cells,
        })
    };
    let chunks = layer.chunks(area);
    let found = chunks.into_par_iter().filter_map(search).collect();
    check_size(count.into_inner())?;
    Ok(found)
}

fn wet_cells(
    chunk: &Chunk,
    pos: ChunkPos,
    area: Bounds,
    fluids: &Fluids,
) -> Vec<(BlockPos, FluidAmount)> {
    let mut cells = Vec::new();
    for (&y, section) in &chunk.sections {
        let palette = section.blocks.palette();
        if !palette.iter().any(|&state| fluids.cell(state).is_some()) {
            continue;
        }
        let Some(part) = pos.section(y).bounds().intersection(area) else {
            continue;
        };
        for block in part.positions() {
            let origin = chunk.state(block);
            if let Some(cell) = fluids.cell(origin) {
                let amount = FluidAmount {
                    origin,
                    kind: cell.kind,
                    depth: cell.depth,
                };
                cells.push((block, amount));
            }
        }
    }
    cells
}
