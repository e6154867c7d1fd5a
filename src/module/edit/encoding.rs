//! UTF-16, in which PowerShell and Notepad may save a module.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Encoding {
    /// UTF-8, or anything else of which ASCII is a part.
    Bytes,
    Utf16LittleEndian,
    Utf16BigEndian,
}

impl Encoding {
    /// Returns the text as the reader takes it. A byte-order mark stays, as UTF-8's.
    pub(super) fn decode(contents: &[u8]) -> Result<(Encoding, Cow<'_, [u8]>), Error> {
        let (encoding, unit): (_, fn([u8; 2]) -> u16) = match contents {
            // That is UTF-32, which the reader names.
            [0xFF, 0xFE, 0, 0, ..] => return Ok((Encoding::Bytes, contents.into())),
            [0xFF, 0xFE, ..] => (Encoding::Utf16LittleEndian, u16::from_le_bytes),
            [0xFE, 0xFF, ..] => (Encoding::Utf16BigEndian, u16::from_be_bytes),
            _ => return Ok((Encoding::Bytes, contents.into())),
        };
        let (pairs, odd_byte) = contents.as_chunks();
        let text: Result<String, _> =
            char::decode_utf16(pairs.iter().map(|pair| unit(*pair))).collect();
        match text {
            Ok(text) if odd_byte.is_empty() => Ok((encoding, text.into_bytes().into())),
            _ => Err(Error::of(ErrorKind::Syntax, "the text starts as UTF-16, but is not valid")),
        }
    }
}

/// Turns UTF-8 back into the file's encoding. It must be given whole characters.
pub(super) struct Encoder<W>(pub(super) Encoding, pub(super) W);

impl<W: Write> Write for Encoder<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let Encoder(encoding, out) = self;
        let bytes_of: fn(u16) -> [u8; 2] = match encoding {
            Encoding::Bytes => return out.write(text),
            Encoding::Utf16LittleEndian => u16::to_le_bytes,
            Encoding::Utf16BigEndian => u16::to_be_bytes,
        };
        let mut units = str::from_utf8(text).map_err(io::Error::other)?.encode_utf16();
        units.try_for_each(|unit| out.write_all(&bytes_of(unit))).map(|()| text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}
