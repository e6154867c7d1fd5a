//! The standard traits, and the small methods that no other behaviour depends on.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash, RandomState};

use irattr::classic::{Attributes, Flags, List};
use irattr::module::Edit;
use irattr::text::{Parser, Printer};
use irattr::{
    Align, Attr, AttrBuilder, AttrMask, AttrSet, ByteRanges, Context, Error, Generations, Kind,
    MemoryEffects, MemoryLocation, OnUnknown, Place, Route, Type, rules,
};

use crate::support::{ARG, assert_fails, attrs, list};

#[test]
fn debug_shows_a_value_as_it_is_written() {
    let (ctx, builder) = (Context::new(), attrs(r#"nest "k""#));
    let list = list(&ctx, &[(ARG, "nest")]);
    let unknown =
        Parser::new(ARG).route(Route::new().on_unknown(OnUnknown::Keep)).parse("later(1)").unwrap();
    let mut mask = AttrMask::new();
    mask.add(Kind::NEST).add_string("k");
    let error = Align::from_bytes(3).unwrap_err();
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
    let values: [(&dyn Debug, &str); 7] = [
        (&ctx, "Context(Stats {"),
        (&list.edit(&ctx), "Editor {"),
        (&Generations::default(), "Generations { limit: "),
        (&Parser::new(ARG), "Parser { options: "),
        (&Printer::new(), "Printer { options: "),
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
    check(texts.map(|text| ctx.intern_owned(&attrs(text))));
    check(texts.map(|text| list(&ctx, &[(ARG, text)])));
    let places = [Place::Function, Place::Return, ARG, Place::Param(9), Place::Param(10)];
    check(places.map(|place| list(&ctx, &[(place, "nest")])));
}

#[test]
fn masks_join_and_a_key_may_be_any_kind_of_string() {
    let [mut mask, mut other] = [AttrMask::new(), AttrMask::new()];
    other.add(Kind::HOT).add(Kind::COLD).add_string("b");
    mask.add(Kind::COLD).add_string("a").add_all(&other);
    let mut set = attrs(r#"cold hot naked "a" "b" "c" "d" "e" "f" "g""#);
    set.remove(&mask).remove("c").remove(&"d".to_owned()).remove(b"e").remove(&b"f"[..]);
    assert_eq!(set, attrs(r#"naked "g""#));
}

#[test]
fn constructors_and_conversions_agree_with_the_text() {
    let ty = || Type::named("T");
    let made = [Attr::by_ref(ty()), Attr::in_alloca(ty())];
    let set = attrs("byref(%T) inalloca(%T)");
    assert_eq!(made.iter().collect::<AttrBuilder>(), set);
    assert_eq!(Vec::from_iter(&*set), made);
    let owned = Context::new().intern_owned(&set);
    assert_eq!(**AsRef::<AttrSet>::as_ref(&owned), *set);

    assert_eq!("nest".parse(), Ok(Kind::NEST));
    let alloc_kind = r#"allockind("free")"#.parse::<Attr>().unwrap().as_alloc_kind();
    assert_eq!((alloc_kind, Attr::NEST.as_alloc_kind()), (Some(irattr::AllocKind::FREE), None));
    let locations = [MemoryLocation::ARG, MemoryLocation::OTHER, MemoryLocation::TARGET_1];
    assert_eq!(locations.map(|it| it.to_string()), ["argmem", "other", "target_mem1"]);

    let numbered: Type = "{ %1, %T, [2 x %3] }".parse().unwrap();
    assert_eq!(numbered.renumber_structs(|n| n + 1).to_string(), "{ %2, %T, [2 x %4] }");
    assert_eq!(Type::NONE.to_string().parse(), Ok(Type::NONE));
    assert!(ByteRanges::new(Some(0..1)).unwrap() < ByteRanges::new(Some(0..2)).unwrap());
    assert_fails(ByteRanges::new([]), "at least one range");
}

#[test]
fn a_conflict_becomes_an_error_with_the_same_message() {
    let conflict = rules::intersect(&attrs("inreg"), &attrs("")).unwrap_err();
    assert_eq!(conflict.to_string(), Error::from(conflict).to_string());
}
