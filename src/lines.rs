//! The lines of a text. Each ends in `\n`, in `\r\n` or in a lone `\r`, as comments do for LLVM.

use core::ops::Range;

use memchr::{memchr2_iter, memrchr2};

/// How many lines end within `range`.
pub(crate) fn count_breaks(text: &[u8], range: Range<usize>) -> usize {
    let candidates = memchr2_iter(b'\n', b'\r', &text[range.clone()]);
    candidates.filter(|at| !text[range.start + at..].starts_with(b"\r\n")).count()
}

/// Where the line that holds `offset` starts.
pub(crate) fn line_start(text: &[u8], offset: usize) -> usize {
    memrchr2(b'\n', b'\r', &text[..offset]).map_or(0, |at| at + 1)
}
