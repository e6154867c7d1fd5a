//! What an error tells a program.

use irattr::bitcode::Decoder;
use irattr::module::Reader;
use irattr::text::{Parser, Printer};
use irattr::{Align, Context, Error, ErrorKind, Kind, Release, rules};

use crate::support::{ARG, attrs, data, release};

#[test]
fn an_error_says_what_sort_it_is() {
    let ctx = Context::new();
    let parse = |text: &str| Parser::new(ARG).parse(text).unwrap_err();
    let decode = |record: &[u64]| Decoder::new(&ctx, Release::LLVM_23).group(record).unwrap_err();
    let read = |bytes: &[u8]| Reader::new().read(&ctx, bytes).unwrap_err();
    let print =
        |text, major| Printer::new().print_for(release(major), ARG, &attrs(text)).unwrap_err();
    let cases = [
        (
            ErrorKind::UnknownAttribute,
            vec![
                parse("shiny"),
                parse("captures(identity)"),
                decode(&[1, 1, 0, 212]),
                decode(&[1, 1, 9, 1]),
                decode(&[1, 1, 1, 39, 4]),
                read(b"declare void @f() shiny"),
                Kind::from_name("shiny").unwrap_err(),
            ],
        ),
        (ErrorKind::Syntax, vec![parse("align"), parse("byval(i8"), parse("%p"), read(b"declare")]),
        (ErrorKind::InvalidValue, vec![parse("align 3"), Align::from_bytes(0).unwrap_err().into()]),
        (
            ErrorKind::Limit,
            vec![
                parse(&format!("byval({}i8)", "{".repeat(300))),
                parse(&format!("range(i99999 0, {})", "9".repeat(30_000))),
            ],
        ),
        (
            ErrorKind::Damaged,
            vec![
                decode(&[1, 1, 1, 1]),
                decode(&[1, 1, 1, 1, 12]),
                read(&data("opaque-22.bc")[..900]),
            ],
        ),
        (
            ErrorKind::Unsupported,
            vec![print("byref(i8)", 11), print("nonnull", 4), Release::new(99).unwrap_err().into()],
        ),
    ];
    for (kind, errors) in cases {
        errors.iter().for_each(|error| assert_eq!(error.kind(), kind, "{error}"));
    }
}

#[test]
fn a_conflict_becomes_an_error_with_the_same_message() {
    let conflict = rules::intersect(&attrs("inreg"), &attrs("")).unwrap_err();
    assert_eq!(conflict.to_string(), Error::from(conflict).to_string());
}
