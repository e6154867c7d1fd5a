//! The arguments of `irattr check`, with their help.

use clap::Args;
use irattr::rules::Rules;

use super::values::{Files, rules};

/// Verify the attributes of each function and call
#[derive(Args)]
#[command(
    after_help = "Example:\n  irattr check main.ll util.bc\n  irattr check --abi --inline libapp.rlib libnative.a"
)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    pub(crate) input: Files,

    /// Take the files as one program, and find values that a caller and its callee pass differently
    #[arg(long)]
    pub(crate) abi: bool,

    /// Take the files as one program, and find calls whose attributes forbid inlining by accident
    #[arg(long)]
    pub(crate) inline: bool,

    /// Verify by the rules of LLVM 22 or of 23 [default: the writer's if it is known, or else either's]
    #[arg(long, value_name = "N", value_parser = rules)]
    pub(crate) llvm: Option<Rules>,
}
