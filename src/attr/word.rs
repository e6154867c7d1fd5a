//! The flag word: which kinds a set has, with both alignments packed in.
//!
//! | Bits       | Content                              |
//! |------------|--------------------------------------|
//! | 0 to 5     | `align` as log2 + 1, 0 for none      |
//! | 6 upward   | one bit per kind                     |
//! | 122 to 127 | `alignstack` as log2 + 1, 0 for none |
//!
//! The kinds that results and parameters usually have get the lowest bits, so that a [`Summary`](super::Summary) is
//! little more than the word cut short.

use bitflags::bitflags;

use super::{Align, Kind};

const FIELD_BITS: u32 = 6;
pub(super) const FIELD_MASK: u128 = (1 << FIELD_BITS) - 1;
const STACK_ALIGN_SHIFT: u32 = u128::BITS - FIELD_BITS;

const _: () = assert!(
    FIELD_BITS as usize + Kind::COUNT <= STACK_ALIGN_SHIFT as usize,
    "the flag word is full: move `alignstack` to the packed integers, or widen it"
);

// The 16-byte alignment of `u128` would pad every set and list.
#[repr(Rust, packed(8))]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Word(u128);

bitflags! {
    impl Word: u128 {
        const ALIGN = FIELD_MASK;
        const KINDS = ((1 << Kind::COUNT) - 1) << FIELD_BITS;
        const STACK_ALIGN = FIELD_MASK << STACK_ALIGN_SHIFT;
    }
}

/// The bits of `align` and of the [`USUAL`] kinds.
pub(super) const USUAL_BITS: u32 = 31;

/// What clang and rustc put on results and parameters, but for the rarest.
const USUAL: [Kind; (USUAL_BITS - FIELD_BITS) as usize] = [
    Kind::ALIGN,
    Kind::ALLOC_PTR,
    Kind::BY_VAL,
    Kind::CAPTURES,
    Kind::DEAD_ON_RETURN,
    Kind::DEAD_ON_UNWIND,
    Kind::DEREFERENCEABLE,
    Kind::DEREFERENCEABLE_OR_NULL,
    Kind::IMM_ARG,
    Kind::INITIALIZES,
    Kind::IN_REG,
    Kind::NON_NULL,
    Kind::NO_ALIAS,
    Kind::NO_FP_CLASS,
    Kind::NO_FREE,
    Kind::NO_UNDEF,
    Kind::RANGE,
    Kind::READ_NONE,
    Kind::READ_ONLY,
    Kind::RETURNED,
    Kind::SIGN_EXT,
    Kind::SRET,
    Kind::WRITABLE,
    Kind::WRITE_ONLY,
    Kind::ZERO_EXT,
];

/// With an entry for each byte, a lookup needs no bounds check.
pub(super) const BIT_OF_KIND: &[u8; 256] = &{
    let (mut bits, mut next, mut n) = ([0; 256], FIELD_BITS as u8, 0);
    while n < USUAL.len() + Kind::COUNT {
        let row = if n < USUAL.len() { USUAL[n].index() } else { n - USUAL.len() };
        if bits[row] == 0 {
            bits[row] = next;
            next += 1;
        }
        n += 1;
    }
    bits
};

/// A load is cheaper than a shift of 128 bits.
const WORD_OF_KIND: &[Word; Kind::COUNT] = &{
    let mut words = [Word::empty(); Kind::COUNT];
    let mut row = 0;
    while row < Kind::COUNT {
        words[row] = Word::from_bits_retain(1 << BIT_OF_KIND[row]);
        row += 1;
    }
    words
};

/// For each bit of a word, the bit of its kind's row.
static ROW_OF_BIT: [u128; u128::BITS as usize] = {
    let mut rows = [0; u128::BITS as usize];
    let mut row = 0;
    while row < Kind::COUNT {
        rows[BIT_OF_KIND[row] as usize] = 1 << row;
        row += 1;
    }
    rows
};

#[inline]
fn take_lowest(bits: &mut u128) -> Option<usize> {
    let lowest = (*bits != 0).then(|| bits.trailing_zeros() as usize);
    *bits &= bits.wrapping_sub(1);
    lowest
}

/// Kinds in print order: a bit for each row that is still to come.
#[derive(Clone)]
pub(crate) struct Kinds(u128);

impl Iterator for Kinds {
    type Item = Kind;

    #[inline]
    fn next(&mut self) -> Option<Kind> {
        take_lowest(&mut self.0).map(Kind::from_row)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Kinds {}

impl Word {
    #[inline]
    pub(crate) const fn of(kind: Kind) -> Word {
        WORD_OF_KIND[kind.index()]
    }

    #[inline]
    pub(crate) const fn has(self, kind: Kind) -> bool {
        // Choosing a half first makes this one load and one bit test.
        let bit = BIT_OF_KIND[kind.index()] as u32;
        let half = if bit < u64::BITS { self.bits() } else { self.bits() >> u64::BITS };
        half as u64 & 1_u64.wrapping_shl(bit) != 0
    }

    /// The kinds present, in print order.
    #[inline]
    pub(crate) fn kinds(self) -> Kinds {
        Kinds(self.kind_bits().fold(0, |rows, bit| rows | ROW_OF_BIT[bit]))
    }

    #[inline]
    fn kind_bits(self) -> impl Iterator<Item = usize> {
        let mut bits = (self & Word::KINDS).bits();
        core::iter::from_fn(move || take_lowest(&mut bits))
    }

    #[inline]
    pub(crate) fn count(self) -> usize {
        (self & Word::KINDS).bits().count_ones() as usize
    }

    #[inline]
    pub(crate) fn align(self) -> Option<Align> {
        Align::from_field(self.bits() as u8 & FIELD_MASK as u8)
    }

    #[inline]
    pub(crate) fn stack_align(self) -> Option<Align> {
        Align::from_field((self.bits() >> STACK_ALIGN_SHIFT) as u8)
    }

    /// Replaces those bits of `align` that are in `mask`, which is all or none of them.
    #[inline]
    pub(super) fn with_align(self, mask: u64, bytes: u64) -> Word {
        let differing = (self.bits() as u64 ^ u64::from(bytes.trailing_zeros() + 1)) & mask;
        Word::from_bits_retain(self.bits() ^ u128::from(differing))
    }

    #[cold]
    pub(super) fn with_stack_align(self, bytes: u64) -> Word {
        let log2_plus_one = u128::from(bytes.trailing_zeros() + 1);
        (self - Word::STACK_ALIGN) | Word::from_bits_retain(log2_plus_one << STACK_ALIGN_SHIFT)
    }
}
