//! Deciding what to bake for a block, and remembering it.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::bake::{Baked, Class, Oven};
use super::coincident;
use super::figure::{self, Figure};
use crate::fluid::FluidCell;
use crate::game::{BlockPos, BlockState, Compound, StateId};
use crate::memo::{DenseMemo, Memo};
use crate::model::{BlockModel, Weighted, EntityModel, FluidLook, Models, Quad, Timing, Varies};
use crate::scene::{Data, Entity, Scene};
use crate::script::Place;

/// An animation is sampled at most this often, and until it has made about this many quads.
const MAX_SAMPLES: usize = 1440;
const MAX_SAMPLED_QUADS: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    /// Whether faces stay exactly as their models define them.
    pub(crate) raw: bool,
    /// The moment of a still, in seconds. `None` keeps animation.
    pub(crate) still_at: Option<f64>,
    /// How often animations are sampled in a second, whatever they say.
    pub(crate) fps: Option<f64>,
    /// The rate for those that do not say.
    pub(crate) usual_fps: f64,
}

impl Style {
    fn fps(self, timing: Timing) -> f64 {
        self.fps.or(timing.fps).unwrap_or(self.usual_fps)
    }

    /// How far into its animation the block at `pos` is at the start: a whole number of frames.
    pub(super) fn phase(self, timing: Timing, pos: BlockPos) -> f64 {
        let [xz, y] = timing.shifted_by.map(i32::from);
        if [xz, y] == [0; 2] {
            return 0.0;
        }
        // The game's own hash of a position hardly changes with Y alone.
        let place = (pos * BlockPos::new(xz, y, xz)).to_array().map(i32::to_le_bytes);
        let share = (xxh3_64(place.as_flattened()) & 0xFFFF) as f64 / 65_536.0;
        (share * f64::from(timing.seconds) * self.fps(timing)).floor() / self.fps(timing)
    }
}

/// Bakes each state when it is first met.
pub(crate) struct Bakery {
    pub(crate) models: Arc<Models>,
    pub(crate) resources: Arc<crate::resources::PackResources>,
    pub(crate) packs: crate::export::LoadedPacks,
    pub(super) style: Style,
    states: DenseMemo<Baked>,
    /// Animated blocks by state and data, as sampling one takes a hundred times as long as a still.
    animated: Memo<(StateId, String), Arc<Baked>>,
    fluids: Memo<(StateId, FluidLook), Arc<Baked>>,
    /// A cell of a recorded flow: it is counted, but the recording draws it.
    pub(super) recorded: Arc<Baked>,
    /// A cell outside the box or the world: it hides nothing, and liquids do not slope towards it.
    pub(super) void: Baked,
}

impl Bakery {
    pub(crate) fn new(style: Style, packs: crate::export::LoadedPacks) -> Self {
        Self {
            models: Arc::clone(&packs.models), resources: Arc::clone(&packs.resources), packs,
            style,
            states: DenseMemo::default(),
            animated: Memo::default(),
            fluids: Memo::default(),
            recorded: Arc::new(Baked {
                class: Class { always: true, ..Class::default() },
                ..Baked::default()
            }),
            void: Baked { blocks_flow: true, holds_liquid_level: true, ..Baked::default() },
        }
    }

    pub(super) fn oven(&self) -> Oven<'_> {
        Oven { models: &self.models, raw: self.style.raw }
    }

    /// Serves every block of the state, unless its [`Baked::varies`] says otherwise.
    pub(super) fn state(&self, id: StateId) -> &Baked {
        self.states.get(id.index(), || {
            let state = self.resources.registry.state(id);
            match self.resources.fluids.cell(id) {
                Some(cell) => self.oven().bake(self.models.fluid(state, cell, FluidLook::alone(cell), false)),
                None if state.is_air() => Baked::default(),
                None => self.bake(state, None, None),
            }
        })
    }

    /// A cell of custom fluid, whose neighbours give it `look`.
    pub(super) fn fluid(&self, id: StateId, cell: &FluidCell, look: FluidLook) -> Arc<Baked> {
        let model = || self.models.fluid(self.resources.registry.state(id), cell, look, false);
        self.fluids.get(&(id, look), || Arc::new(self.oven().bake(model())))
    }

    /// One block, for itself.
    pub(super) fn block(&self, id: StateId, data: Option<Data>, place: Place) -> Arc<Baked> {
        let (state, shared) = (self.resources.registry.state(id), self.state(id));
        let Some(data) =
            data.as_ref().filter(|_| shared.timing.is_some() && shared.varies == Varies::WithData)
        else {
            return Arc::new(self.bake(state, data, Some(place)));
        };
        let data: Compound = data
            .iter()
            .filter(|(key, _)| !["x", "y", "z"].contains(key))
            .map(|(key, value)| (key, value.clone()))
            .collect();
        let key = (id, serde_json::json!(data).to_string());
        let baked = self.animated.get(&key, || Arc::new(self.bake(state, Some(data.clone().into()), None)));
        if baked.varies == Varies::WithPlace {
            Arc::new(self.bake(state, Some(data.into()), Some(place)))
        } else {
            baked
        }
    }

    /// An entity and its riders, with their faces parted.
    pub(super) fn entities(&self, entity: &Entity, scene: &Scene) -> Vec<EntityModel> {
        let mut models = self.models.entities(entity, scene);
        for model in &mut models {
            model.quads = model.quads.take().map(|quads| self.oven().loose(quads, &mut model.warnings));
            if let Some(quads) = model.quads.as_mut().filter(|_| !self.style.raw) {
                coincident::clear_walls(quads, model.position.fract_gl().as_vec3());
            }
        }
        models
    }

    fn bake(&self, state: &BlockState, data: Option<Data>, place: Option<Place>) -> Baked {
        let at = |seconds: f64| self.models.block(state, data.clone(), place, seconds as f32);
        let first = at(0.0);
        let Some(timing) = first.shape.timing else { return self.oven().bake(first) };
        let Some(seconds) = self.style.still_at else { return self.animate(state, timing, first, at) };
        let phase = place.map_or(0.0, |place| self.style.phase(timing, place.pos));
        let mut model = at((seconds + phase) % f64::from(timing.seconds));
        if timing.shifted_by != [false; 2] {
            model.varies = Varies::WithPlace;
        }
        self.oven().bake(model)
    }

    fn animate(
        &self,
        state: &BlockState,
        timing: Timing,
        mut whole: BlockModel,
        at: impl Fn(f64) -> BlockModel,
    ) -> Baked {
        // Only an ordinary model has variants, and it does not move.
        let has_variants = |part: &Weighted<Vec<Quad>>| part.has_choice();
        let quads = |parts: Vec<Weighted<Vec<Quad>>>| {
            parts
                .into_iter()
                .filter(|part| !has_variants(part))
                .flat_map(Weighted::into_first)
                .filter(Quad::is_drawable)
                .collect::<Vec<_>>()
        };
        let mut samples = vec![quads(whole.shape.parts.extract_if(.., |part| !has_variants(part)).collect())];
        let times = figure::sample_times(
            timing,
            self.style.fps(timing),
            (MAX_SAMPLED_QUADS / samples[0].len().max(1)).min(MAX_SAMPLES),
        );
        let mut total = 0;
        for &seconds in &times[1..] {
            // A model that grows past the limit holds its last look.
            let model = (total < 2 * MAX_SAMPLED_QUADS).then(|| at(seconds));
            whole.varies = whole.varies.max(model.as_ref().map_or(Varies::Never, |model| model.varies));
            model.iter().for_each(|model| whole.warnings.note_all(&model.warnings));
            samples.push(model.map_or_else(Vec::new, |model| quads(model.shape.parts)));
            total += samples[samples.len() - 1].len();
        }
        let warnings = std::cell::RefCell::new(&mut whole.warnings);
        let finish = |quads| self.oven().loose(quads, &mut warnings.borrow_mut());
        let (still, figure) = Figure::analyze(state.name.to_string(), &times, &samples, &finish);
        whole.shape.parts.push(Weighted::only(still));
        let mut baked = self.oven().bake(whole);
        baked.class.always |= figure.is_some();
        Baked { figure: figure.map(Arc::new), ..baked }
    }
}
