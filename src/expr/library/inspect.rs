//! The `Dict` and `Value` classes, which look into values without changing them.

use super::{CallArguments, LibraryFn, NamedFunction, named};
use crate::expr::{Fuel, RuntimeFault, Value};

pub(super) const DICT: &[NamedFunction<LibraryFn>] = &[
    named("length", length),
    named("hasKey", has_key),
    named("keys", keys),
];

pub(super) const VALUE: &[NamedFunction<LibraryFn>] = &[named("getType", get_type)];

fn get_type(args: CallArguments, _: &Fuel) -> Result<Value, RuntimeFault> {
    Ok(args.get(0).type_name().into())
}

fn length(args: CallArguments, _: &Fuel) -> Result<Value, RuntimeFault> {
    let count = collection(args)?.item_count().unwrap_or(0);
    Ok(Value::from_count(count))
}

fn has_key(args: CallArguments, _: &Fuel) -> Result<Value, RuntimeFault> {
    Ok(Value::Bool(collection(args)?.get(&args.text(1)?).is_some()))
}

fn keys(args: CallArguments, fuel: &Fuel) -> Result<Value, RuntimeFault> {
    let entries = collection(args)?.entries().unwrap_or_default();
    fuel.charge_entry("")?;
    for (key, _) in &entries {
        fuel.charge_entry(key)?;
    }
    let keys = entries.into_iter().map(|(key, _)| Value::String(key));
    Ok(Value::array(keys))
}

fn collection(args: CallArguments<'_>) -> Result<&Value, RuntimeFault> {
    match args.get(0) {
        value @ (Value::Dict(_) | Value::List(_) | Value::Compound(_) | Value::Lazy(_)) => {
            Ok(value)
        }
        other => Err(other.unusable_as("a dict")),
    }
}
