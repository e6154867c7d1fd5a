//! Standard output, standard error and the exit status.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use irattr::module::Skipped;
use irattr::{Error, ErrorKind};
use serde::Serialize;

use crate::args::Format;

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(crate) enum Status {
    Fine = 0,
    Found = 1,
    Failed = 2,
}

/// A file, or a member of an archive. It displays as linkers name it: `lib.a(x.o)`.
#[derive(Clone, Serialize)]
pub(crate) struct InputName {
    pub(crate) file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) member: Option<String>,
}

impl InputName {
    pub(crate) fn of(path: &Path) -> InputName {
        let file = if path == Path::new("-") { "<stdin>".into() } else { path.to_string_lossy() };
        InputName { file: file.into_owned(), member: None }
    }

    /// Something that keeps it from being read.
    pub(crate) fn problem(&self, message: impl ToString) -> Problem {
        let member = self.member.as_ref().map(|member| format!("member {member}: "));
        let message = member.unwrap_or_default() + &message.to_string();
        Problem { position: Position { name: self.clone(), line: None, column: None }, message }
    }

    pub(crate) fn error(&self, error: &Error) -> Problem {
        // The library advises its own option, which has another name here.
        let message = match error.kind() {
            ErrorKind::UnknownAttribute => {
                error.message().replace("`OnUnknown::Keep`", "`--keep-unknown`")
            }
            _ => error.message().to_owned(),
        };
        let mut problem = self.problem(message);
        (problem.position.line, problem.position.column) = (error.line(), error.column());
        problem
    }
}

impl Display for InputName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.file))?;
        self.member.iter().try_for_each(|member| write!(f, "({})", printable(member)))
    }
}

/// It displays as `file:line:column`, as far as they are known.
#[derive(Clone, Serialize)]
pub(crate) struct Position {
    #[serde(flatten)]
    pub(crate) name: InputName,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name)?;
        [self.line, self.column].into_iter().flatten().try_for_each(|n| write!(f, ":{n}"))
    }
}

/// Something that could not be read, or that was skipped.
#[derive(Serialize)]
pub(crate) struct Problem {
    #[serde(flatten)]
    pub(crate) position: Position,
    pub(crate) message: String,
}

pub(crate) struct Output {
    pub(crate) stdout: BufWriter<StdoutLock<'static>>,
    pub(crate) is_json: bool,
    pub(crate) has_colour: bool,
    pub(crate) status: Status,
    /// These two are kept only for JSON.
    errors: Vec<Problem>,
    skipped: Vec<Problem>,
    /// How many items the array that opens the JSON object has had, if there is such an array.
    streamed: Option<usize>,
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
            streamed: None,
        }
    }

    pub(crate) fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Writes a line to standard error, in its turn if both streams go to one place.
    pub(crate) fn warn(&mut self, message: impl Display) {
        // A failure shows again at the last flush.
        _ = self.flush();
        warn(message);
    }

    pub(crate) fn fail(&mut self, error: Problem) {
        // The message names the member.
        let mut position = error.position.clone();
        position.name.member = None;
        self.warn(format_args!("{position}: {}", error.message));
        self.raise(Status::Failed);
        self.errors.extend(self.is_json.then_some(error));
    }

    /// Fails for a reason that lies in no one file.
    pub(crate) fn refuse(&mut self, message: impl Display) {
        self.warn(&message);
        self.raise(Status::Failed);
        let name = InputName { file: String::new(), member: None };
        self.errors.extend(self.is_json.then(|| name.problem(message)));
    }

    pub(crate) fn skip(&mut self, name: &InputName, skipped: &[Skipped]) {
        for item in skipped {
            let position = Position { name: name.clone(), line: item.line(), column: None };
            self.skip_one(Problem { position, message: item.message().to_owned() });
        }
    }

    pub(crate) fn skip_one(&mut self, problem: Problem) {
        self.warn(format_args!("{}: skipped {}", problem.position, problem.message));
        self.skipped.extend(self.is_json.then_some(problem));
    }

    pub(crate) fn style(&self, style: Style) -> Style {
        if self.has_colour { style } else { Style::new() }
    }

    /// For JSON, opens the object with an array that [`json_item`](Self::json_item) fills, so that
    /// its items need not be held.
    pub(crate) fn begin_json_array(&mut self, field: &str) -> io::Result<()> {
        if !self.is_json {
            return Ok(());
        }
        self.streamed = Some(0);
        write!(self.stdout, "{{\n  \"{field}\": [")
    }

    pub(crate) fn json_item(&mut self, item: impl Serialize) -> io::Result<()> {
        let count = self.streamed.get_or_insert(0);
        self.stdout.write_all(if *count == 0 { b"" } else { b"," })?;
        *count += 1;
        // JSON escapes the line breaks in strings, so each one here is layout.
        let text = serde_json::to_string_pretty(&item)?;
        text.split('\n').try_for_each(|line| write!(self.stdout, "\n    {line}"))
    }

    /// Writes one object, or the rest of it: the fields of `report`, then `errors` and `skipped`.
    pub(crate) fn json(&mut self, report: impl Serialize) -> io::Result<()> {
        #[derive(Serialize)]
        struct Document<'a, T> {
            #[serde(flatten)]
            report: T,
            errors: &'a [Problem],
            skipped: &'a [Problem],
        }
        let document = Document { report, errors: &self.errors, skipped: &self.skipped };
        let opening = match self.streamed {
            None => "{",
            Some(0) => "],",
            Some(_) => "\n  ],",
        };
        let text = serde_json::to_string_pretty(&document)?;
        writeln!(self.stdout, "{opening}{}", &text["{".len()..])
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
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped
}

/// `1 row`, `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
