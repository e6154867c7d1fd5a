//! Short ways to write the library's values.

use fastrand::Rng;
use irattr::{AttrBuilder, AttrList, Context, Place, Release};

pub(crate) const ARG: Place = Place::Param(0);

#[track_caller]
pub(crate) fn attrs(text: &str) -> AttrBuilder {
    text.parse().unwrap()
}

#[track_caller]
pub(crate) fn list(ctx: &Context, sets: &[(Place, &str)]) -> AttrList {
    AttrList::from_sets(ctx, sets.iter().map(|(place, text)| (*place, ctx.intern(&attrs(text)))))
}

pub(crate) fn release(major: u32) -> Release {
    Release::new(major).unwrap()
}

pub(crate) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}
