//! The part of a set that owns memory: types, ranges, strings and unknown attributes.

use alloc::vec::Vec;

use super::strings::Strings;
use super::{ByteRanges, IntRange, Kind, Type, UnknownAttr};

/// The count that stands for "all of them" in [`Object::Bytes`]: the word without a size.
pub(crate) const ALL_BYTES: u64 = u64::MAX;

/// A payload that has no room beside the flag word.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Object {
    Type(Type),
    Range(IntRange),
    ByteRanges(ByteRanges),
    /// The size that a flag may have. Few sets have one, so it takes no room in the others. A set
    /// leaves [`ALL_BYTES`] out, and has just the flag.
    Bytes(u64),
}

impl Object {
    pub(super) fn as_type(&self) -> Option<&Type> {
        if let Object::Type(ty) = self { Some(ty) } else { None }
    }

    pub(super) fn as_range(&self) -> Option<&IntRange> {
        if let Object::Range(range) = self { Some(range) } else { None }
    }

    pub(super) fn as_byte_ranges(&self) -> Option<&ByteRanges> {
        if let Object::ByteRanges(ranges) = self { Some(ranges) } else { None }
    }

    pub(super) fn as_bytes(&self) -> Option<u64> {
        if let Object::Bytes(bytes) = self { Some(*bytes) } else { None }
    }

    fn heap_bytes(&self) -> usize {
        match self {
            Object::Type(ty) => ty.spelling().map_or(0, str::len),
            Object::Range(range) => range.heap_bytes(),
            Object::ByteRanges(ranges) => ranges.iter().len() * 2 * size_of::<i64>(),
            Object::Bytes(_) => 0,
        }
    }
}

/// Unknown attributes share the vector of objects, so that a set without any is no larger.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Entry {
    Known(Kind, Object),
    Unknown(UnknownAttr),
}

impl Entry {
    #[inline]
    fn known(&self) -> Option<(Kind, &Object)> {
        if let Entry::Known(kind, object) = self { Some((*kind, object)) } else { None }
    }

    fn unknown(&self) -> Option<&UnknownAttr> {
        if let Entry::Unknown(unknown) = self { Some(unknown) } else { None }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Extra {
    /// Objects sorted by kind, then unknown attributes sorted by name, without repeats.
    entries: Vec<Entry>,
    pub(super) strings: Strings,
}

pub(super) static NO_EXTRA: Extra = Extra { entries: Vec::new(), strings: Strings::new() };

impl Extra {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.strings.len() == 0
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.strings.clear();
    }

    #[inline]
    pub(super) fn objects(&self) -> impl Iterator<Item = (Kind, &Object)> + Clone {
        self.entries.iter().map_while(Entry::known)
    }

    pub(super) fn types_mut(&mut self) -> impl Iterator<Item = &mut Type> {
        self.entries.iter_mut().filter_map(|entry| match entry {
            Entry::Known(_, Object::Type(ty)) => Some(ty),
            _ => None,
        })
    }

    #[inline]
    pub(super) fn object(&self, kind: Kind) -> Option<&Object> {
        self.objects().find(|(held, _)| *held == kind).map(|(_, object)| object)
    }

    pub(super) fn insert_object(&mut self, kind: Kind, object: Object) {
        let at = self.objects().take_while(|(held, _)| *held < kind).count();
        match self.entries.get_mut(at) {
            Some(Entry::Known(held, old)) if *held == kind => *old = object,
            _ => self.entries.insert(at, Entry::Known(kind, object)),
        }
    }

    pub(super) fn remove_object(&mut self, kind: Kind) {
        let found = self.objects().position(|(held, _)| held == kind);
        if let Some(at) = found {
            self.entries.remove(at);
        }
    }

    #[inline]
    fn unknown_entries(&self) -> &[Entry] {
        &self.entries[self.objects().count()..]
    }

    #[inline]
    pub(super) fn unknown_count(&self) -> usize {
        self.unknown_entries().len()
    }

    #[inline]
    pub(super) fn unknown(&self) -> impl Iterator<Item = &UnknownAttr> + Clone {
        self.unknown_entries().iter().filter_map(Entry::unknown)
    }

    pub(super) fn unknown_at(&self, index: usize) -> Option<&UnknownAttr> {
        self.unknown_entries().get(index)?.unknown()
    }

    /// Where in `entries` the attribute named like `wanted` is, or would go.
    fn search_unknown(&self, wanted: &UnknownAttr) -> Result<usize, usize> {
        // Objects have no identity, which sorts them first.
        self.entries.binary_search_by_key(&Some(wanted.identity()), |entry| {
            entry.unknown().map(UnknownAttr::identity)
        })
    }

    pub(super) fn unknown_named_like(&self, wanted: &UnknownAttr) -> Option<&UnknownAttr> {
        self.entries[self.search_unknown(wanted).ok()?].unknown()
    }

    pub(super) fn insert_unknown(&mut self, unknown: UnknownAttr) {
        match self.search_unknown(&unknown) {
            Ok(at) => self.entries[at] = Entry::Unknown(unknown),
            Err(at) => self.entries.insert(at, Entry::Unknown(unknown)),
        }
    }

    /// Inserts many with one sort. Of two with one name the later wins.
    pub(super) fn insert_all_unknown(&mut self, mut all: Vec<UnknownAttr>) {
        all.splice(..0, self.unknown().cloned());
        // The sort is stable and `dedup_by` keeps the first of a run, so the latest must be first.
        all.reverse();
        all.sort_by(|a, b| a.identity().cmp(b.identity()));
        all.dedup_by(|a, b| a.is_named_like(b));
        self.entries.truncate(self.objects().count());
        self.entries.extend(all.into_iter().map(Entry::Unknown));
    }

    pub(super) fn retain_unknown(&mut self, mut keep: impl FnMut(&UnknownAttr) -> bool) {
        self.entries.retain(|entry| entry.unknown().is_none_or(&mut keep));
    }

    pub(crate) fn with_string(&self, key: &[u8], value: &[u8]) -> Extra {
        Extra { entries: self.entries.clone(), strings: self.strings.with(key, value) }
    }

    /// Whether this is what [`with_string`](Self::with_string) would make of `old`.
    pub(crate) fn is_with_string(&self, old: &Extra, key: &[u8], value: &[u8]) -> bool {
        self.entries == old.entries && self.strings.is_with(&old.strings, key, value)
    }

    /// The bytes of text and numbers, which is what copying or printing costs.
    pub(crate) fn content_bytes(&self) -> usize {
        let entries = self.entries.iter().map(|entry| match entry {
            Entry::Known(_, object) => object.heap_bytes(),
            Entry::Unknown(unknown) => unknown.heap_bytes(),
        });
        entries.sum::<usize>() + self.strings.heap_bytes()
    }

    /// The bytes that a boxed copy would hold.
    pub(crate) fn heap_bytes(&self) -> usize {
        size_of::<Extra>() + size_of_val(self.entries.as_slice()) + self.content_bytes()
    }
}
