//! A structure pasted into a scene. Its air replaces what is there, and its void does not.

use std::sync::Arc;

use glam::IVec3;

use super::mask::PlacementMask;
use super::structure::Structure;
use super::transform::StructureTransform;
use crate::diagnostics::Result;
use crate::edit::EditContext;
use crate::edit::cell_set::{CellSet, row_starts};
use crate::game::{BiomeId, BlockPos, BlockState, Bounds, ChunkPos, Id, SectionPos, StateId};
use crate::scene::{Chunk, ChunkStatus, PalettedArray, SceneLayer, Section, cell_index};

/// A structure, and where it lands.
pub(super) struct PlacedStructure {
    context: Arc<EditContext>,
    structure: Arc<Structure>,
    transform: StructureTransform,
    /// The block that builders mark void with. Where it covers nothing, it stays to be counted.
    structure_void: StateId,
}

/// The part of a paste that lands in one chunk of the scene.
pub(super) struct ChunkPaste<'a> {
    paste: &'a PlacedStructure,
    /// The structure's chunks that land there.
    sources: Vec<(ChunkPos, Arc<Chunk>)>,
}

impl PlacedStructure {
    pub(super) fn new(
        structure: Arc<Structure>,
        transform: StructureTransform,
        context: &Arc<EditContext>,
    ) -> Self {
        let structure_void = BlockState::new(Id::new("structure_void"));
        Self {
            context: Arc::clone(context),
            structure,
            transform,
            structure_void: context.registry.state_id(structure_void),
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.transform.apply_to_bounds(self.structure.bounds)
    }

    pub(super) fn bounds_with_entities(&self) -> Bounds {
        self.transform
            .apply_to_bounds(self.structure.bounds_with_entities)
    }

    /// The chunks that it may change, some of them more than once. A sparse structure has few.
    pub(super) fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        let occupied = self.structure.bounds_with_entities;
        let sources = self.structure.layer.chunks(Bounds::EVERYWHERE).into_iter();
        let parts = sources.filter_map(move |chunk| chunk.bounds().intersection(occupied));
        parts.flat_map(|part| self.transform.apply_to_bounds(part).chunks())
    }

    pub(super) fn for_chunk(&self, pos: ChunkPos) -> Result<ChunkPaste<'_>> {
        let columns = self.source_bounds(pos.bounds()).full_height();
        let mut sources = Vec::new();
        if let Some(wanted) = columns.intersection(self.structure.bounds_with_entities) {
            for source in wanted.chunks() {
                sources.push((source, self.structure.layer.chunk(source)?));
            }
        }
        Ok(ChunkPaste {
            paste: self,
            sources,
        })
    }

    /// The box, in the structure's coordinates, that lands on `target`.
    fn source_bounds(&self, target: Bounds) -> Bounds {
        self.transform.inverse().apply_to_bounds(target)
    }

    /// Copies `part` of one of the structure's sections to the cells where it lands.
    fn copy_states(&self, source: &Section, part: Bounds, target: &mut [StateId; 4096]) {
        let orientation = self.transform.orientation;
        let turned = source
            .blocks
            .map(|state| self.context.turn_state(state, orientation));
        // How far apart in the target two cells land that were side by side along X.
        let stride = orientation
            .apply_to_offset(IVec3::X)
            .dot(IVec3::new(1, 0, 16));
        for start in row_starts(part) {
            let row = &turned.cells()[cell_index(start)..][..part.size().x as usize];
            let first = cell_index(self.transform.apply_to_block(start)) as i32;
            for (x, &index) in (0..).zip(row) {
                target[(first + x * stride) as usize] = turned.palette()[usize::from(index)];
            }
        }
    }

    fn is_void(&self, placed: StateId, existing: StateId) -> bool {
        placed == StateId::VOID || (placed == self.structure_void && !existing.is_air())
    }
}

impl ChunkPaste<'_> {
    /// Writes those of `cells` that the structure has a block for and `mask` allows. A section that
    /// the chunk lacks starts as `blank`.
    pub(super) fn write(
        &self,
        pos: SectionPos,
        mut cells: CellSet,
        mask: Option<&PlacementMask>,
        chunk: &mut Chunk,
        blank: &Section,
    ) {
        let Some(pasted) = self.pasted_states(pos) else {
            return;
        };
        let section = chunk.sections.entry(pos.y).or_insert_with(|| blank.clone());
        let mut states = section.blocks.values();
        cells.retain(|cell| {
            let placed = pasted[cell];
            let existing = states[cell];
            !self.paste.is_void(placed, existing)
                && mask.is_none_or(|mask| mask.allows(placed, existing))
        });
        for cell in cells.iter() {
            states[cell] = pasted[cell];
        }
        section.blocks = PalettedArray::of(&states);
        self.write_biomes(pos, &cells, &mut section.biomes);
        self.write_block_entities(pos, &cells, chunk);
        chunk.status = ChunkStatus::Finished;
    }

    fn write_block_entities(&self, pos: SectionPos, written: &CellSet, chunk: &mut Chunk) {
        let transform = self.paste.transform;
        let is_written = |block| pos.bounds().contains(block) && written.contains(block);
        chunk.block_entities.retain(|&block, _| !is_written(block));
        for (_, source) in &self.sources {
            for (&block, data) in &source.block_entities {
                let target = transform.apply_to_block(block);
                if is_written(target) {
                    let data = transform.apply_to_block_entity(data, target);
                    chunk.block_entities.insert(target, data);
                }
            }
        }
    }

    /// Whether the structure has not moved and the chunk holds no blocks yet.
    pub(super) fn can_copy_whole(&self, chunk: &Chunk) -> bool {
        self.paste.transform.is_identity() && chunk.sections.is_empty()
    }

    /// Copies whole sections, which is faster than writing their cells.
    pub(super) fn copy_whole(&self, chunk: &mut Chunk, blank: &Section) {
        let void_to_blank = |state| match state {
            StateId::VOID => blank.blocks.get(0),
            _ => state,
        };
        for (_, source) in &self.sources {
            if source.sections.is_empty() {
                continue;
            }
            for (&y, section) in &source.sections {
                let blocks = section.blocks.map(void_to_blank);
                let biomes = section.biomes.clone();
                chunk.sections.insert(y, Section { blocks, biomes });
            }
            chunk.block_entities = source.block_entities.clone();
            chunk.status = ChunkStatus::Finished;
        }
    }

    pub(super) fn write_entities(&self, pos: ChunkPos, chunk: &mut Chunk) {
        for (_, source) in &self.sources {
            for entity in &source.entities {
                let moved = self.paste.transform.apply_to_entity(entity);
                if ChunkPos::of(moved.block()) == pos {
                    chunk.entities.push(moved);
                }
            }
        }
    }

    /// What lands in each cell of a section. `None` if nothing does.
    fn pasted_states(&self, pos: SectionPos) -> Option<[StateId; 4096]> {
        let wanted = self.paste.source_bounds(pos.bounds());
        let wanted = wanted.intersection(self.paste.structure.bounds)?;
        let mut states = None;
        for (source_pos, source) in &self.sources {
            for (&y, section) in source.sections.range(wanted.section_heights()) {
                if let Some(part) = source_pos.section(y).bounds().intersection(wanted) {
                    let states = states.get_or_insert([StateId::VOID; 4096]);
                    self.paste.copy_states(section, part, states);
                }
            }
        }
        states
    }

    /// A cell of 4³ blocks takes the structure's biome, if that has any, when one of them was
    /// written.
    fn write_biomes(
        &self,
        pos: SectionPos,
        written: &CellSet,
        biomes: &mut Option<PalettedArray<BiomeId, 64>>,
    ) {
        if !self.has_biomes() {
            return;
        }
        let biome_cells = Bounds::new(IVec3::ZERO, IVec3::splat(3));
        for (index, cell) in biome_cells.positions().enumerate() {
            let corner = pos.corner() + cell * 4;
            let blocks = Bounds::new(corner, corner + 3);
            let first_written = blocks.positions().find(|&block| written.contains(block));
            if let Some(biome) = first_written.and_then(|block| self.pasted_biome(block)) {
                let biomes = biomes.get_or_insert(PalettedArray::filled(biome));
                biomes.fill([index], biome);
            }
        }
    }

    fn has_biomes(&self) -> bool {
        let mut sections = self
            .sources
            .iter()
            .flat_map(|(_, source)| source.sections.values());
        sections.any(|section| section.biomes.is_some())
    }

    fn pasted_biome(&self, target: BlockPos) -> Option<BiomeId> {
        let block = self.paste.transform.inverse().apply_to_block(target);
        let wanted = ChunkPos::of(block);
        let (_, source) = self.sources.iter().find(|(pos, _)| *pos == wanted)?;
        source.biome(block)
    }
}
