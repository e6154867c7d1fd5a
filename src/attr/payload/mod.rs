//! The values that attributes hold. `Display` gives what stands between the parentheses.
//!
//! `to_int` and `from_int` use the integer that the newest LLVM holds in memory.

mod align;
mod alloc;
mod byte_ranges;
mod captures;
mod denormal;
mod fp_class;
mod int_range;
mod int_span;
mod memory;
pub(super) mod spell;
mod ty;
mod unwind_table;
mod vscale_range;
mod wide_int;

pub use align::Align;
pub use alloc::{AllocKind, AllocSize};
pub use byte_ranges::ByteRanges;
pub use captures::{CaptureParts, Captures};
pub use denormal::{DenormalFpEnv, DenormalMode, DenormalModes};
pub use fp_class::FpClass;
pub use int_range::IntRange;
pub use memory::{Access, MemoryEffects, MemoryLocation};
pub use ty::Type;
pub use unwind_table::UnwindTable;
pub use vscale_range::VScaleRange;
pub(crate) use wide_int::WideInt;

/// Gives a newtype over bits its set operations.
macro_rules! bit_set {
    ($name:ident) => {
        impl $name {
            /// `|`, for constants.
            pub(crate) const fn union(self, other: $name) -> $name {
                $name(self.0 | other.0)
            }

            /// Returns whether all that is in `other` is also in this.
            pub const fn contains(self, other: $name) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl core::ops::BitOr for $name {
            type Output = $name;

            fn bitor(self, other: $name) -> $name {
                self.union(other)
            }
        }

        impl core::ops::BitAnd for $name {
            type Output = $name;

            fn bitand(self, other: $name) -> $name {
                $name(self.0 & other.0)
            }
        }

        impl core::ops::BitOrAssign for $name {
            fn bitor_assign(&mut self, other: $name) {
                *self = self.union(other);
            }
        }

        impl core::ops::BitAndAssign for $name {
            fn bitand_assign(&mut self, other: $name) {
                *self = *self & other;
            }
        }

        super::debug_as_spelling!($name);
    };
}
use bit_set;

/// Shows `Name(spelling)`, which keeps private bits out of `Debug`.
macro_rules! debug_as_spelling {
    ($name:ident) => {
        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }
    };
}
use debug_as_spelling;
