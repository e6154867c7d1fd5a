//! The tokens of LLVM's text, from release 3 on.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::Error;
use crate::attr::escape::{Excerpt, unescape};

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

    pub(crate) fn error(self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.span())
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

const fn byte_set(members: &[u8], with_alphanumerics: bool) -> [bool; 256] {
    let mut set = [false; 256];
    let mut at = 0;
    while at < set.len() {
        set[at] = with_alphanumerics && (at as u8).is_ascii_alphanumeric();
        at += 1;
    }
    at = 0;
    while at < members.len() {
        set[members[at] as usize] = true;
        at += 1;
    }
    set
}

const IN_NAME: [bool; 256] = byte_set(b"-$._", true);
const MATTERS_IN_BRACKETS: [bool; 256] = byte_set(b"()[]{}<>\";/!", false);

/// The text, with one token of lookahead.
#[derive(Clone)]
pub(crate) struct Lexer<'s> {
    source: &'s [u8],
    pub(crate) token: Token<'s>,
    /// Where the token before this one ended.
    pub(crate) used: usize,
    /// The highest `!N` passed so far, and where it first stood.
    pub(crate) highest_metadata: Option<(u64, Range<usize>)>,
}

impl<'s> Lexer<'s> {
    pub(crate) fn new(source: &'s [u8]) -> Lexer<'s> {
        let token = Token { class: Class::End, text: b"", start: 0 };
        let mut lexer = Lexer { source, token, used: 0, highest_metadata: None };
        lexer.resume_at(0);
        lexer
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
        self.source[self.used..self.token.start].contains(&b'\n')
    }

    /// Moves on, and returns the token passed.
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

    fn end_of(&self, from: usize, belongs: impl Fn(u8) -> bool) -> usize {
        let length = self.source[from..].iter().position(|&byte| !belongs(byte));
        length.map_or(self.source.len(), |length| from + length)
    }

    fn name_end(&self, from: usize) -> usize {
        self.end_of(from, |byte| IN_NAME[usize::from(byte)])
    }

    fn string_end(&self, quote: usize) -> Option<usize> {
        Some(self.end_of(quote + 1, |byte| byte != b'"') + 1)
            .filter(|&end| end <= self.source.len())
    }

    /// Where the comment at `at` ends, if a whole one starts there.
    fn comment_end(&self, at: usize) -> Option<usize> {
        match &self.source[at..] {
            [b';', ..] => Some(self.end_of(at, |byte| byte != b'\n' && byte != b'\r')),
            [b'/', b'*', rest @ ..] => Some(at + rest.windows(2).position(|end| end == b"*/")? + 4),
            _ => None,
        }
    }

    fn skip_blanks(&self, mut at: usize) -> usize {
        loop {
            at = self.end_of(at, |byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r'));
            match self.comment_end(at) {
                Some(end) => at = end,
                None => return at,
            }
        }
    }

    fn scan(&mut self, start: usize) -> (Class, usize) {
        let unclosed = (Class::Unclosed, self.source.len());
        let or_label = |class, end| match self.source.get(end) {
            Some(b':') => (Class::Label, end),
            _ => (class, end),
        };
        match self.source[start..] {
            [] => (Class::End, start),
            [b'"', ..] => {
                self.string_end(start).map_or(unclosed, |end| or_label(Class::String, end))
            }
            [sigil @ (b'@' | b'%' | b'$' | b'!'), b'"', ..] => {
                self.string_end(start + 1).map_or(unclosed, |end| (Class::Name(sigil), end))
            }
            [b'!', ..] => (Class::Name(b'!'), self.metadata_end(start)),
            [sigil @ (b'@' | b'%' | b'#' | b'^'), ..] => {
                (Class::Name(sigil), self.name_end(start + 1))
            }
            [b'/', b'*', ..] => unclosed,
            [first, ..] if IN_NAME[usize::from(first)] || first == b'+' => {
                match or_label(Class::Word, self.name_end(start + 1)) {
                    (Class::Word, end) => self.classify(start, end),
                    label => label,
                }
            }
            [first, ..] if b"()[]{}<>,=*:|".contains(&first) => (Class::Punct(first), start + 1),
            [0x80..=0xFF, ..] => (Class::Stray, self.end_of(start, |byte| !byte.is_ascii())),
            _ => (Class::Stray, start + 1),
        }
    }

    /// Sorts out a run of the characters that names and numbers share.
    fn classify(&self, start: usize, end: usize) -> (Class, usize) {
        match self.source[start..end] {
            [b'u' | b's', b'0', b'x', _, ..] => (Class::Integer, end),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Class::Word, end),
            [b'0', b'x', _, ..] | [b'+', _, ..] => (Class::Float, self.exponent_end(end)),
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
                // A word may follow without a space, as in `[2x i8]`.
                let digits_end = self.end_of(start + 1, |byte| byte.is_ascii_digit());
                match self.source[digits_end..end] {
                    [] | [b'a'..=b'z', ..] => (Class::Integer, digits_end),
                    _ => (Class::Float, self.exponent_end(end)),
                }
            }
            [b'$', ..] => (Class::Name(b'$'), end),
            [b'.', b'.', b'.'] => (Class::Dots, end),
            _ => (Class::Stray, end),
        }
    }

    fn exponent_end(&self, end: usize) -> usize {
        match self.source[end - 1..] {
            [b'e' | b'E', b'+', ..] => self.name_end(end + 1),
            _ => end,
        }
    }

    fn metadata_end(&mut self, start: usize) -> usize {
        let end = self.end_of(start + 1, |byte| IN_NAME[usize::from(byte)] || byte == b'\\');
        if let Some(number) = decimal(&self.source[start + 1..end])
            && self.highest_metadata.as_ref().is_none_or(|(highest, _)| number > *highest)
        {
            self.highest_metadata = Some((number, start..end));
        }
        end
    }

    /// Passes the current token, an opening bracket, and all up to its partner. Most of a large
    /// module goes by here, so it looks at bytes rather than tokens.
    pub(crate) fn skip_brackets(&mut self) -> Result<(), Error> {
        let opening = self.token;
        let (open, close) = match opening.class {
            Class::Punct(b'(') => (b'(', b')'),
            Class::Punct(b'[') => (b'[', b']'),
            Class::Punct(b'{') => (b'{', b'}'),
            Class::Punct(b'<') => (b'<', b'>'),
            _ => return Err(self.expected("an opening bracket")),
        };
        let cut_short =
            || opening.error(format!("this {opening} is never closed: the text may be cut short"));
        let (mut at, mut depth) = (opening.start + 1, 1usize);
        while depth > 0 {
            at = self.end_of(at, |byte| !MATTERS_IN_BRACKETS[usize::from(byte)]);
            at = match self.source[at..] {
                [] => return Err(cut_short()),
                [b'!', b'0'..=b'9', ..] => self.metadata_end(at),
                [b'"', ..] => self.string_end(at).ok_or_else(cut_short)?,
                [b';', ..] | [b'/', b'*', ..] => self.comment_end(at).ok_or_else(cut_short)?,
                [byte, ..] => {
                    depth = depth + usize::from(byte == open) - usize::from(byte == close);
                    at + 1
                }
            };
        }
        self.resume_at(at);
        Ok(())
    }
}
