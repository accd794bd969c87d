//! A recorded flow as a figure. Each face is stored once, with all the others that come and go with it.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec3;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Mesher;
use super::coincident::GAP;
use super::figure::{Figure, hash_quads};
use super::footprint::Footprint;
use super::neighbourhood::Surround;
use crate::diagnostics::Warnings;
use crate::game::{BlockPos, ChunkPos, Direction, StateId};
use crate::model::{FluidLook, Quad};
use crate::scene::History;
use crate::texture::TICKS_PER_SECOND;

/// Follows the cells of one chunk through their history.
struct Recorder<'a> {
    mesher: &'a Mesher<'a>,
    surround: &'a Surround,
    history: &'a History,
    looks: FxHashMap<(StateId, FluidLook), Vec<Quad>>,
    warnings: &'a mut Warnings,
}

impl Mesher<'_> {
    /// The part of the scene's history that is in one chunk, and the block at which it stands.
    pub(super) fn recording(
        &self,
        chunk: ChunkPos,
        surround: &Surround,
        warnings: &mut Warnings,
    ) -> Option<(Figure, BlockPos)> {
        let history = self.scene.history.as_deref()?;
        let mut recorder =
            Recorder { mesher: self, surround, history, looks: FxHashMap::default(), warnings };
        let is_drawn = |&pos: &BlockPos| self.settings.area.contains(pos) && !recorder.is_masked(pos);
        let cells: Vec<_> = history.cells(chunk).filter(is_drawn).collect();
        let origin = *cells.first()?;

        let mut by_span = BTreeMap::<_, Vec<_>>::new();
        for pos in cells {
            for (span, mut quad) in recorder.faces(pos) {
                quad.corners = quad.corners.map(|corner| corner + (pos - origin).as_vec3());
                by_span.entry(span).or_default().push(quad);
            }
        }
        let seconds = |tick: u64| tick as f64 / TICKS_PER_SECOND;
        let spans = by_span.into_iter().map(|([start, end], quads)| (seconds(start)..seconds(end), quads));
        Some((Figure::of_spans("flow".into(), spans, seconds(history.length))?, origin))
    }
}

impl Recorder<'_> {
    /// For a cell that has a history.
    fn is_masked(&self, pos: BlockPos) -> bool {
        self.surround.state(pos).is_none_or(StateId::is_air)
    }

    /// Every face that a cell ever has, with the ticks at which it comes and goes.
    fn faces(&mut self, pos: BlockPos) -> Vec<([u64; 2], Quad)> {
        let history = self.history;
        let beside = Direction::HORIZONTAL.into_iter().map(Direction::step).chain([IVec3::ZERO]);
        let seen = beside.flat_map(|step| [step, step + IVec3::Y]).chain([IVec3::NEG_Y]);
        let ticks: BTreeSet<_> =
            seen.flat_map(|step| history.changes(pos + step)).map(|(tick, _)| *tick).collect();

        let (mut faces, mut showing) = (Vec::new(), IndexMap::<u64, usize>::new());
        for tick in ticks {
            let mut before = std::mem::take(&mut showing);
            for quad in self.quads(pos, tick) {
                let hash = hash_quads([&quad]);
                let index = before.swap_remove(&hash).unwrap_or_else(|| {
                    faces.push(([tick, history.length], quad));
                    faces.len() - 1
                });
                showing.insert(hash, index);
            }
            before.into_values().for_each(|index| faces[index].0[1] = tick);
        }
        faces
    }

    /// The faces of a cell that show at `tick`.
    fn quads(&mut self, pos: BlockPos, tick: u64) -> Vec<Quad> {
        let bakery = self.mesher.bakery;
        let state_at = |step| {
            if self.is_masked(pos + step) { StateId::AIR } else { self.history.state(pos + step, tick) }
        };
        let (models, state) = (&bakery.models, state_at(IVec3::ZERO));
        let Some((cell, look)) =
            bakery.resources.fluids.cell(state).zip(models.fluid_look(|step| Some(state_at(step))))
        else {
            return Vec::new();
        };
        // How far the faces in each wall move in to clear the neighbour's. `None` if it hides them.
        let insets = Direction::ALL.map(|side| {
            let at = pos + side.step();
            let is_ground = self.history.changes(at).is_empty() && self.mesher.settings.known.contains(at);
            let ground = self.surround.state(at).filter(|_| is_ground).map(|state| bakery.state(state));
            let wall = ground.map(|block| block.sides[side.opposite() as usize]).unwrap_or_default();
            let is_rival =
                bakery.resources.fluids.cell(state_at(side.step())).is_some_and(|other| other.kind != cell.kind);
            let touches = !bakery.style.raw && (is_rival || !wall.touched.is_empty());
            (wall.opaque != Footprint::FULL).then_some(if touches { GAP } else { 0.0 })
        });
        let quads = self.looks.entry((state, look)).or_insert_with(|| {
            let mut model = models.fluid(bakery.resources.registry.state(state), cell, look, true);
            self.warnings.note_all(&model.warnings);
            bakery.oven().loose(model.shape.parts.swap_remove(0).into_first(), self.warnings)
        });
        let place = |quad: &Quad| {
            let inset = quad.cull.map_or(Some(0.0), |side| insets[side as usize])?;
            Some(Quad {
                corners: quad.corners.map(|corner| corner - quad.side.normal() * inset),
                ..quad.clone()
            })
        };
        quads.iter().filter_map(place).collect()
    }
}
