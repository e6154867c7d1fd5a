//! The inlining decision and its reasons. `llvm` holds the verdicts against the real inliner.

use irattr::Release;
use irattr::reason::{InlineDecision, InlineReason, InlineVerdict};
use irattr::rules::Rules;

use crate::support::attrs;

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
                "never: the callee has `presplitcoroutine`",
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

#[test]
fn the_target_is_not_guessed_at() {
    let [on, off, both, malformed] =
        ["+b,+a", "-a", "+a,+b,+c", "a"].map(|text| format!(r#""target-features"="{text}""#));
    let (cpu, new_za) = (r#""target-cpu"="x""#, r#""aarch64_new_za""#);
    check(
        false,
        &[
            ([&both, "", &on], "allowed"),
            ([&malformed, "", &malformed], "allowed"),
            ([&off, "", &on], "never: the caller turns off features of the callee: `a`"),
            (["", "", &on], "unknown: the caller may lack features of the callee: `a`, `b`"),
            ([&off, "", ""], "unknown: the caller may lack features of the callee: `a`"),
            (
                ["", "", &malformed],
                &format!("unknown: the callee has `{malformed}`, but the caller does not"),
            ),
            ([cpu, "", ""], &format!("unknown: the caller has `{cpu}`, but the callee does not")),
            ([r#""aarch64_in_za""#, "", r#""aarch64_in_za""#], "allowed"),
            (
                [new_za, "", new_za],
                &format!("unknown: the caller has `{new_za}`, but the callee has `{new_za}`"),
            ),
        ],
    );
}

#[test]
fn every_reason_is_listed_with_the_decisive_one_first() {
    let decision = decide("", "", r#"noinline "no-builtins" "target-features"="+a""#);
    let verdicts = Vec::from_iter(decision.reasons().iter().map(InlineReason::verdict));
    assert_eq!(verdicts, [InlineVerdict::Never, InlineVerdict::Never, InlineVerdict::Unknown]);
    assert_eq!(decision.reasons()[2], InlineReason::FeaturesMissing(vec!["a".to_owned()]));
}

#[test]
fn an_unknown_attribute_must_match() {
    check(
        false,
        &[
            (["later", "later", "later"], "allowed"),
            (
                ["", "", "alwaysinline later"],
                "unknown: the callee has `later`, but the caller does not",
            ),
            (["", "later", ""], "unknown: the call has `later`, but the callee does not"),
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
            [r#""target-features"="-a""#, "alwaysinline", r#""target-features"="+a""#],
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
