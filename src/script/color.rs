//! Converts between colours and the values that scripts write them as.

use crate::expr::{RuntimeFault, Value};
use crate::game::{LinearRgb, Srgb};

/// Null, an sRGB int or `'#rrggbb'`, or linear channels in a list or under `r`, `g` and `b`.
pub(crate) fn color(value: &Value) -> Result<Option<LinearRgb>, RuntimeFault> {
    color_with_missing_channels(value, 1.0)
}

/// The same for text, where MiEx starts from black.
pub(crate) fn text_color(value: &Value) -> Result<Option<LinearRgb>, RuntimeFault> {
    color_with_missing_channels(value, 0.0)
}

fn color_with_missing_channels(
    value: &Value,
    missing: f32,
) -> Result<Option<LinearRgb>, RuntimeFault> {
    let refusal =
        || RuntimeFault::invalid("expected a colour: an int, '#rrggbb', or a list of three floats");
    Ok(Some(match value {
        Value::Null => return Ok(None),
        Value::Int(packed) => Srgb::packed(*packed).linear(),
        Value::String(hex) => Srgb::hex(hex).ok_or_else(refusal)?.linear(),
        _ if value.item_count().is_none() => return Err(refusal()),
        _ => from_channels(value, missing)?,
    }))
}

pub(super) fn color_value(color: LinearRgb) -> Value {
    Value::array(color.0.map(Value::Float))
}

fn from_channels(channels: &Value, missing: f32) -> Result<LinearRgb, RuntimeFault> {
    let channel = |index, name| -> Result<f32, RuntimeFault> {
        let level = match channels.get(index).or_else(|| channels.get(name)) {
            Some(level) => level.to_float()?,
            None => missing,
        };
        // This order of `max` and `min` also turns NaN into 0.
        Ok(1_f32.min(0_f32.max(level)))
    };
    Ok(LinearRgb([
        channel("0", "r")?,
        channel("1", "g")?,
        channel("2", "b")?,
    ]))
}
