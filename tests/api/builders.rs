//! Single attributes, builders and masks, which need no context.

use std::cmp::Ordering;

use fastrand::Rng;
use irattr::{
    Attr, AttrBuilder, AttrList, AttrMask, AttrSet, AttrView, ByteRanges, Context, Error, Kind,
    MemoryLocation, Type,
};

use crate::support::{ARG, arbitrary, assert_error, attrs, list};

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

#[test]
fn dead_on_return_with_and_without_a_size_replace_each_other() {
    let sized = Attr::dead_on_return(4).unwrap();
    assert_eq!(Attr::dead_on_return(u64::MAX), Ok(Attr::DEAD_ON_RETURN));
    assert_error(Attr::dead_on_return(0), "at least 1 byte");
    assert_eq!(attrs("dead_on_return(18446744073709551616)"), attrs("dead_on_return"));
    assert_eq!(attrs("nonnull").dead_on_return(), None);

    let (ctx, mut in_list) = (Context::new(), AttrList::new());
    let (mut builder, mut merged) = (AttrBuilder::new(), AttrBuilder::new());
    for (attr, size) in [(sized.clone(), 4), (Attr::DEAD_ON_RETURN, u64::MAX), (sized, 4)] {
        let alone = AttrBuilder::from([attr.clone()]);
        in_list.add(&ctx, ARG, attr.clone());
        let edited =
            AttrList::new().edit(&ctx).add_all(ARG, &merged).add(ARG, attr.clone()).finish();
        assert_eq!((&*builder.add(attr), &*merged.add_all(&alone)), (&alone, &alone));
        assert_eq!((in_list.get(ARG).dead_on_return(), &edited), (Some(size), &in_list));
    }
    in_list.remove(&ctx, ARG, Kind::DEAD_ON_RETURN);
    assert!(in_list.is_empty() && builder.remove(Kind::DEAD_ON_RETURN).is_empty());
}

#[test]
fn a_key_may_be_any_kind_of_string() {
    let mut mask = AttrMask::from([Kind::HOT]);
    mask.add(Kind::COLD).add_string("a").add_string("b");
    let mut set = attrs(r#"cold hot naked "a" "b" "c" "d" "e" "f" "g""#);
    set.remove(&mask).remove("c").remove(&"d".to_owned()).remove(b"e").remove(&b"f"[..]);
    assert_eq!(set, attrs(r#"naked "g""#));
}

#[test]
fn a_name_removes_the_string_or_else_the_kind_that_goes_by_it() {
    let ctx = Context::new();
    // An editor has another way with a set of many strings.
    let many_strings = String::from_iter((0..100).map(|n| format!(r#" "{n}""#)));
    for (before, name, after) in [
        ("cold noinline", "noinline", "cold"),
        ("align 8 nonnull", "align", "nonnull"),
        (r#"nooutline "k" "nooutline""#, "nooutline", r#"nooutline "k""#),
        (r#"cold "target-cpu"="x""#, "target-cpu", "cold"),
        ("cold later(1) later_still", "later", "cold later_still"),
        ("captures(none)", "nocapture", ""),
        ("captures(address)", "nocapture", "captures(address)"),
        ("readonly nonnull", "readonly", "nonnull"),
        ("memory(argmem: read)", "readonly", ""),
        ("memory(argmem: read)", "argmemonly", ""),
        ("memory(none)", "writeonly", ""),
        ("memory(argmem: read)", "readnone", "memory(argmem: read)"),
        ("memory(read)", "argmemonly", "memory(read)"),
    ] {
        for padding in ["", &many_strings] {
            let [before, after] = [before, after].map(|text| format!("{text}{padding}"));
            assert_eq!(*attrs(&before).remove(name), attrs(&after), "{name}");
            let [mut before, after] = [before, after].map(|text| list(&ctx, &[(ARG, &text)]));
            assert_eq!(before.edit(&ctx).remove(ARG, name).finish(), after, "{name}");
            before.remove(&ctx, ARG, name);
            assert_eq!(before, after, "{name}");
        }
    }
}

#[test]
fn bytes_name_only_a_key() {
    assert_eq!(*attrs(r#"nooutline "nooutline""#).remove(b"nooutline"), attrs("nooutline"));
}

#[test]
fn constructors_and_conversions_agree_with_the_text() {
    let ty = || Type::named("T");
    let made = [Attr::by_ref(ty()), Attr::in_alloca(ty())];
    let set = attrs("byref(%T) inalloca(%T)");
    assert_eq!(made.iter().collect::<AttrBuilder>(), set);
    assert_eq!(Vec::from_iter(&*set), made);
    let owned = Context::new().intern(&set);
    assert_eq!(**AsRef::<AttrSet>::as_ref(&owned), *set);

    assert_eq!("nest".parse(), Ok(Kind::NEST));
    let locations = [MemoryLocation::ARG, MemoryLocation::OTHER, MemoryLocation::TARGET_1];
    assert_eq!(locations.map(|it| it.to_string()), ["argmem", "other", "target_mem1"]);

    let numbered: Type = "{ %1, %T, [2 x %3] }".parse().unwrap();
    assert_eq!(numbered.renumber_structs(|n| n + 1).to_string(), "{ %2, %T, [2 x %4] }");
    assert_eq!(Type::NONE.to_string().parse(), Ok(Type::NONE));
    assert!(ByteRanges::new(Some(0..1)).unwrap() < ByteRanges::new(Some(0..2)).unwrap());
    assert_error(ByteRanges::new([]), "at least one range");
}
