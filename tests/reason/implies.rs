//! Which sets imply which, and the host's comparison of types.

use irattr::reason::{Null, holds, implies, implies_lists};
use irattr::{Context, Place};

use crate::support::{ARG, attrs, list};

/// Whether `a` implies `b`, and whether `b` implies `a`.
fn both_ways(a: &str, b: &str, null: Null) -> (bool, bool) {
    (implies(&attrs(a), &attrs(b), null), implies(&attrs(b), &attrs(a), null))
}

#[test]
fn a_stronger_promise_implies_a_weaker_and_not_the_reverse() {
    for (strong, weak) in [
        ("nounwind", ""),
        ("cold nofree", "nofree"),
        ("align 16", "align 8"),
        ("dereferenceable(9)", "dereferenceable(8)"),
        ("dereferenceable(8)", "dereferenceable_or_null(8)"),
        ("dereferenceable_or_null(9)", "dereferenceable_or_null(8)"),
        ("nonnull dereferenceable_or_null(8)", "dereferenceable(8)"),
        ("dereferenceable_or_null(1)", "noundef"),
        ("range(i8 2, 5)", "range(i8 1, 5)"),
        ("range(i8 0, 0)", "range(i8 1, 2)"),
        ("range(i8 -2, 2)", "range(i8 100, 3)"),
        ("range(i128 1, 18446744073709551616)", "range(i128 0, -1)"),
        ("memory(argmem: read)", "memory(read)"),
        ("captures(none)", "captures(ret: address)"),
        ("captures(address_is_null)", "captures(address)"),
        ("nofpclass(nan inf)", "nofpclass(qnan)"),
        ("dead_on_return", "dead_on_return(16)"),
        ("dead_on_return(16)", "dead_on_return(8)"),
        ("noundef later(1)", "later(1)"),
        ("readnone", "readonly"),
        ("readnone", "writeonly"),
        ("initializes((0, 8), (12, 16))", "initializes((2, 8))"),
        ("vscale_range(2,4)", "vscale_range(1,0)"),
        ("vscale_range(1,4)", "vscale_range(1,8)"),
        (r#"inreg noundef "k"="v""#, r#"inreg "k"="v""#),
    ] {
        assert_eq!(both_ways(strong, weak, Null::Valid), (true, false), "{strong} | {weak}");
    }
}

#[test]
fn two_spellings_of_one_promise_imply_each_other() {
    for (a, b) in [
        ("align 1", ""),
        ("memory(readwrite)", ""),
        ("captures(address, provenance)", ""),
        ("readonly writeonly", "readnone"),
        ("dereferenceable(8) dereferenceable_or_null(4) noundef", "dereferenceable(8)"),
    ] {
        assert_eq!(both_ways(a, b, Null::Valid), (true, true), "{a} | {b}");
    }
}

#[test]
fn what_is_no_promise_or_does_not_compare_implies_nothing() {
    for (a, b) in [
        ("zeroext", ""),
        ("noinline", ""),
        ("convergent", ""),
        ("noipa", ""),
        ("denormal_fpenv(dynamic)", "denormal_fpenv(ieee)"),
        ("later", ""),
        ("later(2)", "later(1)"),
        ("alignstack(16)", "alignstack(8)"),
        ("uwtable", "uwtable(sync)"),
        ("byval(i32)", "byval(i64)"),
        ("byval(i32) align 8", "byval(i32) align 4"),
        ("byref(i32) align 8", "byref(i32)"),
        (r#""k""#, ""),
        (r#""k"="a""#, r#""k"="b""#),
        ("readonly", "writeonly"),
        ("range(i8 1, 2)", "range(i16 0, 9)"),
        ("range(i8 1, 9)", "range(i8 7, 3)"),
        ("dereferenceable(4)", "dereferenceable_or_null(8)"),
        ("dereferenceable(4)", "nonnull"),
    ] {
        assert_eq!(both_ways(a, b, Null::Valid), (false, false), "{a} | {b}");
    }
}

#[test]
fn more_follows_where_null_is_no_address() {
    for (strong, weak) in [
        ("dereferenceable(1)", "nonnull"),
        ("dereferenceable(1) dereferenceable_or_null(8)", "dereferenceable(8)"),
    ] {
        assert!(
            both_ways(strong, weak, Null::Invalid).0 && !both_ways(strong, weak, Null::Valid).0
        );
    }
    assert!(!both_ways("dereferenceable_or_null(8)", "nonnull", Null::Invalid).0);
}

#[test]
fn one_attribute_holds_whatever_else_the_set_says() {
    let set = attrs(r#"byval(i8) align 8 "k"="v""#);
    let check = |text: &str| holds(&set, &text.parse().unwrap(), Null::Valid);
    assert_eq!(["align 4", "byval(i8)", r#""k"="v""#].map(check), [true; 3]);
    assert_eq!(["align 16", "byval(i1)", r#""k""#, "readonly"].map(check), [false; 4]);
}

#[test]
fn lists_are_compared_at_every_place_of_either() {
    let (ours, theirs, far) = (Context::new(), Context::new(), Place::Param(u32::MAX));
    let strong = list(&ours, &[(Place::Function, "nounwind"), (far, "align 8")]);
    let check = |sets| implies_lists(&strong, &list(&theirs, sets), Null::Valid);
    let (weaker, stronger, elsewhere) =
        ([(far, "align 4")], [(far, "align 16")], [(ARG, "align 4")]);
    assert_eq!([&weaker, &stronger, &elsewhere].map(|sets| check(sets)), [true, false, false]);
    assert!(!implies_lists(&list(&ours, &[(far, "inreg")]), &list(&ours, &[]), Null::Valid));
}
