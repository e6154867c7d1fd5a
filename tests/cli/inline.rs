//! `irattr check --inline`

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use serde_json::json;

use crate::support::{Scratch, irattr, tool};

/// The causes, or "" for no finding. The answer must be the same within a file and across two.
#[track_caller]
fn causes(triple: &str, caller: &str, call: &str, callee: &str) -> String {
    let head = format!("target triple = \"{triple}\"\n");
    let caller = format!("define void @f() {caller} {{\n call void @g() {call}\n ret void\n}}\n");
    let callee = format!("define void @g() {callee} {{ ret void }}\n");
    let scratch = Scratch::with(&[
        ("both", format!("{head}{caller}{callee}")),
        ("caller", format!("{head}{caller}declare void @g()")),
        ("callee", format!("{head}{callee}")),
    ]);
    let [within, across] = [&["both"][..], &["caller", "callee"]].map(|files| {
        let outcome = scratch.irattr(&[&["check", "--inline", "--format=json"], files].concat());
        let message = outcome.json()["faults"][0]["message"].as_str().map(str::to_owned);
        assert_eq!(outcome.status, i32::from(message.is_some()), "{outcome:?}");
        message.unwrap_or_default().replace("@g cannot be inlined: ", "")
    });
    assert_eq!(within, across);
    within
}

#[test]
fn each_accidental_cause_is_named() {
    for attr in ["\"no-builtins\"", "sanitize_address", "null_pointer_is_valid", "strictfp"] {
        assert_eq!(
            causes("", "", "", attr),
            format!("the callee has `{attr}`, but the caller does not")
        );
        assert_eq!(causes("", attr, "", attr), "");
    }
    assert_eq!(
        causes("", "sanitize_thread", "", ""),
        "the caller has `sanitize_thread`, but the callee does not"
    );
    assert_eq!(causes("", "\"no-builtins\" null_pointer_is_valid", "", ""), "");
    assert_eq!(causes("", "", "", "\"no-builtins\" sanitize_address").split("; ").count(), 2);
}

#[test]
fn what_is_deliberate_is_no_finding() {
    assert_eq!(causes("", "", "", "noinline sanitize_address"), "");
    assert_eq!(causes("", "", "noinline", "sanitize_address"), "");
    assert_eq!(causes("", "noinline optnone", "", "sanitize_address"), "");
    assert_eq!(causes("", "", "", "alwaysinline sanitize_address"), "");
    assert_ne!(causes("", "noinline", "", "sanitize_address"), "");

    let check = |callee: &str| {
        let source = format!("define void @f() {{\n call void @g()\n ret void\n}}\n{callee}");
        irattr(&["check", "--inline", "-"], source).status
    };
    assert_eq!(check("declare void @g() sanitize_address"), 0);
    assert_eq!(check("define weak void @g() sanitize_address { ret void }"), 0);
    assert_eq!(check("define linkonce_odr void @g() sanitize_address { ret void }"), 1);
}

fn target(cpu: &str, features: &str) -> String {
    format!(r#""target-cpu"="{cpu}" "tune-cpu"="generic" "target-features"="{features}""#)
}

#[test]
fn processors_and_implied_features_count() {
    let check = |triple, [caller, callee]: [(&str, &str); 2], lacking: &str| {
        let found = causes(triple, &target(caller.0, caller.1), "", &target(callee.0, callee.1));
        let found = found.replace("the caller lacks the target features ", "");
        assert_eq!(found.split(" (").next().unwrap(), lacking);
    };
    let from_clang = ("x86-64", "+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87");
    check("x86_64", [("x86-64", ""), from_clang], "");
    check("x86_64", [("haswell", ""), ("x86-64", "+avx2,+fast-gather")], "");
    check("x86_64", [("x86-64", "+avx2"), ("x86-64", "+sse4.2")], "");
    check("x86_64", [from_clang, ("x86-64", "+avx,+avx2,+bmi")], "`+avx2`, `+bmi`");
    check("x86_64", [from_clang, ("x86-64-v2", "")], "`+crc32`, `+popcnt`, `+sse4.2`");
    check("x86_64", [("haswell", "-avx"), ("x86-64", "+fma")], "`+fma`");
    check("x86_64", [("x86-64", ""), ("x86-64", "+from-the-future")], "`+from-the-future`");
    check("i686", [("i686", ""), ("i686", "+sse2")], "`+sse2`");
    check("arm64-apple-macos", [("apple-m1", ""), ("apple-a10", "+lse,+neon")], "");
    check("aarch64", [("generic", "+sve"), ("generic", "+sve2")], "`+sve2`");
    check("wasm32", [("generic", ""), ("generic", "+simd128,+sign-ext")], "`+simd128`");
    check("", [("", "+avx2"), ("", "+avx")], "");
    check("", [("", "+neon"), ("", "+sve")], "`+sve`");
    check("", [("", "+sve2"), ("", "+sve")], "");

    check("riscv64", [("", "+m,+v"), ("", "+m")], "");
    check(
        "riscv64",
        [("", "+m"), ("", "+m,+v")],
        "the caller may lack features of the callee: `v`",
    );
    check("x86_64", [("from-the-future", ""), ("x86-64", "+avx2")], "");
}

#[test]
fn a_finding_names_the_call_and_the_callee() {
    let args =
        ["check", "--inline", "--format=json", "samples/checksum-rs.ll", "samples/checksum-c.ll"];
    let mut faults = irattr(&args, "").json()["faults"].take();
    assert!(faults[1]["message"].take().as_str().unwrap().contains("x86-64-v2"));
    assert_eq!(
        faults[1],
        json!({"file": "samples/checksum-rs.ll", "line": 10, "column": 31, "message": null,
            "function": "@checksum", "site": "call:1", "place": "fn", "kinds": [], "keys": ["target-features"],
            "check": "inline", "callee": {"file": "samples/checksum-c.ll", "line": 7, "column": null,
                "function": "@add_byte", "defined": true}})
    );
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_findings_are_the_calls_that_llvm_leaves() {
    let targets = [
        (
            "x86_64-linux-gnu",
            "x86-64 x86-64-v3 haswell znver3 skylake-avx512",
            "sse3 sse4.2 avx avx2 fma avx512f avx512bw bmi2 aes sha popcnt",
        ),
        (
            "aarch64-linux-gnu",
            "generic apple-m1 neoverse-v2 cortex-a76",
            "neon sve sve2 lse aes sha3 v8.2a v9a dotprod bf16",
        ),
        ("wasm32", "generic mvp bleeding-edge", "simd128 atomics bulk-memory sign-ext"),
    ];
    let mut rng = Rng::with_seed(1);
    for (triple, cpus, features) in targets {
        let [cpus, features] = [cpus, features].map(|names| Vec::from_iter(names.split(' ')));
        let mut attrs = || {
            let listed = (0..rng.usize(..4)).map(|_| {
                format!(
                    "{}{}",
                    if rng.u8(..5) == 0 { '-' } else { '+' },
                    rng.choice(&features).unwrap()
                )
            });
            let listed = Vec::from_iter(listed).join(",");
            let others = ["sanitize_address", "\"no-builtins\"", "null_pointer_is_valid"];
            let other = others.get(rng.usize(..30)).unwrap_or(&"");
            format!("{other} {}", target(rng.choice(&cpus).unwrap(), &listed))
        };
        let mut text = format!("target triple = \"{triple}\"\n");
        for n in 0..400 {
            writeln!(text, "define void @g{n}() {} {{ ret void }}", attrs()).unwrap();
            writeln!(text, "define void @f{n}() {} {{\n call void @g{n}()\n ret void\n}}", attrs())
                .unwrap();
        }
        let after = tool("opt-22", &["-S", "-passes=inline"], &text).stdout;
        let left =
            after.lines().filter_map(|line| line.strip_prefix("  call void ")?.strip_suffix("()"));
        let report = irattr(&["check", "--inline", "--format=json", "-"], &text).json();
        let found = report["faults"]
            .as_array()
            .unwrap()
            .iter()
            .map(|fault| fault["callee"]["function"].as_str().unwrap());
        let (left, found) = (BTreeSet::from_iter(left), BTreeSet::from_iter(found));
        assert!((50..350).contains(&left.len()), "{}", left.len());
        assert_eq!(found, left, "{triple}");
    }
}
