//! The twelve predefined generators: from their arguments to the modules that do the drawing.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};

use super::run::Run;
use crate::expr::{Dict, Fault, Fuel, Value};
use crate::game::{BlockState, Compound, Id, LinearRgb, Nbt, renames, vanilla};
use crate::model::java::{JavaModel, TextureVariable};
use crate::model::text::{self, Align, Lettering, Sign};
use crate::model::{Quad, cuboid};
use crate::script::{self, Subject};
use crate::tint::Tint;

type Drawn = Result<Vec<Quad>, Fault>;

#[derive(Clone, Copy)]
pub(super) struct Predefined(fn(&mut Run, &Arguments) -> Drawn);

const PREDEFINED: [(&str, Predefined); 12] = [
    ("model", Predefined(model)),
    ("block", Predefined(block)),
    ("entity", Predefined(entity)),
    ("item", Predefined(item)),
    ("attachment", Predefined(attachment)),
    ("entityAttachment", Predefined(entity_attachment)),
    ("modelTextures", Predefined(model_textures)),
    ("blockTextures", Predefined(block_textures)),
    ("map", Predefined(|run, arguments| Ok(run.job.map(&arguments.compound("properties")?)))),
    (
        "painting",
        Predefined(|run, arguments| {
            run.job.painting(&arguments.compound("properties")?).map_err(Fault::invalid)
        }),
    ),
    ("text", Predefined(text)),
    ("signText", Predefined(sign_text)),
];

impl Predefined {
    pub(super) fn named(name: &str) -> Option<Self> {
        PREDEFINED.iter().find(|(known, _)| *known == name).map(|(_, generator)| *generator)
    }

    pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
        PREDEFINED.iter().map(|(name, _)| *name)
    }

    pub(super) fn run(self, run: &mut Run, arguments: &Arguments) -> Drawn {
        (self.0)(run, arguments)
    }
}

/// A null argument is one that was not given.
pub(super) struct Arguments<'a> {
    values: Vec<(&'a str, Value)>,
    fuel: &'a Fuel,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(values: impl Iterator<Item = (&'a str, Value)>, fuel: &'a Fuel) -> Self {
        Self { values: values.filter(|(_, value)| !value.is_null()).collect(), fuel }
    }

    fn read<T>(
        &self,
        name: &str,
        convert: impl FnOnce(&Value) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        let value = self.values.iter().find(|(known, _)| *known == name).map(|(_, value)| value);
        value
            .map(convert)
            .transpose()
            .map_err(|fault| Fault::invalid(format!("in the argument `{name}`: {fault}")))
    }

    fn text(&self, name: &str) -> Result<Option<Arc<str>>, Fault> {
        self.read(name, Value::to_text)
    }

    fn id(&self, name: &str) -> Result<Option<Id>, Fault> {
        Ok(self.text(name)?.filter(|text| !text.is_empty()).map(|text| Id::new(&text)))
    }

    fn number(&self, name: &str) -> Result<f32, Fault> {
        Ok(self.read(name, Value::to_float)?.unwrap_or(0.0))
    }

    fn flag(&self, name: &str) -> Result<bool, Fault> {
        Ok(self.read(name, Value::to_bool)?.unwrap_or(false))
    }

    fn color(&self, name: &str) -> Result<Option<LinearRgb>, Fault> {
        Ok(self.read(name, script::color)?.flatten())
    }

    fn nbt(&self, name: &str) -> Result<Option<Nbt>, Fault> {
        Ok(self.read(name, |value| value.to_nbt(self.fuel))?.flatten())
    }

    fn compound(&self, name: &str) -> Result<Compound, Fault> {
        Ok(self.nbt(name)?.and_then(|nbt| nbt.compound().cloned()).unwrap_or_default())
    }

    fn entries(&self, name: &str) -> Result<Vec<(Arc<str>, Value)>, Fault> {
        Ok(self
            .read(name, |value| value.entries().ok_or(Fault::invalid("expected a list or dict")))?
            .unwrap_or_default())
    }
}

fn model(run: &mut Run, arguments: &Arguments) -> Drawn {
    let Some(id) = arguments.id("model")? else { return Ok(Vec::new()) };
    let degrees =
        Vec3::new(arguments.number("rotateX")?, arguments.number("rotateY")?, arguments.number("rotateZ")?);
    let mut quads = run.job.java_model(&id).turned(degrees, arguments.flag("uvLock")?);
    let double_sided = arguments.flag("doubleSided")?;
    let tints = arguments
        .entries("tints")?
        .iter()
        .map(|(_, tint)| script::color(tint))
        .collect::<Result<Vec<_>, _>>()?;
    for quad in &mut quads {
        quad.material.double_sided |= double_sided;
        if let Some(color) = quad.tint_index.and_then(|index| tints.get(index as usize)) {
            (quad.tint, quad.tint_index) = (color.map_or(Tint::NONE, Tint::fixed), None);
        }
    }
    Ok(quads)
}

/// The block that `name`, `properties` and `x y z` describe.
fn named_block(run: &Run, arguments: &Arguments) -> Result<Option<Subject>, Fault> {
    let Some(name) = arguments.id("name")? else { return Ok(None) };
    let (mut state, known) = (BlockState::new(name.clone()), vanilla::properties(&name));
    for (key, value) in arguments.entries("properties")? {
        let is_property = match &known {
            Some(known) => {
                known.iter().any(|(property, _)| **property == *key) && value.item_count().is_none()
            }
            None => matches!(value, Value::String(_) | Value::Bool(_)),
        };
        if is_property && !value.is_null() {
            state.set(&key, &value.to_text()?);
        }
    }
    let mut subject = Subject::block(
        vanilla::complete(renames::current(state)),
        Some(arguments.compound("properties")?.into()),
    );
    let mut position = run.subject.position;
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        if let Some(coordinate) = arguments.read(name, Value::to_int)? {
            position.get_or_insert(DVec3::ZERO)[axis] = (coordinate as f64).clamp(-3e7, 3e7);
        }
    }
    subject.position = position;
    Ok(Some(subject))
}

fn block(run: &mut Run, arguments: &Arguments) -> Drawn {
    let Some(subject) = named_block(run, arguments)? else { return Ok(Vec::new()) };
    Ok(run.job.inner_block(&subject, subject.position != run.subject.position))
}

fn entity(run: &mut Run, arguments: &Arguments) -> Drawn {
    let Some(id) = arguments.id("id")? else { return Ok(Vec::new()) };
    Ok(run.job.inner_entity(id, arguments.compound("properties")?, run.subject.position))
}

fn item(run: &mut Run, arguments: &Arguments) -> Drawn {
    let Some(id) = arguments.id("id")? else { return Ok(Vec::new()) };
    let context = arguments.text("displayContext")?.unwrap_or_default().to_lowercase();
    let mut quads = run.job.item(&id, &arguments.compound("properties")?, &context);
    let heights = || quads.iter().flat_map(|quad| quad.corners).map(|corner| corner.y);
    let (bottom, top) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
    let anchor = match arguments.text("alignY")?.as_deref() {
        None => return Ok(quads),
        Some("center") => bottom.midpoint(top),
        Some("bottom") => bottom,
        Some(other) => {
            return Err(Fault::invalid(format!("`alignY` is 'center' or 'bottom', not '{other}'")));
        }
    };
    quads.iter_mut().for_each(|quad| quad.transform(Affine3A::from_translation(Vec3::Y * (0.5 - anchor))));
    Ok(quads)
}

fn attachment(run: &mut Run, arguments: &Arguments) -> Drawn {
    let Some(id) = arguments.id("id")? else { return Ok(Vec::new()) };
    Ok(run.job.attachment(
        &id,
        &arguments.compound("properties")?,
        &arguments.text("location")?.unwrap_or_default(),
    ))
}

fn entity_attachment(run: &mut Run, arguments: &Arguments) -> Drawn {
    let slot = arguments.text("slot")?.unwrap_or_default();
    let slot = [("rightHand", "mainhand"), ("leftHand", "offhand")]
        .into_iter()
        .find(|(alias, _)| **alias == *slot)
        .map_or(&*slot, |(_, name)| name);
    let equipment = run.subject.field("equipment");
    let Some(item) = equipment.as_ref().and_then(|equipment| equipment.get(slot)?.compound()) else {
        return Ok(Vec::new());
    };
    let Some(id) = item.get("id").and_then(Nbt::str) else { return Ok(Vec::new()) };
    Ok(run.job.attachment(&Id::new(id), item, &arguments.text("location")?.unwrap_or_default()))
}

fn model_textures(run: &mut Run, arguments: &Arguments) -> Drawn {
    let models: Vec<_> = arguments.id("model")?.map(|id| run.job.java_model(&id)).into_iter().collect();
    borrow_textures(
        run,
        arguments,
        &models.iter().flat_map(|model| JavaModel::variables(model)).collect::<Vec<_>>(),
    )
}

fn block_textures(run: &mut Run, arguments: &Arguments) -> Drawn {
    let variables =
        named_block(run, arguments)?.map(|subject| run.job.block_textures(&subject)).unwrap_or_default();
    borrow_textures(run, arguments, &variables)
}

fn borrow_textures(run: &mut Run, arguments: &Arguments, variables: &[TextureVariable]) -> Drawn {
    const INDICES: &str = "RefTintIndices";
    let indices = if let Some(Value::Dict(indices)) = run.machine.global().get(INDICES) {
        indices
    } else {
        Dict::default()
    };
    let prefix = arguments.text("prefix")?.unwrap_or_default();
    for TextureVariable { name, texture, tint_index } in variables {
        let renamed = arguments.text(&format!("remap_{name}"))?.or(arguments.text("remap")?);
        let name = format!("{prefix}{}", renamed.as_deref().unwrap_or(name)).replace('#', "");
        if let Some(index) = tint_index {
            indices.insert(name.as_str(), Value::Int(*index));
        }
        run.textures.insert(name.into(), texture.as_str().into());
    }
    run.machine.global().insert(INDICES, Value::Dict(indices));
    Ok(Vec::new())
}

fn lettering(arguments: &Arguments) -> Result<Lettering, Fault> {
    Ok(Lettering {
        font: arguments.id("font")?.unwrap_or(Id::new("default")),
        color: arguments.read("color", script::text_color)?.flatten().unwrap_or(LinearRgb([0.0; 3])),
        glow: arguments
            .flag("glowing")?
            .then_some(arguments.color("glowColor")?.unwrap_or(text::DEFAULT_GLOW.linear())),
        shading: arguments.text("shadingMode")?,
        scale: arguments.number("textScale")?,
        like_game: arguments.flag("likeGame")?,
        wrap_width: arguments.read("lineWidth", Value::to_float)?,
        first_line_only: false,
        align: match arguments.text("align")?.as_deref() {
            Some("left") => Align::Left,
            Some("right") => Align::Right,
            _ => Align::Center,
        },
        background: arguments.read("background", Value::to_int)?,
        stands_on_origin: arguments.flag("anchorBottom")?,
    })
}

/// In blocks.
fn text_offset(arguments: &Arguments) -> Result<Vec3, Fault> {
    let pixels = Vec3::new(
        arguments.number("textOffsetX")?,
        arguments.number("textOffsetY")?,
        arguments.number("textOffsetZ")?,
    );
    Ok(pixels / cuboid::PIXELS_PER_BLOCK)
}

fn text(run: &mut Run, arguments: &Arguments) -> Drawn {
    let component = match arguments.read("text", |value| Ok(value.item_count().is_some()))? {
        Some(true) => arguments.nbt("text")?,
        _ => arguments.text("text")?.map(Nbt::String),
    };
    let Some(component) = component else { return Ok(Vec::new()) };
    let placement = text::placement(arguments.number("textRotateY")?, text_offset(arguments)?);
    Ok(run.job.text(&component, &lettering(arguments)?, placement))
}

fn sign_text(run: &mut Run, arguments: &Arguments) -> Drawn {
    let wrap_width = arguments.read("maxLineWidth", Value::to_float)?;
    let sign = Sign {
        lettering: Lettering { wrap_width, first_line_only: wrap_width.is_some(), ..lettering(arguments)? },
        front: text_offset(arguments)?,
        back_z: arguments.number("textOffsetZBack")? / cuboid::PIXELS_PER_BLOCK,
        line_distance: arguments.number("lineDistance")? / cuboid::PIXELS_PER_BLOCK,
    };
    Ok(run.job.sign_text(&arguments.compound("state")?, &sign))
}
