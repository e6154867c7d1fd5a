//! The answer to whether a call is inlined.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::rules::Conflict;

/// Whether a call is inlined, as far as attributes decide it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InlineVerdict {
    /// Whatever it costs.
    Always,
    /// Not at any price.
    Never,
    /// If it is worth its cost.
    Allowed,
    /// It depends on the callee's body, or on what we do not know of the target or of a newer LLVM.
    /// This is no permission. It prints as "depends".
    Unknown,
}

/// One thing that bears on inlining a call. `Display` says it in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InlineReason {
    /// The call or the callee has `alwaysinline`.
    AlwaysInline,
    /// The caller has `flatten`.
    Flatten,
    /// The call has `noinline`.
    NoInlineCall,
    /// The callee has `noinline`.
    NoInlineCallee,
    /// The caller has `optnone`.
    OptNoneCaller,
    /// The callee is a coroutine that has yet to be split.
    PresplitCoroutine,
    /// The callee has `"loader-replaceable"`.
    LoaderReplaceable,
    /// The caller, which is the conflict's first side, and the callee were compiled in ways that
    /// do not mix: a sanitizer, `strictfp`, `"no-builtins"`, `null_pointer_is_valid`, and so on.
    Incompatible(Conflict),
    /// The callee has target features that the caller lacks.
    CallerLacks {
        /// Their sorted names, without those that the others imply.
        features: Vec<String>,
        /// What else differs that gives features, such as `"target-cpu"`.
        cause: Option<Conflict>,
    },
    /// The caller has target features that must be the same on both sides, such as Arm's
    /// `thumb-mode`.
    CalleeLacks {
        /// Their sorted names, without those that the others imply.
        features: Vec<String>,
        /// What else differs that gives features, such as `"target-cpu"`.
        cause: Option<Conflict>,
    },
    /// The caller has other vector registers, or may have, so that a call in the callee's body
    /// might pass its values differently once it is inlined. This is no obstacle if all those calls,
    /// but for those of intrinsics, pass and return only scalars.
    CallsInBody,
    /// We cannot tell what this difference means: in `"target-cpu"` on a target without a table,
    /// say, or in an unknown attribute.
    Undecided(Conflict),
}

impl InlineReason {
    /// Returns the verdict that this reason gives if it is the only one.
    pub fn verdict(&self) -> InlineVerdict {
        match self {
            InlineReason::AlwaysInline | InlineReason::Flatten => InlineVerdict::Always,
            InlineReason::CallsInBody | InlineReason::Undecided(_) => InlineVerdict::Unknown,
            _ => InlineVerdict::Never,
        }
    }

    /// Returns whether the source or the front end asked for this, as with `noinline`. Any other
    /// reason is a side effect of compiling the two functions with different options.
    pub fn is_deliberate(&self) -> bool {
        self.verdict() != InlineVerdict::Unknown
            && !matches!(
                self,
                InlineReason::Incompatible(_)
                    | InlineReason::CallerLacks { .. }
                    | InlineReason::CalleeLacks { .. }
            )
    }
}

/// A verdict on inlining one call, with its reasons. `Display` gives both.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct InlineDecision(Vec<InlineReason>);

impl InlineDecision {
    pub(super) fn new(mut reasons: Vec<InlineReason>) -> InlineDecision {
        let ranks = [InlineVerdict::Never, InlineVerdict::Unknown, InlineVerdict::Always];
        reasons.sort_by_key(|reason| ranks.iter().position(|rank| *rank == reason.verdict()));
        InlineDecision(reasons)
    }

    /// Returns the verdict.
    pub fn verdict(&self) -> InlineVerdict {
        self.reason().map_or(InlineVerdict::Allowed, InlineReason::verdict)
    }

    /// Returns the reason for the verdict, a deliberate one if there is a choice. Only
    /// [`Allowed`](InlineVerdict::Allowed) has none.
    pub fn reason(&self) -> Option<&InlineReason> {
        self.0.first()
    }

    /// Returns every reason: those that forbid, then those that leave a doubt, then those that
    /// force. A host that can settle a doubt takes the verdict of the first reason that remains.
    pub fn reasons(&self) -> &[InlineReason] {
        &self.0
    }
}

impl fmt::Display for InlineVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            InlineVerdict::Always => "always",
            InlineVerdict::Never => "never",
            InlineVerdict::Allowed => "allowed",
            InlineVerdict::Unknown => "depends",
        })
    }
}

impl fmt::Display for InlineReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            InlineReason::AlwaysInline => f.write_str("the call or callee has `alwaysinline`"),
            InlineReason::Flatten => f.write_str("the caller has `flatten`"),
            InlineReason::NoInlineCall => f.write_str("the call has `noinline`"),
            InlineReason::NoInlineCallee => f.write_str("the callee has `noinline`"),
            InlineReason::OptNoneCaller => f.write_str("the caller has `optnone`"),
            InlineReason::PresplitCoroutine => f.write_str("the callee is a coroutine that has yet to be split"),
            InlineReason::LoaderReplaceable => {
                f.write_str(r#"the callee has `"loader-replaceable"`"#)
            }
            InlineReason::Incompatible(conflict) | InlineReason::Undecided(conflict) => {
                conflict.fmt(f)
            }
            InlineReason::CallerLacks { features, cause } => lack(f, "caller", features, cause.as_ref()),
            InlineReason::CalleeLacks { features, cause } => lack(f, "callee", features, cause.as_ref()),
            InlineReason::CallsInBody => f.write_str(
                "the caller has other target features, which may change how the callee's calls pass vectors and aggregates",
            ),
        }
    }
}

fn lack(
    f: &mut fmt::Formatter<'_>,
    who: &str,
    features: &[String],
    cause: Option<&Conflict>,
) -> fmt::Result {
    write!(f, "the {who} lacks the target features `+{}`", features.join("`, `+"))?;
    cause.map_or(Ok(()), |cause| write!(f, " ({cause})"))
}

impl fmt::Display for InlineDecision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.verdict())?;
        self.reason().map_or(Ok(()), |reason| write!(f, ": {reason}"))
    }
}
