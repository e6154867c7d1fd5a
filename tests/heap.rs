//! What the store holds on the heap, as a counting allocator sees it.

use std::alloc::System;
use std::sync::{Mutex, MutexGuard};

use irattr::module::Reader;
use irattr::{Attr, AttrBuilder, AttrList, Context, Place};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const KB: isize = 1024;

/// Measures from its creation. Only one exists at a time, as the count is the whole process's.
struct Meter {
    start: isize,
    _alone: MutexGuard<'static, ()>,
}

impl Meter {
    fn start() -> Meter {
        static TURN: Mutex<()> = Mutex::new(());
        let alone = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        Meter { start: Meter::live(), _alone: alone }
    }

    fn live() -> isize {
        let stats = ALLOCATOR.stats();
        stats.bytes_allocated as isize - stats.bytes_deallocated as isize
    }

    #[track_caller]
    fn assert_under(&self, limit: isize) {
        let held = Meter::live() - self.start;
        assert!(held < limit, "{held} bytes are held, expected under {limit}");
    }
}

/// `count` distinct lists over a thousand sets.
fn distinct_lists(ctx: &Context, count: u64) -> Vec<AttrList> {
    let set =
        |bytes: u64| ctx.intern(&AttrBuilder::from([Attr::dereferenceable(bytes + 1).unwrap()]));
    let sets: Vec<_> = (0..1000).map(set).collect();
    let list = |n: u64| {
        let (low, high) = (sets[n as usize % 1000], sets[n as usize / 1000]);
        AttrList::from_sets(ctx, [(Place::Return, low), (Place::Param(0), high)])
    };
    (0..count).map(list).collect()
}

#[test]
fn a_million_lists_and_their_context_give_their_memory_back() {
    let meter = Meter::start();
    let ctx = Context::new();
    let lists = distinct_lists(&ctx, 1_000_000);
    assert_eq!(ctx.stats().lists(), 1_000_000);
    drop((ctx, lists));
    meter.assert_under(64 * KB);
}

#[test]
fn contended_lists_give_their_memory_back() {
    let meter = Meter::start();
    let ctx = Context::new();
    let lists = distinct_lists(&ctx, 20_000);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(distinct_lists(&ctx, 20_000) == lists));
        }
    });
    drop((ctx, lists));
    meter.assert_under(64 * KB);
}

#[test]
fn single_edits_of_a_long_list_leave_only_the_last() {
    let meter = Meter::start();
    let ctx = Context::new();
    let set = ctx.intern(&AttrBuilder::from([Attr::NO_UNDEF]));
    let mut list = AttrList::from_sets(&ctx, (0..4000).map(|n| (Place::Param(n), set)));
    (0..4000).for_each(|n| list.add(&ctx, Place::Param(n), Attr::NON_NULL));
    assert_eq!((list.len(), ctx.stats().lists()), (4000, 1));
    meter.assert_under(1024 * KB);
}

#[test]
fn an_empty_context_is_small() {
    let meter = Meter::start();
    // Many, so that what the test harness allocates meanwhile does not count.
    let _contexts: Vec<_> = (0..100).map(|_| Context::new()).collect();
    meter.assert_under(100 * 4 * KB);
}

#[test]
fn memory_follows_the_places_in_use_not_the_highest_index() {
    let meter = Meter::start();
    let ctx = Context::new();
    let mut list = AttrList::new();
    list.add(&ctx, Place::Param(u32::MAX), Attr::NO_UNDEF);
    assert_eq!(list.len(), 1);
    meter.assert_under(64 * KB);
}

#[test]
fn importing_live_lists_sheds_dead_sets() {
    let meter = Meter::start();
    let mut list = AttrList::new();
    let old = Context::new();
    (0..10_000).for_each(|n| list.add(&old, Place::Function, Attr::string("n", n.to_string())));
    drop(old);
    list = Context::new().import(&list);
    assert_eq!(list.get(Place::Function).string("n"), Some("9999"));
    meter.assert_under(64 * KB);
}

#[test]
fn a_damaged_count_in_bitcode_allocates_little() {
    let _alone = Meter::start();
    let mut rng = fastrand::Rng::with_seed(11);
    let files: [&[u8]; 2] =
        [include_bytes!("data/opaque-22.bc"), include_bytes!("data/typed-5.bc")];
    for clean in files.repeat(2000) {
        // A run of ones makes a count, width or length as large as it can be.
        let (mut bytes, at) = (clean.to_vec(), rng.usize(..clean.len()));
        bytes[at..].iter_mut().take(rng.usize(1..6)).for_each(|byte| *byte |= !(1 << rng.u8(..8)));

        let before = ALLOCATOR.stats().bytes_allocated;
        _ = Reader::new().signatures(true).read(&Context::new(), bytes);
        let requested = ALLOCATOR.stats().bytes_allocated - before;
        assert!(requested < 1 << 20, "{requested} bytes for damage at byte {at}");
    }
}
