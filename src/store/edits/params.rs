//! Edits that follow a change of signature.

use alloc::format;
use alloc::vec::Vec;

use super::editor::Editor;
use crate::Error;
use crate::attr::{AllocSize, Attr, Kind, Place};
use crate::store::lists::{AttrList, Context};
use crate::store::sets::AttrSet;

/// Edits to the parameters as a whole.
///
/// `allocsize` names parameters by number, so it is renumbered with them, and removed if one that
/// it names is. Each call copies the list; for many, use an [`Editor`].
impl AttrList {
    /// Inserts a parameter with `set` at `index`, moving those from there on up by one.
    ///
    /// # Errors
    /// Fails, changing nothing, if parameter `u32::MAX` has attributes, as they would be lost.
    pub fn insert_param(
        &mut self,
        ctx: &Context,
        index: u32,
        set: impl AsRef<AttrSet>,
    ) -> Result<(), Error> {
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

impl Editor<'_> {
    /// Inserts a parameter with `set` at `index`.
    ///
    /// # Errors
    /// Fails if parameter `u32::MAX` has attributes.
    pub fn insert_param(
        &mut self,
        index: u32,
        set: impl AsRef<AttrSet>,
    ) -> Result<&mut Self, Error> {
        let last = Place::Param(u32::MAX);
        if !self.get(last).is_empty() {
            return Err(Error::new(format!("{last} has attributes and cannot move further up")));
        }
        self.draft.insert_param(index);
        self.renumber_alloc_size(|old| old.checked_add(u32::from(old >= index)));
        Ok(self.set(Place::Param(index), set))
    }

    /// Removes parameter `index`.
    #[must_use = "nothing changes until `finish` returns the new list"]
    pub fn remove_param(&mut self, index: u32) -> &mut Self {
        self.draft.remove_param(index);
        self.renumber_alloc_size(|old| (old != index).then(|| old - u32::from(old > index)));
        self
    }

    /// Rearranges the parameters: `sources` gives, for each new one in turn, its old index.
    #[must_use = "nothing changes until `finish` returns the new list"]
    pub fn permute_params(&mut self, sources: impl IntoIterator<Item = u32>) -> &mut Self {
        let moves: Vec<(u32, u32)> = (0..=u32::MAX).zip(sources).collect();
        let mut before = self.draft.take_params();
        for &(new, old) in &moves {
            *self.draft.slot_mut(Place::Param(new)) =
                before.share(Place::Param(old), self.ctx.sets());
        }
        let renumber = |old| moves.iter().find(|(_, source)| *source == old).map(|(new, _)| *new);
        self.renumber_alloc_size(renumber);
        self
    }

    fn renumber_alloc_size(&mut self, renumber: impl Fn(u32) -> Option<u32>) {
        let Some(old) = self.draft.function_kinds().alloc_size() else { return };
        let renumbered = || {
            let count = match old.count_param() {
                Some(count) => Some(renumber(count)?),
                None => None,
            };
            AllocSize::new(renumber(old.size_param())?, count).ok()
        };
        _ = match renumbered() {
            Some(size) => self.add(Place::Function, Attr::alloc_size(size)),
            None => self.remove(Place::Function, Kind::ALLOC_SIZE),
        };
    }
}
