//! Handles to sets, and the standard traits of sets and lists.

use std::collections::HashSet;

use irattr::{Attr, AttrBuilder, AttrList, AttrSet, Context, Place};

#[test]
fn a_set_outlives_its_list_and_context() {
    let mut list = AttrList::new();
    list.add(&Context::new(), Place::Param(9), Attr::string("k", "v"));
    let (set, empty) = (list.get(Place::Param(9)).clone(), list.get(Place::Return).clone());
    assert!(AttrSet::ptr_eq(&set, list.get(Place::Param(9))));
    drop(list);
    assert_eq!(format!("{set} {set:?}"), r#""k"="v" {"k"="v"}"#);
    assert!(empty.is_empty() && empty == AttrSet::default());
}

#[test]
fn sets_compare_and_hash_by_contents_in_any_context() {
    let [cold, hot] = [Attr::COLD, Attr::HOT].map(|attr| AttrBuilder::from([attr]));
    let held = HashSet::from([Context::new().intern(&cold)]);
    let ctx = Context::new();
    assert!(!held.contains(&ctx.intern(&hot)));
    assert!(held.contains(&ctx.intern(&cold)));
}

#[test]
fn a_list_iterates_from_both_ends_and_knows_how_much_is_left() {
    let places = [Place::Function, Place::Param(0), Place::Param(4), Place::Param(5)];
    let (ctx, empty) = (Context::new(), AttrList::new());
    let mut editor = empty.edit(&ctx);
    editor.extend(places.map(|place| (place, Attr::NO_FREE)));
    let list = editor.finish();

    let mut rest = (&list).into_iter();
    for (left, end) in [(4, 3), (3, 2), (2, 1)] {
        assert_eq!((rest.len(), rest.next_back().unwrap().0), (left, places[end]));
    }
    assert_eq!(format!("{rest:?}"), "[(Function, {nofree})]");
    assert!(rest.next().is_some() && rest.next_back().is_none() && rest.next().is_none());
}

#[test]
fn sets_and_lists_sort_by_contents_in_any_context() {
    let texts = ["", "fn { cold }", "fn { cold } ret { inreg }", "fn { hot }", "ret { align 2 }"];
    let texts = texts.into_iter().chain(["ret { align 16 }", "arg9 { inreg }", "arg10 { inreg }"]);
    // Backwards in one of them, so that age and contents disagree.
    let (ctx, other) = (Context::new(), Context::new());
    let mut theirs: Vec<_> =
        texts.clone().rev().map(|text| other.parse_list(text).unwrap()).collect();
    theirs.reverse();
    for (n, ours) in texts.map(|text| ctx.parse_list(text).unwrap()).enumerate() {
        for (m, list) in theirs.iter().enumerate() {
            assert_eq!((ours.cmp(list), theirs[n].partial_cmp(list)), (n.cmp(&m), Some(n.cmp(&m))));
        }
    }
    let [small, large] = [4, 5].map(|n| theirs[n].get(Place::Return));
    assert!(small < large && **small < **large && *small >= ctx.intern(small));
}

#[test]
fn a_set_iterates_over_its_attributes_and_knows_how_many_are_left() {
    let attrs = [Attr::COLD, Attr::HOT, Attr::string("a", ""), Attr::string("b", "c")];
    let builder: AttrBuilder = attrs.iter().rev().collect();
    let set = Context::new().intern(&builder);
    assert!((&builder).into_iter().eq(attrs.clone()) && (&set).into_iter().eq(attrs.clone()));
    assert_eq!((AttrBuilder::from(&*set), set.kinds().len()), (builder, 2));

    let mut rest = set.iter();
    for left in (1..=4).rev() {
        assert_eq!((rest.len(), rest.next().as_ref()), (left, Some(&attrs[4 - left])));
    }
    assert_eq!((rest.len(), rest.next()), (0, None));
}
