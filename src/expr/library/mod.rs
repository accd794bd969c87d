//! Functions and classes as values, and the ones that every script has: `Math`, `Dict`, `Value` and
//! the methods of strings.

mod inspect;
mod math;
mod strings;

use std::sync::Arc;

pub(super) use strings::StringMethod;

use super::budget::Fuel;
use super::error::RuntimeFault;
use super::host::{HostClass, HostNames};
use super::value::Value;

static CLASSES: [LibraryClass; 3] = [
    LibraryClass {
        name: "Math",
        functions: math::MATH,
    },
    LibraryClass {
        name: "Dict",
        functions: inspect::DICT,
    },
    LibraryClass {
        name: "Value",
        functions: inspect::VALUE,
    },
];

/// Something that can be called.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprFunction {
    /// One of the script's own, by its index in the program.
    User(usize),
    Library(LibraryFunction),
    Host(&'static HostClass, &'static str),
    /// `'text'.method`
    Method(Arc<str>, StringMethod),
    /// `list.length`, for a list this long.
    ListLength(usize),
}

/// A named group of functions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ExprClass {
    Library(&'static LibraryClass),
    Host(&'static HostClass),
}

impl ExprClass {
    pub(super) fn named(name: &str, host: HostNames) -> Option<Self> {
        if let Some(class) = CLASSES.iter().find(|class| class.name == name) {
            return Some(Self::Library(class));
        }
        let class = host.classes.iter().find(|class| class.name == name)?;
        Some(Self::Host(class))
    }

    pub(super) fn no_such_function(self, name: &str) -> RuntimeFault {
        let (class, known): (_, Vec<_>) = match self {
            Self::Library(class) => (
                class.name,
                class.functions.iter().map(|row| row.name).collect(),
            ),
            Self::Host(class) => (class.name, class.functions.into()),
        };
        RuntimeFault::invalid(format!(
            "`{class}` has no `{name}`; it has {}",
            known.join(", ")
        ))
    }

    pub(super) fn function(self, name: &str) -> Option<ExprFunction> {
        match self {
            Self::Library(class) => {
                let function = find(class.functions, name)?;
                Some(ExprFunction::Library(LibraryFunction(function)))
            }
            Self::Host(class) => {
                let name = class.functions.iter().find(|known| **known == name)?;
                Some(ExprFunction::Host(class, name))
            }
        }
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct LibraryClass {
    name: &'static str,
    functions: &'static [NamedFunction<LibraryFn>],
}

type LibraryFn = fn(CallArguments, &Fuel) -> Result<Value, RuntimeFault>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LibraryFunction(&'static NamedFunction<LibraryFn>);

impl LibraryFunction {
    pub(super) fn call(self, arguments: CallArguments, fuel: &Fuel) -> Result<Value, RuntimeFault> {
        (self.0.run)(arguments, fuel)
    }
}

/// A row in a table of functions.
#[derive(Debug)]
struct NamedFunction<F> {
    name: &'static str,
    run: F,
}

const fn named<F>(name: &'static str, run: F) -> NamedFunction<F> {
    NamedFunction { name, run }
}

/// By name, because the compiler may merge or duplicate the functions themselves.
impl<F> PartialEq for NamedFunction<F> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

fn find<F>(table: &'static [NamedFunction<F>], name: &str) -> Option<&'static NamedFunction<F>> {
    table.iter().find(|row| row.name == name)
}

/// The arguments of a call. A missing one is null, which converts to 0 or the empty string.
#[derive(Clone, Copy)]
pub(crate) struct CallArguments<'a>(pub(super) &'a [Value]);

impl<'a> CallArguments<'a> {
    pub(crate) fn get(self, position: usize) -> &'a Value {
        self.0.get(position).unwrap_or(&Value::Null)
    }

    pub(crate) fn int(self, position: usize) -> Result<i64, RuntimeFault> {
        self.get(position).to_int()
    }

    pub(crate) fn float(self, position: usize) -> Result<f32, RuntimeFault> {
        self.get(position).to_float()
    }

    pub(crate) fn text(self, position: usize) -> Result<Arc<str>, RuntimeFault> {
        self.get(position).to_text()
    }
}
