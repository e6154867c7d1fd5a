//! Whole lists to and from the libLLVM that the host already has, of any release from 14 on.
//!
//! [`Llvm`] reads and writes the list of a function or call, given the raw handle of `llvm-sys` or
//! `inkwell`. This crate links no LLVM itself. `docs/llvm-c.md` has an example.

// `functions`, `context` and `site` call LLVM, and give the others safe methods.
mod context;
mod functions;
mod lists;
mod site;
mod types;
mod words;

pub use lists::Llvm;
