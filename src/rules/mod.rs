//! The rules that passes need, with LLVM's answers.
//!
//! | Task | Call |
//! |---|---|
//! | Check a list against a signature | [`verify`] |
//! | Change a value's type | [`incompatible`] |
//! | Move a call to where it might not have run | [`ub_implying`] |
//! | Merge two calls | [`intersect`], [`intersect_lists`] |
//! | Inline or outline | [`inline_compatible`], [`merge_for_inlining`], [`merge_for_outlining`] |
//! | Turn an indirect call into a direct one | [`abi_match`] |
//!
//! Where releases differ, these functions answer as LLVM 22 does, and [`Rules`] as the one you
//! choose. An [unknown attribute](crate::UnknownAttr) is never a fault, and must match wherever
//! two sets are compared.

pub(crate) mod abi;
mod choice;
pub(crate) mod conflict;
mod inline;
mod intersect;
mod masks;
pub(crate) mod places;
mod signature;
pub(crate) mod verify;
mod weaken;

pub use abi::{abi_match, abi_match_by};
pub use choice::Rules;
pub use conflict::Conflict;
pub use inline::{inline_compatible, merge_for_inlining, merge_for_outlining};
pub use intersect::{intersect, intersect_by, intersect_lists, intersect_lists_by};
pub use masks::{Safety, incompatible, ub_implying};
pub use signature::Signature;
pub use verify::{Fault, verify};

pub use crate::releases::Loss;
