//! The back end's say in inlining. Each pair of sets is the caller's and the callee's.

use alloc::borrow::ToOwned;
use alloc::vec::Vec;

use super::decision::{InlineReason, InlineVerdict};
use crate::reason::TargetFeatures;
use crate::releases::{Change, Span, denormal, in_force};
use crate::rules::inline::ROLES;
use crate::rules::{Conflict, Rules};
use crate::targets::{
    BACK_CHAIN_KEY, CPU_KEY, FEATURES_KEY, FeatureSet, SOFT_FLOAT_KEY, Subtarget, TUNING_KEY,
    Target,
};
use crate::triple::Arch;
use crate::{Attrs, Release};

/// The strings from which a back end that has a table works out a function's features.
const FEATURE_KEYS: [&str; 5] = [CPU_KEY, FEATURES_KEY, TUNING_KEY, SOFT_FLOAT_KEY, BACK_CHAIN_KEY];

/// Further strings that keep some back end from inlining, by rules that we do not follow.
const OTHER_KEYS: [(KeysOf, Span); 4] = [
    ((&[Arch::AmdGpu], &["amdgpu-ieee", "amdgpu-dx10-clamp"]), Span::ALWAYS),
    (
        (&[Arch::AmdGpu], &[denormal::GENERAL_KEY, denormal::FLOAT_KEY]),
        Span::ALWAYS.until(Change::DENORMALS_BIND_INLINING),
    ),
    ((&[Arch::Hexagon], &["unsafe-fp-math"]), Span::ALWAYS.until(Change::UNSAFE_MATH_KEYS_UNUSED)),
    (
        (&[Arch::Mips, Arch::Mips64], &["mips16", "nomips16", "micromips", "nomicromips"]),
        Span::ALWAYS,
    ),
];

type KeysOf = (&'static [Arch], &'static [&'static str]);

/// With the processor's tuning, these decide whether x86 uses its 512-bit registers.
const VECTOR_WIDTH_KEYS: [&str; 2] = ["min-legal-vector-width", "prefer-vector-width"];

pub(super) fn reasons(rules: Rules, sets: [&Attrs; 2]) -> Vec<InlineReason> {
    let target = rules.target();
    let mut reasons = Vec::new();
    if differences(FEATURE_KEYS, sets).next().is_some() {
        let known = match target.arch {
            Arch::Unknown => refusal_by_any_table(rules, sets),
            _ => by_table(rules, rules.table_release(&sets), sets),
        };
        let doubts = || differences(FEATURE_KEYS, sets).map(InlineReason::Undecided).collect();
        reasons = known.unwrap_or_else(doubts);
    }
    if reasons.is_empty() && vector_width_may_differ(rules, sets) {
        reasons.push(InlineReason::CallsInBody);
    }
    let other_keys =
        in_force(&OTHER_KEYS, rules.inliner()).filter(|(arches, _)| target.may_be_one_of(arches));
    let others = differences(other_keys.flat_map(|(_, keys)| keys.iter().copied()), sets);
    let matrix_state = matrix_conflicts(sets).filter(|_| target.may_be_one_of(&[Arch::AArch64]));
    reasons.extend(others.chain(matrix_state).map(InlineReason::Undecided));
    reasons
}

fn differences<'a>(
    keys: impl IntoIterator<Item = &'a str>,
    sets @ [caller, callee]: [&Attrs; 2],
) -> impl Iterator<Item = Conflict> {
    let keys = keys.into_iter().filter(|key| caller.string_bytes(key) != callee.string_bytes(key));
    keys.map(move |key| Conflict::over_key(key.as_bytes(), sets, ROLES))
}

fn features(rules: Rules, release: Release, sets: [&Attrs; 2]) -> Option<[TargetFeatures<'_>; 2]> {
    let [caller, callee] = sets.map(|attrs| TargetFeatures::in_release(rules, release, attrs).ok());
    Some([caller?, callee?])
}

/// The reasons that the features give, or `None` if the table does not settle them.
fn by_table(rules: Rules, release: Release, sets: [&Attrs; 2]) -> Option<Vec<InlineReason>> {
    if rules.target().table(release)?.compares_text {
        let conflicts = differences([CPU_KEY, FEATURES_KEY], sets);
        return Some(conflicts.map(InlineReason::Incompatible).collect());
    }
    let [of_caller, of_callee] = features(rules, release, sets)?;
    let subtargets @ [caller, callee] = of_caller.subtargets_with(of_callee)?;
    let table = caller.table;

    // A feature of a newer LLVM may imply the very one that seems to be lacking.
    let unknown = [of_caller, of_callee].map(TargetFeatures::unknown_on);
    let lacked = |lacking: FeatureSet, unknown: &[&str]| {
        let features = Vec::from_iter(table.names(lacking).map(str::to_owned));
        (!features.is_empty() && unknown.is_empty())
            .then(|| (features, cause(lacking, subtargets, sets)))
    };
    let only_in_callee = callee.on & caller.off & table.needed_by_callee;
    let only_in_caller = caller.on & callee.off & table.needed_by_caller;
    let refusals = [
        lacked(only_in_callee, &unknown[0])
            .map(|(features, cause)| InlineReason::CallerLacks { features, cause }),
        lacked(only_in_caller, &unknown[1])
            .map(|(features, cause)| InlineReason::CalleeLacks { features, cause }),
    ];
    if refusals.iter().any(Option::is_some) {
        return Some(refusals.into_iter().flatten().collect());
    }

    let extra = caller.on - callee.on;
    let unmeasured = (extra | (callee.on - caller.on)) & table.unmeasured;
    let is_settled = caller.is_exact()
        && callee.is_exact()
        && (only_in_callee | only_in_caller | unmeasured).is_empty()
        && unknown[0] == unknown[1];
    let minds_calls = table.minds_calls && !(extra & table.needed_by_callee).is_empty();
    is_settled.then(|| Vec::from_iter(minds_calls.then_some(InlineReason::CallsInBody)))
}

/// The string other than the list that the `lacking` features most likely came from.
fn cause(
    lacking: FeatureSet,
    [caller, callee]: [Subtarget; 2],
    sets: [&Attrs; 2],
) -> Option<Conflict> {
    let is_lacking =
        |features: Option<FeatureSet>| !(features.unwrap_or_default() & lacking).is_empty();
    let keys = [
        (SOFT_FLOAT_KEY, is_lacking(caller.table.feature("soft-float"))),
        (BACK_CHAIN_KEY, is_lacking(caller.table.feature("backchain"))),
        (TUNING_KEY, (lacking - caller.tuning - callee.tuning).is_empty()),
        (CPU_KEY, true),
    ];
    differences(keys.into_iter().filter(|(_, is_apt)| *is_apt).map(|(key, _)| key), sets).next()
}

/// Without a target, the names of the processors and features may still give it away. That is enough
/// to refuse, if every target that has those names does, but not to allow.
fn refusal_by_any_table(rules: Rules, sets: [&Attrs; 2]) -> Option<Vec<InlineReason>> {
    let mut answers = Target::all_with_tables().filter_map(|target| {
        let rules = rules.with_target(target);
        let release = rules.table_release(&sets);
        let has_names = features(rules, release, sets)?.iter().all(|it| it.is_all_known());
        has_names.then(|| by_table(rules, release, sets).unwrap_or_default())
    });
    let refuses =
        |reasons: &Vec<InlineReason>| reasons.iter().any(|it| it.verdict() == InlineVerdict::Never);
    answers.next().filter(|first| refuses(first) && answers.all(|other| refuses(&other)))
}

fn vector_width_may_differ(rules: Rules, sets: [&Attrs; 2]) -> bool {
    let keys = VECTOR_WIDTH_KEYS.into_iter().chain([CPU_KEY, TUNING_KEY, FEATURES_KEY]);
    let may_have_avx512 = || {
        // Only x86 has the feature, so that is the target to ask about.
        let is_unknown = rules.target() == Target::UNKNOWN;
        let x86 = if is_unknown { rules.for_target("x86_64") } else { rules };
        let Ok(features) = x86.target_features(sets[1]) else { return true };
        features.get("avx512f").unwrap_or(!is_unknown)
    };
    rules.inliner().has(Change::VECTOR_WIDTH_BINDS_INLINING)
        && rules.target().may_be_one_of(&[Arch::X86, Arch::X86_64])
        && differences(keys, sets).next().is_some()
        && may_have_avx512()
}

/// AArch64 has rules of its own for the state of its matrix extension, which turn on what the callee
/// does. Even two functions that both make a new state cannot be merged.
fn matrix_conflicts(sets @ [caller, callee]: [&Attrs; 2]) -> impl Iterator<Item = Conflict> {
    let lone = caller.strings().filter(|(key, _)| !callee.has_string(key));
    let keys = callee.strings().chain(lone).map(|(key, _)| key);
    keys.filter(|key| key.starts_with(b"aarch64_"))
        .filter(|key| {
            let is_new = key.starts_with(b"aarch64_new_") || key.ends_with(b"_new");
            caller.has_string(key) != callee.has_string(key) || is_new
        })
        .map(move |key| Conflict::over_key(key, sets, ROLES))
}
