//! Adding a fact without losing a better one.

use super::plan::{ROLES, plan};
use crate::attr::row::{Places, Traits};
use crate::rules::Conflict;
use crate::{
    Access, Attr, AttrBuilder, AttrList, AttrMask, Attrs, Context, Kind, MemoryEffects,
    MemoryLocation, Place,
};

impl AttrBuilder {
    /// Adds the promise `fact`, keeping the better of it and what is there. Returns whether the set
    /// changed, which it does only for a gain, so that a fixpoint ends.
    ///
    /// `align 8` does not replace `align 16`, as it does with [`add`](Self::add); two values of
    /// `memory`, `captures`, `range` or `nofpclass` are combined; `readonly` and `writeonly` become
    /// `readnone`; and `dereferenceable` replaces a `dereferenceable_or_null` that is no larger.
    /// A fact describes the value as it arrives, so `noundef` also says that the set's own
    /// `nonnull` or `align` has not made it poison.
    ///
    /// The set never says more than it and `fact` did apart. Afterwards `fact`
    /// [holds](crate::reason::holds), unless no set can say both:
    /// - Of two ranges that overlap at both ends, the smaller is kept.
    /// - `writable` says more beside a larger `dereferenceable`, a type such as `sret`'s, `noalias`
    ///   or a `dead_on_*`. Where they would meet, the set keeps the one that it has. To record
    ///   that they hold together, give them together to [`strengthen_all`](Self::strengthen_all).
    ///
    /// # Errors
    /// Refuses, changing nothing:
    /// - an ABI kind, request, string or unknown attribute that the set does not have already, and
    ///   a larger `align` beside `byval`, `byref` or `preallocated`, since they are not facts about
    ///   the program;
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
        self.strengthen_all(&AttrBuilder::from([fact]))
    }

    /// [Strengthens](Self::strengthen) the set with `facts`, which hold together as a set.
    ///
    /// # Errors
    /// Refuses, changing nothing, if it refuses any of them.
    pub fn strengthen_all(&mut self, facts: &Attrs) -> Result<bool, Conflict> {
        let Some(new) = plan(self, facts)? else { return Ok(false) };
        let superseded = superseded(self, &new);
        self.remove(&superseded).add_all(&new);
        Ok(true)
    }
}

fn superseded(old: &Attrs, new: &Attrs) -> AttrMask {
    old.kinds().filter(|&kind| !new.has(kind)).collect()
}

impl AttrList {
    /// Adds the promise `fact` at `place`, keeping the better of it and what is there, as
    /// [`AttrBuilder::strengthen`] does. Returns whether the list changed.
    ///
    /// # Errors
    /// Refuses as that does, changing nothing. It also refuses:
    /// - a kind that may not stand at `place`;
    /// - a second `returned`, and `writable` together with a `memory` that writes no `argmem`;
    /// - `noundef` in a function with `sanitize_memory`, where it changes how the value is passed.
    ///
    /// ```
    /// use irattr::{Attr, AttrList, Context, Place};
    ///
    /// let (ctx, mut list) = (Context::new(), AttrList::new());
    /// assert!(list.strengthen(&ctx, Place::Function, "memory(read)".parse()?)?);
    /// assert!(list.strengthen(&ctx, Place::Function, "memory(argmem: readwrite)".parse()?)?);
    /// assert_eq!(list.get(Place::Function).as_str(), "memory(argmem: read)");
    /// assert!(list.strengthen(&ctx, Place::Function, Attr::NON_NULL).is_err());
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn strengthen(
        &mut self,
        ctx: &Context,
        place: Place,
        fact: Attr,
    ) -> Result<bool, Conflict> {
        self.strengthen_all(ctx, place, &AttrBuilder::from([fact]))
    }

    /// [Strengthens](Self::strengthen) `place` with `facts`, which hold together as a set.
    ///
    /// # Errors
    /// Refuses, changing nothing, if it refuses any of them.
    pub fn strengthen_all(
        &mut self,
        ctx: &Context,
        place: Place,
        facts: &Attrs,
    ) -> Result<bool, Conflict> {
        let is_misplaced = |kind: &Kind| !kind.row().places.contains(Places::of(place));
        if let Some(kind) = facts.kinds().find(is_misplaced) {
            return Err(Conflict::misplaced(facts.get(kind), place));
        }
        let old = self.get(place);
        let Some(new) = plan(old, facts).map_err(|why| why.at(place))? else { return Ok(false) };
        for gain in new.iter().filter(|attr| !old.contains(attr)) {
            if let Some(obstacle) = self.obstacle_elsewhere(&gain) {
                let roles = ["another place", ROLES[1]];
                return Err(Conflict::between([Some(obstacle), Some(gain)], roles).at(place));
            }
        }
        *self = self.edit(ctx).remove(place, &superseded(old, &new)).add_all(place, &new).finish();
        Ok(true)
    }

    /// An attribute at another place that forbids gaining `new`.
    fn obstacle_elsewhere(&self, new: &Attr) -> Option<Attr> {
        let forbids_writing =
            |effects: MemoryEffects| !effects.access(MemoryLocation::ARG).contains(Access::WRITE);
        let obstacle = match new.kind()? {
            Kind::WRITABLE if forbids_writing(self.memory()) => Kind::MEMORY,
            Kind::MEMORY if new.as_memory().is_some_and(forbids_writing) => Kind::WRITABLE,
            Kind::NO_UNDEF => Kind::SANITIZE_MEMORY,
            kind if kind.row().traits.contains(Traits::ONCE) => kind,
            _ => return None,
        };
        self.get(self.find(obstacle)?).get(obstacle)
    }
}
