//! Promises of a declaration that the attributes of its definition prove false.
//!
//! Most of a definition's attributes say only what it may do, and so prove nothing: a function
//! with `memory(write)` need not write. These say what it does.

use super::prototype::{Passed, Prototype};
use super::verdict::Mismatch;
use crate::{Access, Attr, CaptureParts, Kind, MemoryLocation, Place};

fn broken(place: Place, promised: Attr, disproof: Attr) -> Mismatch {
    let clauses = [format!("promises `{promised}`"), format!("has `{disproof}`")];
    Mismatch::new(place, clauses).about([promised, disproof])
}

/// A call returns, unwinds, or goes on for ever.
pub(super) fn of_function(sides: [&Prototype; 2]) -> Option<Mismatch> {
    let [declared, defined] = sides.map(|side| side.attrs.get(Place::Function));
    let cannot_unwind = declared.has(Kind::NO_UNWIND) || defined.has(Kind::NO_UNWIND);
    let (promise, disproof) = match (defined.has(Kind::WILL_RETURN), defined.has(Kind::NO_RETURN)) {
        // LLVM would have found `noreturn` too in a function that can only unwind.
        (true, false) => (Kind::NO_RETURN, Kind::WILL_RETURN),
        (false, true) if cannot_unwind => (Kind::WILL_RETURN, Kind::NO_RETURN),
        _ => return None,
    };
    Some(broken(Place::Function, declared.get(promise)?, defined.get(disproof)?))
}

pub(super) fn of_value(pair @ [declared, _]: [Passed<'_>; 2]) -> Option<Mismatch> {
    let place = declared.value.place;
    let found = no_common_value(pair).or_else(|| written(pair)).or_else(|| returned(pair));
    found.map(|(promised, disproof)| broken(place, promised, disproof))
}

/// The two allow no number in common.
fn no_common_value([declared, defined]: [Passed<'_>; 2]) -> Option<(Attr, Attr)> {
    let (ours, theirs) = (declared.attrs(), defined.attrs());
    let ranges = ours.range().zip(theirs.range()).filter(|(a, b)| !a.is_empty() && !b.is_empty());
    let classes = ours.no_fp_class().zip(theirs.no_fp_class());
    let kind = if ranges.is_some_and(|(a, b)| a.intersection(b).is_ok_and(|both| both.is_empty())) {
        Kind::RANGE
    } else {
        classes.filter(|&(a, b)| (a | b).complement().is_empty()).map(|_| Kind::NO_FP_CLASS)?
    };
    ours.get(kind).zip(theirs.get(kind))
}

/// The definition writes through a pointer that the declaration says is not written.
fn written([declared, defined]: [Passed<'_>; 2]) -> Option<(Attr, Attr)> {
    let disproof = defined.attrs().get(Kind::INITIALIZES)?;
    // With `byval` it writes a copy, and it owes the write only when it returns.
    if defined.attrs().has(Kind::BY_VAL) || defined.by.attrs.has(Place::Function, Kind::NO_RETURN) {
        return None;
    }
    let (own, function) = (declared.attrs(), declared.by.attrs.get(Place::Function));
    let memory = function
        .memory()
        .filter(|effects| !effects.access(MemoryLocation::ARG).contains(Access::WRITE));
    let promised = own.get(Kind::READ_ONLY).or(own.get(Kind::READ_NONE));
    Some((promised.or(memory.map(Attr::memory))?, disproof))
}

/// The definition returns a pointer that the declaration says does not get out.
fn returned([declared, defined]: [Passed<'_>; 2]) -> Option<(Attr, Attr)> {
    let captures = declared.attrs().captures().filter(|_| !declared.by.result.is_empty())?;
    let disproof = defined.attrs().get(Kind::RETURNED)?;
    (captures.returned() == CaptureParts::NONE).then(|| (Attr::captures(captures), disproof))
}
