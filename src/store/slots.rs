//! Which set stands at which place.
//!
//! The function, the result and the first five parameters have fixed slots, which is enough for 98%
//! of real lists. So the usual query needs no search, and the usual edit copies 28 bytes. The rest
//! are a sorted array of the places in use, so that `Param(u32::MAX)` costs no more than any other.

use super::hash::{Secrets, fold, spread};
use super::hooks::visible;
use super::set::SetId;
use crate::attr::Place;

/// The position of parameter 0, after the function and the result.
pub(super) const FIRST_PARAM: usize = 2;
pub(super) const NEAR_PARAMS: u32 = 5;
pub(super) const NEAR_SLOTS: usize = FIRST_PARAM + NEAR_PARAMS as usize;

/// Where a place has its slot.
#[derive(Clone, Copy)]
pub(super) enum Seat {
    /// An index into [`Near`].
    Near(usize),
    /// The number of a parameter past those.
    Far(u32),
}

impl Seat {
    #[inline]
    pub(super) fn of(place: Place) -> Seat {
        // Written as a sum, so that a place that is not a constant costs no branch.
        let param = if let Place::Param(n) = place { n } else { 0 };
        let first = match place {
            Place::Function => 0,
            Place::Return => 1,
            Place::Param(_) => FIRST_PARAM,
        };
        if param < NEAR_PARAMS { Seat::Near(first + param as usize) } else { Seat::Far(param) }
    }
}

#[inline]
pub(super) fn near_place(position: usize) -> Place {
    match position {
        0 => Place::Function,
        1 => Place::Return,
        _ => Place::Param((position - FIRST_PARAM) as u32),
    }
}

/// The slots that every list has room for.
#[derive(Clone, Copy)]
pub(super) struct Near(pub(super) [SetId; NEAR_SLOTS]);

impl Near {
    pub(super) const EMPTY: Near = Near([SetId::EMPTY; NEAR_SLOTS]);

    /// A copy with `id` at `position`, made in registers. Storing one id and then loading its pair
    /// would stall, and comparing positions would mispredict.
    #[inline(always)]
    pub(super) fn with(&self, position: usize, id: SetId) -> Near {
        const FACTORS: [[u64; 4]; NEAR_SLOTS] = {
            let (mut factors, mut n) = ([[0; 4]; NEAR_SLOTS], 0);
            while n < NEAR_SLOTS {
                factors[n][n / 2] = 1 << (32 * (n % 2));
                n += 1;
            }
            factors
        };
        let (old, flipped) = (self.words(), u64::from(self.0[position].0 ^ id.0));
        Near::from_words(std::array::from_fn(|n| old[n] ^ (flipped * FACTORS[position][n])))
    }

    /// A copy, stored pair by pair. A plain copy would load wider than the ids were stored, and stall.
    #[inline(always)]
    pub(super) fn spilled(&self) -> Near {
        Near::from_words(self.words())
    }

    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Near {
        Near(std::array::from_fn(|n| SetId((words[n / 2] >> (32 * (n % 2))) as u32)))
    }

    /// The ids in pairs, which halves the work of hashing and comparing them.
    #[inline]
    fn words(&self) -> [u64; 4] {
        let id = |n: usize| self.0.get(n).map_or(0, |id| u64::from(id.0));
        std::array::from_fn(|pair| id(2 * pair) | id(2 * pair + 1) << 32)
    }
}

impl PartialEq for Near {
    #[inline]
    fn eq(&self, other: &Near) -> bool {
        self.words().iter().zip(other.words()).fold(0, |differing, (a, b)| differing | a ^ b) == 0
    }
}

/// A parameter past the near ones, whose set is not empty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Far {
    pub(super) param: u32,
    pub(super) id: SetId,
}

pub(super) fn search(far: &[Far], param: u32) -> Result<usize, usize> {
    far.binary_search_by_key(&param, |far| far.param)
}

#[inline(never)]
pub(super) fn far_id(far: &[Far], param: u32) -> SetId {
    search(far, param).map_or(SetId::EMPTY, |at| far[at].id)
}

/// The slots of a list or a draft, to read.
#[derive(Clone, Copy)]
pub(super) struct Slots<'a> {
    pub(super) near: &'a Near,
    /// Ascending.
    pub(super) far: &'a [Far],
}

impl<'a> Slots<'a> {
    pub(super) const EMPTY: Slots<'static> = Slots { near: &Near::EMPTY, far: &[] };

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self == Slots::EMPTY
    }

    /// What the global table and the caches find a list by. It is made from the ids, not from the
    /// sets' hashes, so that an edit that the memo knows never waits for a set to load.
    #[inline]
    pub(super) fn key(self, secrets: &Secrets) -> u64 {
        let words = self.near.words();
        let product = |n: usize| fold(words[n] ^ secrets[n], words[n + 1] ^ secrets[n + 1]);
        let with_far =
            |key, far: &Far| spread(key ^ u64::from(far.param) << 32 ^ u64::from(far.id.0));
        visible(self.far.iter().fold(spread(product(0).wrapping_add(product(2))), with_far))
    }

    #[inline]
    pub(super) fn iter(self) -> InUse<'a> {
        let bit = |n: usize| u8::from(self.near.0[n] != SetId::EMPTY) << n;
        let left = (0..NEAR_SLOTS).fold(0, |left, n| left | bit(n));
        InUse { near: self.near, left, far: self.far.iter() }
    }
}

impl PartialEq for Slots<'_> {
    #[inline]
    fn eq(&self, other: &Slots<'_>) -> bool {
        self.near == other.near && self.far == other.far
    }
}

/// The places in use, in order.
#[derive(Clone)]
pub(super) struct InUse<'a> {
    near: &'a Near,
    /// A bit for each near slot that is still to come.
    left: u8,
    far: std::slice::Iter<'a, Far>,
}

impl InUse<'_> {
    #[inline]
    fn take_near(&mut self, position: u32) -> (Place, SetId) {
        self.left ^= 1 << position;
        (near_place(position as usize), self.near.0[position as usize])
    }
}

impl Iterator for InUse<'_> {
    type Item = (Place, SetId);

    #[inline]
    fn next(&mut self) -> Option<(Place, SetId)> {
        match self.left {
            0 => self.far.next().map(|far| (Place::Param(far.param), far.id)),
            left => Some(self.take_near(left.trailing_zeros())),
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.left.count_ones() as usize + self.far.len();
        (len, Some(len))
    }
}

impl DoubleEndedIterator for InUse<'_> {
    fn next_back(&mut self) -> Option<(Place, SetId)> {
        match self.far.next_back() {
            Some(far) => Some((Place::Param(far.param), far.id)),
            None => Some(self.take_near(self.left.checked_ilog2()?)),
        }
    }
}

impl ExactSizeIterator for InUse<'_> {}
