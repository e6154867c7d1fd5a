//! A set of one table's features.

use core::ops::{BitAnd, BitOr, Sub};

const WORDS: usize = 8;

/// A bit for each feature, by its number in a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FeatureSet([u64; WORDS]);

impl FeatureSet {
    pub(crate) const NONE: FeatureSet = FeatureSet([0; WORDS]);

    pub(super) fn only(number: usize) -> FeatureSet {
        let mut set = FeatureSet::NONE;
        set.0[number / 64] = 1 << (number % 64);
        set
    }

    pub(crate) fn is_empty(self) -> bool {
        self == FeatureSet::NONE
    }

    pub(super) fn has(self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 != 0
    }

    pub(super) fn numbers(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let without_lowest = |rest: &u64| Some(rest & rest.wrapping_sub(1));
            let rests = core::iter::successors(Some(word), without_lowest);
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| index * 64 + rest.trailing_zeros() as usize)
        })
    }

    fn zip(self, other: FeatureSet, combine: impl Fn(u64, u64) -> u64) -> FeatureSet {
        FeatureSet(core::array::from_fn(|index| combine(self.0[index], other.0[index])))
    }
}

impl BitOr for FeatureSet {
    type Output = FeatureSet;

    fn bitor(self, other: FeatureSet) -> FeatureSet {
        self.zip(other, |ours, theirs| ours | theirs)
    }
}

impl BitAnd for FeatureSet {
    type Output = FeatureSet;

    fn bitand(self, other: FeatureSet) -> FeatureSet {
        self.zip(other, |ours, theirs| ours & theirs)
    }
}

impl Sub for FeatureSet {
    type Output = FeatureSet;

    fn sub(self, other: FeatureSet) -> FeatureSet {
        self.zip(other, |ours, theirs| ours & !theirs)
    }
}
