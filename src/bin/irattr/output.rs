//! Standard output, standard error and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use serde::Serialize;

use crate::args::Format;

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(crate) enum Status {
    Fine = 0,
    Found = 1,
    Failed = 2,
}

/// A file that could not be read, or something in it that was skipped.
#[derive(Serialize)]
pub(crate) struct Problem {
    pub(crate) file: String,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
    pub(crate) message: String,
}

impl Problem {
    /// `file:line:column`, as far as they are known.
    pub(crate) fn position(&self) -> String {
        let numbers = [self.line, self.column].into_iter().flatten();
        numbers.fold(printable(&self.file), |text, number| format!("{text}:{number}"))
    }
}

pub(crate) struct Output {
    pub(crate) stdout: BufWriter<StdoutLock<'static>>,
    pub(crate) is_json: bool,
    pub(crate) has_colour: bool,
    pub(crate) status: Status,
    errors: Vec<Problem>,
    skipped: Vec<Problem>,
}

impl Output {
    pub(crate) fn new(format: Format) -> Output {
        Output {
            has_colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            stdout: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            is_json: format == Format::Json,
            status: Status::Fine,
            errors: Vec::new(),
            skipped: Vec::new(),
        }
    }

    pub(crate) fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    pub(crate) fn fail(&mut self, error: Problem) {
        warn(format_args!("{}: {}", error.position(), error.message));
        self.raise(Status::Failed);
        self.errors.push(error);
    }

    pub(crate) fn skip(&mut self, skipped: Problem) {
        warn(format_args!("{}: skipped {}", skipped.position(), skipped.message));
        self.skipped.push(skipped);
    }

    pub(crate) fn style(&self, style: Style) -> Style {
        if self.has_colour { style } else { Style::new() }
    }

    /// Writes one object: the fields of `report`, then `errors` and `skipped`.
    pub(crate) fn json(&mut self, report: impl Serialize) -> io::Result<()> {
        #[derive(Serialize)]
        struct Document<'a, T> {
            #[serde(flatten)]
            report: T,
            errors: &'a [Problem],
            skipped: &'a [Problem],
        }
        let document = Document { report, errors: &self.errors, skipped: &self.skipped };
        serde_json::to_writer_pretty(&mut self.stdout, &document)?;
        writeln!(self.stdout)
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub(crate) fn warn(message: impl Display) {
    _ = io::stderr().write_all(format!("irattr: {}\n", printable(&message.to_string())).as_bytes());
}

/// `text` with each control character escaped, so that it cannot break a row or the terminal.
pub(crate) fn printable(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect()
}
