//! What the attributes say about inlining one call.

mod builtins;
mod decision;
mod target;

use alloc::vec::Vec;

pub use decision::{InlineDecision, InlineReason, InlineVerdict};

use crate::releases::Change;
use crate::rules::inline::{ROLES, null_validity};
use crate::rules::{Conflict, Rules};
use crate::{Attr, Attrs, Kind, Release};

impl Rules {
    /// Decides whether a direct call is inlined, as far as attributes decide it.
    ///
    /// It takes the function attributes of the caller, of the call and of the callee. It never
    /// allows what LLVM refuses for their sake: where more would have to be known, the verdict is
    /// [`Unknown`](InlineVerdict::Unknown). What is not an attribute is left to the host: the cost,
    /// the callee's linkage, and whether its body can be inlined anywhere (recursion, `va_start`,
    /// `indirectbr`).
    ///
    /// ```
    /// use irattr::rules::Rules;
    /// use irattr::{AttrBuilder, Release};
    ///
    /// let rules = Rules::of(Release::LLVM_22)?.for_target("aarch64-unknown-linux-gnu");
    /// let plain = AttrBuilder::new();
    /// let sve: AttrBuilder = r#""target-features"="+sve""#.parse()?;
    /// assert_eq!(rules.inline_decision(&sve, &plain, &plain).to_string(), "allowed");
    /// assert_eq!(
    ///     rules.inline_decision(&plain, &plain, &sve).to_string(),
    ///     "never: the caller lacks the target features `+sve`"
    /// );
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn inline_decision(self, caller: &Attrs, call: &Attrs, callee: &Attrs) -> InlineDecision {
        let release = self.inliner();
        let is_forced = call.has(Kind::ALWAYS_INLINE) || callee.has(Kind::ALWAYS_INLINE);
        let is_flattened = !is_forced && caller.has(Kind::FLATTEN);
        let is_free = !is_forced && !is_flattened;
        let minds_call = is_free || (is_forced && release.has(Change::NO_INLINE_CALL_WINS));
        let minds_loader = is_free && release.has(Change::HOT_PATCHING);
        let requests = [
            (is_presplit_coroutine(release, callee), InlineReason::PresplitCoroutine),
            (is_forced, InlineReason::AlwaysInline),
            (is_flattened, InlineReason::Flatten),
            (minds_call && call.has(Kind::NO_INLINE), InlineReason::NoInlineCall),
            (is_free && callee.has(Kind::NO_INLINE), InlineReason::NoInlineCallee),
            (is_free && caller.has(Kind::OPT_NONE), InlineReason::OptNoneCaller),
            (
                minds_loader && callee.has_string("loader-replaceable"),
                InlineReason::LoaderReplaceable,
            ),
        ];
        let mut reasons =
            Vec::from_iter(requests.into_iter().filter_map(|(is, why)| is.then_some(why)));

        if !is_forced {
            let minds_null = is_free && !release.has(Change::NULL_VALIDITY_INLINES);
            let null = null_conflict(release, caller, callee).filter(|_| minds_null);
            let conflicts = self.option_conflicts(caller, callee).into_iter().chain(null);
            reasons.extend(conflicts.map(InlineReason::Incompatible));
            if release.has(Change::BUILTINS_BIND_INLINING) {
                reasons.extend(builtins::reasons(caller, callee));
            }
        } else if !release.has(Change::STRICT_FP_YIELDS) {
            let conflicts = self.option_conflicts(caller, callee).into_iter();
            let strict = conflicts.filter(|conflict| conflict.kind() == Some(Kind::STRICT_FP));
            reasons.extend(strict.map(InlineReason::Incompatible));
        }
        if !is_forced || release.has(Change::FEATURES_BIND_ALWAYS_INLINE) {
            reasons.extend(target::reasons(self, [caller, callee]));
        }
        reasons.extend(unknown_conflict(caller, call, callee).map(InlineReason::Undecided));
        InlineDecision::new(reasons)
    }
}

fn is_presplit_coroutine(release: Release, callee: &Attrs) -> bool {
    let reads_string = release.has(Change::COROUTINES_BIND_INLINING)
        && release < Kind::PRESPLIT_COROUTINE.first_release();
    callee.has(Kind::PRESPLIT_COROUTINE)
        || (reads_string && callee.has_string("coroutine.presplit"))
}

/// An unknown attribute that only one function has, or that the call adds.
fn unknown_conflict(caller: &Attrs, call: &Attrs, callee: &Attrs) -> Option<Conflict> {
    Conflict::check_unknown([caller, callee], ROLES).err().or_else(|| {
        let added = call.unknown().find(|it| callee.unknown_named_like(it) != Some(it))?;
        let sides = [Some(added), callee.unknown_named_like(added)];
        Some(Conflict::between(sides.map(|it| it.cloned().map(Attr::from)), ["the call", ROLES[1]]))
    })
}

/// The callee's accesses to address zero would be undefined in the caller.
fn null_conflict(release: Release, caller: &Attrs, callee: &Attrs) -> Option<Conflict> {
    let [ours, theirs] = [caller, callee].map(|attrs| null_validity(release, attrs));
    (theirs.is_some() && ours.is_none()).then(|| Conflict::between([None, theirs], ROLES))
}
