//! The name of an attribute, without its value.

use alloc::format;
use alloc::string::String;
use core::fmt;
use core::str::FromStr;

use super::escape::Excerpt;
use super::row::{Places, Row, Traits};
use super::table::ROWS;
use super::{Place, Release, retired};
use crate::{Error, ErrorKind};

/// A kind of attribute, such as `nounwind` or `align`, without a value.
///
/// Kinds sort in the order in which a set prints them. String attributes have keys, not kinds.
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

    pub(crate) const fn from_row(row: usize) -> Kind {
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
            let message = match retired::replacement(name) {
                Some(attr) => format!("`{name}` is no longer a kind: it is now `{attr}`"),
                None => describe_unknown(name.as_bytes(), None),
            };
            Error::of(ErrorKind::UnknownAttribute, message)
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

    /// Returns whether the kind may stand at `place` in the [newest](Release::newest) release.
    pub const fn allowed_at(self, place: Place) -> bool {
        self.row().places.contains(Places::of(place))
    }
}

/// Says that `word` is no attribute, and which it may be a typo of. `otherwise` is what else could
/// have stood there.
#[cold]
pub(crate) fn describe_unknown(word: &[u8], otherwise: Option<&str>) -> String {
    let advice = match (nearest_kind(word), otherwise) {
        (Some(kind), _) => format!("did you mean `{kind}`?"),
        (None, Some(otherwise)) => format!("expected one of {}'s, or {otherwise}", Release::NEWEST),
        (None, None) => format!("expected one of {}'s", Release::NEWEST),
    };
    format!("unknown attribute `{}`: {advice}", Excerpt(word))
}

/// The library that measures a typo needs `std`.
#[cfg(not(feature = "std"))]
fn nearest_kind(_word: &[u8]) -> Option<Kind> {
    None
}

#[cfg(feature = "std")]
fn nearest_kind(word: &[u8]) -> Option<Kind> {
    /// A new kind may well resemble an old one, so only a slip or two counts as a typo.
    const MOST_SLIPS: usize = 2;
    const LETTERS_PER_SLIP: usize = 4;
    let word = str::from_utf8(word).ok()?;
    let allowed = (word.len() / LETTERS_PER_SLIP).clamp(1, MOST_SLIPS);
    let of_like_length =
        Kind::all().filter(|kind| kind.name().len().abs_diff(word.len()) <= allowed);
    let distances = of_like_length
        .map(|kind| (strsim::osa_distance(&word.to_ascii_lowercase(), kind.name()), kind));
    distances.min().filter(|(slips, _)| *slips <= allowed).map(|(_, kind)| kind)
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
