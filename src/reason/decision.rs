//! The answer to whether a call is inlined.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::attr::escape::Excerpt;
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
    /// It depends on what only the target, or a newer LLVM, knows.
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
    /// The callee turns these features on, and the caller turns them off. They are sorted.
    FeaturesOff(Vec<String>),
    /// The callee may have these features, and the caller's list does not show that it has. Its
    /// processor or another feature may imply them. They are sorted.
    FeaturesMissing(Vec<String>),
    /// We cannot tell what this difference means: in `"target-cpu"`, say, or in an unknown attribute.
    Undecided(Conflict),
}

impl InlineReason {
    /// Returns the verdict that this reason gives if it is the only one.
    pub fn verdict(&self) -> InlineVerdict {
        match self {
            InlineReason::AlwaysInline | InlineReason::Flatten => InlineVerdict::Always,
            InlineReason::FeaturesMissing(_) | InlineReason::Undecided(_) => InlineVerdict::Unknown,
            _ => InlineVerdict::Never,
        }
    }

    /// Returns whether the source or the front end asked for this, as with `noinline`. Any other
    /// reason is a side effect of compiling the two functions with different options.
    pub fn is_deliberate(&self) -> bool {
        self.verdict() != InlineVerdict::Unknown
            && !matches!(self, InlineReason::Incompatible(_) | InlineReason::FeaturesOff(_))
    }
}

/// A verdict on inlining one call, with its reasons. `Display` gives both.
#[derive(Clone, Debug, PartialEq, Eq)]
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
            InlineVerdict::Unknown => "unknown",
        })
    }
}

impl fmt::Display for InlineReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |names: &[String]| {
            let quoted = names.iter().map(|name| format!("`{}`", Excerpt(name.as_bytes())));
            Vec::from_iter(quoted).join(", ")
        };
        match self {
            InlineReason::AlwaysInline => f.write_str("the call or callee has `alwaysinline`"),
            InlineReason::Flatten => f.write_str("the caller has `flatten`"),
            InlineReason::NoInlineCall => f.write_str("the call has `noinline`"),
            InlineReason::NoInlineCallee => f.write_str("the callee has `noinline`"),
            InlineReason::OptNoneCaller => f.write_str("the caller has `optnone`"),
            InlineReason::PresplitCoroutine => f.write_str("the callee has `presplitcoroutine`"),
            InlineReason::LoaderReplaceable => {
                f.write_str(r#"the callee has `"loader-replaceable"`"#)
            }
            InlineReason::Incompatible(conflict) | InlineReason::Undecided(conflict) => {
                conflict.fmt(f)
            }
            InlineReason::FeaturesOff(names) => {
                write!(f, "the caller turns off features of the callee: {}", list(names))
            }
            InlineReason::FeaturesMissing(names) => {
                write!(f, "the caller may lack features of the callee: {}", list(names))
            }
        }
    }
}

impl fmt::Display for InlineDecision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.verdict())?;
        self.reason().map_or(Ok(()), |reason| write!(f, ": {reason}"))
    }
}
