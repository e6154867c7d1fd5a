//! Interning: sets per context, and reference-counted lists in one global table.
//!
//! `docs/architecture.md` lists the invariants that these files keep together.

mod arena;
mod context;
mod editor;
mod hash;
mod hooks;
mod import;
mod list;
mod list_cache;
mod list_table;
mod node;
mod params;
mod set;
mod set_table;
mod shortcuts;
mod slots;

pub use context::{Context, Stats};
pub use editor::Editor;
#[cfg(irattr_lock_timing)]
pub use hooks::global_lock_time;
pub use import::Import;
pub use list::AttrList;
pub use set::AttrSet;
