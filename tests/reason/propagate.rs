//! Propagation on inlining, beyond the conformance cases: callees' lists and other bodies.

use irattr::reason::{CallSite, Propagation};
use irattr::rules::Rules;
use irattr::{Access, AttrList, Context, Kind, Place, Release};

use crate::support::{ARG, attrs, list, read, run};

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
        ("inalloca(i8)", "", "nonnull inalloca(i8) align 8"),
        ("byref(i8)", "", "nonnull readonly byref(i8)"),
    ] {
        let sets = ["nonnull readonly align 8", "", inner, leaf];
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
        (["align 8", "", "dereferenceable(4)", ""], false, "dereferenceable(4)"),
    ] {
        let body = |call: &mut Propagation<'_>| _ = call.result_is_returned(has_other_uses);
        assert_eq!(after(Place::Return, sets, body), expected);
        assert_eq!(after(Place::Return, sets, |_| ()), sets[2]);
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
        let mut propagation = Propagation::new(&ctx, sites[0], sites[1]).with_rules(rules);
        propagation.result_is_returned(has_other_uses).finish()
    };
    assert_eq!(after(Release::LLVM_23, false), both);
    assert_eq!([&after(Release::LLVM_23, true), &after(Release::LLVM_22, false)], [&inner; 2]);
}

/// The inner call's list, where the body passes its parameter on and we know nothing else.
fn passed_on(outer: &str, middle: &str, inner: &str) -> AttrList {
    let ctx = Context::new();
    let [outer, middle, inner] = [outer, middle, inner].map(|text| ctx.parse_list(text).unwrap());
    let outer = CallSite::new(&outer).with_callee(&middle);
    Propagation::new(&ctx, outer, CallSite::new(&inner)).argument_is(0, 0).finish()
}

#[test]
fn bytes_are_handed_on_only_where_they_are_still_there_and_add_nothing_else() {
    let bytes = "arg0 { nonnull dereferenceable(8) }";
    for (middle, inner, expected) in [
        ("", "", "nonnull"),
        ("fn { nofree }", "", "nonnull"),
        ("fn { nofree nosync }", "", "nonnull dereferenceable(8)"),
        ("fn { memory(read) }", "", "nonnull dereferenceable(8)"),
        (
            "fn { nofree nosync }",
            "arg0 { writable dereferenceable(4) }",
            "nonnull writable dereferenceable(4)",
        ),
        ("fn { nofree nosync }", "arg0 { nonnull }", "nonnull dereferenceable(8)"),
        ("fn { nofree nosync }", "arg0 { align 16 }", "nonnull align 16"),
        (
            "fn { nofree nosync }",
            "arg0 { noundef align 16 }",
            "noundef nonnull align 16 dereferenceable(8)",
        ),
    ] {
        assert_eq!(
            passed_on(bytes, middle, inner).get(ARG).as_str(),
            expected,
            "{middle} | {inner}"
        );
    }
}

#[test]
fn a_copy_inherits_nothing_from_its_original() {
    let outer = "fn { nofree nosync } arg0 { readonly byval(i32) align 4 dereferenceable(64) }";
    for (middle, expected) in [
        ("", ""),
        ("arg0 { byval(i32) align 4 }", "align 4"),
        ("arg0 { readonly byval(i32) }", "readonly"),
    ] {
        assert_eq!(passed_on(outer, middle, "").get(ARG).as_str(), expected);
    }
}

#[test]
fn only_a_call_whose_exception_would_leave_the_body_becomes_nounwind() {
    for sets in [["nounwind", "", "", ""], ["", "nounwind", "", ""]] {
        assert_eq!(after(Place::Function, sets, |call| _ = call.unwinds_to_caller()), "nounwind");
        assert_eq!(after(Place::Function, sets, |_| ()), "");
    }
    assert_eq!(after(Place::Function, [""; 4], |call| _ = call.unwinds_to_caller()), "");
}

#[test]
fn a_call_in_a_strict_function_is_strict() {
    assert_eq!(after(Place::Function, ["strictfp", "", "", ""], |_| ()), "strictfp");
    let (ctx, none) = (Context::new(), AttrList::new());
    let plain = Propagation::new(&ctx, CallSite::new(&none), CallSite::new(&none));
    assert!(plain.with_caller(&attrs("strictfp")).finish().has(Place::Function, Kind::STRICT_FP));
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_hands_down_the_same_but_for_the_listed_deviations() {
    let call = |argument| format!("call void @inner(ptr {argument} %p)\n ret void");
    let invoke = "invoke void @inner(ptr %p) to label %ok unwind label %caught\nok: ret void\n\
        caught: landingpad i8 cleanup\n ret void";
    let bytes = "dereferenceable(8)";
    // The caller's attributes, the outer call's and its argument's, the inlined function's and its
    // parameter's, the body, and what LLVM gives where we differ.
    let cases = [
        (["", "nounwind", "", "", ""], call(""), None),
        (["", "", "", "nounwind", ""], call(""), None),
        (["", "nounwind", "", "", ""], invoke.to_owned(), None),
        (["strictfp", "", "", "", ""], call(""), None),
        (["strictfp", "strictfp nounwind", bytes, "nofree nosync", ""], call(""), None),
        (["strictfp", "", "", "", ""], invoke.to_owned(), Some("")),
        (["", "", bytes, "", ""], call(""), Some(bytes)),
        (
            ["", "", "byval(i32) dereferenceable(8)", "nofree nosync", "byval(i32)"],
            call(""),
            Some(bytes),
        ),
        (
            ["", "", bytes, "nofree nosync", ""],
            call("writable"),
            Some("writable dereferenceable(8)"),
        ),
        (
            ["", "", bytes, "nofree nosync", ""],
            call("align 16"),
            Some("align 16 dereferenceable(8)"),
        ),
        (["", "", "align 16", "", ""], call("byref(i8)"), Some("byref(i8) align 16")),
    ];
    let mut text = "declare void @inner(ptr)\n".to_owned();
    for (n, ([caller, outer, argument, middle, parameter], body, _)) in cases.iter().enumerate() {
        text += &format!(
            "define void @middle{n}(ptr {parameter} %p) alwaysinline {middle} personality ptr @inner {{
               {body}
             }}
             define void @caller{n}(ptr %p) {caller} {{
               call void @middle{n}(ptr {argument} %p) {outer}
               ret void
             }}\n"
        );
    }
    let ctx = Context::new();
    let inlined = run("opt-22 -S -passes=always-inline", &text);
    let [before, after] = [text.as_bytes(), &inlined].map(read);
    for (n, case @ (_, body, deviation)) in cases.iter().enumerate() {
        let [middle, caller] = [1, 2].map(|offset| &before.functions()[2 * n + offset]);
        let outer = CallSite::new(caller.calls()[0].attrs()).with_callee(middle.attrs());
        let mut propagation =
            Propagation::new(&ctx, outer, CallSite::new(middle.calls()[0].attrs()))
                .with_caller(caller.attrs().get(Place::Function));
        if body != invoke {
            propagation.unwinds_to_caller();
        }
        let ours = propagation.argument_is(0, 0).finish();
        let caller = after.functions().iter().find(|function| function.name() == caller.name());
        let mut calls = caller.unwrap().calls().iter();
        let theirs =
            calls.find(|call| !after.callee_of(call).unwrap().is_intrinsic()).unwrap().attrs();
        assert_eq!((ours != *theirs).then(|| theirs.get(ARG).as_str()), *deviation, "{case:?}");
    }
}
