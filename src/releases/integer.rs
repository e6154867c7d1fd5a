//! The integer that a release holds for a payload, which its records and its C API share.

use alloc::format;

use super::changes::Change;
use super::locations::has_location;
use super::rows::gained_payload;
use crate::attr::row::Payload;
use crate::{Access, Attr, Error, Kind, MemoryEffects, MemoryLocation, Release};

/// Whether `release` holds nothing but the word for `kind`.
pub(crate) fn is_flag(release: Release, kind: Kind) -> bool {
    kind.row().payload == Payload::Flag
        || gained_payload(kind).is_some_and(|row| release < row.since)
}

/// The integer of `attr`, which must have been lowered for `release`. A flag, a type, a range and a
/// string have none.
pub(crate) fn to_integer(release: Release, attr: &Attr) -> Option<u64> {
    match attr.as_memory() {
        Some(effects) => Some(pack_memory(release, effects)),
        None => attr.int().filter(|_| attr.kind().is_some_and(|kind| !is_flag(release, kind))),
    }
}

/// The attribute of `kind` for which `release` holds `integer`. For a flag it holds 0.
pub(crate) fn from_integer(release: Release, kind: Kind, integer: u64) -> Result<Attr, Error> {
    match (kind, integer) {
        (Kind::MEMORY, _) => unpack_memory(release, integer).map(Attr::memory),
        _ if !is_flag(release, kind) || kind.row().payload == Payload::Type => {
            Attr::from_int(kind, integer)
        }
        (_, 0) => Attr::try_from(kind),
        // What a flag would later hold is no value of it yet.
        _ => Err(Error::new(format!("{integer} is not a value that `{kind}` can have"))),
    }
}

/// The changes that each began a new layout of `memory` in records. Layout 0 came before them.
const MEMORY_LAYOUTS: [Change; 2] = [Change::ERRNO_MEMORY, Change::MATRIX_STATE_IN_TARGET_MEMORY];

/// The number that `release` writes into its records of `memory`.
pub(crate) fn memory_layout(release: Release) -> u64 {
    MEMORY_LAYOUTS.iter().filter(|change| release.has(**change)).count() as u64
}

/// The releases that write `layout`, oldest first. 21 and 22 both write 1, with different locations.
pub(crate) fn releases_of_memory_layout(layout: u64) -> impl Iterator<Item = Release> + Clone {
    let majors = Kind::MEMORY.first_release().major()..=Release::NEWEST.major();
    let releases = majors.filter_map(|major| Release::new(major).ok());
    releases.filter(move |release| memory_layout(*release) == layout)
}

/// `memory` has two bits for each location that the release knows, lowest first.
const ACCESS_BITS: usize = 2;

fn shifts(release: Release) -> impl Iterator<Item = (MemoryLocation, usize)> + Clone {
    let known = MemoryLocation::all().filter(move |&location| has_location(release, location));
    known.zip((0..).step_by(ACCESS_BITS))
}

/// Leaves out the locations that `release` lacks, so `effects` must have been widened for it.
fn pack_memory(release: Release, effects: MemoryEffects) -> u64 {
    let bits =
        |location| MemoryEffects::only(MemoryLocation::ARG, effects.access(location)).to_int();
    shifts(release).map(|(location, shift)| bits(location) << shift).sum()
}

/// A location that `release` lacks is treated as "other" memory, as it is in that release's text.
fn unpack_memory(release: Release, bits: u64) -> Result<MemoryEffects, Error> {
    if bits >> (ACCESS_BITS * shifts(release).count()) != 0 {
        return Err(Error::new(format!(
            "`memory` value {bits} has a location that {release} lacks"
        )));
    }
    let access = |shift: usize| Access::NAMES[(bits >> shift) as usize % Access::NAMES.len()].1;
    let other = shifts(release).find(|(location, _)| *location == MemoryLocation::OTHER);
    let effects = other.map_or(MemoryEffects::ANY, |(_, shift)| MemoryEffects::new(access(shift)));
    Ok(shifts(release)
        .fold(effects, |effects, (location, shift)| effects.with(location, access(shift))))
}
