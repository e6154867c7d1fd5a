//! The rules for a `musttail` call, which takes over its caller's arguments where they are.

use alloc::vec::Vec;
use alloc::{format, vec};

use super::fault::{Fault, Report};
use crate::releases::Change;
use crate::rules::places::side_by_side;
use crate::rules::signature::MustTail;
use crate::rules::{Conflict, Signature};
use crate::{AttrList, Kind, Place, Release};

/// The call and its caller must agree on these.
const MATCHING: [Kind; 10] = [
    Kind::BY_REF,
    Kind::BY_VAL,
    Kind::IN_ALLOCA,
    Kind::IN_REG,
    Kind::PREALLOCATED,
    Kind::SRET,
    Kind::STACK_ALIGN,
    Kind::SWIFT_ASYNC,
    Kind::SWIFT_ERROR,
    Kind::SWIFT_SELF,
];

/// With `tailcc` and `swifttailcc` the two may differ, but neither may have one of these.
const FORBIDDEN: [Kind; 5] =
    [Kind::BY_REF, Kind::IN_ALLOCA, Kind::IN_REG, Kind::PREALLOCATED, Kind::SWIFT_ERROR];

pub(super) fn check(
    release: Release,
    call: &AttrList,
    signature: &Signature,
    faults: &mut Vec<Fault>,
) {
    let Some(MustTail { caller, has_tail_convention }) = &signature.must_tail else { return };
    for (place, sets @ [ours, theirs]) in side_by_side(call, caller) {
        let Place::Param(index) = place else { continue };
        let mut report = Report { release, place, attrs: ours, faults };
        if *has_tail_convention && release.has(Change::TAIL_CONVENTIONS) {
            for kind in FORBIDDEN.into_iter().filter(|&kind| sets.iter().any(|set| set.has(kind))) {
                let message = format!(
                    "`{kind}` cannot be on a `musttail` call of this convention, nor on its caller"
                );
                report.push(vec![kind], &[], message);
            }
        } else if (index as usize) < signature.fixed_params {
            let is_strict = !release.has(Change::LOOSER_MUST_TAIL);
            let is_copied = ours.has(Kind::BY_VAL) || ours.has(Kind::BY_REF);
            let mut kinds = MATCHING
                .into_iter()
                .chain((is_copied || is_strict).then_some(Kind::ALIGN))
                .chain(is_strict.then_some(Kind::RETURNED));
            if let Some(kind) = kinds.find(|&kind| ours.get(kind) != theirs.get(kind)) {
                let roles = ["the `musttail` call", "its caller"];
                let conflict = Conflict::over_kind(kind, [ours, theirs], roles);
                report.push(vec![kind], &[], format!("{conflict}"));
            }
        }
    }
}
