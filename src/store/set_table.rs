//! The folding set: one context's sets, found by their contents.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hashbrown::HashTable;
use once_cell::race::OnceBox;

use super::arena::Arena;
use super::hash;
use super::hooks::{Mutex, pretend_busy, visible, yield_point};
use super::set::{AttrSet, SetId};
use super::shortcuts::{EditMemo, RecentSets, Step};
use crate::attr::row::Payload;
use crate::attr::{Attr, Attrs, Extra, Kind, Scalars, Selection};

/// A shortcut table is allocated once it could have been used this many times, so that small
/// contexts stay small.
const USES_BEFORE_SHORTCUT: u32 = 256;

/// A table that is allocated only for a context that turns out to need it.
struct OnDemand<T> {
    table: OnceBox<T>,
    demand: AtomicU32,
}

impl<T> OnDemand<T> {
    const fn new() -> OnDemand<T> {
        OnDemand { table: OnceBox::new(), demand: AtomicU32::new(0) }
    }

    /// Counts one use, and returns the table if there have been enough.
    fn demand(&self, allocate: fn() -> Box<T>) -> Option<&T> {
        self.table.get().or_else(|| {
            let wanted = self.demand.fetch_add(1, Relaxed) >= USES_BEFORE_SHORTCUT;
            (wanted || pretend_busy()).then(|| self.table.get_or_init(allocate))
        })
    }
}

/// Contents that may not have been interned, borrowed from wherever their parts are.
#[derive(Clone, Copy)]
struct Probe<'a> {
    hash: u64,
    scalars: &'a Scalars,
    extra: Option<&'a Extra>,
}

impl<'a> Probe<'a> {
    #[inline]
    fn new(attrs: &'a Attrs, hash: u64) -> Probe<'a> {
        Probe { hash, scalars: attrs.scalars(), extra: attrs.extra() }
    }

    #[inline]
    fn matches(self, set: &AttrSet) -> bool {
        visible(set.hash) == visible(self.hash)
            && set.scalars() == self.scalars
            && set.extra() == self.extra
    }
}

#[derive(Default)]
struct Index {
    ids: HashTable<SetId>,
    bytes: usize,
}

pub(super) struct SetTable {
    arena: Arena,
    recent: OnDemand<RecentSets>,
    memo: OnDemand<EditMemo>,
    index: Mutex<Index>,
}

impl SetTable {
    pub(super) fn new() -> SetTable {
        let arena = Arena::default();
        arena.push(AttrSet::new(Attrs::EMPTY, 0, SetId::EMPTY));
        SetTable { arena, recent: OnDemand::new(), memo: OnDemand::new(), index: Mutex::default() }
    }

    /// How many sets there are besides the empty one, and the bytes that they hold.
    pub(super) fn count_and_bytes(&self) -> (usize, usize) {
        let index = self.index.lock();
        (index.ids.len(), index.bytes)
    }

    /// `id` must have come from this table.
    #[inline]
    pub(super) fn get(&self, id: SetId) -> &AttrSet {
        self.arena.get(id).expect("a set is in the arena before its id is shared")
    }

    #[inline]
    pub(super) fn intern(&self, attrs: &Attrs) -> &AttrSet {
        self.find_or_insert(Probe::new(attrs, hash::of_set(attrs.scalars(), attrs.extra())))
    }

    /// Returns this table's copy of `set`, which may belong to any context.
    #[inline]
    pub(super) fn adopt(&self, set: &AttrSet) -> &AttrSet {
        match self.arena.get(set.id) {
            Some(own) if std::ptr::eq(own, set) => own,
            _ => self.find_or_insert_locked(Probe::new(set, set.hash)),
        }
    }

    #[inline]
    fn find_or_insert(&self, probe: Probe<'_>) -> &AttrSet {
        let guess = self.recent.table.get().map_or(SetId::EMPTY, |recent| recent.guess(probe.hash));
        let guess = self.get(guess);
        if probe.matches(guess) { guess } else { self.find_or_insert_locked(probe) }
    }

    #[inline(never)]
    fn find_or_insert_locked(&self, probe: Probe<'_>) -> &AttrSet {
        if probe.scalars.word.is_empty() && probe.extra.is_none() {
            return self.get(SetId::EMPTY);
        }
        let mut index = self.index.lock();
        let set = match index.ids.find(visible(probe.hash), |&id| probe.matches(self.get(id))) {
            Some(&id) => self.get(id),
            None => self.insert(&mut index, probe),
        };
        drop(index);
        if let Some(recent) = self.recent.demand(RecentSets::new) {
            recent.remember(probe.hash, set.id);
        }
        yield_point();
        set
    }

    fn insert(&self, index: &mut Index, probe: Probe<'_>) -> &AttrSet {
        let id = u32::try_from(index.ids.len() + 1).expect("2^32 sets would need over 400 GB");
        let attrs = Attrs::from_parts(*probe.scalars, probe.extra);
        index.bytes += size_of::<(AttrSet, SetId)>();
        index.bytes += attrs.extra().map_or(0, Extra::heap_bytes);
        let set = self.arena.push(AttrSet::new(attrs, probe.hash, SetId(id)));
        index.ids.insert_unique(visible(set.hash), set.id, |&id| visible(self.get(id).hash));
        set
    }
}

/// A set with the id that it was fetched by, so that the memo can be read while the set is loading.
#[derive(Clone, Copy)]
pub(super) struct Fetched<'a> {
    id: SetId,
    pub(super) set: &'a AttrSet,
}

/// Edits. In each, the set must be one of this table's.
impl SetTable {
    #[inline]
    pub(super) fn fetch(&self, id: SetId) -> Fetched<'_> {
        Fetched { id, set: self.get(id) }
    }

    #[inline(always)]
    pub(super) fn with<'a>(&'a self, old: Fetched<'a>, attr: Attr) -> &'a AttrSet {
        match attr.into_scalar() {
            Ok((kind, int)) => self.with_scalar(old, kind, int),
            Err(attr) => self.with_extra(old.set, attr),
        }
    }

    #[inline(always)]
    fn with_scalar<'a>(&'a self, old: Fetched<'a>, kind: Kind, int: u64) -> &'a AttrSet {
        let Fetched { id, set } = old;
        let insert = move || self.with_scalars(set, |scalars| scalars.insert(kind, int));
        match kind.row().payload {
            Payload::Flag if set.has(kind) => set,
            Payload::Flag => self.memoized(id, Step::toggle(kind), insert),
            Payload::Align => self.memoized(id, Step::align(int.trailing_zeros()), insert),
            _ => insert(),
        }
    }

    fn with_extra(&self, set: &AttrSet, attr: Attr) -> &AttrSet {
        let Some((key, value)) = attr.key().zip(attr.value()) else {
            return self.intern(set.to_builder().add(attr));
        };
        let (scalars, extra) = (set.scalars(), set.extra_or_empty().with_string(key, value));
        let hash = hash::of_set(scalars, Some(&extra));
        self.find_or_insert(Probe { hash, scalars, extra: Some(&extra) })
    }

    #[inline]
    pub(super) fn without<'a>(&'a self, old: Fetched<'a>, what: Selection<'_>) -> &'a AttrSet {
        let Fetched { id, set } = old;
        match what {
            Selection::Kind(kind) if !set.has(kind) => set,
            Selection::Kind(kind) => {
                self.memoized(id, Step::toggle(kind), move || self.without_unmemoized(set, what))
            }
            _ => self.without_unmemoized(set, what),
        }
    }

    fn without_unmemoized<'a>(&'a self, set: &'a AttrSet, what: Selection<'_>) -> &'a AttrSet {
        match what {
            Selection::Kind(kind) if !kind.row().payload.is_object() => {
                self.with_scalars(set, |scalars| scalars.remove(kind))
            }
            _ if what.is_in(set) => self.intern(set.to_builder().remove_selection(what)),
            _ => set,
        }
    }

    /// Changes the scalars without copying, or hashing again, the set's strings and types.
    fn with_scalars(&self, set: &AttrSet, change: impl FnOnce(&mut Scalars)) -> &AttrSet {
        let mut scalars = *set.scalars();
        let extra_hash = set.hash.wrapping_sub(hash::of_scalars(&scalars));
        change(&mut scalars);
        let hash = extra_hash.wrapping_add(hash::of_scalars(&scalars));
        self.find_or_insert(Probe { hash, scalars: &scalars, extra: set.extra() })
    }

    #[inline]
    fn memoized<'a>(
        &'a self,
        from: SetId,
        step: Step,
        compute: impl FnOnce() -> &'a AttrSet,
    ) -> &'a AttrSet {
        match self.memo.table.get().and_then(|memo| memo.get(from, step)) {
            Some(id) => self.get(id),
            None => self.compute_and_remember(from, step, compute),
        }
    }

    #[cold]
    fn compute_and_remember<'a>(
        &'a self,
        from: SetId,
        step: Step,
        compute: impl FnOnce() -> &'a AttrSet,
    ) -> &'a AttrSet {
        let result = compute();
        if let Some(memo) = self.memo.demand(EditMemo::new) {
            memo.remember(from, step, result.id);
        }
        result
    }
}
