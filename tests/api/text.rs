//! Parsing and printing.

use fastrand::Rng;
use irattr::text::{Groups, Parser, Printer};
use irattr::{
    Attr, AttrBuilder, AttrList, Captures, Context, ErrorKind, Kind, OnUnknown, Place, Release,
    Route, Type,
};

use crate::support::arbitrary::{self, PLACES};
use crate::support::{ARG, assert_error, attrs, release};

#[track_caller]
fn check(input: &str, printed: &str) {
    assert_eq!(Context::new().parse(ARG, input).unwrap().as_str(), printed);
}

#[track_caller]
fn check_error(place: Place, input: &str, at_fault: &str, message: &str) {
    let error = Parser::new(place).parse(input).unwrap_err();
    assert_eq!((&input[error.span().unwrap()], &*error.to_string()), (at_fault, message));
}

#[test]
fn the_later_of_two_alignments_wins() {
    check("align 4 align 8", "align 8");
}

#[test]
fn the_largest_alignment_survives() {
    check("align 4294967296", "align 4294967296");
}

#[test]
fn types_print_in_canonical_form() {
    check("byval({i32,i8})", "byval({ i32, i8 })");
    check(r#"sret(%"T") byref(i8 addrspace(2)*)"#, "byref(ptr addrspace(2)) sret(%T)");
}

#[test]
fn quotes_and_control_bytes_in_keys_read_back() {
    check(r#""a\22b"="c\22d""#, r#""a\22b"="c\22d""#);
    check("\"é\t\\5C41\"", r#""é\09\\41""#);
}

#[test]
fn nocapture_is_a_value_of_captures_and_not_a_kind() {
    check("nocapture", "captures(none)");
    assert_eq!(Attr::from_name("nocapture"), Ok(Attr::captures(Captures::NONE)));
    assert_error(Kind::from_name("nocapture"), "it is now `captures(none)`");
}

#[test]
fn errors_say_where_and_what_was_expected() {
    check_error(ARG, "align 3", "align 3", "1:1: alignment 3 is not a power of two");
    check_error(ARG, "\"é\"\n nounwind", "nounwind", "2:2: `nounwind` applies only to functions");
    check_error(
        Place::Function,
        "\"é\" uwtable(full)",
        "full",
        "1:13: expected `sync` or `async`, found `full`",
    );
    check_error(
        ARG,
        "nonull",
        "nonull",
        "1:1: unknown attribute `nonull`: did you mean `nonnull`? If not, `OnUnknown::Keep` keeps it as it is",
    );
}

#[test]
fn what_llvm_would_misread_is_refused() {
    for text in ["align=3", "align=0", "alignstack=12"] {
        assert_error(Parser::group().parse(text), "not a power of two");
    }
    assert_error(Parser::new(Place::Return).parse("nocapture"), "only to parameters");
    assert_error(Parser::new(ARG).parse("dereferenceable(18446744073709551616)"), "from 0 to");
    assert_error(Parser::new(ARG).parse("nofpclass(4294967297)"), "from 0 to 1023");
    assert_error(Parser::new(ARG).parse("initializes((0, 18446744073709551616))"), "i64");
    assert_error(Parser::new(Place::Function).parse("allocsize(1,4294967295)"), "must be below");
}

#[test]
fn a_prefix_ends_with_its_last_attribute() {
    let cases = [
        ("nonnull align 8 ", "%p, i32 1)"),
        ("", "  null"),
        ("\"k\" ", "«host syntax»"),
        ("noundef /* why */ ", "#0"),
        ("noundef ", "\"unclosed"),
    ];
    for (start, rest) in cases {
        let (parsed, used) = Parser::new(ARG).parse_prefix(format!("{start}{rest}")).unwrap();
        assert_eq!(
            (&start[..used], parsed),
            (start.split(" /*").next().unwrap().trim(), attrs(start))
        );
    }
}

#[test]
fn hooks_carry_the_hosts_types_both_ways() {
    let parse = |text: &str, used| {
        let hook = move |rest: &[u8]| match rest {
            [b'$', ..] => Ok((Type::from_id(7), used)),
            _ => Err("expected `$`".to_owned()),
        };
        Parser::new(ARG).type_hook(hook).parse(text)
    };
    let parsed = parse("sret( $x )", 2).unwrap();
    assert_eq!(Printer::new().type_hook(|id| Some(format!("${id}"))).print(&parsed), "sret($7)");
    assert_eq!(Printer::new().type_hook(|_| None).print(&parsed), "sret(<type 7>)");
    assert_error(parse("sret(i8)", 2), "1:6: expected `$`");
    assert_error(parse("sret($)", 99), "the type hook took 99 of 2 bytes");
}

#[test]
fn a_group_that_loses_everything_gets_no_line() {
    let ctx = Context::new();
    let mut groups = Groups::new();
    for text in ["hot", "cold hot"] {
        groups.number(ctx.parse(Place::Function, text).unwrap());
    }
    let printed = groups.print_for(release(5), &Printer::new()).unwrap();
    assert_eq!((printed.text(), printed.losses().len()), ("attributes #1 = { cold }\n", 2));
}

#[test]
fn printing_then_parsing_gives_the_same_set() {
    let (ctx, mut rng) = (Context::new(), Rng::with_seed(1));
    for place in PLACES.into_iter().cycle().take(6000) {
        let set = ctx.intern(&arbitrary::set(&mut rng, place));
        assert!(irattr::AttrSet::ptr_eq(&ctx.parse(place, set.as_str()).unwrap(), &set), "{set}");
        assert_eq!(*set.as_str().parse::<AttrBuilder>().unwrap(), *set);
        assert!(set.iter().all(|attr| attr.to_string().parse() == Ok(attr)), "{set}");
        if place == Place::Function && !set.is_empty() {
            assert_eq!(*Parser::group().parse(Printer::group().print(&set)).unwrap(), *set);
        }
    }
}

#[test]
fn the_highest_bit_of_a_signed_hexadecimal_is_its_sign() {
    assert_eq!(attrs("range(i8 s0x3, s0x5)").to_string(), "range(i8 -1, -3)");
    assert_eq!(attrs("range(i8 s0x05, u0x7f)").to_string(), "range(i8 -3, 127)");
}

#[test]
fn a_type_in_the_wrong_role_is_refused_by_the_name_of_the_role() {
    let types = [
        ("void*", "pointed to"),
        ("label ()*", "the result of a function"),
        ("void (label)*", "the type of a parameter"),
        ("{ token }", "a field of a struct"),
        ("[1 x x86_amx]", "the element of an array"),
        (r#"<1 x target("a")>"#, "the element of a vector"),
    ];
    for (text, role) in types {
        assert_error(text.parse::<Type>(), role);
    }
}

#[test]
fn a_value_that_says_nothing_or_is_overridden_is_refused() {
    assert_error("vscale_range(0)".parse::<Attr>(), "says nothing");
    let late = "memory(target_mem0: read, target_mem: write)";
    assert_error(late.parse::<Attr>(), "1:27: `target_mem` must come before");
}

#[test]
fn a_word_that_only_starts_like_an_integer_type_is_no_type() {
    for word in ["i", "int"] {
        assert_error(word.parse::<Type>(), "expected a type");
    }
}

#[test]
fn a_message_shows_sixty_bytes_of_a_word() {
    let word = "x".repeat(60);
    assert_error(word.parse::<Attr>(), &format!("`{word}`"));
    assert_error(format!("{word}y").parse::<Attr>(), &format!("`{word}...`"));
}

#[test]
fn a_group_for_a_release_has_the_spelling_of_groups() {
    let (ctx, mut groups) = (Context::new(), Groups::new());
    groups.number(ctx.parse(Place::Function, "alignstack(8)").unwrap());
    let printed = groups.print_for(release(14), &Printer::new()).unwrap();
    assert_eq!(printed.text(), "attributes #0 = { alignstack=8 }\n");
}

#[test]
fn a_struct_needs_a_name_after_its_sigil() {
    assert_error("%".parse::<Type>(), "expected a type");
}

#[test]
fn a_pinned_parser_refuses_what_came_later() {
    let cases = [
        (Place::Function, "flatten", 23),
        (Place::Function, "memory(target_mem: read)", 23),
        (ARG, "dead_on_return(18446744073709551615)", 23),
        (ARG, "byval(b8)", 23),
        (Place::Function, "memory(errnomem: read)", 21),
        (ARG, "range(i8 0, 0)", 20),
        (Place::Function, "uwtable(sync)", 15),
        (ARG, "align 1073741824", 14),
        (ARG, "sret(i8)", 12),
    ];
    for (place, text, first) in cases {
        let parse = |major| {
            Parser::new(place)
                .route(Route::new().on_unknown(OnUnknown::Keep).writer(release(major)))
                .parse(text)
        };
        assert_eq!(parse(first), Parser::new(place).parse(text));
        assert_eq!(parse(first - 1).unwrap_err().kind(), ErrorKind::Unsupported, "{text}");
    }
    assert_error(
        Parser::new(Place::Return).route(release(22)).parse("elementtype(i8)"),
        "only to parameters",
    );
    assert!(Parser::new(ARG).route(release(3)).parse("nocapture noalias").is_ok());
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
    assert_eq!("fn { zeroext } ret {}".parse::<AttrList>().unwrap().to_string(), "fn { zeroext }");
}

#[test]
fn a_bad_line_is_refused_with_its_position_and_interns_nothing() {
    let ctx = Context::new();
    assert_error(ctx.parse_list("fn { cold } fn { hot }"), "1:13: `fn` is named twice");
    assert_error(ctx.parse_list("fn { cold } arg { }"), "1:13: expected `fn`, `ret` or `argN`");
    assert_error(ctx.parse_list("arg4294967296 { }"), "1:1: expected `fn`");
    assert_error(ctx.parse_list("fn { cold"), "1:10: expected an attribute or `}`");
    assert_error(ctx.parse_list("fn cold"), "1:4: expected `{`");
    assert_eq!(ctx.stats().sets(), 0);
}

#[test]
fn a_release_reads_back() {
    assert_eq!(["23", "LLVM 23"].map(str::parse), [Ok(Release::LLVM_23), Ok(Release::LLVM_23)]);
    assert_error("23.1".parse::<Release>(), "expected a release such as 22");
}
