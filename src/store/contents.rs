//! What a list stores: its slots, and enough about their sets to answer most questions.

use super::hash;
use super::set::SetId;
use super::set_table::SetTable;
use super::slots::{FIRST_PARAM, Far, NEAR_SLOTS, Near, Seat, Slots, far_id};
use crate::attr::{FunctionSummary, Place, Summary};

/// With a context and two counts this makes 88 bytes, which `malloc` rounds to 96. A word more
/// would cost 16 bytes for each list, and the memory row against LLVM.
#[repr(C)]
pub(super) struct Contents {
    /// Behind a thin pointer, since few lists have any.
    far: Option<Box<FarSlots>>,
    near: Near,
    pub(super) function: FunctionSummary,
    /// Of the result and the near parameters. Through the set's id, their queries lose to LLVM.
    values: [Summary; NEAR_SLOTS - 1],
}

struct FarSlots {
    slots: Box<[Far]>,
    /// Their part of [`Contents::hash`], so that hashing a long list is as quick as a short one.
    hash: u64,
}

impl Contents {
    pub(super) const EMPTY: &Contents = &Contents {
        far: None,
        near: Near::EMPTY,
        function: FunctionSummary::EMPTY,
        values: [Summary::EMPTY; NEAR_SLOTS - 1],
    };

    #[inline]
    pub(super) fn new(slots: Slots<'_>, sets: &SetTable) -> Contents {
        let set = |position: usize| sets.get(slots.near.0[position]);
        let term = |far: &Far| {
            hash::term(u64::from(far.param) + FIRST_PARAM as u64, sets.get(far.id).hash)
        };
        let far = (!slots.far.is_empty()).then(|| {
            let hash = slots.far.iter().map(term).fold(0, u64::wrapping_add);
            Box::new(FarSlots { slots: slots.far.into(), hash })
        });
        let mut values = [Summary::EMPTY; NEAR_SLOTS - 1];
        for (summary, position) in values.iter_mut().zip(1..) {
            *summary = set(position).scalars().word.summary();
        }
        Contents { far, near: *slots.near, function: set(0).as_function, values }
    }

    #[inline]
    pub(super) fn slots(&self) -> Slots<'_> {
        Slots { near: &self.near, far: self.far.as_ref().map_or(&[], |far| &far.slots) }
    }

    #[inline]
    pub(super) fn id(&self, place: Place) -> SetId {
        match Seat::of(place) {
            Seat::Near(position) => self.near.0[position],
            Seat::Far(param) => far_id(self.slots().far, param),
        }
    }

    /// The summary at `place`, if it is the result or a near parameter.
    #[inline]
    pub(super) fn value(&self, place: Place) -> Option<Summary> {
        match Seat::of(place) {
            Seat::Near(position @ 1..) => Some(self.values[position - 1]),
            _ => None,
        }
    }

    /// Of the sets' contents, so equal in every context.
    #[inline]
    pub(super) fn hash(&self, sets: &SetTable) -> u64 {
        let terms = (0..).zip(self.near.0).map(|(n, id)| hash::term(n, sets.get(id).hash));
        terms.fold(self.far.as_ref().map_or(0, |far| far.hash), u64::wrapping_add)
    }

    #[inline]
    pub(super) fn heap_bytes(&self) -> usize {
        self.far.as_ref().map_or(0, |far| size_of::<FarSlots>() + size_of_val(&*far.slots))
    }
}
