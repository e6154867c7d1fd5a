//! The line of source around a fault.

use std::ops::Range;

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

/// Turns ascending offsets into lines and columns, in one pass over the source.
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
        for c in String::from_utf8_lossy(&self.source[self.offset..offset]).chars() {
            (self.line, self.column) =
                if c == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = offset;
        (self.line, self.column)
    }
}
