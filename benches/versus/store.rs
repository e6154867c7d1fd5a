//! What a row asks of a Rust contender, and how irattr answers.

use irattr::{Align, Attr, AttrBuilder, AttrList, AttrSet, Context, Kind, Place};

use crate::workload::{self, Site};

pub(crate) trait Store: Default + Sync {
    type List: Clone + Send + Sync;
    type Set<'a>: Copy;
    /// Buffers that building reuses.
    type Scratch: Default;

    fn build(&self, scratch: &mut Self::Scratch, site: &Site) -> Self::List;
    fn add(&self, list: &mut Self::List, place: Place, attr: Attr);
    fn add_three(&self, list: &mut Self::List, attrs: [(Place, Attr); 3]);
    fn remove(&self, list: &mut Self::List, place: Place, kind: Kind);

    fn has(list: &Self::List, place: Place, kind: Kind) -> bool;
    fn alignment(list: &Self::List, place: Place) -> Option<Align>;
    fn dereferenceable(list: &Self::List, place: Place) -> Option<u64>;
    fn has_string(list: &Self::List, key: &str) -> bool;
    fn set(list: &Self::List, place: Place) -> Self::Set<'_>;
    fn print<T>(set: Self::Set<'_>, read: impl FnOnce(&str) -> T) -> T;
    fn places(list: &Self::List) -> Vec<Place>;
}

impl Store for Context {
    type List = AttrList;
    type Set<'a> = &'a AttrSet;
    type Scratch = AttrBuilder;

    #[inline(always)]
    fn build(&self, builder: &mut AttrBuilder, site: &Site) -> AttrList {
        workload::build(self, builder, site)
    }

    #[inline(always)]
    fn add(&self, list: &mut AttrList, place: Place, attr: Attr) {
        list.add(self, place, attr);
    }

    #[inline(always)]
    fn add_three(&self, list: &mut AttrList, [a, b, c]: [(Place, Attr); 3]) {
        *list = list.edit(self).add(a.0, a.1).add(b.0, b.1).add(c.0, c.1).finish();
    }

    #[inline(always)]
    fn remove(&self, list: &mut AttrList, place: Place, kind: Kind) {
        list.remove(self, place, kind);
    }

    #[inline(always)]
    fn has(list: &AttrList, place: Place, kind: Kind) -> bool {
        list.has(place, kind)
    }

    #[inline(always)]
    fn alignment(list: &AttrList, place: Place) -> Option<Align> {
        list.alignment(place)
    }

    #[inline(always)]
    fn dereferenceable(list: &AttrList, place: Place) -> Option<u64> {
        list.get(place).dereferenceable()
    }

    #[inline(always)]
    fn has_string(list: &AttrList, key: &str) -> bool {
        list.has_string(Place::Function, key)
    }

    fn set(list: &AttrList, place: Place) -> &AttrSet {
        list.get(place)
    }

    #[inline(always)]
    fn print<T>(set: &AttrSet, read: impl FnOnce(&str) -> T) -> T {
        read(set.as_str())
    }

    fn places(list: &AttrList) -> Vec<Place> {
        list.iter().map(|(place, _)| place).collect()
    }
}
