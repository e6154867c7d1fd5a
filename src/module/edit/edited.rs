//! The outcome of an edit.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use super::encoding::{Encoder, Encoding};
use super::patch::Script;
use crate::module::convert::convert;
use crate::module::model::Skipped;
use crate::rules::Loss;
use crate::{Error, Release};

/// A text with the changes that an [`Edit`](super::Edit) makes to it. The new text is made only as
/// it is written, and nothing but the writing can fail.
#[derive(Clone)]
pub struct Edited<'s> {
    pub(super) text: Cow<'s, [u8]>,
    pub(super) encoding: Encoding,
    pub(super) script: Script,
    pub(super) losses: Vec<(Loss, usize)>,
    /// Whether `text` is no longer what was read, since it has been converted.
    pub(super) is_converted: bool,
    pub(super) dropped: Vec<(String, usize)>,
    pub(super) skipped: Vec<Skipped>,
}

impl Edited<'_> {
    /// Converts all but the attributes for `target`. LLVM reads no UTF-16, so the result is UTF-8.
    pub(super) fn converted(self, writer: Option<Release>, target: Release) -> Result<Self, Error> {
        let edited = Edited { encoding: Encoding::Bytes, ..self };
        let text =
            if edited.is_changed() { edited.to_vec().into() } else { Cow::from(&*edited.text) };
        // A refusal is to have its position in the text that the user has.
        let converted = convert(&text, writer, target)
            .map_err(|error| convert(&edited.text, writer, target).err().unwrap_or(error))?;
        let Some(text) = converted.text else { return Ok(edited) };
        let (script, dropped) = (Script::default(), converted.dropped);
        Ok(Edited { text: text.into(), script, is_converted: true, dropped, ..edited })
    }

    /// Returns whether the new text differs from the old.
    pub fn is_changed(&self) -> bool {
        self.is_converted || !self.script.uses.is_empty()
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

    /// Returns what else the release could not take and can do without, such as a flag of an
    /// instruction, with the number of times that it was dropped. The wording may change.
    pub fn dropped(&self) -> &[(String, usize)] {
        &self.dropped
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
            .field("dropped", &self.dropped)
            .finish_non_exhaustive()
    }
}
