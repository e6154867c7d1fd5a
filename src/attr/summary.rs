//! The forms in which a list copies its sets' flag words, to answer without visiting a set.

use super::word::{BIT_OF_KIND, FIELD_MASK, USUAL_BITS};
use super::{Align, Kind, Word};

/// A whole [`Word`], as two halves that a kind can index.
pub(crate) struct Halves([u64; 2]);

const IS_IN_UPPER_HALF: &[bool; 256] = &{
    let (mut is_upper, mut row) = ([false; 256], 0);
    while row < Kind::COUNT {
        is_upper[row] = BIT_OF_KIND[row] >= u64::BITS as u8;
        row += 1;
    }
    is_upper
};

impl Halves {
    #[inline]
    pub(crate) const fn of(word: Word) -> Halves {
        Halves([word.bits() as u64, (word.bits() >> u64::BITS) as u64])
    }

    #[inline]
    pub(crate) fn has(&self, kind: Kind) -> bool {
        let half = self.0[usize::from(IS_IN_UPPER_HALF[kind.index()])];
        half & 1_u64.wrapping_shl(BIT_OF_KIND[kind.index()].into()) != 0
    }
}

/// A [`Word`] in 32 bits: `align`, the usual kinds of values, and one bit for all the others.
#[derive(Clone, Copy)]
pub(crate) struct Summary(u32);

const SUMMARY_BIT_OF_KIND: &[u32; 256] = &{
    let (mut bits, mut row) = ([0; 256], 0);
    while row < Kind::COUNT {
        bits[row] = Summary::of(Word::of(Kind::from_row(row))).0;
        row += 1;
    }
    bits
};

impl Summary {
    const RARE: u32 = 1 << USUAL_BITS;

    #[inline]
    pub(crate) const fn of(word: Word) -> Summary {
        let has_rare = word.bits() >= Summary::RARE as u128;
        Summary(word.bits() as u32 | (has_rare as u32 * Summary::RARE))
    }

    /// `None` if the kind is rare and so is one in the set, so that only the set can tell.
    #[inline]
    pub(crate) fn has(self, kind: Kind) -> Option<bool> {
        let found = self.0 & SUMMARY_BIT_OF_KIND[kind.index()];
        (found < Summary::RARE).then_some(found != 0)
    }

    #[inline]
    pub(crate) fn align(self) -> Option<Align> {
        Align::from_field(self.0 as u8 & FIELD_MASK as u8)
    }
}
