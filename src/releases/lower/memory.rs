//! `memory` for a release with other locations, or with only the words that it replaced.

use super::target::Target;
use crate::attr::retired::ACCESS_KINDS;
use crate::releases::changes::Change;
use crate::releases::locations::widen;
use crate::triple::Arch;
use crate::{Access, Attr, Kind, MemoryEffects, MemoryLocation};

pub(super) fn convert(target: &mut Target<'_>, attr: &Attr) {
    let effects = attr.as_memory().unwrap_or(MemoryEffects::ANY);
    let mut meaning = follow_matrix_state(target, effects);
    if target.lacks(Change::TARGET_MEMORY)
        && target.was_written_before(Change::TARGET_MEMORY.release())
    {
        // Neither release has the target locations, so nothing was meant by their access.
        let without = |effects: MemoryEffects, location| effects.with(location, Access::NONE);
        meaning = MemoryLocation::TARGETS.into_iter().fold(meaning, without);
    }
    meaning = widen(target.release, meaning);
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

/// Allows the access to AArch64's matrix registers in the location where the release looks for it.
/// Otherwise a call that writes them would seem not to, and two reads around it would be merged.
fn follow_matrix_state(target: &Target<'_>, effects: MemoryEffects) -> MemoryEffects {
    const MOVE: Change = Change::MATRIX_STATE_IN_TARGET_MEMORY;
    let may_be_aarch64 = match target.route.arch {
        None | Some(Arch::AArch64) => true,
        // LLVM upgrades no module without a triple, but one from after the move may need this.
        Some(Arch::Unknown) => target.was_written_since(MOVE.release()),
        Some(_) => false,
    };
    // As in LLVM, the words that came before `memory` are left alone.
    if !may_be_aarch64 || target.was_written_before(Kind::MEMORY.first_release()) {
        return effects;
    }
    let copied = |from, to| MemoryEffects::only(to, effects.access(from));
    MemoryLocation::TARGETS.into_iter().fold(effects, |wider, location| {
        if target.may_go_forward_over(MOVE) {
            wider | copied(MemoryLocation::INACCESSIBLE, location)
        } else if target.may_go_back_over(MOVE) {
            wider | copied(location, MemoryLocation::INACCESSIBLE)
        } else {
            wider
        }
    })
}

/// Writes one word for what is done and one for where, and returns what the two mean.
fn add_words(target: &mut Target<'_>, effects: MemoryEffects) -> MemoryEffects {
    let used = MemoryLocation::all().filter(|&location| effects.access(location) != Access::NONE);
    let mut access =
        used.clone().fold(Access::NONE, |all, location| all | effects.access(location));
    let reach =
        used.fold(MemoryEffects::NONE, |all, location| all.with(location, Access::READ_WRITE));

    // There `readnone` and `readonly` also promise that the call ends.
    let may_loop = !target.original.has(Kind::WILL_RETURN)
        && !target.was_written_before(Change::READ_ONLY_MAY_LOOP.release());
    if may_loop && !effects.may_write() && target.lacks(Change::READ_ONLY_MAY_LOOP) {
        access = Access::READ_WRITE;
    }
    let word = ACCESS_KINDS.iter().find(|(_, meant)| *meant == access);
    target.live.extend(word.and_then(|(kind, _)| Attr::try_from(*kind).ok()));
    let reach = if target.add_retired(&Attr::memory(reach)) { reach } else { MemoryEffects::ANY };
    MemoryEffects::new(access) & reach
}
