//! Memory follows what is live, in a plain context with nothing to set or call.

use std::collections::{BTreeMap, HashMap};

use irattr::{Attr, AttrBuilder, AttrList, Context, Place};

use crate::{MB, Meter, requested, sized};

/// A list with two sets that no other has.
fn specialised(ctx: &Context, id: u64) -> AttrList {
    let function = AttrBuilder::from([Attr::NO_UNWIND, Attr::string("id", id.to_string())]);
    let object = AttrBuilder::from([Attr::NON_NULL, sized(id + 1)]);
    let sets = [(Place::Function, ctx.intern(&function)), (Place::Param(0), ctx.intern(&object))];
    AttrList::from_sets(ctx, sets)
}

#[test]
fn a_cache_of_10_000_lists_with_skewed_keys_holds_16_mb() {
    let meter = Meter::start();
    let (ctx, mut rng) = (Context::new(), fastrand::Rng::with_seed(17));
    let (mut cache, mut by_last_use) = (HashMap::new(), BTreeMap::new());
    for now in 0..150_000_u32 {
        // Each power of two is as likely as the next, so lists die in no order of birth.
        let key = (rng.f64() * 30.0).exp2() as u64;
        let (_, last_use) = cache.entry(key).or_insert_with(|| (specialised(&ctx, key), now));
        by_last_use.remove(&std::mem::replace(last_use, now));
        by_last_use.insert(now, key);
        if cache.len() > 10_000 {
            cache.remove(&by_last_use.pop_first().unwrap().1);
        }
        meter.assert_under(16 * MB);
    }
    assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (10_000, 20_000));
}

#[test]
fn a_million_lists_of_which_100_are_kept_hold_8_mb() {
    let meter = Meter::start();
    let (ctx, mut kept) = (Context::new(), Vec::new());
    for n in 0..1_000_000 {
        let mut list = AttrList::new();
        list.add(&ctx, Place::Param(0), sized(n + 1));
        kept.extend(n.is_multiple_of(10_000).then_some(list));
    }
    assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (100, 100));
    meter.assert_under(8 * MB);
}

#[test]
fn what_is_read_and_dropped_or_rejected_400_000_times_holds_8_mb() {
    let ctx = Context::new();
    let ways: &[&dyn Fn(&str)] = &[
        &|set| drop(ctx.parse(Place::Return, set).unwrap()),
        &|set| drop(Context::global().parse(Place::Return, set).unwrap()),
        &|set| drop(format!("ret {{ {set} }}").parse::<AttrList>().unwrap()),
        &|set| drop(format!("ret {{ {set} }} arg0 {{ ! }}").parse::<AttrList>().unwrap_err()),
        #[cfg(feature = "serde")]
        &|set| drop(serde_json::from_value::<irattr::AttrSet>(set.into()).unwrap()),
        #[cfg(feature = "serde")]
        &|set| drop(from_json(serde_json::json!({ "ret": set })).unwrap()),
        #[cfg(feature = "serde")]
        &|set| drop(from_json(serde_json::json!({ "ret": set, "then": 1 })).unwrap_err()),
    ];
    let meter = Meter::start();
    // Any one way that kept its sets would pass the limit alone.
    for (n, read) in (1..=400_000).zip(ways.iter().cycle()) {
        read(&format!(r#""id"="{n:0100}""#));
    }
    meter.assert_under(8 * MB);
}

#[cfg(feature = "serde")]
fn from_json(value: serde_json::Value) -> serde_json::Result<AttrList> {
    serde_json::from_value(value)
}

#[test]
fn strings_added_one_at_a_time_3000_times_hold_16_mb() {
    let meter = Meter::start();
    let (ctx, mut list) = (Context::new(), AttrList::new());
    for n in 0..3000 {
        list.add(&ctx, Place::Function, Attr::string(format!("key-{n}"), "value"));
        meter.assert_under(16 * MB);
    }
    assert_eq!((list.get(Place::Function).len(), ctx.stats().sets()), (3000, 1));
}

#[test]
fn all_that_is_kept_for_reuse_is_under_7_mb() {
    let meter = Meter::start();
    let ctx = Context::new();
    // Sets that are asked for repeatedly and printed, each byte as an escape.
    let escaped = |n: u64| Attr::string(n.to_string(), [0; 1000]);
    for attrs in (0..1000).map(|n| AttrBuilder::from([escaped(n)])) {
        _ = [(); 4].map(|()| ctx.intern(&attrs))[0].as_str();
    }
    // So many lists, asked for so often, that the cache takes each of its sizes.
    let mut lists = Vec::new();
    for (count, passes) in [(256, 20), (2000, 2), (8000, 2), (32_000, 2), (40_000, 2)] {
        lists.resize(count, AttrList::new());
        for _ in 0..passes {
            for (list, n) in lists.iter_mut().zip(1..) {
                *list = AttrList::from_sets(
                    &ctx,
                    [(Place::Return, ctx.intern(&AttrBuilder::from([sized(n)])))],
                );
            }
        }
    }
    lists.truncate(5000);
    (0..5000).for_each(|n| _ = specialised(&ctx, n).get(Place::Function).as_str());
    drop(lists);
    assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (0, 0));
    assert!(meter.held() > 4 * MB, "only {} bytes, so this is not the worst case", meter.held());
    meter.assert_under(7 * MB);
}

#[test]
fn stats_and_debug_change_nothing() {
    let _alone = Meter::start();
    let ctx = Context::new();
    let churn = || (1..200).for_each(|n| AttrList::new().add(&ctx, Place::Return, sized(n)));
    (0..5).for_each(|_| churn());
    let list = specialised(&ctx, 0);
    let before = ctx.stats();
    assert!(format!("{ctx:?} {list:?}").contains("nonnull"));
    assert_eq!(ctx.stats(), before);
    assert!(requested(churn).1 < 20, "the lists that were kept for reuse are gone");
}
