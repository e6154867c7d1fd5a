//! The part of a set that owns memory: types, ranges and strings.

use super::strings::Strings;
use super::{ByteRanges, IntRange, Kind, Type};

/// A payload that is more than an integer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Object {
    Type(Type),
    Range(IntRange),
    ByteRanges(ByteRanges),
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

    fn heap_bytes(&self) -> usize {
        match self {
            Object::Type(ty) => ty.spelling().map_or(0, str::len),
            Object::Range(range) => range.heap_bytes(),
            Object::ByteRanges(ranges) => ranges.iter().len() * 2 * size_of::<i64>(),
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Extra {
    /// Sorted by kind, without repeats.
    pub(super) objects: Vec<(Kind, Object)>,
    pub(super) strings: Strings,
}

pub(super) static NO_EXTRA: Extra = Extra { objects: Vec::new(), strings: Strings::new() };

impl Extra {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.strings.len() == 0
    }

    #[inline]
    pub(super) fn object(&self, kind: Kind) -> Option<&Object> {
        self.objects.iter().find(|(held, _)| *held == kind).map(|(_, object)| object)
    }

    pub(super) fn insert_object(&mut self, kind: Kind, object: Object) {
        match self.objects.binary_search_by_key(&kind, |(held, _)| *held) {
            Ok(at) => self.objects[at].1 = object,
            Err(at) => self.objects.insert(at, (kind, object)),
        }
    }

    pub(crate) fn with_string(&self, key: &[u8], value: &[u8]) -> Extra {
        Extra { objects: self.objects.clone(), strings: self.strings.with(key, value) }
    }

    /// The bytes of text and numbers, which is what copying or printing costs.
    pub(crate) fn content_bytes(&self) -> usize {
        let objects = self.objects.iter().map(|(_, object)| object.heap_bytes());
        objects.sum::<usize>() + self.strings.heap_bytes()
    }

    /// The bytes that a boxed copy would hold.
    pub(crate) fn heap_bytes(&self) -> usize {
        size_of::<Extra>() + size_of_val(self.objects.as_slice()) + self.content_bytes()
    }
}
