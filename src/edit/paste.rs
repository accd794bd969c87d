//! A schematic or list pasted into a scene. Its air replaces what is there, and its void does not.

use std::sync::Arc;

use glam::IVec3;

use super::Context;
use super::cells::{self, Cells};
use super::gate::Gate;
use super::pose::Pose;
use crate::diagnostics::Result;
use crate::game::{BiomeId, BlockState, Bounds, ChunkPos, Id, SectionPos, StateId};
use crate::scene::{Cached, Chunk, Layer, Paletted, Section, Status, cell_index};

/// A file's content in its own coordinates, shared by all the entries that name it.
pub(super) struct Prop {
    pub(super) layer: Cached,
    /// Around its blocks, air included.
    pub(super) bounds: Bounds,
    /// Around its entities too.
    pub(super) reach: Bounds,
}

impl Prop {
    /// Whether it has air where `earlier` has a block, if both lie where their own coordinates say.
    pub(super) fn erases(&self, earlier: &Self) -> bool {
        let Some(shared) = self.bounds.intersection(earlier.bounds) else { return false };
        earlier.layer.chunks(shared).into_iter().any(|pos| {
            let (Ok(own), Ok(theirs)) = (self.layer.chunk(pos), earlier.layer.chunk(pos)) else {
                return false;
            };
            own.sections.iter().filter_map(|(y, own)| Some((own, theirs.sections.get(y)?))).any(
                |(own, theirs)| {
                    (0..4096)
                        .any(|cell| own.blocks.get(cell) == StateId::AIR && !theirs.blocks.get(cell).is_air())
                },
            )
        })
    }
}

pub(super) struct Paste {
    context: Arc<Context>,
    prop: Arc<Prop>,
    pose: Pose,
    /// The block that builders mark void with. Where it covers nothing, it stays to be counted.
    structure_void: StateId,
}

/// The chunks of a prop that land in one chunk of the scene.
pub(super) struct Clipping<'a> {
    paste: &'a Paste,
    sources: Vec<(ChunkPos, Arc<Chunk>)>,
}

impl Paste {
    pub(super) fn new(prop: Arc<Prop>, pose: Pose, context: &Arc<Context>) -> Self {
        let structure_void = context.registry.state_id(BlockState::new(Id::new("structure_void")));
        Self { context: Arc::clone(context), prop, pose, structure_void }
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.pose.bounds(self.prop.bounds)
    }

    pub(super) fn reach(&self) -> Bounds {
        self.pose.bounds(self.prop.reach)
    }

    /// The chunks that it may change, some of them more than once. A sparse prop has few.
    pub(super) fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        let own = self.prop.layer.chunks(Bounds::EVERYWHERE).into_iter();
        own.filter_map(|chunk| chunk.bounds().intersection(self.prop.reach))
            .flat_map(|part| self.pose.bounds(part).chunks())
    }

    pub(super) fn clip(&self, pos: ChunkPos) -> Result<Clipping<'_>> {
        let wanted = self.pose.inverse().bounds(pos.bounds()).full_height();
        let chunks = wanted.intersection(self.prop.reach).into_iter().flat_map(Bounds::chunks);
        let sources = chunks.map(|at| Ok((at, self.prop.layer.chunk(at)?))).collect::<Result<_>>()?;
        Ok(Clipping { paste: self, sources })
    }
}

impl Clipping<'_> {
    /// Writes those of `cells` that the prop has a block for and `gate` allows. A section that the
    /// chunk lacks starts as `blank`.
    pub(super) fn write(
        &self,
        pos: SectionPos,
        mut cells: Cells,
        gate: Option<&Gate>,
        chunk: &mut Chunk,
        blank: &Section,
    ) {
        let Some(placed) = self.states(pos) else { return };
        let section = chunk.sections.entry(pos.y).or_insert_with(|| blank.clone());
        let mut states = section.blocks.values();
        cells.retain(|cell| {
            let (placed, existing) = (placed[cell], states[cell]);
            let is_void =
                placed == StateId::VOID || placed == self.paste.structure_void && !existing.is_air();
            !is_void && gate.is_none_or(|gate| gate.allows(placed, existing))
        });
        cells.iter().for_each(|cell| states[cell] = placed[cell]);
        section.blocks = Paletted::of(&states);
        self.write_biomes(pos, &cells, &mut section.biomes);

        let pose = self.paste.pose;
        let is_written = |block| pos.bounds().contains(block) && cells.contains(block);
        chunk.block_entities.retain(|&block, _| !is_written(block));
        for (&block, data) in self.sources.iter().flat_map(|(_, source)| &source.block_entities) {
            let landed = Some(pose.block(block)).filter(|&block| is_written(block));
            chunk.block_entities.extend(landed.map(|block| (block, pose.block_entity(data, block))));
        }
        chunk.status = Status::Finished;
    }

    /// Hands over a prop that has not moved, if the chunk holds no blocks yet. Says whether it did.
    pub(super) fn write_whole(&self, chunk: &mut Chunk, blank: &Section) -> bool {
        let is_plain = self.paste.pose == Pose::default() && chunk.sections.is_empty();
        for (_, source) in self.sources.iter().filter(|(_, source)| is_plain && !source.sections.is_empty()) {
            for (&y, Section { blocks, biomes }) in &source.sections {
                let blocks =
                    blocks.map(|state| if state == StateId::VOID { blank.blocks.get(0) } else { state });
                chunk.sections.insert(y, Section { blocks, biomes: biomes.clone() });
            }
            (chunk.block_entities, chunk.status) = (source.block_entities.clone(), Status::Finished);
        }
        is_plain
    }

    pub(super) fn write_entities(&self, pos: ChunkPos, chunk: &mut Chunk) {
        let entities = self.sources.iter().flat_map(|(_, source)| &source.entities);
        let landed = entities.map(|entity| self.paste.pose.entity(entity));
        chunk.entities.extend(landed.filter(|entity| ChunkPos::of(entity.block()) == pos));
    }

    /// What lands in each cell of a section. `None` if nothing does.
    fn states(&self, pos: SectionPos) -> Option<[StateId; 4096]> {
        let Paste { context, prop, pose, .. } = self.paste;
        let wanted = pose.inverse().bounds(pos.bounds()).intersection(prop.bounds)?;
        // How far apart in the section two cells land that were side by side along X.
        let stride = pose.orientation.step(IVec3::X).dot(IVec3::new(1, 0, 16));
        let mut states = None;
        for (at, source) in &self.sources {
            for (&y, section) in source.sections.range(wanted.section_heights()) {
                let Some(part) = at.section(y).bounds().intersection(wanted) else { continue };
                let turned = section.blocks.map(|state| context.turned(state, pose.orientation));
                let states = states.get_or_insert([StateId::VOID; 4096]);
                for start in cells::row_starts(part) {
                    let row = &turned.cells()[cell_index(start)..][..part.size().x as usize];
                    let first = cell_index(pose.block(start)) as i32;
                    for (x, &index) in (0..).zip(row) {
                        states[(first + x * stride) as usize] = turned.palette()[usize::from(index)];
                    }
                }
            }
        }
        states
    }

    /// A cell of 4³ blocks takes the prop's biome, if that has any, when one of them was written.
    fn write_biomes(&self, pos: SectionPos, written: &Cells, biomes: &mut Option<Paletted<BiomeId, 64>>) {
        let has_biomes = |source: &Chunk| source.sections.values().any(|section| section.biomes.is_some());
        if !self.sources.iter().any(|(_, source)| has_biomes(source)) {
            return;
        }
        let biome = |block| {
            let block = self.paste.pose.inverse().block(block);
            self.sources.iter().find(|(at, _)| *at == ChunkPos::of(block))?.1.biome(block)
        };
        for (index, cell) in Bounds::new(IVec3::ZERO, IVec3::splat(3)).positions().enumerate() {
            let corner = pos.corner() + cell * 4;
            let first = Bounds::new(corner, corner + 3).positions().find(|&block| written.contains(block));
            if let Some(biome) = first.and_then(biome) {
                biomes.get_or_insert(Paletted::filled(biome)).fill([index], biome);
            }
        }
    }
}
