//! A context, and the allocation behind each of its lists. They point at each other.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Relaxed};

use once_cell::race::OnceBox;

use super::cache::ListCache;
use super::contents::Contents;
use super::kept::Kept;
use super::slots::Slots;
use crate::attr::Attrs;
use crate::store::hooks::yield_point;
use crate::store::sets::{AttrSet, Probe, SetTable};

/// Makes equal sets one allocation, and equal lists too.
///
/// A context is one pointer, cheap to create and to clone, and any thread may use it. It can serve
/// for ever: a list is freed with its last handle, and a set with its last list or handle.
///
/// The exception is what a busy context keeps for reuse, which is never more than 7 MB: up to 4,095
/// sets that were asked for repeatedly, the last 4,096 lists that it made, and its caches. All of
/// that goes once the context and its lists are gone.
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
pub(in crate::store) struct Shared {
    pub(in crate::store) sets: SetTable,
    pub(super) cache: ListCache<Node>,
    pub(in crate::store) lists: Lists,
}

// No caller's code runs under a lock of ours, so a panic cannot leave a table half changed.
impl UnwindSafe for Shared {}
impl RefUnwindSafe for Shared {}
impl UnwindSafe for AttrSet {}
impl RefUnwindSafe for AttrSet {}

#[repr(align(64))]
pub(in crate::store) struct Lists {
    pub(in crate::store) kept: Kept<Node>,
    /// The `Context`s that are not inside a list. A kept list holds the context that holds it, so
    /// the last of these must release them all, and none is kept afterwards.
    handles: AtomicUsize,
    pub(super) far_bytes: AtomicUsize,
    /// How many lists the global table has lacked since it last had one.
    pub(super) new_in_a_row: AtomicUsize,
}

impl Lists {
    #[inline]
    pub(super) fn may_keep(&self) -> bool {
        self.handles.load(Relaxed) > 0
    }
}

/// A list that is not empty. It is made only inside its `Arc`, whose address is its identity. Its
/// `Drop` is beside the global table.
#[repr(C)]
pub(in crate::store) struct Node {
    /// Not one of the `handles`.
    pub(super) context: Context,
    pub(in crate::store) contents: Contents,
}

impl Node {
    #[inline]
    pub(super) fn new(shared: &Arc<Shared>, slots: &Slots<'_>) -> Node {
        let contents = Contents::new(slots);
        if let bytes @ 1.. = contents.far_bytes() {
            shared.lists.far_bytes.fetch_add(bytes, Relaxed);
        }
        Node { context: Context(Some(Arc::clone(shared))), contents }
    }

    /// Takes the context out, so that it is not dropped as a handle.
    #[inline]
    pub(super) fn detach(&mut self) -> Option<Arc<Shared>> {
        let shared = self.context.0.take()?;
        if let bytes @ 1.. = self.contents.far_bytes() {
            shared.lists.far_bytes.fetch_sub(bytes, Relaxed);
        }
        Some(shared)
    }
}

impl Context {
    /// Returns a new, empty context.
    pub fn new() -> Context {
        Context(Some(Arc::new(Shared {
            sets: SetTable::new(),
            cache: ListCache::new(),
            lists: Lists {
                kept: Kept::new(),
                handles: 1.into(),
                far_bytes: 0.into(),
                new_in_a_row: 0.into(),
            },
        })))
    }

    /// Returns the process-wide context, for hosts with nowhere to keep one. `str::parse` and serde
    /// read into it.
    pub fn global() -> &'static Context {
        static GLOBAL: OnceBox<Context> = OnceBox::new();
        GLOBAL.get_or_init(Box::default)
    }

    /// Returns whether `a` and `b` are the same context.
    #[inline]
    pub fn ptr_eq(a: &Context, b: &Context) -> bool {
        a.0.as_ref().map(Arc::as_ptr) == b.0.as_ref().map(Arc::as_ptr)
    }

    /// Returns the context's one set that equals `attrs`. It allocates only if there is none.
    #[inline]
    #[must_use = "a set is freed with its last handle"]
    pub fn intern(&self, attrs: &Attrs) -> AttrSet {
        self.sets().intern(Probe::of_attrs(attrs)).into_owned()
    }

    #[inline]
    pub(in crate::store) fn shared(&self) -> &Arc<Shared> {
        self.0.as_ref().expect("nothing can reach a list that is being freed")
    }

    #[inline]
    pub(in crate::store) fn sets(&self) -> &SetTable {
        &self.shared().sets
    }

    /// With those that are only kept for reuse. Whatever holds the context is a list or a handle.
    #[inline]
    pub(in crate::store) fn list_count(&self) -> usize {
        let shared = self.shared();
        Arc::strong_count(shared).saturating_sub(shared.lists.handles.load(Relaxed))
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

impl Drop for Context {
    #[inline]
    fn drop(&mut self) {
        // Whoever saw a handle and kept a list did so under the lock that `take_all` waits for.
        if let Some(shared) = &self.0
            && shared.lists.handles.fetch_sub(1, AcqRel) == 1
        {
            yield_point();
            drop(shared.lists.kept.take_all());
        }
    }
}
