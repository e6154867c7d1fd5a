//! The inlining decision and its reasons. `inliner` holds the verdicts against the real inliner.

use irattr::reason::{InlineDecision, InlineReason, InlineVerdict};
use irattr::rules::Rules;
use irattr::{Attr, AttrBuilder, Release};

use crate::support::{attrs, release};

fn decide(caller: &str, call: &str, callee: &str) -> InlineDecision {
    Rules::of(Release::LLVM_22).unwrap().inline_decision(
        &attrs(caller),
        &attrs(call),
        &attrs(callee),
    )
}

#[track_caller]
fn check(is_deliberate: bool, cases: &[([&str; 3], &str)]) {
    for ([caller, call, callee], expected) in cases {
        let decision = decide(caller, call, callee);
        assert_eq!(decision.to_string(), *expected);
        assert_eq!(decision.reason().is_some_and(InlineReason::is_deliberate), is_deliberate);
    }
}

#[test]
fn requests_are_deliberate() {
    let always = "always: the call or callee has `alwaysinline`";
    check(
        true,
        &[
            (["", "", "alwaysinline"], always),
            (
                ["noinline optnone", "alwaysinline", r#"noinline strictfp "target-features"="+a""#],
                always,
            ),
            (["", "noinline", "alwaysinline"], "never: the call has `noinline`"),
            (["", "", "noinline strictfp"], "never: the callee has `noinline`"),
            (["noinline optnone", "", ""], "never: the caller has `optnone`"),
            (
                ["", "", "alwaysinline presplitcoroutine"],
                "never: the callee is a coroutine that has yet to be split",
            ),
            (
                ["", "", r#""loader-replaceable""#],
                r#"never: the callee has `"loader-replaceable"`"#,
            ),
        ],
    );
}

#[test]
fn options_that_do_not_mix_are_accidental() {
    for attr in
        ["sanitize_address", "null_pointer_is_valid", r#""no-builtins""#, r#""no-builtin-memcpy""#]
    {
        let expected = format!("never: the callee has `{attr}`, but the caller does not");
        check(
            false,
            &[([r#""no-builtin-memset""#, "", attr], &expected), ([attr, "", attr], "allowed")],
        );
    }
    check(
        false,
        &[
            (["noinline null_pointer_is_valid presplitcoroutine", "", ""], "allowed"),
            ([r#""no-builtins""#, "", r#""no-builtin-memcpy""#], "allowed"),
        ],
    );
}

/// The decision for a caller and a callee, each as `key=value` or the value of `"target-features"`.
fn decide_on(major: u32, triple: &str, sides: [&str; 2]) -> String {
    let [caller, callee] = sides.map(|side| {
        let strings =
            side.split_whitespace().map(|it| it.split_once('=').unwrap_or(("target-features", it)));
        AttrBuilder::from_iter(strings.map(|(key, value)| Attr::string(key, value)))
    });
    let rules = Rules::of(release(major)).unwrap().for_target(triple);
    rules.inline_decision(&caller, &attrs(""), &callee).to_string()
}

#[test]
fn each_target_has_its_own_rules() {
    let caller_lacks = "never: the caller lacks the target features";
    let callee_lacks = "never: the callee lacks the target features";
    for (major, triple, sides, start, name) in [
        (22, "x86_64", ["+sse2,+avx", "+sse2"], "depends: the caller has other", "vectors"),
        (22, "x86_64", ["target-cpu=haswell", "target-cpu=haswell +avx2"], "allowed", ""),
        (22, "x86_64", ["-fast-gather", "+fast-gather"], "allowed", ""),
        (22, "x86_64", ["", "+egpr"], caller_lacks, "`+egpr`"),
        (22, "i686", ["", "+egpr"], "allowed", ""),
        (22, "x86_64", ["", "use-soft-float=true"], caller_lacks, "use-soft-float"),
        (22, "aarch64", ["+execute-only", ""], callee_lacks, "`+execute-only`"),
        (22, "aarch64", ["", "tune-cpu=apple-m1"], caller_lacks, "tune-cpu"),
        (22, "aarch64", ["", "+fuse-address"], caller_lacks, "fuse-address"),
        (23, "aarch64", ["", "+fuse-address"], "allowed", ""),
        (19, "s390x", ["target-cpu=z13", "target-cpu=z10"], "never", "z10"),
        (22, "armv7", ["+thumb-mode", ""], callee_lacks, "`+thumb-mode`"),
        (22, "thumbv7m-none-eabi", ["", "target-cpu=cortex-m3"], caller_lacks, "cortex-m3"),
        (22, "thumbv7m-none-eabi", ["", "+hwdiv,+thumb-mode"], "allowed", ""),
        (22, "riscv64", ["+v", "+zve32x"], "allowed", ""),
        (22, "s390x", ["target-cpu=z10", "target-cpu=z13"], caller_lacks, "`+vector`"),
        (22, "powerpc64le", ["+vsx,+htm", "+vsx"], "depends", "+vsx,+htm"),
        (22, "amdgcn", ["", "amdgpu-ieee=false"], "depends", "amdgpu-ieee"),
        (22, "x86_64", ["", "amdgpu-ieee=false"], "allowed", ""),
        (22, "aarch64", ["aarch64_in_za=", "aarch64_in_za="], "allowed", ""),
        (22, "aarch64", ["aarch64_new_za=", "aarch64_new_za="], "depends", "aarch64_new_za"),
        (22, "x86_64", ["target-cpu=future", "+avx"], "depends", "future"),
        (22, "x86_64", ["", "+future"], "depends", "future"),
        (22, "x86_64", ["+future", "+avx"], "depends", "future"),
        (22, "x86_64", ["", "unsigned"], "depends", "unsigned"),
        (13, "x86_64", ["", "+avx"], "depends", "+avx"),
    ] {
        let decision = decide_on(major, triple, sides);
        assert!(decision.starts_with(start) && decision.contains(name), "{sides:?}: {decision}");
    }
}

#[test]
fn without_a_target_no_difference_that_matters_to_one_is_allowed() {
    for (sides, verdict) in [
        (["+a target-cpu=x", "+a target-cpu=x"], "allowed"),
        (["+sse2,+avx", "+sse2"], "depends"),
        (["+thumb-mode", ""], "depends"),
        (["-avx2", "+avx2"], "never"),
        (["-odd", "+odd"], "depends"),
        (["", "use-soft-float=true"], "depends"),
        (["", "amdgpu-ieee=false"], "depends"),
    ] {
        assert!(decide_on(22, "", sides).starts_with(verdict), "{sides:?}");
    }
}

#[test]
fn merging_turns_off_the_fast_math_that_the_release_would_apply_to_the_callee() {
    let caller = attrs(r#""approx-func-fp-math"="true" "unsafe-fp-math"="true""#);
    let of = |major| Rules::of(release(major)).unwrap();
    let still_on = [of(14), of(15), of(21), of(22), Rules::ANY].map(|rules| {
        let merged = rules.merge_for_inlining(&caller, &attrs(""));
        ["approx-func-fp-math", "unsafe-fp-math"].map(|key| merged.string(key) == Some("true"))
    });
    assert_eq!(still_on, [[true, false], [false; 2], [false; 2], [true; 2], [false; 2]]);
}

#[test]
fn every_reason_is_listed_with_the_decisive_one_first() {
    let decision = decide("", "", r#"noinline "no-builtins" "target-features"="+odd""#);
    let verdicts = Vec::from_iter(decision.reasons().iter().map(InlineReason::verdict));
    assert_eq!(verdicts, [InlineVerdict::Never, InlineVerdict::Never, InlineVerdict::Unknown]);
}

#[test]
fn an_unknown_attribute_must_match() {
    check(
        false,
        &[
            (["later", "later", "later"], "allowed"),
            (
                ["", "", "alwaysinline later"],
                "depends: the callee has `later`, but the caller does not",
            ),
            (["", "later", ""], "depends: the call has `later`, but the callee does not"),
            (
                ["", "", "strictfp later"],
                "never: the callee has `strictfp`, but the caller does not",
            ),
        ],
    );
}

#[test]
fn llvm_23_decides_some_calls_differently() {
    use InlineVerdict::{Allowed, Always, Never};
    for (sets, expected) in [
        (["", "", "null_pointer_is_valid"], [Never, Allowed]),
        (
            [r#""target-features"="-avx""#, "alwaysinline", r#""target-features"="+avx""#],
            [Always, Never],
        ),
        (["", "", r#""denormal-fp-math"="preserve-sign""#], [Never, Allowed]),
        (["flatten", "noinline", "noinline"], [Always, Always]),
        (["flatten", "noinline", "alwaysinline"], [Never, Never]),
        (["flatten", "", "sanitize_address"], [Never, Never]),
    ] {
        let [caller, call, callee] = sets.map(attrs);
        let verdict = |release| {
            Rules::of(release).unwrap().inline_decision(&caller, &call, &callee).verdict()
        };
        assert_eq!([Release::LLVM_22, Release::LLVM_23].map(verdict), expected, "{sets:?}");
    }
}
