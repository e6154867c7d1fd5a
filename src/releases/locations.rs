//! The locations that `memory` tells apart in each release.

use super::changes::Change;
use crate::{MemoryEffects, MemoryLocation, Release};

/// The change that split `location` off "other" memory, if `memory` did not begin with it.
fn split_off_by(location: MemoryLocation) -> Option<Change> {
    match location {
        MemoryLocation::ERRNO => Some(Change::ERRNO_MEMORY),
        MemoryLocation::TARGET_0 | MemoryLocation::TARGET_1 => Some(Change::TARGET_MEMORY),
        _ => None,
    }
}

/// Whether `release`, which has `memory`, states effects on `location` apart.
pub(super) fn has_location(release: Release, location: MemoryLocation) -> bool {
    split_off_by(location).is_none_or(|change| release.has(change))
}

/// The first release that has every location which `effects` single out, if not all do.
pub(super) fn first_with_effects(effects: MemoryEffects) -> Option<Release> {
    let other = effects.access(MemoryLocation::OTHER);
    let singled_out = MemoryLocation::all().filter(|&location| effects.access(location) != other);
    singled_out.filter_map(split_off_by).map(Change::release).max()
}

/// The least effects that include `effects` and need no location that `release` lacks.
pub(super) fn widen(release: Release, effects: MemoryEffects) -> MemoryEffects {
    let missing = MemoryLocation::all().filter(|&location| !has_location(release, location));
    let mut wider = effects;
    for location in missing.clone() {
        let access = effects.access(location);
        wider |= MemoryEffects::only(MemoryLocation::OTHER, access);
        // Target state was inaccessible memory to some passes, and "other" to the rest.
        if MemoryLocation::TARGETS.contains(&location) {
            wider |= MemoryEffects::only(MemoryLocation::INACCESSIBLE, access);
        }
    }
    let other = wider.access(MemoryLocation::OTHER);
    missing.fold(wider, |wider, location| wider.with(location, other))
}
