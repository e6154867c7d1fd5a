//! The way in, and its options.

use super::model::Module;
use super::options::Options;
use super::{bc, ll};
use crate::{Context, Error, ToRoute};

/// Returns whether `bytes` start as bitcode does, wrapped or not.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bc::is_bitcode(bytes)
}

/// Reads modules, from text or bitcode.
///
/// ```
/// use irattr::module::Reader;
/// use irattr::{Context, OnUnknown, Route};
///
/// let text = "declare void @f(i32 nonnull) invented_later(3)";
/// let route = Route::new().on_unknown(OnUnknown::Skip);
/// let modules = Reader::new().route(route).read(&Context::new(), text)?;
/// assert_eq!(modules[0].skipped()[0].to_string(), "line 1: unknown attribute `invented_later(3)`");
///
/// let (function, _, fault) = modules[0].verify(irattr::rules::Rules::ANY).next().unwrap();
/// assert_eq!(&text[function.site().span_of(&fault).unwrap()], "nonnull");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader(pub(super) Options);

impl Reader {
    /// Returns a reader that finds all there is to know, and refuses an unknown attribute.
    pub fn new() -> Reader {
        Reader::default()
    }

    /// States which release wrote the input, and what happens to an unknown attribute. Text does not
    /// name its writer, and for bitcode a writer that is stated here overrides the file's.
    #[must_use]
    pub fn route(self, route: impl ToRoute) -> Reader {
        Reader(Options { route: route.for_input(), ..self.0 })
    }

    /// Sets whether each [`Site`](super::Site) keeps its signature, its callee and its positions
    /// in the text, and the module the layouts of its types. They are kept by default. A host that
    /// wants only the lists reads faster without them, but can then check nothing.
    #[must_use]
    pub fn signatures(self, signatures: bool) -> Reader {
        Reader(Options { signatures, ..self.0 })
    }

    /// Reads a file's contents, whose first bytes tell text from bitcode, into lists of `ctx`.
    ///
    /// Text is one module, and bitcode one or more.
    ///
    /// For Arm and AArch64, module flags can ask for a protection such as
    /// `"branch-target-enforcement"`. Each definition that does not have the key then gains it,
    /// unless the route's reader, or else the writer, is a release that ignores the flag.
    ///
    /// # Errors
    /// Fails if the input is not IR, is cut short, holds an unknown attribute, or is past a limit.
    /// The error has the [bytes at fault](Error::span), and for text their line and column.
    pub fn read(&self, ctx: &Context, bytes: impl AsRef<[u8]>) -> Result<Vec<Module>, Error> {
        let bytes = bytes.as_ref();
        let mut modules = match is_bitcode(bytes) {
            true => bc::read(ctx, bytes, self.0)?,
            false => vec![ll::read(ctx, bytes, self.0)?.0],
        };
        modules.iter_mut().for_each(|module| module.apply_flags(ctx, self.0.route.reader));
        Ok(modules)
    }
}
