//! The value of `initializes`.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;
use core::iter::Cloned;
use core::ops::Range;
use core::slice;

use super::spell::{Spell, display_as_spelling, spell};
use crate::Error;

/// The value of `initializes`: one or more ranges of byte offsets, ascending and apart.
///
/// ```
/// use irattr::ByteRanges;
///
/// let written = ByteRanges::covering([8..12, 0..4, 4..6]).unwrap();
/// assert_eq!(written, ByteRanges::new([0..6, 8..12])?);
/// assert!(written.contains(2..6));
/// assert!(!written.contains(4..10));
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ByteRanges(Box<[Range<i64>]>);

impl ByteRanges {
    /// Returns exactly these ranges.
    ///
    /// # Errors
    /// Fails if there is none, if one is empty, or unless each starts after the one before has
    /// ended, with a gap. [`covering`](Self::covering) puts any ranges in that form.
    pub fn new(ranges: impl IntoIterator<Item = Range<i64>>) -> Result<ByteRanges, Error> {
        let ranges: Box<[_]> = ranges.into_iter().collect();
        if ranges.is_empty() {
            return Err(Error::new("`initializes` needs at least one range, found none"));
        }
        if let Some(Range { start, end }) = ranges.iter().find(|range| range.is_empty()) {
            return Err(Error::new(format!(
                "range ({start}, {end}) is empty: expected its start below its end"
            )));
        }
        if let Some([before, after]) = ranges.windows(2).find(|pair| pair[1].start <= pair[0].end) {
            return Err(Error::new(format!(
                "range ({}, {}) must start above {}, where the one before it ends",
                after.start, after.end, before.end
            )));
        }
        Ok(ByteRanges(ranges))
    }

    /// Returns the bytes that any of `ranges` covers, or `None` if there are none.
    pub fn covering(ranges: impl IntoIterator<Item = Range<i64>>) -> Option<ByteRanges> {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        (!ranges.is_empty()).then(|| ByteRanges(ranges.into()))
    }

    /// Returns the ranges in ascending order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Range<i64>> + Clone {
        self.0.iter().cloned()
    }

    /// The ranges that end above `offset`.
    fn after(&self, offset: i64) -> &[Range<i64>] {
        &self.0[self.0.partition_point(|range| range.end <= offset)..]
    }

    /// Returns whether every byte of `bytes` is covered.
    pub fn contains(&self, bytes: Range<i64>) -> bool {
        let covers = |range: &Range<i64>| range.start <= bytes.start && bytes.end <= range.end;
        bytes.is_empty() || self.after(bytes.start).first().is_some_and(covers)
    }

    /// The bytes that either covers.
    pub(crate) fn union(&self, other: &ByteRanges) -> ByteRanges {
        ByteRanges::covering(self.iter().chain(other.iter())).unwrap_or_else(|| self.clone())
    }
}

impl Spell for ByteRanges {
    fn spell(&self, out: &mut impl fmt::Write) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(n, Range { start, end })| {
            spell!(out, if n == 0 { "(" } else { ", (" }, start, ", ", end, ")")
        })
    }
}

display_as_spelling!(ByteRanges);
super::debug_as_spelling!(ByteRanges);

impl<'a> IntoIterator for &'a ByteRanges {
    type Item = Range<i64>;
    type IntoIter = Cloned<slice::Iter<'a, Range<i64>>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().cloned()
    }
}

/// By their bounds, from the first on.
impl Ord for ByteRanges {
    fn cmp(&self, other: &ByteRanges) -> Ordering {
        let bounds = |range: &Range<i64>| (range.start, range.end);
        self.0.iter().map(bounds).cmp(other.0.iter().map(bounds))
    }
}

impl PartialOrd for ByteRanges {
    fn partial_cmp(&self, other: &ByteRanges) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
