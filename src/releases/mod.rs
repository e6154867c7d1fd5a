//! All that differs between LLVM's releases.
//!
//! [`changes`] and [`rows`] state what changed and when; no other code has a release's number.
//! [`lower`] turns a set into what a release takes, and [`Upgrade`] turns what a release wrote into
//! a set. Text, records and the C API all go through those two, so they cannot disagree.

mod availability;
mod changes;
pub(crate) mod denormal;
pub(crate) mod integer;
mod locations;
mod loss;
mod lower;
mod placement;
mod route;
mod rows;
mod upgrade;
#[cfg(feature = "module")]
mod vocabulary;

pub(crate) use availability::{
    BY_VAL_CAP, first_release, has_older_spelling, lacks, needs_type, places_in,
};
pub(crate) use changes::{Change, Span, in_force};
pub use loss::Loss;
pub(crate) use lower::{Lowered, Spelled, lower};
pub(crate) use placement::refuse_code_alignment;
pub use route::{OnUnknown, Route, SiteKind, ToRoute};
pub(crate) use upgrade::{Name, Upgrade};
#[cfg(feature = "module")]
pub(crate) use vocabulary::Words;
