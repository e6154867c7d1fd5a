//! The tokens of LLVM's text, from release 3 on.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use core::fmt;
use core::ops::Range;

use super::scan::{brackets_end, end_of, find, is_in_name, prose_end};
use crate::attr::escape::{Excerpt, unescape};
use crate::lines::count_breaks;
use crate::{Error, ErrorKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    End,
    Word,
    /// A word, number or string with a colon right after it. The colon is the next token.
    Label,
    Integer,
    Float,
    String,
    /// A sigil (`@`, `%`, `$`, `!`, `#` or `^`) and the name, if any, after it.
    Name(u8),
    /// `...`
    Dots,
    Punct(u8),
    /// A string or comment that runs to the end of the text.
    Unclosed,
    /// A byte that starts no token. It is not an error until something tries to use it, since a
    /// host's own syntax may follow the attributes.
    Stray,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'s> {
    pub(crate) class: Class,
    pub(crate) text: &'s [u8],
    pub(crate) start: usize,
}

impl<'s> Token<'s> {
    pub(crate) fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The text of a word, and otherwise nothing.
    pub(crate) fn word(self) -> &'s [u8] {
        if self.class == Class::Word { self.text } else { b"" }
    }

    /// The bytes that a string or name stands for.
    pub(crate) fn contents(self) -> Cow<'s, [u8]> {
        match self.text {
            [b'"', inside @ .., b'"'] | [_, b'"', inside @ .., b'"'] => unescape(inside),
            _ => Cow::Borrowed(self.text.get(1..).unwrap_or_default()),
        }
    }

    /// The number of a name such as `#3` or `%0`.
    pub(crate) fn number(self) -> Option<u64> {
        decimal(self.text.get(1..)?)
    }

    /// An error of [`ErrorKind::Syntax`] that points at the token.
    pub(crate) fn error(self, message: impl Into<String>) -> Error {
        self.error_of(ErrorKind::Syntax, message)
    }

    pub(crate) fn error_of(self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::of(kind, message).at(self.span())
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class {
            Class::End => f.write_str("the end of the text"),
            Class::Unclosed if self.text.starts_with(b"/") => f.write_str("an unclosed comment"),
            Class::Unclosed => f.write_str("an unclosed string"),
            // Text that was pasted or captured has these, and an editor does not show them.
            Class::Stray if self.text == b"\x1B" => f.write_str("a terminal's colour code"),
            Class::Stray if self.text.starts_with(b"\xC2\xA0") => f.write_str("a no-break space"),
            Class::Stray if !self.text.is_ascii() => {
                write!(f, "`{}`, which is not ASCII and not in quotes", Excerpt(self.text))
            }
            _ => write!(f, "`{}`", Excerpt(self.text)),
        }
    }
}

/// `None` unless `digits` is one or more decimal digits whose value fits.
pub(crate) fn decimal(digits: &[u8]) -> Option<u64> {
    digits.first()?;
    digits.iter().try_fold(0u64, |value, byte| {
        value.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into())
    })
}

/// The text, with one token of lookahead.
#[derive(Clone)]
pub(crate) struct Lexer<'s> {
    source: &'s [u8],
    pub(crate) token: Token<'s>,
    /// Where the token before this one ended.
    pub(crate) used: usize,
    /// The last run of name characters. It may hold many tokens, as `i16-1` holds two, and each
    /// must know whether a colon ends it; measuring it once keeps that linear.
    run: Range<usize>,
}

impl<'s> Lexer<'s> {
    pub(crate) fn new(source: &'s [u8]) -> Lexer<'s> {
        let token = Token { class: Class::End, text: b"", start: 0 };
        let mut lexer = Lexer { source, token, used: 0, run: 0..0 };
        lexer.resume_at(0);
        lexer
    }

    /// The whole text.
    pub(crate) fn source(&self) -> &'s [u8] {
        self.source
    }

    /// The text from the current token on.
    pub(crate) fn rest(&self) -> &'s [u8] {
        &self.source[self.token.start..]
    }

    /// The text from `start` to the end of the last token passed.
    pub(crate) fn since(&self, start: usize) -> &'s [u8] {
        &self.source[start..self.used]
    }

    pub(crate) fn starts_line(&self) -> bool {
        count_breaks(self.source, self.used..self.token.start) > 0
    }

    /// Moves on, and returns the token passed.
    #[inline]
    pub(crate) fn advance(&mut self) -> Token<'s> {
        let token = self.token;
        self.resume_at(token.span().end);
        token
    }

    pub(crate) fn resume_at(&mut self, offset: usize) {
        self.used = offset;
        let start = self.skip_blanks(offset);
        let (class, end) = self.scan(start);
        self.token = Token { class, text: &self.source[start..end], start };
    }

    /// Passes the current token, an opening bracket, and all up to its partner.
    pub(crate) fn skip_brackets(&mut self) -> Result<(), Error> {
        let opening = self.token;
        if !matches!(opening.class, Class::Punct(b'(' | b'[' | b'{' | b'<')) {
            return Err(opening.error(format!("expected an opening bracket, found {opening}")));
        }
        let cut_short =
            || opening.error(format!("this {opening} is never closed: the text may be cut short"));
        self.resume_at(brackets_end(self.source, opening.start).ok_or_else(cut_short)?);
        Ok(())
    }

    #[inline]
    fn skip_blanks(&self, mut at: usize) -> usize {
        loop {
            at = match self.source[at..] {
                [b' ' | b'\n' | b'\t' | b'\r', ..] => at + 1,
                [b';', ..] | [b'/', b'*', ..] => match prose_end(self.source, at) {
                    Some(end) => end,
                    None => return at,
                },
                _ => return at,
            }
        }
    }

    #[inline]
    fn name_end(&self, from: usize) -> usize {
        find(self.source, from, |[byte, ..]| !is_in_name(byte))
    }

    fn digits_end(&self, from: usize) -> usize {
        end_of(self.source, from, |byte| byte.is_ascii_digit())
    }

    #[inline]
    fn scan(&mut self, start: usize) -> (Class, usize) {
        let source = self.source;
        let unclosed = (Class::Unclosed, source.len());
        let is_label = |end: usize| source.get(end) == Some(&b':');
        match source[start..] {
            [] => (Class::End, start),
            [first @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>'), ..]
            | [first @ (b',' | b'=' | b'*' | b':' | b'|'), ..] => (Class::Punct(first), start + 1),
            [b'"', ..] => prose_end(source, start).map_or(unclosed, |end| {
                (if is_label(end) { Class::Label } else { Class::String }, end)
            }),
            [sigil @ (b'@' | b'%' | b'$' | b'!'), b'"', ..] => {
                prose_end(source, start + 1).map_or(unclosed, |end| (Class::Name(sigil), end))
            }
            // A name that starts with a digit is a number, and ends with its digits.
            [sigil @ (b'@' | b'%' | b'!' | b'#' | b'^'), b'0'..=b'9', ..] => {
                (Class::Name(sigil), self.digits_end(start + 1))
            }
            [b'!', ..] => {
                let end = end_of(source, start + 1, |byte| is_in_name(byte) || byte == b'\\');
                (Class::Name(b'!'), end)
            }
            [sigil @ (b'@' | b'%' | b'#' | b'^'), ..] => {
                (Class::Name(sigil), self.name_end(start + 1))
            }
            [b'/', b'*', ..] => unclosed,
            [first, ..] if is_in_name(first) || first == b'+' => {
                if !self.run.contains(&start) {
                    self.run = start..self.name_end(start + 1);
                }
                let end = self.run.end;
                if is_label(end) { (Class::Label, end) } else { self.classify(start, end) }
            }
            [0x80..=0xFF, ..] => (Class::Stray, end_of(source, start, |byte| !byte.is_ascii())),
            _ => (Class::Stray, start + 1),
        }
    }

    /// Finds the first token in a run of the characters that names and numbers share. As in LLVM,
    /// the next needs no space before it: `[2x i8]`, `i8addrspace(1)*`, `i16-1`.
    #[inline]
    fn classify(&self, start: usize, end: usize) -> (Class, usize) {
        let run = &self.source[start..end];
        match run {
            [b'i' | b'b', b'0'..=b'9', ..] => (Class::Word, self.digits_end(start + 1)),
            [b'u' | b's', b'0', b'x', _, ..] => (Class::Integer, end),
            // A float given by its own bits, from LLVM 23.
            [b'f', b'0', b'x', _, ..] => (Class::Float, end),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                // LLVM ends a word at any hyphen. We do so only before a number, so that a message
                // can quote a slip such as `no-unwind` whole.
                let hyphen = run.iter().position(|&byte| byte == b'-');
                let number = hyphen.filter(|&at| starts_magnitude(&run[at + 1..]));
                (Class::Word, number.map_or(end, |at| start + at))
            }
            [b'0', b'x', _, ..] | [b'-', b'0', b'x', _, ..] | [b'+', _, ..] => {
                (Class::Float, self.exponent_end(end))
            }
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
                let digits_end = self.digits_end(start + 1);
                match self.source[digits_end..end] {
                    [b'.', ..] => (Class::Float, self.exponent_end(end)),
                    _ => (Class::Integer, digits_end),
                }
            }
            [b'-', magnitude @ ..] if starts_magnitude(magnitude) => (Class::Float, end),
            [b'$', ..] => (Class::Name(b'$'), end),
            [b'.', b'.', b'.'] => (Class::Dots, end),
            _ => (Class::Stray, end),
        }
    }

    /// A run stops at the `+` of `1.0e+5` and of `0x1.8p+3`, but the number does not.
    fn exponent_end(&self, end: usize) -> usize {
        match self.source[end - 1..] {
            [b'e' | b'E' | b'p' | b'P', b'+', ..] => self.digits_end(end + 1),
            _ => end,
        }
    }
}

/// Whether `text`, after a sign, is a number. The words are those of LLVM 23.
fn starts_magnitude(text: &[u8]) -> bool {
    matches!(text, [b'0'..=b'9', ..] | b"inf" | b"nan" | b"qnan" | b"snan")
}
