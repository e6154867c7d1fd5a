//! What holds at a call, beyond the conformance cases: bundles, variadic arguments and `byval`.

use irattr::reason::{CallSite, Null};
use irattr::{Access, AttrBuilder, AttrList, Captures, Context, FpClass, Kind, Place};

use crate::support::{ARG, list};

fn lists(place: Place, call: &str, callee: &str) -> [AttrList; 2] {
    [call, callee].map(|text| list(&Context::new(), &[(place, text)]))
}

fn site([call, callee]: &[AttrList; 2]) -> CallSite<'_> {
    CallSite::new(call).with_callee(callee)
}

#[test]
fn each_getter_combines_both_sides() {
    let ours = "align 16 captures(address) dereferenceable(4) nofpclass(nan) range(i8 1, 9)";
    let theirs =
        "align 2 captures(provenance) dereferenceable_or_null(8) nofpclass(inf) range(i8 4, 20)";
    for lists in [lists(ARG, ours, theirs), lists(ARG, theirs, ours)] {
        let site = site(&lists);
        assert_eq!(site.alignment(ARG).map(|align| align.bytes()), Some(16));
        assert_eq!(site.captures(0), Captures::NONE);
        assert_eq!(
            (site.dereferenceable(ARG), site.dereferenceable_or_null(ARG)),
            (Some(4), Some(8))
        );
        assert_eq!(site.with_null(Null::Invalid).dereferenceable(ARG), Some(8));
        assert_eq!(site.no_fp_class(ARG), FpClass::NAN | FpClass::INF);
        assert_eq!(site.range(ARG).unwrap().to_string(), "i8 4, 9");
        assert!(!site.has(ARG, Kind::NON_NULL));
        assert_eq!(
            site.to_builder(ARG).to_string(),
            "align 16 captures(none) dereferenceable(4) dereferenceable_or_null(8) nofpclass(nan inf) range(i8 4, 9)"
        );
    }
}

#[test]
fn for_what_is_no_promise_the_call_goes_first() {
    let place = Place::Function;
    let lists = lists(
        place,
        r#"builtin allocsize(0) "a"="1""#,
        r#"nobuiltin allocsize(1) "a"="2" "b"="3""#,
    );
    let site = site(&lists);
    assert_eq!(["a", "b", "c"].map(|key| site.string(place, key)), [Some("1"), Some("3"), None]);
    assert!(!site.holds(place, &r#""a"="2""#.parse().unwrap()));
    assert!(!site.holds(place, &"allocsize(1)".parse().unwrap()));
    assert!(!site.has(place, Kind::NO_BUILTIN));
    assert_eq!(site.to_builder(place).to_string(), r#"builtin allocsize(0) "a"="1" "b"="3""#);
}

#[test]
fn a_variadic_argument_has_only_what_the_call_gives() {
    let lists = lists(Place::Param(1), "noundef", "nonnull align 8");
    let known =
        |fixed| site(&lists).with_fixed_params(fixed).to_builder(Place::Param(1)).to_string();
    assert_eq!([1, 2].map(known), ["noundef", "noundef nonnull align 8"]);
    let last = self::lists(Place::Param(u32::MAX), "", "nonnull");
    assert!(site(&last).has(Place::Param(u32::MAX), Kind::NON_NULL));
}

#[test]
fn bundles_weaken_the_callee_and_not_the_call() {
    let ctx = Context::new();
    let pure = list(&ctx, &[(Place::Function, "memory(none)"), (ARG, "readnone")]);
    let (on_callee, on_call) = ([AttrList::new(), pure.clone()], [pure, AttrList::new()]);
    for (access, flag) in
        [(Access::NONE, "readnone"), (Access::READ, "readonly"), (Access::READ_WRITE, "")]
    {
        let weakened = site(&on_callee).with_bundles(access);
        assert_eq!(
            (weakened.memory().to_string(), weakened.access(0)),
            (access.to_string(), access)
        );
        assert_eq!(weakened.to_builder(Place::Function).memory(), Some(weakened.memory()));
        assert_eq!(weakened.to_builder(ARG).to_string(), flag);
        assert_eq!(weakened.has(ARG, Kind::READ_ONLY), access != Access::READ_WRITE);

        let kept = site(&on_call).with_bundles(access);
        assert!(kept.has(ARG, Kind::READ_NONE) && !kept.memory().may_read());
    }
}

#[test]
fn access_through_an_argument_is_bounded_by_memory_unless_it_is_copied() {
    let ctx = Context::new();
    let sets = [
        (Place::Function, "memory(write)"),
        (ARG, "readonly"),
        (Place::Param(2), "byval(i8) writeonly"),
    ];
    let lists = [AttrList::new(), list(&ctx, &sets)];
    let site = site(&lists);
    assert_eq!([0, 1, 2].map(|n| site.access(n)), [Access::NONE, Access::WRITE, Access::READ]);
    assert_eq!([1, 2].map(|n| site.captures(n)), [Captures::ALL, Captures::NONE]);
}

fn answers(site: CallSite<'_>, place: Place) -> String {
    AttrBuilder::from_iter(Kind::all().filter_map(|kind| site.get(place, kind))).to_string()
}

#[test]
fn what_is_said_of_a_copy_is_not_said_of_the_original() {
    let of_copy = "byval(i64) align 8 noalias nofree returned writable writeonly dead_on_return \
        dead_on_unwind captures(address) initializes((0, 8))";
    let of_callee = format!("{of_copy} nonnull dereferenceable(64)");
    for (call, callee) in [("byval(i64)", &*of_callee), ("", &of_callee), (of_copy, "")] {
        let lists = lists(ARG, call, callee);
        assert_eq!(answers(site(&lists), ARG), "readonly byval(i64) align 8 captures(none)");
        assert_eq!(site(&lists).to_builder(ARG).to_string(), "byval(i64) align 8");
        assert_eq!(site(&lists).dereferenceable(ARG), None);
    }
    let lists = lists(ARG, "byval(i64) dereferenceable(16)", "byval(i64) readnone");
    assert_eq!(site(&lists).to_builder(ARG).to_string(), "byval(i64) dereferenceable(16)");
    assert!(!site(&lists).has(ARG, Kind::READ_NONE) && !site(&lists).has(ARG, Kind::WRITE_ONLY));
}

#[test]
fn making_the_copy_reads_memory() {
    let ctx = Context::new();
    let pure = ctx.parse_list("fn { memory(none) } arg9 { byval(i64) }").unwrap();
    for lists in [[AttrList::new(), pure.clone()], [pure, AttrList::new()]] {
        let site = site(&lists);
        assert_eq!(site.memory().to_string(), "argmem: read");
        assert_eq!(site.to_builder(Place::Function).to_string(), "memory(argmem: read)");
        assert!(!site.holds(Place::Function, &"memory(none)".parse().unwrap()));
        assert_eq!([0, 9].map(|n| site.access(n)), [Access::NONE, Access::READ]);
    }
}

#[test]
fn writable_holds_only_with_the_neighbours_of_its_own_side() {
    for (a, b, both) in [
        ("writable dereferenceable(4)", "dereferenceable(8)", "dereferenceable(8)"),
        ("writable dereferenceable(8)", "dereferenceable(4)", "writable dereferenceable(8)"),
        ("writable sret(%T)", "dead_on_unwind sret(%T)", "dead_on_unwind sret(%T)"),
        ("writable sret(%T)", "noalias writable sret(%T)", "noalias writable sret(%T)"),
    ] {
        for lists in [lists(ARG, a, b), lists(ARG, b, a)] {
            assert_eq!(site(&lists).to_builder(ARG).to_string(), both);
            assert_eq!(site(&lists).has(ARG, Kind::WRITABLE), both.contains("writable"));
        }
    }
    let ctx = Context::new();
    let lists =
        ["fn { memory(read) }", "arg0 { writable }"].map(|text| ctx.parse_list(text).unwrap());
    assert!(site(&lists).to_builder(ARG).is_empty());
}

#[test]
fn a_call_that_loses_its_callee_keeps_only_what_a_call_may_have() {
    for (place, call, callee, both) in [
        (Place::Function, "", "nounwind speculatable denormal_fpenv(dynamic) align 16", "nounwind"),
        (Place::Function, "noinline", "alwaysinline", "noinline"),
        (Place::Function, "alwaysinline", "noinline optnone", "alwaysinline"),
        (ARG, "immarg", "immarg", ""),
    ] {
        assert_eq!(site(&lists(place, call, callee)).to_builder(place).to_string(), both);
    }
}
