//! Parsing and printing attributes in LLVM's text form.
//!
//! [`Context::parse`](crate::Context::parse) and [`AttrSet::as_str`](crate::AttrSet::as_str) cover
//! the usual case. This module adds the group spelling, prefixes, the host's own types, older
//! releases, and the numbering of `attributes #N`.

mod expect;
mod fingerprint;
mod from_str;
pub(crate) mod grammar;
mod groups;
pub(crate) mod lexer;
mod list;
mod parser;
mod payload_from_str;
mod payloads;
mod printer;
pub(crate) mod scan;
#[cfg(feature = "serde")]
mod serde;
mod stored;
mod type_grammar;
mod unknown;
pub(crate) mod words;

pub use groups::Groups;
pub use parser::Parser;
pub use printer::{Printed, Printer};
