//! Passing over text without making tokens of it. Most of a large module goes by here.

use memchr::{memchr, memchr2, memmem};

/// Returns the first offset from `at` on whose byte, seen with the two after it, `is_wanted`; or
/// else the length of `text`.
///
/// It is for the searches that `memchr` lacks: more than three bytes, ranges and sequences. Write
/// `is_wanted` with `|` and `&`, not with branches, and it is compiled to test 16 offsets at once.
#[inline(always)]
pub(crate) fn find(text: &[u8], mut at: usize, is_wanted: impl Fn([u8; 3]) -> bool) -> usize {
    const STEP: usize = size_of::<u128>();
    while let Some(window) = text[at..].first_chunk::<{ STEP + 2 }>() {
        let mut hits = [0; STEP];
        for (n, hit) in hits.iter_mut().enumerate() {
            *hit = if is_wanted([window[n], window[n + 1], window[n + 2]]) { u8::MAX } else { 0 };
        }
        match u128::from_le_bytes(hits) {
            0 => at += STEP,
            hits => return at + hits.trailing_zeros() as usize / 8,
        }
    }
    let byte = |at: usize| text.get(at).copied().unwrap_or(b' ');
    (at..text.len())
        .find(|&at| is_wanted([byte(at), byte(at + 1), byte(at + 2)]))
        .unwrap_or(text.len())
}

/// Whether the byte may be part of a name that has no quotes.
#[inline(always)]
pub(crate) const fn is_in_name(byte: u8) -> bool {
    let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
    let is_digit = byte.wrapping_sub(b'0') < 10;
    is_letter | is_digit | (byte == b'-') | (byte == b'.') | (byte == b'$') | (byte == b'_')
}

/// Whether a string or a comment may start at this byte. A search must stop there and pass it with
/// [`prose_end`], since nothing inside it counts.
#[inline(always)]
pub(crate) const fn may_start_prose(byte: u8) -> bool {
    (byte == b'"') | (byte == b';') | (byte == b'/')
}

/// Where the string or comment at `at` ends, or `None` if it never does. Anything else is one byte.
#[inline]
pub(crate) fn prose_end(text: &[u8], at: usize) -> Option<usize> {
    match &text[at..] {
        [b'"', rest @ ..] => Some(at + memchr(b'"', rest)? + 2),
        [b';', rest @ ..] => Some(memchr2(b'\n', b'\r', rest).map_or(text.len(), |n| at + n + 1)),
        [b'/', b'*', rest @ ..] => Some(at + memmem::find(rest, b"*/")? + 4),
        _ => Some(at + 1),
    }
}

/// Where the partner of the opening bracket at `at` ends, or `None` if it has none.
#[inline]
pub(crate) fn brackets_end(text: &[u8], mut at: usize) -> Option<usize> {
    let open = text[at];
    let close = match open {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        _ => return None,
    };
    let mut depth = 1usize;
    at += 1;
    while depth > 0 {
        at = find(text, at, |[byte, ..]| (byte == open) | (byte == close) | may_start_prose(byte));
        let byte = *text.get(at)?;
        depth = depth + usize::from(byte == open) - usize::from(byte == close);
        at = if byte == close { at + 1 } else { prose_end(text, at)? };
    }
    Some(at)
}

/// Where the run of bytes from `at` on that `belongs` accepts ends. For runs that are short.
#[inline]
pub(crate) fn end_of(text: &[u8], at: usize, belongs: impl Fn(u8) -> bool) -> usize {
    text[at..].iter().position(|&byte| !belongs(byte)).map_or(text.len(), |length| at + length)
}
