//! LLVM's major releases.

use alloc::format;
use core::fmt;
use core::str::FromStr;

use super::escape::Excerpt;
use crate::error::{InvalidNumber, Number};
use crate::{Error, ErrorKind};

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
    /// LLVM 23.
    pub const LLVM_23: Release = Release(23);

    pub(crate) const NEWEST: Release = Release::LLVM_23;
    /// The first whose modules we read.
    pub(crate) const OLDEST: Release = Release(3);

    pub(crate) const fn known(major: u8) -> Release {
        Release(major)
    }

    #[cfg(feature = "module")]
    pub(crate) const fn previous(self) -> Release {
        Release(self.0 - 1)
    }

    /// Returns the release numbered `major`.
    ///
    /// # Errors
    /// Fails unless `major` is from 3 to that of the [`newest`](Self::newest).
    pub const fn new(major: u32) -> Result<Release, InvalidNumber> {
        let (oldest, newest) = (Release::OLDEST.major(), Release::NEWEST.major());
        if major < oldest || major > newest {
            return Err(InvalidNumber(Number::Release { found: major, oldest, newest }));
        }
        Ok(Release(major as u8))
    }

    /// Returns the newest release that this version of the crate knows. A later version may
    /// return a later one.
    pub const fn newest() -> Release {
        Release::NEWEST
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

/// Reads the major version number, alone or as `Display` writes it: `22` or `LLVM 22`.
impl FromStr for Release {
    type Err = Error;

    fn from_str(text: &str) -> Result<Release, Error> {
        let major = text.strip_prefix("LLVM ").unwrap_or(text).parse().map_err(|_| {
            let found = Excerpt(text.as_bytes());
            Error::of(ErrorKind::Syntax, format!("expected a release such as 22, found `{found}`"))
        })?;
        Ok(Release::new(major)?)
    }
}
