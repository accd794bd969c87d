//! A schematic as a layer of a scene: unpacking its blocks and biomes a chunk at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;

use super::grid::PaletteGrid;
use super::{PAST_PALETTE, Schematic, SectionBlocks};
use crate::diagnostics::Result;
use crate::game::{BiomeId, Bounds, ChunkPos, SectionPos, StateId};
use crate::input::bad_input;
use crate::input::upgrade::DataVersion;
use crate::scene::{Chunk, ChunkStatus, PalettedArray, SceneLayer, Section, cell_index};

impl SceneLayer for Schematic {
    fn chunks(&self, area: Bounds) -> Vec<ChunkPos> {
        let is_in_area = |chunk: &ChunkPos| chunk.bounds().intersection(area).is_some();
        self.by_chunk.keys().copied().filter(is_in_area).collect()
    }

    fn chunk(&self, pos: ChunkPos) -> Result<Arc<Chunk>> {
        let Some(contents) = self.by_chunk.get(&pos) else {
            return Ok(Arc::new(Chunk::empty(ChunkStatus::Missing)));
        };
        let mut sections = BTreeMap::new();
        for (&y, blocks) in &contents.blocks {
            let Some(section) = self.unpack_section(pos.section(y), blocks) else {
                return Err(bad_input(&self.path, PAST_PALETTE));
            };
            sections.insert(y, section);
        }
        Ok(Arc::new(Chunk {
            status: ChunkStatus::Finished,
            needs_joining: self.version < DataVersion::FLATTENING,
            sections,
            block_entities: contents.block_entities.iter().cloned().collect(),
            entities: contents.entities.clone(),
            unread: None,
        }))
    }
}

impl Schematic {
    /// `None` if a cell points past its palette.
    fn unpack_section(&self, pos: SectionPos, blocks: &SectionBlocks) -> Option<Section> {
        let mut cells = [StateId::VOID; 4096];
        for &index in &blocks.regions {
            // Where regions overlap, the air of one does not erase the blocks of another.
            self.regions[index].visit_section(pos.bounds(), |cell, state| {
                if !state.is_air() || cells[cell] == StateId::VOID {
                    cells[cell] = state;
                }
            })?;
        }
        for &(pos, state) in &blocks.listed {
            cells[cell_index(pos)] = state;
        }
        let biomes = match &self.biomes {
            Some(grid) => Some(sample_biomes(grid, pos)?),
            None => None,
        };
        Some(Section {
            blocks: PalettedArray::of(&cells),
            biomes,
        })
    }
}

/// The biome at the middle of each of a section's cells of 4³ blocks.
fn sample_biomes(
    grid: &PaletteGrid<BiomeId>,
    section: SectionPos,
) -> Option<PalettedArray<BiomeId, 64>> {
    let cells = Bounds::new(IVec3::ZERO, IVec3::splat(3)).positions();
    let mut biomes = [BiomeId::PLAINS; 64];
    for (biome, cell) in biomes.iter_mut().zip(cells) {
        *biome = grid.nearest(section.corner() + cell * 4 + 2)?;
    }
    Some(PalettedArray::of(&biomes))
}
