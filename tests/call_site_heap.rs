//! The view of a call site allocates nothing. The count is the whole process's, so this test has a
//! process to itself.

use std::alloc::System;
use std::hint::black_box;

use irattr::reason::{CallSite, Null};
use irattr::{Attr, AttrBuilder, AttrList, Context, Kind, Place};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn no_query_allocates() {
    let (ctx, places) = (Context::new(), [Place::Function, Place::Return, Place::Param(20)]);
    let sets = [
        r#"readonly align 4 captures(address) dereferenceable(8) memory(read) range(i64 1, 9) "k"="v""#,
        "sret({ i8 }) dereferenceable_or_null(9) memory(write) nofpclass(nan) range(i64 4, -4)",
    ];
    let sets = sets.map(|text| text.parse::<AttrBuilder>().unwrap());
    let [call, callee] = sets
        .each_ref()
        .map(|set| AttrList::from_sets(&ctx, places.map(|at| (at, ctx.intern(set)))));
    let claims: Vec<Attr> = sets.iter().flat_map(|set| set.iter()).collect();
    let writable = ctx.parse_list("fn { speculatable } arg20 { writable sret({ i8 }) }").unwrap();

    // The harness may still allocate on its own thread, but not during every attempt.
    let allocations = (0..5).map(|_| {
        let region = Region::new(ALLOCATOR);
        let site = CallSite::new(&call).with_callee(&callee).with_null(Null::Invalid);
        for place in places {
            Kind::all()
                .for_each(|kind| _ = black_box((site.has(place, kind), site.get(place, kind))));
            assert!(claims.iter().all(|claim| site.holds(place, claim)));
            black_box((site.alignment(place), site.dereferenceable(place), site.range(place)));
            black_box((site.no_fp_class(place), site.string(place, "k")));
        }
        black_box((site.memory(), site.captures(20), site.access(20)));
        let site = CallSite::new(&writable).with_callee(&writable);
        assert!(site.has(places[2], Kind::WRITABLE) && site.may_be_speculated());
        black_box((site.may_unwind(), site.will_return(), site.is_removable_if_unused()));
        region.change().allocations
    });
    assert_eq!(allocations.min(), Some(0));
}
