use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{OnceLock, RwLock};

use rustc_hash::FxHashMap;

/// A map that threads fill on demand. Each value is computed once and then stays where it is.
pub struct Memo<K, V> {
    slots: RwLock<FxHashMap<K, usize>>,
    values: boxcar::Vec<OnceLock<V>>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { slots: Default::default(), values: Default::default() }
    }
}

impl<K: Hash + Eq, V> Memo<K, V> {
    /// `compute` must not come back to the same key, even through another thread.
    pub fn get<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> &V
    where
        K: Borrow<Q>,
        Q: ToOwned<Owned = K> + Hash + Eq + ?Sized,
    {
        self.at(self.slot(key, compute))
    }

    /// The same, but gives a number that other values can hold in place of a reference.
    pub(super) fn slot<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> usize
    where
        K: Borrow<Q>,
        Q: ToOwned<Owned = K> + Hash + Eq + ?Sized,
    {
        let known = self.slots.read().unwrap().get(key).copied();
        let slot = known.unwrap_or_else(|| {
            *self.slots.write().unwrap().entry(key.to_owned()).or_insert_with(|| self.values.push(OnceLock::new()))
        });
        self.values[slot].get_or_init(|| crate::threads::awaited(compute));
        slot
    }

    pub(super) fn has<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.slots.read().unwrap().contains_key(key)
    }

    pub(super) fn at(&self, slot: usize) -> &V {
        self.values[slot].get().expect("a slot is handed out once it is filled")
    }
}
