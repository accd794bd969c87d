//! Entities: where they stand, and what their builtins draw.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};

use super::builder::{ModelBuilder, NestedModels};
use super::builtin::{BuiltinRunner, CompiledBuiltin, load_library};
use super::geometry::{Quad, cuboid};
use super::rules::{BlockSettings, QuadTinter};
use crate::diagnostics::{Fault, Warning, WarningCode, Warnings, suggestion};
use crate::expr::Fuel;
use crate::game::{Bounds, Compound, Id, Nbt, vanilla};
use crate::resources::PackResources;
use crate::scene::{Entity, LazyNbt, Scene};
use crate::script::{ScriptIndex, ScriptSubject};

pub(crate) struct EntityModel {
    pub(crate) id: Id,
    pub(crate) position: DVec3,
    /// Relative to the position. `None` if no builtin draws the entity.
    pub(crate) quads: Option<Vec<Quad>>,
    pub(crate) warnings: Warnings,
}

pub(super) struct EntityModels {
    /// The files in `builtins/<ns>/entities`.
    pub(super) builtins: ScriptIndex<CompiledBuiltin>,
    runner: Arc<BuiltinRunner>,
    settings: Arc<BlockSettings>,
    tinter: Arc<QuadTinter>,
}

impl EntityModels {
    pub(super) fn load(
        resources: &PackResources,
        runner: Arc<BuiltinRunner>,
        settings: Arc<BlockSettings>,
        tinter: Arc<QuadTinter>,
        warnings: &mut Warnings,
    ) -> Self {
        let builtins = load_library(
            resources,
            "entities",
            "entities",
            CompiledBuiltin::compile,
            warnings,
        );
        Self {
            builtins,
            runner,
            settings,
            tinter,
        }
    }

    /// An entity, and then all that ride on it.
    pub(super) fn draw_with_riders(
        &self,
        nested: &dyn NestedModels,
        entity: &Entity,
        scene: &Scene,
    ) -> Vec<EntityModel> {
        let mut models = Vec::new();
        let mut waiting = vec![entity.clone()];
        while let Some(entity) = waiting.pop() {
            models.push(self.draw_placed(nested, &entity, scene));
            let passengers = entity.data.get("Passengers").map(Nbt::items);
            for passenger in passengers.unwrap_or_default().iter().rev() {
                waiting.extend(rider(passenger, entity.pos));
            }
        }
        models
    }

    /// An entity inside another model, at the origin and not turned.
    pub(super) fn draw_nested(
        &self,
        builder: &mut ModelBuilder,
        id: Id,
        data: Compound,
        near: Option<DVec3>,
    ) -> Vec<Quad> {
        let stored = vector(data.get("Pos")).filter(is_in_world);
        let mut subject = entity_subject(id, data.into(), stored.or(near));
        self.draw(builder, &mut subject).unwrap_or_default()
    }

    fn draw_placed(
        &self,
        nested: &dyn NestedModels,
        entity: &Entity,
        scene: &Scene,
    ) -> EntityModel {
        let fuel = Fuel::full();
        let mut builder = ModelBuilder::new(nested, Some(scene), &fuel);
        let mut subject = entity_subject(entity.id.clone(), entity.data.clone(), Some(entity.pos));
        let mut quads = self.draw(&mut builder, &mut subject);
        if let Some(quads) = &mut quads
            && !self.settings.never_turns(subject.state())
        {
            let degrees = -Vec3::new(subject.pitch, subject.yaw, 0.0);
            let rotation = Affine3A::from_mat3(cuboid::rotation(degrees));
            for quad in quads {
                quad.transform(rotation);
            }
        }
        let position = match subject.position {
            Some(placed) if placed.is_finite() && is_in_world(&placed) => placed,
            _ => entity.pos,
        };
        EntityModel {
            id: entity.id.clone(),
            position,
            quads,
            warnings: builder.warnings,
        }
    }

    /// Its builtin may move and turn `entity`. `None` if it has none.
    fn draw(&self, builder: &mut ModelBuilder, entity: &mut ScriptSubject) -> Option<Vec<Quad>> {
        let id = &entity.state().name;
        let Some(&script) = self.builtins.scripts_for("entities", id).first() else {
            if let Some(warning) = self.unknown_entity(id) {
                builder.warnings.note(warning);
            }
            return None;
        };
        let builtin = builder.warnings.ok(self.builtins.compiled(script))?;
        builtin.place_entity(builder, script, entity);
        let mut quads = self.runner.draw(builder, script, builtin, entity);
        let own_tint = builtin.tint.as_ref();
        self.tinter
            .tint_block(builder, entity, own_tint, &mut Vec::from_iter(&mut quads));
        self.settings.remove_banned(&mut quads);
        Some(quads)
    }

    fn unknown_entity(&self, id: &Id) -> Option<Warning> {
        if vanilla::is_entity(id) {
            return None;
        }
        let names = self.builtins.names().into_iter();
        let vanilla_names = names.filter_map(|name| name.strip_prefix("minecraft:"));
        let hint = suggestion(id.path(), vanilla_names);
        // A mob of a newer game is no fault of the user's, but a slip of the pen is.
        if id.vanilla().is_some() && hint.is_empty() {
            return None;
        }
        let fault = Fault::new(format!("no builtin draws the entity {id}{hint}"));
        Some(fault.warning(WarningCode::UnknownEntity, id))
    }
}

fn rider(passenger: &Nbt, vehicle_pos: DVec3) -> Option<Entity> {
    Some(Entity {
        id: Id::new(passenger.get("id")?.str()?),
        pos: vector(passenger.get("Pos")).unwrap_or(vehicle_pos),
        data: passenger.compound()?.clone().into(),
    })
}

/// The entity as scripts see it. It is at `position`, unless its data names a block.
fn entity_subject(id: Id, data: LazyNbt, position: Option<DVec3>) -> ScriptSubject {
    let hung_at = hanging_position(&data).filter(is_in_world);
    let [yaw, pitch] = match data.get("Rotation").and_then(Nbt::floats) {
        Some(angles) if angles.iter().all(|angle| angle.abs() < 1e9) => angles,
        _ => [0.0; 2],
    };
    let mut subject = ScriptSubject::named(id, data);
    subject.position = hung_at.or(position);
    subject.yaw = yaw as f32;
    subject.pitch = pitch as f32;
    subject
}

/// A hanging entity is at the bottom centre of its block.
fn hanging_position(data: &LazyNbt) -> Option<DVec3> {
    const BOTTOM_CENTER: DVec3 = DVec3::new(0.5, 0.0, 0.5);
    if let Some(block) = vector(data.get("block_pos")) {
        return Some(block + BOTTOM_CENTER);
    }
    let number = |key: &str| data.get(key)?.float();
    let point = |x, y, z| Some(DVec3::new(number(x)?, number(y)?, number(z)?));
    point("x", "y", "z").or_else(|| Some(point("TileX", "TileY", "TileZ")? + BOTTOM_CENTER))
}

fn vector(list: Option<&Nbt>) -> Option<DVec3> {
    list?.floats().map(DVec3::from)
}

fn is_in_world(position: &DVec3) -> bool {
    Bounds::EVERYWHERE.contains(position.as_ivec3())
}
