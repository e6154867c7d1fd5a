//! Whose rules to follow.

use alloc::format;

use crate::releases::Change;
use crate::{Error, ErrorKind, Release};

/// The rules of one release, where releases differ: in verifying and in inlining.
///
/// The free functions of this module are LLVM 22's, and treat what came later as the release does
/// that brought it. Type masks, intersection and ABI matching are the same in 22 and 23.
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules(Option<Release>);

impl Rules {
    /// The rules for a host that does not know its release. [`verify`](Self::verify) accepts what
    /// is valid in any from 22 on. Inlining follows 22, which compares and merges the most.
    pub const ANY: Rules = Rules(None);

    pub(super) const OLDEST: Release = Change::KNOWN_RULES.release();

    /// Returns the rules of `release`, by which whatever came after it is a fault.
    ///
    /// # Errors
    /// Fails for a release before 22.
    pub fn of(release: Release) -> Result<Rules, Error> {
        if release < Rules::OLDEST {
            let (first, last) = (Rules::OLDEST.major(), Release::NEWEST.major());
            let message =
                format!("the rules of {release} are not known: expected {first} to {last}");
            return Err(Error::of(ErrorKind::Unsupported, message));
        }
        Ok(Rules(Some(release)))
    }

    /// Returns the release, which [`ANY`](Self::ANY) lacks.
    pub const fn release(self) -> Option<Release> {
        self.0
    }

    /// The release whose inliner is followed.
    pub(crate) fn inliner(self) -> Release {
        self.0.unwrap_or(Rules::OLDEST)
    }
}
