//! Adding facts, on builders and lists alike.

use irattr::{Context, Kind, Place};

use crate::support::{ARG, attrs, list};

/// The set afterwards or the conflict's message, on which builders and lists must agree.
#[track_caller]
fn strengthen(before: &str, facts: &str) -> Result<String, String> {
    let (ctx, old, facts) = (Context::new(), attrs(before), attrs(facts));
    let is_of_function =
        ["memory", "vscale"].iter().any(|word| facts.to_string().starts_with(word));
    let place = if is_of_function { Place::Function } else { ARG };
    let (mut set, mut whole) = (old.clone(), list(&Context::new(), &[(place, before)]));
    let outcome = set.strengthen_all(&facts).map_err(|conflict| conflict.to_string());
    assert_eq!(outcome == Ok(true), set != old);

    let of_list = whole.strengthen_all(&ctx, place, &facts).map_err(|why| why.to_string());
    assert_eq!(of_list, outcome.clone().map_err(|message| format!("{place}: {message}")));
    assert_eq!(whole.get(place).to_builder(), set);
    outcome.map(|_| set.to_string())
}

#[test]
fn the_better_of_two_facts_stays_in_either_order() {
    for (a, b, both) in [
        ("noundef", "nonnull", "noundef nonnull"),
        ("align 16", "align 8", "align 16"),
        ("dereferenceable(4)", "dereferenceable(8)", "dereferenceable(8)"),
        ("dereferenceable(8)", "dereferenceable_or_null(8)", "dereferenceable(8)"),
        (
            "dereferenceable(8)",
            "dereferenceable_or_null(9)",
            "dereferenceable(8) dereferenceable_or_null(9)",
        ),
        ("dereferenceable(8)", "noundef", "noundef dereferenceable(8)"),
        ("dead_on_return(4)", "dead_on_return(8)", "dead_on_return(8)"),
        ("dead_on_return(4)", "dead_on_return", "dead_on_return"),
        ("readonly", "writeonly", "readnone"),
        ("readonly", "readnone", "readnone"),
        ("writeonly", "writable", "writable writeonly"),
        ("memory(read)", "memory(argmem: readwrite)", "memory(argmem: read)"),
        ("captures(address)", "captures(address_is_null, provenance)", "captures(address_is_null)"),
        ("nofpclass(nan)", "nofpclass(inf)", "nofpclass(nan inf)"),
        ("range(i8 1, 9)", "range(i8 4, 20)", "range(i8 4, 9)"),
        ("range(i8 1, 4)", "range(i8 4, 20)", "range(i8 0, 0)"),
        ("range(i8 1, 9)", "range(i8 7, 3)", "range(i8 1, 9)"),
        ("initializes((0, 4))", "initializes((4, 8))", "initializes((0, 8))"),
        ("vscale_range(1,8)", "vscale_range(2,0)", "vscale_range(2,8)"),
    ] {
        assert_eq!(
            [strengthen(a, b), strengthen(b, a)],
            [Ok(both.to_owned()), Ok(both.to_owned())]
        );
    }
}

#[test]
fn what_brings_no_gain_changes_nothing() {
    for (before, fact) in [
        ("", "align 1"),
        ("", "memory(readwrite)"),
        ("", "captures(address, provenance)"),
        ("zeroext", "zeroext"),
        ("later(1)", "later(1)"),
        (r#""k"="v""#, r#""k"="v""#),
        ("byval(i8) align 8", "align 4"),
        // Equally good, so that swapping them would never end.
        ("range(i8 10, 5)", "range(i8 20, 15)"),
        ("range(i8 20, 15)", "range(i8 10, 5)"),
        ("range(i8 0, -56)", "range(i8 100, 44)"),
        ("range(i8 100, 44)", "range(i8 0, -56)"),
    ] {
        assert_eq!(strengthen(before, fact), Ok(before.to_owned()));
    }
}

#[test]
fn what_cannot_be_combined_is_a_conflict() {
    for (before, fact, obstacle) in [
        ("byval(i8)", "byval(i16)", "byval(i8)"),
        ("byval(i8) align 4", "align 8", "byval(i8)"),
        ("preallocated(i8)", "align 8", "preallocated(i8)"),
        (r#""k"="a""#, r#""k"="b""#, r#""k"="a""#),
        ("range(i8 1, 2)", "range(i16 1, 2)", "range(i8 1, 2)"),
        ("vscale_range(1,2)", "vscale_range(4,8)", "vscale_range(1,2)"),
        ("later(1)", "later(2)", "later(1)"),
        ("writable", "readonly", "writable"),
        ("readnone", "writable", "readnone"),
        ("inalloca(i8)", "readonly", "inalloca(i8)"),
        ("sret(i8)", "returned", "sret(i8)"),
        ("immarg", "noundef", "immarg"),
    ] {
        let message = format!("the set has `{obstacle}`, but the new fact has `{fact}`");
        assert_eq!(strengthen(before, fact), Err(message));
    }
    let message = "the new fact has `signext`, but the set does not";
    assert_eq!(strengthen("noundef", "signext"), Err(message.to_owned()));
}

#[test]
fn a_batch_is_taken_whole_or_not_at_all() {
    let mut set = attrs(r#"writable "k""#);
    assert!(set.strengthen_all(&attrs("noundef readonly")).is_err());
    assert_eq!(set, attrs(r#"writable "k""#));
    assert_eq!(set.strengthen_all(&attrs(r#"noundef align 2 "k""#)), Ok(true));
    assert_eq!(set, attrs(r#"noundef writable align 2 "k""#));
}

#[test]
fn a_list_refuses_what_clashes_with_another_place() {
    let (ctx, function, other) = (Context::new(), Place::Function, Place::Param(9));
    for (present, (place, facts), obstacle) in [
        ((other, "writable"), (function, "nounwind memory(read)"), Some(Kind::WRITABLE)),
        ((other, "writable"), (function, "memory(argmem: write)"), None),
        ((function, "memory(read)"), (ARG, "writable"), Some(Kind::MEMORY)),
        ((function, "memory(write)"), (ARG, "writable"), None),
        ((other, "returned"), (ARG, "returned"), Some(Kind::RETURNED)),
        ((function, "sanitize_memory"), (ARG, "noundef"), Some(Kind::SANITIZE_MEMORY)),
    ] {
        let before = list(&ctx, &[present]);
        let mut after = before.clone();
        let outcome = after.strengthen_all(&ctx, place, &attrs(facts));
        assert_eq!(outcome.err().and_then(|conflict| conflict.kind()), obstacle);
        assert_eq!(after == before, obstacle.is_some());
    }
}

#[test]
fn writable_never_meets_a_neighbour_that_makes_it_say_more() {
    for (a, b) in [
        ("writable dereferenceable(4)", "dereferenceable(8)"),
        ("writable dereferenceable(4)", "dereferenceable_or_null(8)"),
        ("writable dereferenceable(4)", "noalias"),
        ("writable dereferenceable(4)", "dead_on_unwind"),
        ("dead_on_return(2) writable dereferenceable(4)", "dead_on_return dereferenceable(4)"),
        ("writable", "dereferenceable(8)"),
        ("writable sret(%T)", "sret(%T) dereferenceable(8)"),
    ] {
        assert_eq!(strengthen(a, b), Ok(attrs(a).to_string()));
        assert!(!strengthen(b, a).unwrap().contains("writable"), "{a} | {b}");
    }
    assert_eq!(strengthen("sret(%T)", "writable"), Ok("sret(%T)".to_owned()));
}

#[test]
fn writable_is_recorded_together_with_its_neighbours() {
    for (before, facts, after) in [
        (
            "writable dereferenceable(4)",
            "writable dereferenceable(8)",
            "writable dereferenceable(8)",
        ),
        ("dereferenceable(4)", "writable dereferenceable(8)", "writable dereferenceable(8)"),
        ("noalias sret(%T)", "noalias writable sret(%T)", "noalias writable sret(%T)"),
        (
            "writable dereferenceable(4)",
            "nonnull dereferenceable(8)",
            "nonnull writable dereferenceable(4)",
        ),
        (
            "writable dereferenceable_or_null(8)",
            "nonnull dereferenceable(8)",
            "nonnull writable dereferenceable(8)",
        ),
    ] {
        assert_eq!(strengthen(before, facts), Ok(after.to_owned()));
    }
}

#[test]
fn a_list_refuses_a_kind_at_a_place_where_llvm_does() {
    let ctx = Context::new();
    for (place, fact, message) in [
        (Place::Function, "readonly", "function: `readonly` applies only to parameters"),
        (Place::Function, "align 1", "function: `align` applies only to results and parameters"),
        (Place::Return, "captures(none)", "result: `captures` applies only to parameters"),
        (ARG, "nounwind", "parameter 0: `nounwind` applies only to functions"),
    ] {
        let mut list = list(&ctx, &[]);
        let conflict = list.strengthen(&ctx, place, fact.parse().unwrap()).unwrap_err();
        assert_eq!((conflict.to_string(), list.is_empty()), (message.to_owned(), true));
    }
}
