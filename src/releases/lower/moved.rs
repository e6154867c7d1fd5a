//! Kinds that kept their spelling and changed their meaning. LLVM itself converts none of them.

use super::target::Target;
use crate::releases::changes::Change;
use crate::releases::route::SiteKind;
use crate::{Kind, Place};

/// Whether the release would read more into `kind` than its writer may have meant.
pub(super) fn would_claim_more(target: &Target<'_>, kind: Kind) -> bool {
    let beside = |kind| target.original.has(kind);
    match kind {
        Kind::NO_SYNC => target.may_go_back_over(Change::NO_SYNC_ALLOWS_VOLATILE),
        // A function that synchronises with no thread cannot have one free memory for it.
        Kind::NO_FREE if target.place == Place::Function => {
            target.may_go_forward_over(Change::NO_FREE_BINDS_OTHER_THREADS)
                && !beside(Kind::NO_SYNC)
        }
        Kind::DEREFERENCEABLE | Kind::DEREFERENCEABLE_OR_NULL => would_outlast_a_free(target),
        Kind::NON_NULL => would_be_undefined(target),
        // Beside a kind that passes a value in memory, it says how that memory is aligned. Without
        // it the type's own alignment would be assumed, which may be larger.
        Kind::ALIGN => would_be_undefined(target) && !is_passed_in_memory(target),
        _ => false,
    }
}

fn is_passed_in_memory(target: &Target<'_>) -> bool {
    target.original.types().any(|(kind, _)| kind != Kind::ELEMENT_TYPE)
}

/// Whether breaking a promise gave poison, and would now be undefined behaviour. With `noundef` it
/// was that already.
fn would_be_undefined(target: &Target<'_>) -> bool {
    const CHANGE: Change = Change::BROKEN_PROMISE_IS_POISON;
    target.lacks(CHANGE)
        && !target.was_written_before(CHANGE.release())
        && target.place != Place::Function
        && !target.original.has(Kind::NO_UNDEF)
}

/// Whether the release could move a load from the pointer past a call that frees it.
fn would_outlast_a_free(target: &Target<'_>) -> bool {
    const CHANGE: Change = Change::DEREFERENCEABLE_AT_ONE_POINT;
    let is_argument = target.place != Place::Return
        && matches!(target.route.site, Some(SiteKind::Call | SiteKind::InlineAsm));
    let lives_on = is_passed_in_memory(target)
        || (target.original.has(Kind::NO_ALIAS) && target.original.has(Kind::NO_FREE));
    // A set does not show whether anything is freed. So that a guess does not cost nearly every
    // pointer its size, the writer must then be certain.
    let may_free = target.route.may_free.unwrap_or(target.was_written_since(CHANGE.release()));
    target.may_go_back_over(CHANGE) && may_free && !is_argument && !lives_on
}
