//! The methods of strings. Lengths and indices count UTF-16 units, as Java's do.

use super::{CallArguments, NamedFunction, find, named};
use crate::expr::budget::check_string_size;
use crate::expr::{RuntimeFault, Value};

type MethodFn = fn(&str, CallArguments) -> Result<Value, RuntimeFault>;

const METHODS: &[NamedFunction<MethodFn>] = &[
    named("length", |text, _| Ok(length(text))),
    named("equals", |text, args| {
        Ok(Value::Bool(text == &*args.text(0)?))
    }),
    named("startsWith", |text, args| {
        Ok(Value::Bool(text.starts_with(&*args.text(0)?)))
    }),
    named("endsWith", |text, args| {
        Ok(Value::Bool(text.ends_with(&*args.text(0)?)))
    }),
    named("contains", |text, args| {
        Ok(Value::Bool(text.contains(&*args.text(0)?)))
    }),
    named("equalsIgnoreCase", |text, args| {
        Ok(Value::Bool(
            text.to_lowercase() == args.text(0)?.to_lowercase(),
        ))
    }),
    named("containsIgnoreCase", |text, args| {
        Ok(Value::Bool(
            text.to_lowercase().contains(&args.text(0)?.to_lowercase()),
        ))
    }),
    named("indexOf", |text, args| {
        Ok(utf16_index(text, text.find(&*args.text(0)?)))
    }),
    named("lastIndexOf", |text, args| {
        Ok(utf16_index(text, text.rfind(&*args.text(0)?)))
    }),
    named("toLowerCase", |text, _| {
        Ok(Value::String(text.to_lowercase().into()))
    }),
    named("toUpperCase", |text, _| {
        Ok(Value::String(text.to_uppercase().into()))
    }),
    named("replace", replace),
    named("substring", substring),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StringMethod(&'static NamedFunction<MethodFn>);

impl StringMethod {
    pub(crate) fn named(name: &str) -> Option<Self> {
        find(METHODS, name).map(Self)
    }

    pub(crate) fn call(self, text: &str, arguments: CallArguments) -> Result<Value, RuntimeFault> {
        (self.0.run)(text, arguments)
    }
}

fn length(text: &str) -> Value {
    Value::from_count(text.encode_utf16().count())
}

fn utf16_index(text: &str, byte_offset: Option<usize>) -> Value {
    byte_offset.map_or(Value::Int(-1), |offset| length(&text[..offset]))
}

fn replace(text: &str, args: CallArguments) -> Result<Value, RuntimeFault> {
    let old = args.text(0)?;
    let new = args.text(1)?;
    // The result can be as long as the product of its inputs, so it is measured before it is made.
    let count = text.matches(&*old).count();
    let kept_bytes = text.len() - count * old.len();
    let inserted_bytes = count.saturating_mul(new.len());
    check_string_size(inserted_bytes.saturating_add(kept_bytes))?;
    Ok(Value::String(text.replace(&*old, &new).into()))
}

fn substring(text: &str, args: CallArguments) -> Result<Value, RuntimeFault> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let start = args.int(0)?;
    let end = if args.0.len() > 1 {
        args.int(1)?
    } else {
        units.len() as i64
    };
    if !(0..=end).contains(&start) || end > units.len() as i64 {
        return Err(RuntimeFault::invalid(format!(
            "{start} to {end} is not a range in a string of length {}",
            units.len()
        )));
    }
    let part = &units[start as usize..end as usize];
    Ok(Value::String(String::from_utf16_lossy(part).into()))
}
