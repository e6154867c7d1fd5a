//! What a set becomes when it learns new facts, worked out before anything is changed.

use super::facts::{Facts, allowed_access};
use super::promise::{combine, is_promise, limit_access, says_nothing};
use super::writable::{QUALIFIERS, vouches_for_writable};
use crate::attr::retired::ACCESS_KINDS;
use crate::rules::Conflict;
use crate::rules::abi::ALIGNED_BY_ABI;
use crate::rules::conflict::Roles;
use crate::rules::verify::value::EXCLUSIVE;
use crate::{Access, Attr, AttrBuilder, Attrs, Kind};

pub(super) const ROLES: Roles = ["the set", "the new fact"];

/// The kinds of `set` once it has learnt `facts`, if they change. Strings and unknown attributes
/// never do, so they are left out.
pub(super) fn plan(set: &Attrs, facts: &Attrs) -> Result<Option<AttrBuilder>, Conflict> {
    let mut promises = AttrBuilder::new();
    for fact in facts.iter() {
        if fact.kind().is_some_and(is_promise) {
            promises.add(fact);
        } else if !set.contains(&fact) {
            return Err(conflict(namesake(set, &fact), &fact));
        }
    }
    let old: AttrBuilder = set.kinds().filter_map(|kind| set.get(kind)).collect();
    let mut new = learn(&old, &promises)?;
    if new.has(Kind::WRITABLE) && !vouches_for_writable(facts, &*new) {
        // No set says both, and the set keeps what it has, so that a fixpoint ends.
        let without = |kinds: &[Kind]| {
            let mut rest = promises.clone();
            rest.retain(|fact| fact.kind().is_none_or(|kind| !kinds.contains(&kind)));
            learn(&old, &rest)
        };
        if old.has(Kind::WRITABLE) {
            let cautious = without(&QUALIFIERS)?;
            if !vouches_for_writable(&cautious, &*new) {
                new = cautious;
            }
        } else {
            new = without(&[Kind::WRITABLE])?;
        }
    }
    Ok((new != old).then_some(new))
}

/// `set` with the better of each of `promises` and its own value, kind by kind.
fn learn(set: &Attrs, promises: &Attrs) -> Result<AttrBuilder, Conflict> {
    let mut new = set.to_builder();
    for kind in promises.kinds() {
        let Some(fact) = promises.get(kind) else { continue };
        let Some(gain) = gain(&new, kind, &fact)? else { continue };
        if let Some(obstacle) = gain.kind().and_then(|kind| obstacle(&new, kind)) {
            return Err(conflict(new.get(obstacle), &fact));
        }
        new.add(gain);
        if is_access(kind) {
            let access = new.access();
            limit_access(&mut new, access);
        } else if kind == Kind::DEREFERENCEABLE
            && new.dereferenceable_or_null() <= new.dereferenceable()
        {
            new.remove(Kind::DEREFERENCEABLE_OR_NULL);
        }
    }
    Ok(new)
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

fn is_access(kind: Kind) -> bool {
    ACCESS_KINDS.iter().any(|(access_kind, _)| *access_kind == kind)
}

/// The attribute to write into `set` for `fact`, whose kind is `kind`, if it is news.
fn gain(set: &Attrs, kind: Kind, fact: &Attr) -> Result<Option<Attr>, Conflict> {
    if is_access(kind) {
        let access = set.access() & allowed_access(|asked| asked == kind);
        let spelling = if access == Access::NONE { Attr::READ_NONE } else { fact.clone() };
        return Ok((access != set.access()).then_some(spelling));
    }
    let is_covered =
        kind == Kind::DEREFERENCEABLE_OR_NULL && fact.as_byte_count() <= set.dereferenceable();
    if is_covered || says_nothing(fact) {
        return Ok(None);
    }
    let Some(old) = set.get(kind) else { return Ok(Some(fact.clone())) };
    match combine(&old, fact) {
        Some(new) => Ok(is_gain(&new, &old).then_some(new)),
        None => Err(conflict(Some(old), fact)),
    }
}

/// A range is never traded for another that is only as good, or a fixpoint might not end.
fn is_gain(new: &Attr, old: &Attr) -> bool {
    new.as_range().zip(old.as_range()).map_or(new != old, |(new, old)| new.is_smaller_than(old))
}

/// A kind of `set` beside which `kind` may not be added or raised.
fn obstacle(set: &Attrs, kind: Kind) -> Option<Kind> {
    let partners = EXCLUSIVE.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let partners = partners.filter(|(ours, _)| *ours == kind).map(|(_, partner)| partner);
    partners
        .filter(|&partner| !(is_access(kind) && is_access(partner)))
        .chain(ALIGNED_BY_ABI.into_iter().filter(|_| kind == Kind::ALIGN))
        .chain((kind != Kind::RANGE).then_some(Kind::IMM_ARG))
        .find(|&partner| set.has(partner))
}
