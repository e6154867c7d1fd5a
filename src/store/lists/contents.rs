//! What a list stores: its sets, and enough about them to answer an optimiser without visiting one.
//!
//! Of the questions that LLVM's `-O2` asks, three in five are about the function's kinds, its
//! `memory` or its strings, or whether a kind stands anywhere. Most answers are no.

use alloc::boxed::Box;

use super::slots::{FIRST_PARAM, Far, ListIter, NEAR_SLOTS, Seat, Slots, far_set};
use crate::attr::{KeyFilter, Kind, KindFilter, MemoryEffects, Place, Word};
use crate::store::hash;
use crate::store::sets::AttrSet;

/// With a context and two counts this makes 120 bytes, which `malloc` rounds to 128. A word more
/// would cost 16 bytes for each list.
// In this order, so that the answers lie together, and so do the counts and sets that an edit needs.
#[repr(C)]
pub(in crate::store) struct Contents {
    /// Behind a thin pointer, since few lists have any.
    far: Option<Box<FarSlots>>,
    pub(in crate::store) near: [AttrSet; NEAR_SLOTS],
    pub(super) function: Word,
    /// The kinds of every other place.
    pub(super) values: KindFilter,
    pub(super) function_keys: KeyFilter,
    /// The function's, or [`MemoryEffects::ANY`].
    pub(super) memory: MemoryEffects,
}

struct FarSlots {
    slots: Box<[Far]>,
    /// Their part of [`Contents::hash`], so that hashing a long list is as quick as a short one.
    hash: u64,
}

pub(super) static NO_CONTENTS: Contents = Contents {
    far: None,
    near: [const { AttrSet::new() }; NEAR_SLOTS],
    function: Word::empty(),
    values: KindFilter::of(Word::empty()),
    function_keys: KeyFilter::EMPTY,
    memory: MemoryEffects::ANY,
};

impl Contents {
    #[inline]
    pub(super) fn new(slots: &Slots<'_>) -> Contents {
        let term = |far: &Far| {
            hash::term(u64::from(far.param) + FIRST_PARAM as u64, far.set.contents_hash())
        };
        let far = (!slots.far.is_empty()).then(|| {
            let hash = slots.far.iter().map(term).fold(0, u64::wrapping_add);
            Box::new(FarSlots { slots: slots.far.into(), hash })
        });
        // Counted before they are read, so that a set which another core has used moves only once.
        let near = slots.near.map(AttrSet::clone);
        let values = near[1..].iter().chain(slots.far.iter().map(|far| &far.set));
        let function = &near[0];
        Contents {
            far,
            function: function.scalars().word,
            values: KindFilter::of(values.map(|set| set.scalars().word).collect()),
            function_keys: function.extra_or_empty().key_filter(),
            memory: function.memory().unwrap_or(MemoryEffects::ANY),
            near,
        }
    }

    #[inline]
    pub(in crate::store) fn far(&self) -> &[Far] {
        self.far.as_ref().map_or(&[], |far| &far.slots)
    }

    #[inline(always)]
    pub(super) fn slots(&self) -> Slots<'_> {
        Slots { near: self.near.each_ref(), far: self.far() }
    }

    #[inline(always)]
    pub(super) fn get(&self, place: Place) -> &AttrSet {
        match Seat::of(place) {
            Seat::Near(position) => &self.near[position],
            Seat::Far(param) => far_set(self.far(), param),
        }
    }

    #[inline]
    pub(in crate::store) fn iter(&self) -> ListIter<'_> {
        ListIter::new(&self.near, self.far())
    }

    /// Visits the sets, which few questions come to.
    #[inline(never)]
    pub(super) fn search(&self, kind: Kind) -> Option<Place> {
        self.iter().find(|(_, set)| set.has(kind)).map(|(place, _)| place)
    }

    /// Of the sets' contents, so equal in every context.
    #[inline]
    pub(super) fn hash(&self) -> u64 {
        let terms = (0..).zip(&self.near).map(|(n, set)| hash::term(n, set.contents_hash()));
        terms.fold(self.far.as_ref().map_or(0, |far| far.hash), u64::wrapping_add)
    }

    #[inline]
    pub(super) fn far_bytes(&self) -> usize {
        self.far.as_ref().map_or(0, |far| size_of::<FarSlots>() + size_of_val(&*far.slots))
    }
}
