//! The bridge to LLVM's C API. `llvm::c_api` holds the same table against the library.

use std::sync::LazyLock;

use fastrand::Rng;
use irattr::c_api::{Bridge, Record};
use irattr::text::{Parser, Printer};
use irattr::{Attr, AttrBuilder, Error, ErrorKind, Kind, OnUnknown, Place, Release, Route, Type};

use crate::support::arbitrary::{self, PLACES};
use crate::support::{ARG, assert_error, attrs, release};

/// Each integer payload, and what `LLVMCreateEnumAttribute` of LLVM 22 takes for it.
pub(crate) const VALUES: [(&str, u64); 13] = [
    ("nounwind", 0),
    ("align 4294967296", 1 << 32),
    ("alignstack(16)", 16),
    (r#"allockind("realloc,zeroed")"#, 0b1_0010),
    ("allocsize(1)", 0x1_FFFF_FFFF),
    ("allocsize(1,2)", 0x1_0000_0002),
    ("captures(address, ret: provenance)", 0x3C),
    ("dereferenceable(9)", 9),
    ("dereferenceable_or_null(7)", 7),
    ("memory(argmem: read, target_mem1: write)", 0b10_00_00_00_00_01),
    ("nofpclass(qnan pinf)", 0x202),
    ("uwtable(sync)", 1),
    ("vscale_range(2,0)", 2 << 32),
];

#[test]
fn each_payload_converts_both_ways() {
    for (text, value) in VALUES {
        let attr: Attr = text.parse().unwrap();
        assert_eq!(to_value(&attr, 22), Ok(value));
        assert_eq!(from_value(attr.kind().unwrap(), value, 22), Ok(attr));
    }
}

#[test]
fn a_value_that_the_kind_cannot_have_is_refused() {
    assert_error(from_value(Kind::CAPTURES, 2, 22), "not a value");
    assert_error(from_value(Kind::COLD, 1, 22), "not a value");
}

#[test]
fn on_request_an_unknown_kind_or_value_is_handed_back_and_the_rest_is_read() {
    let mut bridge = bridge(23);
    let of = |name, value| Record::Enum { kind: number(23, name), value };
    let unknown = [Record::Opaque { kind: 999 }, of("memory", 1 << 20), of("hot", 1)];
    let records = || unknown.iter().cloned().chain([of("cold", 0)]);
    assert_error(bridge.import(Place::Function, records()), "unknown attribute kind 999");

    bridge.set_route(Route::new().on_unknown(OnUnknown::Keep));
    let imported = bridge.import(Place::Function, records()).unwrap();
    assert_eq!((imported.attrs().to_string(), imported.unknown()), ("cold".into(), &unknown[..]));
}

/// What `LLVMCreateEnumAttribute` of a release is given for `attr`, at some place that takes it.
pub(crate) fn to_value(attr: &Attr, major: u32) -> Result<u64, Error> {
    let bridge = bridge(major);
    let export = |place| bridge.export(place, &AttrBuilder::from([attr.clone()]));
    match export(ARG).or_else(|_| export(Place::Function))?.records() {
        [Record::Enum { value, .. }] => Ok(*value),
        other => panic!("`{attr}` became {other:?}"),
    }
}

pub(crate) fn from_value(kind: Kind, value: u64, major: u32) -> Result<Attr, Error> {
    let record = Record::Enum { kind: number(major, kind.name()), value };
    Ok(bridge(major).import(ARG, [record])?.attrs().get(kind).unwrap())
}

/// The names that the library of a release knows, as measured. Each one's number is its position.
fn names(major: u32) -> &'static [&'static str] {
    static NAMES: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
        let of = |major| {
            let memory = ["argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"];
            let retired = memory
                .into_iter()
                .filter(|_| major < 16)
                .chain((major < 21).then_some("nocapture"));
            let live = Release::new(major).into_iter().flat_map(Release::kinds).map(Kind::name);
            [""].into_iter().chain(retired).chain(live).collect()
        };
        (0..=Release::newest().major()).map(of).collect()
    });
    &NAMES[major as usize]
}

pub(crate) fn number(major: u32, name: &str) -> u32 {
    names(major).iter().position(|known| *known == name).unwrap_or(0) as u32
}

pub(crate) fn bridge(major: u32) -> Bridge {
    Bridge::new(release(major), |name| number(major, name)).unwrap()
}

/// The records and then the losses, in short.
fn export(major: u32, place: Place, text: &str) -> String {
    let (exported, names) = (bridge(major).export(place, &attrs(text)).unwrap(), names(major));
    let records = exported.records().iter().map(|record| match record {
        Record::Enum { kind, value } => format!("{}={value}", names[*kind as usize]),
        Record::Type { kind, ty } => format!("{}:{ty}", names[*kind as usize]),
        Record::Range { bits, lower, upper, .. } => format!("i{bits}{lower:?}{upper:?}"),
        Record::String { key, value } => {
            format!("'{}'{}", key.escape_ascii(), value.escape_ascii())
        }
        _ => panic!("{record:?} cannot be made"),
    });
    Vec::from_iter(records.chain(exported.losses().iter().map(ToString::to_string))).join("; ")
}

#[test]
fn a_set_is_exported_in_the_words_of_the_release() {
    let function = Place::Function;
    for (major, place, text, expected) in [
        (14, function, "willreturn memory(argmem: read)", "argmemonly=0; readonly=0; willreturn=0"),
        (
            19,
            function,
            "memory(errnomem: read)",
            "memory=16; function: `memory(errnomem: read)` becomes \
 `memory(read, argmem: none, inaccessiblemem: none)`",
        ),
        (19, function, "memory(argmem: read) uwtable", "memory=1; uwtable=2"),
        (14, function, "uwtable", "uwtable=0"),
        (22, function, r#"nooutline "k"="v""#, "'k'v; 'nooutline'"),
        (20, ARG, "captures(none)", "nocapture=0"),
        (21, ARG, "captures(none)", "captures=0"),
        (22, ARG, "dead_on_return", "dead_on_return=0"),
        (23, ARG, "dead_on_return", "dead_on_return=18446744073709551615"),
        (19, ARG, "range(i65 1, -1)", "i65[1, 0][18446744073709551615, 1]"),
        (8, ARG, "byval(i8)", "byval=0"),
        (11, ARG, "byval(i8)", "byval=0; parameter 0: `byval(i8)` becomes `byval`"),
        (12, ARG, "byval(i8)", "byval:i8"),
        (23, ARG, "initializes((0, 4))", "parameter 0: `initializes((0, 4))` is dropped"),
    ] {
        assert_eq!(export(major, place, text), expected, "{text} in {major}");
    }
    let error = bridge(11).export(ARG, &attrs("preallocated(i8)")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert_error::<()>(
        Err(error),
        "parameter 0: the C API of LLVM 11 cannot make `preallocated(i8)`",
    );
}

#[test]
fn the_origin_of_a_set_bears_on_its_export() {
    let (origin, set) = (
        Route::new().writer(release(22)).triple("aarch64"),
        attrs("memory(inaccessiblemem: read)"),
    );
    let mut bridge = bridge(23);
    bridge.set_route(origin);
    let exported = bridge.export(Place::Function, &set).unwrap();
    assert_eq!(
        exported.records(),
        [Record::Enum { kind: number(23, "memory"), value: 0b01_01_00_00_01_00 }]
    );
}

#[test]
fn in_every_release_a_set_returns_as_it_does_through_text() {
    let mut rng = Rng::with_seed(5);
    for major in 5..=Release::newest().major() {
        let (bridge, mut compared) = (bridge(major), 0);
        for place in PLACES.repeat(50) {
            let mut set = arbitrary::set(&mut rng, place);
            set.remove(Kind::INITIALIZES).map_types(|_| Type::named("T"));
            // Before 13 some of these print without their type, which the parser does not take.
            set.retain(|attr| major >= 13 || !arbitrary::holds_type(attr));
            let exported = bridge.export(place, &set);
            let printed = Printer::new().print_for(release(major), place, &set);
            assert_eq!(exported.as_ref().err(), printed.as_ref().err());
            let (Ok(exported), Ok(printed)) = (exported, printed) else { continue };
            assert_eq!(exported.losses(), printed.losses());
            let imported = bridge.import(place, exported.records().to_vec()).unwrap();
            assert_eq!(
                *imported.attrs(),
                *Parser::new(place).parse(printed.text()).unwrap(),
                "{set}"
            );
            compared += 1;
        }
        assert!(compared > 50, "{compared} sets in {major}");
    }
}

#[test]
fn what_cannot_be_read_is_reported() {
    let opaque = |major, name| Record::Opaque { kind: number(major, name) };
    let imported =
        bridge(19).import(ARG, [opaque(19, "range"), opaque(19, "initializes")]).unwrap();
    assert!(imported.attrs().is_empty());
    assert_eq!(imported.unread(), [Kind::RANGE, Kind::INITIALIZES]);

    let sret = Record::Enum { kind: number(10, "sret"), value: 0 };
    let imported = bridge(10).import(ARG, [sret]).unwrap();
    assert_eq!(
        (imported.attrs().type_of(Kind::SRET), imported.unread()),
        (Some(&Type::NONE), &[][..])
    );

    let imported = bridge(10).import(ARG, [opaque(10, "byval")]).unwrap();
    assert_eq!(
        (imported.attrs().to_string(), imported.unread()),
        ("byval".into(), &[Kind::BY_VAL][..])
    );
}

#[test]
fn a_wrong_record_or_library_is_refused() {
    let (bridge, kind) = (bridge(14), |name| number(14, name));
    let range = |kind| Record::Range { kind, bits: 8, lower: vec![0], upper: vec![1] };
    for (record, wanted) in [
        (Record::Enum { kind: 999, value: 0 }, "parameter 0: unknown attribute kind 999"),
        (Record::Enum { kind: 0, value: 0 }, "unknown attribute kind 0"),
        (Record::Enum { kind: kind("align"), value: 3 }, "not a power of two"),
        (Record::Enum { kind: kind("nocapture"), value: 1 }, "`nocapture` takes no value"),
        (Record::Enum { kind: kind("byval"), value: 1 }, "`byval` takes no integer"),
        (Record::Type { kind: kind("align"), ty: Type::from_id(1) }, "`align` takes no type"),
        (range(kind("align")), "`align` takes no range"),
        (Record::Opaque { kind: kind("inreg") }, "`inreg` is not opaque"),
    ] {
        assert_error(bridge.import(ARG, [record]), wanted);
    }
    assert_error(Bridge::new(release(19), |name| number(21, name)), "so it is not LLVM 19");
    assert_error(Bridge::new(release(19), |_| 0), "the library lacks `allocalign`");
    assert_error(Bridge::new(release(4), |_| 0), "expected 5 to");
}

#[test]
fn dead_on_return_without_a_size_has_the_number_of_each_release() {
    let sized = Attr::dead_on_return(4).unwrap();
    for (attr, major, value) in
        [(&Attr::DEAD_ON_RETURN, 22, 0), (&Attr::DEAD_ON_RETURN, 23, u64::MAX), (&sized, 23, 4)]
    {
        assert_eq!(to_value(attr, major), Ok(value));
        assert_eq!(from_value(Kind::DEAD_ON_RETURN, value, major).as_ref(), Ok(attr));
    }
    assert_error(from_value(Kind::DEAD_ON_RETURN, 0, 23), "at least 1 byte");
}
