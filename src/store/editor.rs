//! Changing a list, one edit at a time or many at once.

use std::collections::BTreeMap;
use std::fmt;

use super::list::merge_in;
use super::set_table::Fetched;
use super::slots::Draft;
use super::{AttrList, AttrSet, Context};
use crate::attr::{Attr, AttrBuilder, Attrs, Place, Selection, Selector};

/// Single edits. Each points this handle at a list of `ctx`, importing what came from another.
impl AttrList {
    /// Starts a batch of edits, which makes one new list instead of one per edit.
    #[inline]
    pub fn edit<'a>(&'a self, ctx: &'a Context) -> Editor<'a> {
        let draft = if self.is_foreign_to(ctx) { imported_draft(ctx, self) } else { self.draft() };
        Editor { ctx, draft, unfinished: None }
    }

    #[inline]
    fn change<'c>(
        &mut self,
        ctx: &'c Context,
        place: Place,
        change: impl FnOnce(Fetched<'c>) -> &'c AttrSet,
    ) {
        if self.is_foreign_to(ctx) {
            *self = ctx.import(self);
        }
        let old = ctx.sets().fetch(self.slot(place).id());
        let new = change(old);
        if !std::ptr::eq(old.set, new) {
            let mut draft = self.draft();
            draft.replace(place, old.set.hash, new);
            *self = AttrList::from_draft(ctx, &draft);
        }
    }

    /// Adds `attr` at `place`, replacing the value of its kind or key if that is present.
    #[inline]
    pub fn add(&mut self, ctx: &Context, place: Place, attr: Attr) {
        self.change(ctx, place, |old| ctx.sets().with(old, attr));
    }

    /// Adds every attribute of `attrs` at `place`.
    pub fn add_all(&mut self, ctx: &Context, place: Place, attrs: &Attrs) {
        self.change(ctx, place, |old| ctx.intern(&old.set.union(attrs)));
    }

    /// Removes a [`Kind`](crate::Kind), a string key, or all that an
    /// [`AttrMask`](crate::AttrMask) names, at `place`.
    #[inline]
    pub fn remove(&mut self, ctx: &Context, place: Place, what: impl Selector) {
        self.change(ctx, place, |old| ctx.sets().without(old, what.selection()));
    }

    /// Replaces all attributes at `place` with `set`.
    #[inline]
    pub fn set(&mut self, ctx: &Context, place: Place, set: &AttrSet) {
        self.change(ctx, place, |_| ctx.sets().adopt(set));
    }

    /// Removes all attributes at `place`.
    pub fn clear(&mut self, ctx: &Context, place: Place) {
        *self = self.edit(ctx).clear(place).finish();
    }

    /// Replaces all attributes at `to` with those at `from`.
    pub fn copy(&mut self, ctx: &Context, from: Place, to: Place) {
        *self = self.edit(ctx).copy(from, to).finish();
    }

    /// Adds every attribute of `other` at its place. Where both have a value, `other`'s wins.
    pub fn merge(&mut self, ctx: &Context, other: &AttrList) {
        *self = AttrList::from_sets(ctx, self.iter().chain(other.iter()));
    }
}

#[cold]
fn imported_draft(ctx: &Context, list: &AttrList) -> Draft<'static> {
    let mut draft = Draft::empty();
    list.iter().for_each(|(place, set)| draft.replace(place, 0, ctx.sets().adopt(set)));
    draft
}

/// A batch of edits to a list, from [`AttrList::edit`]. The methods are the list's own.
///
/// ```
/// use irattr::{Attr, AttrList, Context, Place};
///
/// let ctx = Context::new();
/// let mut list = AttrList::new();
/// list = list.edit(&ctx).add(Place::Function, Attr::COLD).clear(Place::Return).finish();
///
/// let mut editor = list.edit(&ctx);
/// for n in 0..100 {
///     editor.add(Place::Param(n), Attr::NO_UNDEF);
/// }
/// assert_eq!(editor.finish().len(), 101);
/// ```
#[derive(Clone)]
#[must_use = "nothing changes until `finish` returns the new list"]
pub struct Editor<'a> {
    pub(super) ctx: &'a Context,
    pub(super) draft: Draft<'a>,
    /// Sets are never freed alone, so places whose strings or types change are interned once, at
    /// the end. In a long list, so is every place. These override the draft.
    #[expect(clippy::box_collection, reason = "`None` is cheaper to make and drop than a map")]
    unfinished: Option<Box<BTreeMap<Place, AttrBuilder>>>,
}

impl<'a> Editor<'a> {
    /// The set that the draft has at `place`.
    #[inline]
    pub(super) fn interned(&self, place: Place) -> Fetched<'a> {
        self.ctx.sets().fetch(self.draft.slots().get(place).id())
    }

    #[inline]
    fn change(&mut self, place: Place, change: impl FnOnce(Fetched<'a>) -> &'a AttrSet) {
        let old = self.interned(place);
        let new = change(old);
        if self.draft.is_long() {
            self.defer(place, new);
        } else {
            self.draft.replace(place, old.set.hash, new);
        }
    }

    #[cold]
    fn defer(&mut self, place: Place, set: &AttrSet) {
        self.unfinished.get_or_insert_default().insert(place, set.to_builder());
    }

    #[inline]
    fn unfinished_at(&self, place: Place) -> Option<&AttrBuilder> {
        self.unfinished.as_ref()?.get(&place)
    }

    fn builder(&mut self, place: Place) -> &mut AttrBuilder {
        let set = self.interned(place).set;
        self.unfinished.get_or_insert_default().entry(place).or_insert_with(|| set.to_builder())
    }

    /// Brings the draft up to date.
    #[inline]
    pub(super) fn settle(&mut self) {
        if let Some(unfinished) = self.unfinished.take() {
            self.intern_all(*unfinished);
        }
    }

    fn intern_all(&mut self, builders: BTreeMap<Place, AttrBuilder>) {
        let kept = self.draft.slots().iter().filter(|(place, _)| !builders.contains_key(place));
        let changed = builders.iter().map(|(place, attrs)| (*place, self.ctx.intern(attrs)));
        self.draft = merge_in(self.ctx, kept, changed.collect());
    }

    /// Returns the attributes at `place` after the edits so far.
    pub fn get(&self, place: Place) -> &Attrs {
        self.unfinished_at(place).map_or(&**self.interned(place).set, |builder| builder)
    }

    /// Adds `attr` at `place`.
    #[inline]
    pub fn add(&mut self, place: Place, attr: Attr) -> &mut Self {
        let sets = self.ctx.sets();
        if attr.int().is_some() && self.unfinished_at(place).is_none() {
            self.change(place, |old| sets.with(old, attr));
        } else {
            self.builder(place).add(attr);
        }
        self
    }

    /// Adds every attribute of `attrs` at `place`.
    pub fn add_all(&mut self, place: Place, attrs: &Attrs) -> &mut Self {
        self.builder(place).add_all(attrs);
        self
    }

    /// Removes a kind, a string key, or all that a mask names, at `place`.
    #[inline]
    pub fn remove(&mut self, place: Place, what: impl Selector) -> &mut Self {
        let (sets, what) = (self.ctx.sets(), what.selection());
        if matches!(what, Selection::Kind(_)) && self.unfinished_at(place).is_none() {
            self.change(place, |old| sets.without(old, what));
        } else if what.is_in(self.get(place)) {
            self.builder(place).remove_selection(what);
        }
        self
    }

    /// Replaces all attributes at `place` with `set`.
    pub fn set(&mut self, place: Place, set: &AttrSet) -> &mut Self {
        if let Some(unfinished) = &mut self.unfinished {
            unfinished.remove(&place);
        }
        let sets = self.ctx.sets();
        self.change(place, |_| sets.adopt(set));
        self
    }

    /// Removes all attributes at `place`.
    pub fn clear(&mut self, place: Place) -> &mut Self {
        self.set(place, self.ctx.intern(&Attrs::EMPTY))
    }

    /// Replaces all attributes at `to` with those at `from`.
    pub fn copy(&mut self, from: Place, to: Place) -> &mut Self {
        self.set(to, self.ctx.intern(self.get(from)))
    }

    /// Adds every attribute of `other` at its place.
    pub fn merge(&mut self, other: &AttrList) -> &mut Self {
        other.iter().fold(self, |editor, (place, set)| editor.add_all(place, set))
    }

    /// Returns the list with the edits so far. The editor can go on from there.
    #[inline]
    #[must_use = "the list that was edited is unchanged"]
    pub fn finish(&mut self) -> AttrList {
        self.settle();
        AttrList::from_draft(self.ctx, &self.draft)
    }
}

impl fmt::Debug for Editor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").finish_non_exhaustive()
    }
}
