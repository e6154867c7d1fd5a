//! Comparing the caller's side with the callee's.

use super::prototype::{Prototype, Value};
use super::sides::Side;
use super::verdict::{Doubt, Mismatch, Pairing, Verdict};
use super::{attributes, by_location, by_order, promises};
use crate::module::Convention;
use crate::{Kind, Place};

/// What stands on the caller's side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Declaration,
    /// A declaration that the compiler made up, which leaves it to its calls to be right.
    Helper,
    /// A weak definition that the linker replaces.
    Replaced,
    /// Of a function that is linked from elsewhere.
    Call,
    /// Of a function as its own module has it.
    CallWithinModule,
}

pub(super) fn compare(caller: &Side, callee: &Side, role: Role) -> Verdict {
    let sides = [&caller.prototype, &callee.prototype];
    let is_declaration = role == Role::Declaration;
    let is_placeholder =
        is_declaration && sides[0].may_be_placeholder() && !sides[1].has_no_values();
    if is_placeholder || role == Role::Helper {
        return Verdict::default();
    }
    // Any of these moves every value, so it is the only thing worth saying about them.
    let whole = convention(sides).or_else(|| dots(sides)).or_else(|| sret([caller, callee]));
    let has_params = !(is_declaration && sides[0].is_unprototyped);
    let Pairing { pairs, mut verdict } = match whole {
        Some(mismatch) => Pairing {
            verdict: Verdict { mismatches: vec![mismatch], doubt: None },
            ..Pairing::default()
        },
        None => line_up([caller, callee], has_params, role),
    };
    for pair in &pairs {
        verdict.mismatches.extend(attributes::compare(pair));
        verdict.mismatches.extend(is_declaration.then(|| promises::of_value(pair.sides)).flatten());
    }
    verdict.mismatches.extend(is_declaration.then(|| promises::of_function(sides)).flatten());
    verdict.mismatches.extend(sides[0].modes.mismatches(sides[1].modes));
    verdict.mismatches.sort_by_key(|mismatch| mismatch.place);
    verdict
}

fn line_up(sides: [&Side; 2], has_params: bool, role: Role) -> Pairing<'_> {
    let prototypes @ [ours, theirs] = sides.map(|side| &side.prototype);
    let groups = [true, false].into_iter().filter(|&of_result| of_result || has_params);
    let mut pairing = Pairing::default();
    if let [Some(a), Some(b)] = sides.map(|side| side.locations.as_ref())
        && a.model == b.model
    {
        groups.for_each(|of_result| {
            by_location::line_up([(ours, a), (theirs, b)], of_result, &mut pairing)
        });
        return pairing;
    }
    let within_module = role == Role::CallWithinModule;
    let mut are_alike = ours.convention == theirs.convention && ours.target == theirs.target;
    // If a hidden pointer may stand for the other side's `sret`, no parameter has its number.
    are_alike &= ours.sret == theirs.sret;
    for of_result in groups.filter(|_| ours.sret == theirs.sret) {
        are_alike &= by_order::line_up(prototypes, of_result, within_module, &mut pairing);
    }
    // Equal types travel alike if both functions have the same registers. Without a model we do
    // not know what decides that.
    pairing.verdict.doubt = if ours.target.model(Convention::C).is_none() {
        let is_settled = are_alike && (within_module || ours.target.arch.is_none());
        (!is_settled).then_some(Doubt::Target)
    } else if are_alike && (ours.units == theirs.units || !ours.needs_units) {
        None
    } else if prototypes.iter().any(|side| side.target.model(side.convention).is_none()) {
        Some(Doubt::Convention)
    } else {
        Some(Doubt::Types)
    };
    pairing
}

fn convention(sides: [&Prototype; 2]) -> Option<Mismatch> {
    const ARM: [Convention; 3] =
        [Convention::ARM_APCS, Convention::ARM_AAPCS, Convention::ARM_AAPCS_VFP];
    let conventions @ [ours, theirs] = sides.map(|side| side.convention);
    // On Arm, C's is one of those three, and options that the module does not show decide which.
    let may_be_alias =
        conventions.contains(&Convention::C) && conventions.iter().any(|own| ARM.contains(own));
    (ours != theirs && !may_be_alias && !conventions.contains(&Convention::UNKNOWN)).then(|| {
        Mismatch::between(
            Place::Function,
            conventions.map(Some),
            ["has the calling convention", ""],
        )
    })
}

fn dots([caller, callee]: [&Prototype; 2]) -> Option<Mismatch> {
    let clause =
        |side: &Prototype| if side.is_variadic { "is variadic" } else { "is not variadic" };
    (caller.is_variadic != callee.is_variadic && !caller.is_unprototyped)
        .then(|| Mismatch::new(Place::Function, [caller, callee].map(|side| clause(side).into())))
}

fn sret(sides: [&Side; 2]) -> Option<Mismatch> {
    // The code generator itself returns through a pointer what does not fit in registers.
    let may_be_hidden = |Side { prototype, locations }: &Side| {
        let register_bits = prototype.target.pointer_bytes * 8;
        let fits =
            |result: &Value| matches!(*result.ty.scalars, [one] if one.bits() <= register_bits);
        locations.is_none() && prototype.target.arch.is_some() && !prototype.result.iter().all(fits)
    };
    let may_agree = sides.into_iter().any(may_be_hidden);
    let sides = sides.map(|side| &side.prototype);
    if sides[0].sret == sides[1].sret || may_agree {
        return None;
    }
    let first = sides.iter().filter_map(|side| side.sret).min()?;
    Some(Mismatch::of_attrs(first, sides.map(|side| side.attrs.get(first).get(Kind::SRET))))
}
