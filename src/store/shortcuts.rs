//! Lock-free guesses at a set's id, in front of the folding set.
//!
//! Both tables are direct-mapped and may forget. An id is stored with `Release` after its set is
//! in the arena, and loaded with `Acquire`, so whoever sees the id also sees the set.

use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::hooks::visible;
use super::set::SetId;
use crate::attr::{Align, Kind};

/// The set that was last found for a hash. The caller compares contents.
pub(super) struct RecentSets([AtomicU32; RecentSets::LENGTH]);

impl RecentSets {
    const LENGTH: usize = 2048;

    pub(super) fn new() -> Box<RecentSets> {
        Box::new(RecentSets([const { AtomicU32::new(SetId::EMPTY.0) }; RecentSets::LENGTH]))
    }

    #[inline]
    fn entry(&self, hash: u64) -> &AtomicU32 {
        &self.0[visible(hash) as usize % RecentSets::LENGTH]
    }

    #[inline]
    pub(super) fn guess(&self, hash: u64) -> SetId {
        SetId(self.entry(hash).load(Acquire))
    }

    pub(super) fn remember(&self, hash: u64, id: SetId) {
        self.entry(hash).store(id.0, Release);
    }
}

/// An edit small enough to name in a byte. Never 0, which marks an unused memo entry.
#[derive(Clone, Copy)]
pub(super) struct Step(u8);

const FIRST_ALIGN_STEP: usize = 1 + Kind::COUNT;
const _: () = assert!(FIRST_ALIGN_STEP + Align::MAX.log2() as usize <= u8::MAX as usize);

impl Step {
    /// Removes `kind` from a set that has it, or adds it as a flag to one that does not.
    #[inline]
    pub(super) fn toggle(kind: Kind) -> Step {
        Step(1 + kind.index() as u8)
    }

    #[inline]
    pub(super) fn align(log2: u32) -> Step {
        Step(FIRST_ALIGN_STEP as u8 + log2 as u8)
    }
}

/// The results of recent edits. An entry is the first set's id, the step, and the result's id.
pub(super) struct EditMemo([AtomicU64; EditMemo::LENGTH]);

const ID_BITS: u32 = (u64::BITS - u8::BITS) / 2;

impl EditMemo {
    const LENGTH: usize = 4096;

    pub(super) fn new() -> Box<EditMemo> {
        Box::new(EditMemo([const { AtomicU64::new(0) }; EditMemo::LENGTH]))
    }

    #[inline]
    fn entry(&self, from: SetId, step: Step) -> (&AtomicU64, u64) {
        // Ids are dense, so each step takes a run of entries; a stride near the golden section of
        // the length keeps the runs apart.
        const STRIDE: usize = 2531;
        let index = (from.0 as usize).wrapping_add(usize::from(step.0) * STRIDE);
        let key = u64::from(from.0) << u8::BITS | u64::from(step.0);
        (&self.0[index % EditMemo::LENGTH], key)
    }

    #[inline]
    pub(super) fn get(&self, from: SetId, step: Step) -> Option<SetId> {
        let (entry, key) = self.entry(from, step);
        let packed = entry.load(Acquire);
        (packed >> ID_BITS == key).then_some(SetId(packed as u32 % (1 << ID_BITS)))
    }

    pub(super) fn remember(&self, from: SetId, step: Step, to: SetId) {
        if (from.0 | to.0) >> ID_BITS == 0 {
            let (entry, key) = self.entry(from, step);
            entry.store(key << ID_BITS | u64::from(to.0), Release);
        }
    }
}
