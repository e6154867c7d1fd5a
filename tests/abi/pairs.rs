//! The pairs of `pairs.txt`, whose findings `SNAPSHOTS=overwrite` writes anew.

use std::fmt::Write;
use std::fs;

use crate::support::{assert_up_to_date, path, run};
use crate::{check, read};

const PRELUDE: &str = r#"
    %S = type { double, i32, ptr }
    %Wide = type { <4 x i64> }
    attributes #0 = { "stack-protector-buffer-size"="8" }
    attributes #1 = { "target-cpu"="x86-64" }
    attributes #2 = { "target-cpu"="x86-64" "target-features"="+avx2" }
    attributes #3 = { "target-cpu"="x86-64-v4" }
"#;

/// Returns a section, which starts with its target, with the findings after each pair.
fn answer(section: &str, encode: impl Fn(String) -> Vec<u8>) -> String {
    let (triple, layout) = match section.lines().next().unwrap() {
        "none" => ("", ""),
        line => line.split_once(' ').unwrap_or((line, "")),
    };
    let lines = Vec::from_iter(section.lines().filter(|line| !line.starts_with("  ")));
    let header = format!("target triple = \"{triple}\" target datalayout = \"{layout}\"{PRELUDE}");
    let mut modules = [header.clone(), header];
    for (n, line) in lines.iter().enumerate() {
        let line = line.replace("@f", &format!("@f{n}"));
        if let Some((declared, defined)) = line.split_once(" | ").filter(|_| !line.starts_with('#'))
        {
            writeln!(modules[0], "declare {declared}").unwrap();
            writeln!(modules[1], "define {defined} {{ unreachable }}").unwrap();
        }
    }
    let found = check(&modules.map(|text| read(encode(text))));
    let mut answer = String::new();
    for (n, line) in lines.iter().enumerate() {
        writeln!(answer, "{line}").unwrap();
        for found in found.iter().filter(|found| found.callee == format!("f{n}")) {
            let text =
                if found.is_certain { &found.text } else { found.text.split_once(": ").unwrap().1 };
            let text = text.replace("the declaration", "A").replace("the definition", "B");
            writeln!(answer, "  {text}").unwrap();
        }
    }
    answer
}

fn answers(text: &str, encode: impl Fn(String) -> Vec<u8>) -> String {
    let (introduction, rest) = text.split_once("== ").unwrap();
    let sections = rest.split("== ").map(|section| format!("== {}", answer(section, &encode)));
    introduction.to_owned() + &String::from_iter(sections)
}

#[test]
fn each_pair_has_the_findings_that_follow_it() {
    let file = path("tests/abi/pairs.txt");
    assert_up_to_date(&file, &answers(&fs::read_to_string(&file).unwrap(), String::into_bytes));
}

fn assemble(text: String) -> Vec<u8> {
    run("llvm-as-22 -disable-verify", text)
}

#[test]
#[ignore = "needs LLVM 22"]
fn bitcode_has_the_same_findings() {
    let text = include_str!("pairs.txt");
    assert_eq!(answers(text, assemble), text);
}

#[test]
#[ignore = "needs LLVM 22"]
fn every_convention_has_one_number_and_name_in_text_and_bitcode() {
    /// `webkit_jscc`, which only older releases have a name for.
    const RETIRED: u32 = 12;
    let calls = String::from_iter((8..130).filter(|&n| n != RETIRED).map(|n| {
        format!(
            "call cc{n} void @g() tail call cc{n} void @g()
             invoke cc{n} void @g() to label %b{n} unwind label %pad b{n}:\n"
        )
    }));
    let bitcode = assemble(format!(
        "declare void @g() define void @f() personality ptr null {{
            {calls} ret void pad: landingpad i8 cleanup ret void }}"
    ));
    let text = String::from_utf8(run("opt-22 -S -disable-verify", &bitcode)).unwrap();
    let found = check(&[read(bitcode)]);
    assert_eq!(found, check(&[read(&text)]));
    let names = found.iter().filter_map(|found| found.text.split('`').nth(1));
    let printed =
        text.lines().filter_map(|line| line.strip_suffix(" void @g()")?.split_whitespace().last());
    let printed = printed.filter(|name| *name != "declare" && !name.starts_with("arm_"));
    assert_eq!(Vec::from_iter(names), Vec::from_iter(printed));
}
