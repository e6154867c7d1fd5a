//! Reading and editing whole modules. `tests/api/modules.rs` has the basics of reading.

mod bitstream;
mod edits;
#[allow(dead_code)]
#[path = "../../benches/support/inputs.rs"]
mod inputs;
mod instructions;
mod llvm;
mod model;
mod program;
mod random_edits;
mod support;
mod syntax;
#[allow(dead_code)]
#[path = "../api/llvm/tools.rs"]
mod tools;
mod writers;
