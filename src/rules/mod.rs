//! The rules that passes need, with LLVM's answers.
//!
//! | Task | Call |
//! |---|---|
//! | Check a list against a signature | [`Rules::verify`] |
//! | Change a value's type | [`incompatible`] |
//! | Move a call to where it might not have run | [`ub_implying`] |
//! | Merge two calls | [`intersect`], [`intersect_lists`] |
//! | Inline or outline | [`Rules::inline_decision`], [`Rules::merge_for_inlining`] |
//! | Turn an indirect call into a direct one | [`abi_match`] |
//!
//! Whatever differs between releases or targets is a method of [`Rules`]. An
//! [unknown attribute](crate::UnknownAttr) is never a fault, and must match wherever two sets are
//! compared. Types are compared with `==`, so a host that has two names for one type maps them to
//! one with [`Context::import_with`](crate::Context::import_with).

pub(crate) mod abi;
mod choice;
pub(crate) mod conflict;
pub(crate) mod inline;
mod intersect;
mod masks;
pub(crate) mod places;
mod signature;
pub(crate) mod verify;
mod weaken;

pub use abi::abi_match;
pub use choice::Rules;
pub use conflict::Conflict;
pub use intersect::{intersect, intersect_lists};
pub use masks::{Safety, incompatible, ub_implying};
pub use signature::Signature;
pub use verify::Fault;

pub use crate::releases::Loss;
