//! The inlining decision, against LLVM's inliner. Run it with `cargo test -- --ignored`.

use std::collections::HashMap;
use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;
use irattr::reason::{InlineDecision, InlineVerdict};
use irattr::rules::Rules;
use irattr::{Attrs, Release};

use crate::features;
use crate::support::{attrs, pick};

/// A function has at most one of each group.
const GROUPS: [&[&str]; 8] = [
    &["alwaysinline", "noinline", "noinline optnone"],
    &["presplitcoroutine", r#""loader-replaceable""#, "cold"],
    &["null_pointer_is_valid"],
    &["sanitize_address", "strictfp"],
    &[r#""no-builtins""#, r#""no-builtin-memcpy""#, r#""no-builtin-memset""#],
    &[r#""sign-return-address"="all""#],
    &[r#""target-cpu"="nehalem""#, r#""target-cpu"="x86-64""#],
    &[r#""denormal-fp-math"="dynamic""#, r#""denormal-fp-math"="preserve-sign""#],
];

fn function(rng: &mut Rng, more: &[&[&str]]) -> String {
    let mut text = String::new();
    for group in GROUPS.iter().chain(more) {
        if rng.u8(..8) == 0 {
            write!(text, "{} ", pick(rng, group)).unwrap();
        }
    }
    if rng.bool() {
        let features = features::arbitrary(rng, &["sse4.2", "avx", "avx2", "bmi"]);
        write!(text, r#""target-features"="{features}""#).unwrap();
    }
    text
}

/// Whether `command` inlines each call, when the callee is `size` stores long.
fn inlined(command: &str, cases: &[[String; 3]], size: usize) -> Vec<bool> {
    let mut module =
        "target triple = \"x86_64-unknown-linux-gnu\"\n@g = external global i8\n".to_owned();
    let body = "store volatile i8 0, ptr @g\n".repeat(size);
    for (n, [caller, call, callee]) in cases.iter().enumerate() {
        writeln!(module, "define void @callee{n}() {callee} {{\n{body} ret void }}").unwrap();
        writeln!(module, "define void @caller{n}() {caller} {{").unwrap();
        writeln!(module, "call void @callee{n}() {call}\n ret void }}").unwrap();
    }
    let file = tempfile::Builder::new().suffix(".ll").tempfile().unwrap();
    std::fs::write(&file, module).unwrap();
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let mut inlined = vec![true; cases.len()];
    for call in str::from_utf8(&output.stdout).unwrap().split("call void @callee").skip(1) {
        inlined[call.split_once('(').unwrap().0.parse::<usize>().unwrap()] = false;
    }
    inlined
}

fn check(
    command: &str,
    more: &[&[&str]],
    decide: impl Fn(&Attrs, &Attrs, &Attrs) -> InlineDecision,
) {
    let mut rng = Rng::with_seed(7);
    let cases = Vec::from_iter((0..2500).map(|_| {
        let call = pick(&mut rng, &["", "", "", "", "", "", "alwaysinline", "noinline"]);
        [function(&mut rng, more), call.to_owned(), function(&mut rng, more)]
    }));
    let (cheap, costly) = (inlined(command, &cases, 1), inlined(command, &cases, 100));
    let mut counts = HashMap::new();
    for (n, case) in cases.iter().enumerate() {
        let [caller, call, callee] = case.each_ref().map(|text| attrs(text));
        let ours = decide(&caller, &call, &callee);
        let theirs = match (cheap[n], costly[n]) {
            (false, _) => InlineVerdict::Never,
            (true, false) => InlineVerdict::Allowed,
            (true, true) => InlineVerdict::Always,
        };
        assert!(
            [theirs, InlineVerdict::Unknown].contains(&ours.verdict()),
            "{case:?}: {theirs}, not {ours}"
        );
        *counts.entry(ours.verdict()).or_insert(0) += 1;
    }
    assert!(counts.len() == 4 && counts.values().all(|&count| count > 100), "{counts:?}");
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_22_inlines_as_we_decide() {
    let rules = Rules::of(Release::LLVM_22).unwrap();
    check("opt-22 -S -passes=inline", &[], |a, b, c| rules.inline_decision(a, b, c));
}

#[test]
#[ignore = "needs clang 23"]
fn llvm_23_inlines_as_we_decide() {
    let rules = Rules::of(Release::LLVM_23).unwrap();
    let more: [&[&str]; 3] = [
        &["flatten"],
        &["noipa", "nooutline"],
        &["denormal_fpenv(dynamic)", "denormal_fpenv(preservesign)"],
    ];
    let clang =
        "clang-23 --no-default-config --target=x86_64-unknown-linux-gnu -O1 -S -emit-llvm -o -";
    check(clang, &more, |caller, call, callee| rules.inline_decision(caller, call, callee));
}
