//! Interning: sets per context, and reference-counted lists in one global table.
//!
//! `docs/architecture.md` lists the invariants that these files keep together. Each file imports
//! only from the groups before its own, and from no file that imports it.

// Tools.
mod hash;
mod hooks;
mod split_table;

// Sets.
mod arena;
mod set;
mod set_edits;
mod set_table;
mod shortcuts;

// The parts of lists and contexts.
mod contents;
mod draft;
mod kept;
mod list_cache;
mod slots;
mod tally;

// Contexts, and the table of their lists.
mod context;
mod list_table;
mod stats;

// Handles and edits.
mod editor;
mod generations;
mod import;
mod list;
mod list_edits;
mod owned_set;
mod pairs;
mod params;
mod pending;
mod unfinished;

pub use context::Context;
pub use editor::Editor;
pub use generations::Generations;
#[cfg(irattr_lock_timing)]
pub use hooks::global_lock_time;
pub use import::Import;
pub use list::{AttrList, ListIter};
pub use owned_set::OwnedSet;
pub use set::AttrSet;
pub use stats::Stats;

pub(crate) use pairs::{Checked, NearPair};
pub(crate) use shortcuts::Obstacle;

#[cfg(all(test, irattr_shuttle))]
#[path = "../../tests/races/modelled.rs"]
mod races;
