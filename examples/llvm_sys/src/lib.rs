//! A host on `llvm-sys`. `glue.rs` is all its attribute code, and `module.rs` what any host has.

#![expect(unsafe_op_in_unsafe_fn, reason = "nearly every line calls LLVM")]

pub mod glue;
pub mod module;

/// The manual's examples are tests too.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/llvm-c.md")]
struct Manual;
