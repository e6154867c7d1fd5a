//! Attributes from a newer LLVM.

use irattr::bitcode::{Decoder, Encoder};
use irattr::rules::{self, Rules, Signature};
use irattr::text::{Parser, Printer};
use irattr::{
    Attr, AttrBuilder, AttrList, Context, Error, ErrorKind, Kind, OnUnknown, Place, Release, Route,
    ValueType,
};

use crate::support::{ARG, assert_error, attrs};

fn parse(text: impl AsRef<[u8]>) -> Result<AttrBuilder, Error> {
    Parser::new(ARG).route(Route::new().on_unknown(OnUnknown::Keep)).parse(text)
}

#[track_caller]
fn check(input: impl AsRef<[u8]>, printed: &str) {
    let (ctx, parsed) = (Context::new(), parse(input).unwrap());
    assert_eq!(ctx.intern(&parsed).as_str(), printed);
    assert!(irattr::AttrSet::ptr_eq(&ctx.intern(&parse(printed).unwrap()), &ctx.intern(&parsed)));
    assert_eq!(parsed.iter().collect::<AttrBuilder>(), parsed);
    assert_eq!(parsed.iter().count(), parsed.len());
}

fn as_list(attrs: &AttrBuilder) -> AttrList {
    let ctx = Context::new();
    AttrList::from_sets(&ctx, [(ARG, ctx.intern(attrs))])
}

#[test]
fn a_word_is_kept_with_its_value_between_the_kinds_and_the_strings() {
    check(r#""k" zeta noundef alpha byval(i8)"#, r#"noundef byval(i8) alpha zeta "k""#);
    check(r#"later( a,(b ")"),  -1 ) count=4"#, r#"count=4 later( a,(b ")"),  -1 )"#);
    check("later(1) nonnull later(2)", "nonnull later(2)");
}

#[test]
fn a_new_value_of_a_known_kind_is_kept_and_not_taken_for_that_kind() {
    check("captures(identity) nonnull(4)", "captures(identity) nonnull(4)");
    assert!(!parse("captures(identity)").unwrap().has(Kind::CAPTURES));
}

#[test]
fn what_is_kept_stays_one_line_of_text() {
    check("later(1, ; one )\n\t2 /* ( */)", "later(1, 2 )");
    check(b"later(\"a\tb\xFF\xC3\xA9\")", r#"later("a\09b\FFé")"#);
    assert_error(parse("later(\x1B[0m)"), "colour code");
}

#[test]
fn mistakes_stay_errors() {
    assert_error(parse("later((1)"), "1:6: this `(` is never closed");
    assert_error(parse("later=x"), "expected an integer");
    assert_error(parse("captures(none"), "expected `)`");
    assert_error(parse("align 3"), "power of two");
    assert_error(parse("nounwind"), "only to functions");
}

#[test]
fn a_prefix_stops_at_llvms_own_words() {
    for rest in [" %p", " null", " i32 @f()", " to label %b", " section \"s\""] {
        let mut parser = Parser::new(ARG).route(Route::new().on_unknown(OnUnknown::Keep));
        let (parsed, used) = parser.parse_prefix(format!("later(1) noundef soon{rest}")).unwrap();
        assert_eq!((&*parsed.to_string(), used), ("noundef later(1) soon", 21));
    }
}

#[test]
fn without_the_option_the_error_names_it_and_the_nearest_spelling() {
    let error = |text| Parser::new(Place::Function).parse(text).unwrap_err();
    for (typo, meant) in [("nounwnid", "nounwind"), ("NoInline", "noinline"), ("colt", "cold")] {
        assert!(error(typo).message().contains(&format!("did you mean `{meant}`?")), "{typo}");
    }
    assert_eq!(
        error("nofreeobj").to_string(),
        "1:1: unknown attribute `nofreeobj`: expected one of LLVM 23's, or the end; \
         `OnUnknown::Keep` keeps it as it is"
    );
    assert_error(Kind::from_name("nounwnid"), "did you mean `nounwind`?");
}

#[test]
fn sets_treat_it_like_any_attribute() {
    let (one, two) = (parse("a(1) b").unwrap(), parse("a(2) b c").unwrap());
    assert_eq!(one.union(&two), two);
    assert_eq!(one.difference(&two).to_string(), "a(1)");

    let (mut built, all) = (AttrBuilder::new(), Vec::from_iter(two.iter().chain(one.iter())));
    all.iter().for_each(|attr| _ = built.add(attr.clone()));
    assert_eq!(built.to_string(), "a(1) b c");
    built.clear().extend(&all);
    built.remove("b");
    assert_eq!(built.add(attrs("sret(i8)").iter().next().unwrap()).to_string(), "sret(i8) a(1) c");
}

#[test]
fn a_record_keeps_its_code_and_operands() {
    let ctx = Context::new();
    let mut decoder =
        Decoder::new(&ctx, Route::new().writer(Release::LLVM_23).on_unknown(OnUnknown::Keep));
    let unknown: [&[u64]; 5] =
        [&[1, 86, 3 << 56], &[0, 112], &[1, 113, 9], &[7, 114, 8, 2, 2], &[8, 115, 1, 32, 0, 8]];
    decoder.group(&[&[1, 1], &*unknown.concat(), &[0, 39]].concat()).unwrap();
    let list = decoder.list(&[1]).unwrap();
    let set = list.get(ARG);
    assert!(set.unknown().map(|attr| attr.operands()).eq(unknown));
    assert!(
        set.unknown()
            .map(|attr| (attr.name(), attr.code()))
            .eq(unknown.map(|at| (None, Some(at[1]))))
    );
    assert!(set.has(Kind::NON_NULL) && set.as_str().contains("<code 112> <code 113, tag 1, 9>"));
    assert_eq!(*attrs(set.as_str()), **set);

    // Nothing says where these end, or they are damage and not news.
    assert_error(decoder.group(&[2, 1, 9, 112]), "tag 9");
    assert_error(decoder.group(&[2, 1, 1, 112]), "ends inside");
    assert_error(decoder.group(&[2, 1, 1, 1, 12]), "power of two");
    assert_error(Decoder::new(&ctx, Release::LLVM_23).group(&[2, 1, 0, 112]), "`OnUnknown::Keep`");
}

#[test]
fn the_rules_need_it_to_match_and_find_no_fault_in_it() {
    let (one, two, none) =
        (parse("later(1)").unwrap(), parse("later(2)").unwrap(), AttrBuilder::new());
    for other in [&two, &none] {
        for (a, b) in [(&one, other), (other, &one)] {
            let conflict = rules::intersect(a, b).unwrap_err();
            assert_eq!(
                (conflict.first().cloned(), conflict.second().cloned()),
                (a.iter().next(), b.iter().next())
            );
            assert!(Rules::ANY.inline_decision(a, &none, b).reason().is_some());
            assert!(rules::abi_match(&as_list(a), &as_list(b), 1).is_err());
        }
    }
    assert_eq!(rules::intersect(&one, &one).as_ref(), Ok(&one));
    assert_eq!(Rules::ANY.merge_for_inlining(&one, &one), one);

    let signature = Signature::function(ValueType::VOID, [ValueType::integer(8)]).intrinsic(true);
    assert_eq!(Rules::ANY.verify(&as_list(one.clone().add(Attr::IMM_ARG)), &signature), []);
}

#[test]
fn writing_it_for_a_release_is_an_error_that_names_it() {
    let set = parse("noundef later(1)").unwrap();
    let error = Printer::new().print_for(Release::LLVM_23, ARG, &set).unwrap_err();
    assert_eq!(
        error.to_string(),
        "parameter 0: cannot write the unknown attribute `later(1)` for LLVM 23"
    );
    assert_eq!(error.kind(), ErrorKind::UnknownAttribute);
    assert_eq!(Encoder::new(Release::LLVM_23).add(&as_list(&set)), Err(error));
    assert_error(irattr::classic::Attributes::from_attrs(ARG, &set), "later(1)");
}

#[test]
fn stored_text_says_that_it_is_meant() {
    let list = as_list(&parse("later(1)").unwrap());
    assert_eq!(list.to_string(), "arg0 { later(1) } /* keep_unknown */");
    assert_eq!(Context::new().parse_list(list.to_string()), Ok(list));
    assert_error(Context::new().parse_list("arg0 { later(1) }"), "unknown attribute `later`");
}

#[cfg(feature = "serde")]
#[test]
fn it_comes_back_from_serde() {
    let set = parse(r#"later("a\22") noundef"#).unwrap();
    let all = (set.iter().last().unwrap(), set.clone(), as_list(&set));
    let json = serde_json::to_string(&all).unwrap();
    assert_eq!(serde_json::from_str::<(Attr, AttrBuilder, AttrList)>(&json).unwrap(), all);
}

#[test]
fn a_known_kind_without_its_value_is_an_error_wherever_it_stands() {
    for kind in ["allockind", "denormal_fpenv", "memory"] {
        for text in [kind.to_owned(), format!("{kind} cold"), format!("{kind} later")] {
            let result = Parser::new(Place::Function)
                .route(Route::new().on_unknown(OnUnknown::Keep))
                .parse(text);
            assert_error(result, "expected `(`");
        }
    }
}
