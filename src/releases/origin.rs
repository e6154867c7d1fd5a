//! What a host knows about where attributes came from.

use crate::Release;

/// Where a set came from, which decides what some of its attributes mean.
///
/// A set does not hold this. Bitcode names its writer and text does not, so the host states what
/// it knows when it writes for a release:
///
/// - What is known to come from 23 is printed for 23 unchanged.
/// - If the writer is unknown, old strings are converted for the release, and AArch64's `memory`
///   is left alone.
///
/// ```
/// use irattr::text::Printer;
/// use irattr::{AttrBuilder, Origin, Place, Release};
///
/// let attrs: AttrBuilder = "memory(inaccessiblemem: write)".parse()?;
/// let origin = Origin::new().writer(Release::LLVM_22).triple("arm64-apple-macosx");
/// let printed = Printer::new().origin(origin).print_for(Release::LLVM_23, Place::Function, &attrs)?;
/// assert_eq!(printed.text(), "memory(inaccessiblemem: write, target_mem: write)");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    pub(super) writer: Option<Release>,
    pub(super) architecture: Architecture,
    pub(super) site: Option<SiteKind>,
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

/// As much of the target as attributes depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Architecture {
    /// The host did not say, so it may be any.
    #[default]
    Unstated,
    /// The module has no triple.
    Undecided,
    AArch64,
    Other,
}

impl Origin {
    /// Returns the origin of which nothing is known.
    pub const fn new() -> Origin {
        Origin { writer: None, architecture: Architecture::Unstated, site: None }
    }

    /// States the release that wrote the attributes.
    #[must_use]
    pub const fn writer(self, writer: Release) -> Origin {
        Origin { writer: Some(writer), ..self }
    }

    /// States the module's target triple, which is empty if it has none. Without this, whatever
    /// would be needed for any target is done.
    #[must_use]
    pub fn triple(self, triple: impl AsRef<[u8]>) -> Origin {
        let architecture = match triple.as_ref().split(|&byte| byte == b'-').next() {
            None | Some(b"" | b"unknown") => Architecture::Undecided,
            Some(name) if name.starts_with(b"aarch64") || name.starts_with(b"arm64") => {
                Architecture::AArch64
            }
            Some(_) => Architecture::Other,
        };
        Origin { architecture, ..self }
    }

    /// States what the list belongs to. Without this, function attributes are converted as a
    /// function's, but are not refused for what a call may have.
    #[must_use]
    pub const fn site(self, site: SiteKind) -> Origin {
        Origin { site: Some(site), ..self }
    }
}
