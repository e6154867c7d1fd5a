//! The part of a set that owns no memory: the flag word and the integer payloads.

use core::hash::{Hash, Hasher};

use super::row::Payload;
use super::{Align, Kind, Word};

/// Where a kind keeps its payload. All but `word` and `shift` could be worked out, but building a
/// set is mostly [`Scalars::insert`], and a load is cheaper than a shift.
#[derive(Clone, Copy)]
struct Field {
    /// The index into [`Scalars::ints`].
    word: u8,
    shift: u8,
    /// The bits of that word that are not the payload's.
    others: u64,
    /// What moves a payload into its bits, or 0 if it has none.
    factor: u64,
    /// The bits of the flag word that hold the payload of `align`, for that kind alone.
    align: u64,
    /// The kind's own bit, here so that one address finds everything.
    bit: Word,
}

/// A field per kind and the number of words that they fill. Widest first, so that none straddles
/// two words.
const LAYOUT: ([Field; Kind::COUNT], usize) = {
    let none =
        Field { word: 0, shift: 0, others: u64::MAX, factor: 0, align: 0, bit: Word::empty() };
    let mut fields = [none; Kind::COUNT];
    let mut used = 0;
    let mut width = u64::BITS;
    while width > 0 {
        let mut row = 0;
        while row < Kind::COUNT {
            if Kind::from_row(row).row().payload.packed_bits() == width {
                let (word, shift) = ((used / u64::BITS) as u8, (used % u64::BITS) as u8);
                let others = !(u64::MAX >> (u64::BITS - width) << shift);
                fields[row] = Field { word, shift, others, factor: 1 << shift, ..none };
                used += width;
            }
            row += 1;
        }
        width /= 2;
    }
    // A flag rewrites a word too. If all chose the same, each would wait for the one before.
    let (words, mut row) = (used.div_ceil(u64::BITS) as usize, 0);
    while row < Kind::COUNT {
        let has_bits = Kind::from_row(row).row().payload.packed_bits() > 0;
        assert!(has_bits == (fields[row].factor != 0), "`packed_bits` is 0, 1, 2, 4, ... or 64");
        fields[row].bit = Word::of(Kind::from_row(row));
        if fields[row].factor == 0 {
            fields[row].word = (row % words) as u8;
        }
        row += 1;
    }
    fields[Kind::ALIGN.index()].align = Word::ALIGN.bits() as u64;
    (fields, words)
};
const FIELDS: &[Field; Kind::COUNT] = &LAYOUT.0;

/// The fields of absent kinds are zero, so equal contents have equal bits.
#[derive(Clone, Copy, Default, Eq)]
pub(crate) struct Scalars {
    pub(crate) word: Word,
    pub(crate) ints: [u64; Scalars::INT_WORDS],
}

impl Scalars {
    pub(crate) const INT_WORDS: usize = LAYOUT.1;
    pub(crate) const EMPTY: Scalars = Scalars { word: Word::empty(), ints: [0; Self::INT_WORDS] };

    /// The payload of `kind` in LLVM's integer form; 0 if it is absent or has none.
    #[inline]
    pub(crate) fn int(&self, kind: Kind) -> u64 {
        match kind.row().payload {
            Payload::Align => self.word.align().map_or(0, Align::bytes),
            Payload::StackAlign => self.word.stack_align().map_or(0, Align::bytes),
            _ => {
                let field = FIELDS[kind.index()];
                (self.ints[usize::from(field.word)] & !field.others) >> field.shift
            }
        }
    }

    /// Kinds come in no order that a branch could predict, so each field that a kind lacks is
    /// written too, under an empty mask.
    #[inline]
    pub(crate) fn insert(&mut self, kind: Kind, int: u64) {
        let field = &FIELDS[kind.index()];
        debug_assert!(
            field.factor == 0 || int <= !field.others >> field.shift,
            "`{kind}` has outgrown its packed bits"
        );
        self.word = self.word.with_align(field.align, int) | field.bit;
        let packed = &mut self.ints[usize::from(field.word)];
        *packed = *packed & field.others | int.wrapping_mul(field.factor);
        if kind == Kind::STACK_ALIGN {
            self.word = self.word.with_stack_align(int);
        }
    }

    #[inline]
    pub(crate) fn remove(&mut self, kind: Kind) {
        self.word -= match kind {
            Kind::ALIGN => Word::of(kind) | Word::ALIGN,
            Kind::STACK_ALIGN => Word::of(kind) | Word::STACK_ALIGN,
            _ => Word::of(kind),
        };
        let field = &FIELDS[kind.index()];
        self.ints[usize::from(field.word)] &= field.others;
    }
}

impl PartialEq for Scalars {
    /// Word by word, as they were stored. The derived form calls `memcmp`, whose wide loads stall
    /// on a builder that has just been filled.
    #[inline]
    fn eq(&self, other: &Scalars) -> bool {
        let pairs = self.ints.iter().zip(&other.ints);
        (self.word == other.word) & (pairs.fold(0, |differing, (a, b)| differing | a ^ b) == 0)
    }
}

impl Hash for Scalars {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.word, self.ints).hash(state);
    }
}
