//! What the caller asks of both readers.

use crate::Release;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Options {
    pub(super) skip_unknown: bool,
    pub(super) keep_unknown: bool,
    pub(super) signatures: bool,
    pub(super) writer: Option<Release>,
    pub(super) release: Option<Release>,
    /// Whether to note all that an edit of the text needs. It goes with `signatures`.
    pub(super) for_editing: bool,
}
