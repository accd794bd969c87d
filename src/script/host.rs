//! What scripts can ask of the world and the packs: `thisBlock`, `Block` and `Textures`.

use std::rc::Rc;

use glam::IVec3;

use super::Subject;
use crate::expr::{Arguments, Fault, Fuel, Host, HostClass, HostNames, Value};
use crate::game::{
    BlockPos, BlockState, ChunkPos, Compound, Id, LinearRgb, Nbt, Registry, Srgb, StateId, vanilla,
};
use crate::scene::{Layer, Scene};

pub(crate) const NAMES: HostNames = HostNames {
    objects: &[&["thisBlock", "thisEntity", "thisAttachment"]],
    classes: &[
        HostClass {
            name: "Block",
            functions: &["getBlockRelative", "blockHasTag", "isOpaque", "getSceneTop"],
        },
        HostClass {
            name: "Textures",
            functions: &[
                "intToRGB",
                "getDyeTintColor",
                "getTextureForPlayerProfile",
                "exists",
                "equipmentLayers",
                "hasAttachment",
            ],
        },
    ],
};

/// How far `getBlockRelative` sees along each axis, in blocks.
const MAX_REACH: i64 = 1024;
/// The fuel that it costs, and what it costs beyond the next chunk, which may have to be read.
const LOOK_STEPS: [usize; 2] = [20, 5000];
/// The fuel for a question that has to look through a model or some chunks.
const SEARCH_STEPS: usize = 4000;

/// What only the modules above this one know about the packs.
pub(crate) trait Resources {
    fn registry(&self) -> &Registry;
    fn has_tag(&self, tag: &Id, block: &Id) -> bool;
    /// The liquid that a waterlogged block holds.
    fn soaking(&self, state: &BlockState) -> Option<&Id>;
    /// Whether a block stops all light.
    fn is_opaque(&self, state: &BlockState) -> bool;
    fn has_texture(&self, id: &Id) -> bool;
    fn has_attachment(&self, item: &Id, location: &str) -> bool;
    fn skin(&self, profile: Option<&Nbt>) -> Id;
    /// The textures of a piece of armour, lowest first, each with its tint.
    fn equipment_layers(&self, item: &Compound, layer: &str) -> Vec<(Id, Option<Srgb>)>;
}

/// Where in a scene something is.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) pos: BlockPos,
}

/// The host of one evaluation.
pub(crate) struct Environment<'a> {
    pub(crate) subject: Rc<Subject>,
    /// Only where the script is location dependent.
    pub(crate) place: Option<Place<'a>>,
    pub(crate) resources: &'a dyn Resources,
    pub(crate) fuel: &'a Fuel,
}

impl Host for Environment<'_> {
    fn object(&self, _: &str) -> Value {
        Value::Object(self.subject.clone())
    }

    fn call(&self, _: &str, function: &str, arguments: Arguments) -> Result<Value, Fault> {
        let (resources, first) = (self.resources, arguments.get(0));
        let id = |position| arguments.text(position).map(|text| Id::new(text.trim_start_matches('#')));
        Ok(match function {
            "getBlockRelative" => self.neighbour(arguments)?,
            "blockHasTag" => {
                Value::Bool(resources.has_tag(&id(1)?, &neighbour(first, function)?.state().name))
            }
            "isOpaque" => {
                self.fuel.charge(SEARCH_STEPS)?;
                Value::Bool(resources.is_opaque(neighbour(first, function)?.state()))
            }
            "getSceneTop" => {
                self.fuel.charge(SEARCH_STEPS)?;
                let Place { scene, pos } = self.place_for(function)?;
                Value::Int(scene.top_near(pos).into())
            }
            "intToRGB" => color_value(Srgb::packed(arguments.int(0)?).linear()),
            "getDyeTintColor" => dye(first)?.map_or(Value::Null, color_value),
            "getTextureForPlayerProfile" => resources.skin(first.to_nbt(self.fuel)?.as_ref()).as_str().into(),
            "exists" => Value::Bool(resources.has_texture(&id(0)?)),
            "hasAttachment" => Value::Bool(resources.has_attachment(&id(0)?, &arguments.text(1)?)),
            "equipmentLayers" => {
                let item =
                    first.to_nbt(self.fuel)?.and_then(|item| item.compound().cloned()).unwrap_or_default();
                Value::array(resources.equipment_layers(&item, &arguments.text(1)?).into_iter().map(
                    |(texture, tint)| {
                        let color = tint.map_or(Value::Null, |tint| color_value(tint.linear()));
                        Value::Dict(
                            [("texture", texture.as_str().into()), ("color", color)].into_iter().collect(),
                        )
                    },
                ))
            }
            _ => unreachable!("`{function}` is listed in NAMES"),
        })
    }
}

impl Environment<'_> {
    fn place_for(&self, function: &str) -> Result<Place<'_>, Fault> {
        self.place.ok_or_else(|| {
            Fault::invalid(format!("`{function}` needs \"isLocationDependent\": true in the file"))
        })
    }

    fn neighbour(&self, arguments: Arguments) -> Result<Value, Fault> {
        let Place { scene, pos } = self.place_for("getBlockRelative")?;
        let offset = [arguments.int(0)?, arguments.int(1)?, arguments.int(2)?];
        if offset.iter().any(|step| !(-MAX_REACH..=MAX_REACH).contains(step)) {
            return Err(Fault::invalid(format!("`getBlockRelative` sees {MAX_REACH} blocks at most")));
        }
        let offset = IVec3::from(offset.map(|step| step as i32));
        self.fuel.charge(LOOK_STEPS[usize::from(offset.with_y(0).abs().max_element() > 16)])?;

        let pos = pos + offset;
        let chunk = scene.layers.chunk(ChunkPos::of(pos)).ok();
        let registry = self.resources.registry();
        let state = registry.state(chunk.as_ref().map_or(StateId::AIR, |chunk| chunk.state(pos)));
        let mut block = match (arguments.int(3)?, self.resources.soaking(state)) {
            (0, _) => {
                Subject::block(state.clone(), chunk.and_then(|chunk| chunk.block_entities.get(&pos).cloned()))
            }
            (1, Some(liquid)) => Subject::block(vanilla::complete(BlockState::new(liquid.clone())), None),
            _ => Subject::block(registry.state(StateId::AIR).clone(), None),
        };
        (block.position, block.is_neighbour) = (Some(pos.as_dvec3()), true);
        Ok(Value::Object(Rc::new(block)))
    }
}

fn neighbour<'a>(value: &'a Value, function: &str) -> Result<&'a Subject, Fault> {
    let block = value.as_object::<Subject>().filter(|block| block.is_neighbour);
    block.ok_or_else(|| Fault::invalid(format!("`{function}` needs a block from `getBlockRelative`")))
}

/// From 1.20.5 to 1.21.4 the component is `{rgb}` rather than the number itself.
fn dye(item: &Value) -> Result<Option<LinearRgb>, Fault> {
    let dye = item
        .get("components")
        .and_then(|components| components.get("minecraft:dyed_color"))
        .or_else(|| item.get("customColor"));
    dye.map_or(Ok(None), |dye| color(&dye.get("rgb").unwrap_or(dye)))
}

/// Null, an sRGB int or `'#rrggbb'`, or linear channels in a list or under `r`, `g` and `b`.
pub(crate) fn color(value: &Value) -> Result<Option<LinearRgb>, Fault> {
    color_with_missing_channels(value, 1.0)
}

/// The same for text, where MiEx starts from black.
pub(crate) fn text_color(value: &Value) -> Result<Option<LinearRgb>, Fault> {
    color_with_missing_channels(value, 0.0)
}

fn color_with_missing_channels(value: &Value, missing: f32) -> Result<Option<LinearRgb>, Fault> {
    let refusal = || Fault::invalid("expected a colour: an int, '#rrggbb', or a list of three floats");
    Ok(Some(match value {
        Value::Null => return Ok(None),
        Value::Int(packed) => Srgb::packed(*packed).linear(),
        Value::String(hex) => Srgb::hex(hex).ok_or_else(refusal)?.linear(),
        _ if value.item_count().is_none() => return Err(refusal()),
        _ => {
            let channel = |index, name| {
                value.get(index).or_else(|| value.get(name)).map_or(Ok(missing), |level| level.to_float())
            };
            // This order of `max` and `min` also turns NaN into 0.
            LinearRgb(
                [channel("0", "r")?, channel("1", "g")?, channel("2", "b")?]
                    .map(|level| 1_f32.min(0_f32.max(level))),
            )
        }
    }))
}

fn color_value(color: LinearRgb) -> Value {
    Value::array(color.0.map(Value::Float))
}
