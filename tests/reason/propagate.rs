//! Propagation on inlining, beyond the conformance cases: callees' lists and other bodies.

use irattr::reason::{CallSite, Propagation};
use irattr::rules::Rules;
use irattr::{Access, AttrList, Context, Place, Release};

use crate::support::{ARG, list};

/// The inner call's set at `place`, given the sets of the outer call and callee, and the inner ones.
fn after(place: Place, sets: [&str; 4], body: impl Fn(&mut Propagation<'_>)) -> String {
    let ctx = Context::new();
    let [outer, middle, inner, leaf] = sets.map(|text| list(&ctx, &[(place, text)]));
    let outer = CallSite::new(&outer).with_callee(&middle);
    let mut propagation = Propagation::new(&ctx, outer, CallSite::new(&inner).with_callee(&leaf));
    body(&mut propagation);
    propagation.finish().get(place).to_string()
}

#[test]
fn the_inlined_function_speaks_for_its_parameters_too() {
    let sets = ["align 4", "noundef readonly align 8", "", ""];
    assert_eq!(after(ARG, sets, |call| _ = call.argument_is(0, 0)), "readonly align 8");
    assert_eq!(after(ARG, sets, |call| _ = call.argument_is_based_on(0, 0)), "readonly");
    assert_eq!(after(ARG, sets, |call| _ = call.argument_is(0, 1)), "");
}

#[test]
fn nothing_lands_where_it_would_be_wrong_or_invalid() {
    for (inner, leaf, expected) in [
        ("", "byval(i8)", ""),
        ("", "immarg", ""),
        ("", "later", ""),
        ("inalloca(i8)", "", "nonnull inalloca(i8)"),
    ] {
        let sets = ["nonnull readonly", "", inner, leaf];
        assert_eq!(after(ARG, sets, |call| _ = call.argument_is(0, 0)), expected);
    }
}

#[test]
fn poison_is_made_only_where_it_can_do_no_new_harm() {
    for (sets, has_other_uses, expected) in [
        (["noalias nonnull", "", "", ""], false, "noalias nonnull"),
        (["noalias nonnull", "", "", ""], true, "noalias"),
        (["noalias nonnull", "", "", "noundef"], false, "noalias"),
        (["nonnull", "noundef", "", "noundef"], true, "noundef nonnull"),
    ] {
        let body = |call: &mut Propagation<'_>| _ = call.result_is_returned(has_other_uses);
        assert_eq!(after(Place::Return, sets, body), expected);
        assert_eq!(after(Place::Return, sets, |_| ()), "");
    }
}

#[test]
fn a_bundle_on_the_outer_call_voids_its_callees_readonly() {
    let ctx = Context::new();
    let (none, middle) = (AttrList::new(), list(&ctx, &[(ARG, "readonly")]));
    let outer = CallSite::new(&none).with_callee(&middle).with_bundles(Access::READ_WRITE);
    assert!(
        Propagation::new(&ctx, outer, CallSite::new(&none)).argument_is(0, 0).finish().is_empty()
    );
}

#[test]
fn only_llvm_23_hands_on_the_classes_of_a_result() {
    let ctx = Context::new();
    let [outer, inner, both] = ["nofpclass(nan)", "nofpclass(inf)", "nofpclass(nan inf)"]
        .map(|text| list(&ctx, &[(Place::Return, text)]));
    let after = |release, has_other_uses| {
        let (rules, sites) = (Rules::of(release).unwrap(), [&outer, &inner].map(CallSite::new));
        rules.propagation(&ctx, sites[0], sites[1]).result_is_returned(has_other_uses).finish()
    };
    assert_eq!(after(Release::LLVM_23, false), both);
    assert_eq!([&after(Release::LLVM_23, true), &after(Release::LLVM_22, false)], [&inner; 2]);
}
