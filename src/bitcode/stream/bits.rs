//! Numbers of any width from a run of bits.
//!
//! No read fails. One past the end gives zeros, and the reader asks once for each record whether
//! that happened, which keeps error handling out of the loops over operands.

use alloc::string::String;

use crate::{Error, ErrorKind};

/// How many bits of [`Bits::peek`] are always good: a 64-bit load, less a shift of up to 7.
const PEEKED: u32 = 57;

/// Added to the position to put it past the end of any input, and far from overflowing.
const LOST: u64 = 1 << 61;
/// The same, where a number was too long.
const OVERLONG: u64 = 1 << 62;

/// It is small and `Copy`, so that a loop can keep it in registers. For that, what is out of line
/// takes the fields: Rust would pass the whole by its address, which pins it to the stack.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    position: u64,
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

/// Some bits of fixed width and then a number in chunks, made ready for passing both at once.
pub(super) struct Hop {
    fixed_bits: u64,
    width: u32,
    /// Those of the chunks, counted from the start of the fixed bits.
    top_bits: u64,
}

impl Hop {
    pub(super) fn new(fixed_bits: u64, Chunks { width, top_bits }: Chunks) -> Hop {
        let top_bits = if fixed_bits < PEEKED.into() { top_bits << fixed_bits } else { 0 };
        Hop { fixed_bits, width, top_bits }
    }
}

pub(crate) fn damaged(message: impl Into<String>) -> Error {
    Error::of(ErrorKind::Damaged, message)
}

impl<'a> Bits<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Bits<'a> {
        Bits { bytes, position: 0 }
    }

    pub(super) fn position(&self) -> u64 {
        self.position
    }

    /// How many bytes of the input have been read, in whole or in part.
    pub(super) fn end_offset(&self) -> usize {
        (self.position & !OVERLONG).min(self.end()).div_ceil(8) as usize
    }

    #[inline(always)]
    fn end(&self) -> u64 {
        self.bytes.len() as u64 * 8
    }

    /// Fails if any read so far was bad.
    #[inline(always)]
    pub(super) fn check(&self) -> Result<(), Error> {
        self.check_room(0)
    }

    /// Also fails if fewer than `bits` are left.
    #[inline(always)]
    pub(super) fn check_room(&self, bits: u64) -> Result<(), Error> {
        if self.position + bits <= self.end() { Ok(()) } else { Err(Bits::failure(self.position)) }
    }

    #[cold]
    fn failure(position: u64) -> Error {
        damaged(match position & OVERLONG {
            0 => "the bitcode ends in the middle of a block: it may be cut short",
            _ => "a number is longer than 64 bits",
        })
    }

    /// The whole bytes from here on.
    #[inline(always)]
    pub(super) fn rest(&self) -> &'a [u8] {
        usize::try_from(self.position / 8).ok().and_then(|at| self.bytes.get(at..)).unwrap_or(&[])
    }

    #[inline(always)]
    pub(super) fn skip(&mut self, bits: u64) {
        self.position += bits;
    }

    #[inline(always)]
    pub(super) fn align_to_word(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    #[inline(always)]
    fn peek(&self) -> u64 {
        let at = usize::try_from(self.position / 8).unwrap_or(usize::MAX);
        let window = match self.bytes.get(at..at.saturating_add(8)).and_then(<[u8]>::first_chunk) {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => Bits::last_bytes(self.rest()),
        };
        window >> (self.position % 8)
    }

    #[cold]
    #[inline(never)]
    fn last_bytes(rest: &[u8]) -> u64 {
        rest.iter().rev().fold(0, |window, &byte| window << 8 | u64::from(byte))
    }

    /// `width` is at most 32.
    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.skip(width.into());
        value
    }

    #[inline(always)]
    pub(super) fn variable(&mut self, Chunks { width, .. }: Chunks) -> u64 {
        // Nearly all have one chunk or two. Which it is cannot be predicted, so this does not branch.
        let (window, more) = (self.peek(), 1 << (width - 1));
        let has_second = window >> (width - 1) & 1;
        let second = (window >> width) & has_second.wrapping_neg();
        if second & more == 0 && 2 * width <= PEEKED {
            self.skip(u64::from(width) << has_second);
            return window & (more - 1) | (second & (more - 1)) << (width - 1);
        }
        self.long_variable(width)
    }

    #[inline(always)]
    fn long_variable(&mut self, width: u32) -> u64 {
        let value;
        (value, self.position) = Bits::variable_at(self.bytes, self.position, width);
        value
    }

    /// Returns the number, and the position after it.
    #[inline(never)]
    fn variable_at(bytes: &[u8], position: u64, width: u32) -> (u64, u64) {
        let (mut bits, more) = (Bits { bytes, position }, 1 << (width - 1));
        let (mut value, mut shift) = (0, 0);
        while shift < u64::BITS {
            let chunk = bits.fixed(width);
            value |= (chunk & !more) << shift;
            if chunk & more == 0 {
                return (value, bits.position);
            }
            shift += width - 1;
        }
        (0, bits.position | OVERLONG)
    }

    /// Passes numbers without putting them together: each ends at the first top bit that is clear.
    /// One load serves as many as it holds, or each would wait for a load of its own.
    #[inline(always)]
    pub(super) fn skip_hops(&mut self, hops: &[Hop]) {
        let mut clear_bits = 0;
        for hop in hops {
            if clear_bits & hop.top_bits == 0 {
                clear_bits = !self.peek() & ((1 << PEEKED) - 1);
                if clear_bits & hop.top_bits == 0 {
                    self.skip(hop.fixed_bits);
                    self.long_variable(hop.width);
                    clear_bits = 0;
                    continue;
                }
            }
            let length = (clear_bits & hop.top_bits).trailing_zeros() + 1;
            self.skip(length.into());
            clear_bits >>= length;
        }
    }

    /// Passes `count` numbers, with one load for as many as it holds.
    #[inline(always)]
    pub(super) fn skip_variables(&mut self, chunks: Chunks, mut count: u64) {
        while count > 0 {
            let mut ends = !self.peek() & chunks.top_bits;
            if ends == 0 {
                self.long_variable(chunks.width);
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
    #[inline(always)]
    pub(super) fn count(&mut self) -> u64 {
        let count = self.variable(const { Chunks::of(6) });
        if count > self.end().saturating_sub(self.position) {
            self.position |= LOST;
            return 0;
        }
        count
    }
}
