//! `memory` for releases with fewer locations, or with only the words that it replaced.

use super::Target;
use crate::attr::retired::ACCESS_KINDS;
use crate::{Access, Attr, Kind, MemoryEffects, MemoryLocation, Release};

/// Whether `release`, which has `memory`, states effects on `location` apart.
pub(crate) fn has_location(release: Release, location: MemoryLocation) -> bool {
    match location {
        MemoryLocation::ERRNO => release.major() >= 21,
        MemoryLocation::TARGET_0 | MemoryLocation::TARGET_1 => release.major() >= 22,
        _ => true,
    }
}

/// The least effects that include `effects` and need no location that `release` lacks.
pub(crate) fn widen(release: Release, effects: MemoryEffects) -> MemoryEffects {
    let missing = MemoryLocation::all().filter(|&location| !has_location(release, location));
    let mut wider = effects;
    for location in missing.clone() {
        let access = effects.access(location);
        wider = wider | MemoryEffects::only(MemoryLocation::OTHER, access);
        // Target state was inaccessible memory to some passes, and "other" to the rest.
        if location != MemoryLocation::ERRNO {
            wider = wider | MemoryEffects::only(MemoryLocation::INACCESSIBLE, access);
        }
    }
    let other = wider.access(MemoryLocation::OTHER);
    missing.fold(wider, |wider, location| wider.with(location, other))
}

pub(super) fn convert(target: &mut Target, attr: &Attr) {
    let effects = attr.as_memory().unwrap_or(MemoryEffects::ANY);
    let mut meaning = widen(target.release, effects);
    let has_kind = target.release >= Kind::MEMORY.first_release();
    if has_kind {
        target.live.add(Attr::memory(meaning));
    } else {
        target.live.remove(Kind::MEMORY);
        meaning = add_words(target, meaning);
    }
    if meaning != effects {
        let is_written = has_kind || meaning != MemoryEffects::ANY;
        target.note_loss(attr, is_written.then(|| Attr::memory(meaning)));
    }
}

/// Writes one word for what is done and one for where, and returns what the two mean.
fn add_words(target: &mut Target, effects: MemoryEffects) -> MemoryEffects {
    let used = MemoryLocation::all().filter(|&location| effects.access(location) != Access::NONE);
    let access = used.clone().fold(Access::NONE, |all, location| all | effects.access(location));
    let reach =
        used.fold(MemoryEffects::NONE, |all, location| all.with(location, Access::READ_WRITE));

    let word = ACCESS_KINDS.iter().find(|(_, meant)| *meant == access);
    target.live.extend(word.and_then(|(kind, _)| Attr::try_from(*kind).ok()));
    let reach = if target.add_retired(&Attr::memory(reach)) { reach } else { MemoryEffects::ANY };
    MemoryEffects::new(access) & reach
}
