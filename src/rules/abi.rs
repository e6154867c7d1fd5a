//! Whether a call and its callee pass values the same way.

use super::conflict::{Conflict, Roles};
use super::places::side_by_side;
use crate::attr::row::Traits;
use crate::{AttrList, Attrs, Kind, Place};

const ROLES: Roles = ["the call", "the callee"];

/// Checks that `call` and `callee` agree on all that changes how values are passed.
///
/// That is `byval`, `byref`, `inalloca`, `preallocated` and `sret` with their types, `align`
/// beside `byval`, `byref` or `preallocated`, `alignstack`, `inreg`, `nest`, the extensions and the Swift kinds. It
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
    let passed = Place::Return..Place::Param(fixed_params);
    for (place, [ours, theirs]) in side_by_side(call, callee).filter(|(at, _)| passed.contains(at))
    {
        let mut kinds =
            Kind::with_trait(Traits::ABI).chain(align_is_abi(ours).then_some(Kind::ALIGN));
        if let Some(kind) = kinds.find(|&kind| ours.get(kind) != theirs.get(kind)) {
            return Err(Conflict::over_kind(kind, [ours, theirs], ROLES).at(place));
        }
        Conflict::check_unknown([ours, theirs], ROLES).map_err(|conflict| conflict.at(place))?;
    }
    Ok(())
}

/// Beside these the value is passed in memory, and `align` says where it goes.
pub(crate) const ALIGNED_BY_ABI: [Kind; 3] = [Kind::BY_VAL, Kind::BY_REF, Kind::PREALLOCATED];

pub(crate) fn align_is_abi(attrs: &Attrs) -> bool {
    ALIGNED_BY_ABI.into_iter().any(|kind| attrs.has(kind))
}
