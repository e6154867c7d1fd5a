//! Making lists: from sets, by one edit, and by a batch of them.

mod build;
mod draft;
mod editor;
mod params;
mod pending;
mod single;
mod slot;

pub use editor::Editor;
