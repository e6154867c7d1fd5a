//! The limits of `docs/limits.md`, and large inputs below them.

use irattr::module::Reader;
use irattr::text::Parser;
use irattr::{Attr, AttrList, Context, Kind, Place, Type, rules};

use crate::support::{ARG, assert_error, faults, list, read_rows};

const MANY: usize = 10_000;
/// More levels than a thread has stack for.
const DEEP: usize = 100_000;

fn nested(levels: usize) -> String {
    format!("{}i8{}", "[1 x ".repeat(levels - 1), "]".repeat(levels - 1))
}

#[test]
fn types_nest_to_the_limit_and_no_further() {
    assert_eq!(nested(256).parse::<Type>().unwrap().spelling(), Some(&*nested(256)));
    assert_error(nested(257).parse::<Type>(), "limit of 256");
    assert_error(read_rows(format!("declare void @f({})", "{".repeat(DEEP))), "limit of 256");
}

#[test]
fn brackets_that_are_skipped_may_nest_without_limit() {
    let constant = format!("@g = global i8 add {}{} \"k\"", "(".repeat(DEEP), ")".repeat(DEEP));
    assert_eq!(read_rows(constant).unwrap(), "@g\tglobal\tfn\t\"k\"\n");
}

#[test]
fn integers_are_limited_in_width_and_in_digits() {
    let parse = |text: &str| Parser::new(ARG).parse(text).map(|attrs| attrs.to_string());
    assert_eq!(parse("range(i8388608 -1, 1)").unwrap(), "range(i8388608 -1, 1)");
    assert_error(parse("range(i8388609 0, 1)"), "limit of 2^23");
    let with_digits = |count| format!("range(i8388608 0, {})", "9".repeat(count));
    assert_eq!(parse(&with_digits(19_000)), Ok(with_digits(19_000)));
    assert_error(parse(&with_digits(100_000)), "limit of 65536 bits");
}

#[test]
fn a_type_that_doubles_through_aliases_is_refused() {
    let aliases = (1..100).map(|n| format!("%t{n} = type [1 x {{ %t{0}, %t{0} }}]\n", n - 1));
    let module =
        format!("%t0 = type i8\n{}declare void @f(ptr byval(%t99))", String::from_iter(aliases));
    assert_error(read_rows(module), "over the limit");
}

#[test]
fn a_function_may_have_ten_thousand_parameters() {
    let params = Vec::from_iter((1..=MANY).map(|n| format!("i8 dereferenceable({n})"))).join(", ");
    let source = format!("declare void @f({params})");
    assert_eq!(faults(&source).len(), MANY);

    let ctx = Context::new();
    let list = Reader::new().read(&ctx, &source).unwrap()[0].functions()[0].attrs().clone();
    assert_eq!(AttrList::from_sets(&ctx, list.iter().rev()), list);
    assert_eq!(rules::intersect_lists(&ctx, &list, &list).as_ref(), Ok(&list));
    let reversed = list.edit(&ctx).permute_params((0..MANY as u32).rev()).remove_param(0).finish();
    assert_eq!(reversed.get(ARG).dereferenceable(), Some(MANY as u64 - 1));
}

#[test]
fn a_function_may_have_ten_thousand_strings() {
    let strings = String::from_iter((0..MANY).rev().map(|n| format!(r#" "{n:06}"="v""#)));
    let source = format!("declare void @f(){strings} #0\nattributes #0 = {{ cold{strings} }}");
    let modules = Reader::new().read(&Context::new(), source).unwrap();
    let set = modules[0].functions()[0].attrs().get(Place::Function);
    assert_eq!((set.len(), set.string("004321")), (MANY + 1, Some("v")));
    assert_eq!(*rules::intersect(set, set).unwrap(), **set);
}

#[test]
fn a_large_group_merged_anew_on_every_line_is_refused() {
    let strings = String::from_iter((0..2000).map(|n| format!(r#" "{n:0100}""#)));
    let module = |own: fn(usize) -> usize| {
        let lines = (0..2000).map(|n| format!("declare void @f{n}() #0 \"{}\"\n", own(n)));
        format!("{}attributes #0 = {{{strings} }}", String::from_iter(lines))
    };
    assert!(Reader::new().read(&Context::new(), module(|n| n % 2)).is_ok());
    assert_error(Reader::new().read(&Context::new(), module(|n| n)), "past the limit");
}

#[test]
fn an_editor_takes_many_places_in_any_order() {
    let (ctx, empty) = (Context::new(), AttrList::new());
    let places = || (0..MANY as u32).map(Place::Param);
    let mut editor = empty.edit(&ctx);
    places().rev().for_each(|place| _ = editor.add(place, Attr::NO_UNDEF));
    let set = &ctx.parse(ARG, "noundef").unwrap();
    assert_eq!(editor.finish(), AttrList::from_sets(&ctx, places().map(|place| (place, set))));

    places().for_each(|place| _ = editor.remove(place, Kind::NO_UNDEF));
    let last = Place::Param(MANY as u32 - 1);
    _ = editor.set(last, set).add(last, Attr::NON_NULL).copy(last, ARG).clear(last);
    assert_eq!(editor.finish(), list(&ctx, &[(ARG, "noundef nonnull")]));
}

#[test]
fn a_bound_may_have_exactly_as_many_bits_as_the_limit() {
    const WORDS: usize = 65_536 / 64;
    let in_hex = |digits: &str| Parser::new(ARG).parse(format!("range(i99999 0, u0x{digits})"));
    assert!(in_hex(&format!("7{}", "f".repeat(16 * WORDS - 1))).is_ok());
    assert_error(in_hex(&format!("1{}", "0".repeat(16 * WORDS))), "limit of 65536 bits");

    let in_words = |words| irattr::IntRange::from_words(99_999, &[0], &vec![1; words]);
    assert!(in_words(WORDS).is_ok());
    assert_error(in_words(WORDS + 1), "upper bound is over the limit of 65536 bits");
}

#[test]
fn every_kind_of_nesting_counts_towards_the_limit() {
    for (open, close) in [("{", "}"), ("<{", "}>"), ("i8 (", ")*"), ("target(\"t\", ", ")")] {
        let nested = |levels| format!("{}i8{}", open.repeat(levels), close.repeat(levels));
        assert!(nested(255).parse::<Type>().is_ok(), "{open}");
        assert_error(nested(256).parse::<Type>(), "limit of 256");
    }
}
