//! The output of clang 23, which must be on the path as `clang-23`.
//!
//! If `IRATTR_ORACLE_23` names a program that prints LLVM 23's own rows for `list FILE`, ours are
//! compared with those too.

use std::collections::{BTreeSet, HashMap};

use crate::support::{Scratch, irattr, tool};

/// A source, its target and further flags, and an attribute of LLVM 23 that it must give at `-O2`.
const PROGRAMS: [(&str, &str, &str); 8] = [
    ("plain.c", "x86_64-linux-gnu", "target_mem: none"),
    (
        "plain.c",
        "x86_64-linux-gnu -ffast-math -fdenormal-fp-math=preserve-sign -g",
        "denormal_fpenv(preservesign)",
    ),
    ("plain.c", "aarch64-linux-gnu -mbranch-protection=standard", "target_mem: none"),
    ("modern.cpp", "x86_64-linux-gnu -std=c++20", "dead_on_return(8)"),
    ("modern.cpp", "aarch64-linux-gnu -std=c++20", "nooutline"),
    ("modern.cpp", "x86_64-windows-msvc -std=c++20", "dead_on_return("),
    (
        "kernel.cl",
        "amdgcn-amd-amdhsa -nogpulib -cl-denorms-are-zero",
        "denormal_fpenv(float: preservesign)",
    ),
    ("matrix.c", "aarch64-linux-gnu -march=armv9-a+sme -ffreestanding", "target_mem1"),
];

/// Each function and call that has a `#N`, with what clang printed in that group.
fn groups_by_site(text: &str) -> Vec<(String, String, String)> {
    let groups = text.lines().filter_map(|line| {
        line.strip_prefix("attributes ")?.strip_suffix(" }")?.split_once(" = { ")
    });
    let groups = HashMap::<_, _>::from_iter(groups);
    let (mut rows, mut function, mut calls) = (Vec::new(), "", 0..);
    for line in text.lines() {
        let words = Vec::from_iter(line.split([' ', ',']).filter(|word| !word.is_empty()));
        let site = match words[..] {
            ["define" | "declare", ..] => {
                let name = &line[line.find('@').unwrap()..];
                (function, calls) = (&name[..name.find('(').unwrap()], 0..);
                "self".to_owned()
            }
            _ if line.starts_with("  ")
                && words.iter().take(4).any(|word| ["call", "invoke"].contains(word)) =>
            {
                format!("call:{}", calls.next().unwrap())
            }
            _ => continue,
        };
        let group = words.iter().find_map(|word| groups.get(word));
        rows.extend(group.map(|group| (function.to_owned(), site, (*group).to_owned())));
    }
    rows
}

/// Checks the rows against the text that clang printed, with no help from our own reader.
fn assert_exact(text: &str, rows: &str) {
    let rows = Vec::from_iter(
        rows.lines().map(|row| <[&str; 4]>::try_from(Vec::from_iter(row.split('\t'))).unwrap()),
    );
    let of_functions =
        rows.iter().filter(|[_, site, place, _]| *place == "fn" && *site != "global");
    let of_functions = of_functions.map(|[function, site, _, attrs]| {
        (function.to_string(), site.to_string(), attrs.to_string())
    });
    assert_eq!(Vec::from_iter(of_functions), groups_by_site(text));

    // Each other row stands in the text, and with them taken out, no attribute is left.
    let of_values = BTreeSet::from_iter(rows.iter().filter(|row| row[2] != "fn").map(|row| row[3]));
    let mut longest_first = Vec::from_iter(of_values);
    longest_first.sort_by_key(|attrs| std::cmp::Reverse(attrs.len()));
    let is_site = |line: &&str| {
        ["define ", "declare "].iter().any(|word| line.starts_with(word))
            || line.contains(" call ")
            || line.contains(" invoke ")
    };
    let mut rest = Vec::from_iter(text.lines().filter(is_site)).join("\n");
    for attrs in longest_first {
        let count = rows.iter().filter(|row| row[2] != "fn" && row[3] == attrs).count();
        let ends = [" ", ",", ")"].map(|end| (format!(" {attrs}{end}"), format!(" _{end}")));
        assert!(
            ends.iter().map(|(whole, _)| rest.matches(whole).count()).sum::<usize>() >= count,
            "{attrs}"
        );
        rest = ends.iter().fold(rest, |rest, (whole, gap)| rest.replace(whole, gap));
    }
    let mut words = rest.split([' ', ',', '(', ')', '\n']);
    // `align` is also a property of a function's code.
    assert_eq!(words.find(|word| *word != "align" && irattr::Kind::from_name(word).is_ok()), None);
}

/// LLVM replaces the attributes of an intrinsic's declaration when it reads one, and we do not.
fn comparable(rows: &str) -> Vec<&str> {
    rows.lines().filter(|row| !row.starts_with("@llvm.")).collect()
}

#[test]
#[ignore = "needs clang 23"]
fn its_text_and_bitcode_are_valid_and_listed_exactly() {
    let scratch = Scratch::new();
    let [text, bitcode] = ["m.ll", "m.bc"].map(|name| scratch.path(name).display().to_string());
    for (source, flags, new_attribute) in PROGRAMS {
        for level in ["-O0", "-O2"] {
            println!("{source} {flags} {level}");
            let line = format!(
                "--no-default-config -emit-llvm {level} tests/cli/sources/{source} -target {flags}"
            );
            for output in [["-S", "-o", &text], ["-c", "-o", &bitcode]] {
                tool("clang-23", &Vec::from_iter(line.split(' ').chain(output)), "");
            }
            let rows = irattr(&["list", "--llvm", "23", &text], "").stdout;
            assert_exact(&scratch.read("m.ll"), &rows);
            assert!(level == "-O0" || rows.contains(new_attribute), "{rows}");

            for file in [&text, &bitcode] {
                irattr(&["list", "--llvm", "23", file], "").assert_fine(&rows);
                irattr(&["list", "--llvm", "23", "--writer", "23", file], "").assert_fine(&rows);
                irattr(&["check", "--abi", file], "").assert_fine("");
                irattr(&["check", "--llvm", "23", file], "").assert_fine("");
                if let Ok(oracle) = std::env::var("IRATTR_ORACLE_23") {
                    let theirs = tool(&oracle, &["list", file], "").stdout;
                    assert_eq!(comparable(&rows), comparable(&theirs));
                }
            }
        }
    }
}
