//! What two sets both promise, once it is known that they can be merged.

use alloc::borrow::Cow;

use crate::attr::row::{Intersect, Payload};
use crate::attr::{Scalars, Word};
use crate::{Attr, AttrBuilder, AttrSet, Attrs, Context, Kind};

/// The word of the kinds whose `$row` meets the condition.
macro_rules! kinds_where {
    (|$row:ident| $condition:expr) => {{
        let (mut word, mut n) = (Word::empty(), 0);
        while n < Kind::COUNT {
            let $row = Kind::from_row(n).row();
            if $condition {
                word = word.union(Word::of(Kind::from_row(n)));
            }
            n += 1;
        }
        word
    }};
}

pub(super) const PRESERVED: Word = kinds_where!(|row| matches!(row.intersect, Intersect::Preserve));
pub(super) const VALUED: Word = kinds_where!(|row| !matches!(row.payload, Payload::Flag));
/// The kinds that can be weakened and keep their value beside the flag word.
const WEAK_INTS: Word = kinds_where!(|row| row.payload.is_int()).difference(PRESERVED);
/// Those that keep it with the strings.
const WEAK_OBJECTS: Word = kinds_where!(|row| row.payload.is_object()).difference(PRESERVED);

/// [`WEAK_INTS`] as an array.
const WEAK_INT_KINDS: [Kind; WEAK_INTS.bits().count_ones() as usize] = {
    let (mut kinds, mut found, mut n) =
        ([Kind::ALIGN; WEAK_INTS.bits().count_ones() as usize], 0, 0);
    while n < Kind::COUNT {
        if WEAK_INTS.has(Kind::from_row(n)) {
            kinds[found] = Kind::from_row(n);
            found += 1;
        }
        n += 1;
    }
    kinds
};

/// The intersection of two sets that can be merged.
pub(super) fn weaken(a: &Attrs, b: &Attrs) -> AttrBuilder {
    let (ours, theirs) = (a.scalars().word, b.scalars().word);
    let mut result = a.to_builder();
    for kind in ((ours - PRESERVED) & (VALUED | !theirs)).kinds() {
        let both = b.get(kind).and_then(|theirs| weaken_attr(kind, &a.get(kind)?, &theirs));
        match both {
            Some(attr) => result.add(attr),
            None => result.remove(kind),
        };
    }
    result
}

/// What two values of `kind` both imply, which may be nothing.
fn weaken_attr(kind: Kind, a: &Attr, b: &Attr) -> Option<Attr> {
    match a.as_range().zip(b.as_range()) {
        Some((a, b)) => a.cover(b).ok()?.map(Attr::range),
        None => Attr::from_int(kind, weaken_int(kind, a.int()?, b.int()?)?).ok(),
    }
}

#[inline(always)]
fn weaken_int(kind: Kind, a: u64, b: u64) -> Option<u64> {
    match kind.row().payload {
        Payload::Align | Payload::Bytes | Payload::OptionalBytes => Some(a.min(b)),
        // A bit of these allows something, and a bit of `nofpclass` rules something out.
        Payload::Captures | Payload::Memory => Some(a | b),
        Payload::FpClass => Some(a & b).filter(|&classes| classes != 0),
        _ => (a == b).then_some(a),
    }
}

/// The flag word and the integers of what [`weaken`] gives.
#[inline(always)]
fn weaken_scalars(a: &Scalars, b: &Scalars) -> Scalars {
    let mut result = *a;
    result.word -= (a.word - b.word) & Word::KINDS;
    // A loop would look up each kind's field and payload at run time.
    macro_rules! for_each_kind {
        ($($n:literal)+) => {
            const _: () = assert!(WEAK_INT_KINDS.len() <= [$($n),+].len());
            $(if let Some(&kind) = WEAK_INT_KINDS.get($n) {
                weaken_scalar(kind, &mut result, [a, b]);
            })+
        };
    }
    for_each_kind!(0 1 2 3 4 5 6 7 8 9 10 11);
    result
}

#[inline(always)]
fn weaken_scalar(kind: Kind, result: &mut Scalars, [a, b]: [&Scalars; 2]) {
    if a.word.has(kind) {
        match weaken_int(kind, a.int(kind), b.int(kind)).filter(|_| b.word.has(kind)) {
            Some(int) => result.insert(kind, int),
            None => result.remove(kind),
        }
    }
}

/// Does as [`weaken`] for two sets of `ctx`. Unless a range or a size changes it builds no set, and
/// if one of the two is the answer it looks none up.
#[inline]
pub(super) fn weaken_interned<'c>(ctx: &'c Context, [a, b]: [&'c AttrSet; 2]) -> Cow<'c, AttrSet> {
    let has_object =
        |set: &AttrSet| set.scalars().word.intersects(WEAK_OBJECTS) && set.extra().is_some();
    let shares_kind = (a.scalars().word & b.scalars().word).intersects(WEAK_OBJECTS);
    // The set whose types, ranges and strings are those of the result.
    let base = match (has_object(a), has_object(b)) {
        (false, false) => a,
        (false, true) if !shares_kind => a,
        (true, _) if !shares_kind && b.extra().is_none() => b,
        _ => return Cow::Owned(ctx.intern(&weaken(a, b))),
    };
    match weaken_scalars(a.scalars(), b.scalars()) {
        scalars if scalars == *base.scalars() => Cow::Borrowed(base),
        scalars if scalars == *b.scalars() && a.extra().is_none() && b.extra().is_none() => {
            Cow::Borrowed(b)
        }
        scalars => ctx.intern_with_scalars(base, &scalars),
    }
}
