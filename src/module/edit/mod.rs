//! Changing the attributes of a text module, and keeping every other byte.
//!
//! An edit is worked out on the lists, and only then on the text:
//!
//! 1. `destination` settles the release that is written for, and `scope` the sites.
//! 2. `lists` gives each site its new list, by `steps` and, for the calls of an edited function, by
//!    `following`. `sites` refuses it if it has one of the `faults`, and so does `variants`.
//! 3. `spelling` says which attributes of a set must be written anew, and how.
//! 4. `planner` turns that into patches, with `run`, into the versions that `groups` must have, and
//!    into the flags of a `summary`.
//! 5. `patch` applies patches while the text is written out.
//! 6. `loading` refuses a result that keeps a fault of the input.
//!
//! Sites that are alike share each of these steps.

mod destination;
mod edited;
mod encoding;
mod faults;
mod following;
mod groups;
mod lists;
mod loading;
mod patch;
mod planner;
mod request;
mod run;
mod scope;
mod sites;
mod spelling;
mod steps;
mod summary;
mod variants;

pub use edited::Edited;
pub use request::Edit;
