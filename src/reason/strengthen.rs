//! Adding a fact without losing a better one.

use super::facts::{Facts, allowed_access};
use super::promise::{combine, is_promise, says_nothing};
use crate::attr::retired::ACCESS_KINDS;
use crate::attr::row::Traits;
use crate::rules::Conflict;
use crate::rules::abi::align_is_abi;
use crate::rules::conflict::Roles;
use crate::rules::verify::value::EXCLUSIVE;
use crate::{
    Access, Attr, AttrBuilder, AttrList, Attrs, Context, Editor, Kind, MemoryLocation, Place,
};

const ROLES: Roles = ["the set", "the new fact"];

/// An edit that makes a set stronger.
struct Step {
    add: Attr,
    /// A weaker kind that `add` makes needless.
    remove: Option<Kind>,
}

fn conflict(present: Option<Attr>, fact: &Attr) -> Conflict {
    Conflict::between([present, Some(fact.clone())], ROLES)
}

/// The attribute of `set` that has the kind, key or name of `attr`.
fn namesake(set: &Attrs, attr: &Attr) -> Option<Attr> {
    match (attr.kind(), attr.key()) {
        (Some(kind), _) => set.get(kind),
        (_, Some(key)) => Some(Attr::string(key, set.string_bytes(key)?)),
        _ => set.unknown_named_like(attr.as_unknown()?).cloned().map(Attr::from),
    }
}

/// The edit that brings `fact` into `set`, if one is needed.
fn plan(set: &Attrs, fact: &Attr) -> Result<Option<Step>, Conflict> {
    let Some(kind) = fact.kind().filter(|&kind| is_promise(kind)) else {
        return if set.contains(fact) {
            Ok(None)
        } else {
            Err(conflict(namesake(set, fact), fact))
        };
    };
    let step = if ACCESS_KINDS.iter().any(|(access_kind, _)| *access_kind == kind) {
        plan_access(set, kind)
    } else {
        plan_value(set, kind, fact)?
    };
    match step.as_ref().and_then(|step| obstacle(set, step.add.kind()?)) {
        Some(kind) => Err(conflict(set.get(kind), fact)),
        None => Ok(step),
    }
}

/// A set has at most one of `readnone`, `readonly` and `writeonly`.
fn plan_access(set: &Attrs, kind: Kind) -> Option<Step> {
    let (old, new) = (set.access(), set.access() & allowed_access(|asked| asked == kind));
    let spelling = |access| Some(ACCESS_KINDS.iter().find(|(_, allowed)| *allowed == access)?.0);
    let add = Attr::try_from(spelling(new).filter(|_| new != old)?).ok()?;
    Some(Step { add, remove: spelling(old) })
}

fn plan_value(set: &Attrs, kind: Kind, fact: &Attr) -> Result<Option<Step>, Conflict> {
    let is_covered =
        kind == Kind::DEREFERENCEABLE_OR_NULL && fact.as_byte_count() <= set.dereferenceable();
    if is_covered || says_nothing(fact) {
        return Ok(None);
    }
    let add = match set.get(kind) {
        None => fact.clone(),
        Some(old) => match combine(&old, fact) {
            None => return Err(conflict(Some(old), fact)),
            Some(new) if !is_gain(&new, &old) => return Ok(None),
            Some(new) => new,
        },
    };
    let covers_or_null = kind == Kind::DEREFERENCEABLE
        && set.dereferenceable_or_null().is_some_and(|bytes| Some(bytes) <= add.as_byte_count());
    Ok(Some(Step { add, remove: covers_or_null.then_some(Kind::DEREFERENCEABLE_OR_NULL) }))
}

/// A range is never traded for another that is only as good, or a fixpoint might not end.
fn is_gain(new: &Attr, old: &Attr) -> bool {
    new.as_range().zip(old.as_range()).map_or(new != old, |(new, old)| new.is_smaller_than(old))
}

/// A kind of `set` beside which `kind` may not be added or raised.
fn obstacle(set: &Attrs, kind: Kind) -> Option<Kind> {
    let partners = EXCLUSIVE.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let partners = partners.filter(|(ours, _)| *ours == kind).map(|(_, partner)| partner);
    let passing = [Kind::BY_VAL, Kind::BY_REF].into_iter();
    let is_access = |kind| ACCESS_KINDS.iter().any(|(access_kind, _)| *access_kind == kind);
    partners
        .filter(|&partner| !(is_access(kind) && is_access(partner)))
        .chain(passing.filter(|_| kind == Kind::ALIGN && align_is_abi(set)))
        .chain((kind != Kind::RANGE).then_some(Kind::IMM_ARG))
        .find(|&partner| set.has(partner))
}

/// The edits that bring all of `facts` into `set`, in order.
fn plan_all(set: &Attrs, facts: &Attrs) -> Result<Vec<Step>, Conflict> {
    // No step changes a string, so those are not copied.
    let mut draft: AttrBuilder = set.kinds().filter_map(|kind| set.get(kind)).collect();
    let mut steps = Vec::new();
    for fact in facts.iter() {
        if let Some(step) = plan(if fact.kind().is_some() { &draft } else { set }, &fact)? {
            draft.take(&step);
            steps.push(step);
        }
    }
    Ok(steps)
}

impl AttrBuilder {
    fn take(&mut self, step: &Step) {
        if let Some(kind) = step.remove {
            self.remove(kind);
        }
        self.add(step.add.clone());
    }

    /// Adds the promise `fact`, keeping the better of it and what is there. Returns whether the set
    /// changed, which it does only for a gain, so that a fixpoint ends.
    ///
    /// `align 8` does not replace `align 16`, as it does with [`add`](Self::add); two values of
    /// `memory`, `captures`, `range` or `nofpclass` are combined; `readonly` and `writeonly` become
    /// `readnone`; and `dereferenceable` replaces a `dereferenceable_or_null` that is no larger.
    /// `noundef` and `nonnull` are written even where they follow from `dereferenceable`.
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
        Ok(plan(self, &fact)?.map(|step| self.take(&step)).is_some())
    }

    /// [Strengthens](Self::strengthen) the set with each attribute of `facts`.
    ///
    /// # Errors
    /// Refuses, changing nothing, if it refuses any of them.
    pub fn strengthen_all(&mut self, facts: &Attrs) -> Result<bool, Conflict> {
        let steps = plan_all(self, facts)?;
        steps.iter().for_each(|step| self.take(step));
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
                self.remove(place, kind);
            }
            self.add(place, step.add.clone());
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
