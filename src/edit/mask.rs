//! A layer that keeps only some blocks. Filters see the layer below, so order does not matter.

use std::sync::Arc;

use super::Matcher;
use super::cells::Cells;
use crate::diagnostics::Result;
use crate::game::{Bounds, ChunkPos, StateId};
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
        let looks_sideways = self.masks.iter().chain(&self.exclusions).any(Matcher::looks_sideways);
        // A damaged neighbour is reported when its own turn comes.
        let read = |at| Some((at, self.below.chunk(at).ok()?));
        let nearby = if looks_sideways {
            pos.around().into_iter().filter_map(read).collect()
        } else {
            vec![(pos, Arc::clone(&own))]
        };
        let chunk_at = |wanted| nearby.iter().find(|(at, _)| *at == wanted).map(|(_, chunk)| &**chunk);

        let mut chunk = Chunk { entities: own.entities.clone(), ..Chunk::empty(own.status) };
        for (&y, section) in &own.sections {
            let any = |matchers: &[Matcher]| {
                let found = matchers.iter().map(|matcher| matcher.cells(pos.section(y).bounds(), chunk_at));
                found.reduce(|a, b| a.union(&b))
            };
            let kept = match section.blocks.palette() {
                [StateId::AIR] => Cells::NONE,
                _ => any(&self.masks)
                    .unwrap_or(Cells::ALL)
                    .without(&any(&self.exclusions).unwrap_or(Cells::NONE)),
            };
            chunk.sections.insert(y, only(section, &kept));
        }
        let stands = |(block, _): &(&_, _)| chunk.state(**block) == own.state(**block);
        let block_entities =
            own.block_entities.iter().filter(stands).map(|(&block, data)| (block, data.clone())).collect();
        Ok(Arc::new(Chunk { block_entities, omission: own.omission.clone(), ..chunk }))
    }
}

fn only(section: &Section, kept: &Cells) -> Section {
    let blocks = if *kept == Cells::NONE {
        Paletted::filled(StateId::AIR)
    } else {
        let mut blocks = section.blocks.clone();
        blocks.fill(Cells::ALL.without(kept).iter(), StateId::AIR);
        blocks.replace_unused(StateId::AIR);
        blocks
    };
    Section { blocks, biomes: section.biomes.clone() }
}
