//! A recorded flow as a node model. Each face is stored once, with all the others that come and go
//! with it.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec3;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::TileMesher;
use super::neighbours::ChunkNeighbours;
use crate::bake::{GAP, ModelPart, NodeModel, OcclusionMask, hash_quads};
use crate::diagnostics::Warnings;
use crate::fluid::FluidCell;
use crate::game::{BlockPos, ChunkPos, Direction, StateId};
use crate::model::{FluidCellShape, Quad};
use crate::scene::BlockTimeline;
use crate::texture::TICKS_PER_SECOND;

/// The ticks at which a face comes and goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TickSpan {
    start: u64,
    end: u64,
}

/// Follows the cells of one chunk through their timeline.
struct FlowAnimationBuilder<'a> {
    tile: &'a TileMesher<'a>,
    chunks: &'a ChunkNeighbours,
    timeline: &'a BlockTimeline,
    baked: FxHashMap<(StateId, FluidCellShape), Vec<Quad>>,
    warnings: &'a mut Warnings,
}

/// The part of the scene's timeline that is in one chunk, and the block at which it stands.
pub(super) fn record(
    tile: &TileMesher,
    chunk: ChunkPos,
    chunks: &ChunkNeighbours,
    warnings: &mut Warnings,
) -> Option<(NodeModel, BlockPos)> {
    let timeline = tile.scene.timeline.as_deref()?;
    let mut recorder = FlowAnimationBuilder {
        tile,
        chunks,
        timeline,
        baked: FxHashMap::default(),
        warnings,
    };
    let is_drawn = |&pos: &BlockPos| tile.options.area.contains(pos) && !recorder.is_masked(pos);
    let cells: Vec<_> = timeline.cells(chunk).filter(is_drawn).collect();
    let origin = *cells.first()?;

    let mut by_span = BTreeMap::<_, Vec<_>>::new();
    for pos in cells {
        for (span, mut quad) in recorder.faces(pos) {
            quad.translate((pos - origin).as_vec3());
            by_span.entry(span).or_default().push(quad);
        }
    }
    let seconds = |tick: u64| tick as f64 / TICKS_PER_SECOND;
    let mut parts = Vec::new();
    for (span, quads) in by_span {
        let shown = seconds(span.start)..seconds(span.end);
        parts.push(ModelPart::shown_during(
            quads,
            shown,
            seconds(timeline.length),
        ));
    }
    Some((NodeModel::new("flow".into(), parts)?, origin))
}

impl FlowAnimationBuilder<'_> {
    /// For a cell that has a timeline.
    fn is_masked(&self, pos: BlockPos) -> bool {
        self.chunks.state(pos).is_none_or(StateId::is_air)
    }

    fn state(&self, pos: BlockPos, tick: u64) -> StateId {
        if self.is_masked(pos) {
            StateId::AIR
        } else {
            self.timeline.state(pos, tick)
        }
    }

    /// Every face that a cell ever has.
    fn faces(&mut self, pos: BlockPos) -> Vec<(TickSpan, Quad)> {
        let mut faces = Vec::<(TickSpan, Quad)>::new();
        // The index in `faces` of each that shows, by its hash.
        let mut showing = IndexMap::<u64, usize>::new();
        for tick in self.ticks_of_change(pos) {
            let mut ended = std::mem::take(&mut showing);
            for quad in self.quads(pos, tick) {
                let hash = hash_quads([&quad]);
                let index = ended.swap_remove(&hash).unwrap_or_else(|| {
                    faces.push((
                        TickSpan {
                            start: tick,
                            end: self.timeline.length,
                        },
                        quad,
                    ));
                    faces.len() - 1
                });
                showing.insert(hash, index);
            }
            for index in ended.into_values() {
                let (span, _) = &mut faces[index];
                span.end = tick;
            }
        }
        faces
    }

    /// When the cell changes, or any that its look depends on.
    fn ticks_of_change(&self, pos: BlockPos) -> BTreeSet<u64> {
        let mut steps = vec![IVec3::NEG_Y, IVec3::ZERO, IVec3::Y];
        for side in Direction::HORIZONTAL {
            steps.extend([side.step(), side.step() + IVec3::Y]);
        }
        let changes = steps
            .into_iter()
            .flat_map(|step| self.timeline.changes(pos + step));
        changes.map(|(tick, _)| *tick).collect()
    }

    /// The faces of a cell that show at `tick`.
    fn quads(&mut self, pos: BlockPos, tick: u64) -> Vec<Quad> {
        let models = self.tile.models;
        let state = self.state(pos, tick);
        let shape = models.fluid_cell_shape(|step| Some(self.state(pos + step, tick)));
        let (Some(cell), Some(shape)) = (models.resources.fluids.cell(state), shape) else {
            return Vec::new();
        };
        let insets = Direction::ALL.map(|side| self.inset(cell, pos, side, tick));
        let bake = || models.recorded_fluid(state, cell, shape, self.warnings);

        let mut shown = Vec::new();
        for quad in self.baked.entry((state, shape)).or_insert_with(bake) {
            let Some(inset) = quad.cull.map_or(Some(0.0), |side| insets[side as usize]) else {
                continue;
            };
            let corners = quad
                .corners
                .map(|corner| corner - quad.side.normal() * inset);
            shown.push(Quad {
                corners,
                ..quad.clone()
            });
        }
        shown
    }

    /// How far the faces in one wall of a cell move in to clear the neighbour's. `None` if it hides
    /// them.
    fn inset(&self, cell: &FluidCell, pos: BlockPos, side: Direction, tick: u64) -> Option<f32> {
        let TileMesher {
            models, options, ..
        } = self.tile;
        let neighbour = pos + side.step();
        let is_ground =
            self.timeline.changes(neighbour).is_empty() && options.known.contains(neighbour);
        let ground = match self.chunks.state(neighbour) {
            Some(state) if is_ground => models.state(state),
            _ => &models.void,
        };
        let wall = ground.side(side.opposite());
        if wall.opaque == OcclusionMask::FULL {
            return None;
        }
        let other_fluid = models.resources.fluids.cell(self.state(neighbour, tick));
        let meets_faces =
            !wall.touched.is_empty() || other_fluid.is_some_and(|other| other.kind != cell.kind);
        Some(if meets_faces && !models.options.raw {
            GAP
        } else {
            0.0
        })
    }
}
