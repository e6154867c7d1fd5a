//! The part of a set that owns no memory: the flag word and the integer payloads.

use super::row::Payload;
use super::{Align, Kind, Word};

/// Where in [`Scalars::ints`] a kind keeps its payload.
#[derive(Clone, Copy)]
struct Field {
    word: u8,
    shift: u8,
    mask: u64,
    /// The two alignments are in the flag word instead.
    alignment: Word,
}

/// A field per kind and the number of words that they fill. Widest first, so that none straddles
/// two words.
const LAYOUT: ([Field; Kind::COUNT], usize) = {
    let mut fields = [Field { word: 0, shift: 0, mask: 0, alignment: Word::empty() }; Kind::COUNT];
    let mut used = 0;
    let mut width = u64::BITS;
    while width > 0 {
        let mut row = 0;
        while row < Kind::COUNT {
            if Kind::from_row(row).row().payload.packed_bits() == width {
                let mask = u64::MAX >> (u64::BITS - width);
                fields[row] = Field {
                    word: (used / 64) as u8,
                    shift: (used % 64) as u8,
                    mask,
                    ..fields[row]
                };
                used += width;
            }
            row += 1;
        }
        width /= 2;
    }
    fields[Kind::ALIGN.index()].alignment = Word::ALIGN;
    fields[Kind::STACK_ALIGN.index()].alignment = Word::STACK_ALIGN;
    (fields, used.div_ceil(u64::BITS) as usize)
};
const FIELDS: &[Field; Kind::COUNT] = &LAYOUT.0;

/// The fields of absent kinds are zero, so equal contents have equal bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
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
                self.ints[usize::from(field.word)] >> field.shift & field.mask
            }
        }
    }

    /// Kinds come in no order that a branch could predict, so each field that a kind lacks is
    /// written too, under an empty mask.
    #[inline]
    pub(crate) fn insert(&mut self, kind: Kind, int: u64) {
        self.word = self.word.with_alignment(FIELDS[kind.index()].alignment, int) | Word::of(kind);
        self.set_packed(kind, int);
    }

    #[inline]
    pub(crate) fn remove(&mut self, kind: Kind) {
        self.word -= Word::of(kind) | FIELDS[kind.index()].alignment;
        self.set_packed(kind, 0);
    }

    #[inline]
    fn set_packed(&mut self, kind: Kind, int: u64) {
        let field = FIELDS[kind.index()];
        debug_assert!(
            int <= field.mask || !field.alignment.is_empty(),
            "`{kind}` has outgrown its packed bits"
        );
        let word = &mut self.ints[usize::from(field.word)];
        *word = *word & !(field.mask << field.shift) | (int & field.mask) << field.shift;
    }
}
