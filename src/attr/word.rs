//! The flag word: which kinds a set has, with both alignments packed in.
//!
//! | Bits       | Content                              |
//! |------------|--------------------------------------|
//! | 0 to 5     | `align` as log2 + 1, 0 for none      |
//! | 6 upward   | one bit per kind                     |
//! | 122 to 127 | `alignstack` as log2 + 1, 0 for none |
//!
//! The kinds of results and parameters get the lowest bits, so that no two of them share a bit in a
//! [`KindFilter`].

use bitflags::bitflags;

use super::row::Places;
use super::{Align, Kind};

const FIELD_BITS: u32 = 6;
const FIELD_MASK: u128 = (1 << FIELD_BITS) - 1;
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

const BIT_OF_KIND: [u8; Kind::COUNT] = {
    let mut bits = [0; Kind::COUNT];
    let (mut lowest, mut highest) = (FIELD_BITS as u8, FIELD_BITS as u8 + Kind::COUNT as u8);
    let mut row = 0;
    while row < Kind::COUNT {
        if Kind::from_row(row).row().places.intersects(Places::PARAM.union(Places::RETURN)) {
            bits[row] = lowest;
            lowest += 1;
        } else {
            highest -= 1;
            bits[row] = highest;
        }
        row += 1;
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
        self.intersects(Word::of(kind))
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

/// The [`Word`] of results and parameters, folded in half. Their upper half is empty unless a kind is
/// misplaced, so this rules out nearly all that the whole word would.
#[derive(Clone, Copy)]
pub(crate) struct KindFilter(u64);

/// A load is cheaper than folding.
const FILTER_OF_KIND: &[KindFilter; Kind::COUNT] = &{
    let mut filters = [KindFilter(0); Kind::COUNT];
    let mut row = 0;
    while row < Kind::COUNT {
        filters[row] = KindFilter::of(WORD_OF_KIND[row]);
        row += 1;
    }
    filters
};

impl KindFilter {
    #[inline]
    pub(crate) const fn of(word: Word) -> KindFilter {
        let bits = word.intersection(Word::KINDS).bits();
        KindFilter(bits as u64 | (bits >> u64::BITS) as u64)
    }

    #[inline]
    pub(crate) fn may_have(self, kind: Kind) -> bool {
        self.0 & FILTER_OF_KIND[kind.index()].0 != 0
    }
}
