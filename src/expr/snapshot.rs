//! Copies a value out of the language: as a plain tree to print, or as NBT.
//!
//! A copy can be far larger than the dictionaries it repeats, so making one costs fuel.

use std::fmt;
use std::sync::Arc;

use super::budget::{Fuel, MAX_NESTING};
use super::convert::format_float;
use super::error::RuntimeFault;
use super::value::Value;
use crate::game::Nbt;

/// A value as a tree of bounded size and depth, safe to walk recursively.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ValueSnapshot {
    Null,
    Bool(bool),
    Int(i64),
    Float(f32),
    String(Arc<str>),
    /// An NBT list. Arrays are dictionaries.
    List(Vec<ValueSnapshot>),
    Dict(Vec<(Arc<str>, ValueSnapshot)>),
    /// A function, class or host object, by the name of its type.
    Opaque(&'static str),
}

impl Value {
    pub(crate) fn snapshot(&self, fuel: &Fuel) -> Result<ValueSnapshot, RuntimeFault> {
        SnapshotBuilder { fuel, depth: 0 }.snapshot(self)
    }

    /// Arrays become lists, and bools 0 or 1. NBT has no null: it gives `None`, and is left out of
    /// compounds and lists.
    pub(crate) fn to_nbt(&self, fuel: &Fuel) -> Result<Option<Nbt>, RuntimeFault> {
        SnapshotBuilder { fuel, depth: 0 }.nbt(self)
    }
}

#[derive(Clone, Copy)]
struct SnapshotBuilder<'a> {
    fuel: &'a Fuel,
    depth: usize,
}

impl SnapshotBuilder<'_> {
    fn snapshot(self, value: &Value) -> Result<ValueSnapshot, RuntimeFault> {
        Ok(match value {
            Value::Null => ValueSnapshot::Null,
            Value::Bool(bool) => ValueSnapshot::Bool(*bool),
            Value::Int(int) => ValueSnapshot::Int(*int),
            Value::Float(float) => ValueSnapshot::Float(*float),
            Value::String(text) => ValueSnapshot::String(Arc::clone(text)),
            Value::List(_) => {
                let entries = self.entries(value, Self::snapshot)?;
                ValueSnapshot::List(entries.into_iter().map(|(_, item)| item).collect())
            }
            Value::Dict(_) | Value::Compound(_) | Value::Lazy(_) => {
                ValueSnapshot::Dict(self.entries(value, Self::snapshot)?)
            }
            Value::Object(_) | Value::Class(_) | Value::Function(_) => {
                ValueSnapshot::Opaque(value.type_name())
            }
        })
    }

    fn nbt(self, value: &Value) -> Result<Option<Nbt>, RuntimeFault> {
        Ok(Some(match value {
            Value::Null => return Ok(None),
            Value::Bool(bool) => Nbt::Int(i64::from(*bool)),
            Value::Int(int) => Nbt::Int(*int),
            Value::Float(float) => Nbt::Float(f64::from(*float)),
            Value::String(text) => Nbt::String(Arc::clone(text)),
            Value::List(list) => Nbt::List(Arc::clone(list)),
            Value::Compound(compound) => Nbt::Compound(compound.clone()),
            Value::Lazy(lazy) => Nbt::Compound(lazy.whole()),
            Value::Dict(_) => self.dict_to_nbt(value)?,
            Value::Object(_) | Value::Class(_) | Value::Function(_) => {
                return Err(value.unusable_as("NBT data"));
            }
        }))
    }

    fn dict_to_nbt(self, dict: &Value) -> Result<Nbt, RuntimeFault> {
        let entries = self.entries(dict, Self::nbt)?;
        let is_list = is_array(&entries);
        let without_nulls = entries
            .into_iter()
            .filter_map(|(key, item)| Some((key, item?)));
        if is_list {
            Ok(Nbt::List(without_nulls.map(|(_, item)| item).collect()))
        } else {
            Ok(Nbt::Compound(without_nulls.collect()))
        }
    }

    /// The entries of `owner`, each copied one level deeper by `copy`.
    fn entries<T>(
        self,
        owner: &Value,
        copy: fn(Self, &Value) -> Result<T, RuntimeFault>,
    ) -> Result<Vec<(Arc<str>, T)>, RuntimeFault> {
        if self.depth == MAX_NESTING {
            return Err(RuntimeFault::Fatal(format!(
                "this dict contains itself, or is nested more than {MAX_NESTING} deep"
            )));
        }
        let entries = owner.entries().unwrap_or_default();
        for (key, item) in &entries {
            self.fuel.charge_entry(key)?;
            item.charge_for_reading(self.fuel)?;
        }
        let inner = Self {
            depth: self.depth + 1,
            ..self
        };
        entries
            .into_iter()
            .map(|(key, item)| Ok((key, copy(inner, &item)?)))
            .collect()
    }
}

/// Whether the keys count up from `'0'`. `[]` and `{}` are one value, which is taken for a
/// dictionary.
fn is_array<T>(entries: &[(Arc<str>, T)]) -> bool {
    let mut keys = entries.iter().map(|(key, _)| key).enumerate();
    !entries.is_empty() && keys.all(|(index, key)| **key == index.to_string())
}

/// Writes the value as a script would spell it, strings in quotes.
impl fmt::Display for ValueSnapshot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(bool) => write!(f, "{bool}"),
            Self::Int(int) => write!(f, "{int}"),
            Self::Float(float) => f.write_str(&format_float(*float)),
            Self::String(text) => f.write_str(&quoted(text)),
            Self::List(items) => write!(f, "[{}]", joined(items, Self::to_string)),
            Self::Dict(items) if is_array(items) => {
                write!(f, "[{}]", joined(items, |(_, item)| item.to_string()))
            }
            Self::Dict(entries) => {
                let entries = joined(entries, |(key, item)| format!("{}: {item}", quoted(key)));
                write!(f, "{{{entries}}}")
            }
            Self::Opaque(type_name) => write!(f, "<{type_name}>"),
        }
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "\\'"))
}

fn joined<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(", ")
}
