//! The owner of sets.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use once_cell::sync::Lazy;

use super::hash;
use super::list_cache::ListCache;
use super::set::AttrSet;
use super::set_table::SetTable;
use crate::attr::Attrs;

/// Owns interned sets, and gives lists their identity.
///
/// A context is one pointer, cheap to create and to clone, and any thread may use it. Its sets are
/// freed when it and all its lists are gone. To shed dead sets sooner, [`import`](Self::import) the
/// live lists into a new context.
///
/// ```
/// use irattr::{Attr, AttrList, Context, Place};
///
/// let ctx = Context::new();
/// let build = || {
///     let mut list = AttrList::new();
///     list.add(&ctx, Place::Function, Attr::COLD);
///     list
/// };
/// let theirs = std::thread::scope(|scope| scope.spawn(build).join().unwrap());
/// assert!(AttrList::ptr_eq(&theirs, &build()));
/// assert_eq!(ctx.stats().lists(), 1);
/// ```
#[derive(Clone)]
pub struct Context(Arc<Shared>);

/// The reference counts and `live_lists` change with every new list. They get cache lines apart
/// from what all threads read.
#[repr(align(64))]
struct Shared {
    identity: u64,
    sets: SetTable,
    list_cache: ListCache,
    live_lists: LiveLists,
}

// No caller's code runs under a lock of ours, so a panic cannot leave a table half changed.
impl UnwindSafe for Shared {}
impl RefUnwindSafe for Shared {}

/// Changed only under the global lock, which is why a load and a store will do.
#[repr(align(64))]
#[derive(Default)]
pub(super) struct LiveLists {
    count: AtomicUsize,
    bytes: AtomicUsize,
    /// How often the global table has been asked for a list that it had.
    hits: AtomicUsize,
}

impl LiveLists {
    #[inline]
    pub(super) fn count(&self) -> usize {
        self.count.load(Relaxed)
    }

    /// Counts a hit, and returns whether there have been enough to repay a cache.
    #[inline]
    pub(super) fn count_hit(&self) -> bool {
        const HITS_PER_LIST: usize = 16;
        const FEWEST_LISTS: usize = 256;
        let hits = self.hits.load(Relaxed).saturating_add(1);
        self.hits.store(hits, Relaxed);
        hits / HITS_PER_LIST > self.count().max(FEWEST_LISTS)
    }

    #[inline]
    pub(super) fn add(&self, bytes: usize) {
        self.count.store(self.count() + 1, Relaxed);
        self.bytes.store(self.bytes.load(Relaxed) + bytes, Relaxed);
    }

    #[inline]
    pub(super) fn remove(&self, bytes: usize) {
        self.count.store(self.count() - 1, Relaxed);
        self.bytes.store(self.bytes.load(Relaxed) - bytes, Relaxed);
    }
}

impl Context {
    /// Returns a new, empty context.
    pub fn new() -> Context {
        static CREATED: AtomicU64 = AtomicU64::new(0);
        Context(Arc::new(Shared {
            identity: hash::spread(CREATED.fetch_add(1, Relaxed)),
            sets: SetTable::new(),
            list_cache: ListCache::default(),
            live_lists: LiveLists::default(),
        }))
    }

    /// Returns the process-wide context, for hosts with nowhere to keep one. Its sets are never
    /// freed; its lists are, as usual.
    pub fn global() -> &'static Context {
        static GLOBAL: Lazy<Context> = Lazy::new(Context::new);
        &GLOBAL
    }

    /// Returns whether `a` and `b` are the same context.
    #[inline]
    pub fn ptr_eq(a: &Context, b: &Context) -> bool {
        Arc::ptr_eq(&a.0, &b.0)
    }

    /// Returns the context's one set that equals `attrs`. It allocates only the first time.
    #[inline]
    pub fn intern(&self, attrs: &Attrs) -> &AttrSet {
        self.sets().intern(attrs)
    }

    /// Returns what the context holds now.
    pub fn stats(&self) -> Stats {
        let (sets, set_bytes) = self.sets().count_and_bytes();
        let lists = self.live_lists();
        Stats { lists: lists.count(), sets, bytes: set_bytes + lists.bytes.load(Relaxed) }
    }

    #[inline]
    pub(super) fn identity(&self) -> u64 {
        self.0.identity
    }

    #[inline]
    pub(super) fn sets(&self) -> &SetTable {
        &self.0.sets
    }

    #[inline]
    pub(super) fn list_cache(&self) -> &ListCache {
        &self.0.list_cache
    }

    #[inline]
    pub(super) fn live_lists(&self) -> &LiveLists {
        &self.0.live_lists
    }
}

impl Default for Context {
    fn default() -> Context {
        Context::new()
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
    /// contents alone and not on timing.
    pub const fn bytes(&self) -> usize {
        self.bytes
    }
}
