//! The standard traits.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash, RandomState};

use irattr::classic::{self, Attributes, Flags, List};
use irattr::module::Edit;
use irattr::text::{Groups, Parser, Printer};
use irattr::{
    Access, Align, Attr, AttrMask, ByteRanges, Context, Kind, MemoryEffects, OnUnknown, Place,
    Route,
};

use crate::support::{ARG, attrs, list};

#[test]
fn debug_shows_a_value_as_it_is_written() {
    let (ctx, builder) = (Context::new(), attrs(r#"nest "k""#));
    let list = list(&ctx, &[(ARG, "nest")]);
    let unknown =
        Parser::new(ARG).route(Route::new().on_unknown(OnUnknown::Keep)).parse("later(1)").unwrap();
    let mut mask = AttrMask::new();
    mask.add(Kind::NEST).add_string("k");
    let error = irattr::Error::from(Align::from_bytes(3).unwrap_err());
    let values: [(&dyn Debug, &str); 14] = [
        (&Kind::NEST, "nest"),
        (&Attr::NEST, "nest"),
        (&builder, r#"{nest "k"}"#),
        (&ctx.intern(&builder), r#"{nest "k"}"#),
        (&builder.iter(), r#"[nest, "k"]"#),
        (&mask, r#"{nest, "k"}"#),
        (&list, "{Param(0): {nest}}"),
        (&list.iter(), "[(Param(0), {nest})]"),
        (&unknown.unknown().next().unwrap(), "UnknownAttr(later(1))"),
        (&MemoryEffects::NONE, "MemoryEffects(none)"),
        (&Flags::NEST, "Flags(nest)"),
        (&Attributes::from(Flags::NEST), "Attributes(nest)"),
        (&List::new().with(1, Flags::NEST), "PAL[ {1,nest} ]"),
        (&error, &format!("Error({error})")),
    ];
    for (value, text) in values {
        assert_eq!(format!("{value:?}"), text);
    }
}

#[test]
fn debug_names_what_has_no_spelling() {
    let ctx = Context::new();
    let list = list(&ctx, &[]);
    let values: [(&dyn Debug, &str); 6] = [
        (&ctx, "Context(Stats {"),
        (&list.edit(&ctx), "Editor {"),
        (&Parser::new(ARG), "Parser { syntax: "),
        (&Printer::new(), "Printer { group: "),
        (&Edit::new(), "Edit { reader: "),
        (&Edit::new().apply(b"declare void @f()").unwrap(), "Edited { is_changed: false"),
    ];
    for (value, start) in values {
        assert!(format!("{value:?}").starts_with(start), "{value:?}");
    }
}

/// A hash that left something out would be lawful, and would make a host's maps quadratic.
#[test]
fn values_that_differ_have_hashes_that_differ() {
    #[track_caller]
    fn check<T: Hash, const N: usize>(values: [T; N]) {
        let hasher = RandomState::new();
        assert_eq!(HashSet::<u64>::from_iter(values.map(|it| hasher.hash_one(it))).len(), N);
    }
    let ctx = Context::new();
    let texts = [
        "",
        "nest",
        "align 2",
        "align 4",
        "dereferenceable(1)",
        "dereferenceable(2)",
        "captures(address)",
        "captures(provenance)",
        "byval(i8)",
        "byval(i9)",
        "range(i8 0, 1)",
        "range(i8 0, 2)",
        r#""a"="b""#,
        r#""a"="c""#,
        r#""ab""#,
    ];
    check(texts.map(attrs));
    check(texts.map(|text| ctx.intern(&attrs(text))));
    check(texts.map(|text| list(&ctx, &[(ARG, text)])));
    let places = [Place::Function, Place::Return, ARG, Place::Param(9), Place::Param(10)];
    check(places.map(|place| list(&ctx, &[(place, "nest")])));
}

#[test]
fn collections_collect_extend_and_iterate() {
    let ctx = Context::new();
    let sets = ["cold", "", "hot", "cold"].map(|text| ctx.intern(&attrs(text)));
    assert!((&Groups::from_iter(&sets)).into_iter().eq([&sets[0], &sets[2]]));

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
