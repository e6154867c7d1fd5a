//! The rows that only irattr and LLVM can do. `llvm.cpp` does the same, function for function.

use std::hint::black_box;

use irattr::Place::{Function, Param, Return};
use irattr::reason::{CallSite, Null};
use irattr::rules::intersect_lists;
use irattr::{Access, Attr, AttrBuilder, AttrList, Captures, Context, Kind, MemoryEffects};

use crate::rows::{
    Built, FIRST_NEW_SIZE, THREAD_PASSES, best, best_sample, checksum, once_on_two_threads, timed,
};
use crate::support::peer::Sample;
use crate::workload::Workload;

/// Only every so many sites become calls, so that LLVM's instructions fit the processor's cache.
const CALL_STRIDE: usize = 16;

/// The sets that `threads_build` combines. Each pass makes as many lists for each of [`ROWS_A_PASS`].
const SIZES: usize = 512;
const ROWS_A_PASS: usize = 8;

pub(crate) fn measure(row: &str, workload: &Workload) -> Option<Sample> {
    match row {
        "call_query" => Some(query_calls(&Built::<Context>::new(workload).lists)),
        "intersect" => Some(intersect_neighbours(&Built::new(workload))),
        "threads_build" => Some(best_sample(|| build_on_two_threads(workload))),
        _ => None,
    }
}

/// Six questions of alias analysis, each answered in one bit.
#[inline]
fn ask(site: CallSite<'_>) -> u64 {
    let reads = MemoryEffects::new(Access::READ);
    u64::from(site.has(Function, Kind::NO_UNWIND))
        | u64::from(site.has(Param(0), Kind::NO_ALIAS)) << 1
        | u64::from(site.has(Param(0), Kind::NON_NULL)) << 2
        | u64::from(site.has(Param(1), Kind::READ_ONLY)) << 3
        | u64::from(site.memory() | reads == reads) << 4
        | u64::from(site.captures(0) == Captures::NONE) << 5
}

/// A call has its site's list, and its callee the next site's.
fn query_calls(lists: &[AttrList]) -> Sample {
    let calls: Vec<_> = lists.windows(2).step_by(CALL_STRIDE).map(<[_]>::to_vec).collect();
    let site = |pair: &Vec<AttrList>| {
        ask(CallSite::new(&pair[0]).with_callee(&pair[1]).with_null(Null::Invalid))
    };
    let mut checksum = 0;
    let mut passes = || {
        for _ in 0..CALL_STRIDE {
            checksum = black_box(black_box(&calls).iter().map(site).sum());
        }
    };
    let cost = best(|| timed(6 * CALL_STRIDE * calls.len(), &mut passes));
    Sample { cost, checksum }
}

/// Merges each two neighbouring sites whose lists differ. A refusal gives the first list.
fn intersect_neighbours(built: &Built<Context>) -> Sample {
    let pairs: Vec<_> = built.lists.windows(2).filter(|pair| pair[0] != pair[1]).collect();
    let merge = |pair: &&[AttrList]| {
        intersect_lists(&built.store, &pair[0], &pair[1]).unwrap_or_else(|_| pair[0].clone())
    };
    let _existing: Vec<_> = pairs.iter().map(merge).collect();
    let mut results = Vec::with_capacity(pairs.len());
    let cost = best(|| {
        results.clear();
        timed(pairs.len(), || results.extend(pairs.iter().map(merge)))
    });
    Sample { cost, checksum: checksum::<Context>(&results) }
}

/// Each list has a site's function attributes, and a pair of sizes that no other has. All are kept.
fn build_on_two_threads(workload: &Workload) -> Sample {
    let Built { store: ctx, lists: sites, .. } = Built::<Context>::new(workload);
    let sized = |bytes| ctx.intern(&AttrBuilder::from([Attr::dereferenceable(bytes).unwrap()]));
    let sizes = Vec::from_iter((FIRST_NEW_SIZE..).take(SIZES).map(sized));
    let each_pass = ROWS_A_PASS * SIZES;
    let mut states = [0, 1].map(|thread| (thread, Vec::with_capacity(THREAD_PASSES * each_pass)));
    let cost = once_on_two_threads(&mut states, each_pass, |(thread, made), pass| {
        let first = (*thread * THREAD_PASSES + pass) * each_pass;
        made.extend((first..first + each_pass).map(|n| {
            let function = sites[n % sites.len()].get(Function);
            let sets =
                [(Function, function), (Return, &sizes[n / SIZES]), (Param(0), &sizes[n % SIZES])];
            AttrList::from_sets(&ctx, sets)
        }));
    });
    let [first, second] = states.map(|(_, made)| checksum::<Context>(&made));
    Sample { cost, checksum: first.wrapping_add(second) }
}
