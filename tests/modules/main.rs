//! Reading and editing whole modules. `tests/api/modules.rs` has the basics of reading.

mod bitstream;
mod edits;
mod instructions;
mod llvm;
mod model;
mod program;
mod random_edits;
#[path = "../../benches/modules/rust_std.rs"]
mod rust_std;
mod support;
mod syntax;
#[allow(dead_code)]
#[path = "../api/llvm/tools.rs"]
mod tools;
mod writers;
