//! The value of `nofpclass`.

use core::fmt;

/// A set of classes of floating-point values.
///
/// ```
/// use irattr::{Attr, FpClass};
///
/// let not_finite = FpClass::NAN | FpClass::INF;
/// assert_eq!(Attr::no_fp_class(not_finite)?.to_string(), "nofpclass(nan inf)");
/// assert!(not_finite.complement().contains(FpClass::ZERO));
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FpClass(u16);

impl FpClass {
    /// No class.
    pub const NONE: FpClass = FpClass(0);
    /// Signalling NaNs.
    pub const SIGNALING_NAN: FpClass = FpClass(1);
    /// Quiet NaNs.
    pub const QUIET_NAN: FpClass = FpClass(1 << 1);
    /// Negative infinity.
    pub const NEG_INF: FpClass = FpClass(1 << 2);
    /// Negative normal numbers.
    pub const NEG_NORMAL: FpClass = FpClass(1 << 3);
    /// Negative subnormal numbers.
    pub const NEG_SUBNORMAL: FpClass = FpClass(1 << 4);
    /// Negative zero.
    pub const NEG_ZERO: FpClass = FpClass(1 << 5);
    /// Positive zero.
    pub const POS_ZERO: FpClass = FpClass(1 << 6);
    /// Positive subnormal numbers.
    pub const POS_SUBNORMAL: FpClass = FpClass(1 << 7);
    /// Positive normal numbers.
    pub const POS_NORMAL: FpClass = FpClass(1 << 8);
    /// Positive infinity.
    pub const POS_INF: FpClass = FpClass(1 << 9);
    /// Every NaN.
    pub const NAN: FpClass = FpClass::SIGNALING_NAN.union(FpClass::QUIET_NAN);
    /// Both infinities.
    pub const INF: FpClass = FpClass::NEG_INF.union(FpClass::POS_INF);
    /// Normal numbers of either sign.
    pub const NORMAL: FpClass = FpClass::NEG_NORMAL.union(FpClass::POS_NORMAL);
    /// Subnormal numbers of either sign.
    pub const SUBNORMAL: FpClass = FpClass::NEG_SUBNORMAL.union(FpClass::POS_SUBNORMAL);
    /// Both zeros.
    pub const ZERO: FpClass = FpClass::NEG_ZERO.union(FpClass::POS_ZERO);
    /// Every class.
    pub const ALL: FpClass = FpClass((1 << 10) - 1);

    /// In print order.
    pub(crate) const NAMES: [(&str, FpClass); 16] = [
        ("all", FpClass::ALL),
        ("nan", FpClass::NAN),
        ("snan", FpClass::SIGNALING_NAN),
        ("qnan", FpClass::QUIET_NAN),
        ("inf", FpClass::INF),
        ("ninf", FpClass::NEG_INF),
        ("pinf", FpClass::POS_INF),
        ("zero", FpClass::ZERO),
        ("nzero", FpClass::NEG_ZERO),
        ("pzero", FpClass::POS_ZERO),
        ("sub", FpClass::SUBNORMAL),
        ("nsub", FpClass::NEG_SUBNORMAL),
        ("psub", FpClass::POS_SUBNORMAL),
        ("norm", FpClass::NORMAL),
        ("nnorm", FpClass::NEG_NORMAL),
        ("pnorm", FpClass::POS_NORMAL),
    ];

    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns the classes that are not in the set.
    #[must_use]
    pub const fn complement(self) -> FpClass {
        FpClass(FpClass::ALL.0 & !self.0)
    }

    pub(crate) const fn is_valid_int(int: u64) -> bool {
        int != 0 && int <= FpClass::ALL.to_int()
    }

    pub(crate) const fn from_int(int: u64) -> FpClass {
        FpClass(int as u16)
    }

    pub(crate) const fn to_int(self) -> u64 {
        self.0 as u64
    }
}

super::bit_set!(FpClass);

impl fmt::Display for FpClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = FpClass::NAMES.map(|(name, class)| (name, class.to_int()));
        super::spell::write_names(f, self.to_int(), names, " ")
    }
}
