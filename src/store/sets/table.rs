//! One context's sets, found by their contents: hash them, compare in place, allocate on a miss.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::sync::Arc;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use once_cell::race::OnceBox;

use super::memo::EditMemo;
use super::popular::Popular;
use super::set::{AttrSet, Home, NO_ATTRS, Probe, SetNode, key};
use crate::store::hooks::pretend_busy;
use crate::store::table::{WeakTable, arc_bytes, count_roughly};

/// A set of the context: borrowed if that is possible, since it touches no counter.
pub(in crate::store) type SetRef<'a> = Cow<'a, AttrSet>;

/// The shortcuts are allocated only for a context that turns out to need them, so that small
/// contexts stay small.
pub(in crate::store) struct SetTable {
    home: Arc<Home>,
    pub(super) popular: OnceBox<Popular>,
    pub(super) memo: OnceBox<EditMemo>,
    /// How often a set has been asked for, until there are popular ones.
    requests: AtomicUsize,
}

const REQUESTS_BEFORE_SHORTCUTS: usize = 256;

impl SetTable {
    pub(in crate::store) fn new() -> SetTable {
        SetTable {
            home: Arc::new(Home { table: WeakTable::new(), payload_bytes: AtomicUsize::new(0) }),
            popular: OnceBox::new(),
            memo: OnceBox::new(),
            requests: AtomicUsize::new(0),
        }
    }

    /// Whether `set` is this table's, or empty.
    #[inline]
    pub(in crate::store) fn owns(&self, set: &AttrSet) -> bool {
        set.is_at_home_in(&self.home)
    }

    /// Returns this table's copy of `set`, which may belong to any context.
    #[inline]
    pub(in crate::store) fn adopt<'a>(&'a self, set: &'a AttrSet) -> SetRef<'a> {
        if self.owns(set) { Cow::Borrowed(set) } else { self.adopt_foreign(set) }
    }

    #[cold]
    fn adopt_foreign(&self, set: &AttrSet) -> SetRef<'_> {
        self.intern(Probe::of_set(set))
    }

    #[inline]
    pub(in crate::store) fn intern(&self, probe: Probe<'_>) -> SetRef<'_> {
        self.find(probe).unwrap_or_else(|| Cow::Owned(self.insert(probe)))
    }

    /// The set, if it exists. Where hashes collide it may be missed.
    #[inline]
    pub(super) fn find(&self, probe: Probe<'_>) -> Option<SetRef<'_>> {
        let popular = self.popular.get().and_then(|popular| popular.find(probe));
        popular.map(Cow::Borrowed).or_else(|| self.find_locked(probe))
    }

    #[inline(never)]
    fn find_locked(&self, probe: Probe<'_>) -> Option<SetRef<'_>> {
        if probe.is_empty() {
            return Some(Cow::Borrowed(&NO_ATTRS));
        }
        let node =
            self.home.table.guess(key(probe.hash)).value.filter(|node| probe.matches(node))?;
        let set = AttrSet(Some(node));
        self.note_request(&set);
        Some(Cow::Owned(set))
    }

    #[inline(never)]
    fn insert(&self, probe: Probe<'_>) -> AttrSet {
        let new = probe.to_node(&self.home);
        let equal = self.home.table.insert(key(probe.hash), &new, |rival| probe.matches(rival));
        AttrSet(Some(equal.unwrap_or(new)))
    }

    #[inline]
    pub(super) fn note_request(&self, set: &AttrSet) {
        if let Some(popular) = self.popular.get().or_else(|| self.start_popular()) {
            popular.note_request(set);
        }
    }

    #[cold]
    fn start_popular(&self) -> Option<&Popular> {
        (count_roughly(&self.requests) > REQUESTS_BEFORE_SHORTCUTS || pretend_busy())
            .then(|| self.popular.get_or_init(|| Box::new(Popular::new())))
    }
}

/// Sizes.
impl SetTable {
    /// With those that are only kept for reuse.
    pub(in crate::store) fn len(&self) -> usize {
        self.home.table.len()
    }

    pub(in crate::store) fn popular_sets(&self) -> impl Iterator<Item = &AttrSet> {
        self.popular.get().into_iter().flat_map(Popular::iter)
    }

    /// All that the table and its sets have allocated.
    pub(in crate::store) fn heap_bytes(&self) -> usize {
        let Home { table, payload_bytes } = &*self.home;
        let sets = table.len() * arc_bytes::<SetNode>() + payload_bytes.load(Relaxed);
        let popular = self.popular.get().map_or(0, |it| size_of_val(it) + it.page_bytes());
        let shortcuts = popular + self.memo.get().map_or(0, size_of_val);
        arc_bytes::<Home>() + table.heap_bytes() + sets + shortcuts
    }
}
