//! What the caller asks of both readers.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Options {
    pub(super) skip_unknown: bool,
    pub(super) signatures: bool,
}
