//! One broken rule.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::{self, Display};

use crate::{Attr, Attrs, Error, Kind, Place, Release};

/// A rule that a list breaks, from [`Rules::verify`](crate::rules::Rules::verify). `?` turns it into an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    place: Place,
    kinds: Vec<Kind>,
    keys: Vec<Box<[u8]>>,
    message: String,
    is_too_new: bool,
}

impl Fault {
    /// Returns where the attributes at fault stand.
    pub fn place(&self) -> Place {
        self.place
    }

    /// Returns the kinds involved, the one at fault first.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// Returns the keys of the string attributes involved.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        self.keys.iter().map(|key| &**key)
    }

    /// Returns the description without the place. Its wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether it is that the release lacks the kind or the value.
    #[cfg(feature = "module")]
    pub(crate) fn is_too_new(&self) -> bool {
        self.is_too_new
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

impl core::error::Error for Fault {}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        Error::new(fault.to_string())
    }
}

/// Collects the faults of one place.
pub(super) struct Report<'a> {
    /// Whose rules are checked.
    pub(super) release: Release,
    pub(super) place: Place,
    pub(super) attrs: &'a Attrs,
    pub(super) faults: &'a mut Vec<Fault>,
}

impl Report<'_> {
    pub(super) fn push(&mut self, kinds: Vec<Kind>, keys: &[&[u8]], message: String) {
        let keys = keys.iter().map(|&key| key.into()).collect();
        self.faults.push(Fault { place: self.place, kinds, keys, message, is_too_new: false });
    }

    /// Reports an attribute of `kind` that only a later release has.
    pub(super) fn too_new(&mut self, kind: Kind, message: String) {
        let (place, kinds, keys) = (self.place, vec![kind], Vec::new());
        self.faults.push(Fault { place, kinds, keys, message, is_too_new: true });
    }

    /// Reports `kind`, if it is present. `complaint` follows its name.
    pub(super) fn kind(&mut self, kind: Kind, complaint: impl Display) {
        if self.attrs.has(kind) {
            self.push(vec![kind], &[], format!("`{kind}` {complaint}"));
        }
    }

    /// Reports the string attribute `key`, if it is present. `complaint` follows its spelling.
    pub(super) fn key(&mut self, key: &str, complaint: impl Display) {
        if let Some(value) = self.attrs.string_bytes(key) {
            let attr = Attr::string(key, value);
            self.push(Vec::new(), &[key.as_bytes()], format!("`{attr}` {complaint}"));
        }
    }

    /// Reports each pair of which both are present.
    pub(super) fn exclusive(&mut self, pairs: impl IntoIterator<Item = (Kind, Kind)>) {
        for (a, b) in pairs {
            if self.attrs.has(a) && self.attrs.has(b) {
                self.push(vec![a, b], &[], format!("`{a}` and `{b}` exclude each other"));
            }
        }
    }
}
