//! Files as users bring them.

use std::process::Command;

use crate::run::{command, irattr};

const TEXT: &str = include_str!("../data/opaque.ll");
const ROWS: &str = include_str!("../data/opaque.rows");

#[test]
fn however_text_is_saved_it_gives_the_same_rows() {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        let text = format!("\u{FEFF}{}", TEXT.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(order).collect()
    };
    let saved: [Vec<u8>; 7] = [
        TEXT.replace('\n', "\r\n").into(),
        TEXT.replace("\n  ", "\n\t").into(),
        TEXT.trim_end().into(),
        [b"; caf\xE9\n", TEXT.as_bytes()].concat(),
        format!("\u{FEFF}{TEXT}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    saved.iter().for_each(|bytes| irattr(&["list", "-"], bytes).assert_fine(ROWS));
}

fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = b"!<arch>\n".to_vec();
    for (name, data) in members {
        bytes.extend(format!("{:<48}{:<10}`\n", format!("{name}/"), data.len()).bytes());
        bytes.extend(data.iter().chain(&b"\n"[..data.len() % 2]));
    }
    bytes
}

#[test]
fn archive_members_without_bitcode_are_skipped() {
    let bitcode = &include_bytes!("../data/opaque-22.bc")[..];
    let notes = ("notes.txt", &b"odd"[..]);
    irattr(&["list", "-"], archive(&[notes, ("a.o", bitcode)])).assert_fine(ROWS);
    irattr(&["list", "-"], archive(&[notes])).assert_refused("archive holds no LLVM bitcode");
    irattr(&["list", "-"], archive(&[("a.o", &bitcode[..400])])).assert_refused("member a.o: ");
}

#[test]
fn the_standard_library_is_read_from_its_rlib() {
    let rustc = Command::new("rustc").args(["--print", "target-libdir"]).output().unwrap();
    let files = std::fs::read_dir(str::from_utf8(&rustc.stdout).unwrap().trim()).unwrap();
    let mut paths = files.map(|file| file.unwrap().path().display().to_string());
    let rlib = paths.find(|path| path.contains("libstd-") && path.ends_with(".rlib")).unwrap();
    // The toolchain's LLVM may be newer than ours.
    let report = irattr(&["stats", "--skip-unknown", "--format=json", &rlib], "").json();
    assert!(report["sites"].as_u64() > Some(5000) && report["sets"].as_u64() > Some(200));
}

#[test]
fn what_is_not_ir_gets_the_flag_that_would_make_it() {
    irattr(&["list", "samples/inventory.c"], "").assert_refused("-emit-llvm");
    irattr(&["list", "src/lib.rs"], "").assert_refused("--emit=llvm-ir");
    irattr(&["list", env!("CARGO_BIN_EXE_irattr")], "").assert_refused("-fembed-bitcode");
}

#[test]
fn a_bad_file_loses_no_other_and_the_order_is_kept() {
    let (first, last) = ("tests/data/memory-21.bc", "tests/data/memory-19.bc");
    let args = ["list", "-H", first, "missing.ll", "-", last];
    let outcome = irattr(&args, "declare void @cut(");
    let rows = [first, last].map(|file| format!("{file}\t@f\tself\tfn\tmemory(read)\n")).concat();
    assert_eq!((outcome.status, outcome.stdout), (2, rows));

    let report = irattr(&[&args[..], &["--format=json"]].concat(), "declare void @cut(").json();
    let errors = report["errors"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(errors.iter().map(|error| &error["file"])),
        ["missing.ll", "<stdin>"]
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut args = vec!["samples/inventory.ll"; 50];
    args.insert(0, "list");
    for format in ["--format=text", "--format=json"] {
        let mut child = command(&args).arg(format).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn names_and_strings_cannot_break_a_row_or_the_terminal() {
    let source = "declare void @\"a\\09\x1b[2J\"(i8 nonnull) \"k\\0A\x1b\u{9b}\"=\"\\FF\x07\"";
    let rows = irattr(&["list", "-"], source).stdout;
    assert_eq!(Vec::from_iter(rows.lines().map(|row| row.split('\t').count())), [4, 4]);

    let commands: [&[&str]; 4] =
        [&["list"], &["stats"], &["check"], &["diff", "tests/data/memory-19.bc"]];
    for args in commands {
        let text = irattr(&[args, &["-"]].concat(), source).stdout;
        let json = irattr(&[args, &["--format=json", "-"]].concat(), source).json();
        let is_raw = |c: char| c.is_control() && !"\t\n".contains(c);
        assert!(!text.is_empty() && !text.contains(is_raw) && json.is_object(), "{text:?}");
    }
    assert!(!irattr(&["list", "gone\x1b[2J"], "").stderr.contains('\x1b'));
}
