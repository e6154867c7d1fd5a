//! `irattr edit`: its flags and its files. The library's tests cover the rewriting itself.

use crate::support::{Scratch, irattr};

const MODULE: &str = r#"; optnone stays here
define noundef ptr @"caf\C3\A9"(ptr nonnull %p, i32 noundef %n) #0 {
  call void @g(ptr nonnull %p)
  ret ptr %p
}
declare void @g(ptr nonnull) #0
attributes #0 = { noinline optnone "tier"="hot" }
"#;

/// The rows that the edit removes and adds, with spaces for tabs.
#[track_caller]
fn check(options: &[&str], wanted: &[&str]) {
    let edited = irattr(&[&["edit", "-"], options].concat(), MODULE);
    assert_eq!((edited.status, &*edited.stderr), (0, ""));
    let scratch = Scratch::with(&[("A", MODULE), ("B", &edited.stdout)]);
    let changes =
        scratch.irattr(&["diff", "--calls", "A", "B"]).stdout.replace(r#""caf\C3\A9""#, "f");
    let lines = changes.lines().take_while(|line| !line.is_empty());
    let words = Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ");
    assert_eq!(words, wanted.join(" "));
}

#[test]
fn places_and_functions_are_picked() {
    check(&["--remove", "noundef"], &["@f - ret noundef - arg1 noundef"]);
    check(&["--remove", "ret:noundef"], &["@f - ret noundef"]);
    check(&["--remove", "arg1:noundef", "--remove", "arg1:nonnull"], &["@f - arg1 noundef"]);
    check(&["--remove", "tier", "-f", "café"], &[r#"@f - fn "tier"="hot""#]);
    check(&["--remove", r#""tier"="cold""#], &[]);
    check(&["--add", "cold", "-f", "g", "--calls"], &["@f call:0 of @g + fn cold", "@g + fn cold"]);
    check(
        &["--remove", "nonnull", "-f", "g"],
        &["@f call:0 of @g - arg0 nonnull", "@g - arg0 nonnull"],
    );
    check(
        &["--add", "memory(argmem: read) cold", "-f", "g"],
        &["@g + fn cold + fn memory(argmem: read)"],
    );
    check(&["--add", r#""a:b"="c:d""#, "-f", "g"], &[r#"@g + fn "a:b"="c:d""#]);
    check(
        &["--add", "arg0:align 8", "--add", "arg0: nocapture", "-f", "g"],
        &["@g + arg0 align 8 + arg0 captures(none)"],
    );
}

#[test]
fn a_retired_word_means_what_it_means_at_its_place() {
    let source = "declare void @f(ptr readonly) readonly\n";
    irattr(&["edit", "-", "--remove", "fn:readonly"], source)
        .assert_fine("declare void @f(ptr readonly)\n");
    irattr(&["edit", "-", "--remove", "arg0:readonly"], source)
        .assert_fine("declare void @f(ptr) readonly\n");
}

#[test]
fn a_typo_changes_nothing_and_is_pointed_out() {
    let outcome = irattr(&["edit", "-", "--remove", "optnoen"], MODULE);
    assert_eq!((outcome.status, &*outcome.stdout), (0, MODULE));
    assert!(outcome.stderr.contains("`optnoen` is neither"));
}

#[test]
fn a_refusal_gives_its_reason_and_writes_nothing() {
    let refusals: [(&[&str], &str); 10] = [
        (&["-f", "g", "-f", "h*", "--add", "cold"], "h*"),
        (&["--add", "arg1:noundef"], "@g"),
        (&["--remove", "noinline"], "optnone"),
        (&["-f", "café", "--add", "arg1:nonnull"], "`nonnull` needs a pointer"),
        (&["--add", "nounwnid"], "nounwind"),
        (&["--remove", "param0:nonnull"], "unknown place `param0`"),
        (&["--add", "tier=cold"], "needs its quotes"),
        (&["--remove", "tier=hot"], "needs its quotes"),
        (&["--add", "fn:"], "expected an attribute"),
        (&["--llvm", "99"], "from 5 to 23"),
    ];
    for (options, reason) in refusals {
        let scratch = Scratch::with(&[("in.ll", MODULE), ("out.ll", "old")]);
        for destination in [&[][..], &["--in-place"], &["-o", "out.ll"], &["-o", "new.ll"]] {
            scratch
                .irattr(&[&["edit", "in.ll"], options, destination].concat())
                .assert_refused(reason);
        }
        assert_eq!((&*scratch.read("in.ll"), &*scratch.read("out.ll")), (MODULE, "old"));
        assert_eq!(scratch.path("").read_dir().unwrap().count(), 2);
    }
    irattr(&["edit", "samples/inventory.bc"], "").assert_refused("llvm-dis");
    irattr(&["edit", "tests/cli/objects/wasm.o"], "").assert_refused("llvm-dis");
    irattr(&["edit", "-", "--in-place"], MODULE).assert_refused("standard input");
    irattr(&["edit", "-", "--in-place", "-o", "x"], MODULE).assert_refused("cannot be used with");
    irattr(&["edit", "-", "--format=json"], MODULE).assert_refused("needs `-o`");
    irattr(&["edit", "-", "-o", "no/such/directory.ll"], MODULE).assert_refused("cannot write");
}

#[test]
fn however_text_is_saved_it_stays_so() {
    fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{FEFF}; 🦀\r\n{text}").encode_utf16().flat_map(order).collect()
    }
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.trim_end().into(),
        |text| [b"; caf\xE9\n", text.as_bytes()].concat(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for save in ways {
        let scratch = Scratch::with(&[("in.ll", save(MODULE))]);
        scratch.irattr(&["edit", "in.ll", "--remove", "cold", "-o", "same.ll"]).assert_fine("");
        scratch.irattr(&["edit", "in.ll", "--remove", "optnone", "--in-place"]).assert_fine("");
        let [same, edited] =
            ["same.ll", "in.ll"].map(|name| std::fs::read(scratch.path(name)).unwrap());
        assert_eq!(
            (same, edited),
            (save(MODULE), save(&MODULE.replace("noinline optnone", "noinline")))
        );
    }
}
