//! The values that expressions compute.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use super::budget::Fuel;
use super::dict::Dict;
use super::error::RuntimeFault;
use super::host::{HostObject, LazyCompound};
use super::library::{ExprClass, ExprFunction};
use super::syntax::Literal;
use crate::game::{Compound, Nbt};

/// Cloning is cheap, and shares a dictionary just as assignment does.
#[derive(Clone, Default)]
pub(crate) enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f32),
    String(Arc<str>),
    /// Arrays too: their keys are `'0'`, `'1'` and so on.
    Dict(Dict),
    /// NBT, which like the next two is read-only.
    List(Arc<[Nbt]>),
    Compound(Compound),
    Lazy(Rc<dyn LazyCompound>),
    Object(Rc<dyn HostObject>),
    Class(ExprClass),
    Function(ExprFunction),
}

impl Value {
    pub(crate) fn array(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Dict(Dict::of_items(items.into_iter().collect()))
    }

    /// What `Value.getType` answers.
    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::String(_) => "string",
            Self::Dict(_) | Self::Compound(_) | Self::Lazy(_) => "dict",
            Self::List(_) => "list",
            Self::Object(object) => object.type_name(),
            Self::Class(_) => "class",
            Self::Function(_) => "function",
        }
    }

    /// The type as a message names it: "null", "an int", "a dict".
    pub(super) fn type_with_article(&self) -> String {
        match self.type_name() {
            "null" => "null".into(),
            name if name.starts_with(['a', 'e', 'i', 'o', 'u']) => format!("an {name}"),
            name => format!("a {name}"),
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The host's own object back, if it is a `T`.
    pub(crate) fn as_object<T: HostObject>(&self) -> Option<&T> {
        let Self::Object(object) = self else {
            return None;
        };
        (&**object as &dyn Any).downcast_ref()
    }

    /// The item at `key` of a dictionary, compound or list. Unlike a script's `a.key`, it creates
    /// nothing.
    pub(crate) fn get(&self, key: &str) -> Option<Self> {
        match self {
            Self::Dict(dict) => dict.get(key),
            Self::List(list) => list.get(key.parse::<usize>().ok()?).map(Self::from),
            Self::Compound(compound) => compound.get(key).map(Self::from),
            Self::Lazy(lazy) => lazy.get(key).as_ref().map(Self::from),
            _ => None,
        }
    }

    /// How many items a dictionary, compound or list has.
    pub(crate) fn item_count(&self) -> Option<usize> {
        match self {
            Self::Dict(dict) => Some(dict.len()),
            Self::List(list) => Some(list.len()),
            _ => self.as_compound().map(|compound| compound.len()),
        }
    }

    /// The keys and items of a dictionary, compound or list, in order.
    pub(crate) fn entries(&self) -> Option<Vec<(Arc<str>, Self)>> {
        if let Self::Dict(dict) = self {
            return Some(dict.entries());
        }
        let mut entries = Vec::new();
        if let Self::List(list) = self {
            entries.reserve(list.len());
            for (index, item) in list.iter().enumerate() {
                entries.push((index.to_string().into(), item.into()));
            }
        } else {
            let compound = self.as_compound()?;
            entries.reserve(compound.len());
            for (key, item) in compound.iter() {
                entries.push((key.into(), item.into()));
            }
        }
        Some(entries)
    }

    /// An NBT compound, read in full if it is lazy.
    pub(super) fn as_compound(&self) -> Option<Compound> {
        match self {
            Self::Compound(compound) => Some(compound.clone()),
            Self::Lazy(lazy) => Some(lazy.whole()),
            _ => None,
        }
    }

    /// Pays in advance for any work that takes as long as the value's text is.
    pub(super) fn charge_for_reading(&self, fuel: &Fuel) -> Result<(), RuntimeFault> {
        match self {
            Self::String(text) | Self::Function(ExprFunction::Method(text, _)) => {
                fuel.charge_text(text)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn from_count(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<&Nbt> for Value {
    fn from(nbt: &Nbt) -> Self {
        match nbt {
            Nbt::Int(int) => Self::Int(*int),
            Nbt::Float(float) => Self::Float(*float as f32),
            Nbt::String(string) => Self::String(Arc::clone(string)),
            Nbt::List(list) => Self::List(Arc::clone(list)),
            Nbt::Compound(compound) => Self::Compound(compound.clone()),
        }
    }
}

impl From<&Literal> for Value {
    fn from(literal: &Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Bool(bool) => Self::Bool(*bool),
            Literal::Int(int) => Self::Int(*int),
            Literal::Float(float) => Self::Float(*float),
            Literal::String(string) => Self::String(Arc::clone(string)),
        }
    }
}
