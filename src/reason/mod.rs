//! What follows from attributes: the questions that an optimiser asks.
//!
//! | Question | Call |
//! |---|---|
//! | Does this promise all that that does? | [`implies`], [`implies_lists`], [`holds`] |
//! | How do I record a fact without losing a better one? | `strengthen` on a [builder](crate::AttrBuilder::strengthen) or a [list](crate::AttrList::strengthen) |
//! | What holds at this call? May it be removed, or moved? | [`CallSite`] |
//! | May this call be inlined? | [`Rules::inline_decision`](crate::rules::Rules::inline_decision), [`TargetFeatures`] |
//! | What do the calls in the inlined body gain? | [`Propagation`] |
//!
//! A *promise* is an attribute that only states a fact, so that dropping it loses no more than an
//! optimisation. Everything else (ABI kinds, requests, strings, unknown attributes) is compared
//! for equality. What differs between releases is a method of [`Rules`](crate::rules::Rules).

pub(crate) mod builtin;
mod call_site;
mod facts;
mod features;
mod implies;
mod inlining;
mod null;
mod plan;
pub(crate) mod promise;
mod propagate;
mod questions;
mod sides;
mod strengthen;
mod writable;

pub use builtin::{Argument, Builtin};
pub use call_site::CallSite;
pub use features::TargetFeatures;
pub use implies::{holds, implies, implies_lists};
pub use inlining::{InlineDecision, InlineReason, InlineVerdict};
pub use null::Null;
pub use propagate::Propagation;
