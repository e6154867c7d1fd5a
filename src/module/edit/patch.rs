//! Changes to the text, and writing it with them.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use crate::text::scan::{find, is_in_name, may_start_prose, prose_end};

/// Words to put in place of some bytes. Without words it deletes, and without bytes it inserts.
/// When it is applied, spaces are put in and taken out as needed, and comments stay.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    pub(super) span: Range<usize>,
    pub(super) words: Vec<u8>,
}

impl Patch {
    pub(super) fn new(span: Range<usize>, words: impl Into<Vec<u8>>) -> Patch {
        Patch { span, words: words.into() }
    }

    /// `text` starts where the span is counted from.
    pub(super) fn changes(&self, text: &[u8]) -> bool {
        text[self.span.clone()] != self.words
    }
}

/// Puts patches in the order of the text. Insertions at one point stay in their order.
pub(super) fn sort(patches: &mut [Patch]) {
    patches.sort_by_key(|patch| (patch.span.start, patch.span.end));
}

/// All that is to change in a text.
#[derive(Clone, Debug, Default)]
pub(super) struct Script {
    /// Sorted runs of patches. One run serves any number of sites that are alike.
    pub(super) runs: Vec<Vec<Patch>>,
    /// An offset in the text, and the run whose spans are counted from there. In order.
    pub(super) uses: Vec<(usize, usize)>,
}

impl Script {
    pub(super) fn add(&mut self, start: usize, run: Vec<Patch>) {
        self.uses.push((start, self.runs.len()));
        self.runs.push(run);
    }

    pub(super) fn write(&self, text: &[u8], out: impl Write) -> io::Result<()> {
        let mut writer = Patcher { text, out, done: 0, last: b'\n' };
        for &(start, run) in &self.uses {
            for patch in self.runs[run].iter().filter(|patch| patch.changes(&text[start..])) {
                let span = start + patch.span.start..start + patch.span.end;
                writer.apply(span.clone(), &with_comments(&patch.words, &text[span]))?;
            }
        }
        writer.put(&text[writer.done..])
    }
}

/// Returns `words`, and after them each comment of the text that they replace.
fn with_comments<'w>(words: &'w [u8], replaced: &[u8]) -> Cow<'w, [u8]> {
    let (mut all, mut at) = (Cow::Borrowed(words), 0);
    loop {
        let start = find(replaced, at, |[byte, ..]| may_start_prose(byte));
        let Some(&first) = replaced.get(start) else { return all };
        at = prose_end(replaced, start).unwrap_or(replaced.len());
        if first == b';' {
            at += line_ending(&replaced[at..]).len();
        }
        if first != b'"' {
            let space = all.last().is_some_and(|last| !last.is_ascii_whitespace());
            all.to_mut().extend(space.then_some(&b' ').into_iter().chain(&replaced[start..at]));
        }
    }
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub(super) fn leading_blanks(text: &[u8]) -> usize {
    text.iter().take_while(|byte| is_blank(byte)).count()
}

/// The line ending at the start of `text`, or nothing.
pub(super) fn line_ending(text: &[u8]) -> &[u8] {
    match text {
        [b'\r', b'\n', ..] => &text[..2],
        [b'\r' | b'\n', ..] => &text[..1],
        _ => &[],
    }
}

/// Whether two tokens could run together, or make a label, with nothing between these bytes.
fn would_join(before: u8, after: Option<&u8>) -> bool {
    let ends_token = is_in_name(before) || before == b'"';
    ends_token && after.is_some_and(|&after| is_in_name(after) || matches!(after, b'"' | b':'))
}

struct Patcher<'a, W> {
    text: &'a [u8],
    out: W,
    /// How much of the text has been written or dropped.
    done: usize,
    /// The last byte written.
    last: u8,
}

impl<W: Write> Patcher<'_, W> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.last = bytes.last().copied().unwrap_or(self.last);
        self.out.write_all(bytes)
    }

    fn apply(&mut self, span: Range<usize>, words: &[u8]) -> io::Result<()> {
        let text = self.text;
        // The deletion before this one may have taken the blanks that it starts in.
        let (before, after) = (&text[self.done.min(span.start)..span.start], &text[span.end..]);
        self.done = self.done.max(span.end);
        if words.is_empty() {
            self.delete(before, after)?;
        } else {
            self.put(before)?;
            let starts_line = !line_ending(words).is_empty();
            if (span.is_empty() && !starts_line) || would_join(self.last, words.first()) {
                self.put(b" ")?;
            }
            self.put(words)?;
        }
        if would_join(self.last, text.get(self.done)) { self.put(b" ") } else { Ok(()) }
    }

    /// Writes `before`, and takes out the blanks on one side of what is deleted after it.
    fn delete(&mut self, before: &[u8], after: &[u8]) -> io::Result<()> {
        let indent = before.iter().rev().take_while(|byte| is_blank(byte)).count();
        let (before, indent) = before.split_at(before.len() - indent);
        self.put(before)?;
        let trailing = leading_blanks(after);
        let ending = line_ending(&after[trailing..]).len();
        let ends_line = ending > 0 || trailing == after.len();
        if matches!(self.last, b'\n' | b'\r') && ends_line {
            // It had a line to itself.
            self.done += trailing + ending;
        } else if self.last.is_ascii_whitespace() {
            self.put(indent)?;
            self.done += trailing;
        } else if trailing == 0 && !ends_line && !matches!(after, [b',' | b')', ..]) {
            self.put(indent)?;
        }
        Ok(())
    }
}
