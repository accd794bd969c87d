//! What a plugin's script can call: `Meta`, `Pixels` and `Color`.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use super::color::{mix, pack, parse_hex, unpack};
use crate::expr::{CallArguments, ExprHost, HostClass, HostNames, RuntimeFault, Value};
use crate::texture::metadata::MetadataValue;
use crate::texture::plugin::PluginContext;
use crate::texture::plugin::layer::alpha_blend;

const MAX_IMAGES: usize = 16;

pub(super) const NAMES: HostNames = HostNames {
    objects: &[],
    classes: &[
        HostClass {
            name: "Meta",
            functions: &["int", "float", "bool", "string", "size"],
        },
        HostClass {
            name: "Pixels",
            functions: &["below", "sample"],
        },
        HostClass {
            name: "Color",
            functions: &[
                "rgba",
                "red",
                "green",
                "blue",
                "alpha",
                "parse",
                "mix",
                "alphaBlend",
            ],
        },
    ],
};

/// The images that `Pixels.sample` has read for one texture, by the names that it was given.
#[derive(Default)]
pub(super) struct SampledImages(RefCell<FxHashMap<Arc<str>, Rc<RgbaImage>>>);

impl SampledImages {
    fn get(&self, name: Arc<str>, context: &PluginContext) -> Result<Rc<RgbaImage>, RuntimeFault> {
        let mut images = self.0.borrow_mut();
        if let Some(image) = images.get(&name) {
            return Ok(Rc::clone(image));
        }
        if images.len() == MAX_IMAGES {
            return Err(RuntimeFault::Fatal(format!(
                "a plugin may read {MAX_IMAGES} images at most"
            )));
        }
        // Unlike an invalid call, this ends the run, which would only fail again at each pixel.
        let image = context
            .image(&name)
            .map_err(|fault| RuntimeFault::Fatal(fault.message().into()))?;
        let image = Rc::new(image);
        images.insert(name, Rc::clone(&image));
        Ok(image)
    }
}

/// The host of one run.
pub(super) struct PluginHost<'a> {
    pub(super) section: &'a MetadataValue,
    pub(super) context: &'a PluginContext<'a>,
    pub(super) images: &'a SampledImages,
    pub(super) below: Option<&'a RgbaImage>,
}

impl ExprHost for PluginHost<'_> {
    fn object(&self, _: &str) -> Value {
        Value::Null
    }

    fn call(
        &self,
        class: &str,
        function: &str,
        arguments: CallArguments,
    ) -> Result<Value, RuntimeFault> {
        match (class, function) {
            ("Meta", _) => self.meta(function, arguments),
            ("Pixels", "below") => self.pixel_below(arguments).map(pack),
            ("Pixels", _) => self.sample(arguments).map(pack),
            _ => call_color(function, arguments),
        }
    }
}

impl PluginHost<'_> {
    /// `Meta.int(path, default)` and the like.
    fn meta(&self, function: &str, arguments: CallArguments) -> Result<Value, RuntimeFault> {
        let path = arguments.text(0)?;
        let found = path.split('.').try_fold(self.section, MetadataValue::get);
        let value = found.and_then(|found| convert(found, function));
        Ok(value.unwrap_or_else(|| arguments.get(1).clone()))
    }

    /// `Pixels.below(x, y)`
    fn pixel_below(&self, arguments: CallArguments) -> Result<Rgba<u8>, RuntimeFault> {
        let Some(below) = self.below else {
            return Err(RuntimeFault::invalid(
                "only `build` and `tick` have pixels below them",
            ));
        };
        Ok(wrapped_pixel(below, arguments.int(0)?, arguments.int(1)?))
    }

    /// `Pixels.sample(image, u, v)`
    fn sample(&self, arguments: CallArguments) -> Result<Rgba<u8>, RuntimeFault> {
        let image = self.images.get(arguments.text(0)?, self.context)?;
        let x = (arguments.float(1)? * image.width() as f32).floor() as i64;
        let y = (arguments.float(2)? * image.height() as f32).floor() as i64;
        Ok(wrapped_pixel(&image, x, y))
    }
}

fn call_color(function: &str, arguments: CallArguments) -> Result<Value, RuntimeFault> {
    let color = |position| arguments.int(position).map(unpack);
    let level =
        |position| -> Result<u8, RuntimeFault> { Ok(arguments.int(position)?.clamp(0, 255) as u8) };
    Ok(match function {
        "rgba" => pack(Rgba([level(0)?, level(1)?, level(2)?, level(3)?])),
        "red" => Value::Int(color(0)?[0].into()),
        "green" => Value::Int(color(0)?[1].into()),
        "blue" => Value::Int(color(0)?[2].into()),
        "alpha" => Value::Int(color(0)?[3].into()),
        "parse" => parse_hex(&arguments.text(0)?).map_or(Value::Null, pack),
        "mix" => {
            let from = color(0)?;
            let to = color(1)?;
            pack(mix(from, to, arguments.float(2)?.clamp(0.0, 1.0)))
        }
        "alphaBlend" => pack(alpha_blend(color(0)?, color(1)?)),
        _ => unreachable!("`{function}` is listed in NAMES"),
    })
}

/// What the `Meta` function of that name makes of `value`.
fn convert(value: &MetadataValue, function: &str) -> Option<Value> {
    match function {
        "int" => value.int().map(Value::Int),
        "float" => value.float().map(|number| Value::Float(number as f32)),
        "bool" => value.bool().map(Value::Bool),
        "string" => value.string().map(|text| text.as_str().into()),
        "size" if value.is_container() => Some(Value::Int(value.items().len() as i64)),
        _ => None,
    }
}

/// The image repeats in both directions.
fn wrapped_pixel(image: &RgbaImage, x: i64, y: i64) -> Rgba<u8> {
    let x = x.rem_euclid(image.width().into());
    let y = y.rem_euclid(image.height().into());
    *image.get_pixel(x as u32, y as u32)
}
