//! Numbers for values that repeat, so that each is stored once.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use hashbrown::{DefaultHashBuilder, HashTable};

/// Distinct values, numbered from 0 in order of arrival.
pub(super) struct Interner<T> {
    values: Vec<T>,
    numbers: HashTable<usize>,
    hasher: DefaultHashBuilder,
}

impl<T: Clone + Eq + Hash> Interner<T> {
    /// Clones `value` only if it is new, so a caller can fill one buffer again and again.
    #[inline]
    pub(super) fn number(&mut self, value: &T) -> usize {
        let Interner { values, numbers, hasher } = self;
        let hash = hasher.hash_one(value);
        if let Some(known) = numbers.find(hash, |&number| values[number] == *value) {
            return *known;
        }
        values.push(value.clone());
        numbers.insert_unique(hash, values.len() - 1, |&number| hasher.hash_one(&values[number]));
        values.len() - 1
    }
}

impl<T> Interner<T> {
    pub(super) fn values(&self) -> &[T] {
        &self.values
    }

    /// For when nothing more will be numbered: a value that is changed is no longer found.
    pub(super) fn finished_values(&mut self) -> &mut [T] {
        &mut self.values
    }

    pub(super) fn into_values(self) -> Vec<T> {
        self.values
    }
}

impl<T> Default for Interner<T> {
    fn default() -> Interner<T> {
        Interner { values: Vec::new(), numbers: HashTable::new(), hasher: Default::default() }
    }
}

impl<T> Index<usize> for Interner<T> {
    type Output = T;

    fn index(&self, number: usize) -> &T {
        &self.values[number]
    }
}
