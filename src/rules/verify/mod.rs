//! Checking a list against a signature.

mod fault;
mod function;
mod strings;
pub(crate) mod value;

pub use fault::Fault;
use fault::Report;

use super::Signature;
use crate::attr::row::Traits;
use crate::{AttrList, Attrs, Kind, Place};

/// Returns every fault that LLVM 22's verifier would find in `list`, in order of place.
///
/// It leaves out the rules that need a data layout, a calling convention, one particular
/// intrinsic, a function's body or the rest of the module, and does not demangle the names in
/// `"vector-function-abi-variant"`.
///
/// ```
/// use irattr::rules::{Signature, verify};
/// use irattr::{Attr, AttrList, Context, Kind, Place, ValueType};
///
/// let ctx = Context::new();
/// let mut list = AttrList::new();
/// list.add(&ctx, Place::Param(0), Attr::NON_NULL);
///
/// let takes = |ty| Signature::function(ValueType::VOID, [ty]);
/// assert!(verify(&list, &takes(ValueType::POINTER)).is_empty());
///
/// let faults = verify(&list, &takes(ValueType::integer(32)));
/// assert_eq!(faults[0].kinds(), [Kind::NON_NULL]);
/// assert_eq!(faults[0].to_string(), "parameter 0: `nonnull` needs a pointer");
/// ```
#[must_use = "the faults are the result"]
pub fn verify(list: &AttrList, signature: &Signature) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut seen_once = Vec::new();
    for (place, attrs) in list.iter() {
        let mut report = Report { place, attrs, faults: &mut faults };
        check_places(&mut report);
        strings::check_switches(&mut report);
        match (place, signature.type_at(place)) {
            (Place::Function, _) => {
                function::check(&mut report, signature);
                strings::check_function(&mut report, signature);
            }
            (Place::Param(index), Some(ty)) => {
                value::check(&mut report, ty, signature);
                value::check_param(&mut report, index, ty, signature, list.get(Place::Function));
                check_repeats(&mut report, &mut seen_once);
            }
            (_, Some(ty)) => value::check(&mut report, ty, signature),
            (_, None) => check_absent(&mut report, attrs, signature.params.len()),
        }
    }
    faults
}

fn check_places(report: &mut Report<'_>) {
    let place = report.place;
    for kind in report.attrs.kinds().filter(|kind| !kind.allowed_at(place)) {
        report.kind(kind, format_args!("applies only to {}", kind.allowed_places()));
    }
}

fn check_repeats(report: &mut Report<'_>, seen: &mut Vec<(Kind, Place)>) {
    for kind in report.attrs.kinds().filter(|kind| kind.row().traits.contains(Traits::ONCE)) {
        match seen.iter().find(|(earlier, _)| *earlier == kind) {
            Some((_, first)) => {
                report.kind(kind, format_args!("may appear once, and {first} has it"))
            }
            None => seen.push((kind, report.place)),
        }
    }
}

fn check_absent(report: &mut Report<'_>, attrs: &Attrs, params: usize) {
    let keys: Vec<_> = attrs.strings().map(|(key, _)| key).collect();
    let message = format!("attributes stand past the last parameter: the signature has {params}");
    report.push(attrs.kinds().collect(), &keys, message);
}
