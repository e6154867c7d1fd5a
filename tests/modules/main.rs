//! Reading and editing whole modules.

mod bitstream;
mod conversions;
mod converted_programs;
mod damaged;
mod edits;
mod flags;
mod honoured;
#[allow(dead_code)]
#[path = "../../benches/support/inputs.rs"]
mod inputs;
mod instructions;
mod llvm;
mod model;
mod origin;
mod program;
mod random_edits;
mod reading;
#[path = "../support/mod.rs"]
mod support;
mod syntax;
mod writers;
