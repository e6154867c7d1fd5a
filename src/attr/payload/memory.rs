//! The value of `memory`.

use core::fmt;

use super::spell::{Spell, display_as_spelling, spell};

/// What a function may do to some memory: nothing, read, write, or both.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Access(u8);

impl Access {
    /// Neither reads nor writes.
    pub const NONE: Access = Access(0);
    /// May read, never writes.
    pub const READ: Access = Access(1);
    /// May write, never reads.
    pub const WRITE: Access = Access(2);
    /// May read and write.
    pub const READ_WRITE: Access = Access(3);

    /// In the order of their bits.
    pub(crate) const NAMES: [(&str, Access); 4] = [
        ("none", Access::NONE),
        ("read", Access::READ),
        ("write", Access::WRITE),
        ("readwrite", Access::READ_WRITE),
    ];
}

super::bit_set!(Access);

impl Spell for Access {
    fn spell(&self, out: &mut impl fmt::Write) -> fmt::Result {
        out.write_str(Access::NAMES[usize::from(self.0)].0)
    }
}

display_as_spelling!(Access);

/// A part of memory for which a function's effects are stated apart. LLVM adds more over time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemoryLocation(u8);

impl MemoryLocation {
    /// Memory reached through pointer arguments: `argmem`.
    pub const ARG: MemoryLocation = MemoryLocation(0);
    /// Memory that the module cannot reach: `inaccessiblemem`.
    pub const INACCESSIBLE: MemoryLocation = MemoryLocation(1);
    /// The `errno` variable: `errnomem`.
    pub const ERRNO: MemoryLocation = MemoryLocation(2);
    /// All memory that no other location names. It shrinks when LLVM names more, so to allow an
    /// access nearly everywhere, start from [`MemoryEffects::new`] and take locations away.
    pub const OTHER: MemoryLocation = MemoryLocation(3);
    /// State that the target defines: `target_mem0`.
    pub const TARGET_0: MemoryLocation = MemoryLocation(4);
    /// State that the target defines: `target_mem1`.
    pub const TARGET_1: MemoryLocation = MemoryLocation(5);

    /// The locations that have a keyword, in print order.
    pub(crate) const NAMES: [(&str, MemoryLocation); 5] = [
        ("argmem", MemoryLocation::ARG),
        ("inaccessiblemem", MemoryLocation::INACCESSIBLE),
        ("errnomem", MemoryLocation::ERRNO),
        ("target_mem0", MemoryLocation::TARGET_0),
        ("target_mem1", MemoryLocation::TARGET_1),
    ];

    pub(crate) const TARGETS: [MemoryLocation; 2] =
        [MemoryLocation::TARGET_0, MemoryLocation::TARGET_1];
    /// The keyword for all of [`TARGETS`](Self::TARGETS) at once.
    pub(crate) const TARGETS_NAME: &str = "target_mem";

    const COUNT: u8 = MemoryLocation::NAMES.len() as u8 + 1;

    /// Returns every location.
    pub fn all() -> impl ExactSizeIterator<Item = MemoryLocation> + Clone {
        (0..MemoryLocation::COUNT).map(MemoryLocation)
    }

    const fn shift(self) -> u8 {
        2 * self.0
    }
}

/// The keyword, or `other` for the location that has none.
impl fmt::Display for MemoryLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = MemoryLocation::NAMES.iter().find(|(_, location)| location == self);
        f.write_str(named.map_or("other", |(name, _)| name))
    }
}

super::debug_as_spelling!(MemoryLocation);

/// The value of `memory`: an [`Access`] for each [`MemoryLocation`].
///
/// ```
/// use irattr::{Access, Attr, MemoryEffects, MemoryLocation};
///
/// let effects = MemoryEffects::new(Access::READ).with(MemoryLocation::ARG, Access::READ_WRITE);
/// assert_eq!(Attr::memory(effects).to_string(), "memory(read, argmem: readwrite)");
/// assert!(effects.may_write());
/// assert!(effects.contains(MemoryEffects::new(Access::READ)));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemoryEffects(u32);

// Two bits per location, lowest first.
impl MemoryEffects {
    /// No memory is read or written.
    pub const NONE: MemoryEffects = MemoryEffects(0);
    /// Any memory may be read and written, as when the attribute is absent.
    pub const ANY: MemoryEffects = MemoryEffects((1 << (2 * MemoryLocation::COUNT)) - 1);

    /// Returns the effects that allow `access` everywhere.
    pub const fn new(access: Access) -> MemoryEffects {
        MemoryEffects(MemoryEffects::ANY.0 / 0b11 * access.0 as u32)
    }

    /// Returns the effects that allow `access` at `location` and nothing elsewhere.
    pub const fn only(location: MemoryLocation, access: Access) -> MemoryEffects {
        MemoryEffects::NONE.with(location, access)
    }

    /// Returns a copy that allows exactly `access` at `location`.
    #[must_use]
    pub const fn with(self, location: MemoryLocation, access: Access) -> MemoryEffects {
        let shift = location.shift();
        MemoryEffects(self.0 & !(0b11 << shift) | (access.0 as u32) << shift)
    }

    /// Returns what is allowed at `location`.
    pub const fn access(self, location: MemoryLocation) -> Access {
        Access((self.0 >> location.shift() & 0b11) as u8)
    }

    /// Returns whether any memory may be read.
    pub const fn may_read(self) -> bool {
        self.0 & MemoryEffects::new(Access::READ).0 != 0
    }

    /// Returns whether any memory may be written.
    pub const fn may_write(self) -> bool {
        self.0 & MemoryEffects::new(Access::WRITE).0 != 0
    }

    pub(crate) const fn is_valid_int(int: u64) -> bool {
        int <= MemoryEffects::ANY.to_int()
    }

    pub(crate) const fn from_int(int: u64) -> MemoryEffects {
        MemoryEffects(int as u32)
    }

    pub(crate) const fn to_int(self) -> u64 {
        self.0 as u64
    }
}

super::bit_set!(MemoryEffects);

impl MemoryEffects {
    /// With `joins_targets`, both target locations are written as one where they agree.
    pub(crate) fn write(self, out: &mut impl fmt::Write, joins_targets: bool) -> fmt::Result {
        let default = self.access(MemoryLocation::OTHER);
        let mut separator = "";
        if default != Access::NONE || self == MemoryEffects::NONE {
            default.spell(out)?;
            separator = ", ";
        }
        let [first, second] = MemoryLocation::TARGETS;
        let is_joined = joins_targets && self.access(first) == self.access(second);
        for (name, location) in MemoryLocation::NAMES {
            let access = self.access(location);
            if access != default && !(is_joined && location == second) {
                let name = if is_joined && location == first {
                    MemoryLocation::TARGETS_NAME
                } else {
                    name
                };
                spell!(out, separator, name, ": ", access)?;
                separator = ", ";
            }
        }
        Ok(())
    }
}

impl Spell for MemoryEffects {
    fn spell(&self, out: &mut impl fmt::Write) -> fmt::Result {
        self.write(out, false)
    }
}

display_as_spelling!(MemoryEffects);
