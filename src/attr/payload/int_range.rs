//! The value of `range`.

use std::fmt;

use super::WideInt;
use super::spell::{Spell, display_as_spelling, spell};
use crate::Error;

/// The value of `range`: integers of one bit width, from a lower bound up to but not including an
/// upper one, wrapping around if need be.
///
/// `0, 0` is the empty range. The full range says nothing and cannot be made.
///
/// ```
/// use irattr::IntRange;
///
/// let wrapping = IntRange::new(8, 250, 4)?;
/// assert_eq!(wrapping.to_string(), "i8 -6, 4");
/// assert!(wrapping.contains(255) && wrapping.contains(-1) && !wrapping.contains(4));
///
/// let cover = IntRange::new(8, 1, 4)?.cover(&IntRange::new(8, 2, 9)?)?;
/// assert_eq!(cover, Some(IntRange::new(8, 1, 9)?));
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IntRange {
    width: u32,
    bounds: Bounds,
}

/// Lower and upper, read as signed. `Wide` only when one does not fit `Narrow`.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Bounds {
    Narrow([i64; 2]),
    Wide(Box<[WideInt; 2]>),
}

impl IntRange {
    /// The widest integer type of LLVM.
    pub(crate) const MAX_WIDTH: u32 = 1 << 23;

    /// Returns the range `lower..upper` of integers of `width` bits. A bound may be given signed
    /// or unsigned: for 8 bits, 255 and -1 are the same.
    ///
    /// # Errors
    /// Fails unless `width` is from 1 to 2^23, both bounds fit it, and they differ or are both 0.
    #[inline]
    pub fn new(width: u32, lower: i128, upper: i128) -> Result<IntRange, Error> {
        // The usual widths need no wide arithmetic, and so no allocation.
        if let 1..=64 = width {
            let spare = 64 - width;
            let fits = |bound: &i128| (-1 << (width - 1)..1 << width).contains(bound);
            let bounds = [lower, upper].map(|bound| (bound as i64) << spare >> spare);
            if fits(&lower) && fits(&upper) && bounds[0] != bounds[1] {
                return Ok(IntRange { width, bounds: Bounds::Narrow(bounds) });
            }
        }
        IntRange::from_bounds(width, lower.into(), upper.into())
    }

    /// Like [`new`](Self::new), for unsigned bounds given as 64-bit words, low word first.
    ///
    /// # Errors
    /// Fails as `new` does, and for a bound that needs over 65,536 bits as a signed number.
    pub fn from_words(width: u32, lower: &[u64], upper: &[u64]) -> Result<IntRange, Error> {
        let [lower, upper] = [lower, upper].map(WideInt::from_unsigned_words);
        IntRange::from_bounds(width, lower, upper)
    }

    pub(crate) fn from_bounds(
        width: u32,
        lower: WideInt,
        upper: WideInt,
    ) -> Result<IntRange, Error> {
        if !(1..=IntRange::MAX_WIDTH).contains(&width) {
            return Err(Error::new(format!("integer width {width} is not from 1 to 2^23")));
        }
        let check = |bound: WideInt, which: &str| {
            if !bound.fits(width) {
                return Err(Error::new(format!("the {which} bound does not fit in i{width}")));
            }
            Some(bound.wrapped(width))
                .filter(|bound| bound.signed_bits() <= WideInt::MAX_BITS)
                .ok_or_else(|| {
                    let limit = WideInt::MAX_BITS;
                    Error::new(format!("the {which} bound is over the limit of {limit} bits"))
                })
        };
        let (lower, upper) = (check(lower, "lower")?, check(upper, "upper")?);
        if lower == upper && lower != WideInt::from(0) {
            return Err(Error::new(
                "the bounds of a range must differ, except in the empty range `0, 0`",
            ));
        }
        Ok(IntRange::from_checked(width, lower, upper))
    }

    fn from_checked(width: u32, lower: WideInt, upper: WideInt) -> IntRange {
        let narrow = |bound: &WideInt| i64::try_from(bound.to_i128()?).ok();
        let bounds = match (narrow(&lower), narrow(&upper)) {
            (Some(lower), Some(upper)) => Bounds::Narrow([lower, upper]),
            _ => Bounds::Wide(Box::new([lower, upper])),
        };
        IntRange { width, bounds }
    }

    fn bounds(&self) -> [WideInt; 2] {
        match &self.bounds {
            Bounds::Narrow(bounds) => bounds.map(|bound| i128::from(bound).into()),
            Bounds::Wide(bounds) => (**bounds).clone(),
        }
    }

    /// Returns the width of the integers in bits.
    pub const fn width(&self) -> u32 {
        self.width
    }

    /// Returns the lower and upper bound as LLVM prints them, signed, if both fit an `i128`.
    pub fn signed_bounds(&self) -> Option<(i128, i128)> {
        let [lower, upper] = self.bounds();
        lower.to_i128().zip(upper.to_i128())
    }

    /// Returns the lower and upper bound, unsigned, as `width / 64` words rounded up, low word
    /// first: the form that `LLVMCreateConstantRangeAttribute` takes.
    pub fn to_words(&self) -> (Vec<u64>, Vec<u64>) {
        self.bounds().map(|bound| bound.to_unsigned_words(self.width)).into()
    }

    /// Returns whether no integer is in the range.
    pub fn is_empty(&self) -> bool {
        self.bounds == Bounds::Narrow([0, 0])
    }

    /// The steps upward from `from` to `to`, wrapping around.
    fn distance(&self, from: &WideInt, to: &WideInt) -> WideInt {
        to.minus(from).wrapped(self.width)
    }

    fn size(&self) -> WideInt {
        let [lower, upper] = self.bounds();
        self.distance(&lower, &upper)
    }

    /// Returns whether `value`, given signed or unsigned, is in the range.
    pub fn contains(&self, value: i128) -> bool {
        let ([lower, _], value) = (self.bounds(), WideInt::from(value));
        value.fits(self.width) && self.distance(&lower, &value).cmp_unsigned(&self.size()).is_lt()
    }

    /// Returns whether `other` has the same width and all its integers are in this range.
    pub fn contains_range(&self, other: &IntRange) -> bool {
        let [lower, _] = self.bounds();
        let [start, end] = other.bounds().map(|bound| self.distance(&lower, &bound));
        let inside = start.cmp_unsigned(&end).is_lt() && end.cmp_unsigned(&self.size()).is_le();
        self.width == other.width && (other.is_empty() || inside)
    }

    /// Returns the smallest range that contains both, or `None` if only the full range does.
    /// Of two equally small ones it picks the one that LLVM picks.
    ///
    /// # Errors
    /// Fails if the widths differ.
    pub fn cover(&self, other: &IntRange) -> Result<Option<IntRange>, Error> {
        if self.width != other.width {
            let (ours, theirs) = (self.width, other.width);
            return Err(Error::new(format!("ranges of i{ours} and i{theirs} cannot be combined")));
        }
        let wraps = |range: &IntRange| {
            let [lower, upper] = range.bounds();
            lower.cmp_unsigned(&upper).is_gt()
        };
        // A tie goes to the cover that ends where `first` ends.
        let (first, second) = if wraps(other) { (other, self) } else { (self, other) };
        let candidates = [(second, first), (first, second), (first, first), (second, second)];
        let candidates = candidates.into_iter().map(|(from, to)| {
            let ([lower, _], [_, upper]) = (from.bounds(), to.bounds());
            IntRange::from_checked(self.width, lower, upper)
        });
        Ok(candidates
            .filter(|cover| cover.contains_range(self) && cover.contains_range(other))
            .min_by(|a, b| a.size().cmp_unsigned(&b.size())))
    }

    pub(in crate::attr) fn heap_bytes(&self) -> usize {
        match &self.bounds {
            Bounds::Narrow(_) => 0,
            Bounds::Wide(bounds) => bounds.iter().map(|b| size_of_val(b) + b.heap_bytes()).sum(),
        }
    }
}

impl Spell for IntRange {
    fn spell(&self, out: &mut impl fmt::Write) -> fmt::Result {
        match &self.bounds {
            Bounds::Narrow([lower, upper]) => {
                spell!(out, "i", u64::from(self.width), " ", lower, ", ", upper)
            }
            Bounds::Wide(bounds) => write!(out, "i{} {}, {}", self.width, bounds[0], bounds[1]),
        }
    }
}

display_as_spelling!(IntRange);
super::debug_as_spelling!(IntRange);
