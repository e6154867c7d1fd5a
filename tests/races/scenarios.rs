//! The races. `main.rs` runs them on real threads, and `modelled.rs` under `shuttle`'s schedules.

use std::sync::Arc;

use super::irattr::{Attr, AttrBuilder, AttrList, AttrSet, Context, Kind, Place};
use super::{Barrier, explore, thread};

fn together<A: Send + 'static, B>(
    first: impl FnOnce() -> A + Send + 'static,
    second: impl FnOnce() -> B,
) -> (A, B) {
    let start = Arc::new(Barrier::new(2));
    let their_start = Arc::clone(&start);
    let other = thread::spawn(move || {
        their_start.wait();
        first()
    });
    start.wait();
    let second = second();
    (other.join().unwrap(), second)
}

/// A different list for each `n`.
fn list(ctx: &Context, n: u32) -> AttrList {
    let mut list = AttrList::new();
    list.add(ctx, Place::Param(n), Attr::NO_UNDEF);
    list
}

#[track_caller]
fn assert_is_the_only(ctx: &Context, held: &AttrList, n: u32) {
    assert!(held.has(Place::Param(n), Kind::NO_UNDEF) && held.len() == 1, "{held:?}");
    assert!(AttrList::ptr_eq(held, &list(ctx, n)), "two allocations for {held:?}");
}

#[test]
fn a_last_drop_does_not_evict_an_equal_list() {
    explore(4000, || {
        let ctx = Context::new();
        // Entries that come and go first, so that the new one may land before the dying one.
        let earlier: Vec<_> = (1..=12).map(|n| list(&ctx, n)).collect();
        let dying = list(&ctx, 0);
        drop(earlier);
        // A second request, so that a cache may hold it too.
        drop(list(&ctx, 0));
        let ((), kept) = together(move || drop(dying), || list(&ctx, 0));
        assert_is_the_only(&ctx, &kept, 0);
        assert_eq!(ctx.stats().lists(), 1);
    });
}

#[test]
fn racing_last_drops_leave_the_table_empty() {
    explore(2000, || {
        let ctx = Context::new();
        let (first, second) = (list(&ctx, 0), list(&ctx, 0));
        together(move || drop(first), || drop(second));
        assert_eq!(ctx.stats().lists(), 0);
        assert_is_the_only(&ctx, &list(&ctx, 0), 0);
    });
}

#[test]
fn lists_that_die_and_return_on_two_threads_stay_unique() {
    fn flicker(ctx: &Context) -> AttrList {
        drop(list(ctx, 0));
        drop(list(ctx, 0));
        list(ctx, 0)
    }
    explore(4000, || {
        let ctx = Context::new();
        let theirs = ctx.clone();
        let (first, second) = together(move || flicker(&theirs), || flicker(&ctx));
        assert!(AttrList::ptr_eq(&first, &second));
        assert_is_the_only(&ctx, &first, 0);
        assert_eq!(ctx.stats().lists(), 1);
    });
}

#[test]
fn two_first_inserts_give_one_list_and_one_set() {
    explore(2000, || {
        let ctx = Context::new();
        let theirs = ctx.clone();
        let (first, second) = together(move || list(&theirs, 0), || list(&ctx, 0));
        assert!(AttrList::ptr_eq(&first, &second));
        assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (1, 1));
    });
}

/// With short hashes a lookup upgrades the dying lists, and may be left with their last handles.
#[test]
fn a_lookup_survives_the_last_drop_of_lists_that_it_passes() {
    explore(2000, || {
        let ctx = Context::new();
        let dying: Vec<_> = (1..=8).map(|n| list(&ctx, n)).collect();
        let ((), kept) = together(move || drop(dying), || list(&ctx, 0));
        assert_is_the_only(&ctx, &kept, 0);
        assert_eq!(ctx.stats().lists(), 1);
    });
}

#[test]
fn a_context_may_be_dropped_during_an_edit() {
    explore(2000, || {
        let (old, new) = (Context::new(), Context::new());
        let (mut in_place, mut imported) = (list(&old, 0), list(&old, 1));
        together(
            move || drop(old),
            || {
                let own = in_place.context().unwrap().clone();
                in_place.add(&own, Place::Function, Attr::COLD);
                imported.add(&new, Place::Function, Attr::HOT);
            },
        );
        assert_eq!(format!("{in_place:?}"), "{Function: {cold}, Param(0): {noundef}}");
        assert_eq!(format!("{imported:?}"), "{Function: {hot}, Param(1): {noundef}}");
        assert_eq!(in_place.context().unwrap().stats().lists(), 1);
    });
}

/// A different set for each `n`.
fn set(ctx: &Context, n: u64) -> AttrSet {
    ctx.intern(&AttrBuilder::from([Attr::dereferenceable(n + 1).unwrap()]))
}

#[track_caller]
fn assert_is_the_only_set(ctx: &Context, held: &AttrSet, n: u64) {
    assert_eq!(held.as_str(), format!("dereferenceable({})", n + 1));
    assert!(AttrSet::ptr_eq(held, &set(ctx, n)), "two allocations for {held:?}");
}

#[test]
fn a_last_drop_does_not_evict_an_equal_set() {
    explore(4000, || {
        let ctx = Context::new();
        // Entries that come and go first, so that the new one may land before the dying one.
        let earlier: Vec<_> = (1..=12).map(|n| set(&ctx, n)).collect();
        let dying = set(&ctx, 0);
        drop(earlier);
        let ((), kept) = together(move || drop(dying), || set(&ctx, 0));
        assert_is_the_only_set(&ctx, &kept, 0);
        assert_eq!(ctx.stats().sets(), 1);
    });
}

#[test]
fn a_set_dies_once_when_its_last_list_and_its_last_handle_race() {
    explore(2000, || {
        let ctx = Context::new();
        let handle = set(&ctx, 0);
        let list =
            AttrList::from_sets(&ctx, [(Place::Return, &handle), (Place::Param(9), &handle)]);
        together(move || drop(list), || drop(handle));
        assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (0, 0));
        assert_is_the_only_set(&ctx, &set(&ctx, 0), 0);
    });
}

/// The new set may be given the address of the dying one, which is all that a list's key is made of.
#[test]
fn a_dying_list_is_not_taken_for_one_of_a_newer_set() {
    explore(4000, || {
        let ctx = Context::new();
        let of_set = |n| AttrList::from_sets(&ctx, [(Place::Return, set(&ctx, n))]);
        let dying = [of_set(0), of_set(0)];
        let ((), made) = together(move || drop(dying), || [of_set(1), of_set(0)]);
        for (n, list) in [1, 0].into_iter().zip(&made) {
            assert_is_the_only_set(&ctx, list.get(Place::Return), n);
            assert!(AttrList::ptr_eq(list, &of_set(n)));
        }
        assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (2, 2));
    });
}

/// With short hashes a lookup upgrades the dying sets, and may be left with their last handles.
#[test]
fn a_lookup_survives_the_last_drop_of_sets_that_it_passes() {
    explore(2000, || {
        let ctx = Context::new();
        let dying: Vec<_> = (1..=8).map(|n| set(&ctx, n)).collect();
        let ((), kept) = together(move || drop(dying), || set(&ctx, 0));
        assert_is_the_only_set(&ctx, &kept, 0);
        assert_eq!(ctx.stats().sets(), 1);
    });
}

#[test]
fn a_set_may_die_while_its_context_does() {
    explore(1000, || {
        let ctx = Context::new();
        let (dying, survivor) = (set(&ctx, 0), set(&ctx, 1));
        (0..2).for_each(|_| drop(set(&ctx, 1)));
        together(move || drop(ctx), || drop(dying));
        assert_eq!(survivor.as_str(), "dereferenceable(2)");
    });
}

/// Under `shuttle`, some of these become popular while the other thread asks, and the rest find no room.
#[test]
fn sets_stay_unique_while_they_die_return_and_become_popular() {
    fn edit_each(ctx: &Context) -> Vec<AttrList> {
        let edit = |n| {
            let mut list = AttrList::from_sets(ctx, [(Place::Return, set(ctx, n))]);
            list.add(ctx, Place::Return, Attr::NON_NULL);
            assert_eq!(list.get(Place::Return).to_string(), format!("nonnull {}", set(ctx, n)));
            list
        };
        (0..3).for_each(|n| drop(edit(n)));
        (0..3).map(edit).collect()
    }
    explore(1000, || {
        let ctx = Context::new();
        let theirs = ctx.clone();
        let (first, second) = together(move || edit_each(&theirs), || edit_each(&ctx));
        assert!(first.iter().zip(&second).all(|(a, b)| AttrList::ptr_eq(a, b)));
        assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (3, 3));
    });
}

/// One thread's inserts grow the table while the other's lists die and return in it.
#[test]
fn lists_stay_unique_while_the_table_grows() {
    explore(300, || {
        let ctx = Context::new();
        let theirs = ctx.clone();
        let dying: Vec<_> = (0..4).map(|n| list(&ctx, n)).collect();
        let (grown, returned) = together(
            move || (0..40).map(|n| list(&theirs, n)).collect::<Vec<_>>(),
            || {
                drop(dying);
                (0..8).map(|n| list(&ctx, n)).collect::<Vec<_>>()
            },
        );
        for lists in [&grown, &returned] {
            (0..).zip(lists).for_each(|(n, held)| assert_is_the_only(&ctx, held, n));
        }
        assert_eq!(ctx.stats().lists(), 40);
    });
}

/// A context in which enough lists have died for it to keep new ones.
fn keeping_context() -> Context {
    let ctx = Context::new();
    (0..super::DEATHS_BEFORE_KEEPING).for_each(|n| drop(list(&ctx, 100 + n)));
    ctx
}

#[test]
fn a_kept_list_may_be_revived_while_it_is_evicted() {
    explore(4000, || {
        let ctx = keeping_context();
        let theirs = ctx.clone();
        // Twice, so that a cache may hold it too.
        (0..2).for_each(|_| drop(list(&ctx, 0)));
        let evict = move || (1..4).for_each(|n| drop(list(&theirs, n)));
        let ((), revived) = together(evict, || list(&ctx, 0));
        assert_is_the_only(&ctx, &revived, 0);
        assert_eq!(ctx.stats().lists(), 1);
    });
}

#[test]
fn a_kept_list_may_lose_its_last_handle_while_it_is_counted() {
    explore(2000, || {
        let ctx = keeping_context();
        let dying = list(&ctx, 0);
        let ((), counted) = together(move || drop(dying), || ctx.stats().lists());
        assert!(counted <= 1);
        assert_eq!(ctx.stats().lists(), 0);
    });
}

#[test]
fn a_count_misses_no_live_list_while_another_thread_leaves_some_behind() {
    explore(2000, || {
        let ctx = keeping_context();
        let (theirs, _held) = (ctx.clone(), list(&ctx, 9));
        let churn = move || (0..4).for_each(|n| drop(list(&theirs, n)));
        let ((), counted) = together(churn, || ctx.stats().lists());
        // The other thread has at most a new list and the one that it pushes out. With short hashes
        // it may be passing others.
        assert!(matches!(counted, 1..=3) || cfg!(irattr_short_hash), "{counted} lists");
        assert_eq!(ctx.stats().lists(), 1);
    });
}

/// A kept list and its context hold each other, so one that is kept too late would leak both.
#[test]
fn no_list_is_kept_after_the_last_handle_to_its_context() {
    explore(4000, || {
        let ctx = keeping_context();
        let (other, survivor) = (ctx.clone(), list(&ctx, 0));
        let own = survivor.context().unwrap();
        together(
            move || drop(other),
            || {
                drop(ctx);
                (1..3).for_each(|n| drop(list(own, n)));
                drop(list(&own.clone(), 3));
            },
        );
        assert_eq!(super::lists_with_kept(own).unwrap_or(1), 1);
        assert_eq!(own.stats().lists(), 1);
    });
}

#[test]
fn wide_sets_stay_apart_while_two_threads_import_them() {
    fn wide(last: char) -> AttrList {
        let mut list = AttrList::new();
        let value = format!("{}{last}", "x".repeat(400));
        list.add(&Context::new(), Place::Function, Attr::string("k", value));
        list
    }
    explore(600, || {
        let ctx = Context::new();
        let import = |ctx: &Context| ['a', 'b', 'a'].map(|last| ctx.import(&wide(last)));
        let theirs = ctx.clone();
        let (first, second) = together(move || import(&theirs), || import(&ctx));
        assert!(first == second && first[0] == first[2] && first[0] != first[1]);
        assert_eq!(ctx.stats().sets(), 2);
    });
}
