//! Adding facts, on builders, lists and editors alike.

use irattr::{AttrList, Context, Kind, Place};

use crate::support::{ARG, attrs, list};

/// The set afterwards or the conflict's message, on which all six calls must agree.
#[track_caller]
fn strengthen(before: &str, fact: &str) -> Result<String, String> {
    let (ctx, old, facts) = (Context::new(), attrs(before), attrs(fact));
    let fact = facts.iter().next().unwrap();
    let (mut one, mut all) = (old.clone(), old.clone());
    let outcome = one.strengthen(fact.clone());
    assert_eq!((all.strengthen_all(&facts), &all), (outcome.clone(), &one));
    assert_eq!(outcome == Ok(true), one != old);

    let start = list(&Context::new(), &[(ARG, before)]);
    let (mut lists, mut editors) =
        ([start.clone(), start.clone()], [start.edit(&ctx), start.edit(&ctx)]);
    let outcomes = [
        lists[0].strengthen(&ctx, ARG, fact.clone()),
        lists[1].strengthen_all(&ctx, ARG, &facts),
        editors[0].strengthen(ARG, fact),
        editors[1].strengthen_all(ARG, &facts),
    ];
    let outcome = outcome.map_err(|conflict| conflict.to_string());
    let placed = outcome.clone().map_err(|message| format!("{ARG}: {message}"));
    let results = lists.into_iter().chain(editors.map(|mut editor| editor.finish()));
    for (result, theirs) in results.zip(outcomes) {
        assert_eq!(result, AttrList::from_sets(&ctx, [(ARG, ctx.intern(&one))]));
        assert_eq!(theirs.map_err(|conflict| conflict.to_string()), placed);
    }
    outcome.map(|_| one.to_string())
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
    ] {
        let before = list(&ctx, &[present]);
        let mut after = before.clone();
        let outcome = after.strengthen_all(&ctx, place, &attrs(facts));
        assert_eq!(outcome.err().and_then(|conflict| conflict.kind()), obstacle);
        assert_eq!(after == before, obstacle.is_some());
    }
}
