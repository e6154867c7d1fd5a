//! What LLVM 23 added, and its way to and from older releases.

use irattr::bitcode::{Decoder, Encoder};
use irattr::rules::{self, Rules, Safety, Signature};
use irattr::text::{Parser, Printer};
use irattr::{
    Attr, AttrBuilder, AttrList, Context, DenormalFpEnv, DenormalMode, DenormalModes, Error,
    ErrorKind, Kind, OnUnknown, Place, Release, Route, SiteKind, ValueType,
};

use crate::c_api::{from_value, to_value};
use crate::support::{ARG, assert_fails, attrs, list, release};

const FN: Place = Place::Function;
const UNKNOWN: Route = Route::new();

fn from(major: u32) -> Route {
    Route::new().writer(release(major))
}

fn print(route: Route, place: Place, input: &str, major: u32) -> Result<(String, usize), Error> {
    let printed = Printer::new().print_for(route.reader(release(major)), place, &attrs(input))?;
    Ok((printed.to_string(), printed.losses().len()))
}

#[track_caller]
fn check(route: Route, input: &str, major: u32, text: &str, losses: usize) {
    assert_eq!(print(route, FN, input, major), Ok((text.to_owned(), losses)));
}

#[test]
fn display_keeps_the_order_and_spelling_of_22() {
    let text = "dead_on_return noundef captures(none) dereferenceable(8)";
    assert_eq!(attrs(text).to_string(), text);
    let for_23 = "noundef captures(none) dead_on_return dereferenceable(8)";
    assert_eq!(print(UNKNOWN, ARG, text, 23).unwrap().0, for_23);

    let both = "memory(target_mem0: read, target_mem1: read)";
    assert_eq!(attrs("memory(target_mem: read)").to_string(), both);
    check(UNKNOWN, both, 23, "memory(target_mem: read)", 0);
    check(
        UNKNOWN,
        "memory(target_mem: read, target_mem1: none)",
        23,
        "memory(target_mem0: read)",
        0,
    );
}

#[test]
fn a_size_and_the_bare_word_replace_each_other() {
    let sized = Attr::dead_on_return(4).unwrap();
    assert_eq!(Attr::dead_on_return(u64::MAX), Ok(Attr::DEAD_ON_RETURN));
    assert_fails(Attr::dead_on_return(0), "at least 1 byte");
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
fn a_size_is_dropped_for_22_since_the_bare_word_claims_more() {
    assert_eq!(print(UNKNOWN, ARG, "dead_on_return(4)", 22), Ok((String::new(), 1)));
    assert_eq!(print(UNKNOWN, ARG, "dead_on_return", 21), Ok(("dead_on_return".into(), 0)));
}

#[test]
fn the_new_flags_are_dropped_or_respelled() {
    check(UNKNOWN, "flatten noipa nooutline", 22, r#""nooutline""#, 2);
    check(UNKNOWN, r#""nooutline"="false""#, 23, "nooutline", 0);
    check(UNKNOWN, r#""nooutline""#, 22, r#""nooutline""#, 0);
}

fn every_env() -> impl Iterator<Item = DenormalFpEnv> {
    use DenormalMode as M;
    let modes = [M::IEEE, M::PRESERVE_SIGN, M::POSITIVE_ZERO, M::DYNAMIC];
    let pair = move |bits: usize| DenormalModes::new(modes[bits % 4], modes[bits / 4 % 4]);
    (0..256).map(move |bits| DenormalFpEnv::new(pair(bits)).with_float(pair(bits / 16)))
}

#[test]
fn every_denormal_mode_has_llvms_number_and_comes_back_through_22() {
    for (number, env) in (0..).zip(every_env()) {
        let attr = Attr::denormal_fp_env(env);
        assert_eq!(to_value(&attr, 23), Ok(number));
        assert_eq!(attrs(&attr.to_string()).denormal_fp_env(), attr.as_denormal_fp_env());
        let (strings, losses) = print(UNKNOWN, FN, &attr.to_string(), 22).unwrap();
        assert_eq!(losses, 0);
        check(UNKNOWN, &strings, 23, &attr.to_string(), 0);
    }
    assert_fails(from_value(Kind::DENORMAL_FP_ENV, 256, 23), "not a value");
}

#[test]
fn denormal_strings_are_written_and_upgraded_as_llvm_does() {
    let strings =
        r#""denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,dynamic""#;
    check(UNKNOWN, "denormal_fpenv(float: preservesign|dynamic)", 5, strings, 0);
    check(
        UNKNOWN,
        r#""denormal-fp-math"=",positivezero""#,
        23,
        "denormal_fpenv(ieee|positivezero)",
        0,
    );
    let one_invalid = r#""denormal-fp-math"="odd" "denormal-fp-math-f32"="dynamic,""#;
    check(
        UNKNOWN,
        one_invalid,
        23,
        r#"denormal_fpenv(float: dynamic) "denormal-fp-math"="odd""#,
        0,
    );
    for site in [SiteKind::Call, SiteKind::InlineAsm, SiteKind::Variable] {
        check(UNKNOWN.site(site), strings, 23, strings, 0);
    }
}

#[test]
fn a_kind_and_a_string_that_disagree_report_the_one_that_loses() {
    let both = r#"denormal_fpenv(dynamic) "denormal-fp-math-f32"="ieee""#;
    check(UNKNOWN, both, 22, r#""denormal-fp-math"="dynamic,dynamic""#, 1);
    check(UNKNOWN, both, 23, "denormal_fpenv(ieee)", 1);
}

#[test]
fn what_is_known_to_come_from_23_is_printed_for_23_unchanged() {
    let text = r#"memory(inaccessiblemem: write) "branch-target-enforcement"="false" "denormal-fp-math"="dynamic" "no-frame-pointer-elim"="true" "no-infs-fp-math"="true" "nooutline" "null-pointer-is-valid"="true" "uniform-work-group-size"="false""#;
    check(from(23).triple("aarch64").site(SiteKind::Function), text, 23, text, 0);
}

#[test]
fn uniform_work_groups_stay_on_or_off() {
    let [bare, on, off] = ["", r#"="true""#, r#"="false""#]
        .map(|value| format!(r#""uniform-work-group-size"{value}"#));
    check(UNKNOWN, &on, 23, &bare, 0);
    check(UNKNOWN, &off, 23, "", 0);
    check(UNKNOWN, &bare, 22, &on, 0);
    check(from(23), &off, 22, &off, 0);
    check(from(22), &bare, 22, &bare, 0);
    check(from(22), &bare, 23, "", 0);
}

#[test]
fn finite_math_from_23_may_be_stale() {
    let text = r#""no-infs-fp-math"="true" "no-nans-fp-math"="false""#;
    check(from(23), text, 22, r#""no-nans-fp-math"="false""#, 1);
    check(UNKNOWN, text, 22, text, 0);
}

#[test]
fn aarch64_matrix_state_follows_its_move() {
    let (old, new) = ("memory(inaccessiblemem: write)", "memory(target_mem1: write)");
    let upgraded = "memory(inaccessiblemem: write, target_mem: write)";
    let lowered = "memory(inaccessiblemem: write, target_mem1: write)";
    for triple in ["aarch64-linux-gnu", "aarch64_be", "arm64e-apple-ios", "arm64_32", "arm64ec-pc"]
    {
        check(from(22).triple(triple), old, 23, upgraded, 1);
        check(from(23).triple(triple), new, 22, lowered, 1);
        check(UNKNOWN.triple(triple), old, 23, old, 0);
        check(UNKNOWN.triple(triple), new, 22, new, 0);
        check(UNKNOWN.writer(release(15)).triple(triple), old, 23, old, 0);
    }
    check(from(22), old, 23, upgraded, 1);
    check(from(22).triple(""), old, 23, old, 0);
    check(from(22).triple("armv7-none-eabi"), old, 23, old, 0);
    check(from(23).triple(""), new, 22, lowered, 1);
    check(from(23).triple("x86_64-linux-gnu"), new, 22, new, 0);
}

#[test]
fn what_22_would_refuse_is_an_error() {
    let zt0 = r#""aarch64_zt0_undef""#;
    assert_fails(print(UNKNOWN, Place::Return, "elementtype(i8)", 22), "needs LLVM 23");
    assert_fails(print(UNKNOWN, ARG, "byval({ i8, <2 x b8> })", 22), "needs LLVM 23");
    assert_fails(print(UNKNOWN, FN, r#""modular-format"="printf,1,0,a,b""#, 22), "needs LLVM 23");
    assert_fails(print(UNKNOWN.site(SiteKind::Function), FN, zt0, 22), "needs LLVM 23");
    check(UNKNOWN.site(SiteKind::Call), zt0, 22, zt0, 0);
    assert_eq!(print(UNKNOWN, ARG, "byval(%b8)", 22).unwrap().0, "byval(%b8)");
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
        // A vendor's writer counts as 22, whatever it is made from.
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
fn one_list_is_encoded_for_each_origin() {
    let list = list(&Context::new(), &[(FN, r#""denormal-fp-math"="dynamic""#)]);
    let mut encoder = Encoder::new(Release::LLVM_23);
    let sites = [SiteKind::Function, SiteKind::Call, SiteKind::Function];
    let add = |site| {
        encoder.set_route(UNKNOWN.site(site));
        encoder.add(&list).unwrap()
    };
    assert_eq!(sites.map(add), [1, 2, 1]);
    assert_eq!(encoder.groups().next().unwrap()[2..], [1, 106, 255]);
}

#[test]
fn the_c_api_has_the_bare_size_of_each_release() {
    let sized = Attr::dead_on_return(4).unwrap();
    for (attr, major, value) in
        [(&Attr::DEAD_ON_RETURN, 22, 0), (&Attr::DEAD_ON_RETURN, 23, u64::MAX), (&sized, 23, 4)]
    {
        assert_eq!(to_value(attr, major), Ok(value));
        assert_eq!(from_value(Kind::DEAD_ON_RETURN, value, major).as_ref(), Ok(attr));
    }
    assert_fails(from_value(Kind::DEAD_ON_RETURN, 0, 23), "at least 1 byte");
}

#[test]
fn a_pinned_parser_refuses_what_came_later() {
    let cases = [
        (FN, "flatten", 23),
        (FN, "memory(target_mem: read)", 23),
        (ARG, "dead_on_return(18446744073709551615)", 23),
        (ARG, "byval(b8)", 23),
        (FN, "memory(errnomem: read)", 21),
        (ARG, "range(i8 0, 0)", 20),
        (FN, "uwtable(sync)", 15),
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
    assert_fails(
        Parser::new(Place::Return).route(release(22)).parse("elementtype(i8)"),
        "only to parameters",
    );
    assert!(Parser::new(ARG).route(release(3)).parse("nocapture noalias").is_ok());
}

/// The number of faults by the released function, and by the rules of 22, of 23 and of any.
fn faults(line: &str, signature: &Signature) -> [usize; 4] {
    let list = Context::new().parse_list(line).unwrap();
    let [of_22, of_23] = [22, 23].map(|major| Rules::of(release(major)).unwrap());
    let [a, b, c] = [of_22, of_23, Rules::ANY].map(|rules| rules.verify(&list, signature).len());
    [rules::verify(&list, signature).len(), a, b, c]
}

#[test]
fn each_release_has_its_own_faults_and_any_accepts_either() {
    let function = Signature::function(ValueType::POINTER, [ValueType::POINTER]);
    let call = Signature::call(ValueType::POINTER, [ValueType::POINTER]);
    let only_22 = r#""modular-format"="printf,9,1,a,b""#;
    assert_eq!(faults("fn { noipa } arg0 { dead_on_return(1) }", &function), [0, 2, 0, 0]);
    assert_eq!(faults(r#"fn { "denormal-fp-math"="odd" }"#, &function), [1, 1, 0, 0]);
    assert_eq!(faults(&format!("fn {{ {only_22} }}"), &function), [0, 0, 1, 0]);
    assert_eq!(faults(&format!("fn {{ flatten {only_22} }}"), &function), [0, 1, 1, 1]);
    assert_eq!(faults("fn { denormal_fpenv(ieee) }", &call), [1, 2, 1, 1]);
    assert_eq!(faults("ret { elementtype(i8) }", &call), [1, 1, 0, 0]);
    assert_eq!(faults("ret { elementtype(i8) }", &function), [1, 1, 1, 1]);
    assert_fails(Rules::of(release(21)), "expected 22 to ");
}

#[test]
fn only_nest_and_returned_count_on_variadic_arguments() {
    let call =
        Signature::call(ValueType::POINTER, [ValueType::POINTER]).variadic([ValueType::POINTER]);
    for (kind, count) in
        [("swiftself", 0), ("swiftasync", 0), ("swifterror", 0), ("nest", 1), ("returned", 1)]
    {
        assert_eq!(faults(&format!("arg0 {{ {kind} }} arg1 {{ {kind} }}"), &call), [count; 4]);
    }
}

#[test]
fn a_byte_takes_extensions_and_no_other_integer_attribute() {
    let unfit = |ty| rules::incompatible(ty, &AttrBuilder::new(), Safety::ALL);
    let (of_byte, of_integer) = (unfit(ValueType::byte(8)), unfit(ValueType::integer(8)));
    let only_for_integers = of_byte.kinds().filter(|kind| !of_integer.has(*kind));
    assert!(only_for_integers.eq([Kind::ALLOC_ALIGN, Kind::RANGE]));
    assert!(unfit(ValueType::byte(8).vector(2)).has(Kind::ZERO_EXT));

    let returns =
        |result, param| faults("arg0 { returned }", &Signature::function(result, [param]))[2];
    assert_eq!(returns(ValueType::integer(32), ValueType::byte(32)), 1);
    assert_eq!(returns(ValueType::integer(16).vector(2), ValueType::byte(8).vector(4)), 0);
}

#[test]
fn inlining_compares_the_kind_with_the_strings_that_it_replaced() {
    let (kind, string) =
        (attrs("denormal_fpenv(preservesign)"), attrs(r#""denormal-fp-math"="preserve-sign""#));
    assert_eq!(rules::inline_compatible(&kind, &string), Ok(()));
    let conflict =
        Rules::of(Release::LLVM_23).unwrap().inline_compatible(&kind, &string).unwrap_err();
    assert_eq!(conflict.kind(), Some(Kind::DENORMAL_FP_ENV));
}
