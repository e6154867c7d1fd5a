//! Many edits that make one list.

use std::fmt;

use super::context::Context;
use super::draft::Draft;
use super::list::AttrList;
use super::pending::Pending;
use super::set::{AttrSet, Probe, SetId};
use super::set_edits::Change;
use super::set_table::IfAbsent;
use super::slots::Slots;
use super::unfinished::{Unfinished, is_unfinished};
use crate::attr::{Attr, Attrs, Kind, Place, Selection, Selector};

impl AttrList {
    /// Starts a batch of edits, which makes one new list instead of one per edit.
    #[inline]
    pub fn edit<'a>(&'a self, ctx: &'a Context) -> Editor<'a> {
        if self.is_foreign_to(ctx) {
            return Editor::of_foreign(ctx, self);
        }
        Editor { ctx, draft: Draft::new(self.contents().slots()), unfinished: None }
    }
}

/// A batch of edits to a list, from [`AttrList::edit`]. The methods are the list's own.
///
/// Nothing is interned until [`finish`](Self::finish), which adds at most one set for each place
/// that has changed, and one list.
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
    ctx: &'a Context,
    /// Each id is the context's, or one of `unfinished`.
    pub(super) draft: Draft<'a>,
    /// A set is never freed alone, so those that the context lacks wait here. A batch that only
    /// passes through sets that exist allocates nothing.
    pub(super) unfinished: Option<Box<Unfinished>>,
}

impl<'a> Editor<'a> {
    #[cold]
    fn of_foreign(ctx: &'a Context, list: &AttrList) -> Editor<'a> {
        let mut editor = Editor { ctx, draft: Draft::new(Slots::EMPTY), unfinished: None };
        list.iter().for_each(|(place, set)| _ = editor.set(place, set));
        editor
    }

    /// The attributes of `id`, whose strings may be out of date.
    pub(super) fn kinds_of(&self, id: SetId) -> &Attrs {
        match &self.unfinished {
            Some(unfinished) if is_unfinished(id) => unfinished.kinds(id),
            _ => self.ctx.sets().get(id),
        }
    }

    /// Puts `id` at `place`, and frees what stood there if no other place has it.
    pub(super) fn put(&mut self, place: Place, id: SetId) {
        if let Some(unfinished) = &mut self.unfinished {
            unfinished.retain(id);
            unfinished.release(self.draft.get(place));
        }
        self.draft.set(place, id);
    }

    /// The attributes at `place`, to change.
    fn pending(&mut self, place: Place) -> &mut Pending {
        let unfinished = self.unfinished.get_or_insert_default();
        let (id, pending) = unfinished.make_mut(self.draft.get(place), self.ctx.sets());
        self.draft.set(place, id);
        pending
    }

    #[inline(always)]
    fn change(&mut self, place: Place, change: Change) {
        match self.ctx.sets().recall(self.draft.get(place), change) {
            Some(id) => self.draft.set(place, id),
            None => self.change_slowly(place, change),
        }
    }

    #[inline(never)]
    fn change_slowly(&mut self, place: Place, change: Change) {
        let from = self.draft.get(place);
        if !is_unfinished(from)
            && let Some(id) = self.ctx.sets().apply(from, change, IfAbsent::GiveUp)
        {
            self.draft.set(place, id);
        } else {
            self.pending(place).change(change);
        }
    }

    /// Returns the attributes at `place` after the edits so far.
    pub fn get(&self, place: Place) -> &Attrs {
        let id = self.draft.get(place);
        match &self.unfinished {
            Some(unfinished) if is_unfinished(id) => unfinished.attrs(id),
            _ => self.ctx.sets().get(id),
        }
    }

    /// Returns the first place that has `kind` after the edits so far, if any has.
    pub fn find(&self, kind: Kind) -> Option<Place> {
        self.draft.find(|id| self.kinds_of(id).has(kind))
    }

    /// Adds `attr` at `place`.
    #[inline(always)]
    pub fn add(&mut self, place: Place, attr: Attr) -> &mut Self {
        match attr.into_scalar() {
            Ok((kind, int)) => self.change(place, Change::Add(kind, int)),
            Err(attr) => self.pending(place).add(attr),
        }
        self
    }

    /// Adds every attribute of `attrs` at `place`.
    pub fn add_all(&mut self, place: Place, attrs: &Attrs) -> &mut Self {
        if !attrs.is_empty() {
            self.pending(place).add_all(attrs);
        }
        self
    }

    /// Removes a kind, a string key, or all that a mask names, at `place`.
    #[inline]
    pub fn remove(&mut self, place: Place, what: impl Selector) -> &mut Self {
        match what.selection() {
            Selection::Kind(kind) => self.change(place, Change::Remove(kind)),
            what => self.remove_many(place, what),
        }
        self
    }

    fn remove_many(&mut self, place: Place, what: Selection<'_>) {
        let id = self.draft.get(place);
        if is_unfinished(id) || what.is_in(self.ctx.sets().get(id)) {
            self.pending(place).remove(what);
        }
    }

    /// Replaces all attributes at `place` with `set`.
    pub fn set(&mut self, place: Place, set: &AttrSet) -> &mut Self {
        let sets = self.ctx.sets();
        let id = match sets.own(set).or_else(|| sets.find(Probe::of_set(set), IfAbsent::GiveUp)) {
            Some(own) => own.id,
            None => self.unfinished.get_or_insert_default().copy_of(set),
        };
        self.put(place, id);
        self
    }

    /// Removes all attributes at `place`.
    pub fn clear(&mut self, place: Place) -> &mut Self {
        self.put(place, SetId::EMPTY);
        self
    }

    /// Replaces all attributes at `to` with those at `from`.
    pub fn copy(&mut self, from: Place, to: Place) -> &mut Self {
        self.put(to, self.draft.get(from));
        self
    }

    /// Adds every attribute of `other` at its place.
    pub fn merge(&mut self, other: &AttrList) -> &mut Self {
        other.iter().fold(self, |editor, (place, set)| match editor.draft.get(place) {
            SetId::EMPTY => editor.set(place, set),
            _ => editor.add_all(place, set),
        })
    }

    /// Returns the list with the edits so far. The editor can go on from there.
    #[inline]
    #[must_use = "the list that was edited is unchanged"]
    pub fn finish(&mut self) -> AttrList {
        if self.unfinished.is_some() {
            self.intern_sets();
        }
        AttrList::from_slots(self.ctx, self.draft.slots())
    }

    fn intern_sets(&mut self) {
        if let Some(mut unfinished) = self.unfinished.take() {
            self.draft.map_ids(|id| unfinished.intern(id, self.ctx.sets()));
        }
    }
}

/// Adds each attribute at its place.
impl Extend<(Place, Attr)> for Editor<'_> {
    fn extend<I: IntoIterator<Item = (Place, Attr)>>(&mut self, attrs: I) {
        attrs.into_iter().for_each(|(place, attr)| _ = self.add(place, attr));
    }
}

impl fmt::Debug for Editor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").finish_non_exhaustive()
    }
}
