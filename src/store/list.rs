//! The handle to a list: building, querying and comparing.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::FusedIterator;
use std::sync::Arc;

use super::contents::Contents;
use super::context::{Context, Node};
use super::draft::Draft;
use super::hooks::visible;
use super::list_table;
use super::set::{AttrSet, NO_ATTRS, SetId};
use super::slots::{InUse, Slots};
use crate::attr::{Align, AttrBuilder, Kind, Place};

/// The attributes of a function or call: a set for each [`Place`].
///
/// A handle is one pointer. Equal lists of one context share an allocation, which is freed with
/// its last handle; the empty list has none. A handle is a value: an edit points it at another
/// list and never changes what other handles see. It may go to any thread and outlive its
/// [`Context`].
///
/// `==` and `Hash` go by contents, so they also hold between contexts; within one, `==` compares
/// pointers. Neither ever changes for a given list, which makes it a sound map key, although
/// clippy's `mutable_key_type` sees the context's locks and warns. To silence that, put
/// `ignore-interior-mutability = ["irattr::AttrList", "irattr::AttrSet", ".."]` in `clippy.toml`.
///
/// ```
/// use irattr::{Attr, AttrList, Context, Kind, Place};
///
/// let ctx = Context::new();
/// let mut list = AttrList::new();
/// list.add(&ctx, Place::Param(2), Attr::RETURNED);
/// let before = list.clone();
///
/// list.remove_param(&ctx, 0);
/// assert_eq!(list.find(Kind::RETURNED), Some(Place::Param(1)));
/// assert!(before.has(Place::Param(2), Kind::RETURNED));
/// ```
#[derive(Clone, Default)]
pub struct AttrList(Option<Arc<Node>>);

impl AttrList {
    /// Returns the empty list, which belongs to no context.
    pub const fn new() -> AttrList {
        AttrList(None)
    }

    /// Returns the list that has each set at its place.
    ///
    /// The pairs may come in any order, and their sets from any context. Sets for one place are
    /// merged, and a later value wins.
    #[inline]
    pub fn from_sets<'s>(
        ctx: &Context,
        sets: impl IntoIterator<Item = (Place, &'s AttrSet)>,
    ) -> AttrList {
        let mut draft = Draft::new(Slots::EMPTY);
        let mut repeated = Vec::new();
        for (place, set) in sets {
            if draft.get(place) == SetId::EMPTY {
                draft.set(place, ctx.sets().adopt(set).id);
            } else {
                repeated.push((place, set));
            }
        }
        if !repeated.is_empty() {
            merge_in(ctx, &mut draft, repeated);
        }
        AttrList::from_slots(ctx, draft.slots())
    }

    pub(super) fn from_slots(ctx: &Context, slots: Slots<'_>) -> AttrList {
        AttrList(list_table::intern(ctx, slots))
    }

    /// Becomes the list with `id` at a near `position`. This list must not be another context's.
    pub(super) fn put(&mut self, ctx: &Context, position: usize, id: SetId) {
        let Slots { near, far } = self.contents().slots();
        if near.0[position] == id {
            return;
        }
        // The usual case gets a lookup of its own, without the loops over far slots.
        *self = match far {
            [] => AttrList(list_table::intern(ctx, Slots { near: &near.with(position, id), far })),
            _ => AttrList::from_slots(ctx, Slots { near: &near.with(position, id), far }),
        };
    }

    #[inline]
    pub(super) fn contents(&self) -> &Contents {
        // Choosing between two addresses needs no branch, and empty lists come unpredictably.
        self.0.as_ref().map_or(Contents::EMPTY, |node| &node.contents)
    }

    #[inline]
    fn contents_hash(&self) -> u64 {
        self.0.as_ref().map_or(0, |node| node.contents.hash(node.context.sets()))
    }

    #[inline]
    fn set_of(&self, id: SetId) -> &AttrSet {
        self.context().map_or(&NO_ATTRS, |ctx| ctx.sets().get(id))
    }

    #[inline]
    pub(super) fn is_foreign_to(&self, ctx: &Context) -> bool {
        self.context().is_some_and(|own| !Context::ptr_eq(own, ctx))
    }

    /// Returns the context that holds the list's sets. The empty list has none.
    #[inline]
    pub fn context(&self) -> Option<&Context> {
        self.0.as_ref().map(|node| &node.context)
    }

    /// Returns the set at `place`, which may be empty.
    #[inline]
    pub fn get(&self, place: Place) -> &AttrSet {
        self.0.as_ref().map_or(&NO_ATTRS, |node| node.context.sets().get(node.contents.id(place)))
    }

    /// For the few questions that a summary leaves open, out of the way of the rest.
    #[cold]
    #[inline(never)]
    fn get_seldom(&self, place: Place) -> &AttrSet {
        self.get(place)
    }

    /// Returns whether the set at `place` has `kind`. It is faster than asking the set.
    #[inline(always)]
    pub fn has(&self, place: Place, kind: Kind) -> bool {
        let known = match place {
            Place::Function => self.contents().function.has(kind),
            _ => self.contents().value(place).and_then(|summary| summary.has(kind)),
        };
        known.unwrap_or_else(|| self.get_seldom(place).has(kind))
    }

    /// Returns whether the set at `place` has a string attribute with `key`. It is faster than
    /// asking the set.
    #[inline(always)]
    pub fn has_string(&self, place: Place, key: impl AsRef<[u8]>) -> bool {
        // Most calls have no string at all.
        (place != Place::Function || self.contents().function.has_strings())
            && self.get(place).has_string(key)
    }

    /// Returns the value of `align` at `place`. It is faster than asking the set.
    #[inline]
    pub fn alignment(&self, place: Place) -> Option<Align> {
        match self.contents().value(place) {
            Some(summary) => summary.align(),
            None => self.get_seldom(place).alignment(),
        }
    }

    /// Returns the first place that has `kind`, if any has.
    pub fn find(&self, kind: Kind) -> Option<Place> {
        self.iter().find(|(_, set)| set.has(kind)).map(|(place, _)| place)
    }

    /// Returns the places that have attributes, in order, with their sets.
    #[inline]
    pub fn iter(&self) -> ListIter<'_> {
        ListIter { list: self, slots: self.contents().slots().iter() }
    }

    /// Returns the number of places that have attributes.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Returns whether no place has an attribute.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Returns whether `a` and `b` share an allocation or are both empty. For two lists of one
    /// context, that is the same as `==`.
    #[inline]
    pub fn ptr_eq(a: &AttrList, b: &AttrList) -> bool {
        a.0.as_ref().map(Arc::as_ptr) == b.0.as_ref().map(Arc::as_ptr)
    }

    #[inline(never)]
    fn equals_foreign(&self, other: &AttrList) -> bool {
        visible(self.contents_hash()) == visible(other.contents_hash()) && self.iter().eq(other)
    }
}

/// Adds sets to places that already have one, with one sort and one new set for each place.
#[cold]
fn merge_in(ctx: &Context, draft: &mut Draft<'_>, mut later: Vec<(Place, &AttrSet)>) {
    later.sort_by_key(|(place, _)| *place);
    for run in later.chunk_by(|a, b| a.0 == b.0) {
        let (place, first) = (run[0].0, ctx.sets().get(draft.get(run[0].0)));
        let attrs = first.iter().chain(run.iter().flat_map(|(_, set)| set.iter()));
        draft.set(place, ctx.intern(&attrs.collect::<AttrBuilder>()).id);
    }
}

impl PartialEq for AttrList {
    #[inline]
    fn eq(&self, other: &AttrList) -> bool {
        AttrList::ptr_eq(self, other)
            || (other.context().is_some_and(|theirs| self.is_foreign_to(theirs))
                && self.equals_foreign(other))
    }
}

impl Eq for AttrList {}

/// Lists sort as the sequences of their places and sets do, the same in every context and process.
impl Ord for AttrList {
    fn cmp(&self, other: &AttrList) -> Ordering {
        if AttrList::ptr_eq(self, other) { Ordering::Equal } else { self.iter().cmp(other) }
    }
}

impl PartialOrd for AttrList {
    fn partial_cmp(&self, other: &AttrList) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for AttrList {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.contents_hash());
    }
}

impl fmt::Debug for AttrList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<'a> IntoIterator for &'a AttrList {
    type Item = (Place, &'a AttrSet);
    type IntoIter = ListIter<'a>;

    #[inline]
    fn into_iter(self) -> ListIter<'a> {
        self.iter()
    }
}

/// The places of a list that have attributes, with their sets. From [`AttrList::iter`].
#[derive(Clone)]
pub struct ListIter<'a> {
    list: &'a AttrList,
    slots: InUse<'a>,
}

impl<'a> Iterator for ListIter<'a> {
    type Item = (Place, &'a AttrSet);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.slots.next().map(|(place, id)| (place, self.list.set_of(id)))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.slots.size_hint()
    }
}

impl DoubleEndedIterator for ListIter<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.slots.next_back().map(|(place, id)| (place, self.list.set_of(id)))
    }
}

impl ExactSizeIterator for ListIter<'_> {}

impl FusedIterator for ListIter<'_> {}

impl fmt::Debug for ListIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
