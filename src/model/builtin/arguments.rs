//! The arguments of a predefined generator, read as the types that it needs.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::expr::{Fuel, RuntimeFault, Value};
use crate::game::{BlockState, Compound, Id, LinearRgb, Nbt, renames, vanilla};
use crate::model::geometry::cuboid::PIXELS_PER_BLOCK;
use crate::model::text::{DEFAULT_GLOW, SignLayout, TextAlign, TextOptions};
use crate::script::{self, ScriptSubject};

/// In blocks.
const WORLD_RADIUS: f64 = 3e7;

/// A null argument is one that was not given.
pub(super) struct GeneratorArguments<'a> {
    values: Vec<(&'a str, Value)>,
    fuel: &'a Fuel,
}

impl<'a> GeneratorArguments<'a> {
    pub(super) fn new(values: impl Iterator<Item = (&'a str, Value)>, fuel: &'a Fuel) -> Self {
        let values = values.filter(|(_, value)| !value.is_null()).collect();
        Self { values, fuel }
    }

    fn read<T>(
        &self,
        name: &str,
        convert: impl FnOnce(&Value) -> Result<T, RuntimeFault>,
    ) -> Result<Option<T>, RuntimeFault> {
        let Some((_, value)) = self.values.iter().find(|(given, _)| *given == name) else {
            return Ok(None);
        };
        match convert(value) {
            Ok(converted) => Ok(Some(converted)),
            Err(fault) => Err(RuntimeFault::invalid(format!(
                "in the argument `{name}`: {fault}"
            ))),
        }
    }

    pub(super) fn text(&self, name: &str) -> Result<Option<Arc<str>>, RuntimeFault> {
        self.read(name, Value::to_text)
    }

    pub(super) fn id(&self, name: &str) -> Result<Option<Id>, RuntimeFault> {
        let text = self.text(name)?.filter(|text| !text.is_empty());
        Ok(text.map(|text| Id::new(&text)))
    }

    pub(super) fn number(&self, name: &str) -> Result<f32, RuntimeFault> {
        Ok(self.read(name, Value::to_float)?.unwrap_or(0.0))
    }

    pub(super) fn vector(&self, [x, y, z]: [&str; 3]) -> Result<Vec3, RuntimeFault> {
        Ok(Vec3::new(self.number(x)?, self.number(y)?, self.number(z)?))
    }

    pub(super) fn flag(&self, name: &str) -> Result<bool, RuntimeFault> {
        Ok(self.read(name, Value::to_bool)?.unwrap_or(false))
    }

    fn nbt(&self, name: &str) -> Result<Option<Nbt>, RuntimeFault> {
        Ok(self.read(name, |value| value.to_nbt(self.fuel))?.flatten())
    }

    pub(super) fn compound(&self, name: &str) -> Result<Compound, RuntimeFault> {
        let nbt = self.nbt(name)?;
        Ok(nbt
            .and_then(|nbt| nbt.compound().cloned())
            .unwrap_or_default())
    }

    pub(super) fn entries(&self, name: &str) -> Result<Vec<(Arc<str>, Value)>, RuntimeFault> {
        let entries = self.read(name, |value| {
            value
                .entries()
                .ok_or(RuntimeFault::invalid("expected a list or dict"))
        })?;
        Ok(entries.unwrap_or_default())
    }

    /// The block that `name`, `properties` and `x y z` describe. By default it is at `position`.
    pub(super) fn block(
        &self,
        mut position: Option<DVec3>,
    ) -> Result<Option<ScriptSubject>, RuntimeFault> {
        let Some(name) = self.id("name")? else {
            return Ok(None);
        };
        let state = self.block_state(&name)?;
        let data = self.compound("properties")?;
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            if let Some(coordinate) = self.read(name, Value::to_int)? {
                let position = position.get_or_insert(DVec3::ZERO);
                position[axis] = (coordinate as f64).clamp(-WORLD_RADIUS, WORLD_RADIUS);
            }
        }
        let mut block = ScriptSubject::block(state, Some(data.into()));
        block.position = position;
        Ok(Some(block))
    }

    /// `properties` holds a block's data as well as its state.
    fn block_state(&self, name: &Id) -> Result<BlockState, RuntimeFault> {
        let mut state = BlockState::new(name.clone());
        let known = vanilla::properties(name);
        for (key, value) in self.entries("properties")? {
            let is_property = match &known {
                Some(known) => {
                    let is_scalar = value.item_count().is_none();
                    is_scalar && known.iter().any(|(property, _)| **property == *key)
                }
                None => matches!(value, Value::String(_) | Value::Bool(_)),
            };
            if is_property && !value.is_null() {
                state.set(&key, &value.to_text()?);
            }
        }
        Ok(vanilla::complete(renames::current(state)))
    }

    pub(super) fn text_component(&self) -> Result<Option<Nbt>, RuntimeFault> {
        let is_collection = self.read("text", |value| Ok(value.item_count().is_some()))?;
        if is_collection == Some(true) {
            return self.nbt("text");
        }
        Ok(self.text("text")?.map(Nbt::String))
    }

    pub(super) fn text_options(&self) -> Result<TextOptions, RuntimeFault> {
        let font = self.id("font")?;
        let color = self.read("color", script::text_color)?.flatten();
        let glows = self.flag("glowing")?;
        let glow_color = self.read("glowColor", script::color)?.flatten();
        Ok(TextOptions {
            font: font.unwrap_or(Id::new("default")),
            color: color.unwrap_or(LinearRgb([0.0; 3])),
            glow: glows.then_some(glow_color.unwrap_or(DEFAULT_GLOW.linear())),
            shading: self.text("shadingMode")?,
            scale: self.number("textScale")?,
            like_game: self.flag("likeGame")?,
            wrap_width: self.read("lineWidth", Value::to_float)?,
            first_line_only: false,
            align: match self.text("align")?.as_deref() {
                Some("left") => TextAlign::Left,
                Some("right") => TextAlign::Right,
                _ => TextAlign::Center,
            },
            background: self.read("background", Value::to_int)?,
            stands_on_origin: self.flag("anchorBottom")?,
        })
    }

    /// In blocks.
    pub(super) fn text_offset(&self) -> Result<Vec3, RuntimeFault> {
        let pixels = self.vector(["textOffsetX", "textOffsetY", "textOffsetZ"])?;
        Ok(pixels / PIXELS_PER_BLOCK)
    }

    pub(super) fn sign_layout(&self) -> Result<SignLayout, RuntimeFault> {
        let wrap_width = self.read("maxLineWidth", Value::to_float)?;
        Ok(SignLayout {
            options: TextOptions {
                wrap_width,
                first_line_only: wrap_width.is_some(),
                ..self.text_options()?
            },
            front: self.text_offset()?,
            back_z: self.number("textOffsetZBack")? / PIXELS_PER_BLOCK,
            line_distance: self.number("lineDistance")? / PIXELS_PER_BLOCK,
        })
    }
}
