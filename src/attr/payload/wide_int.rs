//! Just enough arithmetic on integers of any size for the bounds of a range.

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;

/// A signed integer in two's complement, low word first, in the fewest words that hold it (at
/// least one). A small value stays small however wide its type is.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct WideInt(Vec<u64>);

const fn sign_fill(word: u64) -> u64 {
    (word.cast_signed() >> 63).cast_unsigned()
}

impl WideInt {
    /// Decimal conversion is quadratic, so values are limited to this many significant bits.
    pub(crate) const MAX_BITS: u64 = 1 << 16;

    fn trimmed(mut words: Vec<u64>) -> WideInt {
        while let [.., below, top] = words[..]
            && top == sign_fill(below)
        {
            words.pop();
        }
        WideInt(words)
    }

    pub(crate) fn from_unsigned_words(words: &[u64]) -> WideInt {
        WideInt::trimmed([words, &[0]].concat())
    }

    /// Reads digits without sign or prefix. `None` if one is not a digit of `radix`, or once the
    /// value has outgrown [`MAX_BITS`](Self::MAX_BITS).
    pub(crate) fn from_digits(digits: &[u8], radix: u32) -> Option<WideInt> {
        let mut words = Vec::new();
        for chunk in digits.chunks(15) {
            let mut carry = u64::from_str_radix(str::from_utf8(chunk).ok()?, radix).ok()?;
            let scale = u128::from(radix).pow(chunk.len() as u32);
            for word in &mut words {
                let product = u128::from(*word) * scale + u128::from(carry);
                (*word, carry) = (product as u64, (product >> 64) as u64);
            }
            if carry != 0 {
                words.push(carry);
            }
            if words.len() as u64 * 64 > WideInt::MAX_BITS {
                return None;
            }
        }
        Some(WideInt::from_unsigned_words(&words))
    }

    fn fill(&self) -> u64 {
        self.0.last().map_or(0, |&top| sign_fill(top))
    }

    /// Word `at` of the value extended with its sign.
    fn word(&self, at: usize) -> u64 {
        self.0.get(at).copied().unwrap_or_else(|| self.fill())
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.fill() != 0
    }

    /// The fewest bits that hold the value as a signed number.
    pub(crate) fn signed_bits(&self) -> u64 {
        let top = self.word(self.0.len() - 1) ^ self.fill();
        64 * self.0.len() as u64 - u64::from(top.leading_zeros()) + 1
    }

    /// Whether `width` bits hold the value, as a signed or as an unsigned number.
    pub(crate) fn fits(&self, width: u32) -> bool {
        self.signed_bits() <= u64::from(width) + u64::from(!self.is_negative())
    }

    /// The low `width` bits, read as a signed number. `width` is at least 1.
    pub(crate) fn wrapped(mut self, width: u32) -> WideInt {
        let top = (width as usize - 1) / 64;
        self.0.truncate(top + 1);
        if let Some(word) = self.0.get_mut(top) {
            let spare = width.wrapping_neg() % 64;
            *word = ((*word << spare).cast_signed() >> spare).cast_unsigned();
        }
        WideInt::trimmed(self.0)
    }

    /// The low `width` bits, with zeros above them in the last word.
    pub(crate) fn to_unsigned_words(&self, width: u32) -> Vec<u64> {
        let mut words: Vec<_> = (0..width.div_ceil(64) as usize).map(|at| self.word(at)).collect();
        if let Some(top) = words.last_mut() {
            *top &= u64::MAX >> (width.wrapping_neg() % 64);
        }
        words
    }

    pub(crate) fn to_i128(&self) -> Option<i128> {
        let low_two = u128::from(self.word(1)) << 64 | u128::from(self.word(0));
        (self.0.len() <= 2).then_some(low_two.cast_signed())
    }

    pub(crate) fn minus(&self, other: &WideInt) -> WideInt {
        let mut borrow = 0;
        let difference = (0..=self.0.len().max(other.0.len())).map(|at| {
            let word = i128::from(self.word(at)) - i128::from(other.word(at)) - borrow;
            borrow = i128::from(word < 0);
            word as u64
        });
        WideInt::trimmed(difference.collect())
    }

    pub(crate) fn negated(&self) -> WideInt {
        WideInt::from(0).minus(self)
    }

    /// Compares two values of one width as unsigned numbers.
    pub(super) fn cmp_unsigned(&self, other: &WideInt) -> Ordering {
        let high_to_low = (0..=self.0.len().max(other.0.len())).rev();
        high_to_low.clone().map(|at| self.word(at)).cmp(high_to_low.map(|at| other.word(at)))
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }
}

impl From<i128> for WideInt {
    fn from(value: i128) -> WideInt {
        WideInt::trimmed(vec![value as u64, (value >> 64) as u64])
    }
}

impl fmt::Display for WideInt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const BASE: u128 = 10u128.pow(19);
        if self.is_negative() {
            return write!(f, "-{}", self.negated());
        }
        let mut rest = self.0.clone();
        let mut groups = Vec::new();
        while !rest.is_empty() {
            groups.push(rest.iter_mut().rev().fold(0, |remainder, word| {
                let dividend = remainder << 64 | u128::from(*word);
                *word = (dividend / BASE) as u64;
                dividend % BASE
            }));
            while rest.pop_if(|top| *top == 0).is_some() {}
        }
        write!(f, "{}", groups.pop().unwrap_or(0))?;
        groups.iter().rev().try_for_each(|group| write!(f, "{group:019}"))
    }
}
