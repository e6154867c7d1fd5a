//! `irattr check --inline`

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::json;

use crate::support::{Scratch, irattr, run, tool};

/// The causes, after "? " for a warning, or "" for no finding.
/// The answer must be the same within a file and across two.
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
        let warning = outcome.stderr.split_once("cannot tell whether @g can be inlined: ");
        let warning = warning.map(|(_, causes)| format!("? {}", causes.trim_end()));
        message.or(warning).unwrap_or_default().replace("@g cannot be inlined: ", "")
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
    check("i686", [("i686", ""), ("i686", "+sse2")], "`+sse2`");
    check("arm64-apple-macos", [("apple-m1", ""), ("apple-a10", "+lse,+neon")], "");
    check("aarch64", [("generic", "+sve"), ("generic", "+sve2")], "`+sve2`");
    check("wasm32", [("generic", ""), ("generic", "+simd128,+sign-ext")], "`+simd128`");
    check("", [("", "+sse2"), ("", "+avx")], "`+avx`");
    check("riscv64", [("generic-rv64", "+m,+v"), ("generic-rv64", "+m,+d")], "");
    check("riscv64", [("generic-rv64", "+m"), ("generic-rv64", "+m,+v")], "`+v`");
    check("s390x", [("z13", ""), ("z10", "")], "");
    check("s390x", [("z13", "-vector"), ("z13", "")], "`+vector`");
    check("x86_64", [("znver6", ""), ("znver4", "")], "");
}

#[test]
fn what_we_cannot_tell_is_a_warning_with_both_values() {
    for (triple, [caller, callee]) in
        [("powerpc64le", ["pwr8", "pwr9"]), ("x86_64", ["from-the-future", "haswell"])]
    {
        assert_eq!(
            causes(triple, &target(caller, ""), "", &target(callee, "")),
            format!(
                r#"? the caller has `"target-cpu"="{caller}"`, but the callee has `"target-cpu"="{callee}"`"#
            )
        );
    }
}

#[test]
fn more_features_on_x86_matter_only_if_the_callee_comes_to_pass_a_vector_on() {
    let head = "target triple = \"x86_64\"\n";
    let warnings = |inner_attrs: &str, passed: &str| {
        let calls = |name: &str, attrs: &str, call: &str| {
            format!("define void @{name}() {attrs} {{\n call void @{call}\n ret void\n}}\n")
        };
        let outer = calls("f", r#""target-features"="+avx""#, "g()");
        let middle = calls("g", "", "local()")
            + &calls("local", "", "h()").replace("define", "define internal");
        let inner = calls("h", inner_attrs, &format!("last({passed} zeroinitializer)"));
        let scratch = Scratch::with(&[
            ("f", format!("{head}{outer}declare void @g()")),
            ("g", format!("{head}{middle}declare void @h()")),
            ("h", format!("{head}{inner}declare void @last({passed})")),
        ]);
        let outcome = scratch.irattr(&["check", "--inline", "f", "g", "h"]);
        assert_eq!((outcome.status, &*outcome.stdout), (0, ""));
        outcome.stderr.matches("@f, call 0: cannot tell whether @g can be inlined").count()
    };
    assert_eq!([warnings("", "<8 x float>"), warnings("", "{ i8, i8 }")], [1, 1]);
    assert_eq!([warnings("", "double"), warnings("noinline", "<8 x float>")], [0, 0]);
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

/// A triple, and some sets of options for it.
const BUILDS: [(&str, &[&str]); 6] = [
    (
        "x86_64-linux-gnu",
        &["", "-march=x86-64-v2", "-march=haswell", "-mtune=znver3", "-fno-builtin"],
    ),
    (
        "aarch64-linux-gnu",
        &[
            "",
            "-mcpu=cortex-a76",
            "-mtune=apple-m1",
            "-march=armv8.2-a",
            "-mbranch-protection=pac-ret",
        ],
    ),
    (
        "riscv64-linux-gnu",
        &["", "-march=rv64gcv", "-mcpu=sifive-u74", "-mtune=sifive-7-series", "-mno-relax"],
    ),
    ("s390x-linux-gnu", &["", "-march=z13", "-march=z15", "-mtune=z15", "-mbackchain"]),
    ("thumbv7m-none-eabi", &["", "-mcpu=cortex-m3", "-mexecute-only", "-mno-unaligned-access"]),
    ("armv7a-linux-gnueabihf", &["", "-mthumb", "-mcpu=cortex-a9", "-mfpu=vfpv3-d16"]),
];

#[test]
#[ignore = "needs clang 22 and lld 22"]
fn the_errors_are_the_calls_that_the_linker_does_not_inline() {
    for (triple, builds) in BUILDS {
        // The file of each build has a function that calls those of all the others.
        let scratch = Scratch::new();
        let files = Vec::from_iter(builds.iter().enumerate().map(|(own, options)| {
            let mut source = format!("int callee{own}(int x) {{ return x + {own} + 1; }}\n");
            for other in (0..builds.len()).filter(|&other| other != own) {
                writeln!(source, "int callee{other}(int); int caller{own}_{other}(int x) {{ return callee{other}(x); }}").unwrap();
            }
            let clang = format!("clang-22 --target={triple} {options} -O1 -flto -c -x c - -o -");
            scratch.write(&format!("{own}.o"), run(&clang, source));
            scratch.path(&format!("{own}.o")).display().to_string()
        }));
        let files = Vec::from_iter(files.iter().map(String::as_str));

        let remarks = scratch.path("remarks").display().to_string();
        let options = [
            "-shared",
            "-Bsymbolic",
            "--lto-emit-asm",
            "-o",
            &format!("{remarks}.s"),
            "--opt-remarks-passes",
            "inline",
            "--opt-remarks-filename",
            &remarks,
        ];
        tool("ld.lld-22", &[&options[..], &files].concat(), "");
        let remarks = scratch.read("remarks");
        let callers = |sort: &str| {
            let names =
                remarks.split(sort).skip(1).map(|remark| remark.split("Function:").nth(1).unwrap());
            BTreeSet::from_iter(
                names.map(|name| format!("@{}", name.split_whitespace().next().unwrap())),
            )
        };
        let (inlined, refused) = (callers("--- !Passed"), callers("--- !Missed"));
        assert_eq!(inlined.len() + refused.len(), builds.len() * (builds.len() - 1), "{triple}");

        let report =
            irattr(&[&["check", "--inline", "--format=json"], &files[..]].concat(), "").json();
        let errors = report["faults"]
            .as_array()
            .unwrap()
            .iter()
            .map(|fault| fault["function"].as_str().unwrap().to_owned());
        assert_eq!(
            (BTreeSet::from_iter(errors), &report["unchecked"]),
            (refused, &json!(0)),
            "{triple}"
        );
    }
}
