//! Dictionaries: shared, mutable and in insertion order. A script can nest them without limit or
//! tie them in a cycle, so nothing here recurses.

use std::cell::RefCell;
use std::mem;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::value::Value;

#[derive(Clone, Default)]
pub(crate) struct Dict(Rc<RefCell<DictStorage>>);

#[derive(Default)]
struct DictStorage {
    /// The first entries, as long as their keys are `'0'`, `'1'` and so on. Most dictionaries are
    /// arrays, which this way need no keys and no hashing.
    items: Vec<Value>,
    named: IndexMap<Arc<str>, Value, FxBuildHasher>,
}

/// The number that `key` spells, if it is spelt as an int would be.
fn position(key: &str) -> Option<usize> {
    if key != "0" && key.starts_with(['0', '+']) {
        return None;
    }
    key.parse().ok()
}

impl Dict {
    pub(super) fn of_items(items: Vec<Value>) -> Self {
        Self(Rc::new(RefCell::new(DictStorage {
            items,
            named: IndexMap::default(),
        })))
    }

    pub(crate) fn get(&self, key: &str) -> Option<Value> {
        let storage = self.0.borrow();
        if let Some(position) = position(key)
            && let Some(item) = storage.items.get(position)
        {
            return Some(item.clone());
        }
        storage.named.get(key).cloned()
    }

    /// A quick way to some of the entries. [`Self::get`] may find one where this does not.
    pub(super) fn item(&self, position: i64) -> Option<Value> {
        let position = usize::try_from(position).ok()?;
        self.0.borrow().items.get(position).cloned()
    }

    pub(crate) fn insert(&self, key: impl Into<Arc<str>>, value: Value) {
        let key = key.into();
        let DictStorage { items, named } = &mut *self.0.borrow_mut();
        match position(&key) {
            Some(position) if position < items.len() => items[position] = value,
            Some(position) if position == items.len() && named.is_empty() => items.push(value),
            _ => {
                named.insert(key, value);
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        let storage = self.0.borrow();
        storage.items.len() + storage.named.len()
    }

    pub(super) fn entries(&self) -> Vec<(Arc<str>, Value)> {
        let storage = self.0.borrow();
        let mut entries = Vec::with_capacity(self.len());
        for (position, item) in storage.items.iter().enumerate() {
            entries.push((position.to_string().into(), item.clone()));
        }
        for (key, value) in &storage.named {
            entries.push((Arc::clone(key), value.clone()));
        }
        entries
    }

    /// The same for every handle to one dictionary.
    pub(super) fn identity(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

impl<K: Into<Arc<str>>> FromIterator<(K, Value)> for Dict {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        let dict = Self::default();
        for (key, value) in entries {
            dict.insert(key, value);
        }
        dict
    }
}

impl Drop for DictStorage {
    /// Takes apart the dictionaries that only this one holds, one after another.
    fn drop(&mut self) {
        let mut orphans = Vec::new();
        self.release(&mut orphans);
        while let Some(mut storage) = orphans.pop() {
            storage.release(&mut orphans);
        }
    }
}

impl DictStorage {
    /// Empties the storage. Those of its dictionaries that nothing else holds go to `orphans`.
    fn release(&mut self, orphans: &mut Vec<Self>) {
        for value in self.items.iter_mut().chain(self.named.values_mut()) {
            if let Value::Dict(Dict(shared)) = mem::take(value) {
                orphans.extend(Rc::into_inner(shared).map(RefCell::into_inner));
            }
        }
    }
}

/// Frees the cycles that reference counting cannot. When it is dropped, each entry that leads back
/// to a dictionary around it becomes null. Dictionaries outside a cycle are untouched.
#[derive(Default)]
pub(super) struct DictCycleBreaker {
    /// A cycle can only be closed by assigning a dictionary into another, so each has one of these
    /// on it.
    watched: Vec<Weak<RefCell<DictStorage>>>,
}

impl DictCycleBreaker {
    pub(super) fn watch(&mut self, dict: &Dict) {
        self.watched.push(Rc::downgrade(&dict.0));
    }
}

impl Drop for DictCycleBreaker {
    fn drop(&mut self) {
        let mut seen = FxHashSet::default();
        for dict in self.watched.iter().filter_map(Weak::upgrade).map(Dict) {
            if seen.insert(dict.identity()) {
                cut_cycles(dict, &mut seen);
            }
        }
    }
}

/// A depth-first search from `root` that clears every entry pointing back into its own path.
fn cut_cycles(root: Dict, seen: &mut FxHashSet<usize>) {
    let mut on_path = FxHashSet::from_iter([root.identity()]);
    let mut path = vec![(root.entries().into_iter(), root)];
    while let Some((entries, dict)) = path.last_mut() {
        match entries.next() {
            Some((key, Value::Dict(child))) if on_path.contains(&child.identity()) => {
                dict.insert(key, Value::Null)
            }
            Some((_, Value::Dict(child))) if seen.insert(child.identity()) => {
                on_path.insert(child.identity());
                path.push((child.entries().into_iter(), child));
            }
            Some(_) => {}
            None => {
                on_path.remove(&dict.identity());
                path.pop();
            }
        }
    }
}
