//! The arguments, with their help. Each command has its own in a file of its own.

mod check;
mod diff;
mod edit;
mod list;
mod stats;
mod values;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use irattr::module::Reader;
use irattr::rules::Rules;
use irattr::{OnUnknown, Release, Route};

pub(crate) use check::CheckArgs;
pub(crate) use diff::DiffArgs;
pub(crate) use edit::EditArgs;
pub(crate) use list::ListArgs;
pub(crate) use stats::StatsArgs;
use values::writer;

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
                Some("`--skip-unknown` and `--keep-unknown` contradict each other")
            }
            Command::Edit(args) => args.conflict(cli.format),
            _ => None,
        };
        match conflict {
            Some(conflict) => Cli::command().error(ErrorKind::ArgumentConflict, conflict).exit(),
            None => cli,
        }
    }

    pub(crate) fn reader(&self) -> Reader {
        let on_unknown = match (self.keep_unknown, self.skip_unknown) {
            (true, _) => OnUnknown::Keep,
            (_, true) => OnUnknown::Skip,
            _ => OnUnknown::Fail,
        };
        // Whether a module flag protects anything depends on the release that compiles it.
        let reader = match &self.command {
            Command::Check(args) => args.llvm.and_then(Rules::release),
            _ => None,
        };
        Reader::new().route(Route::new().writer(self.writer).reader(reader).on_unknown(on_unknown))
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
    List(ListArgs),
    Stats(StatsArgs),
    Check(CheckArgs),
    Diff(DiffArgs),
    Edit(EditArgs),
}
