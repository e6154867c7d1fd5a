//! Changing a list, one edit at a time.

use super::editor::Editor;
use crate::attr::{Attr, Attrs, Place, Selection, Selector};
use crate::store::lists::{AttrList, Context, Seat};
use crate::store::sets::AttrSet;

/// Single edits. Each points this handle at a list of `ctx`, importing what came from another.
///
/// Each result is a whole list. For many edits to one list, use [`edit`](Self::edit).
impl AttrList {
    /// The near slot of `place`, if the edit is of the usual sort: no import and no search.
    #[inline(always)]
    fn usual_slot(&self, ctx: &Context, place: Place) -> Option<(usize, &AttrSet)> {
        match Seat::of(place) {
            Seat::Near(position) if !self.is_foreign_to(ctx) => {
                Some((position, &self.contents().near[position]))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn with_editor(&mut self, ctx: &Context, edit: impl FnOnce(&mut Editor<'_>)) {
        let mut editor = self.edit(ctx);
        edit(&mut editor);
        *self = editor.finish();
    }

    /// Adds `attr` at `place`, replacing the value of its kind or key if that is present.
    #[inline(always)]
    pub fn add(&mut self, ctx: &Context, place: Place, attr: Attr) {
        match self.usual_slot(ctx, place) {
            Some((position, old)) => self.put(ctx, position, &ctx.sets().with(old, attr)),
            None => self.with_editor(ctx, |editor| _ = editor.add(place, attr)),
        }
    }

    /// Adds every attribute of `attrs` at `place`.
    pub fn add_all(&mut self, ctx: &Context, place: Place, attrs: &Attrs) {
        match self.usual_slot(ctx, place) {
            Some((position, old)) => {
                self.put(ctx, position, &ctx.intern(&old.union(attrs)));
            }
            None => self.with_editor(ctx, |editor| _ = editor.add_all(place, attrs)),
        }
    }

    /// Removes a [`Kind`](crate::Kind), a string key, or all that an
    /// [`AttrMask`](crate::AttrMask) names, at `place`.
    #[inline(always)]
    pub fn remove(&mut self, ctx: &Context, place: Place, what: impl Selector) {
        match self.usual_slot(ctx, place) {
            // Nine in ten of an optimiser's removals find nothing.
            Some((_, old)) if matches!(what.selection(), Selection::Kind(kind) if !old.has(kind)) =>
                {}
            Some((position, old)) => {
                self.put(ctx, position, &ctx.sets().without(old, what.selection()));
            }
            None => self.with_editor(ctx, |editor| _ = editor.remove(place, what)),
        }
    }

    /// Replaces all attributes at `place` with `set`.
    #[inline]
    pub fn set(&mut self, ctx: &Context, place: Place, set: impl AsRef<AttrSet>) {
        match self.usual_slot(ctx, place) {
            Some((position, _)) => self.put(ctx, position, &ctx.sets().adopt(set.as_ref())),
            None => self.with_editor(ctx, |editor| _ = editor.set(place, set)),
        }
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
        *self = self.edit(ctx).merge(other).finish();
    }
}
