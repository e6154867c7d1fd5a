//! What allocator functions do, and how much they allocate.

use alloc::format;
use core::fmt;

use crate::Error;

/// The value of `allockind`: what an allocator function does.
///
/// Any combination can be held; [`rules`](crate::rules) reports the contradictory ones.
///
/// ```
/// use irattr::{AllocKind, Attr};
///
/// let calloc = AllocKind::ALLOC | AllocKind::ZEROED;
/// assert_eq!(Attr::alloc_kind(calloc).to_string(), r#"allockind("alloc,zeroed")"#);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AllocKind(u8);

impl AllocKind {
    /// Returns a new block of memory, or null.
    pub const ALLOC: AllocKind = AllocKind(1);
    /// Moves a block's contents to a block of another size.
    pub const REALLOC: AllocKind = AllocKind(1 << 1);
    /// Frees a block.
    pub const FREE: AllocKind = AllocKind(1 << 2);
    /// New memory is uninitialised.
    pub const UNINITIALIZED: AllocKind = AllocKind(1 << 3);
    /// New memory is zeroed.
    pub const ZEROED: AllocKind = AllocKind(1 << 4);
    /// New memory is aligned as the `allocalign` argument says.
    pub const ALIGNED: AllocKind = AllocKind(1 << 5);

    pub(crate) const NAMES: [(&str, AllocKind); 6] = [
        ("alloc", AllocKind::ALLOC),
        ("realloc", AllocKind::REALLOC),
        ("free", AllocKind::FREE),
        ("uninitialized", AllocKind::UNINITIALIZED),
        ("zeroed", AllocKind::ZEROED),
        ("aligned", AllocKind::ALIGNED),
    ];

    /// Returns whether all that is in `other` is also in this.
    pub const fn contains(self, other: AllocKind) -> bool {
        self.0 & other.0 == other.0
    }

    /// No word at all has no spelling that reads back, so it is not a value.
    pub(crate) const fn is_valid_int(int: u64) -> bool {
        int != 0 && int >> AllocKind::NAMES.len() == 0
    }

    pub(crate) const fn from_int(int: u64) -> AllocKind {
        AllocKind(int as u8)
    }

    pub(crate) const fn to_int(self) -> u64 {
        self.0 as u64
    }
}

impl core::ops::BitOr for AllocKind {
    type Output = AllocKind;

    fn bitor(self, other: AllocKind) -> AllocKind {
        AllocKind(self.0 | other.0)
    }
}

impl fmt::Display for AllocKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = AllocKind::NAMES.map(|(name, kind)| (name, kind.to_int()));
        super::spell::write_names(f, self.to_int(), names, ",")
    }
}

super::debug_as_spelling!(AllocKind);

/// The value of `allocsize`: the parameter that gives a size in bytes, and optionally another
/// that multiplies it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AllocSize {
    size: u32,
    count: u32,
}

const NO_COUNT: u32 = u32::MAX;

impl AllocSize {
    /// Returns `allocsize(size_param, count_param)`, with parameters counted from 0.
    ///
    /// # Errors
    /// Fails if both are the same parameter, or if `count_param` is `u32::MAX`, which LLVM takes
    /// for none.
    pub fn new(size_param: u32, count_param: Option<u32>) -> Result<AllocSize, Error> {
        match count_param {
            Some(NO_COUNT) => Err(Error::new(format!(
                "the count parameter of `allocsize` must be below {NO_COUNT}"
            ))),
            Some(count) if count == size_param => Err(Error::new(format!(
                "`allocsize` names parameter {count} twice: expected two different ones"
            ))),
            _ => Ok(AllocSize { size: size_param, count: count_param.unwrap_or(NO_COUNT) }),
        }
    }

    /// Returns the parameter that holds the size of the allocation, or of one element.
    pub const fn size_param(self) -> u32 {
        self.size
    }

    /// Returns the parameter that holds the number of elements.
    pub const fn count_param(self) -> Option<u32> {
        if self.count == NO_COUNT { None } else { Some(self.count) }
    }

    pub(crate) fn is_valid_int(int: u64) -> bool {
        let read = AllocSize::from_int(int);
        read.count_param() != Some(read.size)
    }

    pub(crate) const fn from_int(int: u64) -> AllocSize {
        AllocSize { size: (int >> 32) as u32, count: int as u32 }
    }

    pub(crate) const fn to_int(self) -> u64 {
        (self.size as u64) << 32 | self.count as u64
    }
}

impl fmt::Display for AllocSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.size)?;
        self.count_param().map_or(Ok(()), |count| write!(f, ",{count}"))
    }
}

super::debug_as_spelling!(AllocSize);
