//! Lists: what they hold, the context that they belong to, the global table, and the handle.

mod cache;
mod contents;
mod context;
mod kept;
mod list;
mod pairs;
mod slots;
mod table;

pub use context::Context;
pub use list::AttrList;
pub use slots::ListIter;

pub(crate) use pairs::NearPair;

pub(super) use context::Shared;
pub(super) use slots::{
    FIRST_PARAM, Far, NEAR_PARAMS, NEAR_SLOTS, Seat, Slots, far_set, near_place,
};
pub(super) use table::heap_bytes;
