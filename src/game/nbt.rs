//! NBT values: the data of block entities, entities and items.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::Value as Json;

/// A value, cheap to clone. Numbers of every width are one kind, and so are lists and arrays.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Nbt {
    Int(i64),
    Float(f64),
    String(Arc<str>),
    List(Arc<[Nbt]>),
    Compound(Compound),
}

/// A NaN equals nothing, so as a key it is merely never found again.
impl Eq for Nbt {}

impl Hash for Nbt {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(value) => value.hash(state),
            // Adding zero turns −0 into 0.
            Self::Float(value) => (value + 0.0).to_bits().hash(state),
            Self::String(text) => text.hash(state),
            Self::List(items) => items.hash(state),
            Self::Compound(fields) => fields.hash(state),
        }
    }
}

impl Nbt {
    /// The game's own limit on nesting.
    pub(crate) const MAX_DEPTH: usize = 512;

    /// Booleans become 0 or 1, and nulls are left out.
    pub(crate) fn from_json(json: &Json) -> Option<Self> {
        match json {
            Json::Null => None,
            Json::Bool(value) => Some(Self::Int((*value).into())),
            Json::Number(number) => match number.as_i64() {
                Some(int) => Some(Self::Int(int)),
                None => number.as_f64().map(Self::Float),
            },
            Json::String(text) => Some(text.as_str().into()),
            Json::Array(items) => Some(Self::List(
                items.iter().filter_map(Self::from_json).collect(),
            )),
            Json::Object(fields) => Some(Self::Compound(Compound::from_json(fields))),
        }
    }

    /// A float is cut towards zero.
    pub(crate) fn int(&self) -> Option<i64> {
        match *self {
            Self::Int(value) => Some(value),
            Self::Float(value) => Some(value as i64),
            _ => None,
        }
    }

    pub(crate) fn float(&self) -> Option<f64> {
        match *self {
            Self::Int(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn str(&self) -> Option<&str> {
        if let Self::String(text) = self {
            Some(text)
        } else {
            None
        }
    }

    /// The items of a list; none for anything else.
    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(items) = self {
            items
        } else {
            &[]
        }
    }

    /// A list of exactly `N` numbers.
    pub(crate) fn floats<const N: usize>(&self) -> Option<[f64; N]> {
        let items: &[Self; N] = self.items().try_into().ok()?;
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.float()?;
        }
        Some(numbers)
    }

    pub(crate) fn compound(&self) -> Option<&Compound> {
        if let Self::Compound(fields) = self {
            Some(fields)
        } else {
            None
        }
    }

    /// A field of a compound.
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.compound()?.get(key)
    }
}

impl From<glam::IVec3> for Nbt {
    fn from(pos: glam::IVec3) -> Self {
        Self::List(pos.to_array().map(|number| Self::Int(number.into())).into())
    }
}

impl From<&str> for Nbt {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl<const N: usize> From<[f64; N]> for Nbt {
    fn from(numbers: [f64; N]) -> Self {
        Self::List(numbers.map(Self::Float).into())
    }
}

/// Named values in the order that they were written. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Compound(Arc<indexmap::IndexMap<Arc<str>, Nbt, rustc_hash::FxBuildHasher>>);

impl Compound {
    fn from_json(fields: &serde_json::Map<String, Json>) -> Self {
        let mut compound = Self::default();
        for (key, json) in fields {
            if let Some(value) = Nbt::from_json(json) {
                compound.set(key, value);
            }
        }
        compound
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Nbt> {
        self.0.get(key)
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<Nbt>) {
        Arc::make_mut(&mut self.0).insert(key.into(), value.into());
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Nbt)> {
        self.0.iter().map(|(key, value)| (&**key, value))
    }

    pub(crate) fn remove(&mut self, key: &str) -> Option<Nbt> {
        // Looking first saves copying a shared map that lacks the key.
        self.get(key)?;
        Arc::make_mut(&mut self.0).shift_remove(key)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Order does not count.
impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<K: Into<Arc<str>>> FromIterator<(K, Nbt)> for Compound {
    fn from_iter<I: IntoIterator<Item = (K, Nbt)>>(fields: I) -> Self {
        Self(Arc::new(
            fields
                .into_iter()
                .map(|(key, value)| (key.into(), value))
                .collect(),
        ))
    }
}

impl Serialize for Compound {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl Eq for Compound {}

impl Hash for Compound {
    /// Like equality, it takes no notice of the order of the fields.
    fn hash<H: Hasher>(&self, state: &mut H) {
        let field_hashes = self
            .iter()
            .map(|field| rustc_hash::FxBuildHasher.hash_one(field));
        state.write_u64(field_hashes.fold(0, u64::wrapping_add));
    }
}
