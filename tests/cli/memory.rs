//! The peak of resident memory.

use std::fmt::Write;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{Scratch, command, finish, program};

const MB: usize = 1_000_000;

/// The peak in bytes once `files` are done. A missing file tells us when that is, and standard
/// input then keeps the process waiting.
fn peak(options: &[&str], files: &[&str]) -> usize {
    let args = [options, files, &["missing.ll", "-"]].concat();
    let mut child = command(&args).stdout(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("missing.ll"));
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    child.wait().unwrap();
    let kibibytes = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    1024 * kibibytes.parse::<usize>().unwrap()
}

#[test]
fn memory_does_not_grow_with_the_number_of_files() {
    let options = ["list", "--format=json"];
    let [few, many] = [300, 1200].map(|count| peak(&options, &vec!["samples/inventory.ll"; count]));
    assert!(many < few + 8 * MB, "{few} bytes, then {many}");
}

#[test]
fn large_files_are_held_one_at_a_time() {
    let size = 8 * MB;
    let scratch =
        Scratch::with(&[("large.ll", format!("declare void @f() ; {}", "x".repeat(size)))]);
    let file = scratch.path("large.ll").display().to_string();
    let [one, four] = [1, 4].map(|count| peak(&["check"], &vec![&*file; count]));
    assert!(four < one + size / 2, "{one} bytes, then {four}");
}

/// Prints and returns the peak of a whole run, in bytes.
fn measure(scratch: &Scratch, options: &[&str], files: &[&str]) -> usize {
    let args = [&["-f", "%M", env!("CARGO_BIN_EXE_irattr")], options, files].concat();
    let mut timed = program("/usr/bin/time", &args);
    let outcome = finish(timed.current_dir(scratch.path("")).stdout(Stdio::null()), "");
    assert_eq!(outcome.status, 0, "{outcome:?}");
    let bytes = 1024 * outcome.stderr.lines().last().unwrap().parse::<usize>().unwrap();
    println!("{:>4} MB  {}", bytes / MB, options.join(" "));
    bytes
}

const READING: [&[&str]; 3] = [&["list"], &["check"], &["check", "--abi", "--inline"]];

#[test]
#[ignore = "needs GNU time, and is slow unless optimized"]
fn five_thousand_files_take_under_40_mb() {
    let names = Vec::from_iter((0..5000).map(|n| format!("{n}.ll")));
    let sample = include_str!("../../samples/inventory.ll");
    let files =
        names.iter().map(|name| (&**name, sample.replace("@item_", &format!("@item_{name}_"))));
    let scratch = Scratch::with(&Vec::from_iter(files));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    READING.iter().for_each(|options| assert!(measure(&scratch, options, &names) < 40 * MB));
}

#[test]
#[ignore = "needs GNU time, and is slow unless optimized"]
fn a_module_of_many_calls_takes_under_four_times_its_size() {
    let mut text = "declare void @g(ptr)\n".to_owned();
    for n in 0..1500 {
        let calls = "  call void @g(ptr nonnull %p)\n".repeat(1000);
        writeln!(text, "define void @f{n}(ptr %p) {{\n{calls}  ret void\n}}").unwrap();
    }
    let scratch = Scratch::with(&[("large.ll", &text)]);
    let edit: &[&str] = &["edit", "--calls", "--remove", "nonnull"];
    for options in READING.into_iter().chain([edit]) {
        assert!(measure(&scratch, options, &["large.ll"]) < 4 * text.len());
    }
}
