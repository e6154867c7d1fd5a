//! Text that is meant to be read back by this crate: serde's, and a list's.
//!
//! Reading refuses a word that it does not know, since that is mostly a typo. So text that has
//! unknown attributes on purpose ends in a comment that says so.

const MARK: &str = " /* keep_unknown */";

/// Whether `text` asks for its unknown attributes to be kept.
pub(super) fn is_marked(text: &[u8]) -> bool {
    text.trim_ascii_end().ends_with(MARK.as_bytes())
}

/// What ends the text.
pub(super) fn mark(has_unknown: bool) -> &'static str {
    if has_unknown { MARK } else { "" }
}
