//! The implicit conversions to bool, int, float and string. The odd ones are MiEx's, and packs rely
//! on them.

use std::sync::Arc;

use super::error::RuntimeFault;
use super::library::ExprFunction;
use super::value::Value;

impl Value {
    /// -1 and `'north'` are false; `'top'` is true.
    pub(crate) fn to_bool(&self) -> Result<bool, RuntimeFault> {
        let truth = match self {
            Self::Null => Some(false),
            Self::Bool(bool) => Some(*bool),
            Self::Int(int) => Some(*int > 0),
            Self::Float(float) => Some(*float >= 0.5),
            Self::String(text) => {
                Some(text.starts_with(['t', 'T', 'y', 'Y', '1']) || parse_float(text) > 0.5)
            }
            Self::Function(ExprFunction::User(_)) => Some(true),
            Self::Object(object) => object.truth(),
            _ => self.item_count().map(|count| count > 0),
        };
        truth.ok_or_else(|| self.unusable_as("a condition"))
    }

    pub(crate) fn to_int(&self) -> Result<i64, RuntimeFault> {
        match self {
            Self::Int(int) => Ok(*int),
            Self::String(text) => Ok(text.parse().unwrap_or_else(|_| parse_float(text) as i64)),
            _ => Ok(self.to_float()? as i64),
        }
    }

    pub(crate) fn to_float(&self) -> Result<f32, RuntimeFault> {
        match self {
            Self::Null => Ok(0.0),
            Self::Bool(bool) => Ok(f32::from(*bool)),
            Self::Int(int) => Ok(*int as f32),
            Self::Float(float) => Ok(*float),
            Self::String(text) => Ok(parse_float(text)),
            _ => Err(self.unusable_as("a number")),
        }
    }

    /// Null is the empty string. To show any value to a person, take a
    /// [`ValueSnapshot`](super::ValueSnapshot).
    pub(crate) fn to_text(&self) -> Result<Arc<str>, RuntimeFault> {
        match self {
            Self::Null => Ok(Arc::default()),
            Self::Bool(bool) => Ok(bool.to_string().into()),
            Self::Int(int) => Ok(int.to_string().into()),
            Self::Float(float) => Ok(format_float(*float).into()),
            Self::String(text) => Ok(Arc::clone(text)),
            _ => Err(self.unusable_as("a string")),
        }
    }

    pub(super) fn unusable_as(&self, wanted: &str) -> RuntimeFault {
        RuntimeFault::unsuitable(
            self,
            format!("cannot use {} as {wanted}", self.type_with_article()),
        )
    }
}

/// Reads a decimal as Java does: `1.5f` is one, Rust's `inf` and `nan` are not. Anything else is 0.
fn parse_float(text: &str) -> f32 {
    let text = text.trim();
    let number = text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text);
    let is_decimal = number.ends_with(|c: char| c.is_ascii_digit() || c == '.');
    let is_special = matches!(text.trim_start_matches(['+', '-']), "Infinity" | "NaN");
    if is_decimal || is_special {
        number.parse().unwrap_or(0.0)
    } else {
        0.0
    }
}

/// Writes a float as Java does: `3.0`, `1.0E-4`, `Infinity`.
pub(super) fn format_float(float: f32) -> String {
    if float.is_infinite() {
        return if float > 0.0 { "Infinity" } else { "-Infinity" }.into();
    }
    if float.is_nan() || float == 0.0 || (1e-3..1e7).contains(&float.abs()) {
        return format!("{float:?}");
    }
    let scientific = format!("{float:E}");
    if scientific.contains('.') {
        scientific
    } else {
        scientific.replace('E', ".0E")
    }
}
