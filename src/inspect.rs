//! What an input holds, found without any assets.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use crate::compose::Composition;
use crate::diagnostics::{Result, Warning};
use crate::game::{BlockPos, Bounds, ChunkPos, Compound, Id, Registry};
use crate::input::Landmark;
use crate::scene::{Chunk, Layer, Status, cell_index, damage_warning};

#[derive(Serialize)]
pub(crate) struct Inspection {
    pub(crate) kind: &'static str,
    /// The lowest and highest corner of the blocks other than air.
    pub(crate) bounds: Option<[[i32; 3]; 2]>,
    pub(crate) blocks: u64,
    pub(crate) counts: BTreeMap<Id, u64>,
    pub(crate) block_entities: u64,
    pub(crate) entities: u64,
    pub(crate) entity_counts: BTreeMap<Id, u64>,
    #[serde(flatten)]
    pub(crate) world: Option<WorldFacts>,
    pub(crate) warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub(crate) struct WorldFacts {
    pub(crate) dimension: Id,
    pub(crate) dimensions: Vec<Id>,
    pub(crate) chunks: u64,
    pub(crate) unfinished_chunks: u64,
    pub(crate) spawn: Option<[i32; 3]>,
    pub(crate) player: Option<[i32; 3]>,
    pub(crate) player_dimension: Option<Id>,
}

/// One block.
#[derive(Serialize)]
pub(crate) struct Probe {
    pub(crate) pos: [i32; 3],
    /// In `/setblock` syntax.
    pub(crate) block: String,
    pub(crate) name: Id,
    pub(crate) properties: BTreeMap<String, String>,
    pub(crate) biome: Id,
    pub(crate) data: Option<Compound>,
}

pub(crate) fn probe(composition: &Composition, registry: &Registry, pos: BlockPos) -> Result<Probe> {
    let chunk = composition.scene.layers.chunk(ChunkPos::of(pos))?;
    let state = registry.state(chunk.state(pos));
    Ok(Probe {
        pos: pos.into(),
        block: state.to_string(),
        name: state.name.clone(),
        properties: state.properties().map(|(key, value)| (key.into(), value.into())).collect(),
        biome: registry.biome(composition.scene.biome(&chunk, pos)).clone(),
        data: chunk.block_entities.get(&pos).map(|data| Compound::clone(data)),
    })
}

pub(crate) fn inspect(
    composition: &Composition,
    registry: &Registry,
    area: Bounds,
    keep_going: bool,
) -> Result<Inspection> {
    let layers = &composition.scene.layers;
    let count = |&pos: &ChunkPos| match layers.chunk(pos) {
        Ok(chunk) => {
            let warnings = Vec::from_iter(chunk.warning(pos, keep_going)?);
            Ok(Tally { warnings, ..Tally::of(&chunk, pos, area, registry) })
        }
        Err(damage) if keep_going => {
            Ok(Tally { warnings: vec![damage_warning(damage, pos)], ..Tally::default() })
        }
        Err(damage) => Err(damage),
    };
    let tally =
        layers.chunks(area).par_iter().map(count).reduce(|| Ok(Tally::default()), |a, b| Ok(a?.plus(b?)))?;
    let pos = |landmark: &Option<Landmark>| landmark.as_ref().map(|landmark| landmark.pos);
    let world = composition.world.as_ref().map(|(save, dimension)| WorldFacts {
        dimension: dimension.clone(),
        dimensions: save.dimensions().cloned().collect(),
        chunks: tally.chunks,
        unfinished_chunks: tally.unfinished_chunks,
        spawn: pos(&save.level.spawn),
        player: pos(&save.level.player),
        player_dimension: save.level.player.as_ref().map(|player| player.dimension.clone()),
    });
    Ok(Inspection {
        kind: composition.kind,
        bounds: tally.bounds.map(|bounds| [bounds.min.into(), bounds.max.into()]),
        blocks: tally.blocks.values().sum(),
        counts: tally.blocks,
        block_entities: tally.block_entities,
        entities: tally.entities.values().sum(),
        entity_counts: tally.entities,
        world,
        warnings: composition.warnings.iter().cloned().chain(tally.warnings).collect(),
    })
}

#[derive(Default)]
struct Tally {
    bounds: Option<Bounds>,
    blocks: BTreeMap<Id, u64>,
    entities: BTreeMap<Id, u64>,
    block_entities: u64,
    chunks: u64,
    unfinished_chunks: u64,
    warnings: Vec<Warning>,
}

impl Tally {
    fn of(chunk: &Chunk, pos: ChunkPos, area: Bounds, registry: &Registry) -> Self {
        let mut tally = Self {
            block_entities: chunk.block_entities.keys().filter(|&&pos| area.contains(pos)).count() as u64,
            chunks: (chunk.status == Status::Finished).into(),
            unfinished_chunks: (chunk.status == Status::Unfinished).into(),
            ..Self::default()
        };
        for entity in chunk.entities.iter().filter(|entity| area.contains(entity.block())) {
            *tally.entities.entry(entity.id.clone()).or_default() += 1;
        }
        for (&y, section) in &chunk.sections {
            let states: Vec<_> = section.blocks.palette().iter().map(|&id| registry.state(id)).collect();
            let is_air: Vec<_> = states.iter().map(|state| state.is_air()).collect();
            let Some(part) = pos.section(y).bounds().intersection(area).filter(|_| is_air.contains(&false))
            else {
                continue;
            };
            let mut counts = vec![0; states.len()];
            part.positions().for_each(|pos| {
                let index = usize::from(section.blocks.cells()[cell_index(pos)]);
                if !is_air[index] {
                    counts[index] += 1;
                    tally.include(Bounds::new(pos, pos));
                }
            });
            for (state, count) in states.iter().zip(counts).filter(|(_, count)| *count > 0) {
                *tally.blocks.entry(state.name.clone()).or_default() += count;
            }
        }
        tally
    }

    fn include(&mut self, bounds: Bounds) {
        self.bounds = Some(self.bounds.map_or(bounds, |known| known.union(bounds)));
    }

    fn plus(mut self, other: Self) -> Self {
        other.bounds.into_iter().for_each(|bounds| self.include(bounds));
        other.blocks.into_iter().for_each(|(name, count)| *self.blocks.entry(name).or_default() += count);
        other.entities.into_iter().for_each(|(name, count)| *self.entities.entry(name).or_default() += count);
        self.block_entities += other.block_entities;
        self.chunks += other.chunks;
        self.unfinished_chunks += other.unfinished_chunks;
        self.warnings.extend(other.warnings);
        self
    }
}
