//! The arguments, with their help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use irattr::Release;

use crate::filter::Wanted;

/// Shows the function, result and parameter attributes in LLVM IR.
///
/// A FILE is text (.ll), bitcode (.bc), or an object or archive with embedded bitcode; the
/// contents decide, not the name. `-` is standard input.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Example:
  clang -O2 -S -emit-llvm -o - main.c | irattr list -

Exit status: 0 fine, 1 `check` found faults or `diff` found changes, 2 unreadable input or wrong usage."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// The form of the output
    #[arg(long, global = true, value_enum, default_value_t)]
    pub(crate) format: Format,

    /// Skip, and report, attributes from an LLVM newer than 22
    #[arg(long, global = true)]
    pub(crate) skip_unknown: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print a row for each set of attributes: function, site, place, attributes
    #[command(
        after_help = "Example:\n  irattr list --function 'parse_*' --attribute nocapture main.ll"
    )]
    List(ListArgs),

    /// Count sites, distinct lists and sets, and chart the commonest attributes
    #[command(after_help = "Example:\n  irattr stats target/release/deps/*.rlib")]
    Stats(StatsArgs),

    /// Verify the attributes of each function and call
    #[command(after_help = "Example:\n  irattr check main.ll util.bc")]
    Check(Files),

    /// Show which attributes each function gained, lost or changed
    #[command(after_help = "Example:\n  opt -O2 main.ll | irattr diff main.ll -")]
    Diff(DiffArgs),
}

#[derive(Args)]
pub(crate) struct Files {
    /// Text, bitcode, objects or archives; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
}

#[derive(Args)]
pub(crate) struct ListArgs {
    #[command(flatten)]
    pub(crate) input: Files,

    /// Keep only functions and variables with this name; `*` and `?` are wildcards. May be repeated
    #[arg(short, long, value_name = "NAME")]
    pub(crate) function: Vec<String>,

    /// Keep only rows with this kind (`align`), attribute (`align 8`) or string key. May be repeated
    #[arg(short, long, alias = "attr", value_name = "ATTR")]
    pub(crate) attribute: Vec<Wanted>,

    /// Spell the attributes for this LLVM release, 5 to 22; losses go to standard error
    #[arg(long, value_name = "N", value_parser = release)]
    pub(crate) llvm: Option<Release>,

    /// Start each row with the name of its file
    #[arg(short = 'H', long)]
    pub(crate) with_filename: bool,
}

#[derive(Args)]
pub(crate) struct StatsArgs {
    #[command(flatten)]
    pub(crate) input: Files,

    /// How many attributes to chart
    #[arg(long, value_name = "N", default_value_t = 15)]
    pub(crate) top: usize,
}

#[derive(Args)]
pub(crate) struct DiffArgs {
    /// The file before; `-` is standard input
    #[arg(value_name = "A")]
    pub(crate) before: PathBuf,

    /// The file after
    #[arg(value_name = "B")]
    pub(crate) after: PathBuf,
}

fn release(text: &str) -> Result<Release, &'static str> {
    let major = text.parse().ok().filter(|&major| major >= 5);
    major.and_then(|major| Release::new(major).ok()).ok_or("expected a release from 5 to 22")
}
