//! Cases that random edits would seldom reach.

use irattr::{Attr, AttrBuilder, AttrList, Context, Kind, Place};

#[test]
fn the_first_sets_of_two_contexts_are_not_confused() {
    let [(a, first), (b, second)] = [Attr::COLD, Attr::HOT].map(|attr| {
        let ctx = Context::new();
        let list = AttrList::new().edit(&ctx).add(Place::Function, attr).finish();
        (ctx, list)
    });
    assert_ne!(first, second);
    assert_eq!(b.import(&first).get(Place::Function).as_str(), "cold");
    assert_eq!(a.import(second.get(Place::Function)).as_str(), "hot");
}

#[test]
fn removing_the_last_attribute_gives_the_empty_list() {
    let ctx = Context::new();
    let mut list = AttrList::new();
    list.add(&ctx, Place::Param(1000), Attr::NO_UNDEF);
    list.remove(&ctx, Place::Param(1000), Kind::NO_UNDEF);
    assert!(AttrList::ptr_eq(&list, &AttrList::new()));
    assert_eq!(ctx.stats().lists(), 0);
}

#[test]
fn inserting_a_parameter_refuses_to_lose_the_last_one() {
    let ctx = Context::new();
    let mut list = AttrList::new();
    list.add(&ctx, Place::Param(u32::MAX), Attr::NO_UNDEF);
    let before = list.clone();
    let error = list.insert_param(&ctx, 0, ctx.intern(&AttrBuilder::new())).unwrap_err();
    assert_eq!(error.to_string(), "parameter 4294967295 has attributes and cannot move further up");
    assert_eq!(list, before);
}

#[test]
fn a_batch_of_strings_interns_one_set() {
    let ctx = Context::new();
    let empty = AttrList::new();
    let mut editor = empty.edit(&ctx);
    (0..100).for_each(|n| _ = editor.add(Place::Function, Attr::string(n.to_string(), "")));
    assert_eq!(ctx.stats().sets(), 0);
    let list = editor.finish();
    assert_eq!((list.get(Place::Function).len(), ctx.stats().sets()), (100, 1));
}

#[test]
fn places_convert_to_and_from_llvm_indices() {
    let last = u32::MAX - 2;
    let pairs = [(Place::Function, u32::MAX), (Place::Return, 0), (Place::Param(last), last + 1)];
    for (place, index) in pairs {
        assert_eq!((place.to_llvm_index(), Place::from_llvm_index(index)), (Ok(index), place));
    }
    assert!(Place::Param(last + 1).to_llvm_index().is_err());
    assert!(Place::Param(last + 2).to_llvm_index().is_err());
}

/// Enough edits for the context to guess their results, and for its guesses to collide.
#[test]
fn a_repeated_string_edit_gives_the_same_set_as_a_builder() {
    let (ctx, mut rng) = (Context::new(), fastrand::Rng::with_seed(4));
    let mut list = AttrList::new();
    for _ in 0..20_000 {
        if rng.u8(..4) == 0 {
            list.clear(&ctx, Place::Return);
            list.add(&ctx, Place::Return, crate::model::attr(&mut rng));
        }
        let mut pick = || ["", "a", "ab", "b"][rng.usize(..4)];
        let (attr, mut expected) =
            (Attr::string(pick(), pick()), list.get(Place::Return).to_builder());
        list.add(&ctx, Place::Return, attr.clone());
        assert_eq!(**list.get(Place::Return), **expected.add(attr));
    }
}

/// A list answers from summaries of its sets, in which kinds may share a bit.
#[test]
fn a_list_tells_each_flag_from_every_other() {
    let ctx = Context::new();
    for attr in Kind::all().filter_map(|kind| Attr::try_from(kind).ok()) {
        for place in [Place::Function, Place::Return, Place::Param(4), Place::Param(5)] {
            let mut list = AttrList::new();
            list.add(&ctx, place, attr.clone());
            assert!(Kind::all().filter(|kind| list.has(place, *kind)).eq(attr.kind()), "{attr}");
            let found = Kind::all().filter_map(|kind| Some((kind, list.find(kind)?)));
            assert!(found.eq(attr.kind().zip(Some(place))), "{attr}");
            assert!(!list.has_string(place, ""));
        }
    }
}
