//! The attributes without which a front end's calls are compiled wrongly.
//!
//! | Task | Call |
//! |---|---|
//! | Give a direct call what must match its callee | [`direct_call`] |
//! | Pass or return a C integer | [`extension`] |

mod direct_call;
mod extension;

pub use direct_call::direct_call;
pub use extension::{CInteger, extension};
