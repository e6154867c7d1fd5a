//! Intervals on the circle of the integers of one width: the arithmetic behind a range.
//!
//! It is written once for two sorts of bound, so that ranges whose bounds fit 64 bits, which is
//! nearly all of them, are compared and combined without allocating.

use core::cmp::Ordering;

use super::WideInt;

/// A bound, read as signed.
pub(super) trait Bound: Clone + PartialEq {
    /// The steps upward to `to`, wrapping around at `width` bits. Good only for comparing.
    fn steps_to(&self, to: &Self, width: u32) -> Self;
    fn cmp_unsigned(&self, other: &Self) -> Ordering;
}

/// For values that fit an `i64`. Past 128 bits a step around the circle comes out too short, but
/// still longer than any other and in the right order.
impl Bound for i128 {
    fn steps_to(&self, to: &i128, width: u32) -> i128 {
        (to - self) & (u128::MAX >> u128::BITS.saturating_sub(width)).cast_signed()
    }

    fn cmp_unsigned(&self, other: &i128) -> Ordering {
        self.cast_unsigned().cmp(&other.cast_unsigned())
    }
}

impl Bound for WideInt {
    fn steps_to(&self, to: &WideInt, width: u32) -> WideInt {
        to.minus(self).wrapped(width)
    }

    fn cmp_unsigned(&self, other: &WideInt) -> Ordering {
        WideInt::cmp_unsigned(self, other)
    }
}

/// From `lower` up to but not including `upper`. It is empty if they are equal.
#[derive(Clone)]
pub(super) struct Span<B> {
    pub(super) width: u32,
    pub(super) lower: B,
    pub(super) upper: B,
}

impl<B: Bound> Span<B> {
    fn between(from: &Span<B>, to: &Span<B>) -> Span<B> {
        Span { width: from.width, lower: from.lower.clone(), upper: to.upper.clone() }
    }

    fn offset(&self, value: &B) -> B {
        self.lower.steps_to(value, self.width)
    }

    fn size(&self) -> B {
        self.offset(&self.upper)
    }

    pub(super) fn contains(&self, value: &B) -> bool {
        self.offset(value).cmp_unsigned(&self.size()).is_lt()
    }

    pub(super) fn contains_span(&self, other: &Span<B>) -> bool {
        let (start, end) = (self.offset(&other.lower), self.offset(&other.upper));
        let inside = start.cmp_unsigned(&end).is_lt() && end.cmp_unsigned(&self.size()).is_le();
        other.lower == other.upper || inside
    }

    pub(super) fn cmp_size(&self, other: &Span<B>) -> Ordering {
        self.size().cmp_unsigned(&other.size())
    }

    fn wraps(&self) -> bool {
        self.lower.cmp_unsigned(&self.upper).is_gt()
    }

    /// The smallest span that contains both, unless only the whole circle does.
    pub(super) fn cover(&self, other: &Span<B>) -> Option<Span<B>> {
        // A tie goes to the cover that ends where `first` ends.
        let (first, second) = if other.wraps() { (other, self) } else { (self, other) };
        let candidates = [(second, first), (first, second), (first, first), (second, second)];
        let candidates = candidates.into_iter().map(|(from, to)| Span::between(from, to));
        candidates
            .filter(|cover| cover.contains_span(self) && cover.contains_span(other))
            .min_by(Span::cmp_size)
    }

    /// The smallest span that contains all that both do, unless they are apart.
    pub(super) fn intersection(&self, other: &Span<B>) -> Option<Span<B>> {
        match (other.contains(&self.lower), self.contains(&other.lower)) {
            _ if other.contains_span(self) => Some(self.clone()),
            _ if self.contains_span(other) => Some(other.clone()),
            (false, false) => None,
            (true, false) => Some(Span::between(self, other)),
            (false, true) => Some(Span::between(other, self)),
            // They overlap at both ends, and each is a smallest cover of the two pieces.
            (true, true) => Some(match self.cmp_size(other) {
                Ordering::Less => self.clone(),
                Ordering::Equal if other.wraps() && !self.wraps() => self.clone(),
                _ => other.clone(),
            }),
        }
    }
}
