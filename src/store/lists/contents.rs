//! What a list stores: its sets, and enough about them to answer an optimiser without visiting one.
//!
//! Of the questions that LLVM's `-O2` asks, four in five are whether a place or any place has a kind,
//! or what the function's `memory` is. They are about all kinds, and most answers are no.

use alloc::boxed::Box;

use super::slots::{
    FIRST_PARAM, Far, ListIter, NEAR_SLOTS, Seat, Slots, far_set, near_mask, near_place, position,
};
use crate::attr::{Align, Halves, Kind, MemoryEffects, Place, Summary, Word};
use crate::store::hash;
use crate::store::sets::AttrSet;

/// With a context and two counts this makes 152 bytes, which `malloc` rounds to 160. A word more
/// would cost 16 bytes for each list.
// In this order, so that the answers lie together, and so do the counts and sets that an edit needs.
#[repr(C)]
pub(in crate::store) struct Contents {
    /// Behind a thin pointer, since few lists have any.
    far: Option<Box<FarSlots>>,
    pub(in crate::store) near: [AttrSet; NEAR_SLOTS],
    function: Halves,
    /// The kinds of all places together.
    pub(super) anywhere: Halves,
    /// Of each near slot after the function's.
    values: [Summary; NEAR_SLOTS - 1],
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
    function: Halves::of(Word::empty()),
    values: [Summary::of(Word::empty()); NEAR_SLOTS - 1],
    anywhere: Halves::of(Word::empty()),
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
        let all = near.iter().chain(slots.far.iter().map(|far| &far.set));
        let function = &near[0];
        Contents {
            far,
            function: Halves::of(function.scalars().word),
            values: core::array::from_fn(|n| Summary::of(near[1 + n].scalars().word)),
            anywhere: Halves::of(all.map(|set| set.scalars().word).collect()),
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

    /// `None` for the function and the far parameters.
    #[inline(always)]
    fn summary(&self, place: Place) -> Option<Summary> {
        self.values.get(usize::try_from(position(place).wrapping_sub(1)).ok()?).copied()
    }

    #[inline(always)]
    pub(super) fn has(&self, place: Place, kind: Kind) -> bool {
        match self.summary(place).and_then(|summary| summary.has(kind)) {
            Some(answer) => answer,
            None if place == Place::Function => self.function.has(kind),
            None => self.ask_set(place, kind),
        }
    }

    #[cold]
    fn ask_set(&self, place: Place, kind: Kind) -> bool {
        self.get(place).has(kind)
    }

    #[inline(always)]
    pub(super) fn alignment(&self, place: Place) -> Option<Align> {
        self.summary(place).map_or_else(|| self.get(place).alignment(), Summary::align)
    }

    #[inline]
    pub(super) fn find(&self, kind: Kind) -> Option<Place> {
        if self.anywhere.has(kind) { self.search(kind) } else { None }
    }

    /// Visits the sets, which few questions come to.
    #[inline(never)]
    fn search(&self, kind: Kind) -> Option<Place> {
        match near_mask(|n| self.near[n].has(kind)) {
            0 => self.far().iter().find(|far| far.set.has(kind)).map(|far| Place::Param(far.param)),
            near => Some(near_place(near.trailing_zeros() as usize)),
        }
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
