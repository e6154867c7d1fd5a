//! What the tests share. Each of their crates includes this directory:
//!
//! ```text
//! #[path = "../support/mod.rs"]
//! mod support;
//! ```

#![allow(dead_code, unused_imports, reason = "each crate of tests uses a part")]

pub(crate) mod arbitrary;
mod files;
#[cfg(feature = "cli")]
mod irattr_command;
pub(crate) mod libllvm;
pub(crate) mod llvm;
mod modules;
mod process;
mod values;

pub(crate) use arbitrary::pick;
pub(crate) use files::*;
#[cfg(feature = "cli")]
pub(crate) use irattr_command::*;
pub(crate) use modules::*;
pub(crate) use process::*;
pub(crate) use values::*;
