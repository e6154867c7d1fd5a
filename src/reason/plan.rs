//! The edits that bring a fact into a set, worked out before anything is changed.

use alloc::vec::Vec;

use super::facts::{Facts, allowed_access};
use super::promise::{combine, is_promise, says_nothing};
use crate::attr::retired::ACCESS_KINDS;
use crate::rules::Conflict;
use crate::rules::abi::align_is_abi;
use crate::rules::conflict::Roles;
use crate::rules::verify::value::EXCLUSIVE;
use crate::{Attr, AttrBuilder, Attrs, Kind};

pub(super) const ROLES: Roles = ["the set", "the new fact"];

/// An edit that makes a set stronger.
pub(super) struct Step {
    pub(super) add: Attr,
    /// A weaker kind that `add` makes needless.
    pub(super) remove: Option<Kind>,
}

impl Step {
    pub(super) fn apply(&self, attrs: &mut AttrBuilder) {
        if let Some(kind) = self.remove {
            attrs.remove(kind);
        }
        attrs.add(self.add.clone());
    }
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
pub(super) fn plan(set: &Attrs, fact: &Attr) -> Result<Option<Step>, Conflict> {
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
pub(super) fn plan_all(set: &Attrs, facts: &Attrs) -> Result<Vec<Step>, Conflict> {
    // No step changes a string, so those are not copied.
    let mut draft: AttrBuilder = set.kinds().filter_map(|kind| set.get(kind)).collect();
    let mut steps = Vec::new();
    for fact in facts.iter() {
        if let Some(step) = plan(if fact.kind().is_some() { &draft } else { set }, &fact)? {
            step.apply(&mut draft);
            steps.push(step);
        }
    }
    Ok(steps)
}
