//! Pairs off the items of two files that go by one name.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

/// An item of the file before, of the file after, or one of each.
pub(super) type Pair<'a, T> = [Option<&'a T>; 2];

/// Pairs are made in rounds, from the surest sign of being the same item to the weakest.
pub(super) struct Pairing<'a, T> {
    before: Vec<Pair<'a, T>>,
    /// Those that are still unpaired.
    after: Vec<Option<&'a T>>,
}

impl<'a, T> Pairing<'a, T> {
    pub(super) fn new(before: &'a [T], after: &'a [T]) -> Pairing<'a, T> {
        Pairing {
            before: before.iter().map(|item| [Some(item), None]).collect(),
            after: after.iter().map(Some).collect(),
        }
    }

    /// Pairs, in order, the unpaired items that have equal keys. An item without a key sits out.
    pub(super) fn by<K: Eq + Hash>(mut self, key: impl Fn(&'a T) -> Option<K>) -> Pairing<'a, T> {
        let mut waiting = HashMap::<K, VecDeque<&mut Option<&T>>>::new();
        for item in &mut self.after {
            if let Some(key) = item.and_then(&key) {
                waiting.entry(key).or_default().push_back(item);
            }
        }
        for [item, partner] in self.before.iter_mut().filter(|[_, partner]| partner.is_none()) {
            let found = item.and_then(&key).and_then(|key| waiting.get_mut(&key)?.pop_front());
            *partner = found.and_then(Option::take);
        }
        self
    }

    /// Every item, in the order of the file before and then of the file after.
    pub(super) fn finish(self) -> impl Iterator<Item = Pair<'a, T>> {
        self.before
            .into_iter()
            .chain(self.after.into_iter().flatten().map(|item| [None, Some(item)]))
    }
}
