//! Bitcode records.

use fastrand::Rng;
use irattr::bitcode::{Decoder, Encoder, decode_old_list, encode_old_list, writer_release};
use irattr::{AttrList, Context, Error, OnUnknown, Place, Release, Route, SiteKind, Type};

use crate::support::arbitrary::{self, PLACES};
use crate::support::{ARG, assert_error, list, release};

const FN: Place = Place::Function;
const LAYOUT_1: u64 = 1 << 56;

fn decode(major: u32, place: Place, operands: &[u64]) -> Result<String, Error> {
    let ctx = Context::new();
    let mut decoder = Decoder::new(&ctx, release(major));
    decoder.group(&[&[3, place.to_llvm_index()?.into()], operands].concat())?;
    Ok(decoder.list(&[3])?.get(place).to_string())
}

fn encode(major: u32, place: Place, text: &str) -> Result<Vec<u64>, Error> {
    let mut encoder = Encoder::new(release(major));
    encoder.add(&list(&Context::new(), &[(place, text)]))?;
    Ok(encoder.groups().flat_map(|record| &record[2..]).copied().collect())
}

#[track_caller]
fn check(major: u32, place: Place, text: &str, operands: &[u64]) {
    assert_eq!(encode(major, place, text).unwrap(), operands);
    assert_eq!(decode(major, place, operands).unwrap(), text);
}

#[test]
fn every_shape_goes_both_ways() {
    check(22, FN, "hybrid_patchable", &[0, 95]);
    check(22, ARG, "align 4294967296", &[1, 1, 1 << 32]);
    check(22, FN, "allocsize(2)", &[1, 51, 2 << 32 | 0xFFFF_FFFF]);
    check(22, FN, r#""a" "b"="\C3""#, &[3, 97, 0, 4, 98, 0, u64::MAX - 60, 0]);
    check(22, ARG, "sret(<type 4>)", &[6, 29, 4]);
    check(22, ARG, "range(i8 -3, 5)", &[7, 92, 8, 7, 10]);
    check(22, ARG, "range(i64 -9223372036854775808, 0)", &[7, 92, 64, 1, 0]);
    check(22, ARG, "range(i128 -1, 5)", &[7, 92, 128, (1 << 32) + 2, 3, 3, 10]);
    check(22, ARG, "initializes((-1, 2), (4, 5))", &[8, 94, 2, 64, 3, 4, 8, 10]);
}

#[test]
fn older_releases_get_their_own_shapes() {
    check(14, FN, "uwtable", &[0, 33]);
    check(15, FN, "uwtable", &[1, 33, 2]);
    check(8, ARG, "byval", &[0, 3]);
    check(9, ARG, "byval", &[5, 3]);
    check(19, ARG, "captures(none)", &[0, 11]);
    check(14, FN, "memory(argmem: read)", &[0, 45, 0, 21]);
}

#[test]
fn memory_has_the_layout_of_its_writer() {
    check(16, FN, "memory(read)", &[1, 86, 0b01_01_01]);
    check(21, FN, "memory(read)", &[1, 86, LAYOUT_1 | 0b01_01_01_01]);
    let all_but_target = "memory(read, target_mem0: none, target_mem1: none)";
    check(22, FN, all_but_target, &[1, 86, LAYOUT_1 | 0b01_01_01_01]);
}

#[test]
fn the_writer_is_known_only_if_it_names_itself_as_llvm_does() {
    assert_eq!(writer_release("LLVM21.1.0git"), Some(release(21)));
    assert_eq!(writer_release("LLVM300.0.0"), Some(Release::newest()));
    for writer in ["APPLE_1_1500.3.9.4_0", "LLVM2.9", ""] {
        assert_eq!(writer_release(writer), None);
    }
}

#[test]
fn memory_from_an_unknown_writer_is_read_in_the_way_that_claims_less() {
    let ctx = Context::new();
    for (bits, text) in [
        (0b01_01_01_01, "memory(read)"),
        (0b10_00_00_00_00_00, "memory(target_mem1: write)"),
        (0b01, "memory(argmem: read)"),
    ] {
        let mut decoder = Decoder::new(&ctx, writer_release("APPLE_1_1700"));
        decoder.group(&[1, 0xFFFF_FFFF, 1, 86, LAYOUT_1 | bits]).unwrap();
        assert_eq!(decoder.list(&[1]).unwrap().get(FN).as_str(), text);
    }
}

#[test]
fn what_is_unknown_is_an_error_that_gives_the_number() {
    assert_error(
        decode(22, FN, &[0, 18, 0, 212]),
        "group record 3, operand 5: unknown attribute code 212",
    );
    assert_error(decode(22, FN, &[1, 86, 3 << 56]), "layout 3");
    assert_error(decode(21, FN, &[1, 86, LAYOUT_1 | 1 << 8]), "value 256");
    assert_error(decode(22, FN, &[9, 18]), "tag 9");
    assert_error(decode(22, ARG, &[1, 1, 12]), "12 is not a power of two");
    assert_error(Decoder::new(&Context::new(), Release::LLVM_22).list(&[7]), "group 7");
}

#[test]
fn a_truncated_record_is_an_error_not_a_panic() {
    for text in [r#""k"="v""#, "range(i128 -1, 5)", "initializes((0, 1))", "align 8"] {
        let operands = encode(22, ARG, text).unwrap();
        assert!((0..operands.len()).all(|end| decode(22, ARG, &operands[..end]).is_err()));
    }
    assert_error(decode(22, ARG, &[8, 94, u64::MAX, 64]), "ends inside");
}

#[test]
fn skipping_reports_each_unknown_attribute_and_keeps_the_rest() {
    let ctx = Context::new();
    let mut decoder =
        Decoder::new(&ctx, Route::new().writer(Release::LLVM_22).on_unknown(OnUnknown::Skip));
    decoder.group(&[1, 1, 1, 212, 9, 0, 39, 1, 91, 4]).unwrap();
    assert_eq!(decoder.list(&[1]).unwrap().get(ARG).as_str(), "nonnull");
    assert_eq!(decoder.skipped().count(), 2);
}

#[test]
fn groups_and_lists_are_numbered_by_first_use_without_duplicates() {
    let ctx = Context::new();
    let lists = [
        &[(ARG, "noundef"), (FN, "cold")][..],
        &[],
        &[(Place::Return, "noundef"), (FN, "cold")],
        &[(ARG, "noundef writable"), (FN, "cold")],
    ];
    let mut encoder = Encoder::new(release(14));
    assert_eq!(lists.map(|sets| encoder.add(&list(&ctx, sets)).unwrap()), [1, 0, 2, 1]);
    assert!(encoder.groups().eq([[1, 0xFFFF_FFFF, 0, 36], [2, 1, 0, 68], [3, 0, 0, 68]]));
    assert!(encoder.lists().eq([[1, 2], [1, 3]]));
    assert_eq!(encoder.losses().len(), 1);
}

#[test]
fn what_no_record_can_hold_is_refused() {
    assert_error(encode(22, FN, r#""a\00b""#), "NUL");
    assert_error(encode(22, ARG, "byval(i8)"), "needs a type id");
    assert_error(encode(22, Place::Param(u32::MAX), "noundef"), "no index");
}

#[test]
fn the_old_word_has_the_layout_of_the_file() {
    let ctx = Context::new();
    let record = [1, 0x8000_0080, 0xFFFF_FFFF, 1 << 51 | 1 << 41 | 3 << 37 | 1 << 10];
    let sets = [(ARG, "byval align 32768"), (FN, "cold memory(read) alignstack(4) uwtable")];
    assert_eq!(decode_old_list(&ctx, &record), Ok(list(&ctx, &sets)));
    assert_eq!(encode_old_list(&list(&ctx, &sets)).unwrap(), record);
    assert_error(decode_old_list(&ctx, &[1]), "no word");
    assert_error(decode_old_list(&ctx, &[1, 1 << 52]), "bit 52");
    assert_error(encode_old_list(&list(&ctx, &[(ARG, "align 65536")])), "up to 32768");
}

#[test]
fn encoding_then_decoding_gives_the_same_list() {
    let (ctx, mut rng) = (Context::new(), Rng::with_seed(6));
    for _ in 0..1500 {
        let sets = PLACES.map(|place| (place, ctx.intern(&arbitrary::set(&mut rng, place))));
        let list =
            ctx.import_with(&AttrList::from_sets(&ctx, sets), |_| Type::from_id(rng.u64(..)));
        let mut encoder = Encoder::new(Release::newest());
        encoder.add(&list).unwrap();
        let mut decoder = Decoder::new(&ctx, Release::newest());
        encoder.groups().try_for_each(|record| decoder.group(record)).unwrap();
        assert_eq!(decoder.list(encoder.lists().next().unwrap_or_default()), Ok(list));
    }
}

#[test]
fn records_have_the_shapes_of_23() {
    let cases: [(Place, &str, &[u64]); 5] = [
        (ARG, "dead_on_return", &[1, 103, u64::MAX]),
        (ARG, "noundef dead_on_return(4)", &[0, 68, 1, 103, 4]),
        (FN, "denormal_fpenv(ieee)", &[1, 106, 0]),
        (FN, "flatten noipa nooutline", &[0, 108, 0, 109, 0, 107]),
        (FN, "memory(target_mem1: write)", &[1, 86, 2 << 56 | 2 << 10]),
    ];
    let ctx = Context::new();
    for (place, text, operands) in cases {
        let (original, mut encoder) =
            (list(&ctx, &[(place, text)]), Encoder::new(Release::LLVM_23));
        encoder.add(&original).unwrap();
        let record = encoder.groups().next().unwrap();
        assert_eq!(&record[2..], operands);
        // A vendor may report 22 for what it made from 23.
        for writer in [Release::LLVM_22, Release::LLVM_23] {
            let mut decoder = Decoder::new(&ctx, writer);
            decoder.group(record).unwrap();
            assert_eq!(decoder.list(&[1]).as_ref(), Ok(&original));
        }
    }
    let mut decoder = Decoder::new(&ctx, Release::LLVM_23);
    decoder.group(&[1, 1, 1, 103, 0, 0, 39]).unwrap();
    assert_eq!(decoder.list(&[1]).unwrap().get(ARG).as_str(), "nonnull");
}

#[test]
fn one_list_is_encoded_for_each_route() {
    let list = list(&Context::new(), &[(FN, r#""denormal-fp-math"="dynamic""#)]);
    let mut encoder = Encoder::new(Release::LLVM_23);
    let sites = [SiteKind::Function, SiteKind::Call, SiteKind::Function];
    let add = |site| {
        encoder.set_route(Route::new().site(site));
        encoder.add(&list).unwrap()
    };
    assert_eq!(sites.map(add), [1, 2, 1]);
    assert_eq!(encoder.groups().next().unwrap()[2..], [1, 106, 255]);
}
