//! Whether callers and callees pass values the same way.
//!
//! A [`Side`] is made of each definition, declaration and call. Two are compared by where their
//! values travel, if the target has a model, and else in order, as far as that is certain.

mod attributes;
mod by_location;
mod by_order;
mod check;
mod compare;
mod locations;
mod modes;
mod promises;
mod prototype;
mod sides;
mod target;
mod verdict;

pub(super) use sides::{Side, Sides};
