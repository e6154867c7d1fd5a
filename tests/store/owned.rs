//! Owned sets, generations, and the standard traits of handles.

use std::collections::HashSet;

use irattr::{Attr, AttrBuilder, AttrList, AttrSet, Context, Generations, Kind, OwnedSet, Place};

#[test]
fn an_owned_set_outlives_its_list_and_context() {
    let mut list = AttrList::new();
    list.add(&Context::new(), Place::Param(9), Attr::string("k", "v"));
    let (set, empty) = (list.get_owned(Place::Param(9)), list.get_owned(Place::Return));
    assert!(std::ptr::eq(&*set.clone(), list.get(Place::Param(9))));
    drop(list);
    assert_eq!(format!("{set} {set:?}"), r#""k"="v" {"k"="v"}"#);
    assert!(empty.is_empty() && empty == OwnedSet::default());
}

#[test]
fn owned_sets_compare_and_hash_as_their_sets_do() {
    let [cold, hot] = [Attr::COLD, Attr::HOT].map(|attr| AttrBuilder::from([attr]));
    let held = HashSet::from([Context::new().intern_owned(&cold)]);
    let ctx = Context::new();
    assert!(!held.contains(&ctx.intern_owned(&hot)));
    assert!(held.contains(&ctx.intern_owned(&cold)));
    assert!(held.contains::<AttrSet>(ctx.intern(&cold)));
}

#[test]
fn a_generation_ends_when_it_is_full_and_a_list_moves_on_its_next_edit() {
    let generations = Generations::with_limit(1000);
    let first = generations.current();
    let mut list = AttrList::new();
    for bytes in 1.. {
        if first.stats().bytes() - list.context().map_or(0, |_| list_bytes()) > 1000 {
            break;
        }
        assert!(Context::ptr_eq(&generations.current(), &first));
        list.add(&first, Place::Return, Attr::dereferenceable(bytes).unwrap());
    }
    let (second, before) = (generations.current(), list.clone());
    assert!(!Context::ptr_eq(&second, &first));
    list.add(&second, Place::Return, Attr::NON_NULL);
    assert!(Context::ptr_eq(list.context().unwrap(), &generations.current()));
    assert_eq!(second.stats().sets(), 1);
    list.remove(&second, Place::Return, Kind::NON_NULL);
    assert_eq!(list, before);
}

/// What one short list adds to `Stats::bytes`.
fn list_bytes() -> usize {
    let (ctx, mut list) = (Context::new(), AttrList::new());
    list.add(&ctx, Place::Return, Attr::NON_NULL);
    let with_list = ctx.stats().bytes();
    drop(list);
    with_list - ctx.stats().bytes()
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
    // Backwards in one of them, so that ids and contents disagree.
    let (ctx, other) = (Context::new(), Context::new());
    let mut theirs: Vec<_> =
        texts.clone().rev().map(|text| other.parse_list(text).unwrap()).collect();
    theirs.reverse();
    for (n, ours) in texts.map(|text| ctx.parse_list(text).unwrap()).enumerate() {
        for (m, list) in theirs.iter().enumerate() {
            assert_eq!((ours.cmp(list), theirs[n].partial_cmp(list)), (n.cmp(&m), Some(n.cmp(&m))));
        }
    }
    let [small, large] = [4, 5].map(|n| theirs[n].get_owned(Place::Return));
    assert!(small < large && *small < *large && small >= ctx.intern_owned(&small));
}

#[test]
fn a_set_iterates_over_its_attributes_and_knows_how_many_are_left() {
    let attrs = [Attr::COLD, Attr::HOT, Attr::string("a", ""), Attr::string("b", "c")];
    let builder: AttrBuilder = attrs.iter().rev().collect();
    let set = Context::new().intern_owned(&builder);
    assert!((&builder).into_iter().eq(attrs.clone()) && (&*set).into_iter().eq(&set));
    assert_eq!((AttrBuilder::from(&**set), set.kinds().len()), (builder, 2));

    let mut rest = set.iter();
    for left in (1..=4).rev() {
        assert_eq!((rest.len(), rest.next().as_ref()), (left, Some(&attrs[4 - left])));
    }
    assert_eq!((rest.len(), rest.next()), (0, None));
}
