//! Whose rules to follow.

use alloc::format;

use crate::releases::Change;
use crate::targets::Target;
use crate::{Error, ErrorKind, Release};

/// The rules of one release of LLVM, and of one target: all that verifying and inlining depend on.
///
/// ```
/// use irattr::rules::{Rules, Signature};
/// use irattr::{Context, Release, ValueType};
///
/// let list = Context::new().parse_list("fn { flatten }")?;
/// let signature = Signature::function(ValueType::VOID, []);
/// assert!(Rules::of(Release::LLVM_23)?.verify(&list, &signature).is_empty());
/// assert!(Rules::ANY.verify(&list, &signature).is_empty());
///
/// let faults = Rules::of(Release::LLVM_22)?.verify(&list, &signature);
/// assert_eq!(faults[0].to_string(), "function: `flatten` needs LLVM 23");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    release: Option<Release>,
    target: Target,
}

impl Rules {
    /// The rules for a host that does not know its release. [`verify`](Self::verify) accepts what
    /// is valid in any from 22 on. It decides on inlining as 22 does, with
    /// the processors of 23 as well, and merges whatever any release does.
    pub const ANY: Rules = Rules { release: None, target: Target::UNKNOWN };

    /// Returns the rules of `release`, by which whatever came after it is a fault.
    ///
    /// # Errors
    /// Fails for a release before 5.
    pub fn of(release: Release) -> Result<Rules, Error> {
        if !release.has(Change::KIND_TABLE) {
            let (first, last) = (Change::KIND_TABLE.release().major(), Release::NEWEST.major());
            let message =
                format!("the rules of {release} are not known: expected {first} to {last}");
            return Err(Error::of(ErrorKind::Unsupported, message));
        }
        Ok(Rules { release: Some(release), ..Rules::ANY })
    }

    /// Returns these rules for the target `triple`, such as `x86_64-unknown-linux-gnu`. Without
    /// one, inlining depends on every difference that matters to some target.
    ///
    /// From LLVM 14 on, there are tables of the processors and features of x86, AArch64, Arm,
    /// RISC-V, s390x and WebAssembly.
    #[must_use]
    pub fn for_target(self, triple: &str) -> Rules {
        Rules { target: Target::parse(triple), ..self }
    }

    /// Returns the release, which [`ANY`](Self::ANY) lacks.
    pub const fn release(self) -> Option<Release> {
        self.release
    }

    pub(crate) const fn target(self) -> Target {
        self.target
    }

    pub(crate) const fn with_target(self, target: Target) -> Rules {
        Rules { target, ..self }
    }

    /// The release whose inliner is followed.
    pub(crate) fn inliner(self) -> Release {
        self.release.unwrap_or(Change::DEFAULT_RULES.release())
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::ANY
    }
}
