//! Walking two lists side by side.

use crate::{AttrList, AttrSet, Place};

/// The places at which either list has attributes, in order, with the set of each.
#[inline]
pub(crate) fn side_by_side<'a>(
    a: &'a AttrList,
    b: &'a AttrList,
) -> impl Iterator<Item = (Place, [&'a AttrSet; 2])> {
    let (mut ours, mut theirs) = (a.iter().peekable(), b.iter().peekable());
    core::iter::from_fn(move || {
        let place = ours.peek().into_iter().chain(theirs.peek()).map(|(place, _)| *place).min()?;
        let sets = [(&mut ours, a), (&mut theirs, b)].map(|(rest, list)| {
            rest.next_if(|(at, _)| *at == place).map_or_else(|| list.get(place), |(_, set)| set)
        });
        Some((place, sets))
    })
}
