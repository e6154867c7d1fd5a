//! What several files of tests share.

use fastrand::Rng;
use irattr::text::Parser;
use irattr::{AttrBuilder, AttrList, Context, OnUnknown, Place, Route};

pub(crate) const ARG: Place = Place::Param(0);

#[track_caller]
pub(crate) fn attrs(text: &str) -> AttrBuilder {
    let with_unknown =
        |place| Parser::new(place).route(Route::new().on_unknown(OnUnknown::Keep)).parse(text);
    text.parse().or_else(|_| with_unknown(ARG)).or_else(|_| with_unknown(Place::Function)).unwrap()
}

#[track_caller]
pub(crate) fn list(ctx: &Context, sets: &[(Place, &str)]) -> AttrList {
    AttrList::from_sets(ctx, sets.iter().map(|(place, text)| (*place, ctx.intern(&attrs(text)))))
}

pub(crate) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}
