//! The flag word: which kinds a set has, with both alignments packed in.
//!
//! | Bits       | Content                              |
//! |------------|--------------------------------------|
//! | 0 to 5     | `align` as log2 + 1, 0 for none      |
//! | 6 upward   | one bit per kind                     |
//! | 122 to 127 | `alignstack` as log2 + 1, 0 for none |
//!
//! The kinds that parameters are most often asked about get the lowest bits, so that the low 32
//! bits, the [`Summary`], answer those questions from inside a list.

use bitflags::bitflags;

use super::row::{Payload, Places};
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

const fn is_among(kind: Kind, kinds: &[Kind]) -> bool {
    match kinds {
        [first, rest @ ..] => first.index() == kind.index() || is_among(kind, rest),
        [] => false,
    }
}

/// Kinds of a lower rank get lower bits.
const fn rank(kind: Kind) -> u8 {
    const COMMON_WITH_PAYLOAD: &[Kind] = &[
        Kind::ALIGN,
        Kind::BY_VAL,
        Kind::CAPTURES,
        Kind::DEAD_ON_RETURN,
        Kind::DEREFERENCEABLE,
        Kind::DEREFERENCEABLE_OR_NULL,
        Kind::RANGE,
        Kind::SRET,
    ];
    let row = kind.row();
    if is_among(kind, COMMON_WITH_PAYLOAD) {
        0
    } else if is_among(kind, &[Kind::NEST, Kind::NO_EXT, Kind::SWIFT_ASYNC]) {
        2
    } else if row.places.contains(Places::PARAM) && matches!(row.payload, Payload::Flag) {
        1
    } else {
        2
    }
}

const BIT_OF_KIND: [u8; Kind::COUNT] = {
    let mut bits = [0; Kind::COUNT];
    let mut next = FIELD_BITS as u8;
    let mut step = 0;
    while step < 3 * Kind::COUNT {
        let row = step % Kind::COUNT;
        if rank(Kind::from_row(row)) as usize == step / Kind::COUNT {
            bits[row] = next;
            next += 1;
        }
        step += 1;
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
        self.summary().align()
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

    #[inline]
    pub(crate) fn summary(self) -> Summary {
        Summary(self.bits() as u32)
    }
}

/// The low 32 bits of a [`Word`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Summary(u32);

impl Summary {
    pub(crate) const EMPTY: Summary = Summary(0);

    /// Whether the set has `kind`, or `None` if only the whole word can tell.
    #[inline]
    pub(crate) fn has(self, kind: Kind) -> Option<bool> {
        let shifted = self.0.checked_shr(BIT_OF_KIND[kind.index()].into())?;
        Some(shifted & 1 != 0)
    }

    #[inline]
    pub(crate) fn align(self) -> Option<Align> {
        Align::from_field(self.0 as u8 & FIELD_MASK as u8)
    }
}

/// The kinds that functions and calls commonly have, or are commonly asked about.
const COMMON_ON_FUNCTIONS: [Kind; 30] = [
    Kind::ALLOC_KIND,
    Kind::ALLOC_SIZE,
    Kind::ALWAYS_INLINE,
    Kind::BUILTIN,
    Kind::COLD,
    Kind::CONVERGENT,
    Kind::HOT,
    Kind::INLINE_HINT,
    Kind::MEMORY,
    Kind::MIN_SIZE,
    Kind::MUST_PROGRESS,
    Kind::NAKED,
    Kind::NO_BUILTIN,
    Kind::NO_CALLBACK,
    Kind::NO_FREE,
    Kind::NO_INLINE,
    Kind::NO_RECURSE,
    Kind::NO_RED_ZONE,
    Kind::NO_RETURN,
    Kind::NO_SYNC,
    Kind::NO_UNWIND,
    Kind::NON_LAZY_BIND,
    Kind::NULL_POINTER_IS_VALID,
    Kind::OPT_NONE,
    Kind::OPT_SIZE,
    Kind::SPECULATABLE,
    Kind::SSP,
    Kind::SSP_STRONG,
    Kind::UW_TABLE,
    Kind::WILL_RETURN,
];

/// What a list knows of its function's set: a bit for each of [`COMMON_ON_FUNCTIONS`], one for
/// "some other kind" and one for "some string". Few sets have another kind, so this answers nearly
/// every question that the whole word would, in a quarter of the room.
#[derive(Clone, Copy)]
pub(crate) struct FunctionSummary(u32);

const OTHER_KIND: u32 = 1 << COMMON_ON_FUNCTIONS.len();
const SOME_STRING: u32 = OTHER_KIND << 1;

const FUNCTION_BIT_OF_KIND: &[u32; Kind::COUNT] = &{
    let mut bits = [OTHER_KIND; Kind::COUNT];
    let mut bit = 0;
    while bit < COMMON_ON_FUNCTIONS.len() {
        bits[COMMON_ON_FUNCTIONS[bit].index()] = 1 << bit;
        bit += 1;
    }
    bits
};

/// The same, by the kind's bit in a [`Word`].
static FUNCTION_BIT_OF_BIT: [u32; u128::BITS as usize] = {
    let mut bits = [0; u128::BITS as usize];
    let mut row = 0;
    while row < Kind::COUNT {
        bits[BIT_OF_KIND[row] as usize] = FUNCTION_BIT_OF_KIND[row];
        row += 1;
    }
    bits
};

impl FunctionSummary {
    pub(crate) const EMPTY: FunctionSummary = FunctionSummary(0);

    pub(crate) fn new(word: Word, has_strings: bool) -> FunctionSummary {
        let strings = if has_strings { SOME_STRING } else { 0 };
        FunctionSummary(word.kind_bits().fold(strings, |all, bit| all | FUNCTION_BIT_OF_BIT[bit]))
    }

    /// Whether the set has `kind`, or `None` if only the whole word can tell.
    #[inline]
    pub(crate) fn has(self, kind: Kind) -> Option<bool> {
        let shared = self.0 & FUNCTION_BIT_OF_KIND[kind.index()];
        (shared & OTHER_KIND == 0).then_some(shared != 0)
    }

    #[inline]
    pub(crate) fn has_strings(self) -> bool {
        self.0 & SOME_STRING != 0
    }
}
