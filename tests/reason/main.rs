//! The module `reason`, through its public API.

mod call_site;
mod features;
mod implies;
mod inliner;
mod inlining;
mod laws;
mod propagate;
mod strengthen;
#[path = "../support/mod.rs"]
mod support;
