//! The folding set: one context's sets, found by their contents.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::arena::Arena;
use super::hash;
use super::hooks::{Mutex, visible, yield_point};
use super::set::{AttrSet, Probe, RENDERED_BYTES, SetId};
use super::shortcuts::{EditMemo, MergeMemo, RecentSets};
use super::split_table::{Keyed, SplitTable};
use crate::attr::{Attrs, Extra};

/// With the hash, so that a table that grows need not visit every set.
struct Entry {
    hash: u32,
    id: SetId,
}

#[inline]
fn key(hash: u32) -> u64 {
    visible(hash::spread(hash.into()))
}

impl Keyed for Entry {
    #[inline]
    fn key(&self) -> u64 {
        key(self.hash)
    }
}

#[derive(Default)]
struct Index {
    entries: SplitTable<Entry>,
    /// The bytes of all types, ranges and strings.
    extra_bytes: usize,
}

/// The bytes of a table's rendered text when they were last added up.
#[derive(Default)]
struct TextCount {
    bytes: AtomicUsize,
    /// What [`RENDERED_BYTES`] was then.
    rendered: AtomicUsize,
}

pub(super) struct SetTable {
    pub(super) memo: EditMemo,
    pub(super) recent: RecentSets,
    pub(super) merges: MergeMemo,
    arena: Arena,
    index: Mutex<Index>,
    text: TextCount,
}

/// What a lookup does about a set that the table lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IfAbsent {
    Insert,
    GiveUp,
}

impl SetTable {
    pub(super) fn new() -> SetTable {
        let arena = Arena::new();
        arena.push(SetId::EMPTY, AttrSet::empty);
        let (memo, recent, merges) = (EditMemo::new(), RecentSets::new(), MergeMemo::new());
        SetTable {
            memo,
            recent,
            merges,
            arena,
            index: Mutex::default(),
            text: TextCount::default(),
        }
    }

    /// `id` must have come from this table.
    #[inline]
    pub(super) fn get(&self, id: SetId) -> &AttrSet {
        self.arena.get(id).expect("a set is in the arena before its id is shared")
    }

    #[inline]
    pub(super) fn intern(&self, attrs: &Attrs) -> &AttrSet {
        self.find_or_insert(Probe::of_attrs(attrs))
    }

    /// This table's own `set`, unless it is another's.
    #[inline]
    pub(super) fn own(&self, set: &AttrSet) -> Option<&AttrSet> {
        self.arena.get(set.id).filter(|own| std::ptr::eq(*own, set))
    }

    /// Returns this table's copy of `set`, which may belong to any context.
    #[inline]
    pub(super) fn adopt(&self, set: &AttrSet) -> &AttrSet {
        self.own(set).unwrap_or_else(|| self.adopt_foreign(set))
    }

    #[cold]
    fn adopt_foreign(&self, set: &AttrSet) -> &AttrSet {
        self.find_or_insert(Probe::of_set(set))
    }

    #[inline]
    pub(super) fn find_or_insert(&self, probe: Probe<'_>) -> &AttrSet {
        self.find(probe, IfAbsent::Insert).expect("an absent set is inserted")
    }

    #[inline]
    pub(super) fn find(&self, probe: Probe<'_>, if_absent: IfAbsent) -> Option<&AttrSet> {
        let guess = self.recent.guess(probe.hash).map(|id| self.get(id));
        guess.filter(|set| probe.matches(set)).or_else(|| self.find_locked(probe, if_absent))
    }

    #[inline(never)]
    fn find_locked(&self, probe: Probe<'_>, if_absent: IfAbsent) -> Option<&AttrSet> {
        if probe.is_empty() {
            return Some(self.get(SetId::EMPTY));
        }
        let mut index = self.index.lock();
        let wanted = key(probe.hash);
        let is_match = |entry: &Entry| entry.key() == wanted && probe.matches(self.get(entry.id));
        let set = match index.entries.find(wanted, is_match) {
            Some(entry) => self.get(entry.id),
            None if if_absent == IfAbsent::Insert => self.insert(&mut index, probe),
            None => return None,
        };
        drop(index);
        self.recent.remember(probe.hash, set.id);
        yield_point();
        Some(set)
    }

    fn insert(&self, index: &mut Index, probe: Probe<'_>) -> &AttrSet {
        let id = index.entries.len() as u32 + 1;
        assert!(id < SetId::LIMIT, "2^31 sets would need over 200 GB");
        let set = self.arena.push(SetId(id), || probe.to_set(SetId(id)));
        index.extra_bytes += set.extra().map_or(0, Extra::heap_bytes);
        index.entries.insert(Entry { hash: probe.hash, id: SetId(id) });
        set
    }
}

/// Sizes.
impl SetTable {
    /// How many sets there are besides the empty one, and the bytes that they hold.
    pub(super) fn count_and_bytes(&self) -> (usize, usize) {
        let index = self.index.lock();
        let count = index.entries.len();
        (count, count * size_of::<(AttrSet, SetId)>() + index.extra_bytes)
    }

    /// All that the table has allocated.
    pub(super) fn heap_bytes(&self) -> usize {
        let index = self.index.lock();
        let (count, indexed) = (index.entries.len() + 1, index.entries.heap_bytes());
        let sets = Arena::heap_bytes(count) + index.extra_bytes;
        drop(index);
        let shortcuts =
            self.recent.heap_bytes() + self.memo.heap_bytes() + self.merges.heap_bytes();
        sets + indexed + shortcuts + self.text_bytes(count, sets / 32)
    }

    /// The rendered text of the first `count` sets, less at most `slack` bytes.
    ///
    /// A set does not know its table, so this must visit them all. It does so only when the process
    /// has rendered enough to matter, which keeps a host that asks after every edit linear.
    fn text_bytes(&self, count: usize, slack: usize) -> usize {
        let rendered = RENDERED_BYTES.load(Relaxed);
        if rendered.wrapping_sub(self.text.rendered.load(Relaxed)) > slack {
            let bytes = (0..count as u32).map(|id| self.get(SetId(id)).text_bytes()).sum();
            self.text.bytes.store(bytes, Relaxed);
            self.text.rendered.store(rendered, Relaxed);
        }
        self.text.bytes.load(Relaxed)
    }
}
