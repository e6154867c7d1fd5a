//! The module `reason`, through its public API.

mod call_site;
mod features;
mod front_end;
mod implies;
mod inliner;
mod inlining;
mod laws;
mod model;
mod propagate;
mod questions;
mod strengthen;
#[path = "../support/mod.rs"]
mod support;
