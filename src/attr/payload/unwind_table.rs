//! The value of `uwtable`.

use core::fmt;

/// The value of `uwtable`: how complete an unwind table to emit. The fuller one sorts higher.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnwindTable(u8);

impl UnwindTable {
    /// A table that is exact at calls: `uwtable(sync)`.
    pub const SYNC: UnwindTable = UnwindTable(1);
    /// A table that is exact at every instruction: plain `uwtable`.
    pub const ASYNC: UnwindTable = UnwindTable(2);

    pub(crate) const fn is_valid_int(int: u64) -> bool {
        int == UnwindTable::SYNC.to_int() || int == UnwindTable::ASYNC.to_int()
    }

    pub(crate) const fn from_int(int: u64) -> UnwindTable {
        UnwindTable(int as u8)
    }

    pub(crate) const fn to_int(self) -> u64 {
        self.0 as u64
    }
}

impl fmt::Display for UnwindTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == UnwindTable::SYNC { "sync" } else { "async" })
    }
}

super::debug_as_spelling!(UnwindTable);
