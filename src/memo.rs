//! Tables that threads share, whose entries are each made once, on first use.
//!
//! A thread that wants an entry waits for the one that is making it. So a maker must not ask its
//! own table for an entry, nor start parallel work.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

/// Values by key.
pub(crate) struct Memo<K, V>(RwLock<FxHashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub(crate) fn get<Q>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        if let Some(value) = self.0.read().get(key).and_then(|cell| cell.get()) {
            return value.clone();
        }
        let cell = Arc::clone(self.0.write().entry(key.to_owned()).or_default());
        cell.get_or_init(make).clone()
    }
}

/// Values by small number, read without locking or hashing.
pub(crate) struct DenseMemo<V>(boxcar::Vec<OnceLock<V>>);

impl<V> Default for DenseMemo<V> {
    fn default() -> Self {
        Self(boxcar::Vec::new())
    }
}

impl<V> DenseMemo<V> {
    pub(crate) fn get(&self, index: usize, make: impl FnOnce() -> V) -> &V {
        loop {
            match self.0.get(index) {
                Some(cell) => return cell.get_or_init(make),
                None if self.0.count() <= index => drop(self.0.push(OnceLock::new())),
                None => std::thread::yield_now(), // Another thread is adding the cell.
            }
        }
    }
}

/// Numbers distinct values from 0. Which value gets which number depends on thread timing.
pub(crate) struct Interner<T> {
    numbers: RwLock<FxHashMap<T, u32>>,
    values: boxcar::Vec<T>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self {
            numbers: RwLock::default(),
            values: boxcar::Vec::new(),
        }
    }
}

impl<T: Hash + Eq + Clone> Interner<T> {
    pub(crate) fn intern(&self, value: T) -> u32 {
        if let Some(&number) = self.numbers.read().get(&value) {
            return number;
        }
        let append = |value: &T| self.values.push(value.clone()) as u32;
        let mut numbers = self.numbers.write();
        *numbers.entry(value).or_insert_with_key(append)
    }

    pub(crate) fn value(&self, number: u32) -> &T {
        &self.values[number as usize]
    }
}
