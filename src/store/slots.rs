//! Which set stands at which place.
//!
//! The function, the result and the first parameters have fixed slots, so that the usual query is
//! one load without a search, and the usual edit is a copy of 64 bytes. The rest are a sorted
//! array of the places in use, so that `Param(u32::MAX)` costs no more than any other.

use std::borrow::Cow;

use super::hash;
use super::set::{AttrSet, SetId};
use crate::attr::{Place, Summary};

const NEAR_SLOTS: usize = 8;

/// A set's id above its [`Summary`]. One integer, so that slots are compared in bulk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot(u64);

impl Slot {
    pub(super) const EMPTY: Slot = Slot(0);

    #[inline]
    fn of(set: &AttrSet) -> Slot {
        Slot(u64::from(set.id.0) << 32 | u64::from(set.scalars().word.summary().bits()))
    }

    #[inline]
    pub(super) fn id(self) -> SetId {
        SetId((self.0 >> 32) as u32)
    }

    #[inline]
    pub(super) fn summary(self) -> Summary {
        Summary::from_bits(self.0 as u32)
    }
}

/// The slots of the places that every list has room for.
#[derive(Clone, Copy)]
pub(super) struct Near([Slot; NEAR_SLOTS]);

impl Near {
    pub(super) const EMPTY: Near = Near([Slot::EMPTY; NEAR_SLOTS]);

    #[inline]
    pub(super) fn get(&self, place: Place) -> Option<Slot> {
        self.0.get(usize::try_from(position(place)).ok()?).copied()
    }
}

impl PartialEq for Near {
    #[inline]
    fn eq(&self, other: &Near) -> bool {
        self.0.iter().zip(&other.0).fold(0, |differing, (a, b)| differing | a.0 ^ b.0) == 0
    }
}

/// A place past the near ones, whose slot is not empty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Far {
    position: u64,
    slot: Slot,
}

/// Numbers the places from 0, in their order.
#[inline]
fn position(place: Place) -> u64 {
    match place {
        Place::Function => 0,
        Place::Return => 1,
        Place::Param(n) => u64::from(n) + 2,
    }
}

fn place_at(position: u64) -> Place {
    match position {
        0 => Place::Function,
        1 => Place::Return,
        _ => Place::Param((position - 2) as u32),
    }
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
    pub(super) fn get(self, place: Place) -> Slot {
        self.near.get(place).unwrap_or_else(|| far_slot(self.far, position(place)))
    }

    /// The places in use, in order.
    pub(super) fn iter(self) -> impl DoubleEndedIterator<Item = (Place, Slot)> + Clone + 'a {
        let near = self.near.0.iter().enumerate().filter(|(_, slot)| **slot != Slot::EMPTY);
        let near = near.map(|(position, slot)| (place_at(position as u64), *slot));
        near.chain(self.far.iter().map(|far| (place_at(far.position), far.slot)))
    }

    pub(super) fn len(self) -> usize {
        self.near.0.iter().filter(|slot| **slot != Slot::EMPTY).count() + self.far.len()
    }
}

impl PartialEq for Slots<'_> {
    #[inline]
    fn eq(&self, other: &Slots<'_>) -> bool {
        self.near == other.near && self.far == other.far
    }
}

fn search(far: &[Far], position: u64) -> Result<usize, usize> {
    far.binary_search_by_key(&position, |far| far.position)
}

#[inline(never)]
fn far_slot(far: &[Far], position: u64) -> Slot {
    search(far, position).map_or(Slot::EMPTY, |at| far[at].slot)
}

/// A list that is being changed and may never be allocated. Its sets belong to one context.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub(super) hash: u64,
    pub(super) near: Near,
    pub(super) far: Cow<'a, [Far]>,
}

impl<'a> Draft<'a> {
    #[inline]
    pub(super) fn new(hash: u64, slots: Slots<'a>) -> Draft<'a> {
        Draft { hash, near: *slots.near, far: Cow::Borrowed(slots.far) }
    }

    #[inline]
    pub(super) fn empty() -> Draft<'a> {
        Draft::new(0, Slots::EMPTY)
    }

    #[inline]
    pub(super) fn slots(&self) -> Slots<'_> {
        Slots { near: &self.near, far: &self.far }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.hash == 0 && self.slots() == Slots::EMPTY
    }

    /// Whether filling or emptying places one by one would move too many slots.
    #[inline]
    pub(super) fn is_long(&self) -> bool {
        self.far.len() > 64
    }

    /// Whether `place` is empty and can be filled without moving another slot.
    #[inline]
    pub(super) fn can_append(&self, place: Place) -> bool {
        match self.near.get(place) {
            Some(slot) => slot == Slot::EMPTY,
            None => self.far.last().is_none_or(|last| last.position < position(place)),
        }
    }

    /// Puts `set` at `place`, where the set that hashes to `old_hash` stood.
    #[inline]
    pub(super) fn replace(&mut self, place: Place, old_hash: u64, set: &AttrSet) {
        let position = position(place);
        let others = self.hash.wrapping_sub(hash::term(position, old_hash));
        self.hash = others.wrapping_add(hash::term(position, set.hash));
        if position < NEAR_SLOTS as u64 {
            self.near.0[position as usize] = Slot::of(set);
        } else {
            replace_far(self.far.to_mut(), Far { position, slot: Slot::of(set) });
        }
    }
}

#[inline(never)]
fn replace_far(far: &mut Vec<Far>, new: Far) {
    match (search(far, new.position), new.slot) {
        (Ok(at), Slot::EMPTY) => _ = far.remove(at),
        (Ok(at), _) => far[at] = new,
        (Err(_), Slot::EMPTY) => {}
        (Err(at), _) => far.insert(at, new),
    }
}
