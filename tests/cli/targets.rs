//! The tables of target features, measured on LLVM's inliner. `IRATTR_BLESS=1` rewrites them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::support::{path, tool};

type Names = BTreeSet<String>;

/// Each table, with a triple that itself turns on no feature.
const TARGETS: [(&str, &str); 3] =
    [("x86", "i686-linux-gnu"), ("aarch64", "aarch64-linux-gnu"), ("wasm", "wasm32")];

/// The processors and the features, as `llc` lists them.
fn names(triple: &str) -> [Vec<String>; 2] {
    let help = tool("llc-22", &["-mtriple", triple, "-mattr=help"], "").stderr;
    let (cpus, features) = help.split_once("Available features").unwrap();
    [cpus, features].map(|part| {
        let names = part.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        // The triple sets the mode, and LLVM cannot run without one.
        names.filter(|name| !name.ends_with("bit-mode")).map(str::to_owned).collect()
    })
}

/// For each caller, the callees that `opt` inlines into it. Each is given by its attributes.
fn inlined(triple: &str, callers: &[String], callees: &[String]) -> Vec<Vec<bool>> {
    let mut text = format!("target triple = \"{triple}\"\n");
    let calls = String::from_iter((0..callees.len()).map(|n| format!("call void @g{n}()\n")));
    for (n, attrs) in callees.iter().enumerate() {
        writeln!(text, "define void @g{n}() {attrs} {{ ret void }}").unwrap();
    }
    for (n, attrs) in callers.iter().enumerate() {
        writeln!(text, "define void @f{n}() {attrs} {{\n{calls}ret void\n}}").unwrap();
    }
    let after = tool("opt-22", &["-S", "-passes=inline"], text).stdout;
    let bodies = after.split("define void @f").skip(1).map(|body| {
        let left = body.split("call void @g").skip(1).map(|call| call.split('(').next().unwrap());
        let left = BTreeSet::from_iter(left.map(|n| n.parse::<usize>().unwrap()));
        (0..callees.len()).map(|n| !left.contains(&n)).collect()
    });
    bodies.collect()
}

fn measure(triple: &str) -> String {
    let [cpus, features] = names(triple);
    let attrs = |cpu: &str, features: &str| {
        format!(r#""target-cpu"="{cpu}" "tune-cpu"="generic" "target-features"="{features}""#)
    };
    // Everything is turned off first, so that the default processor hides nothing.
    let none = Vec::from_iter(features.iter().map(|name| format!("-{name}"))).join(",");
    let only =
        Vec::from_iter(features.iter().map(|name| attrs("generic", &format!("{none},+{name}"))));
    let callers = [attrs("generic", &none)].into_iter().chain(only.clone());
    let callers = Vec::from_iter(callers.chain(cpus.iter().map(|cpu| attrs(cpu, ""))));
    let mut rows = inlined(triple, &callers, &only).into_iter().map(|row| {
        Names::from_iter(
            features.iter().zip(row).filter(|(_, has)| *has).map(|(name, _)| name.clone()),
        )
    });
    let ignored = rows.next().unwrap();
    let mut rows = rows.map(|row| &row - &ignored);
    let implied = BTreeMap::from_iter(features.iter().cloned().zip(rows.by_ref()));
    let of_cpus = Vec::from_iter(cpus.iter().zip(rows));

    // Only what no other entry of the row brings with it is written.
    let row = |start: String, names: &Names| {
        let is_brought = |name: &String| {
            names
                .iter()
                .any(|other| implied[other].contains(name) && !implied[name].contains(other))
        };
        let own = names.iter().filter(|name| !is_brought(name));
        own.fold(start, |line, name| line + " " + name) + "\n"
    };
    let mut table = row("ignored".into(), &ignored);
    for (name, names) in implied.iter().filter(|(name, _)| !ignored.contains(*name)) {
        table += &row(format!("feature {name}"), &(names - &Names::from([name.clone()])));
    }
    of_cpus.iter().for_each(|(cpu, names)| table += &row(format!("cpu {cpu}"), names));
    table
}

#[test]
#[ignore = "needs LLVM 22"]
fn the_tables_are_what_llvm_does() {
    for (name, triple) in TARGETS {
        let (file, table) = (path(&format!("src/program/targets/{name}.txt")), measure(triple));
        if std::env::var_os("IRATTR_BLESS").is_some() {
            std::fs::write(&file, &table).unwrap();
        }
        assert_eq!(std::fs::read_to_string(file).unwrap(), table);
    }
}
