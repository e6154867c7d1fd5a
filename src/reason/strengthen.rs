//! Adding a fact without losing a better one.

use super::plan::{ROLES, Step, plan, plan_all};
use crate::attr::row::Traits;
use crate::rules::Conflict;
use crate::{
    Access, Attr, AttrBuilder, AttrList, Attrs, Context, Editor, Kind, MemoryLocation, Place,
};

impl AttrBuilder {
    /// Adds the promise `fact`, keeping the better of it and what is there. Returns whether the set
    /// changed, which it does only for a gain, so that a fixpoint ends.
    ///
    /// `align 8` does not replace `align 16`, as it does with [`add`](Self::add); two values of
    /// `memory`, `captures`, `range` or `nofpclass` are combined; `readonly` and `writeonly` become
    /// `readnone`; and `dereferenceable` replaces a `dereferenceable_or_null` that is no larger.
    /// `noundef` and `nonnull` are written even where they follow from `dereferenceable`.
    /// Beside `writable`, a larger `dereferenceable` also says that more bytes may be written.
    ///
    /// Afterwards the set [implies](crate::reason::implies) what it did before, and `fact`
    /// [holds](crate::reason::holds). The one exception is two ranges that overlap at both ends,
    /// which [no range states exactly](crate::IntRange::intersection): the smaller is kept.
    ///
    /// # Errors
    /// Refuses, changing nothing:
    /// - an ABI kind, request, string or unknown attribute that the set does not have already, and
    ///   a larger `align` beside `byval` or `byref`, since they are not facts about the program;
    /// - what the verifier forbids beside the set's attributes, such as `readonly` with `writable`;
    /// - a `range` of another width, and a `vscale_range` that shares no value with the set's.
    ///
    /// ```
    /// use irattr::{Attr, AttrBuilder};
    ///
    /// let mut attrs: AttrBuilder = "writeonly align 16".parse()?;
    /// assert!(!attrs.strengthen("align 8".parse()?)?);
    /// assert!(attrs.strengthen(Attr::READ_ONLY)?);
    /// assert_eq!(attrs.to_string(), "readnone align 16");
    /// assert!(attrs.strengthen(Attr::IN_REG).is_err());
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn strengthen(&mut self, fact: Attr) -> Result<bool, Conflict> {
        Ok(plan(self, &fact)?.map(|step| step.apply(self)).is_some())
    }

    /// [Strengthens](Self::strengthen) the set with each attribute of `facts`.
    ///
    /// # Errors
    /// Refuses, changing nothing, if it refuses any of them.
    pub fn strengthen_all(&mut self, facts: &Attrs) -> Result<bool, Conflict> {
        let steps = plan_all(self, facts)?;
        steps.iter().for_each(|step| step.apply(self));
        Ok(!steps.is_empty())
    }
}

impl Editor<'_> {
    /// Refuses what the verifier forbids beside an attribute at another place.
    fn check_elsewhere(&self, place: Place, new: &Attr) -> Result<(), Conflict> {
        let forbids_writing = |attr: &Attr| {
            let access = attr.as_memory().map(|effects| effects.access(MemoryLocation::ARG));
            access.is_some_and(|access| !access.contains(Access::WRITE))
        };
        let elsewhere = |kind| self.get(self.find(kind).filter(|at| *at != place)?).get(kind);
        let obstacle = match new.kind() {
            Some(Kind::WRITABLE) => {
                self.get(Place::Function).get(Kind::MEMORY).filter(forbids_writing)
            }
            Some(Kind::MEMORY) if forbids_writing(new) => elsewhere(Kind::WRITABLE),
            Some(kind) if kind.row().traits.contains(Traits::ONCE) => elsewhere(kind),
            _ => None,
        };
        let roles = ["another place", ROLES[1]];
        obstacle.map_or(Ok(()), |old| Err(Conflict::between([Some(old), Some(new.clone())], roles)))
    }

    fn take(&mut self, place: Place, steps: &[Step]) -> Result<bool, Conflict> {
        steps.iter().try_for_each(|step| self.check_elsewhere(place, &step.add))?;
        for step in steps {
            if let Some(kind) = step.remove {
                _ = self.remove(place, kind);
            }
            _ = self.add(place, step.add.clone());
        }
        Ok(!steps.is_empty())
    }

    /// Adds the promise `fact` at `place`, as [`AttrList::strengthen`] does.
    ///
    /// # Errors
    /// Refuses as that does, changing nothing.
    pub fn strengthen(&mut self, place: Place, fact: Attr) -> Result<bool, Conflict> {
        let step = plan(self.get(place), &fact);
        step.and_then(|step| self.take(place, step.as_slice())).map_err(|why| why.at(place))
    }

    /// [Strengthens](Self::strengthen) `place` with each attribute of `facts`.
    ///
    /// # Errors
    /// Refuses, changing nothing, if it refuses any of them.
    pub fn strengthen_all(&mut self, place: Place, facts: &Attrs) -> Result<bool, Conflict> {
        let steps = plan_all(self.get(place), facts);
        steps.and_then(|steps| self.take(place, &steps)).map_err(|why| why.at(place))
    }
}

impl AttrList {
    fn take(&mut self, ctx: &Context, place: Place, steps: &[Step]) -> Result<bool, Conflict> {
        if steps.is_empty() {
            return Ok(false);
        }
        let mut editor = self.edit(ctx);
        editor.take(place, steps)?;
        *self = editor.finish();
        Ok(true)
    }

    /// Adds the promise `fact` at `place`, keeping the better of it and what is there, as
    /// [`AttrBuilder::strengthen`] does. Returns whether the list changed.
    ///
    /// # Errors
    /// Refuses as that does, changing nothing. It also refuses a second `returned`, and a
    /// `writable` parameter together with a `memory` that writes no `argmem`.
    ///
    /// ```
    /// use irattr::{AttrList, Context, Place};
    ///
    /// let (ctx, mut list) = (Context::new(), AttrList::new());
    /// assert!(list.strengthen(&ctx, Place::Function, "memory(read)".parse()?)?);
    /// assert!(list.strengthen(&ctx, Place::Function, "memory(argmem: readwrite)".parse()?)?);
    /// assert_eq!(list.get(Place::Function).as_str(), "memory(argmem: read)");
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn strengthen(
        &mut self,
        ctx: &Context,
        place: Place,
        fact: Attr,
    ) -> Result<bool, Conflict> {
        let step = plan(self.get(place), &fact);
        step.and_then(|step| self.take(ctx, place, step.as_slice())).map_err(|why| why.at(place))
    }

    /// [Strengthens](Self::strengthen) `place` with each attribute of `facts`.
    ///
    /// # Errors
    /// Refuses, changing nothing, if it refuses any of them.
    pub fn strengthen_all(
        &mut self,
        ctx: &Context,
        place: Place,
        facts: &Attrs,
    ) -> Result<bool, Conflict> {
        let steps = plan_all(self.get(place), facts);
        steps.and_then(|steps| self.take(ctx, place, &steps)).map_err(|why| why.at(place))
    }
}
