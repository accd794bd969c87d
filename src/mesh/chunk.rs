//! Meshing one chunk, section by section.

use std::sync::Arc;

use glam::IVec3;
use rayon::prelude::*;

use super::Mesher;
use super::bake::Baked;
use super::junctions::ChunkCorners;
use super::neighbourhood::{Neighbourhood, Surround};
use super::section::Painter;
use super::tile::{Census, Piece};
use crate::diagnostics::Result;
use crate::fluid::FluidCell;
use crate::game::{BlockPos, Bounds, ChunkPos, SectionPos, StateId};
use crate::model::Varies;
use crate::scene::{Layer, Status, damage_warning};
use crate::script::Place;

impl Mesher<'_> {
    pub(super) fn chunk(&self, pos: ChunkPos, tile_origin: BlockPos) -> Result<Piece> {
        let mut census = Census::default();
        let chunk = match self.scene.layers.chunk(pos) {
            Ok(chunk) => chunk,
            Err(damage) if self.settings.keep_going => {
                census.notes.note(damage_warning(damage, pos));
                return Ok(Piece { census, ..Piece::default() });
            }
            Err(damage) => return Err(damage),
        };
        if let Some(warning) = chunk.warning(pos, self.settings.keep_going)? {
            census.notes.note(warning);
        }
        census.unfinished_chunks = (chunk.status == Status::Unfinished).into();

        let surround = Surround::new(self.scene, pos);
        let mut painter = Painter::new(self, &surround, tile_origin);
        for (&y, section) in chunk.sections.range(self.settings.area.section_heights()) {
            if section.blocks.palette() != [StateId::AIR] {
                let mut cells = Neighbourhood::new(self, &surround, pos.section(y));
                let individuals = self.individuals(&cells, &surround, pos.section(y));
                individuals.iter().for_each(|(cell, baked)| cells.replace(*cell, baked));
                let remainders = self.set_apart(&cells, &surround, pos.section(y), &mut painter);
                remainders.iter().for_each(|(cell, baked)| cells.replace(*cell, baked));
                painter.section(&cells, pos.section(y), &mut census);
            }
        }
        // A storeroom's item frames can take longer than all the blocks of a tile.
        let entities = chunk.entities.par_iter().filter(|entity| self.settings.area.contains(entity.block()));
        let models: Vec<_> =
            entities.flat_map_iter(|entity| self.bakery.entities(entity, self.scene)).collect();
        models.into_iter().for_each(|model| painter.entity(model, pos.bounds(), &mut census));
        if let Some((figure, at)) = self.recording(pos, &surround, &mut census.notes) {
            painter.cast.add(Arc::new(figure), [at; 2], &mut painter.blender);
        }
        census.notes.note_all(&painter.blender.notes);
        let batches = painter.merger.finish();
        let instances = painter.cast.instances;
        let moving = instances.iter().map(|instance| instance.figure.len());
        census.triangles =
            2 * batches.iter().map(|(_, batch)| batch.len()).chain(moving).sum::<usize>() as u64;
        Ok(Piece { batches, instances, census })
    }

    /// The corners of the faces that `piece` has for the chunk at `pos`.
    pub(super) fn corners(&self, pos: ChunkPos, tile_origin: BlockPos, piece: &Piece) -> ChunkCorners {
        let heights = self.scene.layers.finished(pos).and_then(|chunk| {
            let mut heights = chunk.sections.range(self.settings.area.section_heights()).map(|(&y, _)| y);
            let lowest = heights.next()?;
            Some([lowest, heights.next_back().unwrap_or(lowest)])
        });
        let Some([lowest, highest]) = heights else { return ChunkCorners::default() };
        let bounds = pos.section(lowest).bounds().union(pos.section(highest).bounds());
        let in_tile = Bounds::new(bounds.min - tile_origin, bounds.max - tile_origin);
        ChunkCorners::of(piece.batches.iter().map(|(_, batch)| batch), in_tile)
    }

    /// Casts a section's separate blocks, and returns what is left of those in and around it.
    fn set_apart(
        &self,
        cells: &Neighbourhood,
        surround: &Surround,
        section: SectionPos,
        painter: &mut Painter,
    ) -> Vec<(IVec3, Baked)> {
        let take = |pos: BlockPos| {
            let cell = pos - section.corner();
            let block = Some(cells.get(cell)).filter(|block| block.has_faces())?;
            if section.bounds().contains(pos) && self.settings.area.contains(pos) {
                let state = self.bakery.resources.registry.state(surround.state(pos)?);
                painter.cast.add_block(block, state, pos, &mut painter.blender);
            }
            Some((cell, block.remainder()))
        };
        self.separate_blocks(surround, section).into_iter().filter_map(take).collect()
    }

    /// Bakes the blocks in and around a section whose look depends on more than their state.
    fn individuals(
        &self,
        cells: &Neighbourhood,
        surround: &Surround,
        section: SectionPos,
    ) -> Vec<(IVec3, Arc<Baked>)> {
        let corner = section.corner();
        let padded = section.padded();
        let candidates: Vec<BlockPos> = match cells.palette().map(|block| block.varies).max() {
            None | Some(Varies::Never) => Vec::new(),
            Some(Varies::WithData) => surround.block_entities().filter(|&pos| padded.contains(pos)).collect(),
            Some(Varies::WithPlace) => padded.positions().collect(),
        };
        let bake = |pos: BlockPos| {
            let varies = Some(cells.get(pos - corner).varies).filter(|&varies| varies != Varies::Never)?;
            let chunk = surround.get(ChunkPos::of(pos))?;
            if let Some(cell) = self.bakery.resources.fluids.cell(chunk.state(pos)) {
                return Some((pos - corner, self.fluid(pos, cell, surround)?));
            }
            let data = chunk.block_entities.get(&pos).cloned();
            let place = Place { scene: self.scene, pos };
            (data.is_some() || varies == Varies::WithPlace)
                .then(|| (pos - corner, self.bakery.block(chunk.state(pos), data, place)))
        };
        candidates.into_iter().filter_map(bake).collect()
    }

    fn fluid(&self, pos: BlockPos, cell: &FluidCell, surround: &Surround) -> Option<Arc<Baked>> {
        if self.scene.history.as_ref().is_some_and(|history| !history.changes(pos).is_empty()) {
            return Some(Arc::clone(&self.bakery.recorded));
        }
        let look = self.bakery.models.fluid_look(|step| surround.state(pos + step))?;
        Some(self.bakery.fluid(surround.state(pos)?, cell, look))
    }
}
