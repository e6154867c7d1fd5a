//! The value of `range`.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;

use super::WideInt;
use super::int_span::Span;
use super::spell::{Spell, display_as_spelling, spell};
use crate::{Error, ErrorKind};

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
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IntRange {
    width: u32,
    bounds: Bounds,
}

/// Lower and upper, read as signed. `Wide` only when one does not fit `Narrow`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
                    Error::of(
                        ErrorKind::Limit,
                        format!("the {which} bound is over the limit of {limit} bits"),
                    )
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

    fn narrow(&self) -> Option<Span<i128>> {
        let Bounds::Narrow([lower, upper]) = self.bounds else { return None };
        Some(Span { width: self.width, lower: lower.into(), upper: upper.into() })
    }

    fn wide(&self) -> Span<WideInt> {
        let [lower, upper] = self.bounds();
        Span { width: self.width, lower, upper }
    }

    /// `span` must have the bounds of narrow ranges.
    fn from_narrow(span: Span<i128>) -> IntRange {
        IntRange {
            width: span.width,
            bounds: Bounds::Narrow([span.lower as i64, span.upper as i64]),
        }
    }

    fn from_wide(span: Span<WideInt>) -> IntRange {
        IntRange::from_checked(span.width, span.lower, span.upper)
    }

    fn check_same_width(&self, other: &IntRange) -> Result<(), Error> {
        let (ours, theirs) = (self.width, other.width);
        if ours != theirs {
            return Err(Error::new(format!("ranges of i{ours} and i{theirs} cannot be combined")));
        }
        Ok(())
    }

    /// Returns whether `value`, given signed or unsigned, is in the range.
    pub fn contains(&self, value: i128) -> bool {
        let value = WideInt::from(value);
        value.fits(self.width) && self.wide().contains(&value)
    }

    /// Returns whether `other` has the same width and all its integers are in this range.
    pub fn contains_range(&self, other: &IntRange) -> bool {
        self.width == other.width
            && match self.narrow().zip(other.narrow()) {
                Some((ours, theirs)) => ours.contains_span(&theirs),
                None => self.wide().contains_span(&other.wide()),
            }
    }

    /// Whether it has fewer integers than `other`, which has the same width.
    pub(crate) fn is_smaller_than(&self, other: &IntRange) -> bool {
        let order = match self.narrow().zip(other.narrow()) {
            Some((ours, theirs)) => ours.cmp_size(&theirs),
            None => self.wide().cmp_size(&other.wide()),
        };
        order.is_lt()
    }

    /// Returns the smallest range that contains both, or `None` if only the full range does.
    /// Of two equally small ones it picks the one that LLVM picks.
    ///
    /// # Errors
    /// Fails if the widths differ.
    pub fn cover(&self, other: &IntRange) -> Result<Option<IntRange>, Error> {
        self.check_same_width(other)?;
        Ok(match self.narrow().zip(other.narrow()) {
            Some((ours, theirs)) => ours.cover(&theirs).map(IntRange::from_narrow),
            None => self.wide().cover(&other.wide()).map(IntRange::from_wide),
        })
    }

    /// Returns the smallest range that contains every integer that is in both. It may be empty.
    ///
    /// Two ranges that overlap at both ends share two separate pieces, which no range states
    /// exactly. The result is then the smaller range, and of two equally small ones LLVM's pick.
    ///
    /// # Errors
    /// Fails if the widths differ.
    ///
    /// ```
    /// # use irattr::IntRange;
    /// let range = |lower, upper| IntRange::new(8, lower, upper);
    /// assert_eq!(range(1, 9)?.intersection(&range(4, 20)?)?, range(4, 9)?);
    /// assert_eq!(range(1, 9)?.intersection(&range(7, 3)?)?, range(1, 9)?); // 1, 2, 7 and 8.
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn intersection(&self, other: &IntRange) -> Result<IntRange, Error> {
        self.check_same_width(other)?;
        let common = match self.narrow().zip(other.narrow()) {
            Some((ours, theirs)) => ours.intersection(&theirs).map(IntRange::from_narrow),
            None => self.wide().intersection(&other.wide()).map(IntRange::from_wide),
        };
        Ok(common.unwrap_or(IntRange { width: self.width, bounds: Bounds::Narrow([0, 0]) }))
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
