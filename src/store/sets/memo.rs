//! The results of recent edits, from one popular set to another.
//!
//! The table is direct-mapped, takes no lock and may forget. It owns nothing: a popular set's number
//! is never given to another, so an entry cannot go stale.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::set::NOT_POPULAR;
use crate::attr::Kind;
use crate::attr::row::Payload;
use crate::store::hash;

/// An edit in 32 bits: a kind, then its new value or "removed". Never 0, which marks an unused entry.
#[derive(Clone, Copy)]
pub(super) struct Step(u32);

impl Step {
    const KIND_BITS: u32 = 7;
    const VALUE_BITS: u32 = u32::BITS - Step::KIND_BITS;
    const REMOVED: u32 = (1 << Step::VALUE_BITS) - 1;

    /// Strings come after the last `row` of a kind.
    #[inline]
    fn new(row: usize, value: u32) -> Step {
        const { assert!(Kind::COUNT + 1 < 1 << Step::KIND_BITS) };
        Step((1 + row as u32) << Step::VALUE_BITS | value)
    }

    /// Flags, alignments, `captures`, `memory` and sizes under 32 MB all fit.
    #[inline]
    pub(super) fn add(kind: Kind, int: u64) -> Option<Step> {
        let is_align = kind.row().payload == Payload::Align;
        let value = if is_align { int.trailing_zeros().into() } else { int };
        (value < Step::REMOVED.into()).then(|| Step::new(kind.index(), value as u32))
    }

    #[inline]
    pub(super) fn remove(kind: Kind) -> Step {
        Step::new(kind.index(), Step::REMOVED)
    }

    /// Two strings may share a step, so what is remembered for it is only a guess.
    #[inline]
    pub(super) fn add_string(key: &[u8], value: &[u8]) -> Step {
        Step::new(Kind::COUNT, hash::of_string(key, value) >> Step::KIND_BITS)
    }
}

/// An entry is the first set's number, the step, and the result's number.
pub(super) struct EditMemo([AtomicU64; EditMemo::LENGTH]);

impl EditMemo {
    const LENGTH: usize = 4096;

    pub(super) const fn new() -> EditMemo {
        EditMemo([const { AtomicU64::new(0) }; EditMemo::LENGTH])
    }

    /// Where the question goes, and how it is written.
    #[inline]
    fn locate(from: u16, step: Step) -> (usize, u64) {
        // Numbers are dense, so each step takes a run of entries, which starts at the step's hash.
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let hash = u64::from(step.0).wrapping_mul(GOLDEN_RATIO);
        let start = (hash >> (u64::BITS - EditMemo::LENGTH.ilog2())) as usize;
        let question = u64::from(from) << u32::BITS | u64::from(step.0);
        ((start + usize::from(from)) % EditMemo::LENGTH, question)
    }

    #[inline]
    pub(super) fn get(&self, from: u16, step: Step) -> Option<u16> {
        let (index, question) = EditMemo::locate(from, step);
        let entry = self.0[index].load(Relaxed);
        (entry >> u16::BITS == question).then_some(entry as u16)
    }

    /// Does nothing unless both sets are popular.
    pub(super) fn remember(&self, from: u16, step: Step, to: u16) {
        if from != NOT_POPULAR && to != NOT_POPULAR {
            let (index, question) = EditMemo::locate(from, step);
            self.0[index].store(question << u16::BITS | u64::from(to), Relaxed);
        }
    }
}

/// A table that forgot everything would only be slow, so no other test would notice.
#[cfg(test)]
mod tests {
    use super::{EditMemo, Kind, NOT_POPULAR, Step};

    #[test]
    fn an_edit_is_remembered_if_both_sets_are_popular() {
        let (memo, step) = (EditMemo::new(), Step::add(Kind::ALIGN, 1 << 30).unwrap());
        (0..4096).for_each(|n| memo.remember(n, step, 4095 - n));
        assert!((0..4096).all(|n| memo.get(n, step) == Some(4095 - n)));
        assert!((0..4096).all(|n| memo.get(n, Step::remove(Kind::ALIGN)).is_none()));

        memo.remember(NOT_POPULAR, step, 1);
        memo.remember(1, step, NOT_POPULAR);
        assert_eq!((memo.get(NOT_POPULAR, step), memo.get(1, step)), (None, Some(4094)));
    }
}
