//! Lock-free guesses at a set's id, in front of the folding set.
//!
//! The tables are direct-mapped and may forget. An id is stored with `Release` after its set is
//! in the arena, and loaded with `Acquire`, so whoever sees the id also sees the set.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use once_cell::race::OnceBox;

use super::hooks::{pretend_busy, visible};
use super::set::SetId;
use crate::attr::Kind;
use crate::attr::row::Payload;

/// A table that is allocated only for a context that turns out to need it, so that small contexts
/// stay small.
struct OnDemand<T> {
    table: OnceBox<T>,
    demand: AtomicU32,
}

impl<T> OnDemand<T> {
    const USES_BEFORE: u32 = 256;

    const fn new() -> OnDemand<T> {
        OnDemand { table: OnceBox::new(), demand: AtomicU32::new(0) }
    }

    /// Counts one use, and returns the table if there have been enough.
    #[inline]
    fn demand(&self, allocate: fn() -> Box<T>) -> Option<&T> {
        self.table.get().or_else(|| {
            let wanted = self.demand.fetch_add(1, Relaxed) >= Self::USES_BEFORE;
            (wanted || pretend_busy()).then(|| self.table.get_or_init(allocate))
        })
    }

    fn heap_bytes(&self) -> usize {
        self.table.get().map_or(0, size_of_val)
    }
}

/// The set that was last found for a hash, of its contents or of the edit that made it. The caller
/// compares contents.
pub(super) struct RecentSets(OnDemand<[AtomicU32; RecentSets::LENGTH]>);

impl RecentSets {
    const LENGTH: usize = 2048;
    /// An entry has an id below the top byte of the hash, so a wrong guess seldom loads a set.
    /// A larger id is never remembered.
    const ID_MASK: u32 = u32::MAX >> u8::BITS;

    pub(super) const fn new() -> RecentSets {
        RecentSets(OnDemand::new())
    }

    /// Where `hash` goes, and its top byte.
    #[inline]
    fn locate(hash: u32) -> (usize, u32) {
        let hash = visible(hash.into()) as u32;
        (hash as usize % RecentSets::LENGTH, hash & !RecentSets::ID_MASK)
    }

    #[inline]
    pub(super) fn guess(&self, hash: u32) -> Option<SetId> {
        let (index, tag) = RecentSets::locate(hash);
        let id = self.0.table.get()?[index].load(Acquire) ^ tag;
        (id <= RecentSets::ID_MASK).then_some(SetId(id))
    }

    #[inline]
    pub(super) fn remember(&self, hash: u32, id: SetId) {
        let allocate = || Box::new([const { AtomicU32::new(SetId::EMPTY.0) }; RecentSets::LENGTH]);
        if id.0 <= RecentSets::ID_MASK
            && let Some(table) = self.0.demand(allocate)
        {
            let (index, tag) = RecentSets::locate(hash);
            table[index].store(tag | id.0, Release);
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

/// An edit small enough to name in a few bits: a kind, then its new value or "removed". Never 0,
/// which marks an unused memo entry.
#[derive(Clone, Copy)]
pub(super) struct Step(u32);

impl Step {
    const KIND_BITS: u32 = 7;
    const VALUE_BITS: u32 = 13;
    const BITS: u32 = Step::KIND_BITS + Step::VALUE_BITS;
    const REMOVED: u32 = (1 << Step::VALUE_BITS) - 1;

    #[inline]
    fn new(kind: Kind, value: u32) -> Step {
        const { assert!(Kind::COUNT < 1 << Step::KIND_BITS) };
        Step((1 + kind.index() as u32) << Step::VALUE_BITS | value)
    }

    /// Flags, alignments, `captures`, most of `memory` and sizes under 8 KB all fit.
    #[inline]
    pub(super) fn add(kind: Kind, int: u64) -> Option<Step> {
        let is_align = kind.row().payload == Payload::Align;
        let value = if is_align { int.trailing_zeros().into() } else { int };
        (value < Step::REMOVED.into()).then(|| Step::new(kind, value as u32))
    }

    #[inline]
    pub(super) fn remove(kind: Kind) -> Step {
        Step::new(kind, Step::REMOVED)
    }
}

/// The results of recent edits. An entry is the first set's id, the step, and the result's id, so
/// a hit reads neither set.
pub(super) struct EditMemo(OnDemand<[AtomicU64; EditMemo::LENGTH]>);

impl EditMemo {
    const LENGTH: usize = 4096;
    /// A larger id is never remembered, and so never found.
    const ID_BITS: u32 = (u64::BITS - Step::BITS) / 2;

    pub(super) const fn new() -> EditMemo {
        EditMemo(OnDemand::new())
    }

    /// Where the question goes, and how it is written.
    #[inline]
    fn locate(from: SetId, step: Step) -> (usize, u64) {
        // Ids are dense, so each step takes a run of entries, which starts at the step's hash.
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        let start = step.0.wrapping_mul(GOLDEN_RATIO) >> (u32::BITS - EditMemo::LENGTH.ilog2());
        let question = u64::from(from.0) << Step::BITS | u64::from(step.0);
        (from.0.wrapping_add(start) as usize % EditMemo::LENGTH, question)
    }

    #[inline]
    pub(super) fn get(&self, from: SetId, step: Step) -> Option<SetId> {
        let (index, question) = EditMemo::locate(from, step);
        let entry = self.0.table.get()?[index].load(Acquire);
        let answer = SetId(entry as u32 % (1 << EditMemo::ID_BITS));
        (entry >> EditMemo::ID_BITS == question).then_some(answer)
    }

    pub(super) fn remember(&self, from: SetId, step: Step, to: SetId) {
        let allocate = || Box::new([const { AtomicU64::new(0) }; EditMemo::LENGTH]);
        if (from.0 | to.0) >> EditMemo::ID_BITS == 0
            && let Some(table) = self.0.demand(allocate)
        {
            let (index, question) = EditMemo::locate(from, step);
            table[index].store(question << EditMemo::ID_BITS | u64::from(to.0), Release);
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

/// What keeps two sets from being merged. It fits a register, which a whole conflict does not.
#[derive(Clone, Copy)]
pub(crate) enum Obstacle {
    Kind(Kind),
    StringOrUnknown,
}

/// What is known of merging two sets.
#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Refused(Obstacle),
    /// Their merged set has not been made, perhaps because another place of the lists refused.
    Allowed,
    Merged(SetId),
}

/// The verdicts on recent pairs of sets. An entry is both ids, the verdict's variant and its
/// operand, so a hit reads neither set.
pub(super) struct MergeMemo(OnDemand<[AtomicU64; MergeMemo::LENGTH]>);

impl MergeMemo {
    const LENGTH: usize = 4096;
    /// A larger id is never remembered, and so never found.
    const ID_BITS: u32 = 20;
    const VERDICT_BITS: u32 = 2 + MergeMemo::ID_BITS;

    // The variants.
    const MERGED: u32 = 0;
    const ALLOWED: u32 = 1;
    const REFUSED_OVER_KIND: u32 = 2;
    const REFUSED_OVER_STRING: u32 = 3;

    pub(super) const fn new() -> MergeMemo {
        MergeMemo(OnDemand::new())
    }

    /// Where the question goes, and how it is written. The ids differ, so it is never 0, which
    /// marks an unused entry.
    #[inline]
    fn locate([a, b]: [SetId; 2]) -> Option<(usize, u64)> {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let question = u64::from(a.0) << MergeMemo::ID_BITS | u64::from(b.0);
        let index = question.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - MergeMemo::LENGTH.ilog2());
        ((a.0 | b.0) >> MergeMemo::ID_BITS == 0).then_some((index as usize, question))
    }

    #[inline(always)]
    pub(super) fn get(&self, ids: [SetId; 2]) -> Option<Verdict> {
        let (index, question) = MergeMemo::locate(ids)?;
        let entry = self.0.table.get()?[index].load(Acquire);
        if entry >> MergeMemo::VERDICT_BITS != question {
            return None;
        }
        let verdict = entry as u32 % (1 << MergeMemo::VERDICT_BITS);
        let operand = verdict % (1 << MergeMemo::ID_BITS);
        Some(match verdict >> MergeMemo::ID_BITS {
            MergeMemo::MERGED => Verdict::Merged(SetId(operand)),
            MergeMemo::ALLOWED => Verdict::Allowed,
            MergeMemo::REFUSED_OVER_KIND => {
                Verdict::Refused(Obstacle::Kind(Kind::from_row(operand as usize)))
            }
            _ => Verdict::Refused(Obstacle::StringOrUnknown),
        })
    }

    pub(super) fn remember(&self, ids: [SetId; 2], verdict: Verdict) {
        let (variant, operand) = match verdict {
            Verdict::Merged(id) => (MergeMemo::MERGED, id.0),
            Verdict::Allowed => (MergeMemo::ALLOWED, 0),
            Verdict::Refused(Obstacle::Kind(kind)) => {
                (MergeMemo::REFUSED_OVER_KIND, kind.index() as u32)
            }
            Verdict::Refused(Obstacle::StringOrUnknown) => (MergeMemo::REFUSED_OVER_STRING, 0),
        };
        let allocate = || Box::new([const { AtomicU64::new(0) }; MergeMemo::LENGTH]);
        if operand >> MergeMemo::ID_BITS == 0
            && let Some((index, question)) = MergeMemo::locate(ids)
            && let Some(table) = self.0.demand(allocate)
        {
            let verdict = u64::from(variant << MergeMemo::ID_BITS | operand);
            table[index].store(question << MergeMemo::VERDICT_BITS | verdict, Release);
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

/// A table that forgot everything would only be slow, so no other test would notice.
#[cfg(all(test, not(irattr_shuttle), not(irattr_short_hash)))]
mod tests {
    use super::*;

    const USES: u32 = OnDemand::<()>::USES_BEFORE;

    #[test]
    fn recent_sets_are_remembered_once_there_is_demand() {
        let recent = RecentSets::new();
        let hash = |n: u32| 0xAB00_0000 + n;
        (0..USES).for_each(|n| recent.remember(hash(n), SetId(1)));
        assert_eq!((recent.guess(hash(0)).map(|id| id.0), recent.heap_bytes()), (None, 0));

        (0..2048).for_each(|n| recent.remember(hash(n), SetId(n + 1)));
        recent.remember(hash(0), SetId(RecentSets::ID_MASK + 1));
        assert!((0..2048).all(|n| recent.guess(hash(n)) == Some(SetId(n + 1))));
        assert!(recent.guess(hash(0) ^ 1 << 24).is_none());
        assert_eq!(recent.heap_bytes(), 8 << 10);
    }

    #[test]
    fn an_edit_is_remembered_unless_an_id_is_too_large() {
        let (memo, step) = (EditMemo::new(), Step::add(Kind::ALIGN, 1 << 20).unwrap());
        let largest = SetId((1 << EditMemo::ID_BITS) - 1);
        (0..2000).for_each(|n| memo.remember(SetId(n), step, SetId(largest.0 - n)));
        assert!((USES..2000).all(|n| memo.get(SetId(n), step) == Some(SetId(largest.0 - n))));
        assert!((0..2000).all(|n| memo.get(SetId(n), Step::remove(Kind::ALIGN)).is_none()));

        let too_large = SetId(largest.0 + 1);
        for (from, to) in [(too_large, largest), (largest, too_large), (too_large, too_large)] {
            memo.remember(from, step, to);
            assert!(memo.get(from, step).is_none() && memo.get(SetId::EMPTY, step).is_none());
        }
        assert_eq!(memo.heap_bytes(), 32 << 10);
    }

    #[test]
    fn a_verdict_is_remembered_unless_an_id_is_too_large() {
        let memo = MergeMemo::new();
        let largest = SetId((1 << MergeMemo::ID_BITS) - 1);
        let pair = |n| [SetId(n), largest];
        (0..1000).for_each(|n| memo.remember(pair(n), Verdict::Merged(SetId(n))));
        let is_known =
            |&n: &u32| matches!(memo.get(pair(n)), Some(Verdict::Merged(id)) if id.0 == n);
        assert!((0..1000).filter(is_known).count() > 600);
        assert!(memo.get([largest, SetId(999)]).is_none());

        let too_large = SetId(largest.0 + 1);
        for (ids, merged) in [([SetId(1), too_large], largest), ([largest, SetId(1)], too_large)] {
            memo.remember(ids, Verdict::Merged(merged));
            assert!(memo.get(ids).is_none());
        }
        assert_eq!(memo.heap_bytes(), 32 << 10);
    }
}
