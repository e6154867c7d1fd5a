//! The module `reason`, through its public API.

#[expect(dead_code, reason = "shared with the tests of `api`, which use all of it")]
#[path = "../api/arbitrary.rs"]
mod arbitrary;
mod call_site;
mod features;
mod implies;
mod inlining;
mod laws;
mod llvm;
mod propagate;
mod strengthen;
mod support;
