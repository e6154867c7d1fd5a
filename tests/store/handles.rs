//! Where handles may go, and when they may be dropped.

use std::cell::RefCell;
use std::panic::{RefUnwindSafe, UnwindSafe, catch_unwind};

use irattr::{Attr, AttrBuilder, AttrList, AttrMask, AttrSet, Context, Error, Kind, Place, Type};

fn list_of(ctx: &Context, attr: Attr) -> AttrList {
    AttrList::new().edit(ctx).add(Place::Function, attr).finish()
}

const _: () = {
    const fn goes_anywhere<T: Send + Sync + UnwindSafe + RefUnwindSafe + 'static>() {}
    goes_anywhere::<(Context, AttrList, AttrSet, AttrBuilder, AttrMask, Attr, Error)>();
    goes_anywhere::<irattr::Editor<'_>>();
    assert!(size_of::<AttrList>() == size_of::<usize>());
    assert!(size_of::<AttrSet>() == size_of::<usize>());
    assert!(size_of::<Context>() == size_of::<usize>());
};

#[test]
fn a_list_outlives_its_context() {
    let mut list = list_of(&Context::new(), Attr::string("k", "v"));
    assert_eq!(list.get(Place::Function).as_str(), r#""k"="v""#);
    list.add(&Context::new(), Place::Function, Attr::COLD);
    assert_eq!(list.get(Place::Function).as_str(), r#"cold "k"="v""#);
}

#[test]
fn lists_can_be_made_and_dropped_in_a_thread_local_destructor() {
    struct EditsWhenDropped(Context, AttrList);
    impl Drop for EditsWhenDropped {
        fn drop(&mut self) {
            self.1.add(&self.0, Place::Function, Attr::NO_UNWIND);
        }
    }
    thread_local!(static HELD: RefCell<Option<EditsWhenDropped>> = const { RefCell::new(None) });

    let ctx = Context::new();
    let theirs = ctx.clone();
    let hold =
        move || HELD.set(Some(EditsWhenDropped(theirs.clone(), list_of(&theirs, Attr::COLD))));
    std::thread::spawn(hold).join().unwrap();
    assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (0, 0));
}

#[test]
fn a_panic_frees_its_lists_and_leaves_the_store_usable() {
    let ctx = Context::new();
    let typed = list_of(&ctx, Attr::preallocated(Type::from_id(1)));
    let outcome = catch_unwind(|| {
        let _dropped_while_unwinding = list_of(&ctx, Attr::COLD);
        ctx.import_with(&typed, |_| panic!("in the caller's code"))
    });
    assert!(outcome.is_err());
    assert_eq!(ctx.stats().lists(), 1);
    assert!(list_of(&ctx, Attr::COLD).has(Place::Function, Kind::COLD));
}

/// It would deadlock if the caller's code ran under a lock.
#[test]
fn callbacks_may_use_the_store() {
    let ctx = Context::new();
    let typed = list_of(&ctx, Attr::preallocated(Type::from_id(1)));
    let mapped =
        ctx.import_with(&typed, |_| Type::from_id(list_of(&ctx, Attr::HOT).len() as u64 + 1));
    assert_eq!(mapped.get(Place::Function).as_str(), "preallocated(<type 2>)");
}

#[test]
fn the_global_context_is_shared_by_all_threads() {
    let make = || list_of(Context::global(), Attr::HOT);
    let theirs = std::thread::spawn(make).join().unwrap();
    assert!(AttrList::ptr_eq(&theirs, &make()));
}
