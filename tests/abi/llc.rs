//! The models against `llc`, on random signatures.
//!
//! A declaration that lacks a function's last parameter, or its result, gets a finding that says
//! where that travels. `llc` shows the same, for a function that uses nothing else.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use crate::support::run;
use crate::{check, read, sweep};

/// Each triple, with the attributes of its functions.
const TARGETS: [(&str, &str); 13] = [
    ("x86_64-linux-gnu", ""),
    ("x86_64-linux-gnu", r#""target-cpu"="haswell""#),
    ("x86_64-linux-gnu", r#""target-cpu"="skylake-avx512""#),
    ("x86_64-linux-gnu", r#""target-features"="-sse,+soft-float""#),
    ("x86_64-pc-windows-msvc", ""),
    ("aarch64-linux-gnu", ""),
    ("aarch64-linux-gnu", r#""target-features"="-fp-armv8""#),
    ("arm64-apple-macosx", ""),
    ("riscv64-linux-gnu", r#""target-features"="+d""#),
    ("riscv64-linux-gnu", ""),
    ("s390x-linux-gnu", ""),
    ("s390x-linux-gnu", r#""target-cpu"="z14""#),
    ("s390x-linux-gnu", r#""target-features"="+soft-float""#),
];

const COMMON: &str = "i64|i64|ptr|i32|double|double|float";
const RARE: &str = "i1|i8|i16|i24|i56|i128|half|bfloat|fp128|<2 x float>|<2 x half>|<8 x i8>|\
    <1 x i64>|<1 x double>|<4 x i32>|<2 x double>|<16 x i8>|<8 x half>|<8 x float>|<32 x i8>|<8 x double>|\
    { i64, i64 }|{ i64, i8 }|{ double, i32 }|{ float, float }|{ <2 x float>, float }|\
    { double, double, double }|[1 x i64]|[2 x i64]|[2 x ptr]|[1 x float]|[3 x float]|[3 x half]|\
    [4 x double]|[2 x fp128]|[2 x <4 x float>]|[3 x <2 x float>]";
const ONLY_PARAMS: &str = "[2 x double] alignstack(16)|[3 x float] alignstack(8)|\
    [2 x float] alignstack(32)|ptr byval([3 x i8])|ptr byval([20 x i8]) align 4|\
    ptr byval([32 x i8]) align 32|ptr byval({ i64, fp128 })";

fn random_type(rng: &mut Rng, triple: &str, is_param: bool) -> &'static str {
    let list = match rng.u8(..20) {
        0 if triple.starts_with("x86_64-linux") => "x86_fp80",
        1 | 2 if is_param => ONLY_PARAMS,
        0..9 => RARE,
        _ => COMMON,
    };
    rng.choice(Vec::from_iter(list.split('|'))).unwrap()
}

/// The registers, and the first offset on the stack.
type Whereabouts = (BTreeSet<String>, Option<u64>);

/// Reads "... takes `i128` in a7 and on the stack at offset 0, but ...".
fn ours(message: &str) -> Whereabouts {
    let words = message.rsplit('`').next().unwrap().split(',').next().unwrap();
    let (registers, offset) = words.split_once("on the stack at offset ").unwrap_or((words, ""));
    let registers = registers.split_whitespace().filter(|word| !["in", "and"].contains(word));
    (registers.map(str::to_owned).collect(), offset.parse().ok())
}

/// Reads one function of machine IR.
fn theirs(triple: &str, function: &str, of_result: bool) -> Whereabouts {
    let (header, body) = function.split_once("\nbody:").unwrap();
    let line = match of_result {
        true => body.lines().rfind(|line| line.contains("RET") || line.contains("Return")),
        false => body.lines().find(|line| line.contains("liveins:")),
    };
    let mut registers = BTreeSet::from_iter(
        line.unwrap_or("")
            .split('$')
            .skip(1)
            .map(|rest| whole_register(triple, rest.split([',', ' ']).next().unwrap())),
    );
    // x87's registers are numbered only later.
    let x87 = body.lines().filter(|line| of_result && line.contains("RET") && line.contains('%'));
    registers.extend(x87.map(|_| "st0".to_owned()));
    let slots = header.split_once("\nfixedStack:").map_or("", |(_, rest)| rest).lines().skip(1);
    let slots = slots.take_while(|line| line.starts_with(' ')).enumerate();
    let is_used = |id| {
        [',', ')', ' ', '\n'].iter().any(|end| body.contains(&format!("%fixed-stack.{id}{end}")))
    };
    let offsets = slots.filter(|&(id, _)| is_used(id)).map(|(_, line)| {
        let offset = line.split_once("offset: ").map_or("0", |(_, rest)| rest);
        offset.split(',').next().unwrap().parse::<u64>().unwrap()
    });
    // Windows leaves room for the four registers, and s390x reads the low bytes of a slot.
    let offset = offsets.min().map(|offset| match triple {
        "x86_64-pc-windows-msvc" => offset - 32,
        "s390x-linux-gnu" => offset / 8 * 8,
        _ => offset,
    });
    (registers, offset)
}

fn whole_register(triple: &str, name: &str) -> String {
    let digits = String::from_iter(name.chars().filter(char::is_ascii_digit));
    let number = || digits.parse::<u32>().unwrap();
    match (&triple[..3], name.as_bytes()[0]) {
        ("x86", _) if name.contains("mm") => name.to_owned(),
        ("x86", _) if !digits.is_empty() => format!("r{digits}"),
        ("x86", _) => match name.trim_start_matches(['r', 'e']).trim_end_matches(['l', 'x']) {
            index @ ("di" | "si") => format!("r{index}"),
            letter => format!("r{letter}x"),
        },
        ("ris", b'x') => format!("a{}", number() - 10),
        ("ris", _) => format!("fa{}", number() - 10),
        ("s39", letter) => format!("{}{digits}", letter as char),
        (_, b'w' | b'x') => format!("x{digits}"),
        _ => format!("v{digits}"),
    }
}

/// An empty module for `triple`, with its data layout.
fn header(triple: &str) -> String {
    String::from_utf8(run(&format!("opt-22 -S -mtriple={triple}"), "")).unwrap()
}

/// Returns how many signatures the model knew.
fn compare(triple: &str, attrs: &str, count: usize, rng: &mut Rng) -> usize {
    let mut header = header(triple);
    if triple.starts_with("riscv") {
        let abi = if attrs.contains("+d") { "lp64d" } else { "lp64" };
        writeln!(
            header,
            r#"!llvm.module.flags = !{{!0}} !0 = !{{i32 1, !"target-abi", !"{abi}"}}"#
        )
        .unwrap();
    }
    let (mut declarations, mut definitions) = (header.clone(), Vec::new());
    for n in 0..count {
        let convention = if rng.u8(..10) == 0 { "fastcc" } else { "" };
        if n % 8 == 0 {
            let ty = random_type(rng, triple, false);
            writeln!(declarations, "declare void @f{n}() {attrs} nounwind").unwrap();
            definitions.push(format!(
                "define {ty} @f{n}() {attrs} {{ %v = load {ty}, ptr null\n ret {ty} %v }}\n"
            ));
            continue;
        }
        let mut params = Vec::from_iter((0..rng.u8(1..20)).map(|_| random_type(rng, triple, true)));
        if params.len() > 1 && rng.u8(..8) == 0 {
            params[0] = "ptr sret([32 x i8])";
        }
        let last = params.pop().unwrap();
        let ty = last.split(" alignstack").next().unwrap();
        let ty = if ty.starts_with("ptr") { "ptr" } else { ty };
        let before = String::from_iter(params.iter().map(|param| format!("{param}, ")));
        writeln!(
            declarations,
            "declare {convention} void @f{n}({}) {attrs} nounwind",
            params.join(", ")
        )
        .unwrap();
        definitions.push(format!(
            "define {convention} void @f{n}({before}{last} %v) {attrs} {{\n\
             store volatile {ty} %v, ptr null\n ret void }}\n"
        ));
    }
    let found = check(&[read(declarations), read(header.clone() + &definitions.concat())]);
    // What the model does not know, `llc` may refuse.
    let found = Vec::from_iter(found.iter().filter(|found| {
        found.is_certain && (found.text.contains("` in ") || found.text.contains("` on the stack"))
    }));
    let definition = |name: &str| &*definitions[name[1..].parse::<usize>().unwrap()];
    let known = String::from_iter(found.iter().map(|found| definition(&found.callee)));
    let llc = "llc-22 -O1 -stop-after=finalize-isel -simplify-mir -o -";
    let code = String::from_utf8(run(llc, header + &known)).unwrap();
    let functions = Vec::from_iter(code.split("\nname:").skip(1));
    assert_eq!(functions.len(), found.len());
    for (found, function) in found.iter().zip(functions) {
        let mut wanted = theirs(triple, function, found.text.contains("returns"));
        let source = definition(&found.callee);
        // x86 returns the address that `sret` gave, so that register is always in use.
        if source.contains("sret") && triple.starts_with("x86") {
            wanted.0.remove(if triple.contains("windows") { "rcx" } else { "rdi" });
        }
        assert_eq!(ours(&found.text), wanted, "{triple} {source}{}\n{function}", found.text);
    }
    found.len()
}

/// Triples with a model, whose stack slots are known too, and then some without.
const EXTENDING: [&str; 16] = [
    "x86_64-linux-gnu",
    "x86_64-pc-windows-msvc",
    "aarch64-linux-gnu",
    "arm64-apple-macosx",
    "riscv64-linux-gnu",
    "s390x-linux-gnu",
    "i686-linux-gnu",
    "armv7-linux-gnueabihf",
    "riscv32",
    "mips",
    "mips64",
    "powerpc",
    "powerpc64le",
    "loongarch64",
    "sparcv9",
    "wasm32",
];

/// A function relies on an extension if its code changes with the attribute.
#[test]
#[ignore = "needs LLVM 22"]
fn a_missing_extension_is_reported_where_llc_relies_on_it() {
    let mut wrong = Vec::new();
    for (index, triple) in EXTENDING.into_iter().enumerate() {
        let header = header(triple);
        let (mut givers, mut takers, mut cases) = (header.clone(), header, Vec::new());
        let places = [None, Some(0), Some(8)].into_iter().take(if index < 6 { 3 } else { 2 });
        for (before, ty) in places.flat_map(|at| ["i1", "i8", "i16", "i32"].map(|ty| (at, ty))) {
            let n = cases.len();
            let (extension, cast) =
                if ty == "i1" { ("zeroext", "zext") } else { ("signext", "sext") };
            let wide = if ty == "i32" { "i64" } else { "i32" };
            let widen = format!("%w = {cast} {ty} %v to {wide}\n ret {wide} %w }}");
            for (name, attr) in [(format!("with{n}"), extension), (format!("without{n}"), "")] {
                let (giver, taker) = match before.map(|count| "i64, ".repeat(count)) {
                    Some(before) => (
                        format!("declare {wide} @{name}({before}{ty})"),
                        format!(
                            "define {wide} @{name}({before}{ty} {attr} %v) nounwind {{ {widen}"
                        ),
                    ),
                    None => (
                        format!("define {ty} @{name}() {{ unreachable }}"),
                        format!(
                            "declare {attr} {ty} @{name}() define {wide} @call_{name}() nounwind {{
                             %v = call {attr} {ty} @{name}()\n {widen}"
                        ),
                    ),
                };
                writeln!(givers, "{giver}").unwrap();
                writeln!(takers, "{taker}").unwrap();
            }
            cases.push((before, ty));
        }
        let found = check(&[read(givers), read(&takers)]);
        let code = String::from_utf8(run("llc-22 -o -", takers)).unwrap();
        let functions = Vec::from_iter(code.split("-- Begin function").skip(1).map(instructions));
        assert_eq!(functions.len(), 2 * cases.len(), "{code}");
        for (n, (case, both)) in cases.iter().zip(functions.chunks(2)).enumerate() {
            let is_reported =
                found.iter().any(|it| it.is_certain && it.callee == format!("with{n}"));
            // AArch64 extends a `bool` unasked.
            let is_aarch64 = triple.starts_with("aarch64") || triple.starts_with("arm64");
            let is_relied_on = both[0] != both[1] && !(is_aarch64 && case.1 == "i1");
            if is_reported != is_relied_on {
                wrong.push(format!("{triple} {case:?}: {both:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The first word of each instruction in a function's assembly.
fn instructions(function: &str) -> Vec<&str> {
    let indented = function.lines().filter(|line| line.starts_with('\t'));
    indented
        .filter_map(|line| line.split_whitespace().next())
        .filter(|word| !word.starts_with('.'))
        .collect()
}

#[test]
#[ignore = "needs LLVM 22"]
fn every_value_travels_where_llc_has_it() {
    let count = 48 * sweep().unwrap_or(1);
    for (seed, (triple, attrs)) in (0..).zip(TARGETS) {
        let known = compare(triple, attrs, count, &mut Rng::with_seed(seed));
        println!("{triple} {attrs}: {known} of {count} signatures have a model, and all agree");
        assert!(known >= count / 8);
    }
}
