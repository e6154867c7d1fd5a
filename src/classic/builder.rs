//! A word that is changed in place.

use core::ops::Deref;

use super::Attributes;
use crate::{Align, Error};

/// A classic word that is changed in place. Its getters are those of [`Attributes`].
///
/// ```
/// use irattr::Align;
/// use irattr::classic::{Builder, Flags};
///
/// let mut builder = Builder::new();
/// builder.add(Flags::NO_UNWIND).set_stack_alignment(Align::from_bytes(16)?)?;
/// assert_eq!(builder.build().to_string(), "nounwind alignstack(16)");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Builder(Attributes);

impl Builder {
    /// Returns a builder with no attribute.
    pub const fn new() -> Builder {
        Builder(Attributes::NONE)
    }

    /// Adds flags or a word, as `|` does.
    pub fn add(&mut self, other: impl Into<Attributes>) -> &mut Builder {
        self.0 = self.0 | other;
        self
    }

    /// Removes flags or a word, as [`Attributes::without`] does.
    pub fn remove(&mut self, other: impl Into<Attributes>) -> &mut Builder {
        self.0 = self.0.without(other);
        self
    }

    /// Replaces the alignment, or with `None` removes it.
    ///
    /// # Errors
    /// Fails above 2^30 bytes.
    pub fn set_alignment(
        &mut self,
        align: impl Into<Option<Align>>,
    ) -> Result<&mut Builder, Error> {
        self.0 = self.with_alignment(align)?;
        Ok(self)
    }

    /// Replaces the stack alignment, or with `None` removes it.
    ///
    /// # Errors
    /// Fails above 64 bytes.
    pub fn set_stack_alignment(
        &mut self,
        align: impl Into<Option<Align>>,
    ) -> Result<&mut Builder, Error> {
        self.0 = self.with_stack_alignment(align)?;
        Ok(self)
    }

    /// Returns the word.
    pub const fn build(&self) -> Attributes {
        self.0
    }
}

impl From<Attributes> for Builder {
    fn from(word: Attributes) -> Builder {
        Builder(word)
    }
}

impl Deref for Builder {
    type Target = Attributes;

    fn deref(&self) -> &Attributes {
        &self.0
    }
}
