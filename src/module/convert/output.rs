//! The changes to the text, and the sum of what they drop.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;

use memchr::{memchr, memmem};

use crate::text::lexer::decimal;
use crate::text::scan::end_of;

/// What the names of new values start with.
const NEW_NAME: &str = "converted";

pub(super) struct Output<'s> {
    text: &'s [u8],
    /// Bytes, and what takes their place. Of two that overlap, the outer one counts.
    patches: Vec<(Range<usize>, Vec<u8>)>,
    /// Lines for the end of the module.
    appended: Vec<Vec<u8>>,
    dropped: BTreeMap<String, usize>,
    /// The number for the next new value, once one is needed.
    next_name: Option<u128>,
    /// How the text ends its lines.
    pub(super) line_break: &'static str,
}

impl<'s> Output<'s> {
    pub(super) fn new(text: &'s [u8]) -> Output<'s> {
        let has_returns = memchr(b'\n', text).is_some_and(|at| text[..at].ends_with(b"\r"));
        Output {
            text,
            patches: Vec::new(),
            appended: Vec::new(),
            dropped: BTreeMap::new(),
            next_name: None,
            line_break: if has_returns { "\r\n" } else { "\n" },
        }
    }

    pub(super) fn is_changed(&self) -> bool {
        !self.patches.is_empty()
    }

    pub(super) fn replace(&mut self, span: Range<usize>, with: impl Into<Vec<u8>>) {
        self.patches.push((span, with.into()));
    }

    pub(super) fn insert(&mut self, at: usize, text: impl Into<Vec<u8>>) {
        self.replace(at..at, text);
    }

    pub(super) fn append(&mut self, line: impl Into<Vec<u8>>) {
        self.appended.push(line.into());
    }

    /// Deletes `span` with the blanks on one side of it, or with its line if that holds no more.
    pub(super) fn delete(&mut self, span: Range<usize>) {
        let is_blank = |byte: u8| matches!(byte, b' ' | b'\t');
        let indent = self.text[..span.start].iter().rev().take_while(|&&byte| is_blank(byte));
        let (start, end) = (span.start - indent.count(), end_of(self.text, span.end, is_blank));
        let starts_line = matches!(self.text[..start].last(), None | Some(b'\n'));
        let span = match self.text[end..] {
            [b'\r', b'\n', ..] if starts_line => start..end + 2,
            [b'\n', ..] if starts_line => start..end + 1,
            [] | [b'\r' | b'\n' | b',' | b')', ..] => start..span.end,
            _ if start < span.start => span.start..end,
            _ => span,
        };
        self.replace(span, "");
    }

    /// Deletes `span`, and counts it as one `what`.
    pub(super) fn discard(&mut self, span: Range<usize>, what: impl Display) {
        self.delete(span);
        self.count_dropped(what);
    }

    pub(super) fn count_dropped(&mut self, what: impl Display) {
        *self.dropped.entry(what.to_string()).or_default() += 1;
    }

    /// A name that no value has. Having one, the value leaves the numbers of the others as they are.
    pub(super) fn new_name(&mut self) -> String {
        let number = self.next_name.unwrap_or_else(|| {
            let taken = memmem::find_iter(self.text, NEW_NAME).filter_map(|at| {
                let start = at + NEW_NAME.len();
                let end = end_of(self.text, start, |byte| byte.is_ascii_digit());
                decimal(&self.text[start..end])
            });
            taken.max().map_or(0, |last| u128::from(last) + 1)
        });
        self.next_name = Some(number + 1);
        format!("%{NEW_NAME}{number}")
    }

    /// What has become of `span`, which must lie in the statement that was read last.
    pub(super) fn current(&self, span: Range<usize>) -> Vec<u8> {
        let later = self.patches.iter().rev().take_while(|(at, _)| at.start >= span.start);
        self.patched(span.clone(), later.filter(|(at, _)| at.end <= span.end).collect())
    }

    fn patched(&self, span: Range<usize>, mut patches: Vec<&(Range<usize>, Vec<u8>)>) -> Vec<u8> {
        patches.sort_by_key(|(at, _)| (at.start, !at.is_empty(), Reverse(at.end)));
        let (mut out, mut done) = (Vec::with_capacity(span.len()), span.start);
        for (at, with) in patches {
            if at.start >= done {
                out.extend(&self.text[done..at.start]);
                out.extend(with);
            }
            // Two deletions may both have taken the blank between them.
            done = done.max(at.end);
        }
        out.extend(&self.text[done..span.end]);
        out
    }

    /// The new text if it differs, and how often each thing was dropped.
    pub(super) fn finish(self) -> (Option<Vec<u8>>, Vec<(String, usize)>) {
        let text = self.is_changed().then(|| {
            let mut text = self.patched(0..self.text.len(), self.patches.iter().collect());
            if !self.appended.is_empty() && !text.ends_with(b"\n") {
                text.extend(self.line_break.bytes());
            }
            for line in &self.appended {
                text.extend(line.iter().chain(self.line_break.as_bytes()));
            }
            text
        });
        (text, self.dropped.into_iter().collect())
    }
}
