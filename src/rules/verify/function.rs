//! The rules for the kinds of a function or call.

use alloc::borrow::ToOwned;
use alloc::vec;

use super::fault::Report;
use crate::attr::row::Fits;
use crate::releases::Change;
use crate::rules::Signature;
use crate::{AllocKind, AllocSize, Kind, Place, VScaleRange};

pub(crate) const EXCLUSIVE: [(Kind, Kind); 7] = [
    (Kind::NO_INLINE, Kind::ALWAYS_INLINE),
    (Kind::OPT_NONE, Kind::OPT_SIZE),
    (Kind::OPT_NONE, Kind::MIN_SIZE),
    (Kind::OPT_NONE, Kind::OPT_DEBUG),
    (Kind::OPT_DEBUG, Kind::OPT_SIZE),
    (Kind::OPT_DEBUG, Kind::MIN_SIZE),
    (Kind::SANITIZE_REALTIME, Kind::SANITIZE_REALTIME_BLOCKING),
];

pub(super) fn check(report: &mut Report<'_>, signature: &Signature) {
    let attrs = report.attrs;
    report.exclusive(EXCLUSIVE);
    if attrs.has(Kind::OPT_NONE) && !attrs.has(Kind::NO_INLINE) {
        report.push(
            vec![Kind::OPT_NONE, Kind::NO_INLINE],
            &[],
            "`optnone` needs `noinline`".to_owned(),
        );
    }
    if signature.is_call {
        report.kind(Kind::DENORMAL_FP_ENV, "applies only to functions, not to calls");
        if !signature.callee.has(Place::Function, Kind::SPECULATABLE) {
            report.kind(Kind::SPECULATABLE, "on a call needs the callee to have it too");
        }
        if !signature.is_intrinsic {
            report
                .kind(Kind::PREALLOCATED, "on a call applies only to `llvm.call.preallocated.arg`");
        }
    } else {
        report.kind(Kind::BUILTIN, "applies only to calls");
        if !signature.has_unnamed_addr {
            report.kind(Kind::JUMP_TABLE, "needs an `unnamed_addr` function");
        }
    }
    if let Some(size) = attrs.alloc_size() {
        check_alloc_size(report, size, signature);
    }
    if let Some(kind) = attrs.alloc_kind() {
        check_alloc_kind(report, kind);
    }
    if let Some(range) = attrs.vscale_range() {
        check_vscale_range(report, range);
    }
}

fn check_alloc_size(report: &mut Report<'_>, size: AllocSize, signature: &Signature) {
    for index in [size.size_param()].into_iter().chain(size.count_param()) {
        let fault = match signature.params[..signature.fixed_params].get(index as usize) {
            Some(ty) if ty.is(Fits::Integer) => continue,
            Some(_) => "is not an integer",
            None => "does not exist",
        };
        report.kind(Kind::ALLOC_SIZE, format_args!("names parameter {index}, which {fault}"));
    }
}

fn check_alloc_kind(report: &mut Report<'_>, kind: AllocKind) {
    let count = |parts: &[AllocKind]| parts.iter().filter(|part| kind.contains(**part)).count();
    let modifiers = [AllocKind::UNINITIALIZED, AllocKind::ZEROED, AllocKind::ALIGNED];
    if count(&[AllocKind::ALLOC, AllocKind::REALLOC, AllocKind::FREE]) != 1 {
        report.kind(Kind::ALLOC_KIND, "needs exactly one of `alloc`, `realloc` and `free`");
    } else if kind.contains(AllocKind::FREE) && count(&modifiers) > 0 {
        report.kind(Kind::ALLOC_KIND, "takes nothing else with `free`");
    }
    if kind.contains(AllocKind::UNINITIALIZED | AllocKind::ZEROED) {
        report.kind(Kind::ALLOC_KIND, "cannot be both `uninitialized` and `zeroed`");
    }
}

fn check_vscale_range(report: &mut Report<'_>, range: VScaleRange) {
    for bound in [range.min()].into_iter().chain(range.max().filter(|&max| max != range.min())) {
        if !bound.is_power_of_two() && report.release.has(Change::VSCALE_IS_POWER_OF_TWO) {
            report.kind(Kind::VSCALE_RANGE, format_args!("needs powers of two, found {bound}"));
        } else if bound == 0 && report.release.has(Change::VSCALE_IS_POSITIVE) {
            report.kind(Kind::VSCALE_RANGE, "needs a minimum above 0");
        }
    }
    if range.max().is_some_and(|max| max < range.min()) {
        report.kind(Kind::VSCALE_RANGE, "has its minimum above its maximum");
    }
}
