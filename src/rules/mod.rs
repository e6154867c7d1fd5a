//! The rules that passes need, with LLVM 22's answers.
//!
//! | Task | Call |
//! |---|---|
//! | Check a list against a signature | [`verify`] |
//! | Change a value's type | [`incompatible`] |
//! | Move a call to where it might not have run | [`ub_implying`] |
//! | Merge two calls | [`intersect`], [`intersect_lists`] |
//! | Inline or outline | [`inline_compatible`], [`merge_for_inlining`], [`merge_for_outlining`] |
//! | Turn an indirect call into a direct one | [`abi_match`] |

pub(crate) mod abi;
pub(crate) mod conflict;
mod denormal;
mod inline;
mod intersect;
mod masks;
pub(crate) mod older;
mod signature;
pub(crate) mod verify;

pub use abi::{abi_match, abi_match_by};
pub use conflict::Conflict;
pub use inline::{inline_compatible, merge_for_inlining, merge_for_outlining};
pub use intersect::{intersect, intersect_by, intersect_lists, intersect_lists_by};
pub use masks::{Safety, incompatible, ub_implying};
pub use older::Loss;
pub use signature::Signature;
pub use verify::{Fault, verify};
