//! Objects and archives. `data/make.sh` made the files: `a.o` defines `@a` and `b.o` defines `@b`.

use serde_json::json;

use crate::run::{Outcome, Scratch, archive, irattr, path, tool};

fn data(name: &str) -> Vec<u8> {
    std::fs::read(path("tests/cli/data").join(name)).unwrap()
}

fn list(bytes: impl AsRef<[u8]>) -> Outcome {
    irattr(&["list", "-f", "?", "-a", "nounwind", "-"], bytes)
}

fn functions(outcome: &Outcome) -> String {
    Vec::from_iter(outcome.stdout.lines().map(|row| row.split('\t').next().unwrap())).join(" ")
}

#[track_caller]
fn check(bytes: impl AsRef<[u8]>, wanted: &str) {
    let outcome = list(bytes);
    assert_eq!((outcome.status, &*functions(&outcome), &*outcome.stderr), (0, wanted, ""));
}

#[test]
fn every_format_of_archive_is_read() {
    ["darwin.a", "bsd.a", "bigarchive.a", "coff.a"]
        .iter()
        .for_each(|name| check(data(name), "@a @b"));
    check(archive(&[("inner.a", &data("bsd.a")), ("a.o", &data("a.o"))]), "@a @b @a");
}

#[test]
fn a_thin_archive_is_read_from_its_directory() {
    let rows = irattr(&["list", "tests/cli/data/bsd.a"], "").stdout;
    irattr(&["list", "tests/cli/data/thin.a"], "").assert_fine(&rows);
    list(data("thin.a")).assert_refused("give its own path");

    let moved = Scratch::with(&[("thin.a", data("thin.a")), ("b.o", data("b.o"))]);
    let outcome = moved.irattr(&["list", "-f", "?", "-a", "nounwind", "thin.a"]);
    assert_eq!((outcome.status, &*functions(&outcome)), (2, "@b"));
    assert!(outcome.stderr.contains("thin.a: member a.o: "), "{outcome:?}");
}

#[test]
fn all_the_bitcode_of_an_object_is_read_alone_or_in_an_archive() {
    let objects = [
        ("wasm.o", "@a"),
        ("zlib.o", "@a"),
        ("zstd.o", "@a"),
        ("both-sections.o", "@a @b"),
        ("universal.o", "@a @b"),
    ];
    for (name, wanted) in objects {
        check(data(name), wanted);
        check(archive(&[(name, &data(name))]), wanted);
    }
}

#[test]
fn an_object_without_bitcode_says_why() {
    list(data("gcc-lto.o")).assert_refused("GCC wrote it");
    list(data("marker.o")).assert_refused("`-fembed-bitcode=all`");
    list(data("stripped.o")).assert_refused("stripped");
    list(archive(&[("x.o", &data("gcc-lto.o"))])).assert_refused("GCC wrote it");
    list(archive(&[])).assert_refused("archive holds no LLVM bitcode");
    list(&data("zlib.o")[..1000]).assert_refused("cut short");
}

#[test]
fn a_damaged_member_is_named_and_loses_no_other() {
    let (a, b) = (data("a.o"), data("b.o"));
    let mut bad_section = data("both-sections.o");
    while let Some(at) = bad_section.windows(4).position(|bytes| bytes == b"BC\xC0\xDE") {
        bad_section[at] = b'X';
    }
    for damaged in [&a[..400], &a[4..], &data("zlib.o")[..1000], &bad_section] {
        let bytes = archive(&[("a.o", &a), ("bad.o", damaged), ("b.o", &b)]);
        let outcome = list(&bytes);
        assert_eq!((outcome.status, &*functions(&outcome)), (2, "@a @b"));
        assert!(outcome.stderr.starts_with("irattr: <stdin>: member bad.o: "), "{outcome:?}");
        let report = irattr(&["stats", "--format=json", "-"], bytes).json();
        assert_eq!(
            (&report["functions"], &report["errors"][0]["member"]),
            (&json!(4), &json!("bad.o"))
        );
    }
}

#[test]
fn a_damaged_header_or_end_loses_no_other_member() {
    let (a, b) = (data("a.o"), data("b.o"));
    let whole = archive(&[("a.o", &a), ("bad.o", &a), ("b.o", &b)]);
    let size_field = archive(&[("a.o", &a)]).len() + 48;
    for size in [b"junk      ", b"999999999 "] {
        let mut bytes = whole.clone();
        bytes[size_field..][..size.len()].copy_from_slice(size);
        let outcome = list(bytes);
        assert_eq!((outcome.status, &*functions(&outcome)), (2, "@a @b"), "{outcome:?}");
    }

    let outcome = list(&whole[..whole.len() - 100]);
    assert_eq!((outcome.status, &*functions(&outcome)), (2, "@a @a"));
    assert!(outcome.stderr.contains("member b.o: the archive ends inside it"), "{outcome:?}");
}

#[test]
fn archives_nest_only_so_deep() {
    let nested = |depth| (0..depth).fold(data("a.o"), |inner, _| archive(&[("x", &inner)]));
    check(nested(3), "@a");
    list(nested(4)).assert_refused("member x/x/x: archives are nested more than 3 deep");
}

#[test]
fn a_fault_names_its_member() {
    let scratch =
        Scratch::with(&[("lib.a", archive(&[("b.o", &data("b.o")), ("x.o", &data("faulty.bc"))]))]);
    let outcome = scratch.irattr(&["check", "lib.a"]);
    assert!(outcome.stdout.starts_with("error: lib.a(x.o): "), "{outcome:?}");
    let fault = &scratch.irattr(&["check", "--format=json", "lib.a"]).json()["faults"][0];
    assert_eq!((&fault["file"], &fault["member"]), (&json!("lib.a"), &json!("x.o")));
}

#[test]
#[ignore = "needs clang 22"]
fn objects_for_every_system_are_read() {
    for target in ["wasm64", "arm64-apple-macos", "x86_64-windows-msvc", "riscv32", "s390x-linux"] {
        let scratch = Scratch::with(&[("a.c", "void a(void) {}")]);
        let [source, object] = ["a.c", "a.o"].map(|name| scratch.path(name).display().to_string());
        for flag in ["-fembed-bitcode", "-flto"] {
            tool("clang-22", &["-c", "-target", target, flag, &source, "-o", &object], "");
            check(std::fs::read(&object).unwrap(), "@a");
        }
    }
}
