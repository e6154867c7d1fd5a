//! Whether a call and its callee pass values the same way.

use std::collections::BTreeSet;

use super::conflict::Conflict;
use crate::attr::row::Traits;
use crate::{AttrList, Kind, Place};

/// Checks that `call` and `callee` agree on all that changes how values are passed.
///
/// That is `byval`, `byref`, `inalloca`, `preallocated` and `sret` with their types, `align`
/// beside `byval` or `byref`, `alignstack`, `inreg`, `nest`, the extensions and the Swift kinds. It
/// compares the result and the first `fixed_params` parameters, since a callee says nothing about
/// variadic arguments.
///
/// # Errors
/// Names the first place and kind on which they differ.
///
/// ```
/// use irattr::rules::abi_match;
/// use irattr::{Attr, AttrList, Context, Place};
///
/// let ctx = Context::new();
/// let mut callee = AttrList::new();
/// callee.add(&ctx, Place::Param(0), Attr::SIGN_EXT);
/// let conflict = abi_match(&AttrList::new(), &callee, 1).unwrap_err();
/// assert_eq!(conflict.to_string(), "parameter 0: the callee has `signext`, but the call does not");
/// ```
pub fn abi_match(call: &AttrList, callee: &AttrList, fixed_params: u32) -> Result<(), Conflict> {
    let places: BTreeSet<_> = call.iter().chain(callee.iter()).map(|(place, _)| place).collect();
    for &place in places.range(Place::Return..Place::Param(fixed_params)) {
        let (ours, theirs) = (call.get(place), callee.get(place));
        let in_memory = ours.has(Kind::BY_VAL) || ours.has(Kind::BY_REF);
        let mut kinds = Kind::with_trait(Traits::ABI).chain(in_memory.then_some(Kind::ALIGN));
        if let Some(kind) = kinds.find(|&kind| ours.get(kind) != theirs.get(kind)) {
            return Err(
                Conflict::over_kind(kind, [ours, theirs], ["the call", "the callee"]).at(place)
            );
        }
    }
    Ok(())
}
