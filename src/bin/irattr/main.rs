//! The `irattr` command: a thin client of the library.

#![forbid(unsafe_code)]

mod args;
mod check;
mod container;
mod diff;
mod filter;
mod input;
mod list;
mod output;
mod rows;
mod snippet;
mod stats;

use std::io;
use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;
use output::{Output, Status, warn};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut output = Output::new(cli.format);
    let reader = irattr::module::Reader::new().skip_unknown(cli.skip_unknown);
    let written = match &cli.command {
        Command::List(args) => list::run(args, &reader, &mut output),
        Command::Stats(args) => stats::run(args, &reader, &mut output),
        Command::Check(args) => check::run(args, reader, &mut output),
        Command::Diff(args) => diff::run(args, &reader, &mut output),
    };
    let status = match written.and_then(|()| output.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            warn(format_args!("cannot write the output: {error}"));
            Status::Failed
        }
        _ => output.status,
    };
    ExitCode::from(status as u8)
}
