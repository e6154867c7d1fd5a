//! Writing what one release wrote for another, where the writer, the target or the site matters.

use irattr::text::Printer;
use irattr::{
    Attr, DenormalFpEnv, DenormalMode, DenormalModes, Error, Kind, Place, Route, SiteKind,
};

use crate::c_api::{from_value, to_value};
use crate::support::{ARG, assert_error, attrs, release};

const FN: Place = Place::Function;
const UNKNOWN: Route = Route::new();

fn from(major: u32) -> Route {
    Route::new().writer(release(major))
}

fn print(route: Route, place: Place, input: &str, major: u32) -> Result<(String, usize), Error> {
    let printed = Printer::new().print_for(route.reader(release(major)), place, attrs(input))?;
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
fn a_size_is_dropped_for_22_since_the_bare_word_claims_more() {
    assert_eq!(print(UNKNOWN, ARG, "dead_on_return(4)", 22), Ok((String::new(), 1)));
    assert_eq!(print(UNKNOWN, ARG, "dead_on_return", 21), Ok(("dead_on_return".into(), 0)));
}

#[test]
fn the_flags_of_23_are_dropped_or_respelled() {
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
        assert_eq!(attrs(&attr.to_string()).denormal_fp_env(), Some(env));
        let (strings, losses) = print(UNKNOWN, FN, &attr.to_string(), 22).unwrap();
        assert_eq!(losses, 0);
        check(UNKNOWN, &strings, 23, &attr.to_string(), 0);
    }
    assert_error(from_value(Kind::DENORMAL_FP_ENV, 256, 23), "not a value");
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
    assert_error(print(UNKNOWN, Place::Return, "elementtype(i8)", 22), "needs LLVM 23");
    assert_error(print(UNKNOWN, ARG, "byval({ i8, <2 x b8> })", 22), "needs LLVM 23");
    assert_error(print(UNKNOWN, FN, r#""modular-format"="printf,1,0,a,b""#, 22), "needs LLVM 23");
    assert_error(print(UNKNOWN.site(SiteKind::Function), FN, zt0, 22), "needs LLVM 23");
    check(UNKNOWN.site(SiteKind::Call), zt0, 22, zt0, 0);
    assert_eq!(print(UNKNOWN, ARG, "byval(%b8)", 22).unwrap().0, "byval(%b8)");
}
