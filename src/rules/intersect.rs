//! What still holds when two calls become one.

use super::abi::is_same_attr;
use super::conflict::{Conflict, Roles};
use super::places::side_by_side;
use crate::attr::Word;
use crate::attr::row::{Intersect, Payload};
use crate::{Attr, AttrBuilder, AttrList, Attrs, Context, Kind, Type};

const ROLES: Roles = ["the first", "the second"];

/// The kinds that cannot be weakened, and the kinds that have a value.
const PRESERVED_AND_VALUED: (Word, Word) = {
    let (mut preserved, mut valued, mut row) = (Word::empty(), Word::empty(), 0);
    while row < Kind::COUNT {
        let kind = Kind::from_row(row);
        if matches!(kind.row().intersect, Intersect::Preserve) {
            preserved = preserved.union(Word::of(kind));
        }
        if !matches!(kind.row().payload, Payload::Flag) {
            valued = valued.union(Word::of(kind));
        }
        row += 1;
    }
    (preserved, valued)
};
const PRESERVED: Word = PRESERVED_AND_VALUED.0;
const VALUED: Word = PRESERVED_AND_VALUED.1;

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
    check(a, b, &mut same_type).map(|()| weaken(a, b))
}

/// Finds what keeps two sets from being merged. The flag words rule out most kinds at once.
#[inline]
fn check(
    a: &Attrs,
    b: &Attrs,
    same_type: &mut impl FnMut(&Type, &Type) -> bool,
) -> Result<(), Conflict> {
    let (ours, theirs) = (a.scalars().word, b.scalars().word);
    let mut suspects = (ours ^ theirs | ours & VALUED) & PRESERVED;
    // What remains of a conflict is in types, ranges, strings and unknown attributes.
    if suspects.is_empty() && a.extra().is_none() && b.extra().is_none() {
        return Ok(());
    }
    // Beside `byval`, the alignment says where the copy goes.
    if (ours & theirs).has(Kind::BY_VAL) {
        suspects |= Word::of(Kind::ALIGN);
    }
    if a.range().zip(b.range()).is_some_and(|(a, b)| a.width() != b.width()) {
        suspects |= Word::of(Kind::RANGE);
    }
    let mut kinds = (suspects & ours).kinds().chain((suspects - ours).kinds());
    if let Some(kind) = kinds.find(|&kind| !is_same_attr(kind, a, b, same_type)) {
        return Err(Conflict::over_kind(kind, [a, b], ROLES));
    }
    if a.extra() == b.extra() {
        return Ok(());
    }
    Conflict::check_unknown([a, b], ROLES)?;
    let lone_key = |of: &Attrs, other: &Attrs| {
        let lone = of.strings().find(|(key, value)| other.string_bytes(key) != Some(value));
        lone.map(|(key, _)| Conflict::over_key(key, [a, b], ROLES))
    };
    lone_key(a, b).or_else(|| lone_key(b, a)).map_or(Ok(()), Err)
}

/// The intersection of two sets that have passed the [`check`].
fn weaken(a: &Attrs, b: &Attrs) -> AttrBuilder {
    let (ours, theirs) = (a.scalars().word, b.scalars().word);
    let mut result = a.to_builder();
    for kind in ((ours - PRESERVED) & (VALUED | !theirs)).kinds() {
        let both = b.get(kind).and_then(|theirs| weaken_value(kind, a.get(kind)?, theirs));
        match both {
            Some(attr) => result.add(attr),
            None => result.remove(kind),
        };
    }
    result
}

/// What two values of `kind` both imply, which may be nothing.
fn weaken_value(kind: Kind, a: Attr, b: Attr) -> Option<Attr> {
    match kind.row().payload {
        _ if a == b => Some(a),
        Payload::Align | Payload::Bytes | Payload::OptionalBytes => {
            Some(if a.int() <= b.int() { a } else { b })
        }
        Payload::Captures => Some(Attr::captures(a.as_captures()? | b.as_captures()?)),
        Payload::Memory => Some(Attr::memory(a.as_memory()? | b.as_memory()?)),
        Payload::FpClass => Attr::no_fp_class(a.as_fp_class()? & b.as_fp_class()?).ok(),
        Payload::Range => a.as_range()?.cover(b.as_range()?).ok()?.map(Attr::range),
        _ => None,
    }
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
    if a == b {
        return Ok(ctx.import(a));
    }
    // Nothing is interned until all places agree, since sets are never freed alone.
    for (place, [ours, theirs]) in side_by_side(a, b).filter(|(_, [ours, theirs])| ours != theirs) {
        check(ours, theirs, &mut same_type).map_err(|conflict| conflict.at(place))?;
    }
    let merged = a.iter().map(|(place, ours)| match b.get(place) {
        theirs if theirs.is_empty() || ours == theirs => (place, theirs),
        theirs => (place, ctx.intern(&weaken(ours, theirs))),
    });
    Ok(AttrList::from_sets(ctx, merged))
}
