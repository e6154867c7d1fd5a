//! The word itself.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;
use core::ops::{BitAnd, BitOr, BitXor};

use super::Flags;
use crate::{Align, Error};

/// The attributes of one place, as the LLVM of 2012 held them.
///
/// The operators work bitwise on the flags only. In `|` the right word's alignments win where it
/// has them; `&` and `^` keep the left word's. All three also take [`Flags`] on the right, so
/// `word & !flags` removes flags.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[must_use = "a word is a value: its methods return a new one"]
pub struct Attributes(u64);

/// Where the word keeps an alignment.
#[derive(Clone, Copy)]
struct Field {
    name: &'static str,
    shift: u32,
    largest: u64,
}

const ALIGN: Field = Field { name: "alignment", shift: 16, largest: 0b1_1111 };
const STACK_ALIGN: Field = Field { name: "stack alignment", shift: 26, largest: 0b111 };

impl Field {
    const fn mask(self) -> u64 {
        self.largest << self.shift
    }

    const fn get(self, word: Attributes) -> Option<Align> {
        Align::from_field((word.0 >> self.shift & self.largest) as u8)
    }

    fn set(self, word: Attributes, align: Option<Align>) -> Result<Attributes, Error> {
        let Some(align) = align else { return Ok(Attributes(word.0 & !self.mask())) };
        let value = u64::from(align.log2()) + 1;
        if value > self.largest {
            let (name, most) = (self.name, 1u64 << (self.largest - 1));
            return Err(Error::new(format!(
                "{name} {align} does not fit the classic word, which holds up to {most}"
            )));
        }
        Ok(Attributes(word.0 & !self.mask() | value << self.shift))
    }
}

impl Attributes {
    /// The word with no attribute.
    pub const NONE: Attributes = Attributes(0);

    /// Returns the word with these bits.
    ///
    /// # Errors
    /// Fails if a bit above 32 is set.
    pub fn from_bits(bits: u64) -> Result<Attributes, Error> {
        match bits & !(Flags::ALL.0 | ALIGN.mask() | STACK_ALIGN.mask()) {
            0 => Ok(Attributes(bits)),
            unknown => Err(Error::new(format!(
                "bit {} of the classic word {bits:#x} means nothing: expected bits 0 to 32",
                unknown.trailing_zeros()
            ))),
        }
    }

    /// Returns the raw bits.
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// Returns the flags, without the alignments.
    pub const fn flags(self) -> Flags {
        Flags(self.0 & Flags::ALL.0)
    }

    /// Returns the alignment.
    pub const fn alignment(self) -> Option<Align> {
        ALIGN.get(self)
    }

    /// Returns the stack alignment.
    pub const fn stack_alignment(self) -> Option<Align> {
        STACK_ALIGN.get(self)
    }

    /// Returns whether there is no attribute.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns whether there is at most one attribute. An alignment counts as one.
    pub const fn is_empty_or_single(self) -> bool {
        let alignments =
            self.alignment().is_some() as u32 + self.stack_alignment().is_some() as u32;
        self.flags().0.count_ones() + alignments <= 1
    }

    /// Returns whether every one of `flags` is set.
    pub const fn has(self, flags: Flags) -> bool {
        self.flags().contains(flags)
    }

    /// Returns whether the two share a flag, or an alignment of the same value.
    pub fn has_any(self, other: impl Into<Attributes>) -> bool {
        let other = other.into();
        let shares =
            |field: Field| field.get(self).is_some() && field.get(self) == field.get(other);
        !(self.flags() & other.flags()).is_empty() || shares(ALIGN) || shares(STACK_ALIGN)
    }

    /// Returns the word without the flags of `other`, and without each alignment that `other` has,
    /// whatever its value.
    pub fn without(self, other: impl Into<Attributes>) -> Attributes {
        let other = other.into();
        let fields = [ALIGN, STACK_ALIGN].into_iter().filter(|field| field.get(other).is_some());
        Attributes(self.0 & !fields.fold(other.0, |bits, field| bits | field.mask()))
    }

    /// Returns the word with its alignment replaced, or with `None` removed.
    ///
    /// # Errors
    /// Fails above 2^30 bytes.
    pub fn with_alignment(self, align: impl Into<Option<Align>>) -> Result<Attributes, Error> {
        ALIGN.set(self, align.into())
    }

    /// Returns the word with its stack alignment replaced, or with `None` removed.
    ///
    /// # Errors
    /// Fails above 64 bytes.
    pub fn with_stack_alignment(
        self,
        align: impl Into<Option<Align>>,
    ) -> Result<Attributes, Error> {
        STACK_ALIGN.set(self, align.into())
    }
}

impl From<Flags> for Attributes {
    fn from(flags: Flags) -> Attributes {
        Attributes(flags.0)
    }
}

impl<T: Into<Attributes>> BitOr<T> for Attributes {
    type Output = Attributes;

    fn bitor(self, other: T) -> Attributes {
        let other = other.into();
        Attributes(self.without(other).0 | other.0)
    }
}

impl<T: Into<Attributes>> BitAnd<T> for Attributes {
    type Output = Attributes;

    fn bitand(self, other: T) -> Attributes {
        self.without(!other.into().flags())
    }
}

impl<T: Into<Attributes>> BitXor<T> for Attributes {
    type Output = Attributes;

    fn bitxor(self, other: T) -> Attributes {
        Attributes(self.0 ^ other.into().flags().0)
    }
}

/// The spelling and order of 2012.
impl fmt::Display for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words: Vec<_> = self.flags().spellings().map(str::to_owned).collect();
        words.extend(self.stack_alignment().map(|align| format!("alignstack({align})")));
        words.extend(self.alignment().map(|align| format!("align {align}")));
        f.pad(&words.join(" "))
    }
}

impl fmt::Debug for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Attributes({self})")
    }
}
