//! The rules for results and parameters.

use alloc::borrow::ToOwned;
use alloc::vec;

use super::fault::Report;
use crate::attr::row::{Fits, Places};
use crate::attr::value_type::FloatAggregate;
use crate::releases::{BY_VAL_CAP, Change, Span, needs_type, places_in};
use crate::rules::Signature;
use crate::rules::masks::has_range_of_other_width;
use crate::{Access, Attrs, Kind, MemoryLocation, Place, Release, Type, ValueType};

/// The ways to pass a value. It has at most one, except that `sret` may be `inreg`.
const PASSING: [Kind; 7] = [
    Kind::BY_VAL,
    Kind::BY_REF,
    Kind::IN_ALLOCA,
    Kind::PREALLOCATED,
    Kind::NEST,
    Kind::SRET,
    Kind::IN_REG,
];

pub(crate) const EXCLUSIVE: [(Kind, Kind); 8] = [
    (Kind::ZERO_EXT, Kind::SIGN_EXT),
    (Kind::IN_ALLOCA, Kind::READ_ONLY),
    (Kind::SRET, Kind::RETURNED),
    (Kind::READ_NONE, Kind::READ_ONLY),
    (Kind::READ_NONE, Kind::WRITE_ONLY),
    (Kind::READ_ONLY, Kind::WRITE_ONLY),
    (Kind::WRITABLE, Kind::READ_NONE),
    (Kind::WRITABLE, Kind::READ_ONLY),
];

/// These say how much memory the caller sets aside.
pub(crate) const NEED_A_SIZE: [Kind; 4] =
    [Kind::BY_VAL, Kind::BY_REF, Kind::IN_ALLOCA, Kind::PREALLOCATED];

pub(super) fn check(report: &mut Report<'_>, ty: ValueType, signature: &Signature) {
    let (place, attrs) = (report.place, report.attrs);
    // A kind in the wrong place has been reported already.
    let release = report.release;
    let is_in_place = |kind| places_in(release, kind).contains(Places::of(place));
    for kind in attrs.kinds().filter(|kind| is_in_place(*kind) && !ty.is(fits(release, *kind))) {
        report.kind(kind, format_args!("needs {}", describe(fits(release, kind))));
    }
    if ty.floats() == Some(FloatAggregate::Struct) && !release.has(Change::FP_CLASS_ON_STRUCTS) {
        let first = Change::FP_CLASS_ON_STRUCTS.release();
        report.kind(Kind::NO_FP_CLASS, format_args!("on a struct needs {first}"));
    }
    let cap = Span::since(Change::BY_VAL_ALIGNMENT_CAP).until(Change::BY_VAL_ALIGNMENT_CAP_LIFTED);
    if cap.contains(release) && attrs.has(Kind::BY_VAL) && attrs.alignment() > Some(BY_VAL_CAP) {
        report.kind(Kind::ALIGN, format_args!("beside `byval` is at most {}", BY_VAL_CAP.bytes()));
    }
    if place == Place::Return && !signature.is_call && is_in_place(Kind::ELEMENT_TYPE) {
        report.kind(Kind::ELEMENT_TYPE, "applies only to calls");
    }
    if has_range_of_other_width(ty, attrs) {
        let width = ty.integer_width().unwrap_or_default();
        report.kind(Kind::RANGE, format_args!("must have the width of the value, i{width}"));
    }

    let passing =
        (0..PASSING.len()).flat_map(|later| (0..later).map(move |n| (PASSING[n], PASSING[later])));
    report.exclusive(passing.filter(|pair| *pair != (Kind::SRET, Kind::IN_REG)).chain(EXCLUSIVE));

    for (kind, held) in attrs.types() {
        let is_sized = signature.held_types.get(held).is_none_or(|summary| summary.is_sized());
        if *held == Type::NONE {
            if needs_type(release, kind) {
                report.kind(kind, "needs a type");
            }
        } else if !is_sized && NEED_A_SIZE.contains(&kind) {
            report.kind(kind, format_args!("needs a sized type, which `{held}` is not"));
        }
    }
}

/// The types on which `kind` may stand in `release`.
fn fits(release: Release, kind: Kind) -> Fits {
    match kind {
        Kind::ALIGN | Kind::NO_UNDEF if !release.has(Change::ALIGN_NEEDS_POINTER) => Fits::Any,
        Kind::ALIGN if !release.has(Change::ALIGN_ON_VECTORS) => Fits::Pointer,
        _ => kind.row().fits,
    }
}

fn describe(class: Fits) -> &'static str {
    match class {
        Fits::Any | Fits::Value => "a value, which `void` is not",
        Fits::Integer | Fits::Extensible => "an integer",
        Fits::Integers => "an integer or a vector of them",
        Fits::Pointer => "a pointer",
        Fits::Pointers => "a pointer or a vector of them",
        Fits::Floats => "a floating-point type, or a vector, array or uniform struct of one",
    }
}

pub(super) fn check_param(
    report: &mut Report<'_>,
    index: u32,
    ty: ValueType,
    signature: &Signature,
    function: &Attrs,
) {
    let is_fixed = (index as usize) < signature.fixed_params;
    check_sret(report, index, is_fixed, signature);
    check_intrinsic_only(report, index, is_fixed, signature);

    if !ty.is_interchangeable_with(signature.result) {
        report.kind(Kind::RETURNED, "needs the parameter to have the type of the result");
    }
    let count = if is_fixed { signature.fixed_params } else { signature.params.len() };
    if index as usize + 1 != count {
        report.kind(Kind::IN_ALLOCA, "must be on the last parameter");
    }
    let may_write = function
        .memory()
        .is_none_or(|effects| effects.access(MemoryLocation::ARG).contains(Access::WRITE));
    if report.attrs.has(Kind::WRITABLE) && !may_write {
        let message = "`writable` needs a function whose `memory` may write `argmem`";
        report.push(vec![Kind::WRITABLE, Kind::MEMORY], &[], message.to_owned());
    }
}

fn check_sret(report: &mut Report<'_>, index: u32, is_fixed: bool, signature: &Signature) {
    if !is_fixed {
        // A statepoint passes its callee's arguments on as variadic ones.
        if !signature.is_intrinsic {
            report.kind(Kind::SRET, "cannot be on a variadic argument");
        }
    } else if index > 1 {
        report.kind(Kind::SRET, "must be on the first or second parameter");
    } else if !signature.is_call && signature.result != ValueType::VOID {
        report.kind(Kind::SRET, "needs a function that returns `void`");
    }
}

fn check_intrinsic_only(
    report: &mut Report<'_>,
    index: u32,
    is_fixed: bool,
    signature: &Signature,
) {
    let attrs = report.attrs;
    if is_fixed && !(signature.is_call && (signature.is_intrinsic || signature.is_inline_asm)) {
        report.kind(Kind::ELEMENT_TYPE, "applies only to calls of intrinsics and inline assembly");
    }
    if is_fixed && !signature.is_intrinsic {
        report.kind(Kind::IMM_ARG, "applies only to intrinsics");
    } else if is_fixed
        && signature.is_call
        && !signature.callee.has(Place::Param(index), Kind::IMM_ARG)
    {
        report.kind(Kind::IMM_ARG, "on a call needs the callee to have it too");
    }
    let tolerates_range = report.release.has(Change::RANGE_BESIDE_IMM_ARG);
    let tolerated = usize::from(tolerates_range && attrs.has(Kind::RANGE));
    if attrs.len() - attrs.unknown().count() > 1 + tolerated {
        let exception = if tolerates_range { " but `range`" } else { "" };
        report.kind(Kind::IMM_ARG, format_args!("tolerates no other attribute{exception}"));
    }
}
