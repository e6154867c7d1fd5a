//! Which set stands at which place.
//!
//! The function, the result and the first five parameters have fixed slots, which is enough for 98%
//! of real lists, so the usual query needs no search. The rest are a sorted array of the places in
//! use, so that `Param(u32::MAX)` costs no more than any other.

use core::fmt;
use core::hint::select_unpredictable;
use core::iter::FusedIterator;

use crate::attr::Place;
use crate::store::hash::spread;
use crate::store::hooks::visible;
use crate::store::sets::{AttrSet, NO_ATTRS};

/// The position of parameter 0, after the function and the result.
pub(in crate::store) const FIRST_PARAM: usize = 2;
pub(in crate::store) const NEAR_PARAMS: u32 = 5;
pub(in crate::store) const NEAR_SLOTS: usize = FIRST_PARAM + NEAR_PARAMS as usize;

/// Where a place has its slot.
#[derive(Clone, Copy)]
pub(in crate::store) enum Seat {
    /// The position among the fixed slots.
    Near(usize),
    /// The number of a parameter past those.
    Far(u32),
}

/// The number of `place` if the function, the result and all parameters stood in a row.
#[inline(always)]
pub(super) fn position(place: Place) -> u64 {
    // Written as a sum, so that a place that is not a constant costs no branch.
    let param = if let Place::Param(n) = place { Some(n) } else { None };
    let first = match place {
        Place::Function => 0,
        Place::Return => 1,
        Place::Param(_) => FIRST_PARAM as u64,
    };
    first + u64::from(select_unpredictable(param.is_some(), param.unwrap_or(0), 0))
}

impl Seat {
    #[inline]
    pub(in crate::store) fn of(place: Place) -> Seat {
        match position(place) {
            near if near < NEAR_SLOTS as u64 => Seat::Near(near as usize),
            far => Seat::Far((far - FIRST_PARAM as u64) as u32),
        }
    }
}

#[inline]
pub(in crate::store) fn near_place(position: usize) -> Place {
    match position {
        0 => Place::Function,
        1 => Place::Return,
        _ => Place::Param((position - FIRST_PARAM) as u32),
    }
}

/// A bit for each near slot that is wanted. Which are cannot be predicted, so there is no branch.
#[inline(always)]
pub(super) fn near_mask(is_wanted: impl Fn(usize) -> bool) -> u8 {
    (0..NEAR_SLOTS).fold(0, |bits, n| bits | u8::from(is_wanted(n)) << n)
}

/// A parameter past the near ones, whose set is not empty.
#[derive(Clone)]
pub(in crate::store) struct Far {
    pub(in crate::store) param: u32,
    pub(in crate::store) set: AttrSet,
}

#[cold]
#[inline(never)]
pub(in crate::store) fn far_set(far: &[Far], param: u32) -> &AttrSet {
    far.binary_search_by_key(&param, |far| far.param).map_or(&NO_ATTRS, |at| &far[at].set)
}

/// The sets of a list that may not exist, borrowed from wherever they are. All are of one context.
#[derive(Clone, Copy)]
pub(in crate::store) struct Slots<'a> {
    pub(in crate::store) near: [&'a AttrSet; NEAR_SLOTS],
    /// Ascending.
    pub(in crate::store) far: &'a [Far],
}

/// An odd number for each near slot, with no simple relation between them.
const FACTORS: [u64; NEAR_SLOTS] = {
    let (mut factors, mut n) = ([0; NEAR_SLOTS], 0);
    while n < NEAR_SLOTS {
        factors[n] = spread(spread(n as u64 + 1)) | 1;
        n += 1;
    }
    factors
};

impl Slots<'_> {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        (0..NEAR_SLOTS).fold(self.far.len(), |any, n| any | self.near[n].address()) == 0
    }

    /// What the global table and the caches find a list by. It is made of the sets' addresses, which
    /// differ between contexts and are known without waiting for a set to load.
    #[inline(always)]
    pub(super) fn key(&self) -> u64 {
        let term = |n: usize| (self.near[n].address() as u64).wrapping_mul(FACTORS[n]);
        let near = (0..NEAR_SLOTS).map(term).fold(0, u64::wrapping_add);
        let with_far = |key: u64, far: &Far| {
            spread(spread(key ^ u64::from(far.param)) ^ far.set.address() as u64)
        };
        visible(spread(self.far.iter().fold(near, with_far)))
    }
}

/// Whether both have the very same sets.
impl PartialEq for Slots<'_> {
    #[inline(always)]
    fn eq(&self, other: &Slots<'_>) -> bool {
        let difference = |n: usize| self.near[n].address() ^ other.near[n].address();
        let is_same = |(a, b): (&Far, &Far)| a.param == b.param && AttrSet::ptr_eq(&a.set, &b.set);
        (0..NEAR_SLOTS).fold(self.far.len() ^ other.far.len(), |any, n| any | difference(n)) == 0
            && self.far.iter().zip(other.far).all(is_same)
    }
}

/// The places of a list that have attributes, with their sets. From
/// [`AttrList::iter`](crate::AttrList::iter).
#[derive(Clone)]
pub struct ListIter<'a> {
    near: &'a [AttrSet; NEAR_SLOTS],
    /// A bit for each near slot that is still to come.
    left: u8,
    far: core::slice::Iter<'a, Far>,
}

impl<'a> ListIter<'a> {
    #[inline]
    pub(super) fn new(near: &'a [AttrSet; NEAR_SLOTS], far: &'a [Far]) -> ListIter<'a> {
        ListIter { near, left: near_mask(|n| !near[n].is_empty()), far: far.iter() }
    }

    #[inline]
    fn take_near(&mut self, position: u32) -> (Place, &'a AttrSet) {
        self.left ^= 1 << position;
        (near_place(position as usize), &self.near[position as usize])
    }
}

impl<'a> Iterator for ListIter<'a> {
    type Item = (Place, &'a AttrSet);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self.left {
            0 => self.far.next().map(|far| (Place::Param(far.param), &far.set)),
            left => Some(self.take_near(left.trailing_zeros())),
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.left.count_ones() as usize + self.far.len();
        (len, Some(len))
    }
}

impl DoubleEndedIterator for ListIter<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        match self.far.next_back() {
            Some(far) => Some((Place::Param(far.param), &far.set)),
            None => Some(self.take_near(self.left.checked_ilog2()?)),
        }
    }
}

impl ExactSizeIterator for ListIter<'_> {}

impl FusedIterator for ListIter<'_> {}

impl fmt::Debug for ListIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
