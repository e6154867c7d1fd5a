//! Changing the attributes of a text module, and keeping every other byte.
//!
//! An edit is worked out on the lists, and only then on the text:
//!
//! 1. `lists` gives each site its new list, and refuses what would be a fault.
//! 2. `spelling` says which attributes of a set must be written anew, and how.
//! 3. `planner` turns that into patches, with `run`, and into the versions that `groups` must have.
//! 4. `patch` applies patches while the text is written out.
//!
//! Sites that are alike share each of these steps.

mod edited;
mod encoding;
mod groups;
mod lists;
mod patch;
mod planner;
mod request;
mod run;
mod spelling;
mod steps;

pub use edited::Edited;
pub use request::Edit;
