//! The line of source around a fault.

use std::ops::Range;

use memchr::{memchr2_iter, memrchr2};

/// How much of a long line is shown on each side, so that the work per fault is bounded.
const CONTEXT_BYTES: usize = 200;

/// Part of a line, safe to print, and the bytes of it to underline.
pub(crate) struct Excerpt {
    pub(crate) text: String,
    pub(crate) underline: Range<usize>,
}

impl Excerpt {
    pub(crate) fn around(source: &[u8], span: Range<usize>) -> Excerpt {
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let before = &source[span.start.saturating_sub(CONTEXT_BYTES)..span.start];
        let before = before.rsplit(is_break).next().unwrap_or_default();
        let rest = &source[span.start..source.len().min(span.start + 2 * CONTEXT_BYTES)];
        let rest = rest.split(is_break).next().unwrap_or_default();
        let (inside, after) = rest.split_at(span.len().min(rest.len()));

        let [before, inside, after] = [before, inside, after].map(|bytes| {
            String::from_utf8_lossy(bytes)
                .replace(|c: char| c.is_control() && c != '\t', "\u{FFFD}")
        });
        Excerpt {
            underline: before.len()..before.len() + inside.len(),
            text: before + &inside + &after,
        }
    }
}

/// Turns offsets into lines and columns. Each costs only its distance from the one before.
pub(crate) struct Positions<'s> {
    source: &'s [u8],
    offset: usize,
    line: usize,
    column: usize,
}

impl Positions<'_> {
    pub(crate) fn new(source: &[u8]) -> Positions<'_> {
        Positions { source, offset: 0, line: 1, column: 1 }
    }

    pub(crate) fn at(&mut self, offset: usize) -> (usize, usize) {
        let chars = |bytes| String::from_utf8_lossy(bytes).chars().count();
        let start = self.offset.min(offset);
        let between = &self.source[start..self.offset.max(offset)];
        let is_lone = |at: &usize| !self.source[start + at..].starts_with(b"\r\n");
        let breaks = memchr2_iter(b'\n', b'\r', between).filter(is_lone).count();
        let is_forward = offset >= self.offset;
        self.line = if is_forward { self.line + breaks } else { self.line - breaks };
        self.column = match (breaks, is_forward) {
            (0, true) => self.column + chars(between),
            (0, false) => self.column - chars(between),
            _ => {
                let before = &self.source[..offset];
                1 + chars(&before[memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1)..])
            }
        };
        self.offset = offset;
        (self.line, self.column)
    }
}
