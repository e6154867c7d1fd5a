//! What the decoder and the encoder of group records must agree on.

/// The operand that starts each attribute, and says what follows.
pub(super) mod tag {
    pub(crate) const FLAG: u64 = 0;
    pub(crate) const INTEGER: u64 = 1;
    pub(crate) const KEY: u64 = 3;
    pub(crate) const KEY_AND_VALUE: u64 = 4;
    pub(crate) const MISSING_TYPE: u64 = 5;
    pub(crate) const TYPE: u64 = 6;
    pub(crate) const RANGE: u64 = 7;
    pub(crate) const RANGE_LIST: u64 = 8;
}

/// The top byte of a `memory` value is the number of its layout.
pub(super) const MEMORY_LAYOUT_SHIFT: u32 = 56;

/// A wide range says in one operand how many words each bound has: the lower's count in the low
/// bits, and the upper's from this one on.
pub(super) const UPPER_WORD_COUNT_SHIFT: u32 = 32;

/// The width in bits of the offsets in `initializes`.
pub(super) const BYTE_RANGE_WIDTH: u64 = 64;

/// A signed number is written as twice its magnitude, plus 1 if it is negative.
pub(super) fn from_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

pub(super) fn to_signed(operand: u64) -> i64 {
    let magnitude = (operand >> 1).cast_signed();
    match operand {
        // There is no negative zero, so this stands for the one value whose magnitude overflows.
        1 => i64::MIN,
        _ if operand & 1 == 1 => -magnitude,
        _ => magnitude,
    }
}
