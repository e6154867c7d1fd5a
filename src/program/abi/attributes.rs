//! Where the attributes of two values that stand for one another disagree to some harm.

use super::prototype::{Passed, SPECIAL_REGISTERS, extension, in_memory};
use super::verdict::Mismatch;
use crate::{Align, Attr, Kind, Place};

/// `is_located` says that a model has found both in the same place.
pub(super) fn compare(pair: [Passed<'_>; 2], is_located: bool) -> Option<Mismatch> {
    let placement = || placement(pair).filter(|_| !is_located);
    placement().or_else(|| memory(pair)).or_else(|| extensions(pair))
}

/// The kinds that decide where a value travels must be on both sides or on neither.
fn placement(pair: [Passed<'_>; 2]) -> Option<Mismatch> {
    let get = |kind| pair.map(|side| side.attrs().get(kind));
    let kinds = |attrs: &[Option<Attr>; 2]| attrs.each_ref().map(|attr| attr.as_ref()?.kind());
    // But on some targets, one compiler writes these for a struct and the other need not.
    let has_no_target = pair.iter().any(|side| side.by.target.arch.is_none());
    let memory = Some(pair.map(|side| in_memory(side.attrs()))).filter(|_| has_no_target);
    let in_reg = Some(get(Kind::IN_REG))
        .filter(|_| has_no_target || pair.iter().all(|side| side.is_scalar()));
    let mut candidates = memory.into_iter().chain(in_reg).chain(SPECIAL_REGISTERS.map(get));
    let one_sided = candidates.find(|attrs| matches!(kinds(attrs), [a, b] if a != b));
    let aligns =
        || Some(get(Kind::STACK_ALIGN)).filter(|all| matches!(all, [Some(a), Some(b)] if a != b));
    Some(Mismatch::of_attrs(pair[0].value.place, one_sided.or_else(aligns)?))
}

/// Both sides must mean as much memory, and the callee may count on no better alignment than the
/// caller gives it.
fn memory(pair @ [caller, callee]: [Passed<'_>; 2]) -> Option<Mismatch> {
    let attrs = [in_memory(caller.attrs())?, in_memory(callee.attrs())?];
    let held = [caller.value.held?, callee.value.held?];
    let mismatch = |say: fn(u64) -> String, numbers: [u64; 2]| {
        let clauses = [0, 1].map(|n| format!("has `{}` {}", attrs[n], say(numbers[n])));
        Mismatch::new(caller.value.place, clauses).about(attrs.clone())
    };
    if held[0].size() != held[1].size() {
        return Some(mismatch(|bytes| format!("of {bytes} bytes"), held.map(|held| held.size())));
    }
    let written = pair.map(|side| side.attrs().alignment().map(Align::bytes));
    let given = match caller.attrs().has(Kind::BY_VAL) {
        // A slot of the stack is aligned as a pointer is, whatever less is asked for.
        true => written[0].unwrap_or(held[0].align().bytes()).max(caller.by.target.pointer_bytes),
        // Without `align`, a type such as `[24 x i8]` says nothing of where the caller puts it.
        false => written[0]?,
    };
    let needed = written[1].unwrap_or(held[1].align().bytes());
    (given < needed).then(|| mismatch(|bytes| format!("aligned to {bytes} bytes"), [given, needed]))
}

/// Whoever gives a value may extend it unasked. Whoever takes it may rely only on what was done.
fn extensions(pair @ [caller, callee]: [Passed<'_>; 2]) -> Option<Mismatch> {
    let (place, target) = (caller.value.place, callee.by.target);
    let (giver, taker) = if place == Place::Return { (callee, caller) } else { (caller, callee) };
    let bits = taker.integer_bits().filter(|&bits| target.extends(bits))?;
    let attrs = pair.map(|side| extension(side.attrs()));
    match (extension(giver.attrs()), extension(taker.attrs())?) {
        // Even where nobody reads the upper bits, the two mean different numbers by the lower.
        (Some(made), relied_on) => (made != relied_on).then(|| Mismatch::of_attrs(place, attrs)),
        (None, relied_on) => {
            target.trusts_extension(callee.by.convention, place, bits).then(|| {
                let words = ["relies on", "does not extend the value"];
                Mismatch::between(place, attrs, words).about([relied_on])
            })
        }
    }
}
