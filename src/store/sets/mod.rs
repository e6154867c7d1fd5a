//! Sets: the handle, a context's table of them, and the way from one set to the next.

mod changes;
mod memo;
mod popular;
mod set;
mod table;

pub use set::AttrSet;

pub(super) use changes::Change;
pub(super) use set::{NO_ATTRS, Probe};
pub(super) use table::{SetRef, SetTable};
