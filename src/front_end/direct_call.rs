//! What a call must repeat of its callee's list.

use crate::attr::row::Traits;
use crate::rules::abi::align_is_abi;
use crate::{AttrList, Attrs, Context, Kind, Place};

/// Returns the list for a direct call of the function that has the list `callee`: the attributes
/// that say how values are passed, and no others.
///
/// Those are the ones that [`abi_match`](crate::rules::abi_match) compares, which include unknown
/// attributes; `noext`; and `noundef` if the callee has `sanitize_memory`. The callee's promises hold at the call without being repeated.
///
/// ```
/// use irattr::Context;
/// use irattr::front_end::direct_call;
///
/// let ctx = Context::new();
/// let callee = ctx.parse_list("fn { nounwind } arg0 { noundef byval(i64) align 8 } arg1 { align 8 }")?;
/// assert_eq!(direct_call(&ctx, &callee), ctx.parse_list("arg0 { byval(i64) align 8 }")?);
/// # Ok::<(), irattr::Error>(())
/// ```
#[must_use]
pub fn direct_call(ctx: &Context, callee: &AttrList) -> AttrList {
    // MemorySanitizer passes no shadow for a `noundef` value.
    let is_sanitized = callee.has(Place::Function, Kind::SANITIZE_MEMORY);
    let values = callee.iter().filter(|(place, _)| *place != Place::Function);
    let passing = values.map(|(place, set)| {
        let mut kept = set.to_builder();
        kept.retain(|attr| match attr.kind() {
            Some(Kind::NO_UNDEF) => is_sanitized,
            Some(kind) => says_how_to_pass(kind, set),
            None => attr.key().is_none(),
        });
        (place, ctx.intern(&kept))
    });
    AttrList::from_sets(ctx, passing)
}

fn says_how_to_pass(kind: Kind, beside: &Attrs) -> bool {
    match kind {
        Kind::ALIGN => align_is_abi(beside),
        // It changes no code, but s390x's code generator can be told to insist on it.
        Kind::NO_EXT => true,
        _ => kind.row().traits.contains(Traits::ABI),
    }
}
