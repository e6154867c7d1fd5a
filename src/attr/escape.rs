//! Arbitrary bytes as quoted text, and back.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

fn stands_for_itself(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\')
}

/// `bytes` as text, if none needs an escape.
pub(super) fn as_plain(bytes: &[u8]) -> Option<&str> {
    // No early exit, so that the loop is vectorised.
    let plain = bytes.iter().fold(true, |plain, &byte| plain & stands_for_itself(byte));
    str::from_utf8(bytes).ok().filter(|_| plain)
}

/// Writes the inside of a quoted string as LLVM does: in printable ASCII.
pub(crate) fn write_escaped(out: &mut impl Write, bytes: &[u8]) -> fmt::Result {
    if let Some(text) = as_plain(bytes) {
        return out.write_str(text);
    }
    bytes.iter().try_for_each(|&byte| match byte {
        b'\\' => out.write_str("\\\\"),
        _ if stands_for_itself(byte) => out.write_char(byte.into()),
        _ => write!(out, "\\{byte:02X}"),
    })
}

/// LLVM writes keys raw. We escape only what would not read back or would not stay text.
pub(super) fn write_key(out: &mut impl Write, key: &[u8]) -> fmt::Result {
    if let Some(text) = as_plain(key) {
        return out.write_str(text);
    }
    for chunk in key.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_ascii() || c.is_control() {
                write_escaped(out, c.encode_utf8(&mut [0; 4]).as_bytes())?;
            } else {
                out.write_char(c)?;
            }
        }
        write_escaped(out, chunk.invalid())?;
    }
    Ok(())
}

/// The name of a type or global, in quotes if LLVM would quote it.
pub(crate) fn name_with_sigil(sigil: char, name: &[u8]) -> String {
    let is_bare = |byte: &u8| byte.is_ascii_alphanumeric() | matches!(byte, b'-' | b'.' | b'_');
    let bare = name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().fold(true, |bare, byte| bare & is_bare(byte));
    let quote = if bare { "" } else { "\"" };
    let mut text = String::with_capacity(1 + name.len() + 2 * quote.len());
    text.push(sigil);
    text.push_str(quote);
    // Writing to a `String` cannot fail.
    _ = write_escaped(&mut text, name);
    text + quote
}

/// The bytes that the inside of a quoted string stands for. A stray backslash stands for itself.
pub(crate) fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return Cow::Borrowed(text);
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, rest) = match text {
            [b'\\', b'\\', rest @ ..] => (b'\\', rest),
            [b'\\', high, low, rest @ ..]
                if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() =>
            {
                (digit(high) << 4 | digit(low), rest)
            }
            [byte, rest @ ..] => (*byte, rest),
            [] => return Cow::Owned(bytes),
        };
        bytes.push(byte);
        text = rest;
    }
}

/// Input quoted in a message: cut short, and with nothing that a terminal would act on.
pub(crate) struct Excerpt<'a>(pub(crate) &'a [u8]);

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 60;
        for &byte in self.0.iter().take(LONGEST) {
            match byte {
                b' '..=b'~' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_str(if self.0.len() > LONGEST { "..." } else { "" })
    }
}
