//! MiEx's built-in model format: models whose every number is an expression.

mod element;
mod generators;
mod part;
mod run;
mod transform;

use serde::Deserialize;

use super::job::Job;
use super::{Quad, BlockRules};
use crate::diagnostics::Fault;
use crate::expr::{Code, Machine, Program, Slot, Value};
use crate::script::{self, Document, Script, Subject};
use crate::tint::{BiomeColors, TintObject};
use part::{Compiler, Part};
use run::Run;

pub(super) struct Builtin {
    pub(super) mode: Mode,
    pub(super) is_location_dependent: bool,
    pub(super) tint: Option<TintObject>,
    pub(super) timing: Option<Timing>,
    program: Program,
    handlers: Vec<Part>,
    generators: Vec<Part>,
    double_sided: bool,
    /// An entity's `posX`, `posY`, `posZ`, `rotX` and `rotY`.
    placement: [Option<Code>; 5],
    /// Holds the JSON of the model that a loader is drawing.
    loader: Slot,
}

/// How a block's builtin gets on with the block's ordinary model.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mode {
    /// It is drawn instead, unless the model is from a higher pack.
    #[default]
    Replace,
    /// It is drawn only if the model has no elements.
    Fallback,
    /// It is drawn as well.
    Add,
}

/// When an animated builtin repeats, and whether its blocks are out of step.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) seconds: f32,
    /// How often it needs sampling in a second, if it says.
    pub(crate) fps: Option<f64>,
    /// Whether X and Z shift the phase, and whether Y does.
    pub(crate) shifted_by: [bool; 2],
}

impl Timing {
    pub(crate) const FPS: std::ops::RangeInclusive<f64> = 0.1..=240.0;

    fn of(document: &Document) -> Result<Option<Self>, Fault> {
        let seconds = document.parse("animationDuration")?.unwrap_or(1.0);
        if let Some(node) = document
            .get("animationDuration")
            .filter(|_| document.flag("isAnimated") && !(0.001..=86_400.0).contains(&seconds))
        {
            return Err(node.fault("an animation lasts from 0.001 to 86,400 seconds"));
        }
        let fps = document.parse("animationFrameRate")?;
        if let Some(node) =
            document.get("animationFrameRate").filter(|_| fps.is_some_and(|fps| !Self::FPS.contains(&fps)))
        {
            return Err(node.fault("a frame rate is from 0.1 to 240"));
        }
        let shifted_by = ["animationRandomOffsetXZ", "animationRandomOffsetY"].map(|key| document.flag(key));
        Ok(document.flag("isAnimated").then_some(Self { seconds, fps, shifted_by }))
    }
}

impl Builtin {
    pub(super) fn compile(document: &Document, colors: &BiomeColors) -> Result<Self, Fault> {
        let generators = document.named("generators");
        let mut compiler = Compiler {
            linker: document.linker(script::NAMES)?,
            generator_names: generators.keys().copied().collect(),
            parts: 0,
        };
        let mut placement = <[Option<Code>; 5]>::default();
        for (code, key) in placement.iter_mut().zip(["posX", "posY", "posZ", "rotX", "rotY"]) {
            *code = document.get(key).map(|node| node.code(&mut compiler.linker)).transpose()?;
        }
        let tint = document
            .get("tint")
            .map(|node| TintObject::parse(node.json, colors).map_err(|problem| node.fault(problem)));
        Ok(Self {
            mode: document.parse("mode")?.unwrap_or_default(),
            is_location_dependent: document.flag("isLocationDependent"),
            tint: tint.transpose()?,
            timing: Timing::of(document)?,
            handlers: document
                .each("handler")
                .iter()
                .map(|node| compiler.part(node))
                .collect::<Result<_, _>>()?,
            generators: generators.values().map(|node| compiler.part(node)).collect::<Result<_, _>>()?,
            double_sided: document.flag("doubleSided"),
            placement,
            loader: compiler.linker.slot("loader"),
            program: compiler.linker.finish(),
        })
    }

    pub(super) fn has_handler(&self) -> bool {
        !self.handlers.is_empty()
    }
}

impl Job<'_> {
    /// Runs a builtin's handler. After an error, the faces made so far are kept.
    pub(super) fn builtin<S>(
        &mut self,
        script: &Script<S>,
        builtin: &Builtin,
        subject: &Subject,
        loader: Value,
    ) -> Vec<Quad> {
        let Some(mut host) = self.host(subject, builtin.is_location_dependent) else { return Vec::new() };
        // The last sample of an animation is at its very end, not back at its start.
        let within = |timing: Timing| {
            if subject.time > timing.seconds { subject.time % timing.seconds } else { subject.time }
        };
        std::rc::Rc::make_mut(&mut host.subject).time = builtin.timing.map_or(0.0, within);
        let mut quads = Vec::new();
        self.attempt(script, subject, |job, notes| {
            let mut run = Run::new(job, builtin, Machine::new(&builtin.program, &host, host.fuel), subject);
            run.machine.set(builtin.loader, loader);
            let result = builtin.handlers.iter().try_for_each(|handler| run.part(handler));
            quads = run.finish(notes);
            Ok(result?)
        });
        quads
    }

    /// Moves and turns an entity as its builtin's `posX` to `rotY` say. They all see it as it was.
    pub(super) fn place_entity<S>(&mut self, script: &Script<S>, builtin: &Builtin, subject: &mut Subject) {
        let Some(host) = self.host(subject, builtin.is_location_dependent) else { return };
        let mut machine = Machine::new(&builtin.program, &host, host.fuel);
        let numbers = self.attempt(script, subject, |_, _| {
            let number =
                |code: &Option<Code>| code.as_ref().map(|code| run::number(&mut machine, code)).transpose();
            Ok(builtin.placement.iter().map(number).collect::<Result<Vec<_>, _>>()?)
        });
        if let (Some(&[x, y, z, pitch, yaw]), Some(position)) = (numbers.as_deref(), &mut subject.position) {
            [x, y, z]
                .into_iter()
                .enumerate()
                .for_each(|(axis, value)| position[axis] = value.map_or(position[axis], f64::from));
            (subject.pitch, subject.yaw) = (pitch.unwrap_or(subject.pitch), yaw.unwrap_or(subject.yaw));
        }
    }
}

/// The format has no `cullface`: a face can be hidden if it lies in its cell's wall and looks out.
pub(super) fn infer_culling(quads: &mut [Quad], traits: &BlockRules) {
    for quad in quads.iter_mut().filter(|_| traits.scatter.is_none()) {
        quad.cull = quad.wall().filter(|(_, is_outer)| *is_outer).map(|(side, _)| side);
    }
}
