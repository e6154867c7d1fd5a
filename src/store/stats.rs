//! How much a context holds.

use std::fmt;

use super::context::{Context, Shared};
use super::list_table;

impl Context {
    /// Returns what the context holds now. To count exactly, it first frees the dead lists that
    /// were kept for reuse.
    pub fn stats(&self) -> Stats {
        let (sets, set_bytes) = self.sets().count_and_bytes();
        let (lists, list_bytes) = list_table::release_kept(self.shared());
        Stats { lists, sets, bytes: set_bytes + list_bytes }
    }

    /// Returns the heap that the context and its lists take up, within 15% of what an allocator
    /// is asked for: sets, lists, tables, caches, rendered text and its share of the global table.
    ///
    /// ```
    /// use irattr::{Attr, AttrList, Context, Place};
    ///
    /// let ctx = Context::new();
    /// let mut list = AttrList::new();
    /// list.add(&ctx, Place::Function, Attr::string("target-cpu", "x86-64"));
    /// assert!(ctx.heap_bytes() > ctx.stats().bytes());
    /// ```
    pub fn heap_bytes(&self) -> usize {
        let Shared { sets, cache, lists, .. } = &**self.shared();
        // The two counts of the `Arc` are padded to a cache line.
        let own = align_of::<Shared>() + size_of::<Shared>();
        let in_table = list_table::heap_bytes_for(lists.tally.lists.get());
        let of_lists = lists.tally.bytes.get() + lists.kept.heap_bytes() + in_table;
        own + sets.heap_bytes() + cache.heap_bytes() + of_lists
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(&self.stats()).finish()
    }
}

/// What a [`Context`] held when [`stats`](Context::stats) was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stats {
    lists: usize,
    sets: usize,
    bytes: usize,
}

impl Stats {
    /// Returns the number of distinct lists that have a handle. The empty list is not one.
    pub const fn lists(&self) -> usize {
        self.lists
    }

    /// Returns the number of distinct sets ever interned. The empty set is not one.
    pub const fn sets(&self) -> usize {
        self.sets
    }

    /// Returns the bytes that those lists and sets hold.
    ///
    /// Hash tables, caches and rendered text are left out, so that the figure depends on the
    /// contents alone and not on timing. [`Context::heap_bytes`] counts everything.
    pub const fn bytes(&self) -> usize {
        self.bytes
    }
}
