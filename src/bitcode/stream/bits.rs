//! Numbers of any width from a run of bits.

use crate::Error;

#[derive(Clone)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    /// Never past the end.
    position: u64,
}

#[cold]
fn cut_short() -> Error {
    Error::new("the bitcode ends in the middle of a block: it may be cut short")
}

impl<'a> Bits<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Bits<'a> {
        Bits { bytes, position: 0 }
    }

    pub(super) fn position(&self) -> u64 {
        self.position
    }

    pub(super) fn remaining(&self) -> u64 {
        self.bytes.len() as u64 * 8 - self.position
    }

    /// The whole bytes from here on.
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[(self.position / 8) as usize..]
    }

    #[inline]
    pub(super) fn skip(&mut self, bits: u64) -> Result<(), Error> {
        if bits > self.remaining() {
            return Err(cut_short());
        }
        self.position += bits;
        Ok(())
    }

    pub(super) fn align_to_word(&mut self) -> Result<(), Error> {
        self.skip(self.position.wrapping_neg() % 32)
    }

    /// `width` is at most 32.
    #[inline]
    pub(super) fn fixed(&mut self, width: u8) -> Result<u64, Error> {
        let rest = self.rest();
        let window = match rest.first_chunk() {
            Some(chunk) => u64::from_le_bytes(*chunk),
            None => rest.iter().rev().fold(0, |window, &byte| window << 8 | u64::from(byte)),
        };
        let value = window >> (self.position % 8) & ((1 << width) - 1);
        self.skip(width.into()).map(|()| value)
    }

    /// Reads chunks of `width` bits, from 2 to 32, whose top bit says that another follows.
    #[inline]
    pub(super) fn variable(&mut self, width: u8) -> Result<u64, Error> {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (0, 0);
        while shift < u64::BITS {
            let chunk = self.fixed(width)?;
            value |= (chunk & !more) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
            shift += u32::from(width) - 1;
        }
        Err(Error::new("a number is longer than 64 bits"))
    }

    /// Reads the length of something whose items take at least a bit each, so that it is safe to
    /// allocate by.
    pub(super) fn count(&mut self, width: u8) -> Result<u64, Error> {
        Some(self.variable(width)?).filter(|&count| count <= self.remaining()).ok_or_else(cut_short)
    }
}
