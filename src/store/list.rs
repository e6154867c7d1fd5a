//! The handle to a list: building, querying and comparing.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::context::Context;
use super::hooks::visible;
use super::list_table;
use super::node::Node;
use super::set::{AttrSet, NO_ATTRS};
use super::slots::{Draft, Near, Slot, Slots};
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
        let mut draft = Draft::empty();
        let mut disordered = Vec::new();
        for (place, set) in sets {
            let set = ctx.sets().adopt(set);
            if draft.can_append(place) {
                draft.replace(place, 0, set);
            } else {
                disordered.push((place, set));
            }
        }
        if !disordered.is_empty() {
            draft = merge_in(ctx, draft.slots().iter(), disordered);
        }
        AttrList::from_draft(ctx, &draft)
    }

    #[inline]
    pub(super) fn from_draft(ctx: &Context, draft: &Draft<'_>) -> AttrList {
        AttrList(list_table::intern(ctx, draft))
    }

    /// A draft of this list, whose ids are those of its own context.
    #[inline]
    pub(super) fn draft(&self) -> Draft<'_> {
        Draft::new(self.contents_hash(), self.slots())
    }

    #[inline]
    fn contents_hash(&self) -> u64 {
        self.0.as_ref().map_or(0, |node| node.hash)
    }

    #[inline]
    fn slots(&self) -> Slots<'_> {
        self.0.as_ref().map_or(Slots::EMPTY, |node| node.slots())
    }

    #[inline]
    pub(super) fn slot(&self, place: Place) -> Slot {
        // Choosing between two addresses needs no branch, and empty lists come unpredictably.
        let near = self.0.as_ref().map_or(&Near::EMPTY, |node| &node.near);
        near.get(place).unwrap_or_else(|| self.slots().get(place))
    }

    #[inline]
    fn set_in(&self, slot: Slot) -> &AttrSet {
        self.0.as_ref().map_or(&NO_ATTRS, |node| node.set(slot))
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
        self.set_in(self.slot(place))
    }

    /// Returns whether the set at `place` has `kind`. It is faster than asking the set.
    #[inline(always)]
    pub fn has(&self, place: Place, kind: Kind) -> bool {
        if place == Place::Function {
            // As in `slot`. A constant word would be folded back into a branch.
            let word = self.0.as_ref().map_or(&NO_ATTRS.scalars().word, |node| &node.function);
            return word.has(kind);
        }
        let slot = self.slot(place);
        slot.summary().has(kind).unwrap_or_else(|| self.set_has(slot, kind))
    }

    #[inline(never)]
    fn set_has(&self, slot: Slot, kind: Kind) -> bool {
        self.set_in(slot).has(kind)
    }

    /// Returns the value of `align` at `place`. It is faster than asking the set.
    #[inline]
    pub fn alignment(&self, place: Place) -> Option<Align> {
        self.slot(place).summary().align()
    }

    /// Returns the first place that has `kind`, if any has.
    pub fn find(&self, kind: Kind) -> Option<Place> {
        self.iter().find(|(_, set)| set.has(kind)).map(|(place, _)| place)
    }

    /// Returns the places that have attributes, in order, with their sets.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Place, &AttrSet)> + Clone {
        self.slots().iter().map(|(place, slot)| (place, self.set_in(slot)))
    }

    /// Returns the number of places that have attributes.
    pub fn len(&self) -> usize {
        self.slots().len()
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
}

/// Drafts `earlier` and `later` with one sort. Sets that share a place are merged.
#[cold]
pub(super) fn merge_in<'c>(
    ctx: &'c Context,
    earlier: impl Iterator<Item = (Place, Slot)>,
    later: Vec<(Place, &'c AttrSet)>,
) -> Draft<'static> {
    let earlier = earlier.map(|(place, slot)| (place, ctx.sets().get(slot.id())));
    let mut sets: Vec<_> = earlier.chain(later).collect();
    sets.sort_by_key(|(place, _)| *place);

    let mut merged = Draft::empty();
    for run in sets.chunk_by(|a, b| a.0 == b.0) {
        let set = match run {
            [(_, only)] => only,
            _ => ctx.intern(&run.iter().flat_map(|(_, set)| set.iter()).collect::<AttrBuilder>()),
        };
        merged.replace(run[0].0, 0, set);
    }
    merged
}

impl PartialEq for AttrList {
    #[inline]
    fn eq(&self, other: &AttrList) -> bool {
        AttrList::ptr_eq(self, other)
            || (visible(self.contents_hash()) == visible(other.contents_hash())
                && other.context().is_some_and(|theirs| self.is_foreign_to(theirs))
                && self.iter().eq(other.iter()))
    }
}

impl Eq for AttrList {}

impl Hash for AttrList {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.contents_hash());
    }
}

impl fmt::Debug for AttrList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
