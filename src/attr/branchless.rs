//! Whether a list or set is empty, or has strings, cannot be predicted, and a wrong guess costs more
//! than a query.

use core::hint::select_unpredictable;

/// `present.unwrap_or(otherwise)`, which the compiler would turn into a branch.
#[inline(always)]
pub(crate) fn either<'a, T>(present: Option<&'a T>, otherwise: &'a T) -> &'a T {
    select_unpredictable(present.is_some(), present, Some(otherwise)).unwrap_or(otherwise)
}
