//! The releases that can have written some input.

use crate::Release;

/// The releases from `oldest` to `newest`, one of which wrote the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Writers {
    pub(crate) oldest: Release,
    pub(crate) newest: Release,
}

impl Writers {
    pub(crate) const fn only(release: Release) -> Writers {
        Writers { oldest: release, newest: release }
    }
}
