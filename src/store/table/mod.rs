//! A table that makes counted values unique and keeps none of them alive.
//!
//! Sets and lists are both interned in one. A value is dead from the moment its count reaches zero,
//! but its entry stays until its `Drop` gets the lock; meanwhile an equal value may be stored beside
//! it. No `Arc` may be dropped under the lock: it could be the last, and its `Drop` would wait for
//! the lock for ever.

mod split;

use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use split::{Keyed, SMALLEST_CAPACITY, SplitTable};

use super::hooks::{HoldTimer, Mutex, MutexGuard, yield_point};

struct Entry<T> {
    key: u64,
    value: Weak<T>,
}

impl<T> Keyed for Entry<T> {
    #[inline]
    fn key(&self) -> u64 {
        self.key
    }
}

impl<T> Entry<T> {
    #[inline]
    fn upgrade(&self) -> Option<Arc<T>> {
        yield_point();
        let value = self.value.upgrade();
        yield_point();
        value
    }
}

struct State<T> {
    entries: SplitTable<Entry<T>>,
    removals: usize,
}

/// The lock has a cache line to itself, since every thread that takes it writes to it.
#[repr(align(64))]
pub(super) struct WeakTable<T, const IS_GLOBAL: bool>(Mutex<State<T>>);

struct Locked<'a, T> {
    _timer: HoldTimer,
    state: MutexGuard<'a, State<T>>,
    had_to_wait: bool,
}

/// What a lookup came back with.
pub(super) struct Guess<T> {
    /// A live value with the key. Another may have the same key, so the caller compares contents.
    pub(super) value: Option<Arc<T>>,
    pub(super) had_to_wait: bool,
}

impl<T, const IS_GLOBAL: bool> WeakTable<T, IS_GLOBAL> {
    pub(super) const fn new() -> Self {
        WeakTable(Mutex::new(State { entries: SplitTable::new(), removals: 0 }))
    }

    #[inline]
    fn lock(&self) -> Locked<'_, T> {
        let at_once = self.0.try_lock();
        let had_to_wait = at_once.is_none();
        let state = at_once.unwrap_or_else(|| self.0.lock());
        Locked { _timer: HoldTimer::start(IS_GLOBAL), state, had_to_wait }
    }

    /// Looks at the first entry with `key`. It may miss a value that [`insert`](Self::insert) finds.
    #[inline]
    pub(super) fn guess(&self, key: u64) -> Guess<T> {
        let locked = self.lock();
        let value = locked.state.entries.find(key, |at| at.key == key).and_then(Entry::upgrade);
        Guess { value, had_to_wait: locked.had_to_wait }
    }

    /// Stores `new`, unless a live value is equal to it, which is then returned. The caller has made
    /// `new` beforehand, so that nobody waits while it is allocated and filled.
    #[inline]
    pub(super) fn insert(
        &self,
        key: u64,
        new: &Arc<T>,
        is_equal: impl Fn(&T) -> bool,
    ) -> Option<Arc<T>> {
        let entry = Entry { key, value: Arc::downgrade(new) };
        let mut rivals = Vec::new();
        let mut locked = self.lock();
        locked.state.entries.all(key).for_each(|rival| rivals.extend(rival.upgrade()));
        let equal = rivals.iter().find(|rival| is_equal(rival)).cloned();
        if equal.is_none() {
            locked.state.entries.insert(entry);
        }
        // Unlock first: any of the rivals may have become a last handle.
        drop(locked);
        equal
    }

    /// Removes the entry of a value that is being dropped. One that was never stored has none.
    #[inline]
    pub(super) fn remove(&self, key: u64, dead: &T) {
        yield_point();
        let mut locked = self.lock();
        let State { entries, removals } = &mut *locked.state;
        // By address, not by contents, or we could evict the live entry of an equal value.
        let spent = entries.remove(key, |entry| core::ptr::eq(entry.value.as_ptr(), dead));
        *removals = removals.wrapping_add(1);
        let is_time_to_sweep = removals.is_multiple_of(REMOVALS_BETWEEN_SWEEPS);
        drop(locked);
        drop(spent);
        if is_time_to_sweep {
            sweep_allocator();
        }
    }

    pub(super) fn len(&self) -> usize {
        self.lock().state.entries.len()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.lock().state.entries.heap_bytes()
    }

    /// The part of [`heap_bytes`](Self::heap_bytes) that falls to so many values.
    pub(super) fn heap_bytes_for(&self, values: usize) -> usize {
        let entries = &self.lock().state.entries;
        let all = entries.len().max(SMALLEST_CAPACITY);
        (entries.heap_bytes() as u64 * values as u64 / all as u64) as usize
    }
}

const REMOVALS_BETWEEN_SWEEPS: usize = 4096;

/// glibc puts off merging small freed blocks until a large one is asked for. After millions of
/// deaths that request would be a table's, under its lock, and others would wait 60 ms for it.
#[cold]
fn sweep_allocator() {
    const LARGE_BLOCK_BYTES: usize = 4096;
    core::hint::black_box(Vec::<u8>::with_capacity(LARGE_BLOCK_BYTES));
}

/// Adds one to a count that only steers a cache, and returns it. Two threads may count as one, which
/// is cheaper than an atomic addition.
#[inline]
pub(super) fn count_roughly(counter: &AtomicUsize) -> usize {
    let count = counter.load(Relaxed).saturating_add(1);
    counter.store(count, Relaxed);
    count
}

/// The bytes that `Arc::new` asks for: the two counts, and then the value.
pub(super) const fn arc_bytes<T>() -> usize {
    size_of::<[usize; 2]>().next_multiple_of(align_of::<T>()) + size_of::<T>()
}
