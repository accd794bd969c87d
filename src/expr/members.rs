//! What `owner.name` means for each type of owner.

use std::sync::Arc;

use super::budget::Fuel;
use super::error::RuntimeFault;
use super::library::{ExprFunction, StringMethod};
use super::value::Value;

/// `owner[key]`, which is the member that `key` spells.
pub(super) fn index(owner: &Value, key: &Value, fuel: &Fuel) -> Result<Value, RuntimeFault> {
    if let (Value::Dict(dict), Value::Int(position)) = (owner, key)
        && let Some(item) = dict.item(*position)
    {
        return Ok(item);
    }
    let name = key.to_text()?;
    let method = if let Value::String(_) = owner {
        StringMethod::named(&name)
    } else {
        None
    };
    member(owner, &name, method, fuel)
}

/// `owner.name`, where `method` is the string method of that name.
pub(super) fn member(
    owner: &Value,
    name: &Arc<str>,
    method: Option<StringMethod>,
    fuel: &Fuel,
) -> Result<Value, RuntimeFault> {
    fuel.charge_text(name)?;
    let found = match owner {
        Value::Dict(dict) => {
            let found = dict.get(name);
            // As in MiEx, merely reading a missing key creates it.
            if found.is_none() {
                fuel.charge_entry(name)?;
                dict.insert(Arc::clone(name), Value::Null);
            }
            found
        }
        Value::List(list) if &**name == "length" => {
            Some(Value::Function(ExprFunction::ListLength(list.len())))
        }
        Value::List(_) | Value::Compound(_) | Value::Lazy(_) => owner.get(name),
        Value::String(text) => {
            method.map(|method| Value::Function(ExprFunction::Method(Arc::clone(text), method)))
        }
        Value::Class(class) => class.function(name).map(Value::Function),
        Value::Object(object) => Some(object.member(name)?),
        Value::Null | Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Function(_) => {
            return Err(RuntimeFault::unsuitable(
                owner,
                format!("{} has no member `{name}`", owner.type_with_article()),
            ));
        }
    };
    Ok(found.unwrap_or_default())
}
