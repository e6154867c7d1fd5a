//! What the attributes say about inlining one call.

use alloc::borrow::ToOwned;
use alloc::vec::Vec;

use super::decision::{InlineDecision, InlineReason};
use super::features::{TargetFeatures, unmatched};
use crate::releases::Change;
use crate::rules::conflict::Roles;
use crate::rules::{Conflict, Rules};
use crate::{Attr, Attrs, Kind};

const ROLES: Roles = ["the caller", "the callee"];

impl Rules {
    /// Decides whether a direct call is inlined, as far as attributes decide it.
    ///
    /// It takes the function attributes of the caller, of the call and of the callee.
    pub fn inline_decision(self, caller: &Attrs, call: &Attrs, callee: &Attrs) -> InlineDecision {
        let release = self.inliner();
        let is_forced = call.has(Kind::ALWAYS_INLINE) || callee.has(Kind::ALWAYS_INLINE);
        let is_flattened = !is_forced && caller.has(Kind::FLATTEN);
        let is_free = !is_forced && !is_flattened;
        let requests = [
            (callee.has(Kind::PRESPLIT_COROUTINE), InlineReason::PresplitCoroutine),
            (is_forced, InlineReason::AlwaysInline),
            (is_flattened, InlineReason::Flatten),
            (!is_flattened && call.has(Kind::NO_INLINE), InlineReason::NoInlineCall),
            (is_free && callee.has(Kind::NO_INLINE), InlineReason::NoInlineCallee),
            (is_free && caller.has(Kind::OPT_NONE), InlineReason::OptNoneCaller),
            (is_free && callee.has_string("loader-replaceable"), InlineReason::LoaderReplaceable),
        ];
        let mut reasons =
            Vec::from_iter(requests.into_iter().filter_map(|(is, why)| is.then_some(why)));

        if !is_forced {
            let is_known =
                |conflict: &Conflict| conflict.kind().is_some() || conflict.key().is_some();
            let general = self.inline_compatible(caller, callee).err().filter(is_known);
            let minds_null = is_free && !release.has(Change::NULL_VALIDITY_INLINES);
            let null = null_conflict(caller, callee).filter(|_| minds_null);
            let conflicts =
                general.into_iter().chain(null).chain(builtin_conflicts(caller, callee));
            reasons.extend(conflicts.map(InlineReason::Incompatible));
        }
        if !is_forced || release.has(Change::FEATURES_BIND_ALWAYS_INLINE) {
            reasons.extend(target_reasons(caller, callee));
        }
        reasons.extend(unknown_conflict(caller, call, callee).map(InlineReason::Undecided));
        InlineDecision::new(reasons)
    }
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
fn null_conflict(caller: &Attrs, callee: &Attrs) -> Option<Conflict> {
    let kind = Kind::NULL_POINTER_IS_VALID;
    (callee.has(kind) && !caller.has(kind))
        .then(|| Conflict::over_kind(kind, [caller, callee], ROLES))
}

/// The caller would turn the callee's code into calls of library functions that it must not call,
/// such as the `memcpy` that it implements.
fn builtin_conflicts(caller: &Attrs, callee: &Attrs) -> impl Iterator<Item = Conflict> {
    const ALL: &[u8] = b"no-builtins";
    let keys = callee.strings().map(|(key, _)| key);
    keys.filter(|key| *key == ALL || key.starts_with(b"no-builtin-"))
        .filter(move |key| !caller.has_string(ALL) && !caller.has_string(key))
        .map(move |key| Conflict::over_key(key, [caller, callee], ROLES))
}

fn target_reasons(caller: &Attrs, callee: &Attrs) -> Vec<InlineReason> {
    let undecided = |key: &[u8]| {
        (caller.string_bytes(key) != callee.string_bytes(key))
            .then(|| InlineReason::Undecided(Conflict::over_key(key, [caller, callee], ROLES)))
    };
    let features = match (TargetFeatures::of(caller), TargetFeatures::of(callee)) {
        (Ok(ours), Ok(theirs)) => feature_reason(ours, theirs),
        _ => undecided(TargetFeatures::KEY.as_bytes()),
    };
    // AArch64 has rules of its own for the state of its matrix extension. Even two functions that
    // both make a new state cannot be merged.
    let lone = caller.strings().filter(|(key, _)| !callee.has_string(key));
    let keys = callee.strings().chain(lone).map(|(key, _)| key);
    let matrix_state = keys.filter(|key| key.starts_with(b"aarch64_")).filter_map(|key| {
        let is_new = key.starts_with(b"aarch64_new_") && callee.has_string(key);
        let conflict = || Conflict::over_key(key, [caller, callee], ROLES);
        undecided(key).or_else(|| is_new.then(|| InlineReason::Undecided(conflict())))
    });
    features.into_iter().chain(undecided(b"target-cpu")).chain(matrix_state).collect()
}

fn feature_reason(caller: TargetFeatures<'_>, callee: TargetFeatures<'_>) -> Option<InlineReason> {
    if caller == callee {
        return None;
    }
    let owned = |names: Vec<&str>| Vec::from_iter(names.into_iter().map(str::to_owned));
    let mut refused = Vec::from_iter(callee.refused_by(caller));
    if !refused.is_empty() {
        refused.sort_unstable();
        refused.dedup();
        return Some(InlineReason::FeaturesOff(owned(refused)));
    }
    // Overruled mentions count here: `+avx2,-avx2` leaves `avx` on.
    let missing = unmatched(callee.mentions(), caller.mentions());
    (!missing.is_empty()).then(|| InlineReason::FeaturesMissing(owned(missing)))
}
