//! What an edit does to one list.

use std::collections::BTreeSet;

use crate::{AttrBuilder, AttrList, Context, Place};

pub(super) enum Step<'a> {
    /// Without a place, it acts on all.
    Remove(Option<Place>, Box<dyn Fn(&mut AttrBuilder) + Send + Sync + 'a>),
    Add(Place, Box<AttrBuilder>),
}

impl Step<'_> {
    pub(super) fn place(&self) -> Option<Place> {
        match self {
            Step::Remove(place, _) => *place,
            Step::Add(place, _) => Some(*place),
        }
    }
}

pub(super) fn apply(steps: &[Step<'_>], ctx: &Context, list: &AttrList) -> AttrList {
    let used = list.iter().map(|(place, _)| place);
    let places: BTreeSet<_> = used.chain(steps.iter().filter_map(Step::place)).collect();
    let edited = places.into_iter().map(|place| {
        let mut attrs = list.get(place).to_builder();
        for step in steps.iter().filter(|step| step.place().is_none_or(|own| own == place)) {
            match step {
                Step::Remove(_, remove) => remove(&mut attrs),
                Step::Add(_, added) => _ = attrs.add_all(added),
            }
        }
        (place, ctx.intern(&attrs))
    });
    AttrList::from_sets(ctx, edited)
}
