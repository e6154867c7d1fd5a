//! The `irattr` command: a thin client of the library.

#![forbid(unsafe_code)]

mod args;
mod batches;
mod changes;
mod check;
mod container;
mod diff;
mod edit;
mod filter;
mod input;
mod interrupts;
mod list;
mod losses;
mod names;
mod output;
mod policy;
mod replace;
mod rows;
mod snippet;
mod stats;
mod unseen;

use std::io;
use std::process::ExitCode;

use args::{Cli, Command};
use output::{Output, Status, warn};

fn main() -> ExitCode {
    let cli = Cli::from_command_line();
    let mut output = Output::new(cli.format);
    let reader = cli.reader();
    let written = match &cli.command {
        Command::List(args) => list::run(args, reader, &mut output),
        Command::Stats(args) => stats::run(args, reader, &mut output),
        Command::Check(args) => check::run(args, reader, &mut output),
        Command::Diff(args) => diff::run(args, reader, &mut output),
        Command::Edit(args) => edit::run(args, reader, &mut output),
    };
    let status = match written.and_then(|()| output.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            warn(format_args!("cannot write the output: {error}"));
            Status::Failed
        }
        // But a check that was stopped has not passed.
        Err(_) if matches!(cli.command, Command::Check(_)) && output.status == Status::Fine => {
            Status::Failed
        }
        _ => output.status,
    };
    ExitCode::from(status as u8)
}
