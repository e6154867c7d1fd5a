//! Damaged archives. `objects/make.sh` made the files: `a.o` defines `@a` and `b.o` defines `@b`.

use serde_json::json;

use crate::support::{Outcome, archive, file, irattr};

fn data(name: &str) -> Vec<u8> {
    file(&format!("tests/cli/objects/{name}"))
}

fn list(bytes: impl AsRef<[u8]>) -> Outcome {
    irattr(&["list", "-f", "?", "-a", "nounwind", "-"], bytes)
}

fn functions(outcome: &Outcome) -> String {
    Vec::from_iter(outcome.stdout.lines().map(|row| row.split('\t').next().unwrap())).join(" ")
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
