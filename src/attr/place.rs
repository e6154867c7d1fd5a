//! Where on a function or call a set of attributes stands.

use alloc::format;
use core::fmt;

use crate::Error;

/// The function itself, its result, or one of its parameters.
///
/// Places sort in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    /// The function or call as a whole. A global variable's attributes also go here.
    Function,
    /// The result.
    Return,
    /// A parameter or argument, counted from 0.
    Param(u32),
}

impl Place {
    /// Returns the place that LLVM numbers `index`: 0 is the result, `n + 1` is parameter `n`,
    /// and `u32::MAX` is the function.
    pub const fn from_llvm_index(index: u32) -> Place {
        match index {
            0 => Place::Return,
            u32::MAX => Place::Function,
            _ => Place::Param(index - 1),
        }
    }

    /// Returns LLVM's number for the place.
    ///
    /// # Errors
    /// Fails for the last two parameters, which LLVM cannot number.
    ///
    /// ```
    /// # use irattr::Place;
    /// assert_eq!(Place::Param(0).to_llvm_index()?, 1);
    /// assert!(Place::Param(u32::MAX - 1).to_llvm_index().is_err());
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn to_llvm_index(self) -> Result<u32, Error> {
        const LAST: u32 = u32::MAX - 2;
        match self {
            Place::Function => Ok(u32::MAX),
            Place::Return => Ok(0),
            Place::Param(n @ ..=LAST) => Ok(n + 1),
            Place::Param(_) => {
                Err(Error::new(format!("{self} has no index in LLVM, which stops at {LAST}")))
            }
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Function => f.write_str("function"),
            Place::Return => f.write_str("result"),
            Place::Param(n) => write!(f, "parameter {n}"),
        }
    }
}
