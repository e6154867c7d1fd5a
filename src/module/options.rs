//! What the caller asks of both readers.

use crate::Route;

#[derive(Clone, Copy, Debug)]
pub(super) struct Options {
    pub(super) route: Route,
    pub(super) signatures: bool,
    /// Whether to note all that an edit of the text needs. It goes with `signatures`.
    pub(super) for_editing: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { route: Route::new(), signatures: true, for_editing: false }
    }
}
