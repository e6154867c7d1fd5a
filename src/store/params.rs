//! Edits that follow a change of signature.

use super::slots::Draft;
use super::{AttrList, AttrSet, Context, Editor};
use crate::Error;
use crate::attr::{AllocSize, Attr, Kind, Place, Selection};

/// Edits to the parameters as a whole.
///
/// `allocsize` names parameters by number, so it is renumbered with them, and removed if one that
/// it names is.
impl AttrList {
    /// Inserts a parameter with `set` at `index`, moving those from there on up by one.
    ///
    /// # Errors
    /// Fails, changing nothing, if parameter `u32::MAX` has attributes, as they would be lost.
    pub fn insert_param(&mut self, ctx: &Context, index: u32, set: &AttrSet) -> Result<(), Error> {
        *self = self.edit(ctx).insert_param(index, set)?.finish();
        Ok(())
    }

    /// Removes parameter `index`, moving those after it down by one.
    pub fn remove_param(&mut self, ctx: &Context, index: u32) {
        *self = self.edit(ctx).remove_param(index).finish();
    }

    /// Rearranges the parameters: `sources` gives, for each new one in turn, its old index.
    ///
    /// It is the whole new signature. A parameter that it does not name is removed, and one that
    /// it names twice is copied.
    ///
    /// ```
    /// use irattr::{Attr, AttrList, Context, Kind, Place};
    ///
    /// let ctx = Context::new();
    /// let mut list = AttrList::new();
    /// list.add(&ctx, Place::Param(1), Attr::NON_NULL);
    /// list.add(&ctx, Place::Param(2), Attr::NO_UNDEF);
    ///
    /// list.permute_params(&ctx, [2, 0]);
    /// assert_eq!(list.find(Kind::NO_UNDEF), Some(Place::Param(0)));
    /// assert_eq!(list.find(Kind::NON_NULL), None);
    /// ```
    pub fn permute_params(&mut self, ctx: &Context, sources: impl IntoIterator<Item = u32>) {
        *self = self.edit(ctx).permute_params(sources).finish();
    }
}

impl<'a> Editor<'a> {
    /// Inserts a parameter with `set` at `index`.
    ///
    /// # Errors
    /// Fails if parameter `u32::MAX` has attributes.
    pub fn insert_param(&mut self, index: u32, set: &AttrSet) -> Result<&mut Self, Error> {
        let last = Place::Param(u32::MAX);
        if !self.get(last).is_empty() {
            return Err(Error::new(format!("{last} has attributes and cannot move further up")));
        }
        self.shift_params(|old| old.checked_add(u32::from(old >= index)));
        Ok(self.set(Place::Param(index), set))
    }

    /// Removes parameter `index`.
    pub fn remove_param(&mut self, index: u32) -> &mut Self {
        self.shift_params(|old| (old != index).then(|| old - u32::from(old > index)));
        self
    }

    /// Rearranges the parameters: `sources` gives, for each new one in turn, its old index.
    pub fn permute_params(&mut self, sources: impl IntoIterator<Item = u32>) -> &mut Self {
        self.settle();
        let moves: Vec<(u32, u32)> = (0..=u32::MAX).zip(sources).collect();
        let renumber = |old| moves.iter().find(|(_, source)| *source == old).map(|(new, _)| *new);
        self.rebuild(moves.iter().copied(), renumber);
        self
    }

    /// `renumber` must keep the order of the parameters that it keeps.
    fn shift_params(&mut self, renumber: impl Fn(u32) -> Option<u32>) {
        self.settle();
        let moves = self.draft.slots().iter().filter_map(|(place, _)| match place {
            Place::Param(old) => Some((renumber(old)?, old)),
            Place::Function | Place::Return => None,
        });
        self.rebuild(moves.collect::<Vec<_>>(), renumber);
    }

    /// `moves` are pairs of new and old index, ascending by the new one.
    fn rebuild(
        &mut self,
        moves: impl IntoIterator<Item = (u32, u32)>,
        renumber: impl Fn(u32) -> Option<u32>,
    ) {
        let mut draft = Draft::empty();
        draft.replace(Place::Function, 0, self.renumbered_function(renumber));
        draft.replace(Place::Return, 0, self.interned(Place::Return).set);
        for (new, old) in moves {
            draft.replace(Place::Param(new), 0, self.interned(Place::Param(old)).set);
        }
        self.draft = draft;
    }

    fn renumbered_function(&self, renumber: impl Fn(u32) -> Option<u32>) -> &'a AttrSet {
        let (sets, function) = (self.ctx.sets(), self.interned(Place::Function));
        let renumbered = function.set.alloc_size().and_then(|old| {
            let count = match old.count_param() {
                Some(count) => Some(renumber(count)?),
                None => None,
            };
            AllocSize::new(renumber(old.size_param())?, count).ok()
        });
        match renumbered {
            Some(size) => sets.with(function, Attr::alloc_size(size)),
            None => sets.without(function, Selection::Kind(Kind::ALLOC_SIZE)),
        }
    }
}
