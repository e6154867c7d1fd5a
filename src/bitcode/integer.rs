//! The integer that a release holds for `memory`: two bits for each location that it knows.

use crate::rules::older::has_location;
use crate::{Access, Error, MemoryEffects, MemoryLocation, Release};

fn locations(release: Release) -> impl Iterator<Item = (MemoryLocation, u32)> + Clone {
    let known = MemoryLocation::all().filter(move |&location| has_location(release, location));
    known.zip((0..).step_by(2))
}

/// Leaves out the locations that `release` lacks, so `effects` must have been widened for it.
pub(crate) fn pack_memory(release: Release, effects: MemoryEffects) -> u64 {
    let bits =
        |location| MemoryEffects::only(MemoryLocation::ARG, effects.access(location)).to_int();
    locations(release).map(|(location, shift)| bits(location) << shift).sum()
}

/// A location that `release` lacks is treated as "other" memory, as it is in that release's text.
pub(crate) fn unpack_memory(release: Release, bits: u64) -> Result<MemoryEffects, Error> {
    if bits >> (2 * locations(release).count()) != 0 {
        return Err(Error::new(format!(
            "`memory` value {bits} has a location that {release} lacks"
        )));
    }
    let access = |shift: u32| Access::NAMES[(bits >> shift) as usize % Access::NAMES.len()].1;
    let other = locations(release).find(|(location, _)| *location == MemoryLocation::OTHER);
    let effects = other.map_or(MemoryEffects::ANY, |(_, shift)| MemoryEffects::new(access(shift)));
    Ok(locations(release)
        .fold(effects, |effects, (location, shift)| effects.with(location, access(shift))))
}
