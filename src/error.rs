//! The error type of the crate.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;
use core::ops::Range;

use crate::lines::{count_breaks, line_start};

/// Why an operation failed: what was found, where, and what would have been accepted.
///
/// ```
/// let error = "nonnull align 24".parse::<irattr::AttrBuilder>().unwrap_err();
/// assert_eq!(error.to_string(), "1:9: alignment 24 is not a power of two");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

/// What sort of failure an [`Error`] is, for a host that acts on it without reading the message.
///
/// ```
/// use irattr::{AttrBuilder, ErrorKind};
///
/// let error = "align 24".parse::<AttrBuilder>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidValue);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name, code or encoding that this crate does not know: a typo, or from a newer LLVM.
    UnknownAttribute,
    /// Text that breaks the grammar.
    Syntax,
    /// A value that its attribute cannot have, or an argument that a call cannot take.
    InvalidValue,
    /// Input past one of the stated limits.
    Limit,
    /// Bitcode or a record that is cut short or contradicts itself.
    Damaged,
    /// The release or format that was asked for has no sound form of an attribute.
    Unsupported,
}

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    span: Option<Range<usize>>,
    /// Only text has one.
    position: Option<Position>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Position {
    line: usize,
    column: usize,
}

impl Error {
    /// An error of [`ErrorKind::InvalidValue`].
    #[cold]
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error::of(ErrorKind::InvalidValue, message)
    }

    #[cold]
    pub(crate) fn of(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error(Box::new(Details { kind, message: message.into(), span: None, position: None }))
    }

    #[cold]
    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Error {
        self.0.kind = kind;
        self
    }

    /// Names the option that would have avoided an [`ErrorKind::UnknownAttribute`].
    #[cold]
    pub(crate) fn with_keep_unknown_hint(mut self) -> Error {
        let separator = if self.0.message.ends_with('?') { " If not," } else { ";" };
        self.0.message += &format!("{separator} `OnUnknown::Keep` keeps it as it is");
        self
    }

    /// Points the error at a part of the input. In text, [`located`](Self::located) then gives it a
    /// line and column.
    #[cold]
    pub(crate) fn at(mut self, span: Range<usize>) -> Error {
        (self.0.span, self.0.position) = (Some(span), None);
        self
    }

    /// Counts the lines of `source` up to the span. Done last, as errors that are skipped must
    /// not each cost a pass over the text.
    #[cold]
    pub(crate) fn located(mut self, source: &[u8]) -> Error {
        if let Some(span) = &self.0.span {
            let start = span.start.min(source.len());
            let before = String::from_utf8_lossy(&source[line_start(source, start)..start]);
            let (line, column) = (count_breaks(source, 0..start) + 1, before.chars().count() + 1);
            self.0.position = Some(Position { line, column });
        }
        self
    }

    /// Names the part of the input that was being read, such as `group record 3`.
    #[cold]
    pub(crate) fn within(mut self, part: impl fmt::Display) -> Error {
        self.0.message = format!("{part}: {}", self.0.message);
        self
    }

    /// Returns what sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Returns the description without the line and column. Its wording may change.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Returns the part of the input that is at fault: the offsets of bytes in text or in a bitcode
    /// file, and of operands in a single record.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// Returns the line on which [`span`](Self::span) starts, counted from 1, if the input was text.
    pub fn line(&self) -> Option<usize> {
        self.0.position.map(|at| at.line)
    }

    /// Returns the column at which [`span`](Self::span) starts, in characters counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.position.map(|at| at.column)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(at) = &self.0.position {
            write!(f, "{}:{}: ", at.line, at.column)?;
        }
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error({self})")
    }
}

impl core::error::Error for Error {}

/// A number that is no [`Align`](crate::Align) or no [`Release`](crate::Release). `?` turns it into
/// an [`Error`], which a constant could not drop.
///
/// ```
/// use irattr::Align;
///
/// const PAGE: Align = match Align::from_bytes(4096) {
///     Ok(align) => align,
///     Err(_) => panic!(),
/// };
/// assert_eq!(PAGE.log2(), 12);
/// assert_eq!(Align::from_bytes(24).unwrap_err().to_string(), "alignment 24 is not a power of two");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidNumber(pub(crate) Number);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Alignment(u64),
    Release { found: u32, oldest: u32, newest: u32 },
}

impl fmt::Display for InvalidNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Number::Alignment(bytes) if bytes.is_power_of_two() => {
                write!(f, "alignment {bytes} is greater than 2^32")
            }
            Number::Alignment(bytes) => write!(f, "alignment {bytes} is not a power of two"),
            Number::Release { found, oldest, newest } => {
                write!(f, "unknown LLVM release {found}: expected {oldest} to {newest}")
            }
        }
    }
}

impl core::error::Error for InvalidNumber {}

impl From<InvalidNumber> for Error {
    #[cold]
    fn from(number: InvalidNumber) -> Error {
        let kind = match number.0 {
            Number::Alignment(_) => ErrorKind::InvalidValue,
            Number::Release { .. } => ErrorKind::Unsupported,
        };
        Error::of(kind, number.to_string())
    }
}
