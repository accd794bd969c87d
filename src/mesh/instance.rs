//! Figures where they stand: the blocks that move, and the blocks and entities of `--separate`.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::Mesher;
use super::bake::Baked;
use super::blend::Blender;
use super::coincident::INSET;
use super::face::Face;
use super::figure::Figure;
use super::neighbourhood::Surround;
use crate::game::{BlockPos, BlockState, Bounds, Id, SectionPos, Srgb};
use crate::model::Quad;

/// Where in its cell a separate block turns: the middle of the floor.
const PIVOT: Vec3 = Vec3::new(0.5, 0.0, 0.5);

/// A figure at one block.
pub(crate) struct Instance {
    pub(crate) figure: Arc<Figure>,
    pub(crate) pos: BlockPos,
    /// From the block's corner to the figure's own origin.
    pub(crate) shift: Vec3,
    /// How far into its period it is at the start, in seconds.
    pub(crate) phase: f64,
    pub(crate) biome_color: Srgb,
    pub(crate) bakes_tints: bool,
    /// Only what was asked to be separate has one.
    pub(crate) identity: Option<Identity>,
}

/// What a separate node stands for.
#[derive(Clone)]
pub(crate) struct Identity {
    pub(crate) state: BlockState,
    /// In the world: a block's corner, or an entity's own position.
    pub(crate) pos: DVec3,
    /// Counts from 1 those of one name in one block.
    number: usize,
}

impl Instance {
    /// It depends only on what stands where, so it is the same in the next export.
    pub(crate) fn name(&self) -> String {
        let Self { figure, pos, identity, .. } = self;
        let number = identity.as_ref().filter(|identity| identity.number > 1);
        let suffix = number.map(|identity| format!("_{}", identity.number)).unwrap_or_default();
        format!("{}_{}_{}_{}{suffix}", figure.name, pos.x, pos.y, pos.z)
    }
}

/// The instances of one chunk.
pub(super) struct Cast<'a> {
    mesher: &'a Mesher<'a>,
    pub(super) instances: Vec<Instance>,
    /// By the block's name, the looks of its faces, and that of what moves on it.
    figures: FxHashMap<(Id, Vec<u64>), Option<Arc<Figure>>>,
    entities: FxHashMap<(Id, BlockPos), usize>,
}

impl<'a> Cast<'a> {
    pub(super) fn new(mesher: &'a Mesher) -> Self {
        Self { mesher, instances: Vec::new(), figures: FxHashMap::default(), entities: FxHashMap::default() }
    }

    /// At the corner of `pos`, with the biome colour of `anchor`.
    pub(super) fn add(
        &mut self,
        figure: Arc<Figure>,
        [pos, anchor]: [BlockPos; 2],
        blender: &mut Blender,
    ) -> &mut Instance {
        let biome_color = figure.biome().map_or(Srgb::WHITE, |kind| blender.color(kind, anchor));
        let bakes_tints = self.mesher.settings.bake_tints;
        let (shift, phase, identity) = Default::default();
        self.instances.push_mut(Instance { figure, pos, shift, phase, biome_color, bakes_tints, identity })
    }

    /// The whole of a block, with the faces that its neighbours would hide.
    pub(super) fn add_block(
        &mut self,
        block: &Baked,
        state: &BlockState,
        pos: BlockPos,
        blender: &mut Blender,
    ) {
        let (Mesher { bakery, settings, .. }, anchor) = (self.mesher, block.anchor(pos));
        let faces = || self.mesher.variant(block, anchor).flat_map(|faces| faces.all());
        let looks = faces().map(|face| face.look).chain(block.figure.iter().map(|moving| moving.look));
        // No neighbour hides a face, so each in a wall steps back from the one that it may meet there.
        let quad = |face: &Face| {
            let wall = face.wall.filter(|_| !bakery.style.raw);
            face.quad(wall.map_or(Vec3::ZERO, |wall| wall.side.normal() * -INSET))
        };
        let make = || Figure::about(PIVOT, &state.name, faces().map(quad).collect(), block.figure.as_deref());
        let figure = self.figures.entry((state.name.clone(), looks.collect())).or_insert_with(make);
        let Some(figure) = figure.clone() else { return };
        let instance = self.add(figure, [pos, anchor], blender);
        let scatter = block.rules.scatter.filter(|_| settings.vary);
        instance.shift = PIVOT + scatter.map_or(Vec3::ZERO, |scatter| scatter.at(anchor));
        instance.phase = block.timing.map_or(0.0, |timing| bakery.style.phase(timing, pos));
        instance.identity = Some(Identity { state: state.clone(), pos: pos.as_dvec3(), number: 1 });
    }

    pub(super) fn add_entity(
        &mut self,
        id: Id,
        quads: Vec<Quad>,
        at: DVec3,
        anchor: BlockPos,
        blender: &mut Blender,
    ) {
        let Some(figure) = Figure::about(Vec3::ZERO, &id, quads, None) else { return };
        let pos = at.floor().as_ivec3();
        let number = *self.entities.entry((id.clone(), pos)).and_modify(|count| *count += 1).or_insert(1);
        let instance = self.add(figure, [pos, anchor], blender);
        instance.shift = at.fract_gl().as_vec3();
        instance.identity = Some(Identity { state: BlockState::new(id), pos: at, number });
    }
}

impl Mesher<'_> {
    /// The blocks in and around a section that are to be nodes of their own.
    pub(super) fn separate_blocks(&self, surround: &Surround, section: SectionPos) -> Vec<BlockPos> {
        let known = section.padded().intersection(self.settings.known).filter(|_| !self.separate.is_empty());
        let mut found = Vec::new();
        for part in known.into_iter().flat_map(Bounds::by_section) {
            let matches = self.separate.iter().map(|matcher| matcher.cells(part, |at| surround.get(at)));
            if let Some(cells) = matches.reduce(|a, b| a.union(&b)).filter(|cells| !cells.is_empty()) {
                found.extend(part.positions().filter(|&pos| cells.contains(pos)));
            }
        }
        found
    }

    /// To a filter, an entity is a block of its name that has no properties and no neighbours.
    pub(super) fn is_separate_entity(&self, id: &Id) -> bool {
        let state = || self.bakery.resources.registry.state_id(BlockState::new(id.clone()));
        self.separate.iter().any(|matcher| matcher.of_state(state()) == Some(true))
    }
}
