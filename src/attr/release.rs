//! LLVM's major releases.

use std::fmt;

use crate::Error;

/// A major release of LLVM that this crate knows.
///
/// ```
/// use irattr::Release;
///
/// assert!(Release::new(14)? < Release::LLVM_22);
/// assert!(Release::new(2).is_err());
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(u8);

impl Release {
    /// LLVM 22.
    pub const LLVM_22: Release = Release(22);

    pub(crate) const fn known(major: u8) -> Release {
        Release(major)
    }

    /// Returns the release numbered `major`.
    ///
    /// # Errors
    /// Fails unless `major` is from 3 to 22.
    pub fn new(major: u32) -> Result<Release, Error> {
        match u8::try_from(major) {
            Ok(major @ 3..=22) => Ok(Release(major)),
            _ => Err(Error::new(format!("unknown LLVM release {major}: expected 3 to 22"))),
        }
    }

    /// Returns the major version number.
    pub const fn major(self) -> u32 {
        self.0 as u32
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLVM {}", self.0)
    }
}
