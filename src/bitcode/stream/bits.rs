//! Numbers of any width from a run of bits.
//!
//! No read fails. One past the end gives zeros, and the reader asks once for each record whether
//! that happened, which keeps error handling out of the loops over operands.

use crate::{Error, ErrorKind};

/// How many bits of [`Bits::peek`] are always good: a 64-bit load, less a shift of up to 7.
const PEEKED: u32 = 57;

/// A position that is past the end of any input, and far from overflowing.
const LOST: u64 = 1 << 62;

#[derive(Clone)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    position: u64,
    /// Where a number was too long, after which the position is [`LOST`].
    overlong: Option<u64>,
}

/// A number of variable width: chunks of 2 to 32 bits, whose top bit says that another follows.
#[derive(Clone, Copy)]
pub(super) struct Chunks {
    width: u32,
    /// The top bit of each whole chunk within [`PEEKED`] bits.
    top_bits: u64,
}

impl Chunks {
    pub(super) const fn of(width: u32) -> Chunks {
        let (mut top_bits, mut end) = (0, width);
        while end <= PEEKED {
            top_bits |= 1 << (end - 1);
            end += width;
        }
        Chunks { width, top_bits }
    }

    pub(super) fn width(self) -> u64 {
        self.width.into()
    }
}

pub(crate) fn damaged(message: impl Into<String>) -> Error {
    Error::of(ErrorKind::Damaged, message)
}

impl<'a> Bits<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Bits<'a> {
        Bits { bytes, position: 0, overlong: None }
    }

    pub(super) fn position(&self) -> u64 {
        self.position
    }

    /// The byte that a message should name.
    pub(super) fn byte_offset(&self) -> usize {
        (self.overlong.unwrap_or(self.position).min(self.end()) / 8) as usize
    }

    #[inline]
    fn end(&self) -> u64 {
        self.bytes.len() as u64 * 8
    }

    /// Fails if any read so far was bad.
    #[inline]
    pub(super) fn check(&self) -> Result<(), Error> {
        self.check_room(0)
    }

    /// Also fails if fewer than `bits` are left.
    #[inline]
    pub(super) fn check_room(&self, bits: u64) -> Result<(), Error> {
        if self.position + bits <= self.end() { Ok(()) } else { Err(self.failure()) }
    }

    #[cold]
    fn failure(&self) -> Error {
        damaged(match self.overlong {
            Some(_) => "a number is longer than 64 bits",
            None => "the bitcode ends in the middle of a block: it may be cut short",
        })
    }

    /// The whole bytes from here on.
    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        usize::try_from(self.position / 8).ok().and_then(|at| self.bytes.get(at..)).unwrap_or(&[])
    }

    #[inline]
    pub(super) fn skip(&mut self, bits: u64) {
        self.position += bits;
    }

    pub(super) fn align_to_word(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.rest();
        let window =
            rest.first_chunk().map_or_else(|| last_bytes(rest), |b| u64::from_le_bytes(*b));
        window >> (self.position % 8)
    }

    /// `width` is at most 32.
    #[inline]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.skip(width.into());
        value
    }

    #[inline]
    pub(super) fn variable(&mut self, Chunks { width, .. }: Chunks) -> u64 {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (0, 0);
        while shift < u64::BITS {
            let chunk = self.fixed(width);
            value |= (chunk & !more) << shift;
            if chunk & more == 0 {
                return value;
            }
            shift += width - 1;
        }
        self.overlong = Some(std::mem::replace(&mut self.position, LOST));
        0
    }

    /// Passes a number without putting it together: it ends at the first top bit that is clear.
    #[inline]
    pub(super) fn skip_variable(&mut self, chunks: Chunks) {
        match !self.peek() & chunks.top_bits {
            0 => _ = self.variable(chunks),
            ends => self.skip(u64::from(ends.trailing_zeros()) + 1),
        }
    }

    /// Passes `count` numbers, with one load for as many as it holds.
    #[inline]
    pub(super) fn skip_variables(&mut self, chunks: Chunks, mut count: u64) {
        while count > 0 {
            let mut ends = !self.peek() & chunks.top_bits;
            if ends == 0 {
                self.variable(chunks);
                count -= 1;
                continue;
            }
            let mut last = 0;
            while ends != 0 && count > 0 {
                last = ends.trailing_zeros();
                ends &= ends - 1;
                count -= 1;
            }
            self.skip(u64::from(last) + 1);
        }
    }

    /// Reads the length of something whose items take at least a bit each.
    #[inline]
    pub(super) fn count(&mut self) -> u64 {
        let count = self.variable(const { Chunks::of(6) });
        if count > self.end().saturating_sub(self.position) {
            self.position = LOST;
            return 0;
        }
        count
    }
}

#[cold]
fn last_bytes(rest: &[u8]) -> u64 {
    rest.iter().rev().fold(0, |window, &byte| window << 8 | u64::from(byte))
}
