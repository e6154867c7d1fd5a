//! What still holds when two calls become one.

use super::conflict::{Conflict, Roles};
use super::places::side_by_side;
use super::weaken::{PRESERVED, VALUED, weaken, weaken_interned};
use crate::attr::Word;
use crate::store::NearPair;
use crate::{AttrBuilder, AttrList, Attrs, Context, IntRange, Kind};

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
/// let (a, b) = (set("noundef range(i8 1, 4)")?, set("range(i8 2, 9)")?);
/// let merged = intersect(&a, &b)?;
/// assert_eq!(merged.to_string(), "range(i8 1, 9)");
///
/// let extended = set("zeroext")?;
/// let conflict = intersect(&extended, &a).unwrap_err();
/// assert_eq!(conflict.kind(), Some(Kind::ZERO_EXT));
/// # Ok::<(), irattr::Error>(())
/// ```
pub fn intersect(a: &Attrs, b: &Attrs) -> Result<AttrBuilder, Conflict> {
    check(a, b).map_err(|obstacle| obstacle.conflict([a, b]))?;
    Ok(weaken(a, b))
}

/// What keeps two sets from being merged. It fits a register, which a whole conflict does not.
#[derive(Clone, Copy)]
enum Obstacle {
    Kind(Kind),
    StringOrUnknown,
}

impl Obstacle {
    #[inline(always)]
    fn conflict(self, sets: [&Attrs; 2]) -> Conflict {
        match self {
            Obstacle::Kind(kind) => Conflict::over_kind(kind, sets, ROLES),
            Obstacle::StringOrUnknown => string_or_unknown_conflict(sets),
        }
    }
}

fn string_or_unknown_conflict(sets @ [a, b]: [&Attrs; 2]) -> Conflict {
    let ours = a.strings().filter(|(key, value)| b.string_bytes(key) != Some(value));
    let mut lone = ours.chain(b.strings().filter(|(key, _)| !a.has_string(key)));
    Conflict::check_unknown(sets, ROLES)
        .err()
        .unwrap_or_else(|| Conflict::over_key(lone.next().unwrap_or_default().0, sets, ROLES))
}

/// Most pairs are cleared by their flag words.
#[inline(always)]
fn check(a: &Attrs, b: &Attrs) -> Result<(), Obstacle> {
    let (ours, theirs) = (a.scalars().word, b.scalars().word);
    let mut suspects = ((ours ^ theirs) | (ours & VALUED)) & PRESERVED;
    if suspects.is_empty() && a.extra().is_none() && b.extra().is_none() {
        return Ok(());
    }
    let common = ours & theirs;
    // Beside `byval`, the alignment says where the copy goes.
    if common.has(Kind::BY_VAL) && a.alignment() != b.alignment() {
        suspects |= Word::of(Kind::ALIGN);
    }
    let width = |attrs: &Attrs| attrs.range().map(IntRange::width);
    if common.has(Kind::RANGE) && width(a) != width(b) {
        suspects |= Word::of(Kind::RANGE);
    }
    // The first set's kinds are blamed first.
    while !suspects.is_empty() {
        let group = if suspects.intersects(ours) { suspects & ours } else { suspects };
        for kind in group.kinds() {
            if !common.has(kind) || a.get(kind) != b.get(kind) {
                return Err(Obstacle::Kind(kind));
            }
        }
        suspects -= group;
    }
    let agree = a.strings().eq(b.strings()) && a.unknown().eq(b.unknown());
    if agree { Ok(()) } else { Err(Obstacle::StringOrUnknown) }
}

/// Returns the list of `ctx` that has the [intersection](intersect) of `a` and `b` at each place.
///
/// # Errors
/// Refuses, naming the place, if the sets at any place do.
pub fn intersect_lists(ctx: &Context, a: &AttrList, b: &AttrList) -> Result<AttrList, Conflict> {
    let Some(pair) = NearPair::new(ctx, a, b) else { return intersect_any_lists(ctx, a, b) };
    for (place, [a, b]) in pair.differences() {
        check(a, b).map_err(|obstacle| obstacle.conflict([a, b]).at(place))?;
    }
    Ok(pair.merge_common(|sets| weaken_interned(ctx, sets)))
}

#[inline(never)]
fn intersect_any_lists(ctx: &Context, a: &AttrList, b: &AttrList) -> Result<AttrList, Conflict> {
    for (place, [ours, theirs]) in side_by_side(a, b) {
        check(ours, theirs).map_err(|it| it.conflict([ours, theirs]).at(place))?;
    }
    let merged = a.iter().map(|(place, ours)| (place, ctx.intern(&weaken(ours, b.get(place)))));
    Ok(AttrList::from_sets(ctx, merged))
}
