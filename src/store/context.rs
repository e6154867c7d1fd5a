//! A context, and the allocation behind each of its lists. They point at each other.
//!
//! Both have their `Drop` in `list_table.rs`.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use once_cell::sync::Lazy;

use super::contents::Contents;
use super::hash::{self, Secrets};
use super::kept::Kept;
use super::list_cache::ListCache;
use super::set::AttrSet;
use super::set_table::SetTable;
use super::slots::Slots;
use super::tally::Tally;
use crate::attr::Attrs;

/// Owns interned sets, and gives lists their identity.
///
/// A context is one pointer, cheap to create and to clone, and any thread may use it. Its sets are
/// freed when it and all its lists are gone. A process that never ends takes its contexts from
/// [`Generations`](crate::Generations), so that dead sets go sooner.
///
/// A list is freed with its last handle, except that a context in which lists come and go keeps up
/// to 4,096 recent ones for reuse: under 1 MB, which goes with the last clone of the context.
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
pub struct Context(
    /// `None` only in a [`Node`] that is being freed.
    Option<Arc<Shared>>,
);

/// The reference counts and `lists` change with every new list. They get cache lines apart from
/// what all threads read.
#[repr(align(64))]
pub(super) struct Shared {
    pub(super) secrets: Secrets,
    pub(super) sets: SetTable,
    pub(super) cache: ListCache<Node>,
    pub(super) lists: Lists,
}

// No caller's code runs under a lock of ours, so a panic cannot leave a table half changed.
impl UnwindSafe for Shared {}
impl RefUnwindSafe for Shared {}

#[repr(align(64))]
pub(super) struct Lists {
    pub(super) tally: Tally,
    pub(super) kept: Kept<Node>,
    /// The `Context`s that are not inside a list. A kept list holds the context that holds it, so
    /// the last of these must release them all, and none is kept afterwards.
    handles: AtomicUsize,
}

impl Lists {
    #[inline]
    pub(super) fn may_keep(&self) -> bool {
        self.handles.load(Relaxed) > 0
    }
}

/// A list that is not empty. It is made only inside its `Arc`, whose address is its identity.
// In this order, so that all that an edit touches lies within 60 bytes of the counts.
#[repr(C)]
pub(super) struct Node {
    /// Not one of the `handles`.
    pub(super) context: Context,
    pub(super) contents: Contents,
}

impl Node {
    #[inline]
    pub(super) fn new(shared: &Arc<Shared>, slots: Slots<'_>) -> Node {
        let contents = Contents::new(slots, &shared.sets);
        Node { context: Context(Some(Arc::clone(shared))), contents }
    }

    /// Takes the context out, so that it is not dropped as a handle.
    #[inline]
    pub(super) fn detach(&mut self) -> Option<Arc<Shared>> {
        self.context.0.take()
    }

    /// The bytes of the allocation, with its two counts and its far slots.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        size_of::<(Node, [usize; 2])>() + self.contents.heap_bytes()
    }
}

impl Context {
    /// Returns a new, empty context.
    pub fn new() -> Context {
        Context(Some(Arc::new(Shared {
            secrets: hash::new_secrets(),
            sets: SetTable::new(),
            cache: ListCache::new(),
            lists: Lists { tally: Tally::default(), kept: Kept::new(), handles: 1.into() },
        })))
    }

    /// Returns the process-wide context, for hosts with nowhere to keep one. Its sets are never
    /// freed; its lists are, as usual. See [`Generations::global`](crate::Generations::global)
    /// for one that does not grow.
    pub fn global() -> &'static Context {
        static GLOBAL: Lazy<Context> = Lazy::new(Context::new);
        &GLOBAL
    }

    /// Returns whether `a` and `b` are the same context.
    #[inline]
    pub fn ptr_eq(a: &Context, b: &Context) -> bool {
        a.0.as_ref().map(Arc::as_ptr) == b.0.as_ref().map(Arc::as_ptr)
    }

    /// Returns the context's one set that equals `attrs`. It allocates only the first time.
    #[inline]
    pub fn intern(&self, attrs: &Attrs) -> &AttrSet {
        self.sets().intern(attrs)
    }

    #[inline]
    pub(super) fn shared(&self) -> &Arc<Shared> {
        self.0.as_ref().expect("nothing can reach a list that is being freed")
    }

    #[inline]
    pub(super) fn sets(&self) -> &SetTable {
        &self.shared().sets
    }

    /// Counts this handle out, and returns the context if it was the last.
    #[inline]
    pub(super) fn give_up(&mut self) -> Option<Arc<Shared>> {
        self.0.take().filter(|shared| shared.lists.handles.fetch_sub(1, AcqRel) == 1)
    }
}

impl Clone for Context {
    fn clone(&self) -> Context {
        self.shared().lists.handles.fetch_add(1, Relaxed);
        Context(self.0.clone())
    }
}

impl Default for Context {
    fn default() -> Context {
        Context::new()
    }
}
