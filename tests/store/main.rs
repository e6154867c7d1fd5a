//! The store: sets, lists and contexts.

mod against_model;
mod builders;
mod handles;
mod lists;
mod model;
