//! Which LLVM wrote some attributes, and which will read them.

use super::writers::Writers;
use crate::triple::{Arch, Triple};
use crate::{Release, ValueType};

/// Which LLVM wrote the input, which will read the output, and what happens to unknown attributes.
///
/// A host says this once, and gives it to the parser, the printer, the bitcode decoder and encoder,
/// the bridge to the C API and the module reader. Each uses the part that concerns it. Where the
/// release is all that there is to say, a bare [`Release`] [serves as well](ToRoute).
///
/// ```
/// use irattr::text::{Parser, Printer};
/// use irattr::{Place, Release, Route};
///
/// let route = Route::new().writer(Release::LLVM_22).reader(Release::LLVM_23).triple("arm64-apple-macosx");
/// let attrs = Parser::new(Place::Function).route(route).parse("memory(inaccessiblemem: write)")?;
///
/// // LLVM 23 keeps AArch64's matrix registers in other locations than 22 did.
/// let printed = Printer::new().print_for(route, Place::Function, &attrs)?;
/// assert_eq!(printed.text(), "memory(inaccessiblemem: write, target_mem: write)");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Route {
    pub(crate) writer: Option<Release>,
    pub(crate) reader: Option<Release>,
    pub(crate) on_unknown: OnUnknown,
    /// Where the writer is not known, those that the module leaves possible.
    pub(crate) possible_writers: Option<Writers>,
    /// `None` if the host did not say, and [`Arch::Unknown`] if the module has no triple.
    pub(crate) arch: Option<Arch>,
    pub(crate) site: Option<SiteKind>,
    pub(crate) value: Option<ValueType>,
    /// Whether memory may be freed while the value is in use, where the function's body is known.
    pub(crate) may_free: Option<bool>,
}

/// What happens to a kind or a value that this crate does not know, such as one of a newer LLVM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OnUnknown {
    /// It is an error.
    #[default]
    Fail,
    /// It is left out. What reads lists it as skipped, and what writes lists it among the losses.
    Skip,
    /// It is read as an [`UnknownAttr`](crate::UnknownAttr). Writing that for a release is still an
    /// error, since no release that this crate knows would accept it.
    Keep,
}

/// What a list of attributes belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SiteKind {
    /// A function that is declared or defined.
    Function,
    /// A call, invoke or callbr of anything but inline assembly.
    Call,
    /// A call of inline assembly.
    InlineAsm,
    /// A global variable.
    Variable,
}

impl Route {
    /// Returns the route of which nothing is known, on which an unknown attribute is an error.
    pub const fn new() -> Route {
        Route {
            writer: None,
            reader: None,
            on_unknown: OnUnknown::Fail,
            possible_writers: None,
            arch: None,
            site: None,
            value: None,
            may_free: None,
        }
    }

    /// The releases that may have written the input, unless nothing at all was said of it.
    pub(crate) fn writers(self) -> Option<Writers> {
        self.writer.map(Writers::only).or(self.possible_writers)
    }

    /// States the release that wrote the input, or with `None` that it is not known.
    #[must_use]
    pub fn writer(self, writer: impl Into<Option<Release>>) -> Route {
        Route { writer: writer.into(), ..self }
    }

    /// States the release that will read the output. Nothing is written for a release without it.
    #[must_use]
    pub fn reader(self, reader: impl Into<Option<Release>>) -> Route {
        Route { reader: reader.into(), ..self }
    }

    /// States what happens to a kind or a value that this crate does not know.
    #[must_use]
    pub const fn on_unknown(self, on_unknown: OnUnknown) -> Route {
        Route { on_unknown, ..self }
    }

    /// States the module's target triple, which is empty if it has none. Without this, what is
    /// written suits both x86 and AArch64.
    #[must_use]
    pub fn triple(self, triple: impl AsRef<[u8]>) -> Route {
        let arch = Triple::parse(str::from_utf8(triple.as_ref()).unwrap_or_default()).arch;
        Route { arch: Some(arch), ..self }
    }

    /// States what the list belongs to. Without this, function attributes are converted as a
    /// function's, but are not refused for what a call may have.
    #[must_use]
    pub const fn site(self, site: SiteKind) -> Route {
        Route { site: Some(site), ..self }
    }

    /// States the type of the result or parameter whose set is written. Some releases refuse a
    /// promise on a type on which later ones take it, and it is then dropped.
    #[must_use]
    pub const fn value_type(self, ty: ValueType) -> Route {
        Route { value: Some(ty), ..self }
    }
}

/// A [`Route`], or a bare [`Release`] in its place. The release is the LLVM at the other end: the
/// writer of what is read, and the reader of what is written. `None` is a release that is not known.
pub trait ToRoute: sealed::Sealed {}

impl<T: sealed::Sealed> ToRoute for T {}

mod sealed {
    use super::{Release, Route};

    pub trait Sealed {
        fn for_input(self) -> Route;
        fn for_output(self) -> Route;
    }

    impl Sealed for Route {
        fn for_input(self) -> Route {
            self
        }

        fn for_output(self) -> Route {
            self
        }
    }

    impl<R: Into<Option<Release>>> Sealed for R {
        fn for_input(self) -> Route {
            Route::new().writer(self)
        }

        fn for_output(self) -> Route {
            Route::new().reader(self)
        }
    }
}
