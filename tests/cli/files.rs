//! Files as users bring them.

use crate::run::{archive, command, irattr, std_rlib};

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
fn archive_members_without_bitcode_are_skipped() {
    let bitcode = &include_bytes!("../data/opaque-22.bc")[..];
    let notes = ("notes.txt", &b"odd"[..]);
    irattr(&["list", "-"], archive(&[notes, ("a.o", bitcode)])).assert_fine(ROWS);
    irattr(&["list", "-"], archive(&[notes])).assert_refused("archive holds no LLVM bitcode");
    irattr(&["list", "-"], archive(&[("a.o", &bitcode[..400])])).assert_refused("member a.o: ");
}

#[test]
fn the_standard_library_is_read_from_its_rlib() {
    let rlib = std_rlib("std");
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

#[test]
fn a_name_matches_as_it_is_printed_and_as_it_is_spelled() {
    let source = r#"declare void @"caf\C3\A9"() cold  declare void @"\01_exact"() hot"#;
    for name in ["café", "@café", "caf?", "*é", r"caf\C3\A9", r#"@"caf\C3\A9""#] {
        irattr(&["list", "-f", name, "-"], source)
            .assert_fine("@\"caf\\C3\\A9\"\tself\tfn\tcold\n");
    }
    irattr(&["list", "-f", "_exact", "-"], source).assert_fine("@\"\\01_exact\"\tself\tfn\thot\n");
    irattr(&["list", "-f", "cafe", "-"], source).assert_fine("");
}

#[test]
fn a_binary_file_is_named_and_not_parsed() {
    let utf32 = Vec::from_iter("\u{FEFF}declare".chars().flat_map(|c| u32::from(c).to_le_bytes()));
    let files: [(&[u8], &str); 3] = [
        (b"\x1F\x8B\x08\0\0\0\0\0", "gzip"),
        (b"\x89PNG\r\n\x1A\n\0\0\0\r", "binary"),
        (&utf32, "UTF-32"),
    ];
    for (bytes, cause) in files {
        let outcome = irattr(&["list", "-"], bytes);
        outcome.assert_refused(cause);
        assert!(!outcome.stderr.contains("expected `define`"), "{outcome:?}");
    }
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

#[test]
fn streamed_json_is_laid_out_as_a_whole_document_is() {
    let tail = "  \"losses\": {},\n  \"errors\": [],\n  \"skipped\": []\n}\n";
    let list = |source| irattr(&["list", "--format=json", "-"], source);
    list("declare void @f()").assert_fine(&format!("{{\n  \"rows\": [],\n{tail}"));
    let row = r#"
    {
      "file": "<stdin>",
      "function": "@f",
      "site": "self",
      "place": "fn",
      "attributes": "cold"
    }"#;
    let rows = format!("{{\n  \"rows\": [{row},{}\n  ],\n{tail}", row.replace("@f", "@g"));
    list("declare void @f() cold declare void @g() cold").assert_fine(&rows);
}
