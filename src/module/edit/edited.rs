//! The outcome of an edit.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use super::encoding::{Encoder, Encoding};
use super::patch::Script;
use super::unconverted::Warning;
use crate::module::model::Skipped;
use crate::rules::Loss;

/// A text with the changes that an [`Edit`](super::Edit) makes to it. The new text is made only as
/// it is written, and nothing but the writing can fail.
#[derive(Clone)]
pub struct Edited<'s> {
    pub(super) text: Cow<'s, [u8]>,
    pub(super) encoding: Encoding,
    pub(super) script: Script,
    pub(super) losses: Vec<(Loss, usize)>,
    pub(super) warnings: Vec<Warning>,
    pub(super) skipped: Vec<Skipped>,
}

impl Edited<'_> {
    /// Returns whether the new text differs from the old.
    pub fn is_changed(&self) -> bool {
        !self.script.uses.is_empty()
    }

    /// Writes the new text, in the encoding of the old. It comes in many small pieces, so give it a
    /// [`BufWriter`](io::BufWriter), which it does not flush.
    ///
    /// # Errors
    /// Fails if `out` does.
    pub fn write_to(&self, out: impl Write) -> io::Result<()> {
        self.script.write(&self.text, Encoder(self.encoding, out))
    }

    /// Returns the new text, in the encoding of the old.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut text = Vec::with_capacity(self.text.len());
        // Writing to a `Vec` cannot fail.
        _ = self.write_to(&mut text);
        text
    }

    /// Returns each attribute that the [release](super::Edit::for_release) could not take as it was,
    /// with the number of functions, calls and variables that had it.
    pub fn losses(&self) -> &[(Loss, usize)] {
        &self.losses
    }

    /// Returns the constructs other than attributes that the release would refuse. Only common
    /// ones are looked for, so no warning is no proof.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Returns what the reader passed over, as [`Module::skipped`](crate::module::Module::skipped)
    /// does.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }
}

impl fmt::Debug for Edited<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edited")
            .field("is_changed", &self.is_changed())
            .field("losses", &self.losses)
            .field("warnings", &self.warnings)
            .finish_non_exhaustive()
    }
}
