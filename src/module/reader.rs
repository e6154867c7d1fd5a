//! The way in, and its options.

use super::model::Module;
use super::options::Options;
use super::{bc, ll};
use crate::{Context, Error, Release};

/// Reads the modules of a file with the default options. See [`Reader::read`].
///
/// # Errors
/// Fails as [`Reader::read`] does.
pub fn read(ctx: &Context, bytes: impl AsRef<[u8]>) -> Result<Vec<Module>, Error> {
    Reader::new().read(ctx, bytes)
}

/// Returns whether `bytes` start as bitcode does, wrapped or not.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bc::is_bitcode(bytes)
}

/// The options for reading modules.
///
/// ```
/// use irattr::Context;
/// use irattr::module::Reader;
///
/// let text = "declare void @f(i32 nonnull) invented_later(3)";
/// let modules = Reader::new().skip_unknown(true).signatures(true).read(&Context::new(), text)?;
/// assert_eq!(modules[0].skipped()[0].to_string(), "line 1: unknown attribute `invented_later(3)`");
///
/// let site = modules[0].functions()[0].site();
/// let faults = site.verify().unwrap();
/// assert_eq!(&text[site.span_of(&faults[0]).unwrap()], "nonnull");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader(pub(super) Options);

impl Reader {
    /// Returns a reader with every option off.
    pub fn new() -> Reader {
        Reader::default()
    }

    /// Sets whether an attribute that this crate does not know is left out and listed in
    /// [`Module::skipped`], instead of being an error.
    #[must_use]
    pub fn skip_unknown(self, skip_unknown: bool) -> Reader {
        Reader(Options { skip_unknown, ..self.0 })
    }

    /// Sets whether an attribute that this crate does not know is kept, as an
    /// [`UnknownAttr`](crate::UnknownAttr), instead of being an error. With
    /// [`skip_unknown`](Self::skip_unknown) as well, it is kept.
    ///
    /// ```
    /// use irattr::module::Reader;
    /// use irattr::{Context, Place};
    ///
    /// let text = "declare void @f(ptr later(4) noundef)";
    /// let modules = Reader::new().keep_unknown(true).read(&Context::new(), text)?;
    /// let list = modules[0].functions()[0].attrs();
    /// assert_eq!(list.get(Place::Param(0)).as_str(), "noundef later(4)");
    /// # Ok::<(), irattr::Error>(())
    /// ```
    #[must_use]
    pub fn keep_unknown(self, keep_unknown: bool) -> Reader {
        Reader(Options { keep_unknown, ..self.0 })
    }

    /// Pins text to the spellings of `release`: an attribute, a value of one, or a byte type that
    /// came later is an error. It makes no difference to bitcode.
    #[must_use]
    pub fn release(self, release: Release) -> Reader {
        Reader(Options { release: Some(release), ..self.0 })
    }

    /// Sets whether each [`Site`](super::Site) keeps its signature, its callee and its positions
    /// in the text, and the module the layouts of its types. Verifying needs them.
    #[must_use]
    pub fn signatures(self, signatures: bool) -> Reader {
        Reader(Options { signatures, ..self.0 })
    }

    /// States which release wrote the input. Text does not say, and for bitcode this overrides
    /// what the file says.
    #[must_use]
    pub fn writer(self, writer: Release) -> Reader {
        Reader(Options { writer: Some(writer), ..self.0 })
    }

    /// Reads a file's contents, whose first bytes tell text from bitcode, into lists of `ctx`.
    ///
    /// Text is one module, and bitcode one or more.
    ///
    /// # Errors
    /// Fails if the input is not IR, is cut short, holds an unknown attribute, or is past a limit.
    /// The error has a line and column for text, and a byte offset in its message for bitcode.
    pub fn read(&self, ctx: &Context, bytes: impl AsRef<[u8]>) -> Result<Vec<Module>, Error> {
        let bytes = bytes.as_ref();
        if is_bitcode(bytes) {
            bc::read(ctx, bytes, self.0)
        } else {
            ll::read(ctx, bytes, self.0).map(|(module, _)| vec![module])
        }
    }
}
