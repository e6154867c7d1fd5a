//! Where the attributes of two values that stand for one another disagree to some harm.

use super::locations::Location;
use super::prototype::{Passed, SPECIAL_REGISTERS, extension, in_memory};
use super::target::Medium;
use super::verdict::{Mismatch, Pair};
use crate::triple::Arch;
use crate::{Align, Attr, IntRange, Kind, Place};

pub(super) fn compare(&Pair { sides, location }: &Pair<'_>) -> Option<Mismatch> {
    let placement = if location.is_none() { placement(sides) } else { None };
    placement.or_else(|| memory(sides)).or_else(|| extensions(sides, location))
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
fn extensions(
    pair @ [caller, callee]: [Passed<'_>; 2],
    location: Option<Location>,
) -> Option<Mismatch> {
    let (place, target) = (caller.value.place, callee.by.target);
    let (giver, taker) = if place == Place::Return { (callee, caller) } else { (caller, callee) };
    let bits = taker.integer_bits().filter(|&bits| bits < target.extended_bits())?;
    let attrs = pair.map(|side| extension(side.attrs()));
    match (extension(giver.attrs()), extension(taker.attrs())?) {
        // Even where nobody reads the upper bits, the two mean different numbers by the lower.
        (Some(made), relied_on) => (made != relied_on && !pair.into_iter().any(is_never_negative))
            .then(|| Mismatch::of_attrs(place, attrs)),
        (None, relied_on) => {
            let medium = match location {
                _ if place == Place::Return => Medium::Result,
                Some(Location::Stack(_)) => Medium::Stack,
                // Nothing else gets a register on 32-bit x86.
                None if target.arch == Some(Arch::X86) && !taker.attrs().has(Kind::IN_REG) => {
                    Medium::Stack
                }
                _ => Medium::Register,
            };
            let trusted = target.trusted_bits(callee.by.convention, medium, bits);
            (bits.max(giver.integer_bits().unwrap_or(0)) < trusted).then(|| {
                let words = ["relies on", "does not extend the value"];
                Mismatch::between(place, attrs, words).about([relied_on])
            })
        }
    }
}

/// Both extensions do the same to such a value, as to a `bool` or to most of Rust's enums.
fn is_never_negative(side: Passed<'_>) -> bool {
    let is_bool = side.integer_bits() == Some(1) && side.attrs().has(Kind::ZERO_EXT);
    let from_zero_up = |range: &IntRange| {
        let lowest = i128::MIN >> i128::BITS.saturating_sub(range.width());
        let negative = IntRange::new(range.width(), lowest, 0);
        negative.and_then(|negative| negative.intersection(range)).is_ok_and(|both| both.is_empty())
    };
    is_bool || side.attrs().range().is_some_and(from_zero_up)
}
