//! What an error tells a program.

use irattr::bitcode::{Decoder, decode_old_list};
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
        |text, major| Printer::new().print_for(release(major), ARG, attrs(text)).unwrap_err();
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

#[test]
fn an_error_in_a_record_gives_the_operands_at_fault() {
    let ctx = Context::new();
    let mut decoder = Decoder::new(&ctx, Release::LLVM_22);
    let mut span = |record: &[u64]| decoder.group(record).err().and_then(|error| error.span());
    assert_eq!(span(&[1, 1, 0, 39, 1, 1, 12, 0, 68]), Some(4..7));
    assert_eq!(span(&[1, 1 << 32, 0, 39]), Some(1..2));
    assert_eq!(span(&[1, 1]), Some(0..2));
    assert_eq!(span(&[1, 1, 0, 39]), None);
    assert_eq!(decoder.list(&[1, 7]).unwrap_err().span(), Some(1..2));
    let error = decode_old_list(&ctx, &[0, 1, 1, 1 << 60]).unwrap_err();
    assert_eq!((error.span(), error.line()), (Some(2..4), None));
}

#[test]
fn an_error_in_a_bitcode_file_gives_the_bytes_at_fault() {
    // The second of two modules, so that an offset from the wrong start shows.
    let (first, second) = (data("typed-5.bc"), data("opaque-22.bc"));
    let (mut refused, mut pointed_at) = (0, 0);
    for at in (first.len() + 4..first.len() + second.len()).step_by(23) {
        let mut bytes = [&*first, &second].concat();
        bytes[at] ^= 0x55;
        let Err(error) = Reader::new().read(&Context::new(), &bytes) else { continue };
        let span = error.span().unwrap();
        assert!(span.start >= first.len() && bytes.get(span.clone()).is_some(), "{at}: {error}");
        assert!(error.to_string().starts_with(&format!("byte {}: ", span.start)), "{error}");
        assert_eq!(error.line(), None);
        refused += 1;
        pointed_at += usize::from(span.contains(&at));
    }
    // The others changed a length or a layout, which shows only in a later record.
    assert!(refused > 20 && 2 * pointed_at > refused, "{pointed_at} of {refused}");
}
