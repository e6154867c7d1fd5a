//! Making a list from its sets.

use super::editor::Editor;
use crate::attr::Place;
use crate::store::lists::{AttrList, Context, NEAR_SLOTS, Seat, Slots, near_place};
use crate::store::sets::{AttrSet, NO_ATTRS};

impl AttrList {
    /// Returns the list that has each set at its place.
    ///
    /// The pairs may come in any order, and their sets from any context, as handles or references.
    /// Sets for one place are merged, and a later value wins.
    #[inline]
    #[must_use]
    pub fn from_sets<S: AsRef<AttrSet>>(
        ctx: &Context,
        sets: impl IntoIterator<Item = (Place, S)>,
    ) -> AttrList {
        let mut near: [Option<S>; NEAR_SLOTS] = [const { None }; NEAR_SLOTS];
        let mut sets = sets.into_iter();
        while let Some((place, set)) = sets.next() {
            match Seat::of(place) {
                Seat::Near(position)
                    if near[position].is_none() && ctx.sets().owns(set.as_ref()) =>
                {
                    near[position] = Some(set);
                }
                _ => {
                    let places = (0..).map(near_place);
                    let earlier = places.zip(near).filter_map(|(place, set)| Some((place, set?)));
                    return Editor::of_sets(ctx, earlier.chain([(place, set)]).chain(sets))
                        .finish();
                }
            }
        }
        let near = core::array::from_fn(|n| near[n].as_ref().map_or(&NO_ATTRS, S::as_ref));
        AttrList::from_slots(ctx, Slots { near, far: &[] })
    }
}
