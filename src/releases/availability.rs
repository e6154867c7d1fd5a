//! What a release has: kinds, the places where they may stand, and their values.

use alloc::format;
use alloc::vec::Vec;
use core::fmt::Display;

use super::changes::Change;
use super::locations::first_with_effects;
use super::rows::{GAINED_PLACES, WithoutPayload, first_with_type_word, gained_payload};
use crate::attr::retired::RETIRED;
use crate::attr::row::Places;
use crate::{
    Access, Align, Attr, Error, ErrorKind, Kind, MemoryEffects, Place, Release, Route, Type,
};

/// The largest `align` before [`Change::LARGE_ALIGNMENTS`].
pub(super) const LARGEST_SMALL_ALIGN: Align = Align::from_log2(29).unwrap();

/// The largest `align` beside `byval` while [`Change::BY_VAL_ALIGNMENT_CAP`] holds.
pub(crate) const BY_VAL_CAP: Align = Align::from_log2(14).unwrap();

impl Release {
    /// Returns the kinds that the release has, in the order in which
    /// [`print_for`](crate::text::Printer::print_for) writes them for it.
    ///
    /// ```
    /// use irattr::{Kind, Release};
    ///
    /// assert!(Release::LLVM_23.kinds().any(|kind| kind == Kind::FLATTEN));
    /// assert_eq!(Release::LLVM_22.kinds().count(), 101);
    /// ```
    pub fn kinds(self) -> impl ExactSizeIterator<Item = Kind> + Clone {
        let mut kinds = Vec::from_iter(Kind::all().filter(|kind| kind.first_release() <= self));
        kinds.sort_by_key(|kind| Position::of(*kind, self));
        kinds.into_iter()
    }
}

/// Where a word stands in a printed set: at a kind's row, or right before or after it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position(Kind, Side);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before,
    At,
    After,
}

impl Position {
    /// LLVM prints flags first, so a kind moves when it gains a payload.
    pub(super) fn of(kind: Kind, release: Release) -> Position {
        let gained = gained_payload(kind).filter(|row| release >= row.since);
        match gained.and_then(|row| row.follows) {
            Some(other) => Position(other, Side::After),
            None => Position(kind, Side::At),
        }
    }

    pub(super) fn before(kind: Kind) -> Position {
        Position(kind, Side::Before)
    }
}

/// Where `kind` may stand in `release`, which must have it.
pub(crate) fn places_in(release: Release, kind: Kind) -> Places {
    let later = GAINED_PLACES.iter().filter(|row| row.kind == kind && release < row.since);
    later.fold(kind.row().places, |places, row| places - row.place)
}

/// The first release that has `kind` at `place`, or anywhere if there is no place.
pub(super) fn first_with_kind(kind: Kind, place: Option<Place>) -> Release {
    let place = place.map(Places::of);
    let gained = GAINED_PLACES.iter().find(|row| row.kind == kind && Some(row.place) == place);
    gained.map_or(kind.first_release(), |row| row.since)
}

/// Whether `release` refuses `kind` without its type, rather than read that off the pointer.
pub(crate) fn needs_type(release: Release, kind: Kind) -> bool {
    let before = gained_payload(kind).map(|row| row.before);
    !matches!(before, Some(WithoutPayload::Pointee { required }) if release < required)
}

pub(super) fn first_with_type(ty: &Type) -> Option<Release> {
    ty.atoms().filter_map(first_with_type_word).max()
}

/// Whether `attr` holds more than the bare word of its kind says.
pub(super) fn has_payload(kind: Kind, attr: &Attr) -> bool {
    match attr.as_type() {
        Some(ty) => *ty != Type::NONE,
        None => Attr::try_from(kind).as_ref() != Ok(attr),
    }
}

/// The first release that holds `attr` at `place` just as it is. All of them hold any string.
pub(crate) fn first_release(attr: &Attr, place: Option<Place>) -> Release {
    let Some(kind) = attr.kind() else { return Change::KIND_TABLE.release() };
    let when = |is_used: bool, change: Change| is_used.then_some(change.release());
    let of_value = [
        gained_payload(kind).filter(|_| has_payload(kind, attr)).map(|row| row.since),
        attr.as_type().and_then(first_with_type),
        attr.as_memory().and_then(first_with_effects),
        when(attr.as_range().is_some_and(|range| range.is_empty()), Change::EMPTY_RANGE),
        when(attr.as_align() > Some(LARGEST_SMALL_ALIGN), Change::LARGE_ALIGNMENTS)
            .filter(|_| kind == Kind::ALIGN),
    ];
    of_value.into_iter().flatten().fold(first_with_kind(kind, place), Release::max)
}

/// Whether `release` says just what `attr` does in other words, which are read back as `attr`.
pub(crate) fn has_older_spelling(release: Release, attr: &Attr) -> bool {
    let replacements = RETIRED.iter().map(|retired| &retired.replacement);
    let Some(kind) = attr.kind() else { return false };
    match (attr.as_memory(), attr.as_type()) {
        // One word says what is done, and one where.
        (Some(effects), _) if release < kind.first_release() => {
            let mut reaches = replacements.filter_map(Attr::as_memory).chain([MemoryEffects::ANY]);
            let accesses = [Access::NONE, Access::READ, Access::WRITE, Access::READ_WRITE];
            reaches
                .any(|reach| accesses.iter().any(|&it| reach & MemoryEffects::new(it) == effects))
        }
        (Some(_), _) => false,
        (_, Some(ty)) => {
            !needs_type(release, kind) && first_with_type(ty).is_none_or(|first| first <= release)
        }
        _ => { replacements }.any(|replacement| replacement == attr),
    }
}

/// The error for something that `release` does not have yet.
pub(crate) fn lacks(release: Release, what: impl Display, since: Release) -> Error {
    Error::of(ErrorKind::Unsupported, format!("{release} lacks {what}: it needs {since}"))
}

impl Route {
    /// The release to write for.
    pub(crate) fn target(self) -> Result<Release, Error> {
        let (first, last) = (Change::KIND_TABLE.release().major(), Release::NEWEST.major());
        let release = self.reader.ok_or_else(|| {
            Error::new(format!("the route has no reader: expected LLVM {first} to {last}"))
        })?;
        if !release.has(Change::KIND_TABLE) {
            let message = format!("cannot convert for {release}: expected {first} to {last}");
            return Err(Error::of(ErrorKind::Unsupported, message));
        }
        Ok(release)
    }
}
