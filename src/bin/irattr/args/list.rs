//! The arguments of `irattr list`, with their help.

use clap::Args;
use irattr::Release;

use super::values::{Files, release};
use crate::filter::{NamePattern, Wanted};

/// Print a row for each set of attributes: function, site, place, attributes
#[derive(Args)]
#[command(
    after_help = "Example:\n  irattr list --function 'parse_*' --attribute nocapture main.ll"
)]
pub(crate) struct ListArgs {
    #[command(flatten)]
    pub(crate) input: Files,

    /// Keep only functions and variables with this name; `*` and `?` are wildcards. May be repeated
    #[arg(short, long, value_name = "NAME")]
    pub(crate) function: Vec<NamePattern>,

    /// Keep only rows with this kind (`align`), attribute (`align 8`) or string key. May be repeated
    #[arg(short, long, alias = "attr", value_name = "ATTR")]
    pub(crate) attribute: Vec<Wanted>,

    /// Spell the attributes for this LLVM release, 5 to 23; losses go to standard error
    #[arg(long, value_name = "N", value_parser = release)]
    pub(crate) llvm: Option<Release>,

    /// Show declarations as LLVM sees them after `inferattrs`: that of `--llvm`, or else the writer
    #[arg(long)]
    pub(crate) inferred: bool,

    /// Start each row with the name of its file
    #[arg(short = 'H', long)]
    pub(crate) with_filename: bool,
}
