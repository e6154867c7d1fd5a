//! A bound on the text that a module expands to.

use crate::{Error, ErrorKind};

/// A module can refer to one long type, name or group many times over, so the text made from it is
/// capped in proportion to its size.
#[derive(Clone, Copy)]
pub(crate) struct Budget(usize);

impl Budget {
    pub(crate) fn for_input(bytes: usize) -> Budget {
        Budget(bytes.saturating_mul(16).saturating_add(16 << 20))
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> Result<(), Error> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| {
            Error::of(
                ErrorKind::Limit,
                "types, names and groups expand past the limit of 16 MiB plus 16 times the input",
            )
        })?;
        Ok(())
    }
}
