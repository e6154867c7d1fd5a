//! The value of `captures`.

use core::fmt;

use super::spell::{Spell, display_as_spelling, spell, write_names};

/// The parts of a pointer that a callee may capture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CaptureParts(u8);

// Each strong part includes the bit of its weak form, so that `|` and `&` are right.
impl CaptureParts {
    /// Nothing.
    pub const NONE: CaptureParts = CaptureParts(0);
    /// Whether the address is null, and no more of it.
    pub const ADDRESS_IS_NULL: CaptureParts = CaptureParts(0b0001);
    /// The address, but not the right to use it.
    pub const ADDRESS: CaptureParts = CaptureParts(0b0011);
    /// The right to read through the pointer after the call.
    pub const READ_PROVENANCE: CaptureParts = CaptureParts(0b0100);
    /// The right to read and write through the pointer after the call.
    pub const PROVENANCE: CaptureParts = CaptureParts(0b1100);
    /// Everything.
    pub const ALL: CaptureParts = CaptureParts::ADDRESS.union(CaptureParts::PROVENANCE);

    pub(crate) const NAMES: [(&str, CaptureParts); 5] = [
        ("none", CaptureParts::NONE),
        ("address", CaptureParts::ADDRESS),
        ("address_is_null", CaptureParts::ADDRESS_IS_NULL),
        ("provenance", CaptureParts::PROVENANCE),
        ("read_provenance", CaptureParts::READ_PROVENANCE),
    ];
}

super::bit_set!(CaptureParts);

impl Spell for CaptureParts {
    fn spell(&self, out: &mut impl fmt::Write) -> fmt::Result {
        if *self == CaptureParts::NONE {
            return out.write_str("none");
        }
        let names = CaptureParts::NAMES.map(|(name, parts)| (name, parts.0.into()));
        write_names(out, self.0.into(), names, ", ")
    }
}

display_as_spelling!(CaptureParts);

/// The value of `captures`: what of a pointer may escape through the result, and in other ways.
///
/// ```
/// use irattr::{Attr, CaptureParts, Captures};
///
/// let returned = Captures::NONE.with_returned(CaptureParts::ALL);
/// assert_eq!(Attr::captures(returned).to_string(), "captures(ret: address, provenance)");
/// assert_eq!(returned.other(), CaptureParts::NONE);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Captures(u8);

// Bits 0 to 3 are the parts returned, and 4 to 7 the others.
impl Captures {
    /// Nothing is captured: the retired `nocapture`.
    pub const NONE: Captures = Captures::new(CaptureParts::NONE);
    /// Anything may be captured, as when the attribute is absent.
    pub const ALL: Captures = Captures::new(CaptureParts::ALL);

    /// Returns the value that lets `parts` be captured in any way.
    pub const fn new(parts: CaptureParts) -> Captures {
        Captures(parts.0 << 4 | parts.0)
    }

    /// Returns a copy that lets exactly `parts` be captured through the result.
    #[must_use]
    pub const fn with_returned(self, parts: CaptureParts) -> Captures {
        Captures(self.0 & 0xF0 | parts.0)
    }

    /// Returns the parts that may be captured through the result.
    pub const fn returned(self) -> CaptureParts {
        CaptureParts(self.0 & 0x0F)
    }

    /// Returns the parts that may be captured other than through the result.
    pub const fn other(self) -> CaptureParts {
        CaptureParts(self.0 >> 4)
    }

    pub(crate) const fn is_valid_int(int: u64) -> bool {
        let weak_forms_implied = (int & 0b1010_1010) >> 1;
        int <= 0xFF && int & weak_forms_implied == weak_forms_implied
    }

    pub(crate) const fn from_int(int: u64) -> Captures {
        Captures(int as u8)
    }

    pub(crate) const fn to_int(self) -> u64 {
        self.0 as u64
    }
}

super::bit_set!(Captures);

impl Spell for Captures {
    fn spell(&self, out: &mut impl fmt::Write) -> fmt::Result {
        match (self.other(), self.returned()) {
            (other, returned) if other == returned => other.spell(out),
            (CaptureParts::NONE, returned) => spell!(out, "ret: ", returned),
            (other, returned) => spell!(out, other, ", ret: ", returned),
        }
    }
}

display_as_spelling!(Captures);
