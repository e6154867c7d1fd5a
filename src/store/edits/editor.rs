//! Many edits that make one list.

use alloc::borrow::Cow;
use core::fmt;

use super::draft::Draft;
use super::pending::Pending;
use super::slot::Slot;
use crate::attr::{Attr, Attrs, Kind, Place, Selection, Selector};
use crate::store::lists::{AttrList, Context};
use crate::store::sets::{AttrSet, Change};

impl AttrList {
    /// Starts a batch of edits, which makes one new list instead of one per edit.
    #[inline]
    pub fn edit<'a>(&'a self, ctx: &'a Context) -> Editor<'a> {
        if self.is_foreign_to(ctx) {
            return Editor::of_sets(ctx, self);
        }
        Editor { ctx, draft: Draft::new(self) }
    }
}

/// A batch of edits to a list, from [`AttrList::edit`]. The methods are the list's own.
///
/// The list itself never changes: [`finish`](Self::finish) returns the new one. So the compiler
/// warns of a chain that ends before it. Where the editor is finished later, write `_ =`.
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
///     _ = editor.add(Place::Param(n), Attr::NO_UNDEF);
/// }
/// assert_eq!(editor.finish().len(), 101);
/// ```
///
/// ```compile_fail
/// #![deny(unused_must_use)]
/// use irattr::{Attr, AttrList, Context, Place};
///
/// let (ctx, list) = (Context::new(), AttrList::new());
/// list.edit(&ctx).add(Place::Function, Attr::COLD);
/// ```
#[derive(Clone)]
#[must_use = "nothing changes until `finish` returns the new list"]
pub struct Editor<'a> {
    pub(super) ctx: &'a Context,
    pub(super) draft: Draft<'a>,
}

impl<'a> Editor<'a> {
    /// Starts from `sets`, which may come in any order and from any context.
    #[inline(never)]
    pub(super) fn of_sets<S: AsRef<AttrSet>>(
        ctx: &'a Context,
        sets: impl IntoIterator<Item = (Place, S)>,
    ) -> Editor<'a> {
        static EMPTY: AttrList = AttrList::new();
        let mut editor = Editor { ctx, draft: Draft::new(&EMPTY) };
        sets.into_iter().for_each(|(place, set)| editor.merge_set(place, set.as_ref()));
        editor
    }

    fn merge_set(&mut self, place: Place, set: &AttrSet) {
        _ = match self.draft.interned(place) {
            Some(old) if old.is_empty() => self.set(place, set),
            _ => self.add_all(place, set),
        };
    }

    fn pending(&mut self, place: Place) -> &mut Pending {
        self.draft.slot_mut(place).pending()
    }

    /// A batch that only passes through sets that exist allocates nothing.
    #[inline(always)]
    fn change(&mut self, place: Place, change: Change) {
        let (sets, slot) = (self.ctx.sets(), self.draft.slot_mut(place));
        if let Slot::Interned(Cow::Borrowed(from)) = slot
            && let Some(to) = sets.recall(from, change)
        {
            *from = to;
        } else {
            slot.change(change, sets);
        }
    }

    /// Returns the attributes at `place` after the edits so far.
    pub fn get(&self, place: Place) -> &Attrs {
        self.draft.attrs(place)
    }

    /// Returns the first place that has `kind` after the edits so far, if any has.
    pub fn find(&self, kind: Kind) -> Option<Place> {
        self.draft.find(kind)
    }

    /// Adds `attr` at `place`.
    #[inline(always)]
    #[must_use = "nothing changes until `finish` returns the new list"]
    pub fn add(&mut self, place: Place, attr: Attr) -> &mut Self {
        match attr.into_scalar() {
            Ok((kind, int)) => self.change(place, Change::Add(kind, int)),
            Err(attr) => self.pending(place).add(attr),
        }
        self
    }

    /// Adds every attribute of `attrs` at `place`.
    #[must_use = "nothing changes until `finish` returns the new list"]
    pub fn add_all(&mut self, place: Place, attrs: &Attrs) -> &mut Self {
        if !attrs.is_empty() {
            self.pending(place).add_all(attrs);
        }
        self
    }

    /// Removes a kind, a string key, or all that a mask names, at `place`.
    #[inline]
    #[must_use = "nothing changes until `finish` returns the new list"]
    pub fn remove(&mut self, place: Place, what: impl Selector) -> &mut Self {
        match what.selection() {
            Selection::Kind(kind) => self.change(place, Change::Remove(kind)),
            what => self.remove_many(place, what),
        }
        self
    }

    fn remove_many(&mut self, place: Place, what: Selection<'_>) {
        if self.draft.interned(place).is_none_or(|set| what.is_in(set)) {
            self.pending(place).remove(what);
        }
    }

    /// Replaces all attributes at `place` with `set`.
    #[must_use = "nothing changes until `finish` returns the new list"]
    pub fn set(&mut self, place: Place, set: impl AsRef<AttrSet>) -> &mut Self {
        let own = self.ctx.sets().adopt(set.as_ref()).into_owned();
        *self.draft.slot_mut(place) = Slot::Interned(Cow::Owned(own));
        self
    }

    /// Removes all attributes at `place`.
    #[must_use = "nothing changes until `finish` returns the new list"]
    pub fn clear(&mut self, place: Place) -> &mut Self {
        *self.draft.slot_mut(place) = Slot::default();
        self
    }

    /// Replaces all attributes at `to` with those at `from`.
    #[must_use = "nothing changes until `finish` returns the new list"]
    pub fn copy(&mut self, from: Place, to: Place) -> &mut Self {
        *self.draft.slot_mut(to) = self.draft.share(from, self.ctx.sets());
        self
    }

    /// Adds every attribute of `other` at its place.
    #[must_use = "nothing changes until `finish` returns the new list"]
    pub fn merge(&mut self, other: &AttrList) -> &mut Self {
        other.iter().for_each(|(place, set)| self.merge_set(place, set));
        self
    }

    /// Returns the list with the edits so far. The editor can go on from there.
    #[inline]
    #[must_use = "the list that was edited is unchanged"]
    pub fn finish(&mut self) -> AttrList {
        self.draft.intern(self.ctx)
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
