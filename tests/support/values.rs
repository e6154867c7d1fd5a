//! Short ways to write the library's values.

use std::fmt::Debug;

use irattr::{AttrBuilder, AttrList, Context, Error, ErrorKind, Place, Release};

pub(crate) const ARG: Place = Place::Param(0);

/// The word `later` stands for an attribute of a newer LLVM.
#[track_caller]
pub(crate) fn attrs(text: &str) -> AttrBuilder {
    let mark = if text.contains("later") { " /* keep_unknown */" } else { "" };
    format!("{text}{mark}").parse().unwrap()
}

#[track_caller]
pub(crate) fn list(ctx: &Context, sets: &[(Place, &str)]) -> AttrList {
    AttrList::from_sets(ctx, sets.iter().map(|(place, text)| (*place, ctx.intern(&attrs(text)))))
}

pub(crate) fn release(major: u32) -> Release {
    Release::new(major).unwrap()
}

#[track_caller]
pub(crate) fn assert_error<T: Debug>(result: Result<T, impl ToString>, wanted: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(wanted), "{message:?} should contain {wanted:?}");
}

/// As [`assert_error`], for an error that must also be of `kind`.
#[track_caller]
pub(crate) fn assert_fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind, wanted: &str) {
    assert_eq!(result.as_ref().unwrap_err().kind(), kind, "{result:?}");
    assert_error(result, wanted);
}
