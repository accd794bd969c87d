//! What `==` means for each pair of types. Collections are compared by their contents.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::budget::Fuel;
use super::dict::Dict;
use super::error::RuntimeFault;
use super::value::Value;
use crate::game::Nbt;

pub(super) fn are_equal(left: &Value, right: &Value, fuel: &Fuel) -> Result<bool, RuntimeFault> {
    let mut comparison = DeepComparison {
        fuel,
        pending: Vec::new(),
        seen: FxHashSet::default(),
    };
    let mut equal = comparison.values(left, right)?;
    while equal && let Some((left, right)) = comparison.pending.pop() {
        left.charge_for_reading(fuel)?;
        right.charge_for_reading(fuel)?;
        equal = comparison.values(&left, &right)?;
    }
    Ok(equal)
}

/// A deep comparison. It keeps a list of work instead of recursing, as dictionaries may be deep or
/// cyclic.
struct DeepComparison<'a> {
    fuel: &'a Fuel,
    pending: Vec<(Value, Value)>,
    /// The pairs of dictionaries already taken apart.
    seen: FxHashSet<(usize, usize)>,
}

impl DeepComparison<'_> {
    fn values(&mut self, left: &Value, right: &Value) -> Result<bool, RuntimeFault> {
        Ok(match (left, right) {
            (Value::Null, _) | (_, Value::Null) => left.is_null() && right.is_null(),
            (Value::Bool(left), _) => *left == right.to_bool()?,
            (Value::Int(left), _) => *left == right.to_int()?,
            (Value::Float(left), _) => *left == right.to_float()?,
            (Value::String(left), _) => *left == right.to_text()?,
            (Value::Dict(left), Value::Dict(right)) => self.dicts(left, right)?,
            (Value::List(left), Value::List(right)) => {
                self.nbt(&Nbt::List(left.clone()), &Nbt::List(right.clone()))?
            }
            (Value::Compound(_) | Value::Lazy(_), Value::Compound(_) | Value::Lazy(_)) => {
                let whole = |value: &Value| Nbt::Compound(value.as_compound().unwrap_or_default());
                self.nbt(&whole(left), &whole(right))?
            }
            (Value::Object(left), Value::Object(right)) => Rc::ptr_eq(left, right),
            (Value::Class(left), Value::Class(right)) => left == right,
            (Value::Function(left), Value::Function(right)) => left == right,
            _ => false,
        })
    }

    /// Compares the keys now, and leaves the values for later.
    fn dicts(&mut self, left: &Dict, right: &Dict) -> Result<bool, RuntimeFault> {
        if left.len() != right.len() {
            return Ok(false);
        }
        if !self.seen.insert((left.identity(), right.identity())) {
            return Ok(true);
        }
        let entries = left.entries();
        for (key, _) in &entries {
            self.fuel.charge_entry(key)?;
        }
        for (key, value) in entries.into_iter().rev() {
            let Some(other) = right.get(&key) else {
                return Ok(false);
            };
            self.pending.push((value, other));
        }
        Ok(true)
    }

    /// Within NBT nothing is converted, and the order of keys does not matter.
    fn nbt(&self, left: &Nbt, right: &Nbt) -> Result<bool, RuntimeFault> {
        let mut pending = vec![(left, right)];
        while let Some(pair) = pending.pop() {
            match pair {
                (Nbt::List(left), Nbt::List(right)) if left.len() == right.len() => {
                    self.fuel.charge(left.len())?;
                    pending.extend(left.iter().zip(right.iter()));
                }
                (Nbt::Compound(left), Nbt::Compound(right)) if left.len() == right.len() => {
                    for (key, value) in left.iter() {
                        self.fuel.charge_entry(key)?;
                        let Some(other) = right.get(key) else {
                            return Ok(false);
                        };
                        pending.push((value, other));
                    }
                }
                (Nbt::String(left), Nbt::String(right)) if left == right => {
                    self.fuel.charge_text(left)?
                }
                (Nbt::Int(left), Nbt::Int(right)) if left == right => {}
                (Nbt::Float(left), Nbt::Float(right)) if left == right => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}
