//! The name of an attribute, without its value.

use std::fmt;
use std::str::FromStr;

use super::escape::Excerpt;
use super::row::{Places, Row, Traits};
use super::table::ROWS;
use super::{Place, Release, retired};
use crate::Error;

/// A kind of attribute, such as `nounwind` or `align`, without a value.
///
/// Kinds sort in the order in which LLVM prints them. String attributes have keys, not kinds.
///
/// ```
/// use irattr::{Kind, Place};
///
/// let kind = Kind::from_name("nonnull")?;
/// assert_eq!(kind, Kind::NON_NULL);
/// assert!(kind.allowed_at(Place::Return));
/// assert!(!kind.allowed_at(Place::Function));
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(u8);

impl Kind {
    pub(crate) const COUNT: usize = ROWS.len();

    pub(super) const fn from_row(row: usize) -> Kind {
        Kind(row as u8)
    }

    /// The number of the kind's row.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn row(self) -> &'static Row {
        &ROWS[self.index()]
    }

    /// Returns every kind, in print order.
    pub fn all() -> impl ExactSizeIterator<Item = Kind> + Clone {
        (0..Kind::COUNT).map(Kind::from_row)
    }

    pub(crate) fn with_trait(wanted: Traits) -> impl Iterator<Item = Kind> {
        Kind::all().filter(move |kind| kind.row().traits.contains(wanted))
    }

    /// Returns the kind that LLVM spells `name`.
    ///
    /// # Errors
    /// Fails for an unknown name, and for a retired one such as `nocapture`: its replacement is a
    /// kind with one particular value, which [`Attr::from_name`](crate::Attr::from_name) gives.
    pub fn from_name(name: &str) -> Result<Kind, Error> {
        Kind::from_spelling(name).ok_or_else(|| {
            Error::new(match retired::replacement(name) {
                Some(attr) => format!("`{name}` is no longer a kind: it is now `{attr}`"),
                None => format!(
                    "unknown attribute `{}`: expected one of LLVM 22's",
                    Excerpt(name.as_bytes())
                ),
            })
        })
    }

    /// Returns LLVM's spelling, which is also what `LLVMGetEnumAttributeKindForName` takes.
    pub const fn name(self) -> &'static str {
        self.row().spelling
    }

    /// Returns a sentence or two on what the kind means. The wording may change.
    pub const fn summary(self) -> &'static str {
        self.row().summary
    }

    /// Returns the first LLVM release that has the kind; 5 stands for 5 and before.
    pub const fn first_release(self) -> Release {
        Release::known(self.row().since)
    }

    /// Returns whether the kind may stand at `place`.
    pub const fn allowed_at(self, place: Place) -> bool {
        self.row().places.contains(match place {
            Place::Function => Places::FUNCTION,
            Place::Return => Places::RETURN,
            Place::Param(_) => Places::PARAM,
        })
    }

    /// Where the kind may stand, to follow "applies only to".
    pub(crate) fn allowed_places(self) -> String {
        let names = [
            (Places::FUNCTION, "functions"),
            (Places::RETURN, "results"),
            (Places::PARAM, "parameters"),
        ];
        let allowed = names.iter().filter(|(place, _)| self.row().places.contains(*place));
        allowed.map(|(_, name)| *name).collect::<Vec<_>>().join(" and ")
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Kind, Error> {
        Kind::from_name(name)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
