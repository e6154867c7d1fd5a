//! The order of attributes and sets, which goes by their contents alone.

use core::cmp::Ordering;

use super::attribute::Repr;
use super::extra::Object;
use super::{Attr, Attrs, Kind, UnknownAttr};

/// An attribute, borrowed. The variants and their fields are in the order that counts.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortKey<'a> {
    Known(Kind, u64, Option<&'a Object>),
    Unknown(&'a UnknownAttr),
    String(&'a [u8], &'a [u8]),
}

impl Attr {
    fn sort_key(&self) -> SortKey<'_> {
        match &self.0 {
            Repr::Scalar(kind, int) => SortKey::Known(*kind, *int, None),
            Repr::Object(kind, object) => SortKey::Known(*kind, 0, Some(object)),
            Repr::Unknown(unknown) => SortKey::Unknown(unknown),
            Repr::String(pair) => SortKey::String(pair.key(), pair.value()),
        }
    }
}

impl Attrs {
    fn sort_keys(&self) -> impl Iterator<Item = SortKey<'_>> {
        let known = self
            .kinds()
            .map(|kind| SortKey::Known(kind, self.scalars.int(kind), self.object(kind)));
        let strings = self.strings().map(|(key, value)| SortKey::String(key, value));
        known.chain(self.unknown().map(SortKey::Unknown)).chain(strings)
    }
}

/// Attributes sort as a set prints them, and two of one kind or key by their values. The order is
/// the same in every process, and says nothing of which promises more.
impl Ord for Attr {
    fn cmp(&self, other: &Attr) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }
}

impl PartialOrd for Attr {
    fn partial_cmp(&self, other: &Attr) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Sets sort as the sequences of their attributes do.
impl Ord for Attrs {
    fn cmp(&self, other: &Attrs) -> Ordering {
        self.sort_keys().cmp(other.sort_keys())
    }
}

impl PartialOrd for Attrs {
    fn partial_cmp(&self, other: &Attrs) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
