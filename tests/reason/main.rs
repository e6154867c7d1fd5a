//! The module `reason`, through its public API.

mod call_site;
mod features;
mod implies;
mod inlining;
mod laws;
mod llvm;
mod propagate;
mod strengthen;
#[path = "../support/mod.rs"]
mod support;
