//! Pairs of functions from clang 22 and rustc: correct ones, and some with a planted mismatch.

use std::collections::BTreeSet;

use fastrand::Rng;
use irattr::module::Module;

use crate::sources::{Language, Source};
use crate::support::{Scratch, finish, program, run};
use crate::{check, read, sweep};

struct Target {
    /// As `planted.txt` has it.
    name: &'static str,
    /// clang takes it too.
    triple: &'static str,
    /// Parts of the names of the types that one of the compilers lacks there. `cf` is for targets
    /// that pass C's complex numbers otherwise than any struct.
    lacks: &'static str,
}

const MODELLED: [Target; 7] = [
    Target { name: "x86-64", triple: "x86_64-unknown-linux-gnu", lacks: "x8" },
    Target { name: "aarch64", triple: "aarch64-unknown-linux-gnu", lacks: "x8" },
    Target { name: "riscv64", triple: "riscv64gc-unknown-linux-gnu", lacks: "" },
    Target { name: "s390x", triple: "s390x-unknown-linux-gnu", lacks: "32x 64x cf32" },
    Target { name: "windows", triple: "x86_64-pc-windows-msvc", lacks: "x8 f128" },
    Target { name: "apple", triple: "aarch64-apple-darwin", lacks: "x8 f128" },
    Target { name: "riscv64-soft", triple: "riscv64imac-unknown-none-elf", lacks: "" },
];

const OTHERS: [Target; 9] = [
    Target { name: "mips", triple: "mips-unknown-linux-gnu", lacks: "128 32x 64x f16 cf" },
    Target { name: "i686", triple: "i686-unknown-linux-gnu", lacks: "128 x8 f16 cf" },
    Target { name: "arm", triple: "armv7-unknown-linux-gnueabihf", lacks: "128 32x 64x" },
    Target { name: "ppc64", triple: "powerpc64le-unknown-linux-gnu", lacks: "f128 f16 x8" },
    Target { name: "wasm32", triple: "wasm32-unknown-unknown", lacks: "f16 32x 64x" },
    Target { name: "ppc", triple: "powerpc-unknown-linux-gnu", lacks: "128 32x 64x f16" },
    Target { name: "win32", triple: "i686-pc-windows-msvc", lacks: "128 32x 64x f16" },
    Target { name: "mips64", triple: "mips64-unknown-linux-gnuabi64", lacks: "32x 64x f16" },
    Target { name: "loongarch64", triple: "loongarch64-unknown-linux-gnu", lacks: "32x 64x" },
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Level {
    Debug,
    /// What the compilers hand to the optimizer. It is as quick as `Debug`.
    Unoptimized,
    Optimized,
}

/// One function as its caller describes it, and as its definition does.
struct Pair {
    sides: [String; 2],
    caller: Language,
}

impl Target {
    fn has(&self, description: &str) -> bool {
        !self.lacks.split_whitespace().any(|part| description.contains(part))
    }

    /// The caller and the callee of the pair with index N are in different modules, and the
    /// callee's name is `fN`.
    fn compile(&self, pairs: &[Pair], level: Level) -> [Module; 2] {
        let (mut c, mut rust) = (Source::new(Language::C), Source::new(Language::Rust));
        for (n, Pair { sides: [declared, defined], caller }) in pairs.iter().enumerate() {
            let (ours, theirs) =
                if *caller == Language::C { (&mut c, &mut rust) } else { (&mut rust, &mut c) };
            ours.call(&format!("f{n}"), declared);
            theirs.define(&format!("f{n}"), defined);
        }
        let (for_clang, for_rustc) = match level {
            Level::Debug => ("-O0 -S", "-Cdebug-assertions=off"),
            Level::Unoptimized => {
                ("-O2 -Xclang -disable-llvm-passes", "-O -Cno-prepopulate-passes")
            }
            Level::Optimized => ("-O2", "-O"),
        };
        let triple = self.triple.replace("64gc", "64").replace("64imac", "64");
        let c = run(
            &format!("clang-22 -target {triple} {for_clang} -w -xc -c -emit-llvm -o- -"),
            c.text,
        );
        let scratch = Scratch::new();
        let mut rustc = program(
            "rustc",
            &["-", "--crate-type=lib", "--emit=llvm-ir=-", "--target", self.triple],
        );
        rustc.args(for_rustc.split(' ')).arg("--out-dir").arg(scratch.path(""));
        let rust = finish(rustc.env("RUSTC_BOOTSTRAP", "1"), rust.text);
        assert_eq!(rust.status, 0, "{}: {}", self.name, rust.stderr);
        [read(c), read(rust.stdout)]
    }

    /// What is certain about each pair.
    fn findings(&self, pairs: &[Pair], level: Level) -> Vec<Vec<String>> {
        let mut findings = vec![Vec::new(); pairs.len()];
        for found in check(&self.compile(pairs, level)) {
            let is_modelled = MODELLED.iter().any(|target| target.name == self.name);
            assert!(
                found.is_certain || !is_modelled || found.text.contains("padded"),
                "{}: {found:?} {:?}",
                self.name,
                pairs[found.callee[1..].parse::<usize>().unwrap()].sides
            );
            if found.is_certain {
                findings[found.callee[1..].parse::<usize>().unwrap()].push(found.text);
            }
        }
        findings
    }
}

/// Only C can define a variadic function.
fn both_ways(declared: &str, defined: &str) -> impl Iterator<Item = Pair> + use<> {
    let sides = [declared.to_owned(), defined.to_owned()];
    let callers =
        [Language::Rust, Language::C].into_iter().take(2 - usize::from(defined.ends_with("...")));
    callers.map(move |caller| Pair { sides: sides.clone(), caller })
}

/// A function that has `ty` in one of the positions that ABIs treat differently.
fn around(ty: &str, position: usize) -> String {
    let (words, floats) = (|n| "usize ".repeat(n), |n| "f64 ".repeat(n));
    match position {
        0 => format!("{ty} <- {ty} i8"),
        1 => format!("void <- {} {} {ty} {ty} f32 u16", words(9), floats(9)),
        2 => format!("void <- {} {} {ty} i32 {ty} f64", words(5), floats(7)),
        3 => format!("{ty} <- {} {} {ty} {ty} bool", words(7), floats(3)),
        _ => format!("i32 <- ptr {ty} ..."),
    }
}
const POSITIONS: usize = 5;

fn random_record(rng: &mut Rng, may_align: bool, depth: u8) -> String {
    const FIELDS: [&str; 14] = [
        "bool", "u8", "i8", "i16", "i32", "u32", "i64", "usize", "f32", "f32", "f64", "f64",
        "u8*3", "f32*2",
    ];
    // Rust allows nothing over-aligned inside what is packed.
    let sorts = ["", "", "", "", "", "union", "packed", "align8", "align16"];
    let sort = *rng.choice(&sorts[..sorts.len() - if may_align { 0 } else { 2 }]).unwrap();
    let fields = Vec::from_iter((0..rng.u8(1..4)).map(|_| match rng.u8(..6) {
        0 if depth > 0 => random_record(rng, may_align && sort != "packed", depth - 1),
        _ => rng.choice(FIELDS).unwrap().to_owned(),
    }));
    format!("{sort}{{ {} }}", fields.join(" "))
}

/// Returns the findings that no known fault of a compiler explains.
fn false_alarms(target: &Target, level: Level) -> Vec<String> {
    let mut rng = Rng::with_seed(1);
    let random = (0..sweep().unwrap_or(0) * 10).map(|_| random_record(&mut rng, true, 2));
    let types = include_str!("types.txt").lines().map(str::to_owned).chain(random);
    let mut pairs = Vec::new();
    for (n, ty) in types.filter(|ty| target.has(ty)).enumerate() {
        // Without a sweep each type gets one of these functions, in turn.
        let all = (0..POSITIONS).flat_map(|at| both_ways(&around(&ty, at), &around(&ty, at)));
        let all = Vec::from_iter(all);
        let turn = n % all.len();
        let picked =
            all.into_iter().enumerate().filter(|&(index, _)| sweep().is_some() || index == turn);
        pairs.extend(picked.map(|(_, pair)| pair));
    }
    let (name, findings) = (target.name, target.findings(&pairs, level));
    let alarm = |(pair, texts): (&Pair, &Vec<String>)| {
        let text = texts.iter().find(|text| !is_miscompiled(target, &pair.sides[0], text))?;
        Some(format!("{name} {level:?}, from {:?}: {}: {text}", pair.caller, pair.sides[0]))
    };
    let alarms = Vec::from_iter(pairs.iter().zip(&findings).filter_map(alarm));
    let real = count_found(&findings) - alarms.len();
    println!(
        "{name} {level:?}: {} pairs, {real} miscompiled, {} false alarms",
        pairs.len(),
        alarms.len()
    );
    alarms
}

/// Whether `finding` is about something on which clang 22 and rustc 1.95 really disagree.
fn is_miscompiled(target: &Target, description: &str, finding: &str) -> bool {
    include_str!("miscompiled.txt").lines().any(
        |line| match Vec::from_iter(line.split(" | "))[..] {
            [names, types, words] => {
                names.split(' ').any(|name| name == target.name)
                    && description.contains(types)
                    && finding.contains(words)
            }
            _ => false,
        },
    )
}

fn count_found(findings: &[Vec<String>]) -> usize {
    findings.iter().filter(|of_pair| !of_pair.is_empty()).count()
}

fn levels() -> &'static [Level] {
    match sweep() {
        Some(_) => &[Level::Debug, Level::Unoptimized, Level::Optimized],
        None => &[Level::Unoptimized],
    }
}

#[test]
#[ignore = "needs clang 22"]
fn correct_pairs_have_no_finding() {
    let [modelled, others] = if sweep().is_some() { [usize::MAX; 2] } else { [4, 1] };
    let targets = MODELLED.iter().take(modelled).chain(OTHERS.iter().take(others));
    let wanted = std::env::var("IRATTR_ABI_TARGETS").ok();
    let is_wanted = |name| wanted.as_ref().is_none_or(|all| all.split(' ').any(|one| one == name));
    let runs = targets
        .filter(|target| is_wanted(target.name))
        .flat_map(|target| levels().iter().map(move |&level| (target, level)));
    let alarms = Vec::from_iter(runs.flat_map(|(target, level)| false_alarms(target, level)));
    assert!(alarms.is_empty(), "{}", alarms.join("\n"));
}

#[test]
#[ignore = "needs clang 22"]
fn planted_mismatches_are_found() {
    let rows = include_str!("planted.txt").lines().filter(|line| line.contains(" | "));
    let rows = Vec::from_iter(
        rows.filter(|line| !line.starts_with('#'))
            .map(|line| Vec::from_iter(line.split('|').map(str::trim))),
    );
    let mut wrong = Vec::new();
    for target in &MODELLED[..4] {
        let is_for_target = |row: &&Vec<&str>| {
            let only = row.get(2).and_then(|note| note.strip_prefix("only "));
            target.has(row[0]) && target.has(row[1]) && only.is_none_or(|name| name == target.name)
        };
        let rows = rows.iter().filter(is_for_target);
        let (pairs, notes): (Vec<_>, Vec<_>) = rows
            .flat_map(|row| {
                both_ways(row[0], row[1]).map(|pair| (pair, row.get(2).copied().unwrap_or("")))
            })
            .unzip();
        let findings = target.findings(&pairs, Level::Optimized);
        println!("{}: {} of {} found", target.name, count_found(&findings), pairs.len());
        for ((pair, note), finding) in pairs.iter().zip(notes).zip(findings) {
            let missed_on = BTreeSet::from_iter(note.strip_prefix("not ").unwrap_or("").split(' '));
            let one_way = format!("{}:{:?}", target.name, pair.caller);
            if finding.is_empty()
                != (missed_on.contains(target.name) || missed_on.contains(&*one_way))
            {
                wrong.push(format!("{one_way} {:?}: {finding:?}", pair.sides));
            }
        }
        if sweep().is_some() {
            let found = count_found(&target.findings(&pairs, Level::Debug));
            println!("{}: {found} of {} found in a debug build", target.name, pairs.len());
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
