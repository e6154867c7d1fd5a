//! Whether a call and its callee pass values the same way.

use super::conflict::{Conflict, Roles};
use super::places::side_by_side;
use crate::attr::row::Traits;
use crate::{AttrList, Attrs, Kind, Place, Type};

const ROLES: Roles = ["the call", "the callee"];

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
    abi_match_by(call, callee, fixed_params, |_, _| false)
}

/// Like [`abi_match`], where `same_type` says whether a type of the call and a different-looking
/// one of the callee are one type, or at least are passed alike.
///
/// # Errors
/// Names the first place and kind on which they differ.
///
/// ```
/// use irattr::rules::{abi_match, abi_match_by};
/// use irattr::{Attr, AttrList, Context, Place, Type};
///
/// let ctx = Context::new();
/// let [call, callee] = [0, 1].map(|id| {
///     AttrList::new().edit(&ctx).add(Place::Param(0), Attr::by_val(Type::from_id(id))).finish()
/// });
/// let layouts = ["{ i32, i32 }", "{ i32, i32 }"];
/// let layout = |ty: &Type| ty.id().map(|id| layouts[id as usize]);
/// assert!(abi_match(&call, &callee, 1).is_err());
/// assert!(abi_match_by(&call, &callee, 1, |a, b| layout(a) == layout(b)).is_ok());
/// ```
pub fn abi_match_by(
    call: &AttrList,
    callee: &AttrList,
    fixed_params: u32,
    mut same_type: impl FnMut(&Type, &Type) -> bool,
) -> Result<(), Conflict> {
    let passed = Place::Return..Place::Param(fixed_params);
    for (place, [ours, theirs]) in side_by_side(call, callee).filter(|(at, _)| passed.contains(at))
    {
        let mut kinds =
            Kind::with_trait(Traits::ABI).chain(align_is_abi(ours).then_some(Kind::ALIGN));
        if let Some(kind) = kinds.find(|&kind| !is_same_attr(kind, ours, theirs, &mut same_type)) {
            return Err(Conflict::over_kind(kind, [ours, theirs], ROLES).at(place));
        }
        Conflict::check_unknown([ours, theirs], ROLES).map_err(|conflict| conflict.at(place))?;
    }
    Ok(())
}

/// For a value that is passed in memory, `align` says where it goes.
pub(crate) fn align_is_abi(attrs: &Attrs) -> bool {
    attrs.has(Kind::BY_VAL) || attrs.has(Kind::BY_REF)
}

/// Whether both sets lack `kind` or give it one value. The host is asked only about types that
/// are not equal already.
pub(crate) fn is_same_attr(
    kind: Kind,
    a: &Attrs,
    b: &Attrs,
    same_type: &mut impl FnMut(&Type, &Type) -> bool,
) -> bool {
    match a.type_of(kind).zip(b.type_of(kind)) {
        Some((ours, theirs)) => ours == theirs || same_type(ours, theirs),
        None => a.get(kind) == b.get(kind),
    }
}
