//! Files as users bring them. `cases/files.md` has those that a page can show.

use crate::support::{command, irattr, std_rlib};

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

#[test]
fn the_standard_library_is_read_from_its_rlib() {
    let rlib = std_rlib("std");
    // The toolchain's LLVM may be newer than ours.
    let report = irattr(&["stats", "--skip-unknown", "--format=json", &rlib], "").json();
    assert!(report["sites"].as_u64() > Some(5000) && report["sets"].as_u64() > Some(200));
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

#[test]
fn many_files_keep_their_order_in_text_and_in_json() {
    let pair = ["tests/data/memory-21.bc", "tests/data/memory-19.bc"];
    let files = Vec::from_iter((0..300).map(|n| pair[usize::from(n % 7 == 0)]));
    let rows =
        String::from_iter(files.iter().map(|file| format!("{file}\t@f\tself\tfn\tmemory(read)\n")));
    irattr(&[&["list", "-H"], &files[..]].concat(), "").assert_fine(&rows);
    let report = irattr(&[&["list", "--format=json"], &files[..]].concat(), "").json();
    assert_eq!(
        Vec::from_iter(report["rows"].as_array().unwrap().iter().map(|row| &row["file"])),
        files
    );
}
