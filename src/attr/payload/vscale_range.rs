//! The value of `vscale_range`.

use core::fmt;

use crate::Error;

/// The value of `vscale_range`: the least and greatest `vscale` with which a function runs.
///
/// It holds all that LLVM's parser takes; [`rules`](crate::rules) reports bounds that are out of
/// order or not powers of two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VScaleRange {
    min: u32,
    /// 0 is unbounded.
    max: u32,
}

impl VScaleRange {
    /// Returns the range from `min` to `max`, both included; without `max` it is unbounded.
    ///
    /// # Errors
    /// Fails if `max` is 0, or if there is neither a minimum above 0 nor a maximum.
    pub fn new(min: u32, max: Option<u32>) -> Result<VScaleRange, Error> {
        match (min, max) {
            (_, Some(0)) => Err(Error::new("the maximum of `vscale_range` must be above 0")),
            (0, None) => Err(Error::new("`vscale_range` needs a minimum above 0 or a maximum")),
            _ => Ok(VScaleRange { min, max: max.unwrap_or(0) }),
        }
    }

    /// Returns the least `vscale`.
    pub const fn min(self) -> u32 {
        self.min
    }

    /// Returns the greatest `vscale`, if there is one.
    pub const fn max(self) -> Option<u32> {
        if self.max == 0 { None } else { Some(self.max) }
    }

    /// Whether `vscale` lies in the range.
    pub(crate) const fn contains(self, vscale: u32) -> bool {
        self.min <= vscale && (self.max == 0 || vscale <= self.max)
    }

    pub(crate) const fn from_int(int: u64) -> VScaleRange {
        VScaleRange { min: (int >> 32) as u32, max: int as u32 }
    }

    pub(crate) const fn to_int(self) -> u64 {
        (self.min as u64) << 32 | self.max as u64
    }
}

impl fmt::Display for VScaleRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.min, self.max)
    }
}

super::debug_as_spelling!(VScaleRange);
