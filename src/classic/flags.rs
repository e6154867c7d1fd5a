//! The one-bit attributes of the classic word.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{BitAnd, BitOr, BitXor, Not};

use crate::{Kind, ValueType};

/// Any of the 25 one-bit attributes of the classic word.
///
/// An alignment is not a flag, so it can be neither added as one nor inverted by `!`. To ask about
/// flags, or for their bits, make an [`Attributes`](super::Attributes) of them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags(pub(super) u64);

macro_rules! flags {
    ($($name:ident $spelling:literal $bit:literal $kind:ident;)+) => {
        impl Flags {
            $(
                #[doc = concat!("`", $spelling, "`: bit ", $bit, ".")]
                pub const $name: Flags = Flags(1 << $bit);
            )+

            /// Every flag.
            pub const ALL: Flags = Flags($(1 << $bit)|+);
        }

        /// Each flag in print order, with its spelling and the kind that it is today.
        pub(super) const FLAGS: &[(Flags, &str, Kind)] = &[$((Flags::$name, $spelling, Kind::$kind)),+];
    };
}

flags! {
    ZERO_EXT          "zeroext"          0  ZERO_EXT;
    SIGN_EXT          "signext"          1  SIGN_EXT;
    NO_RETURN         "noreturn"         2  NO_RETURN;
    NO_UNWIND         "nounwind"         5  NO_UNWIND;
    UW_TABLE          "uwtable"         30  UW_TABLE;
    RETURNS_TWICE     "returns_twice"   29  RETURNS_TWICE;
    IN_REG            "inreg"            3  IN_REG;
    NO_ALIAS          "noalias"          6  NO_ALIAS;
    NO_CAPTURE        "nocapture"       21  CAPTURES;
    SRET              "sret"             4  SRET;
    BY_VAL            "byval"            7  BY_VAL;
    NEST              "nest"             8  NEST;
    READ_NONE         "readnone"         9  READ_NONE;
    READ_ONLY         "readonly"        10  READ_ONLY;
    OPT_SIZE          "optsize"         13  OPT_SIZE;
    NO_INLINE         "noinline"        11  NO_INLINE;
    INLINE_HINT       "inlinehint"      25  INLINE_HINT;
    ALWAYS_INLINE     "alwaysinline"    12  ALWAYS_INLINE;
    SSP               "ssp"             14  SSP;
    SSP_REQ           "sspreq"          15  SSP_REQ;
    NO_RED_ZONE       "noredzone"       22  NO_RED_ZONE;
    NO_IMPLICIT_FLOAT "noimplicitfloat" 23  NO_IMPLICIT_FLOAT;
    NAKED             "naked"           24  NAKED;
    NON_LAZY_BIND     "nonlazybind"     31  NON_LAZY_BIND;
    ADDRESS_SAFETY    "address_safety"  32  SANITIZE_ADDRESS;
}

impl Flags {
    /// No flag.
    pub const NONE: Flags = Flags(0);

    pub(super) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) const fn contains(self, other: Flags) -> bool {
        self.0 & other.0 == other.0
    }

    /// Returns the flags that the LLVM of 2012 did not allow on a value of type `ty`.
    pub fn unfit_for(ty: ValueType) -> Flags {
        let typed = Flags::SIGN_EXT
            | Flags::ZERO_EXT
            | Flags::BY_VAL
            | Flags::NEST
            | Flags::NO_ALIAS
            | Flags::NO_CAPTURE
            | Flags::SRET;
        let unfit = FLAGS.iter().filter(|(_, _, kind)| !ty.is(kind.row().fits));
        unfit.fold(Flags::NONE, |all, (flag, ..)| all | *flag) & typed
    }

    pub(super) fn spellings(self) -> impl Iterator<Item = &'static str> {
        FLAGS
            .iter()
            .filter(move |(flag, ..)| self.contains(*flag))
            .map(|(_, spelling, _)| *spelling)
    }
}

impl BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl BitAnd for Flags {
    type Output = Flags;

    fn bitand(self, other: Flags) -> Flags {
        Flags(self.0 & other.0)
    }
}

impl BitXor for Flags {
    type Output = Flags;

    fn bitxor(self, other: Flags) -> Flags {
        Flags(self.0 ^ other.0)
    }
}

impl Not for Flags {
    type Output = Flags;

    fn not(self) -> Flags {
        self ^ Flags::ALL
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Vec::from_iter(self.spellings()).join(" "))
    }
}

impl fmt::Debug for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Flags({self})")
    }
}
