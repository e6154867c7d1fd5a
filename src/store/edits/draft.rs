//! The slots of a list that is being changed, and may never be allocated.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::mem;

use super::slot::Slot;
use crate::attr::{Attrs, Kind, Place};
use crate::store::lists::{
    AttrList, Context, FIRST_PARAM, Far, NEAR_PARAMS, NEAR_SLOTS, Seat, Slots, far_set, near_place,
};
use crate::store::sets::{AttrSet, NO_ATTRS, SetTable};

#[derive(Clone)]
pub(super) struct Draft<'a> {
    near: [Slot<'a>; NEAR_SLOTS],
    /// Counts only until there are `far_edits`, so that the usual draft allocates nothing.
    first_far: &'a [Far],
    far_edits: Option<Box<FarEdits<'a>>>,
}

/// Slots by parameter, which may be empty.
#[derive(Clone)]
struct FarEdits<'a> {
    sorted: Vec<(u32, Slot<'a>)>,
    /// Those that belong in the middle of `sorted`. Filling the gaps of a long list one by one would
    /// move its tail each time, so they wait here and go in together.
    late: BTreeMap<u32, Slot<'a>>,
}

impl<'a> FarEdits<'a> {
    /// This many moves of the tail cost no more than sorting.
    const FEW_LATE: usize = 4;

    fn search(&self, param: u32) -> Result<usize, usize> {
        self.sorted.binary_search_by_key(&param, |(param, _)| *param)
    }

    fn get(&self, param: u32) -> Option<&Slot<'a>> {
        self.search(param).map_or_else(|_| self.late.get(&param), |at| Some(&self.sorted[at].1))
    }

    fn get_mut(&mut self, param: u32) -> &mut Slot<'a> {
        let at = match self.search(param) {
            Ok(at) => at,
            Err(gap) if gap < self.sorted.len() => return self.late.entry(param).or_default(),
            Err(end) => {
                self.sorted.push((param, Slot::default()));
                end
            }
        };
        &mut self.sorted[at].1
    }

    /// All the slots, with those that were late.
    fn settled(&mut self) -> &mut Vec<(u32, Slot<'a>)> {
        let late = mem::take(&mut self.late);
        if late.len() > FarEdits::FEW_LATE {
            self.sorted.extend(late);
            // This sort merges two runs in one pass.
            self.sorted.sort_by_key(|(param, _)| *param);
        } else {
            for (param, slot) in late {
                let (Ok(gap) | Err(gap)) = self.search(param);
                self.sorted.insert(gap, (param, slot));
            }
        }
        &mut self.sorted
    }
}

impl<'a> Draft<'a> {
    #[inline(always)]
    pub(super) fn new(list: &'a AttrList) -> Draft<'a> {
        let contents = list.contents();
        let near = core::array::from_fn(|n| Slot::borrowing(&contents.near[n]));
        Draft { near, first_far: contents.far(), far_edits: None }
    }

    /// The slot of `place`, or the set that stands there if it has none.
    fn slot(&self, place: Place) -> Result<&Slot<'a>, &'a AttrSet> {
        match (Seat::of(place), &self.far_edits) {
            (Seat::Near(position), _) => Ok(&self.near[position]),
            (Seat::Far(param), Some(far)) => far.get(param).ok_or(&NO_ATTRS),
            (Seat::Far(param), None) => Err(far_set(self.first_far, param)),
        }
    }

    /// The set at `place`, unless it is pending.
    pub(super) fn interned(&self, place: Place) -> Option<&AttrSet> {
        self.slot(place).map_or_else(Some, Slot::interned)
    }

    pub(super) fn attrs(&self, place: Place) -> &Attrs {
        self.slot(place).map_or_else(|set| &**set, Slot::attrs)
    }

    /// The function's attributes, whose strings may be out of date.
    pub(super) fn function_kinds(&self) -> &Attrs {
        self.near[0].kinds()
    }

    pub(super) fn find(&self, kind: Kind) -> Option<Place> {
        let near = self.near.iter().position(|slot| slot.kinds().has(kind)).map(near_place);
        let in_far = || match &self.far_edits {
            None => self.first_far.iter().find(|far| far.set.has(kind)).map(|far| far.param),
            Some(far) => {
                let all = far.sorted.iter().map(|(param, slot)| (param, slot)).chain(&far.late);
                all.filter(|(_, slot)| slot.kinds().has(kind)).map(|(param, _)| *param).min()
            }
        };
        near.or_else(|| in_far().map(Place::Param))
    }

    #[inline(always)]
    pub(super) fn slot_mut(&mut self, place: Place) -> &mut Slot<'a> {
        match Seat::of(place) {
            Seat::Near(position) => &mut self.near[position],
            Seat::Far(param) => self.far_edits().get_mut(param),
        }
    }

    fn far_edits(&mut self) -> &mut FarEdits<'a> {
        self.far_edits.get_or_insert_with(|| {
            let sorted = self.first_far.iter().map(|far| (far.param, Slot::borrowing(&far.set)));
            Box::new(FarEdits { sorted: sorted.collect(), late: BTreeMap::new() })
        })
    }

    fn has_far(&self) -> bool {
        self.far_edits.is_some() || !self.first_far.is_empty()
    }

    /// A second slot like that of `place`. It is interned first, so that a wide set which is copied
    /// to many places is copied once.
    pub(super) fn share(&mut self, place: Place, sets: &'a SetTable) -> Slot<'a> {
        let slot = self.slot_mut(place);
        slot.intern(sets);
        slot.clone()
    }

    pub(super) fn intern(&mut self, ctx: &'a Context) -> AttrList {
        let sets = ctx.sets();
        let near = self.near.each_mut().map(|slot| slot.intern(sets));
        let Some(edits) = &mut self.far_edits else {
            return AttrList::from_slots(ctx, Slots { near, far: self.first_far });
        };
        let all = edits.settled().iter_mut();
        let all = all.map(|(param, slot)| Far { param: *param, set: slot.intern(sets).clone() });
        let far: Vec<Far> = all.filter(|far| !far.set.is_empty()).collect();
        AttrList::from_slots(ctx, Slots { near, far: &far })
    }

    /// Makes parameter `index` empty, and moves those from there on up. The very last must be empty.
    pub(super) fn insert_param(&mut self, index: u32) {
        let mut first_far = Slot::default();
        if let Seat::Near(position) = Seat::of(Place::Param(index)) {
            self.near[position..].rotate_right(1);
            first_far = mem::take(&mut self.near[position]);
        }
        if self.has_far() || first_far.interned().is_none_or(|set| !set.is_empty()) {
            let (far, param) = (self.far_edits().settled(), index.max(NEAR_PARAMS));
            far.pop_if(|(last, _)| *last == u32::MAX);
            let at = far.partition_point(|(before, _)| *before < param);
            far[at..].iter_mut().for_each(|(after, _)| *after += 1);
            far.insert(at, (param, first_far));
        }
    }

    /// Removes parameter `index`, and moves those after it down.
    pub(super) fn remove_param(&mut self, index: u32) {
        let mut first_far = Slot::default();
        if self.has_far() {
            let (far, param) = (self.far_edits().settled(), index.max(NEAR_PARAMS));
            let at = far.partition_point(|(before, _)| *before < param);
            if far.get(at).is_some_and(|(found, _)| *found == param) {
                (_, first_far) = far.remove(at);
            }
            far[at..].iter_mut().for_each(|(after, _)| *after -= 1);
        }
        if let Seat::Near(position) = Seat::of(Place::Param(index)) {
            self.near[position] = first_far;
            self.near[position..].rotate_left(1);
        }
    }

    /// Moves the parameters out, into a draft of their own.
    pub(super) fn take_params(&mut self) -> Draft<'a> {
        let mut near = <[Slot<'a>; NEAR_SLOTS]>::default();
        near[FIRST_PARAM..].swap_with_slice(&mut self.near[FIRST_PARAM..]);
        Draft { near, first_far: mem::take(&mut self.first_far), far_edits: self.far_edits.take() }
    }
}
