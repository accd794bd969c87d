//! The whole look of a block: which of its model and its builtins are drawn, and their tints.

use std::cell::LazyCell;
use std::hash::BuildHasher;

use super::blockstate::Variant;
use super::builtin::{self, Builtin, Mode, Timing};
use super::java::TextureVariable;
use super::job::{self, Job};
use super::{Weighted, WeightedVariant, Culling, LiquidLevel, FluidLook, Models, Quad, BlockRules, Varies};
use crate::diagnostics::{Code, Fault, Warnings, suggestion};
use crate::expr::{Fuel, Value};
use crate::game::{BlockState, ChunkPos, Direction, Id, random, vanilla};
use crate::pack::Use;
use crate::scene::{Data, Layer};
use crate::script::{Place, Script, Subject};
use crate::texture::Opacity;
use crate::tint::Tint;

/// In all the parts and options that a blockstate file gives one state.
const MAX_FACES: usize = 1 << 18;
/// The data version of 26.1, from which the game takes a face's alpha mode from its pixels.
const ALPHA_FROM_PIXELS_SINCE: i32 = 4786;

pub(crate) struct BlockModel {
    pub(crate) shape: Shape,
    pub(crate) rules: BlockRules,
    pub(crate) liquid: Option<LiquidLevel>,
    /// What more than the state it would take to draw each block right.
    pub(crate) varies: Varies,
    pub(crate) warnings: Warnings,
}

#[derive(Default)]
pub(crate) struct Shape {
    /// One option of each of these is drawn.
    pub(crate) parts: Vec<Weighted<Vec<Quad>>>,
    pub(crate) is_multipart: bool,
    /// That of the longest of its builtins that move.
    pub(crate) timing: Option<Timing>,
}

impl Shape {
    fn quads_mut(&mut self) -> impl Iterator<Item = &mut Quad> {
        self.parts.iter_mut().flat_map(Weighted::variants_mut).flatten()
    }
}

impl Models {
    /// The copy of `quad` that its texture's overlay asks for, in the same plane.
    pub(crate) fn overlay(&self, quad: &Quad, warnings: &mut Warnings) -> Option<Quad> {
        let base = &quad.material.texture;
        let (overlay, mut copy) = (base.overlay.as_ref()?, quad.clone());
        copy.material.texture = self.textures.get(&overlay.texture, warnings);
        copy.material.emission = if overlay.is_emissive { 15 } else { 0 };
        let is_translucent = overlay.is_translucent || quad.material.opacity() == Opacity::Translucent;
        copy.material.forced_opacity =
            Some(if is_translucent { Opacity::Translucent } else { Opacity::Cutout });
        Some(copy)
    }

    /// Makes opaque the faces whose alpha the game does not show. Before 26.1 it ignored that of every
    /// solid block, so packs have all sorts there.
    fn ignore_stray_alpha(&self, state: &BlockState, quads: &mut [&mut Quad]) {
        let ignores_alpha = LazyCell::new(|| {
            self.stack.data_version().is_none_or(|version| version < ALPHA_FROM_PIXELS_SINCE)
                && state.name.vanilla().is_some()
                && !self.traits.shows_alpha(state)
        });
        for Quad { material, .. } in quads.iter_mut().map(|quad| &mut **quad) {
            let texture = &material.texture;
            if material.forced_opacity.is_some() || texture.opacity == Opacity::Opaque {
                continue;
            }
            if texture.is_nearly_opaque() || self.textures.replaces_opaque(&texture.id) && *ignores_alpha {
                material.forced_opacity = Some(Opacity::Opaque);
            }
        }
    }

    /// Whether a block stops all light, as far as its model and the settings tell.
    pub(super) fn is_opaque(&self, state: &BlockState) -> bool {
        let fuel = Fuel::full();
        let traits = self.traits.of(state);
        let shape = Job::new(self, None, &fuel).block(&Subject::block(state.clone(), None), &traits);
        let quads = Vec::from_iter(shape.parts.iter().flat_map(|part| part.pick(|_| 0)));
        let covers = |quad: &Quad, side| {
            quad.wall() == Some((side, true))
                && quad.area_vector().length() > 0.999
                && quad.opacity() == Opacity::Opaque
        };
        traits.culling == Culling::Plain
            && Direction::ALL.into_iter().all(|side| quads.iter().any(|quad| covers(quad, side)))
    }

    /// A block at `place`, or with none, every block of `state` that has no data.
    pub(crate) fn block(
        &self,
        state: &BlockState,
        data: Option<Data>,
        place: Option<Place>,
        seconds: f32,
    ) -> BlockModel {
        let state = &self.blockstates.complete(state.clone());
        let mut subject = Subject::block(state.clone(), data);
        (subject.position, subject.time) = (place.map(|place| place.pos.as_dvec3()), seconds);
        let (fuel, traits) = (Fuel::full(), self.traits.of(state));
        let mut job = Job::new(self, place.map(|place| place.scene), &fuel);
        let shape = job.block(&subject, &traits);
        let liquid = job.filling(state);
        let varies = job.varies.max(if subject.wanted_data() { Varies::WithData } else { Varies::Never });
        BlockModel { shape, rules: traits, liquid, varies, warnings: job.warnings }
    }
}

impl Job<'_> {
    pub(super) fn block(&mut self, subject: &Subject, traits: &BlockRules) -> Shape {
        let (models, state) = (self.models, subject.state());
        if state.is_air() || models.traits.is_invisible(state) {
            return Shape::default();
        }
        if let Some(cell) = models.fluids.read(state) {
            return self.fluid(state, &cell, FluidLook::alone(&cell), false);
        }
        let mut builtins: Vec<(&Script<_>, &Builtin)> = Vec::new();
        for script in models.builtins.blocks.claims("blocks", &state.name) {
            if builtins.iter().all(|(higher, _)| higher.id != script.id) {
                builtins.extend(
                    self.warnings
                        .ok(models.builtins.blocks.compiled(script))
                        .map(|builtin| (script, builtin)),
                );
            }
        }
        let files = models.blockstates.files(&state.name);
        let model_level = files.first().map_or(0, |file| file.level);
        let main = builtins.iter().find(|(script, builtin)| match builtin.mode {
            Mode::Replace => script.level >= model_level,
            mode => mode == Mode::Fallback,
        });

        let mut shape = match main {
            Some((_, builtin)) if builtin.mode == Mode::Replace || files.is_empty() => Shape::default(),
            _ => self.ordinary(subject),
        };
        self.finish_block(subject, None, shape.quads_mut().collect());
        let main = main.filter(|_| shape.quads_mut().next().is_none());
        for (script, builtin) in
            main.into_iter().chain(builtins.iter().rev().filter(|(_, builtin)| builtin.mode == Mode::Add))
        {
            let mut quads = self.builtin(script, builtin, subject, Value::Null);
            builtin::infer_culling(&mut quads, traits);
            self.finish_block(subject, Some(builtin), quads.iter_mut().collect());
            shape.parts.push(Weighted::only(quads));
            let timings =
                [shape.timing, builtin.timing.and_then(|timing| models.traits.timing(state, timing))];
            shape.timing = timings.into_iter().flatten().max_by(|a, b| a.seconds.total_cmp(&b.seconds));
        }
        shape
            .parts
            .iter_mut()
            .flat_map(Weighted::variants_mut)
            .for_each(|quads| quads.retain(|quad| !models.traits.bans(quad)));
        shape
    }

    pub(super) fn finish_block(
        &mut self,
        subject: &Subject,
        builtin: Option<&Builtin>,
        mut quads: Vec<&mut Quad>,
    ) {
        self.models.traits.adjust(subject.state(), &mut quads);
        self.models.ignore_stray_alpha(subject.state(), &mut quads);
        self.tint_block(subject, builtin.and_then(|builtin| builtin.tint.as_ref()), &mut quads);
    }

    /// What the block's blockstate file gives.
    fn ordinary(&mut self, subject: &Subject) -> Shape {
        let (models, state) = (self.models, subject.state());
        let files = models.blockstates.files(&state.name);
        if files.is_empty() {
            if models.liquids.has(state) {
                return Shape::default();
            }
            self.warnings.note(models.unknown(state).warning(Code::UnknownBlock, &state.name));
        }
        let Some(selection) = models.blockstates.select(state, &files, &mut self.warnings) else {
            return Shape { parts: vec![Weighted::only(models.placeholder_cube())], ..Shape::default() };
        };
        let mut faces = 0;
        let mut choice = |variants: &Vec<Variant>| {
            let option = |variant: &Variant| {
                let quads = self.variant(variant, subject);
                faces += quads.len();
                (faces <= MAX_FACES).then(|| WeightedVariant { weight: variant.weight(), value: quads })
            };
            variants.iter().map(option).collect::<Option<_>>().map(Weighted::new)
        };
        let Some(parts) = selection.parts.iter().map(&mut choice).collect() else {
            let fault =
                files[0].fault(format!("the variants of one state may have {MAX_FACES} faces at most"));
            self.warnings.note(fault.warning(Code::BadModel, &state.name));
            return Shape { parts: vec![Weighted::only(models.placeholder_cube())], ..Shape::default() };
        };
        let (bytes, state_hash) =
            (Quad::memory_beyond_usual(faces), rustc_hash::FxBuildHasher.hash_one(state));
        if files[0].reserve(Use::Faces(state_hash), bytes).is_err() {
            return Shape::default();
        }
        Shape { parts, is_multipart: selection.is_multipart, timing: None }
    }

    /// A block drawn inside another model. One that is `elsewhere` has the biome colours of there.
    pub(super) fn inner_block(&mut self, subject: &Subject, elsewhere: bool) -> Vec<Quad> {
        let shape = self.block(subject, &BlockRules::default());
        let seed = job::block_of(subject)
            .map(random::seed)
            .map(|seed| if shape.is_multipart { random::multipart_seed(seed) } else { seed });
        let draw = |total_weight| seed.map_or(0, |seed| self.models.pick_rule.pick(seed, total_weight));
        let mut quads: Vec<Quad> = shape.parts.iter().flat_map(|part| part.pick(draw)).cloned().collect();

        let place = self.scene.zip(job::block_of(subject)).filter(|_| elsewhere);
        let Some((scene, pos)) = place else { return quads };
        let Ok(chunk) = scene.layers.chunk(ChunkPos::of(pos)) else { return quads };
        let biome = scene.biome(&chunk, pos);
        for quad in &mut quads {
            if let Some(kind) = quad.tint.biome {
                let color = self.models.biome_colors.color(biome, kind).at(pos);
                quad.tint = Tint::fixed(quad.tint.color * color.linear());
            }
        }
        quads
    }

    /// The texture variables of a block's ordinary models.
    pub(super) fn block_textures(&mut self, subject: &Subject) -> Vec<TextureVariable> {
        let (models, state) = (self.models, subject.state());
        let selection =
            models.blockstates.select(state, &models.blockstates.files(&state.name), &mut self.warnings);
        let ids = selection
            .iter()
            .flat_map(|selection| &selection.parts)
            .filter_map(|variants| variants[0].model.as_ref());
        ids.flat_map(|id| self.java_model(id).variables()).collect()
    }
}

impl Models {
    fn unknown(&self, state: &BlockState) -> Fault {
        let name = &state.name;
        let hint = match name.vanilla() {
            Some(_) if vanilla::properties(name).is_some() => "; it needs other assets".into(),
            Some(path) => suggestion(path, vanilla::names()),
            None => self.hint_for_modded(name),
        };
        Fault::lacking(format!("a model for the block {name}{hint}"))
    }

    fn hint_for_modded(&self, name: &Id) -> String {
        let scripted = self.builtins.blocks.names().into_iter().chain(self.fluids.names());
        let known = Vec::from_iter(
            scripted.filter_map(|known| known.strip_prefix(name.namespace())?.strip_prefix(':')),
        );
        if known.contains(&name.path()) {
            "; its builtin could not be used".into()
        } else if known.is_empty() {
            "; add its mod's jar with -p".into()
        } else {
            suggestion(name.path(), known)
        }
    }
}
