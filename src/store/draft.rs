//! The slots of a list that is being changed, and may never be allocated.

use std::collections::BTreeMap;

use super::set::SetId;
use super::slots::{FIRST_PARAM, Far, NEAR_PARAMS, NEAR_SLOTS, Near, Seat, Slots, far_id, search};
use crate::attr::Place;

#[derive(Clone)]
pub(super) struct Draft<'a> {
    near: Near,
    /// Counts only until there are `far_edits`, so that the usual draft allocates nothing.
    first_far: &'a [Far],
    far_edits: Option<Box<FarEdits>>,
}

#[derive(Clone)]
struct FarEdits {
    sorted: Vec<Far>,
    /// Overrides `sorted`. Filling or emptying the places of a long list one by one would move its
    /// tail each time, so they wait here and go in together.
    late: BTreeMap<u32, SetId>,
}

impl FarEdits {
    /// Moving this many slots costs no more than an entry in `late`.
    const SHORT_TAIL: usize = 64;
    /// This many moves of the tail cost no more than a new array.
    const FEW_LATE: usize = 4;

    fn get(&self, param: u32) -> SetId {
        self.late.get(&param).copied().unwrap_or_else(|| far_id(&self.sorted, param))
    }

    fn set(&mut self, param: u32, id: SetId) {
        let found = search(&self.sorted, param);
        let (Ok(at) | Err(at)) = found;
        let moves_tail = found.is_ok() == (id == SetId::EMPTY);
        if !self.late.is_empty() || (moves_tail && self.sorted.len() - at > FarEdits::SHORT_TAIL) {
            self.late.insert(param, id);
        } else {
            self.set_at(found, Far { param, id });
        }
    }

    fn set_at(&mut self, found: Result<usize, usize>, new: Far) {
        match (found, new.id) {
            (Ok(at), SetId::EMPTY) => _ = self.sorted.remove(at),
            (Ok(at), _) => self.sorted[at] = new,
            (Err(_), SetId::EMPTY) => {}
            (Err(at), _) => self.sorted.insert(at, new),
        }
    }

    /// All the slots, with those that were late.
    fn settled(&mut self) -> &mut Vec<Far> {
        if self.late.len() <= FarEdits::FEW_LATE {
            while let Some((param, id)) = self.late.pop_last() {
                self.set_at(search(&self.sorted, param), Far { param, id });
            }
        } else {
            let mut merged = Vec::with_capacity(self.sorted.len() + self.late.len());
            let mut rest = &self.sorted[..];
            for (param, id) in std::mem::take(&mut self.late) {
                let found = search(rest, param);
                let (Ok(at) | Err(at)) = found;
                merged.extend_from_slice(&rest[..at]);
                merged.extend((id != SetId::EMPTY).then_some(Far { param, id }));
                rest = &rest[at + usize::from(found.is_ok())..];
            }
            merged.extend_from_slice(rest);
            self.sorted = merged;
        }
        &mut self.sorted
    }
}

impl<'a> Draft<'a> {
    #[inline]
    pub(super) fn new(slots: Slots<'a>) -> Draft<'a> {
        Draft { near: *slots.near, first_far: slots.far, far_edits: None }
    }

    #[inline]
    pub(super) fn get(&self, place: Place) -> SetId {
        match Seat::of(place) {
            Seat::Near(position) => self.near.0[position],
            Seat::Far(param) => self.get_far(param),
        }
    }

    fn get_far(&self, param: u32) -> SetId {
        self.far_edits.as_ref().map_or_else(|| far_id(self.first_far, param), |far| far.get(param))
    }

    #[inline]
    pub(super) fn set(&mut self, place: Place, id: SetId) {
        match Seat::of(place) {
            Seat::Near(position) => self.near.0[position] = id,
            Seat::Far(param) => self.far_edits().set(param, id),
        }
    }

    fn far_edits(&mut self) -> &mut FarEdits {
        let copy = || Box::new(FarEdits { sorted: self.first_far.to_vec(), late: BTreeMap::new() });
        self.far_edits.get_or_insert_with(copy)
    }

    #[inline]
    pub(super) fn slots(&mut self) -> Slots<'_> {
        let far = self.far_edits.as_mut().map_or(self.first_far, |far| far.settled());
        Slots { near: &self.near, far }
    }

    /// The first place whose id is wanted.
    pub(super) fn find(&self, is_wanted: impl Fn(SetId) -> bool) -> Option<Place> {
        let far = self.far_edits.as_ref().map_or(self.first_far, |far| &far.sorted);
        let late = self.far_edits.iter().flat_map(|far| &far.late);
        let first_late = late.filter(|(_, id)| is_wanted(**id)).map(|(n, _)| Place::Param(*n));
        let mut sorted = Slots { near: &self.near, far }.iter();
        let first = sorted.find(|&(place, id)| is_wanted(id) && self.get(place) == id);
        first_late.take(1).chain(first.map(|(place, _)| place)).min()
    }

    /// Replaces each id that this draft has set with what `map` returns for it.
    pub(super) fn map_ids(&mut self, mut map: impl FnMut(SetId) -> SetId) {
        self.near.0 = self.near.0.map(&mut map);
        if let Some(far) = &mut self.far_edits {
            far.settled().retain_mut(|far| {
                far.id = map(far.id);
                far.id != SetId::EMPTY
            });
        }
    }

    /// Makes parameter `index` empty, and moves those from there on up. The very last must be empty.
    pub(super) fn insert_param(&mut self, index: u32) {
        let mut pushed_out = SetId::EMPTY;
        if let Seat::Near(position) = Seat::of(Place::Param(index)) {
            self.near.0[position..].rotate_right(1);
            std::mem::swap(&mut pushed_out, &mut self.near.0[position]);
        }
        if pushed_out != SetId::EMPTY || !self.slots().far.is_empty() {
            let far = self.far_edits().settled();
            let (Ok(at) | Err(at)) = search(far, index);
            far[at..].iter_mut().for_each(|far| far.param += 1);
            if pushed_out != SetId::EMPTY {
                far.insert(0, Far { param: NEAR_PARAMS, id: pushed_out });
            }
        }
    }

    /// Removes parameter `index`, and moves those after it down.
    pub(super) fn remove_param(&mut self, index: u32) {
        if let Seat::Near(position) = Seat::of(Place::Param(index)) {
            self.near.0.copy_within(position + 1.., position);
            self.near.0[NEAR_SLOTS - 1] = self.get_far(NEAR_PARAMS);
        }
        if !self.slots().far.is_empty() {
            let far = self.far_edits().settled();
            let found = search(far, index.max(NEAR_PARAMS));
            let (Ok(at) | Err(at)) = found;
            if found.is_ok() {
                far.remove(at);
            }
            far[at..].iter_mut().for_each(|far| far.param -= 1);
        }
    }

    /// A draft with the same function and result, and no parameters.
    pub(super) fn without_params(&self) -> Draft<'a> {
        let mut draft = Draft::new(Slots::EMPTY);
        draft.near.0[..FIRST_PARAM].copy_from_slice(&self.near.0[..FIRST_PARAM]);
        draft
    }
}
