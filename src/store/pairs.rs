//! Two lists compared and merged by the ids in their slots, without visiting the sets they share.

use super::context::Context;
use super::list::AttrList;
use super::set::{AttrSet, Probe, SetId};
use super::shortcuts::{Obstacle, Verdict};
use super::slots::{NEAR_SLOTS, Near, Slots, near_place};
use crate::attr::{Place, Scalars};

/// Two lists of one context that have only near slots, as nearly all do.
pub(crate) struct NearPair<'a> {
    ctx: &'a Context,
    sides: [&'a Near; 2],
}

/// Whether two sets can be merged.
pub(crate) struct Checked {
    pub(crate) outcome: Result<(), Obstacle>,
    /// The host compared two types. It may answer otherwise next time, so nothing is remembered.
    pub(crate) asked_host: bool,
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
    /// the two, which must belong to the context. First, every difference is checked in order.
    ///
    /// The context remembers the answers, since a program has few sets and so meets the same pairs
    /// again. `check` and `merge` must therefore be the same functions on every call.
    #[inline(always)]
    pub(crate) fn merge_common(
        &self,
        mut check: impl FnMut([&'a AttrSet; 2]) -> Checked,
        merge: impl Fn([&'a AttrSet; 2]) -> &'a AttrSet,
    ) -> Result<AttrList, (Place, [&'a AttrSet; 2], Obstacle)> {
        let [a, b] = [&self.sides[0].0, &self.sides[1].0];
        let memo = &self.ctx.sets().merges;
        let mut near =
            Near(std::array::from_fn(|n| if a[n] == b[n] { a[n] } else { SetId::EMPTY }));
        // A bit for each slot.
        let (mut to_merge, mut by_host) = (0, 0);
        for n in positions(mask(|n| a[n] != b[n])) {
            let ids = [a[n], b[n]];
            let verdict = memo.get(ids).unwrap_or_else(|| {
                let Checked { outcome, asked_host } = check(self.sets(n));
                let verdict = outcome.map_or_else(Verdict::Refused, |()| Verdict::Allowed);
                match asked_host {
                    true => by_host |= 1 << n,
                    false => memo.remember(ids, verdict),
                }
                verdict
            });
            match verdict {
                Verdict::Merged(id) => near.0[n] = id,
                Verdict::Allowed => to_merge |= 1 << n,
                Verdict::Refused(obstacle) => return Err((near_place(n), self.sets(n), obstacle)),
            }
        }
        for n in positions(to_merge) {
            let ids = [a[n], b[n]];
            if !ids.contains(&SetId::EMPTY) {
                near.0[n] = merge(self.sets(n)).id;
            }
            if by_host & 1 << n == 0 {
                memo.remember(ids, Verdict::Merged(near.0[n]));
            }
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
