//! Text that is meant to be read back by this crate: serde's, and a list's.
//!
//! Reading refuses a word that it does not know, since that is mostly a typo. So text that has
//! unknown attributes on purpose ends in a comment that says so.

use core::fmt;

use crate::{Attr, Attrs};

const MARK: &str = " /* keep_unknown */";

/// Whether `text` asks for its unknown attributes to be kept.
pub(super) fn is_marked(text: &[u8]) -> bool {
    text.trim_ascii_end().ends_with(MARK.as_bytes())
}

/// What ends the text.
pub(super) fn mark(has_unknown: bool) -> &'static str {
    if has_unknown { MARK } else { "" }
}

/// Displays an attribute or a set so that `str::parse` reads it back, whatever it holds.
#[cfg_attr(not(feature = "serde"), expect(dead_code))]
pub(super) struct Stored<'a, T>(pub(super) &'a T);

impl fmt::Display for Stored<'_, Attr> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, mark(self.0.as_unknown().is_some()))
    }
}

impl fmt::Display for Stored<'_, Attrs> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0, mark(self.0.unknown().next().is_some()))
    }
}
