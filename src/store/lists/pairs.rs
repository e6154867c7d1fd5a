//! Two lists compared and merged slot by slot, without visiting the sets that they share.

use alloc::borrow::Cow;

use super::context::Context;
use super::list::AttrList;
use super::slots::{NEAR_SLOTS, Slots, near_mask, near_place};
use crate::attr::{Place, Scalars};
use crate::store::sets::{AttrSet, NO_ATTRS, Probe};

/// Two lists of one context that have only near slots, as nearly all do.
pub(crate) struct NearPair<'a> {
    ctx: &'a Context,
    sides: [&'a [AttrSet; NEAR_SLOTS]; 2],
    /// A bit for each slot in which they have different sets.
    differing: u8,
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
fn positions(mut bits: u8) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl<'a> NearPair<'a> {
    #[inline]
    pub(crate) fn new(ctx: &'a Context, a: &'a AttrList, b: &'a AttrList) -> Option<NearPair<'a>> {
        let near = |list: &'a AttrList| {
            let contents = list.contents();
            (contents.far().is_empty() && !list.is_foreign_to(ctx)).then_some(&contents.near)
        };
        let sides @ [a, b] = [near(a)?, near(b)?];
        Some(NearPair { ctx, sides, differing: near_mask(|n| !AttrSet::ptr_eq(&a[n], &b[n])) })
    }

    /// The places at which the lists differ, in order, with the set of each.
    #[inline(always)]
    pub(crate) fn differences(&self) -> impl Iterator<Item = (Place, [&'a AttrSet; 2])> {
        let [a, b] = self.sides;
        positions(self.differing).map(move |n| (near_place(n), [&a[n], &b[n]]))
    }

    /// The list that has a set only where both have one: the same, or else what `merge` makes of
    /// the two, which must belong to the context.
    #[inline(always)]
    pub(crate) fn merge_common(
        &self,
        merge: impl Fn([&'a AttrSet; 2]) -> Cow<'a, AttrSet>,
    ) -> AttrList {
        let [a, b] = self.sides;
        let shared = |n: usize| if self.differing & 1 << n == 0 { &a[n] } else { &NO_ATTRS };
        let mut merged: [Cow<'_, AttrSet>; NEAR_SLOTS] =
            core::array::from_fn(|n| Cow::Borrowed(shared(n)));
        for n in positions(self.differing & near_mask(|n| !a[n].is_empty() & !b[n].is_empty())) {
            merged[n] = merge([&a[n], &b[n]]);
        }
        AttrList::from_slots(
            self.ctx,
            Slots { near: merged.each_ref().map(|set| &**set), far: &[] },
        )
    }
}

impl Context {
    /// The set that has `scalars`, and the types, ranges and strings of `base` without a copy.
    #[inline]
    pub(crate) fn intern_with_scalars(
        &self,
        base: &AttrSet,
        scalars: &Scalars,
    ) -> Cow<'_, AttrSet> {
        self.sets().intern(Probe::of_set(base).with_scalars(scalars))
    }
}
