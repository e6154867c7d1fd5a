//! The arguments, with their help.

use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use irattr::Release;
use irattr::module::Reader;
use irattr::rules::Rules;

use crate::changes::{Addition, Removal};
use crate::filter::{NamePattern, Wanted};

/// Shows, checks and edits the function, result and parameter attributes in LLVM IR.
///
/// A FILE is text (.ll), bitcode (.bc), or an object or archive with embedded bitcode; the
/// contents decide, not the name. `-` is standard input.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Example:
  clang -O2 -S -emit-llvm -o - main.c | irattr list -

Exit status: 0 fine, 1 `check` found faults or `diff` found changes, 2 unreadable input, a refused edit or wrong usage."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// The form of the output
    #[arg(long, global = true, value_enum, default_value_t)]
    pub(crate) format: Format,

    /// Skip, and report, attributes from an LLVM newer than 23
    #[arg(long, global = true)]
    skip_unknown: bool,

    /// Keep attributes from an LLVM newer than 23 as they are, without understanding them
    #[arg(long, global = true)]
    keep_unknown: bool,

    /// The LLVM release that wrote the text. Bitcode names its own
    #[arg(long, global = true, value_name = "N", value_parser = writer)]
    writer: Option<Release>,
}

impl Cli {
    /// Parses the command line, or exits with status 2.
    pub(crate) fn from_command_line() -> Cli {
        let cli = Cli::parse();
        // clap sees no conflict between a flag before the subcommand and one after it.
        let conflict = match &cli.command {
            _ if cli.skip_unknown && cli.keep_unknown => {
                "`--skip-unknown` and `--keep-unknown` contradict each other"
            }
            Command::Edit(args) if args.in_place && args.destination().is_none() => {
                "standard input cannot be edited `--in-place`"
            }
            Command::Edit(args) if cli.format == Format::Json && args.destination().is_none() => {
                "`--format json` takes standard output, so the module needs `-o` or `--in-place`"
            }
            _ => return cli,
        };
        Cli::command().error(ErrorKind::ArgumentConflict, conflict).exit()
    }

    pub(crate) fn reader(&self) -> Reader {
        let reader = Reader::new().skip_unknown(self.skip_unknown).keep_unknown(self.keep_unknown);
        self.writer.into_iter().fold(reader, Reader::writer)
    }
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
    #[command(
        after_help = "Example:\n  irattr check main.ll util.bc\n  irattr check --abi --inline libapp.rlib libnative.a"
    )]
    Check(CheckArgs),

    /// Show which attributes each function gained, lost or changed
    #[command(after_help = "Example:\n  opt -O2 main.ll | irattr diff main.ll -")]
    Diff(DiffArgs),

    /// Remove, add or respell attributes in a text module, and keep every other byte
    #[command(after_help = "\
PLACE is `fn`, `ret` or `argN`, from 0. Removals come first, then additions, then `--llvm`.

Example:
  irattr edit main.ll --in-place --remove optnone --remove noinline
  irattr edit main.ll -f 'parse_*' --calls --add 'arg0:nonnull align 8'
  irattr edit main.ll --llvm 19 -o main-19.ll")]
    Edit(EditArgs),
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
    pub(crate) function: Vec<NamePattern>,

    /// Keep only rows with this kind (`align`), attribute (`align 8`) or string key. May be repeated
    #[arg(short, long, alias = "attr", value_name = "ATTR")]
    pub(crate) attribute: Vec<Wanted>,

    /// Spell the attributes for this LLVM release, 5 to 23; losses go to standard error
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

#[derive(Args)]
pub(crate) struct EditArgs {
    /// A text module; `-` is standard input
    pub(crate) file: PathBuf,

    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Replace FILE
    #[arg(short, long, conflicts_with = "output")]
    pub(crate) in_place: bool,

    /// Edit only functions with this name; `*` and `?` are wildcards. May be repeated
    #[arg(short, long, value_name = "NAME")]
    pub(crate) function: Vec<NamePattern>,

    /// Also edit the calls of those functions, or without `--function` every call
    #[arg(long)]
    pub(crate) calls: bool,

    /// Remove this kind (`align`), attribute (`align 8`) or string key, from PLACE or from every place. May be repeated
    #[arg(long, value_name = "[PLACE:]WHAT")]
    pub(crate) remove: Vec<Removal>,

    /// Add these attributes, to PLACE or to `fn`. May be repeated
    #[arg(long, value_name = "[PLACE:]ATTRS")]
    pub(crate) add: Vec<Addition>,

    /// Respell all attributes for this LLVM release, 5 to 23. Instructions, types and intrinsics are not converted
    #[arg(long, value_name = "N", value_parser = release)]
    pub(crate) llvm: Option<Release>,
}

impl EditArgs {
    /// The file to write, or `None` for standard output.
    pub(crate) fn destination(&self) -> Option<&Path> {
        let path = if self.in_place { Some(&*self.file) } else { self.output.as_deref() };
        path.filter(|path| *path != Path::new("-"))
    }
}

#[derive(Args)]
pub(crate) struct DiffArgs {
    /// The file before; `-` is standard input
    #[arg(value_name = "A")]
    pub(crate) before: PathBuf,

    /// The file after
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

    /// Also compare each function's calls, by callee
    #[arg(long)]
    pub(crate) calls: bool,

    /// Match and show Rust and C++ names as the source has them, without Rust's hashes
    #[arg(long)]
    pub(crate) demangle: bool,
}

/// A release from `oldest` to the newest that the library knows.
fn release_from(oldest: u32, text: &str) -> Result<Release, String> {
    let release = text.parse::<Release>().ok().filter(|release| release.major() >= oldest);
    release
        .ok_or_else(|| format!("expected a release from {oldest} to {}", Release::newest().major()))
}

fn release(text: &str) -> Result<Release, String> {
    release_from(5, text)
}

fn writer(text: &str) -> Result<Release, String> {
    release_from(3, text)
}

fn rules(text: &str) -> Result<Rules, String> {
    Rules::of(release_from(22, text)?).map_err(|error| error.to_string())
}
