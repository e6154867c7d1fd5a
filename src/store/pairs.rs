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

/// A bit for each slot that is wanted. Which are cannot be predicted, so there is no branch.
#[inline(always)]
fn mask(is_wanted: impl Fn(usize) -> bool) -> u32 {
    (0..NEAR_SLOTS).fold(0, |bits, n| bits | u32::from(is_wanted(n)) << n)
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
fn positions(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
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

    #[inline(always)]
    fn sets(&self, position: usize) -> [&'a AttrSet; 2] {
        let [a, b] = self.sides;
        [self.ctx.sets().get(a.0[position]), self.ctx.sets().get(b.0[position])]
    }

    /// The list that has a set only where both have one: the same, or else what `merge` makes of
    /// the two, which must belong to the context. First, `check` sees every difference in order.
    #[inline(always)]
    pub(crate) fn merge_common<E>(
        &self,
        mut check: impl FnMut([&'a AttrSet; 2]) -> Result<(), E>,
        merge: impl Fn([&'a AttrSet; 2]) -> &'a AttrSet,
    ) -> Result<AttrList, (Place, [&'a AttrSet; 2], E)> {
        let [a, b] = [&self.sides[0].0, &self.sides[1].0];
        let differing = mask(|n| a[n] != b[n]);
        for n in positions(differing) {
            let sets = self.sets(n);
            check(sets).map_err(|why| (near_place(n), sets, why))?;
        }
        let mut near =
            Near(std::array::from_fn(|n| if a[n] == b[n] { a[n] } else { SetId::EMPTY }));
        for n in positions(differing & mask(|n| (a[n] != SetId::EMPTY) & (b[n] != SetId::EMPTY))) {
            near.0[n] = merge(self.sets(n)).id;
        }
        Ok(AttrList::from_slots(self.ctx, Slots { near: &near, far: &[] }))
    }
}

impl Context {
    /// The set that has `scalars`, and the types, ranges and strings of `base` without a copy.
    #[inline]
    pub(crate) fn intern_with_scalars(&self, base: &AttrSet, scalars: &Scalars) -> &AttrSet {
        self.sets().find_or_insert(Probe::of_set(base).with_scalars(scalars))
    }
}
