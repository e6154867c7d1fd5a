//! The arguments of `irattr check`, with their help.

use clap::{ArgGroup, Args};
use irattr::rules::Rules;

use super::values::{Files, rules};
use crate::filter::NamePattern;
use crate::policy::{Forbidden, Required};

/// Verify the attributes of each function and call, and require or forbid some
#[derive(Args)]
#[command(
    group(ArgGroup::new("gate").multiple(true)),
    after_help = r#"Example:
  irattr check main.ll util.bc
  irattr check --require 'sspstrong|sspreq' --require '"frame-pointer"="all"' --except 'boot_*' *.o
  irattr check --abi --inline libapp.rlib libnative.a"#
)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    pub(crate) input: Files,

    /// Fail unless each definition has these attributes, switched on; `a|b` is either. May be repeated
    #[arg(long, value_name = "ATTRS", value_parser = Required::parse, group = "gate")]
    pub(crate) require: Vec<Required>,

    /// Fail if a definition has any of these attributes. May be repeated
    #[arg(long, value_name = "ATTRS", value_parser = Forbidden::parse, group = "gate")]
    pub(crate) forbid: Vec<Forbidden>,

    /// Require and forbid only in functions with this name; `*` and `?` are wildcards. May be repeated
    #[arg(short, long, value_name = "NAME", requires = "gate")]
    pub(crate) function: Vec<NamePattern>,

    /// Let functions with this name pass, and members and objects that have no bitcode. May be repeated
    #[arg(long, value_name = "NAME", requires = "gate")]
    pub(crate) except: Vec<NamePattern>,

    /// Take the files as one program, and find values that a caller and its callee pass differently
    #[arg(long)]
    pub(crate) abi: bool,

    /// Take the files as one program, and find calls whose attributes forbid inlining by accident
    #[arg(long)]
    pub(crate) inline: bool,

    /// Judge as this LLVM release does, 5 to 23 [default: the writer if it is known, or else 22 or 23]
    #[arg(long, value_name = "N", value_parser = rules)]
    pub(crate) llvm: Option<Rules>,
}
