//! What spares a host its glue: matching, sorting, fingerprints, lines, kinds of error, threads.

use std::cmp::Ordering;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use fastrand::Rng;
use irattr::bitcode::Decoder;
use irattr::module::Reader;
use irattr::text::{Groups, Parser, Printer};
use irattr::{
    Access, Align, Attr, AttrBuilder, AttrList, AttrMask, AttrView, ByteRanges, Context, Error,
    ErrorKind, Kind, MemoryLocation, Place, Release, classic,
};

use crate::arbitrary::{self, PLACES};
use crate::support::{ARG, assert_fails, attrs, data, release};

/// What a host that ports its own enum writes, in reverse.
fn from_view(view: AttrView<'_>) -> Result<Attr, Error> {
    Ok(match view {
        AttrView::Flag(kind) => kind.try_into()?,
        AttrView::Align(Kind::ALIGN, align) => Attr::align(align),
        AttrView::Align(Kind::STACK_ALIGN, align) => Attr::stack_align(align)?,
        AttrView::Bytes(Kind::DEREFERENCEABLE, bytes) => Attr::dereferenceable(bytes)?,
        AttrView::Bytes(Kind::DEREFERENCEABLE_OR_NULL, bytes) => {
            Attr::dereferenceable_or_null(bytes)?
        }
        AttrView::Bytes(Kind::DEAD_ON_RETURN, bytes) => Attr::dead_on_return(bytes)?,
        AttrView::Type(kind, ty) => Attr::with_type(kind, ty.clone())?,
        AttrView::AllocKind(kind) => Attr::alloc_kind(kind),
        AttrView::AllocSize(size) => Attr::alloc_size(size),
        AttrView::Captures(captures) => Attr::captures(captures),
        AttrView::DenormalFpEnv(env) => Attr::denormal_fp_env(env),
        AttrView::Initializes(ranges) => Attr::initializes(ranges.clone()),
        AttrView::Memory(effects) => Attr::memory(effects),
        AttrView::NoFpClass(classes) => Attr::no_fp_class(classes)?,
        AttrView::Range(range) => Attr::range(range.clone()),
        AttrView::UwTable(table) => Attr::uw_table(table),
        AttrView::VScaleRange(range) => Attr::vscale_range(range),
        AttrView::String { key, value } => Attr::string(key, value),
        AttrView::Unknown(unknown) => unknown.clone().into(),
        other => panic!("teach me {other:?}"),
    })
}

#[test]
fn a_view_has_all_of_its_attribute() {
    let mut rng = Rng::with_seed(11);
    let of_kinds = Kind::all().cycle().take(2000).map(|kind| arbitrary::of_kind(&mut rng, kind));
    for attr in of_kinds.chain(attrs(r#""k"="v" <code 112>"#).iter()) {
        assert_eq!(from_view(attr.view()).as_ref(), Ok(&attr));
    }
    assert_eq!(Attr::DEAD_ON_RETURN.view(), AttrView::Flag(Kind::DEAD_ON_RETURN));
}

#[test]
fn attributes_sort_as_printed_and_then_by_value() {
    let sorted = [
        "cold",
        "dead_on_return(4)",
        "dead_on_return",
        "byval(i16)",
        "byval(i8)",
        "align 2",
        "align 16",
        "range(i8 -1, 3)",
        "range(i8 0, 2)",
        "initializes((0, 2))",
        "initializes((1, 2))",
        "<code 112>",
        r#""a"="z""#,
        r#""ab""#,
    ];
    assert!(sorted.map(|text| text.parse::<Attr>().unwrap()).is_sorted_by(|a, b| a < b));
}

#[test]
fn sets_sort_as_their_attributes_do_and_are_equal_only_if_they_are() {
    let mut rng = Rng::with_seed(12);
    let sets = Vec::from_iter((0..120).map(|_| arbitrary::set(&mut rng, ARG)));
    for (a, b) in sets.iter().flat_map(|a| sets.iter().map(move |b| (a, b))) {
        assert_eq!(a.partial_cmp(b), Some(a.iter().cmp(b.iter())));
        assert_eq!(a.cmp(b) == Ordering::Equal, a == b);
    }
}

/// Users keep these in caches. The values are from another implementation of SipHash-2-4.
#[test]
fn fingerprints_never_change() {
    let set = attrs(r#"align 8 nonnull dead_on_return byval({i8}) "k"="\FF""#);
    let list =
        Context::new().parse_list("arg1 { nonnull } fn { memory(target_mem: read) }").unwrap();
    assert_eq!(AttrBuilder::new().fingerprint(), 0xc4235c5247d6521c_1e924b9d737700d7);
    assert_eq!(set.fingerprint(), 0x986dbccc10f08d31_eb752a70960c6088);
    assert_eq!(list.fingerprint(), 0x68cec8b9670d5c44_729eaf8cb38e3140);
    assert_eq!(Attr::COLD.fingerprint(), attrs("cold").fingerprint());
}

#[test]
fn a_list_prints_on_one_line_and_reads_back() {
    let (ctx, mut rng) = (Context::new(), Rng::with_seed(13));
    for _ in 0..500 {
        let far = Place::Param(rng.u32(1..));
        let places = PLACES.into_iter().chain([far]);
        let sets = places.map(|place| (place, ctx.intern(&arbitrary::set(&mut rng, place))));
        let list = AttrList::from_sets(&ctx, sets);
        assert!(!list.to_string().contains(['\n', '\t']));
        assert!(AttrList::ptr_eq(&ctx.parse_list(list.to_string()).unwrap(), &list), "{list}");
    }
    assert_eq!("".parse(), Ok(AttrList::new()));
    assert_eq!(
        "fn { readonly } ret {}".parse::<AttrList>().unwrap().to_string(),
        "fn { readonly }"
    );
}

#[test]
fn a_bad_line_is_refused_with_its_position_and_interns_nothing() {
    let ctx = Context::new();
    assert_fails(ctx.parse_list("fn { cold } fn { hot }"), "1:13: `fn` is named twice");
    assert_fails(ctx.parse_list("fn { cold } arg { }"), "1:13: expected `fn`, `ret` or `argN`");
    assert_fails(ctx.parse_list("arg4294967296 { }"), "1:1: expected `fn`");
    assert_fails(ctx.parse_list("fn { cold"), "1:10: expected an attribute or `}`");
    assert_fails(ctx.parse_list("fn cold"), "1:4: expected `{`");
    assert_eq!(ctx.stats().sets(), 0);
}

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
fn each_payload_reads_back_from_its_display() {
    #[track_caller]
    fn check<T: Display + FromStr<Err = Error> + PartialEq + Debug>(value: &T) {
        assert_eq!(value.to_string().parse::<T>().as_ref(), Ok(value));
        assert!(format!("{value} )").parse::<T>().is_err());
    }
    let mut rng = Rng::with_seed(14);
    for kind in Kind::all().cycle().take(3000) {
        match arbitrary::of_kind(&mut rng, kind).view() {
            AttrView::Align(_, value) => check(&value),
            AttrView::AllocKind(value) => check(&value),
            AttrView::AllocSize(value) => check(&value),
            AttrView::Captures(value) => check(&value),
            AttrView::DenormalFpEnv(value) => check(&value),
            AttrView::Initializes(value) => check(value),
            AttrView::Memory(value) => {
                check(&value);
                check(&value.access(MemoryLocation::ARG));
            }
            AttrView::NoFpClass(value) => check(&value),
            AttrView::Range(value) => check(value),
            AttrView::UwTable(value) => check(&value),
            AttrView::VScaleRange(value) => check(&value),
            _ => {}
        }
    }
    PLACES.iter().for_each(check);
    assert_eq!("arg7".parse(), Ok(Place::Param(7)));
}

#[test]
fn collections_collect_extend_and_iterate() {
    let ctx = Context::new();
    let sets = ["cold", "", "hot", "cold"].map(|text| ctx.intern(&attrs(text)));
    assert!((&Groups::from_iter(sets)).into_iter().eq([sets[0], sets[2]]));

    let mut mask = AttrMask::from([Kind::HOT]);
    mask.extend([Kind::COLD]);
    assert_eq!(mask, AttrMask::from([Kind::COLD, Kind::HOT]));

    let slots = [(0, classic::Flags::ZERO_EXT.into()), (2, classic::Flags::NEST.into())];
    assert!((&classic::List::from_iter(slots)).into_iter().eq(slots));
    assert!((&ByteRanges::new([0..1, 4..6]).unwrap()).into_iter().eq([0..1, 4..6]));

    let mut access = Access::READ;
    access |= Access::WRITE;
    assert_eq!(access, Access::READ_WRITE);
    access &= Access::WRITE;
    assert_eq!((access, Align::default()), (Access::WRITE, Align::ONE));
}

#[test]
fn a_release_reads_back() {
    assert_eq!(["23", "LLVM 23"].map(str::parse), [Ok(Release::LLVM_23), Ok(Release::LLVM_23)]);
    assert_fails("23.1".parse::<Release>(), "expected a release such as 22");
}
