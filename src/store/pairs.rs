//! Two lists compared and merged by the ids in their slots, without visiting the sets they share.

use super::context::Context;
use super::list::AttrList;
use super::set::{AttrSet, Probe, SetId};
use super::slots::{NEAR_SLOTS, Near, Slots, near_place};
use crate::attr::{Place, Scalars};

/// Two lists of one context that have only near slots, as nearly all do.
pub(crate) struct NearPair<'a> {
    ctx: &'a Context,
    sides: [&'a Near; 2],
}

/// The positions for which `is_wanted` holds. They are found without a branch, since which slots
/// differ cannot be predicted.
#[inline]
fn positions(is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
    let mut left = (0..NEAR_SLOTS).fold(0u32, |bits, n| bits | u32::from(is_wanted(n)) << n);
    std::iter::from_fn(move || {
        let lowest = (left != 0).then(|| left.trailing_zeros() as usize);
        left &= left.wrapping_sub(1);
        lowest
    })
}

impl<'a> NearPair<'a> {
    #[inline]
    pub(crate) fn new(ctx: &'a Context, a: &'a AttrList, b: &'a AttrList) -> Option<NearPair<'a>> {
        let near = |list: &'a AttrList| {
            let slots = list.contents().slots();
            (slots.far.is_empty() && !list.is_foreign_to(ctx)).then_some(slots.near)
        };
        Some(NearPair { ctx, sides: [near(a)?, near(b)?] })
    }

    #[inline]
    fn sets(&self, position: usize) -> [&'a AttrSet; 2] {
        let [a, b] = self.sides;
        [self.ctx.sets().get(a.0[position]), self.ctx.sets().get(b.0[position])]
    }

    /// The places at which the lists differ, in order, with the set of each.
    #[inline]
    pub(crate) fn differences(&self) -> impl Iterator<Item = (Place, [&'a AttrSet; 2])> {
        let [a, b] = self.sides;
        positions(|n| a.0[n] != b.0[n]).map(|n| (near_place(n), self.sets(n)))
    }

    /// The list that has a set only where both have one: the same, or else what `merge` makes of
    /// the two, which must belong to the context.
    #[inline]
    pub(crate) fn merge_common(&self, merge: impl Fn([&'a AttrSet; 2]) -> &'a AttrSet) -> AttrList {
        let [a, b] = self.sides.map(|near| &near.0);
        let mut near =
            Near(std::array::from_fn(|n| if a[n] == b[n] { a[n] } else { SetId::EMPTY }));
        for n in positions(|n| (a[n] != b[n]) & (a[n] != SetId::EMPTY) & (b[n] != SetId::EMPTY)) {
            near = near.with(n, merge(self.sets(n)).id);
        }
        AttrList::from_slots(self.ctx, Slots { near: &near, far: &[] })
    }
}

impl Context {
    /// The set that has `scalars`, and the types, ranges and strings of `base` without a copy.
    #[inline]
    pub(crate) fn intern_with_scalars(&self, base: &AttrSet, scalars: &Scalars) -> &AttrSet {
        self.sets().find_or_insert(Probe::of_set(base).with_scalars(scalars))
    }
}
