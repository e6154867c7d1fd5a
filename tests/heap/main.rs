//! What the store holds on the heap, as a counting allocator sees it.

mod for_ever;

use std::alloc::System;
use std::sync::{Mutex, MutexGuard};

use irattr::bitcode::Encoder;
use irattr::module::Reader;
use irattr::{Attr, AttrBuilder, AttrList, Context, Place, Release};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const KB: isize = 1024;
const MB: isize = 1_000_000;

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

    fn held(&self) -> isize {
        Meter::live() - self.start
    }

    #[track_caller]
    fn assert_under(&self, limit: isize) {
        let held = self.held();
        assert!(held < limit, "{held} bytes are held, expected under {limit}");
    }
}

/// `count` distinct lists over a thousand sets.
fn distinct_lists(ctx: &Context, count: u64) -> Vec<AttrList> {
    let set =
        |bytes: u64| ctx.intern(&AttrBuilder::from([Attr::dereferenceable(bytes + 1).unwrap()]));
    let sets: Vec<_> = (0..1000).map(set).collect();
    let list = |n: u64| {
        let (low, high) = (&sets[n as usize % 1000], &sets[n as usize / 1000]);
        AttrList::from_sets(ctx, [(Place::Return, low), (Place::Param(0), high)])
    };
    (0..count).map(list).collect()
}

#[test]
fn many_lists_and_their_context_give_their_memory_back() {
    let meter = Meter::start();
    let ctx = Context::new();
    let lists = distinct_lists(&ctx, 100_000);
    assert_eq!(ctx.stats().lists(), 100_000);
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
    let set = &ctx.intern(&AttrBuilder::from([Attr::NO_UNDEF]));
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
fn a_damaged_count_in_bitcode_allocates_little() {
    let _alone = Meter::start();
    let mut rng = fastrand::Rng::with_seed(11);
    let files: [&[u8]; 2] =
        [include_bytes!("../data/opaque-22.bc"), include_bytes!("../data/typed-5.bc")];
    for clean in files.repeat(2000) {
        // A run of ones makes a count, width or length as large as it can be.
        let (mut bytes, at) = (clean.to_vec(), rng.usize(..clean.len()));
        bytes[at..].iter_mut().take(rng.usize(1..6)).for_each(|byte| *byte |= !(1 << rng.u8(..8)));

        let before = ALLOCATOR.stats().bytes_allocated;
        _ = Reader::new().read(&Context::new(), bytes);
        let requested = ALLOCATOR.stats().bytes_allocated - before;
        assert!(requested < 1 << 20, "{requested} bytes for damage at byte {at}");
    }
}

fn sized(bytes: u64) -> Attr {
    Attr::dereferenceable(bytes).unwrap()
}

/// `count` strings whose keys do not sort as they come.
fn strings(count: u32) -> impl Iterator<Item = Attr> {
    (0..count).map(|n| Attr::string(n.reverse_bits().to_string(), "value"))
}

fn wide_list(ctx: &Context, width: u32) -> AttrList {
    let wide = ctx.intern(&strings(width).collect::<AttrBuilder>());
    AttrList::from_sets(ctx, [(Place::Function, wide)])
}

/// The bytes that `work` asks for, freed or not, and in how many calls.
fn requested(work: impl FnOnce()) -> (usize, usize) {
    let before = ALLOCATOR.stats();
    work();
    let change = ALLOCATOR.stats() - before;
    (change.bytes_allocated, change.allocations + change.reallocations)
}

#[track_caller]
fn assert_linear(work: impl Fn(u32)) {
    let _alone = Meter::start();
    let [small, large] = [400, 4000].map(|size| requested(|| work(size)).0);
    assert!(large < 20 * small, "ten times the work asked for {large} bytes, against {small}");
}

#[test]
fn dead_lists_that_are_kept_are_bounded_and_go_with_their_context() {
    let meter = Meter::start();
    let ctx = Context::new();
    let survivor = distinct_lists(&ctx, 1);
    let with_sets = meter.held();
    (0..2).for_each(|_| drop(distinct_lists(&ctx, 50_000)));
    assert!(meter.held() > with_sets + 100 * KB, "nothing is kept");
    meter.assert_under(with_sets + 1024 * KB);
    drop(ctx);
    meter.assert_under(with_sets + 64 * KB);
    drop(survivor);
    meter.assert_under(64 * KB);
}

#[test]
fn lists_that_come_back_are_not_allocated_again() {
    let _alone = Meter::start();
    let ctx = Context::new();
    let lists = distinct_lists(&ctx, 2000);
    let churn = || lists.iter().for_each(|list| list.clone().add(&ctx, Place::Function, Attr::HOT));
    (0..2).for_each(|_| churn());
    let (_, allocations) = requested(churn);
    assert!(allocations < 100, "{allocations} allocations");
    assert_eq!(ctx.stats().lists(), 2000);
}

#[test]
fn a_context_keeps_1024_dead_lists_and_one_for_each_live_one_up_to_4096() {
    let _alone = Meter::start();
    for (live, kept) in [(0, 1024), (1000, 2024), (5000, 4096)] {
        let ctx = Context::new();
        let _lists = distinct_lists(&ctx, live);
        let sets = Vec::from_iter((1..=100).map(|n| ctx.intern(&AttrBuilder::from([sized(n)]))));
        // Popular sets, which cost a kept list nothing.
        (0..10).for_each(|_| sets.iter().for_each(|set| _ = ctx.intern(set)));
        let make = |n: usize| {
            let pair = [(Place::Param(1), &sets[n % 100]), (Place::Param(2), &sets[n / 100])];
            drop(AttrList::from_sets(&ctx, pair));
        };
        (0..10_000).for_each(make);
        // Newest first, since making a list again evicts the oldest.
        let reused = (0..10_000).rev().filter(|&n| requested(|| make(n)).1 == 0).count();
        assert!(reused.abs_diff(kept) < 8, "{reused} beside {live}");
    }
}

#[test]
fn long_dead_lists_are_not_kept() {
    let meter = Meter::start();
    let ctx = Context::new();
    let set = &ctx.intern(&AttrBuilder::from([Attr::NO_UNDEF]));
    for first in 0..200 {
        _ = AttrList::from_sets(&ctx, (first..first + 2000).map(|n| (Place::Param(n), set)));
    }
    meter.assert_under(64 * KB);
}

#[test]
fn integer_edits_in_a_batch_do_not_copy_a_wide_set() {
    let _alone = Meter::start();
    let ctx = Context::new();
    let list = wide_list(&ctx, 20_000);
    let (bytes, _) = requested(|| {
        let mut editor = list.edit(&ctx);
        (1..=2000).for_each(|n| _ = editor.add(Place::Function, sized(n)));
        assert_eq!(editor.finish().get(Place::Function).len(), 20_001);
    });
    assert!(bytes < 4 << 20, "{bytes} bytes");
    assert_eq!(ctx.stats().sets(), 1);
}

#[test]
fn many_strings_in_one_batch_are_linear() {
    assert_linear(|size| {
        let (ctx, empty) = (Context::new(), AttrList::new());
        let mut editor = empty.edit(&ctx);
        strings(size)
            .for_each(|attr| _ = editor.add_all(Place::Return, &AttrBuilder::from([attr])));
        assert_eq!(editor.finish().get(Place::Return).len(), size as usize);
    });
}

#[test]
fn a_wide_set_at_many_places_is_copied_once() {
    assert_linear(|size| {
        let (ctx, wide) = (Context::new(), wide_list(&Context::new(), size));
        let mut editor = wide.edit(&ctx);
        _ = editor.add(Place::Function, Attr::COLD);
        for n in 0..size {
            _ = editor.copy(Place::Function, Place::Param(2 * n));
            _ = editor.set(Place::Param(2 * n + 1), wide.get(Place::Function));
        }
        assert_eq!((editor.finish().len(), ctx.stats().sets()), (2 * size as usize + 1, 2));
    });
}

#[test]
fn moving_the_parameters_of_a_long_list_does_not_rebuild_it() {
    assert_linear(|size| {
        let ctx = Context::new();
        let set = &ctx.intern(&AttrBuilder::from([Attr::NO_UNDEF]));
        let list = AttrList::from_sets(&ctx, (0..size).map(|n| (Place::Param(n), set)));
        let mut editor = list.edit(&ctx);
        for n in 0..size / 4 {
            editor.remove_param(0).insert_param(n, set).unwrap();
            _ = editor.add(Place::Param(n), Attr::NON_NULL).remove_param(size / 2);
        }
        assert_eq!(editor.finish().len(), 3 * size as usize / 4);
    });
}

#[test]
fn no_allocation_grows_with_the_context() {
    let _alone = Meter::start();
    let ctx = Context::new();
    let mut lists = vec![AttrList::new(); 150_000];
    for (list, bytes) in lists.iter_mut().zip(1..) {
        let (bytes, _) = requested(|| list.add(&ctx, Place::Return, sized(bytes)));
        assert!(bytes < 1 << 20, "one edit asked for {bytes} bytes");
    }
}

#[test]
fn the_bytes_in_stats_are_what_the_allocator_sees() {
    fn check(fill: impl Fn(&Context, &mut Vec<AttrList>)) {
        let meter = Meter::start();
        let (ctx, mut lists) = (Context::new(), Vec::new());
        fill(&ctx, &mut lists);
        let handles = (lists.capacity() * size_of::<AttrList>()) as isize;
        let (claimed, held) = (ctx.stats().bytes() as isize, meter.held() - handles);
        // A little for what the test harness allocates meanwhile.
        assert!((claimed - held).abs() < held * 15 / 100 + 8 * KB, "{claimed} of {held} bytes");
    }
    let each = |ctx: &Context, lists: &mut Vec<AttrList>, place, attr: fn(u64) -> Attr| {
        lists.resize(20_000, AttrList::new());
        lists.iter_mut().zip(1..).for_each(|(list, n)| list.add(ctx, place, attr(n)));
    };
    check(|ctx, lists| lists.append(&mut distinct_lists(ctx, 30_000)));
    check(|ctx, lists| each(ctx, lists, Place::Param(40), sized));
    check(|ctx, lists| each(ctx, lists, Place::Return, |n| Attr::string("n", n.to_string())));
    check(|ctx, lists| {
        each(ctx, lists, Place::Return, |n| Attr::sret(irattr::Type::named(format!("T{n}"))));
        lists.iter().for_each(|list| _ = list.get(Place::Return).as_str());
    });
    // Caches and kept lists.
    check(|ctx, _| (0..40).for_each(|_| drop(distinct_lists(ctx, 1000))));
    check(|ctx, lists| lists.push(wide_list(ctx, 5000)));
}

#[test]
fn a_wide_set_in_many_lists_is_encoded_and_imported_once() {
    assert_linear(|size| {
        let (ctx, other) = (Context::new(), Context::new());
        let mut list = wide_list(&ctx, size);
        let (mut encoder, mut imported) = (Encoder::new(Release::LLVM_22), AttrList::new());
        for n in 1..=u64::from(size) {
            list.add(&ctx, Place::Return, sized(n));
            assert_eq!(encoder.add(&list).unwrap(), n);
            imported = other.import(&list);
        }
        assert_eq!(imported, list);
    });
}
