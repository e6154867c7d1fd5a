//! The store: sets, lists and contexts.

mod against_model;
mod batches;
mod builders;
mod handles;
mod lists;
mod model;
mod sets;
