//! What a release could not take.

use core::fmt;

use crate::{Attr, Place};

/// An attribute that a release could not take as it was.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loss {
    pub(super) place: Place,
    pub(super) original: Attr,
    pub(super) replacement: Option<Attr>,
}

impl Loss {
    pub(crate) fn new(place: Place, original: Attr, replacement: Option<Attr>) -> Loss {
        Loss { place, original, replacement }
    }

    /// Returns where the attribute stood.
    pub fn place(&self) -> Place {
        self.place
    }

    /// Returns the attribute as it was.
    pub fn original(&self) -> &Attr {
        &self.original
    }

    /// Returns what is left of it, as today's attribute, or `None` if it was dropped.
    pub fn replacement(&self) -> Option<&Attr> {
        self.replacement.as_ref()
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: `{}` ", self.place, self.original)?;
        match &self.replacement {
            Some(replacement) => write!(f, "becomes `{replacement}`"),
            None => f.write_str("is dropped"),
        }
    }
}
