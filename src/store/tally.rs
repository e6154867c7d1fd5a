//! What a context has in the global table.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Changed only under the global lock, which is why a load and a store will do.
#[derive(Default)]
pub(super) struct Counter(AtomicUsize);

impl Counter {
    #[inline]
    pub(super) fn get(&self) -> usize {
        self.0.load(Relaxed)
    }

    #[inline]
    fn add(&self, amount: usize) {
        self.0.store(self.get().saturating_add(amount), Relaxed);
    }

    #[inline]
    fn subtract(&self, amount: usize) {
        self.0.store(self.get() - amount, Relaxed);
    }
}

#[derive(Default)]
pub(super) struct Tally {
    /// With those that are only kept.
    pub(super) lists: Counter,
    pub(super) bytes: Counter,
    /// How many lists have been freed.
    pub(super) deaths: Counter,
    /// How often the table has been asked for a list that it had.
    hits: Counter,
}

impl Tally {
    /// Counts a hit, and returns whether there have been enough to repay a cache.
    #[inline]
    pub(super) fn count_hit(&self) -> bool {
        const HITS_PER_LIST: usize = 16;
        const FEWEST_LISTS: usize = 256;
        self.hits.add(1);
        self.hits.get() / HITS_PER_LIST > self.lists.get().max(FEWEST_LISTS)
    }

    #[inline]
    pub(super) fn count_birth(&self, bytes: usize) {
        self.lists.add(1);
        self.bytes.add(bytes);
    }

    #[inline]
    pub(super) fn count_death(&self, bytes: usize) {
        self.lists.subtract(1);
        self.bytes.subtract(bytes);
        self.deaths.add(1);
    }
}
