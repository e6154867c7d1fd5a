//! Alignments and their arithmetic.

use core::fmt;
use core::num::NonZeroU8;

use crate::error::{InvalidNumber, Number};

/// An alignment: a power of two from 1 to 2^32 bytes. "No alignment" is `None`, not zero.
///
/// ```
/// use irattr::Align;
///
/// let align = Align::from_bytes(16)?;
/// assert_eq!(align.align_up(20), Some(32));
/// assert_eq!(align.padding(20), 12);
/// assert_eq!(align.at_offset(20).bytes(), 4);
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align {
    log2_plus_one: NonZeroU8,
}

impl Align {
    /// One byte, which every address has.
    pub const ONE: Align = Align { log2_plus_one: NonZeroU8::MIN };

    /// The largest alignment that LLVM allows.
    pub const MAX: Align = Align::from_log2(32).unwrap();

    /// Returns the alignment of 2^`log2` bytes, or `None` above 2^32.
    #[inline]
    pub const fn from_log2(log2: u32) -> Option<Align> {
        if log2 <= 32 { Align::from_field(log2 as u8 + 1) } else { None }
    }

    /// Returns the alignment of `bytes` bytes.
    ///
    /// # Errors
    /// Fails unless `bytes` is a power of two no greater than 2^32.
    #[inline]
    pub const fn from_bytes(bytes: u64) -> Result<Align, InvalidNumber> {
        match Align::from_log2(bytes.trailing_zeros()) {
            Some(align) if bytes.is_power_of_two() => Ok(align),
            _ => Err(InvalidNumber(Number::Alignment(bytes))),
        }
    }

    /// Reads a flag word's field: log2 + 1, or 0 for none.
    #[inline]
    pub(crate) const fn from_field(field: u8) -> Option<Align> {
        match NonZeroU8::new(field) {
            Some(log2_plus_one) => Some(Align { log2_plus_one }),
            None => None,
        }
    }

    /// Returns the alignment in bytes.
    #[inline]
    pub const fn bytes(self) -> u64 {
        1 << self.log2()
    }

    /// Returns the exponent: 4 for 16 bytes.
    #[inline]
    pub const fn log2(self) -> u32 {
        self.log2_plus_one.get() as u32 - 1
    }

    /// Returns the bytes from `offset` to the next multiple of the alignment; 0 if it is one.
    pub const fn padding(self, offset: u64) -> u64 {
        offset.wrapping_neg() & (self.bytes() - 1)
    }

    /// Rounds `offset` up to a multiple of the alignment, or returns `None` on overflow.
    pub const fn align_up(self, offset: u64) -> Option<u64> {
        offset.checked_add(self.padding(offset))
    }

    /// Returns the most padding that an address aligned to `given` can need to reach this
    /// alignment: the extra bytes to ask of an allocator that guarantees only `given`.
    pub const fn max_padding_from(self, given: Align) -> u64 {
        self.bytes().saturating_sub(given.bytes())
    }

    /// Returns the alignment that still holds `offset` bytes past an address with this one.
    #[must_use]
    pub const fn at_offset(self, offset: u64) -> Align {
        match Align::from_log2(offset.trailing_zeros()) {
            Some(lower) if lower.log2() < self.log2() => lower,
            _ => self,
        }
    }
}

/// The number of bytes.
impl fmt::Display for Align {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytes().fmt(f)
    }
}

super::debug_as_spelling!(Align);

/// One byte, which every address has.
impl Default for Align {
    fn default() -> Align {
        Align::ONE
    }
}
