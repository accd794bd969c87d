//! Running a builtin for a block, an item or an entity.

use std::rc::Rc;
use std::sync::Arc;

use super::generators::GeneratorSources;
use super::interpreter::{BuiltinInterpreter, evaluate_number};
use super::map_and_painting::MapAndPaintingTables;
use super::tree::{CompiledBuiltin, EntityPlacement};
use crate::expr::{ExprError, StackMachine, Value};
use crate::model::builder::ModelBuilder;
use crate::model::geometry::Quad;
use crate::model::json::JsonModels;
use crate::model::text::Typesetter;
use crate::pack::settings::PackSettings;
use crate::resources::PackResources;
use crate::script::{Script, ScriptSubject};

pub(in crate::model) struct BuiltinRunner {
    sources: GeneratorSources,
}

impl BuiltinRunner {
    pub(in crate::model) fn new(
        resources: &PackResources,
        json_models: Arc<JsonModels>,
        typesetter: Arc<Typesetter>,
        config: &mut PackSettings,
    ) -> Self {
        let sources = GeneratorSources {
            textures: Arc::clone(&resources.textures),
            json_models,
            typesetter,
            maps_and_paintings: MapAndPaintingTables::load(Arc::clone(&resources.stack), config),
        };
        Self { sources }
    }

    /// Runs a builtin's handler. After an error, the faces made so far are kept.
    pub(in crate::model) fn draw<S>(
        &self,
        builder: &mut ModelBuilder,
        script: &Script<S>,
        builtin: &CompiledBuiltin,
        subject: &ScriptSubject,
    ) -> Vec<Quad> {
        self.draw_for_loader(builder, script, builtin, subject, Value::Null)
    }

    /// The same, with `model_json` as the variable `loader`.
    pub(super) fn draw_for_loader<S>(
        &self,
        builder: &mut ModelBuilder,
        script: &Script<S>,
        builtin: &CompiledBuiltin,
        subject: &ScriptSubject,
        model_json: Value,
    ) -> Vec<Quad> {
        let Some(mut host) = builder.script_environment(subject, builtin.is_location_dependent)
        else {
            return Vec::new();
        };
        Rc::make_mut(&mut host.subject).time = match builtin.timing {
            Some(timing) => timing.time_in_loop(subject.time),
            None => 0.0,
        };
        let mut quads = Vec::new();
        builder.evaluate(script, subject, |builder, notes| {
            let mut machine = StackMachine::new(&builtin.program, &host, host.fuel);
            machine.set(builtin.loader_slot, model_json);
            let mut interpreter =
                BuiltinInterpreter::new(builder, &self.sources, builtin, subject, machine);
            let result = interpreter.run_parts(&builtin.handlers);
            quads = interpreter.finish(notes);
            Ok(result?)
        });
        quads
    }
}

impl CompiledBuiltin {
    /// Moves and turns an entity as `posX` to `rotY` say. They all see it as it was.
    pub(in crate::model) fn place_entity<S>(
        &self,
        builder: &mut ModelBuilder,
        script: &Script<S>,
        entity: &mut ScriptSubject,
    ) {
        let Some(host) = builder.script_environment(entity, self.is_location_dependent) else {
            return;
        };
        let mut machine = StackMachine::new(&self.program, &host, host.fuel);
        let placed = builder.evaluate(script, entity, |_, _| {
            Ok(self.placement.applied_to(entity, &mut machine)?)
        });
        if let Some(placed) = placed
            && entity.position.is_some()
        {
            *entity = placed;
        }
    }
}

impl EntityPlacement {
    fn applied_to(
        &self,
        entity: &ScriptSubject,
        machine: &mut StackMachine,
    ) -> Result<ScriptSubject, ExprError> {
        let mut placed = entity.clone();
        for (axis, code) in self.position.iter().enumerate() {
            let Some(code) = code else { continue };
            let coordinate = evaluate_number(machine, code)?;
            if let Some(position) = &mut placed.position {
                position[axis] = coordinate.into();
            }
        }
        if let Some(code) = &self.pitch {
            placed.pitch = evaluate_number(machine, code)?;
        }
        if let Some(code) = &self.yaw {
            placed.yaw = evaluate_number(machine, code)?;
        }
        Ok(placed)
    }
}
