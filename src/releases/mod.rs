//! All that differs between LLVM's releases.
//!
//! [`changes`] and [`rows`] state what changed and when, and other code asks for a change by its
//! name. When a kind came is in its row of the kind table. The tables that are measured from LLVM's
//! programs, such as those of intrinsics and of target features, carry their own releases.
//! Anywhere else a number is no date, but a default or the oldest release that is supported.
//!
//! [`lower`] turns a set into what a release takes, and [`Upgrade`] turns what a release wrote into
//! a set. Text, records and the C API all go through those two, so they cannot disagree.

mod availability;
mod changes;
pub(crate) mod denormal;
pub(crate) mod honoured;
pub(crate) mod integer;
mod locations;
mod loss;
mod lower;
mod placement;
mod route;
mod rows;
#[cfg(feature = "module")]
mod spellings;
mod upgrade;
#[cfg(feature = "module")]
mod vocabulary;
mod writers;

pub(crate) use availability::{
    BY_VAL_CAP, first_release, has_older_spelling, lacks, needs_type, places_in,
};
pub(crate) use changes::{Change, Span, in_force};
pub use loss::Loss;
pub(crate) use lower::{Lowered, Spelled, lower};
pub(crate) use placement::refuse_code_alignment;
pub use route::{OnUnknown, Route, SiteKind, ToRoute};
#[cfg(feature = "module")]
pub(crate) use spellings::Spellings;
pub(crate) use upgrade::{Name, Upgrade};
#[cfg(feature = "module")]
pub(crate) use vocabulary::Words;
pub(crate) use writers::Writers;
