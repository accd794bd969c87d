//! Schematics in the Sponge, Litematica, structure and MCEdit formats, as a layer of a scene.
//!
//! Reading one checks its arrays against its size and upgrades its palette. Its blocks stay packed
//! until a chunk is asked for. Wherever it says nothing, it has [`StateId::VOID`] or no section.

mod add_blocks;
mod grid;
mod litematica;
mod mcedit;
mod sponge;
mod structure;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, IVec3};

use super::compression::{Compression, GZIP_MAGIC};
use super::format::refuse_web_page;
use super::nbt::Tag;
use super::upgrade::{Joined, Version};
use super::{bad_input, stored};
use crate::diagnostics::{Code, Fault, Result, Warning};
use crate::game::{BiomeId, BlockPos, Bounds, ChunkPos, Registry, SectionPos, StateId};
use crate::scene::{Chunk, Data, Entity, Layer, Paletted, Section, Status, cell_index};
use grid::Grid;

const PAST_PALETTE: &str = "the data points to an entry that its palette does not have";

/// A dense schematic reaches its limit in bytes long before this. A long, thin one does not.
const MAX_SECTIONS: u128 = 1 << 19;
const MAX_COMPRESSIONS: usize = 3;

pub(crate) struct Schematic {
    pub(crate) path: PathBuf,
    pub(super) kind: &'static str,
    version: Version,
    /// Around all of its regions, air included.
    pub(crate) bounds: Option<Bounds>,
    regions: Vec<Grid<StateId>>,
    /// How many sections the regions touch, counting for each region apart.
    sections: u128,
    biomes: Option<Grid<BiomeId>>,
    by_chunk: BTreeMap<ChunkPos, Contents>,
    /// What could not be read, though the blocks could.
    omission: Option<String>,
}

/// What the schematic has in one chunk.
#[derive(Default)]
struct Contents {
    /// By the height of their sections.
    blocks: BTreeMap<i32, Blocks>,
    block_entities: Vec<(BlockPos, Data)>,
    entities: Vec<Entity>,
}

#[derive(Default)]
struct Blocks {
    /// Indices into [`Schematic::regions`].
    regions: Vec<usize>,
    listed: Vec<(BlockPos, StateId)>,
}

impl Schematic {
    /// Reads a whole file. A web server may have gzipped it once more.
    pub(super) fn open(
        mut bytes: Vec<u8>,
        mut compression: Compression,
        path: &Path,
        registry: &Registry,
    ) -> Result<Self> {
        for _ in 0..MAX_COMPRESSIONS {
            let step = compression.inflate(&bytes, |inflated| {
                if inflated.starts_with(GZIP_MAGIC) {
                    return Ok(ControlFlow::Continue(inflated.to_vec()));
                }
                refuse_web_page(inflated)?;
                Self::read(Tag::root(inflated)?, path, registry).map(ControlFlow::Break)
            });
            match step.map_err(|problem| bad_input(path, problem))? {
                ControlFlow::Break(schematic) => return Ok(schematic),
                ControlFlow::Continue(inner) => (bytes, compression) = (inner, Compression::Gzip),
            }
        }
        Err(bad_input(path, format!("this has been compressed more than {MAX_COMPRESSIONS} times over")))
    }

    /// Tells the format by its tags, as extensions are often wrong.
    fn read(root: Tag, path: &Path, registry: &Registry) -> Result<Self, String> {
        let root = root.get("Schematic").filter(|inner| inner.is_compound()).unwrap_or(root);
        let [regions, size, width, blocks] = root.pick(["Regions", "size", "Width", "Blocks"]);
        let read = match (regions, size, width) {
            (Some(_), ..) => litematica::read,
            (.., Some(_)) if blocks.and_then(Tag::byte_array).is_some() => mcedit::read,
            (.., Some(_)) => sponge::read,
            (_, Some(_), _) => structure::read,
            _ => {
                return Err("this is NBT, but not a Sponge, Litematica, structure or MCEdit schematic".into());
            }
        };
        Ok(Self { path: path.into(), ..read(root, registry)? })
    }

    fn new(kind: &'static str, version: Version) -> Self {
        let (path, bounds, regions, sections, biomes, by_chunk) = Default::default();
        Self { path, kind, version, bounds, regions, sections, biomes, by_chunk, omission: None }
    }

    pub(crate) fn warning(&self) -> Option<Warning> {
        let fault = Fault::new(self.omission.as_ref()?).in_file(&self.path);
        Some(fault.warning(Code::BadSchematic, self.path.display()))
    }

    /// The version of the game that it is from, if that is known.
    pub(crate) fn data_version(&self) -> Option<i32> {
        (![Version::UNSTAMPED, Version::TYPED].contains(&self.version)).then_some(self.version.0)
    }

    /// Around its regions and its entities.
    pub(crate) fn reach(&self) -> Option<Bounds> {
        let entities = self.by_chunk.values().flat_map(|contents| &contents.entities);
        entities
            .map(|entity| Bounds::new(entity.block(), entity.block()))
            .chain(self.bounds)
            .reduce(Bounds::union)
    }

    pub(crate) fn into_layer(mut self, with_entities: bool, registry: Arc<Registry>) -> Box<dyn Layer> {
        if !with_entities {
            self.by_chunk.values_mut().for_each(|contents| contents.entities.clear());
        }
        Box::new(Joined::new(Box::new(self), registry))
    }

    fn add_region(&mut self, region: Grid<StateId>) -> Result<(), String> {
        self.sections += grid::volume(Bounds::new(region.bounds.min >> 4, region.bounds.max >> 4));
        if self.sections > MAX_SECTIONS {
            return Err(format!("a schematic may span {MAX_SECTIONS} sections of 16³ at most"));
        }
        for chunk in region.bounds.chunks() {
            let blocks = &mut self.by_chunk.entry(chunk).or_default().blocks;
            for y in region.bounds.section_heights() {
                blocks.entry(y).or_default().regions.push(self.regions.len());
            }
        }
        self.bounds = Some(self.bounds.map_or(region.bounds, |known| known.union(region.bounds)));
        self.regions.push(region);
        Ok(())
    }

    fn add_block(&mut self, pos: BlockPos, state: StateId) {
        self.contents(pos).blocks.entry(pos.y >> 4).or_default().listed.push((pos, state));
    }

    /// Adds the block entities of `region`, which give their places from its lowest corner.
    fn add_block_entities(&mut self, list: Option<Tag>, region: Bounds) -> Result<(), String> {
        for fields in stored::records(list, "block entities")? {
            let pos = stored::xyz(fields).map(|offset| region.min.saturating_add(offset));
            if let Some(pos) = pos.filter(|&pos| region.contains(pos)) {
                self.add_block_entity(pos, stored::block_entity(fields, pos, self.version));
            }
        }
        Ok(())
    }

    fn add_block_entity(&mut self, pos: BlockPos, data: Data) {
        self.contents(pos).block_entities.push((pos, data));
    }

    fn add_entity(&mut self, fields: Tag, id: Option<Tag>, pos: Option<DVec3>) -> Result<(), String> {
        // Players are saved without an id, and the game does not load them either.
        let Some(id) = id.and_then(Tag::str) else { return Ok(()) };
        let pos = pos.filter(|pos| pos.is_finite() && Bounds::EVERYWHERE.contains(pos.floor().as_ivec3()));
        let pos = pos.ok_or_else(|| format!("the position of a {id} is missing or out of range"))?;
        let entity = stored::entity(fields, &id, pos, self.version);
        self.contents(entity.block()).entities.push(entity);
        Ok(())
    }

    fn contents(&mut self, pos: BlockPos) -> &mut Contents {
        self.by_chunk.entry(ChunkPos::of(pos)).or_default()
    }

    /// `None` if a cell points past its palette.
    fn section(&self, pos: SectionPos, blocks: &Blocks) -> Option<Section> {
        let mut cells = [StateId::VOID; 4096];
        for &index in &blocks.regions {
            // Where regions overlap, the air of one does not erase the blocks of another.
            self.regions[index].for_each(pos.bounds(), |cell, state| {
                if !state.is_air() || cells[cell] == StateId::VOID {
                    cells[cell] = state;
                }
            })?;
        }
        blocks.listed.iter().for_each(|&(pos, state)| cells[cell_index(pos)] = state);
        let mut section = Section { blocks: Paletted::of(&cells), biomes: None };
        if let Some(grid) = &self.biomes {
            let mut biomes = [BiomeId::PLAINS; 64];
            for (biome, cell) in biomes.iter_mut().zip(Bounds::new(IVec3::ZERO, IVec3::splat(3)).positions())
            {
                *biome = grid.nearest(pos.corner() + cell * 4 + 2)?;
            }
            section.biomes = Some(Paletted::of(&biomes));
        }
        Some(section)
    }
}

impl Layer for Schematic {
    fn chunks(&self, area: Bounds) -> Vec<ChunkPos> {
        self.by_chunk.keys().copied().filter(|chunk| chunk.bounds().intersection(area).is_some()).collect()
    }

    fn chunk(&self, pos: ChunkPos) -> Result<Arc<Chunk>> {
        let Some(contents) = self.by_chunk.get(&pos) else {
            return Ok(Arc::new(Chunk::empty(Status::Missing)));
        };
        let sections =
            contents.blocks.iter().map(|(&y, blocks)| Some((y, self.section(pos.section(y), blocks)?)));
        Ok(Arc::new(Chunk {
            status: Status::Finished,
            needs_joining: self.version < Version::FLATTENING,
            sections: sections.collect::<Option<_>>().ok_or_else(|| bad_input(&self.path, PAST_PALETTE))?,
            block_entities: contents.block_entities.iter().cloned().collect(),
            entities: contents.entities.clone(),
            omission: None,
        }))
    }
}

/// The states of a list of palette entries.
fn palette(list: Option<Tag>, version: Version, registry: &Registry) -> Result<Vec<StateId>, String> {
    let state = |(index, entry)| match stored::state(entry, version) {
        Some(state) => Ok(registry.state_id(state)),
        None => Err(format!("entry {index} of the palette is not a block state")),
    };
    stored::records(list, "entries in the palette")?.enumerate().map(state).collect()
}
