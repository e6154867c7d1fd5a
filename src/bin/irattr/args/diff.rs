//! The arguments of `irattr diff`, with their help.

use std::path::PathBuf;

use clap::Args;

use crate::filter::{NamePattern, Wanted};

/// Show which attributes each function gained, lost or changed
#[derive(Args)]
#[command(
    after_help = "Example:\n  opt -O2 main.ll | irattr diff main.ll -\n  irattr diff --summary build-old build-new"
)]
pub(crate) struct DiffArgs {
    /// The file or directory before; `-` is standard input
    #[arg(value_name = "A")]
    pub(crate) before: PathBuf,

    /// The file or directory after
    #[arg(value_name = "B")]
    pub(crate) after: PathBuf,

    /// Compare only functions and variables with this name; `*` and `?` are wildcards. May be repeated
    #[arg(short, long, value_name = "NAME")]
    pub(crate) function: Vec<NamePattern>,

    /// Compare only this kind (`align`), attribute (`align 8`) or string key. May be repeated
    #[arg(short, long, alias = "attr", value_name = "ATTR")]
    pub(crate) attribute: Vec<Wanted>,

    /// Leave out this kind, attribute or string key. May be repeated
    #[arg(long, value_name = "ATTR")]
    pub(crate) ignore: Vec<Wanted>,

    /// Give each distinct change once, with a count and an example
    #[arg(long)]
    pub(crate) summary: bool,

    /// Also compare each function's calls, by callee
    #[arg(long)]
    pub(crate) calls: bool,

    /// Match and show Rust and C++ names as the source has them, without Rust's hashes
    #[arg(long)]
    pub(crate) demangle: bool,
}
