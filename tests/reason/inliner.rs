//! Deciding and merging, against LLVM's inliner. `IRATTR_ROUNDS=N` tries N times as many cases.
//!
//! Give `IRATTR_RELEASES` the releases that CI lacks one at a time: some of their libraries share
//! tables when they are loaded together.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use fastrand::Rng;
use irattr::reason::{InlineReason, InlineVerdict};
use irattr::rules::{Rules, Signature};
use irattr::{AttrBuilder, AttrList, Context, Place, Release, ValueType};

use crate::support::libllvm::LibLlvm;
use crate::support::llvm::releases_to_try;
use crate::support::{attrs, pick, release, run};

/// The attributes of a caller, its call and the callee, and the callee's body.
type Case = [String; 4];

fn rounds() -> std::ops::Range<u64> {
    0..std::env::var("IRATTR_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// The attributes of each caller afterwards, or `None` if its call is still there.
fn inline(
    release: Release,
    target @ [_, triple]: [&str; 2],
    cases: &[Case],
) -> Option<Vec<Option<String>>> {
    let mut module =
        "declare void @effect()\ndeclare void @takes(<8 x float>, <16 x float>)\n".to_owned();
    for (n, [caller, call, callee, body]) in cases.iter().enumerate() {
        writeln!(module, "define void @callee{n}() {callee} {{\n{body} ret void }}").unwrap();
        writeln!(module, "define void @caller{n}() {caller} {{").unwrap();
        writeln!(module, "call void @callee{n}() {call}\n ret void }}").unwrap();
    }
    let after = match release.major() {
        major @ ..14 => {
            let command = format!("opt-{major} -S -inline -mtriple={triple}");
            String::from_utf8(run(&command, module)).unwrap()
        }
        _ => LibLlvm::new(release).run_passes_for(target, c"always-inline,inline", &module)?,
    };
    let groups =
        after.lines().filter_map(|line| line.strip_prefix("attributes #")?.split_once(" = {"));
    let groups = HashMap::<_, _>::from_iter(groups);
    let callers = after.split("define void @caller").skip(1).map(|text| {
        let (head, body) = text.split_once(" {").unwrap();
        let group =
            head.split_once('#').map_or("", |(_, number)| groups[number].trim_end_matches('}'));
        (!body.split('}').next().unwrap().contains("@callee")).then(|| group.to_owned())
    });
    Some(callers.collect())
}

const X86: [&str; 2] = ["X86", "x86_64-unknown-linux-gnu"];

/// A function has at most one of each group, of those that the release has.
const OPTIONS: &[&[&str]] = &[
    &["alwaysinline", "noinline", "noinline optnone", "flatten"],
    &["presplitcoroutine", r#""coroutine.presplit"="0""#, r#""loader-replaceable""#, "noipa"],
    &["null_pointer_is_valid", r#""null-pointer-is-valid"="true""#],
    &["sanitize_address", "strictfp", "noprofile", "safestack", "shadowcallstack"],
    &[r#""no-builtins""#, r#""no-builtin-memcpy""#, r#""no-builtin-memset""#],
    &[r#""sign-return-address"="all""#, r#""use-sample-profile"="true""#],
    &[r#""target-features"="+avx""#],
    &[
        r#""denormal-fp-math"="dynamic""#,
        r#""denormal-fp-math"="preserve-sign""#,
        "denormal_fpenv(dynamic)",
        "denormal_fpenv(preservesign)",
    ],
    &["ssp", "sspstrong", "sspreq"],
    &["mustprogress", "noimplicitfloat", "speculative_load_hardening"],
    &[r#""unsafe-fp-math"="true" "approx-func-fp-math"="true""#],
    &[r#""no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true""#],
    &[r#""no-jump-tables"="true" "profile-sample-accurate"="true" "less-precise-fpmad"="true""#],
    &[r#""min-legal-vector-width"="64""#, r#""min-legal-vector-width"="128""#],
    &[r#""probe-stack"="probe" "stack-probe-size"="16""#, r#""stack-probe-size"="32""#],
];

fn options(rng: &mut Rng, rules: Rules) -> String {
    let is_valid = |text: &&str| {
        let ctx = Context::new();
        let list = AttrList::from_sets(&ctx, [(Place::Function, ctx.intern(&attrs(text)))]);
        rules.verify(&list, &Signature::function(ValueType::VOID, [])).is_empty()
    };
    let chosen =
        OPTIONS.iter().filter_map(|group| Some(pick(rng, group)).filter(|_| rng.u8(..7) == 0));
    Vec::from_iter(chosen.filter(is_valid)).join(" ")
}

#[test]
#[ignore = "needs LLVM 14, 19, 22 and 23"]
fn each_release_decides_and_merges_as_we_do() {
    for (release, round) in
        releases_to_try().into_iter().flat_map(|it| rounds().map(move |n| (it, n)))
    {
        let (rules, mut rng) =
            (Rules::of(release).unwrap().for_target(X86[1]), Rng::with_seed(round));
        let cases = Vec::from_iter((0..300).flat_map(|_| {
            let call = pick(&mut rng, &["", "", "", "", "", "", "alwaysinline", "noinline"]);
            let (caller, callee) = (options(&mut rng, rules), options(&mut rng, rules));
            let costly = "call void @effect()\n".repeat(16);
            [String::new(), costly]
                .map(|body| [caller.clone(), call.to_owned(), callee.clone(), body])
        }));
        let outcomes = inline(release, X86, &cases).unwrap();
        let mut verdicts = HashMap::new();
        for (case, outcomes) in cases.iter().step_by(2).zip(outcomes.chunks(2)) {
            let [caller, call, callee] = [0, 1, 2].map(|at| attrs(&case[at]));
            let ours = rules.inline_decision(&caller, &call, &callee);
            let theirs = match outcomes {
                [None, _] => InlineVerdict::Never,
                [_, None] => InlineVerdict::Allowed,
                _ => InlineVerdict::Always,
            };
            let is_right = [theirs, InlineVerdict::Unknown].contains(&ours.verdict());
            assert!(is_right, "{release}, {case:?}: {theirs}, not {ours}");
            *verdicts.entry(ours.verdict()).or_insert(0) += 1;
            if let Some(merged) = &outcomes[0] {
                let ours = rules.merge_for_inlining(&caller, &callee);
                assert_eq!(ours, merged.parse::<AttrBuilder>().unwrap(), "{release}, {case:?}");
            }
        }
        assert!(verdicts.len() == 4 && verdicts[&InlineVerdict::Unknown] < 100, "{verdicts:?}");
    }
}

#[test]
#[ignore = "needs LLVM 14, 19, 22 and 23"]
fn a_library_function_that_we_are_sure_of_is_one_to_llvm() {
    let source = include_str!("../../src/reason/inlining/builtins.rs");
    let names =
        source.split_once("LIBRARY_FUNCTIONS: &str = \"").unwrap().1.split('"').next().unwrap();
    let names = names.split_whitespace().filter(|name| *name != "\\").chain(["none"]);
    let cases = Vec::from_iter(
        names.map(|name| ["", "", &format!("\"no-builtin-{name}\""), ""].map(str::to_owned)),
    );
    for release in releases_to_try().into_iter().filter(|it| it.major() >= 11) {
        for (case, outcome) in cases.iter().zip(inline(release, X86, &cases).unwrap()) {
            let decision = Rules::of(release).unwrap().inline_decision(
                &attrs(""),
                &attrs(""),
                &attrs(&case[2]),
            );
            assert_eq!(decision.verdict() == InlineVerdict::Never, outcome.is_none(), "{case:?}");
        }
    }
}

/// A back end, a triple, and some of its processors, features and own strings.
type Target = ([&'static str; 2], &'static str, &'static str, &'static str);

const WITH_TABLES: &[Target] = &[
    (
        X86,
        "x86-64 x86-64-v3 haswell znver3 skylake-avx512 generic",
        "sse4.2 avx avx2 fma avx512f avx512bw bmi2 aes cx16 fast-gather uintr",
        "use-soft-float=true prefer-vector-width=256 min-legal-vector-width=0",
    ),
    (
        ["X86", "i686-unknown-linux-gnu"],
        "i686 pentium4 atom",
        "sse2 mmx cmov avx512vl uintr",
        "use-soft-float=true",
    ),
    (
        ["AArch64", "aarch64-unknown-linux-gnu"],
        "generic apple-m1 neoverse-n1 cortex-a53",
        "neon sve sve2 lse aes v8.2a v9a outline-atomics reserve-x18 execute-only",
        "use-soft-float=true",
    ),
    (
        ["ARM", "armv7-unknown-linux-gnueabihf"],
        "generic cortex-a9 cortex-a15",
        "neon vfp3 d32 thumb-mode armv7-a hwdiv strict-align long-calls",
        "use-soft-float=true",
    ),
    (
        ["ARM", "thumbv7m-none-eabi"],
        "generic cortex-m3 cortex-m4",
        "armv7-m hwdiv dsp fpregs execute-only strict-align",
        "use-soft-float=true",
    ),
    (
        ["RISCV", "riscv64-unknown-linux-gnu"],
        "generic-rv64 sifive-u74 rocket-rv64",
        "m a c d zba zbb relax save-restore",
        "use-soft-float=true",
    ),
    (["RISCV", "riscv32-unknown-none-elf"], "generic-rv32 sifive-e76", "m a f zbb", ""),
    (
        ["SystemZ", "s390x-unknown-linux-gnu"],
        "generic z10 z13 z15 arch11",
        "vector vector-enhancements-1 transactional-execution backchain",
        "use-soft-float=true backchain=",
    ),
    (
        ["WebAssembly", "wasm32-unknown-unknown"],
        "generic mvp bleeding-edge",
        "simd128 atomics bulk-memory sign-ext reference-types",
        "",
    ),
];

const WITHOUT_TABLES: &[Target] = &[
    (
        ["AArch64", "arm64-apple-macosx"],
        "apple-m1",
        "sme2",
        "aarch64_pstate_sm_enabled= aarch64_pstate_sm_compatible= aarch64_new_za= aarch64_inout_za=",
    ),
    (
        ["AMDGPU", "amdgcn-amd-amdhsa"],
        "gfx900 gfx906",
        "dpp",
        "amdgpu-ieee=false amdgpu-dx10-clamp=false denormal-fp-math=preserve-sign denormal-fp-math-f32=preserve-sign",
    ),
    (["AVR", "avr"], "avr2 avr5", "mul", ""),
    (["BPF", "bpfel"], "v1 v3", "alu32", ""),
    (["Hexagon", "hexagon"], "hexagonv66 hexagonv68", "long-calls", "unsafe-fp-math=true"),
    (["Lanai", "lanai"], "generic v11", "", ""),
    (["LoongArch", "loongarch64"], "la464", "lsx", ""),
    (
        ["Mips", "mips-unknown-linux-gnu"],
        "mips32 mips32r2",
        "dsp",
        "use-soft-float=true mips16= micromips=",
    ),
    (["MSP430", "msp430"], "msp430 msp430x", "hwmult16", ""),
    (["NVPTX", "nvptx64"], "sm_52 sm_70", "ptx70", ""),
    (
        ["PowerPC", "powerpc64le-unknown-linux-gnu"],
        "pwr8 pwr9",
        "crypto htm",
        "use-soft-float=true",
    ),
    (["Sparc", "sparc"], "v8 leon3", "hard-quad-float", "use-soft-float=true"),
    (["VE", "ve"], "generic", "vpu", ""),
    (["XCore", "xcore"], "generic xs1b-generic", "", ""),
];

/// Functions of which each differs from an earlier one in one respect, so that many pairs inline.
fn relatives(
    rng: &mut Rng,
    (target, cpus, features, strings): Target,
    count: usize,
) -> Vec<String> {
    let [cpus, features, strings] =
        [cpus, features, strings].map(|it| Vec::from_iter(it.split_whitespace()));
    let mut first = AttrBuilder::new();
    if target[1].contains("apple") {
        // LLVM stops at a streaming function that lacks it.
        first.add_string("target-features", "+sme");
    }
    let mut functions = vec![first];
    while functions.len() < count {
        let mut function = functions[rng.usize(..functions.len())].clone();
        match (rng.u8(..8), rng.choice(&features), rng.choice(&strings)) {
            (0..4, Some(feature), _) => {
                let entry = format!("{}{feature}", pick(rng, &["+", "+", "-"]));
                let list = function
                    .string("target-features")
                    .map_or(entry.clone(), |it| format!("{it},{entry}"));
                function.add_string("target-features", list)
            }
            (4 | 5, _, Some(string)) => {
                let (key, value) = string.split_once('=').unwrap();
                function.add_string(key, value)
            }
            (6, ..) => function.add_string("tune-cpu", pick(rng, &cpus)),
            _ => function.add_string("target-cpu", pick(rng, &cpus)),
        };
        functions.push(function);
    }
    functions.iter().map(ToString::to_string).collect()
}

/// Compares every pair of some functions, and returns the verdicts that were given.
fn compare_pairs(
    release: Release,
    rng: &mut Rng,
    target: Target,
    count: usize,
) -> Vec<InlineVerdict> {
    let functions = relatives(rng, target, count);
    let bodies =
        ["", "call void @takes(<8 x float> zeroinitializer, <16 x float> zeroinitializer)\n"];
    let pairs =
        functions.iter().flat_map(|caller| functions.iter().map(move |callee| (caller, callee)));
    let cases = Vec::from_iter(pairs.flat_map(|(caller, callee)| {
        bodies.map(|body| [caller, "", callee, body].map(str::to_owned))
    }));
    let outcomes = inline(release, target.0, &cases).unwrap_or_default();
    let (untargeted, triple) = (Rules::of(release).unwrap(), target.0[1]);
    let verdicts = cases.iter().step_by(2).zip(outcomes.chunks(2)).map(|(case, outcomes)| {
        let [caller, call, callee] = [0, 1, 2].map(|at| attrs(&case[at]));
        let [_, verdict] = [untargeted, untargeted.for_target(triple)].map(|rules| {
            let decision = rules.inline_decision(&caller, &call, &callee);
            let inlined = [0, 1].map(|body| outcomes[body].is_some());
            let (verdict, is_right) = match (decision.verdict(), decision.reasons()) {
                // Without a target we go by the names, which an old release may know only on another.
                (InlineVerdict::Never, _) if rules == untargeted && release < Release::LLVM_22 => {
                    (InlineVerdict::Never, true)
                }
                (InlineVerdict::Never, _) => (InlineVerdict::Never, inlined == [false; 2]),
                (_, []) => (InlineVerdict::Allowed, inlined == [true; 2]),
                (_, [InlineReason::CallsInBody]) => (InlineVerdict::Allowed, inlined[0]),
                (verdict, _) => (verdict, verdict == InlineVerdict::Unknown),
            };
            assert!(
                is_right,
                "{release}, {triple}, {case:?}: {inlined:?}, but {decision} by {rules:?}"
            );
            verdict
        });
        verdict
    });
    verdicts.collect()
}

fn releases_with_tables() -> impl Iterator<Item = Release> {
    releases_to_try().into_iter().filter(|it| *it >= release(14))
}

#[test]
#[ignore = "needs LLVM 14, 19, 22 and 23"]
fn with_a_table_every_pair_is_decided_as_llvm_does() {
    for (release, &target) in
        releases_with_tables().flat_map(|it| WITH_TABLES.iter().map(move |target| (it, target)))
    {
        let seeds = rounds().map(|round| round * 100 + u64::from(release.major()));
        let verdicts = Vec::from_iter(
            seeds.flat_map(|seed| compare_pairs(release, &mut Rng::with_seed(seed), target, 8)),
        );
        let count = |verdict| verdicts.iter().filter(|it| **it == verdict).count();
        // Old releases lack some of the names.
        let most_doubts = if release >= Release::LLVM_22 { 0 } else { verdicts.len() / 2 };
        assert!(
            count(InlineVerdict::Allowed) > 0 && count(InlineVerdict::Unknown) <= most_doubts,
            "{release}, {target:?}"
        );
    }
}

#[test]
#[ignore = "needs LLVM 14, 19, 22 and 23"]
fn without_a_table_nothing_is_claimed_that_llvm_does_not_do() {
    let mut tried = BTreeSet::new();
    for (release, round) in releases_with_tables().flat_map(|it| rounds().map(move |n| (it, n))) {
        let mut rng = Rng::with_seed(round * 100 + u64::from(release.major()));
        for &target in WITHOUT_TABLES {
            if !compare_pairs(release, &mut rng, target, 5).is_empty() {
                tried.insert(target.0);
            }
        }
    }
    if releases_to_try().contains(&Release::LLVM_22) {
        assert_eq!(tried.len(), WITHOUT_TABLES.len());
    }
}
