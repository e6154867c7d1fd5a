//! Cases that random edits would seldom reach.

use irattr::{Attr, AttrBuilder, AttrList, Context, Kind, Place};

#[test]
fn the_same_ids_in_two_contexts_are_not_confused() {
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
    assert_eq!(editor.finish().get(Place::Function).len(), 100);
    assert_eq!(ctx.stats().sets(), 1);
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
