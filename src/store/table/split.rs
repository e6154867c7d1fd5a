//! A hash table that grows and shrinks in bounded steps.
//!
//! One table of four million entries takes a third of a second to double, under a lock that others
//! wait for. This is a row of small tables instead, which gains or loses one at a time (linear
//! hashing), so no call moves more than about 15,000 entries.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use hashbrown::HashTable;

use crate::store::hooks::limit;

/// The mean number of entries in a segment at which one more is made. Some hold twice as many.
/// It is just what a `HashTable` of 8,192 buckets takes, so a segment grows once between splits.
const SEGMENT_ENTRIES: usize = limit(7168, 4);

/// A segment does not shrink below this, so that a few entries coming and going never resize it.
pub(super) const SMALLEST_CAPACITY: usize = 256;

pub(super) trait Keyed {
    /// A hash, all of whose bits are well mixed.
    fn key(&self) -> u64;
}

pub(super) struct SplitTable<T> {
    segments: Vec<HashTable<T>>,
    /// One less than the least power of two that is at least the number of segments.
    mask: usize,
    len: usize,
}

/// Emptied segments, for the caller to free once it holds no lock. Freeing one can make the
/// allocator hand hundreds of megabytes back to the system.
pub(super) type Spent<T> = Vec<HashTable<T>>;

/// The segment from which segment `index` is split.
fn parent_of(index: usize) -> usize {
    index ^ 1 << index.ilog2()
}

impl<T> SplitTable<T> {
    pub(super) const fn new() -> Self {
        SplitTable { segments: Vec::new(), mask: 0, len: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The segment of `key`. Those that have been split look at one bit more than the rest.
    #[inline]
    fn index_of(&self, key: u64) -> usize {
        // A segment uses the lowest and the highest bits itself.
        let index = (key >> 24) as usize & self.mask;
        select_unpredictable(index < self.segments.len(), index, index & self.mask >> 1)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let row = self.segments.capacity() * size_of::<HashTable<T>>();
        row + self.segments.iter().map(HashTable::allocation_size).sum::<usize>()
    }
}

impl<T: Keyed> SplitTable<T> {
    #[inline]
    fn segment(&self, key: u64) -> Option<&HashTable<T>> {
        self.segments.get(self.index_of(key))
    }

    #[inline]
    pub(super) fn find(&self, key: u64, is_wanted: impl FnMut(&T) -> bool) -> Option<&T> {
        self.segment(key)?.find(key, is_wanted)
    }

    /// Every entry that has `key`.
    #[inline]
    pub(super) fn all(&self, key: u64) -> impl Iterator<Item = &T> {
        let near_by = self.segment(key).into_iter().flat_map(move |part| part.iter_hash(key));
        near_by.filter(move |entry| entry.key() == key)
    }

    #[inline]
    pub(super) fn insert(&mut self, entry: T) {
        if self.len >= self.segments.len() * SEGMENT_ENTRIES {
            self.split();
        }
        let index = self.index_of(entry.key());
        self.segments[index].insert_unique(entry.key(), entry, T::key);
        self.len += 1;
    }

    /// Returns `None` if no entry is wanted.
    #[inline]
    pub(super) fn remove(
        &mut self,
        key: u64,
        is_wanted: impl FnMut(&T) -> bool,
    ) -> Option<Spent<T>> {
        let (count, index) = (self.segments.len(), self.index_of(key));
        let segment = self.segments.get_mut(index)?;
        segment.find_entry(key, is_wanted).ok()?.remove();
        self.len -= 1;
        let mut spent = Spent::new();
        // Removals leave tombstones that lower `capacity`, so judge by the bytes.
        let wanted = SMALLEST_CAPACITY.max(2 * segment.len());
        if segment.allocation_size() > 4 * wanted * size_of::<T>() {
            spent.push(self.rebuild(index, wanted));
        }
        if 4 * self.len < (count - 1) * SEGMENT_ENTRIES {
            spent.extend(self.join());
        }
        Some(spent)
    }

    #[cold]
    fn split(&mut self) {
        let new = self.segments.len();
        if new == 0 {
            return self.segments.push(HashTable::new());
        }
        let half = self.segments[parent_of(new)].len() / 2;
        self.segments.push(HashTable::with_capacity(half));
        self.rebuild(parent_of(new), half);
    }

    /// Merges the last segment into the one that it was split from, and returns both old ones.
    #[cold]
    fn join(&mut self) -> [HashTable<T>; 2] {
        let last = self.segments.pop().unwrap_or_default();
        if self.segments.capacity() > 4 * self.segments.len() {
            self.segments.shrink_to(2 * self.segments.len());
        }
        let parent = parent_of(self.segments.len());
        [self.rebuild(parent, self.segments[parent].len() + last.len()), self.spread(last)]
    }

    /// Replaces a segment with one of `capacity`, and returns the old one, emptied.
    #[cold]
    fn rebuild(&mut self, index: usize, capacity: usize) -> HashTable<T> {
        let old = core::mem::replace(&mut self.segments[index], HashTable::with_capacity(capacity));
        self.spread(old)
    }

    /// Moves each entry to where it belongs among the segments that there are now.
    fn spread(&mut self, mut entries: HashTable<T>) -> HashTable<T> {
        self.mask = self.segments.len().next_power_of_two() - 1;
        for entry in entries.drain() {
            let index = self.index_of(entry.key());
            self.segments[index].insert_unique(entry.key(), entry, T::key);
        }
        entries
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::{Keyed, SEGMENT_ENTRIES, SplitTable};
    use crate::store::hash::spread;

    /// Counts how often it is hashed, which a table does to move it.
    struct Counted<'a>(u64, &'a Cell<usize>);

    impl Keyed for Counted<'_> {
        fn key(&self) -> u64 {
            self.1.set(self.1.get() + 1);
            spread(self.0)
        }
    }

    #[test]
    fn no_call_moves_more_than_a_segment_and_none_loses_an_entry() {
        let (count, hashed) = (24 * SEGMENT_ENTRIES as u64, Cell::new(0));
        let mut table = SplitTable::new();
        let mut most = 0;
        for n in 0..count {
            table.insert(Counted(n, &hashed));
            most = most.max(hashed.take());
        }
        assert!((0..count).all(|n| table.find(spread(n), |entry| entry.0 == n).is_some()));
        for n in 0..count {
            assert!(table.remove(spread(n), |entry| entry.0 == n).is_some(), "{n} is lost");
            most = most.max(hashed.take());
        }
        assert!(most < 8 * SEGMENT_ENTRIES, "one call hashed {most} entries");
        assert_eq!((table.len(), table.segments.len()), (0, 1));
        assert!(table.heap_bytes() < 20_000);
    }
}
