//! The rules, beyond what the conformance cases ask.

use fastrand::Rng;
use irattr::rules::{self, Rules};
use irattr::{Attr, AttrBuilder, Context, IntRange, Kind, Place, Release};

use crate::support::arbitrary::{self, PLACES, implies};
use crate::support::{ARG, attrs, list};

fn intersect(a: &str, b: &str) -> Result<String, String> {
    let result = rules::intersect(&attrs(a), &attrs(b));
    result.map(|merged| merged.to_string()).map_err(|conflict| conflict.to_string())
}

#[test]
fn two_ranges_give_their_cover_and_not_their_overlap() {
    assert_eq!(intersect("range(i8 1, 4)", "range(i8 2, 9)").unwrap(), "range(i8 1, 9)");
}

#[test]
fn ranges_of_different_widths_refuse_to_intersect() {
    assert_eq!(
        intersect("range(i8 1, 4)", "range(i16 1, 4)").unwrap_err(),
        "the first has `range(i8 1, 4)`, but the second has `range(i16 1, 4)`"
    );
}

#[test]
fn a_refusal_names_the_attribute_and_its_place() {
    let ctx = Context::new();
    let [a, b] = ["noundef", r#""k"="v""#].map(|text| list(&ctx, &[(Place::Param(3), text)]));
    let conflict = rules::intersect_lists(&ctx, &a, &b).unwrap_err();
    assert_eq!((conflict.place(), conflict.key()), (Some(Place::Param(3)), Some(&b"k"[..])));
    assert_eq!((conflict.first(), conflict.second()), (None, Some(&Attr::string("k", "v"))));
}

#[test]
fn inlining_raises_a_stack_protector_but_never_adds_one() {
    let merged = |caller| Rules::ANY.merge_for_inlining(&attrs(caller), &attrs("sspstrong"));
    assert_eq!(["ssp", "sspreq", "cold"].map(merged), ["sspstrong", "sspreq", "cold"].map(attrs));
}

/// Two ranges may have two equally small covers, so only the size is the same both ways.
fn meaning(mut set: AttrBuilder) -> (Option<usize>, AttrBuilder) {
    let size = |range: &IntRange| (0..8).filter(|n| range.contains(*n)).count();
    (set.range().filter(|range| range.width() <= 3).map(size), set.remove(Kind::RANGE).clone())
}

#[test]
fn intersection_is_weaker_idempotent_and_commutative() {
    let (mut rng, mut weakened) = (Rng::with_seed(4), 0);
    for place in PLACES.into_iter().cycle().take(9000) {
        // Sets that share their kinds, or nearly all pairs would refuse.
        let a = arbitrary::set(&mut rng, place);
        let mut b = a.clone();
        for kind in a.kinds() {
            match rng.u8(..8) {
                0 => b.remove(kind),
                1..5 => b.add(arbitrary::of_kind(&mut rng, kind)),
                _ => continue,
            };
        }
        assert_eq!(rules::intersect(&a, &a).as_ref(), Ok(&a));
        let (merged, swapped) = (rules::intersect(&a, &b).ok(), rules::intersect(&b, &a).ok());
        assert_eq!(merged.clone().map(meaning), swapped.map(meaning), "{a} and {b}");
        let Some(merged) = merged else { continue };
        assert!(merged.iter().all(|attr| implies(&a, &attr) && implies(&b, &attr)), "{a} and {b}");
        assert_eq!(rules::intersect(&merged, &a).as_ref(), Ok(&merged), "{a} and {b}");
        weakened += usize::from(merged != a && merged != b);
    }
    assert!(weakened > 300, "only {weakened} pairs tested anything");
}

#[test]
fn abi_match_compares_only_how_values_are_passed() {
    let ctx = Context::new();
    let in_the_way = |place, call, callee| {
        let [call, callee] = [call, callee].map(|text| list(&ctx, &[(place, text)]));
        rules::abi_match(&call, &callee, 1).err().and_then(|conflict| conflict.kind())
    };
    assert_eq!(in_the_way(ARG, "nonnull align 8", "noundef align 4"), None);
    assert_eq!(in_the_way(ARG, "byval(i8) align 8", "byval(i8) align 4"), Some(Kind::ALIGN));
    assert_eq!(in_the_way(ARG, "byval(i8)", "byval(i16)"), Some(Kind::BY_VAL));
    assert_eq!(in_the_way(ARG, "", "inreg"), Some(Kind::IN_REG));
    assert_eq!(in_the_way(Place::Return, "zeroext", ""), Some(Kind::ZERO_EXT));
    assert_eq!(in_the_way(Place::Param(1), "byval(i8)", ""), None);
    assert_eq!(in_the_way(Place::Function, "alignstack(8)", ""), None);
}

#[test]
fn a_size_in_a_string_may_have_any_base() {
    let probe = |size: &str| attrs(&format!(r#""stack-probe-size"="{size}""#));
    for sixteen in ["16", "0x10", "0b10000", "0o20", "020"].map(probe) {
        assert_eq!(Rules::ANY.merge_for_inlining(&probe("17"), &sixteen), sixteen);
        assert_eq!(Rules::ANY.merge_for_inlining(&probe("15"), &sixteen), probe("15"));
    }
}

#[test]
fn inlining_compares_the_kind_with_the_strings_that_it_replaced() {
    let (kind, string) =
        (attrs("denormal_fpenv(preservesign)"), attrs(r#""denormal-fp-math"="preserve-sign""#));
    let decide = |release| Rules::of(release).unwrap().inline_decision(&kind, &attrs(""), &string);
    assert_eq!(decide(Release::LLVM_22).to_string(), "allowed");
    assert!(decide(Release::LLVM_23).to_string().starts_with("never: the caller has `denormal_"));
}
