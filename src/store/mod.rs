//! Interning: counted sets in a table for each context, and counted lists in one global table.
//!
//! `docs/architecture.md` lists the invariants that these files keep together. Each module imports
//! only from those before it.

// Tools.
mod hash;
mod hooks;
mod table;

mod sets;

mod lists;

mod edits;

mod import;
mod stats;

pub use edits::Editor;
#[cfg(irattr_lock_timing)]
pub use hooks::global_lock_time;
pub use import::Import;
pub use lists::{AttrList, Context, ListIter};
pub use sets::AttrSet;
pub use stats::Stats;

pub(crate) use lists::NearPair;

#[cfg(all(test, irattr_shuttle))]
#[path = "../../tests/races/modelled.rs"]
mod races;
