//! What still holds when two calls become one.

use std::collections::BTreeSet;

use super::abi::is_same_attr;
use super::conflict::{Conflict, Roles};
use crate::attr::row::{Intersect, Payload};
use crate::{Attr, AttrBuilder, AttrList, Attrs, Context, Kind, Type};

const ROLES: Roles = ["the first", "the second"];

/// Returns the strongest attributes that hold for both `a` and `b`.
///
/// A promise that only one makes is dropped, and values are weakened: the smaller `align`, the
/// union of two `memory`s, the smallest `range` that covers both.
///
/// # Errors
/// Refuses if they differ in a string, or in a kind that cannot be weakened, such as `byval` or
/// `noinline`; in `align` beside `byval`; or in the width of a `range`.
///
/// ```
/// use irattr::rules::intersect;
/// use irattr::{Context, Kind, Place};
///
/// let ctx = Context::new();
/// let set = |text| ctx.parse(Place::Return, text);
/// let merged = intersect(set("noundef range(i8 1, 4)")?, set("range(i8 2, 9)")?)?;
/// assert_eq!(merged.to_string(), "range(i8 1, 9)");
///
/// let conflict = intersect(set("zeroext")?, set("noundef")?).unwrap_err();
/// assert_eq!(conflict.kind(), Some(Kind::ZERO_EXT));
/// # Ok::<(), irattr::Error>(())
/// ```
pub fn intersect(a: &Attrs, b: &Attrs) -> Result<AttrBuilder, Conflict> {
    intersect_by(a, b, |_, _| false)
}

/// Like [`intersect`], where `same_type` says whether a type of `a` and a different-looking one of
/// `b` are one type. The result then has `a`'s.
///
/// # Errors
/// Refuses as `intersect` does.
pub fn intersect_by(
    a: &Attrs,
    b: &Attrs,
    mut same_type: impl FnMut(&Type, &Type) -> bool,
) -> Result<AttrBuilder, Conflict> {
    let lone_key = |of: &Attrs, other: &Attrs| {
        let lone = of.strings().find(|(key, value)| other.string_bytes(key) != Some(value));
        lone.map(|(key, _)| Conflict::over_key(key, [a, b], ROLES))
    };
    let mut result = a.to_builder();
    for kind in a.kinds().chain(b.kinds().filter(|&kind| !a.has(kind))) {
        let conflict = || Conflict::over_kind(kind, [a, b], ROLES);
        // Beside `byval`, the alignment says where the copy goes.
        let must_match = kind.row().intersect == Intersect::Preserve
            || (kind == Kind::ALIGN && a.has(Kind::BY_VAL) && b.has(Kind::BY_VAL));
        let weakened = match (a.get(kind), b.get(kind)) {
            _ if is_same_attr(kind, a, b, &mut same_type) => continue,
            _ if must_match => return Err(conflict()),
            (Some(ours), Some(theirs)) => weaken(kind, &ours, &theirs).ok_or_else(conflict)?,
            _ => None,
        };
        result.remove(kind).extend(weakened);
    }
    Conflict::check_unknown([a, b], ROLES)?;
    lone_key(a, b).or_else(|| lone_key(b, a)).map_or(Ok(result), Err)
}

/// What two values of `kind` both imply, which may be nothing; `None` if they cannot be combined.
fn weaken(kind: Kind, a: &Attr, b: &Attr) -> Option<Option<Attr>> {
    Some(match kind.row().payload {
        Payload::Align | Payload::Bytes | Payload::OptionalBytes => {
            Some(if a.int() <= b.int() { a } else { b }.clone())
        }
        Payload::Captures => Some(Attr::captures(a.as_captures()? | b.as_captures()?)),
        Payload::Memory => Some(Attr::memory(a.as_memory()? | b.as_memory()?)),
        Payload::FpClass => Attr::no_fp_class(a.as_fp_class()? & b.as_fp_class()?).ok(),
        Payload::Range => a.as_range()?.cover(b.as_range()?).ok()?.map(Attr::range),
        _ => return None,
    })
}

/// Returns the list of `ctx` that has the [intersection](intersect) of `a` and `b` at each place.
///
/// # Errors
/// Refuses, naming the place, if the sets at any place do.
pub fn intersect_lists(ctx: &Context, a: &AttrList, b: &AttrList) -> Result<AttrList, Conflict> {
    intersect_lists_by(ctx, a, b, |_, _| false)
}

/// Like [`intersect_lists`], where the host compares types as in [`intersect_by`].
///
/// # Errors
/// Refuses, naming the place, if the sets at any place do.
pub fn intersect_lists_by(
    ctx: &Context,
    a: &AttrList,
    b: &AttrList,
    mut same_type: impl FnMut(&Type, &Type) -> bool,
) -> Result<AttrList, Conflict> {
    let places: BTreeSet<_> = a.iter().chain(b.iter()).map(|(place, _)| place).collect();
    let merged = places.into_iter().map(|place| {
        let both = intersect_by(a.get(place), b.get(place), &mut same_type);
        Ok((place, both.map_err(|conflict| conflict.at(place))?))
    });
    // Nothing is interned until all places agree, since sets are never freed alone.
    let merged = merged.collect::<Result<Vec<_>, Conflict>>()?;
    Ok(AttrList::from_sets(ctx, merged.iter().map(|(place, attrs)| (*place, ctx.intern(attrs)))))
}
