//! A JIT that never ends: every function has values that no other has, and old ones are thrown away.
//!
//! One [`Context`] serves ten million of them with a flat heap, since sets die with their last list.
//!
//! `cargo run --release --example jit_server [FUNCTIONS]`

use std::alloc::System;
use std::collections::VecDeque;
use std::error::Error;

use irattr::{Attr, AttrList, Context, Place};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const CACHED_FUNCTIONS: usize = 10_000;
const MOST_BYTES: usize = 16_000_000;

/// The list of the function with the number `id`, specialised for the object that it was given.
fn compile(ctx: &Context, prototype: &AttrList, id: u64) -> Result<AttrList, irattr::Error> {
    Ok(prototype
        .edit(ctx)
        .add(Place::Function, Attr::string("jit-id", id.to_string()))
        .add(Place::Param(0), Attr::NON_NULL)
        .add(Place::Param(0), Attr::dereferenceable(8 * (id + 1))?)
        .finish())
}

/// Compiles `count` functions, and returns the most bytes that the heap held meanwhile.
fn serve(count: u64) -> Result<usize, irattr::Error> {
    let ctx = Context::new();
    let prototype = ctx.parse_list(r#"fn { nounwind "target-cpu"="x86-64" }"#)?;

    let mut cache = VecDeque::with_capacity(CACHED_FUNCTIONS);
    let mut peak = 0;
    for id in 0..count {
        if cache.len() == CACHED_FUNCTIONS {
            cache.pop_front();
        }
        cache.push_back(compile(&ctx, &prototype, id)?);

        let heap = ALLOCATOR.stats();
        peak = peak.max(heap.bytes_allocated.wrapping_sub(heap.bytes_deallocated));
    }
    assert_eq!(prototype.get(Place::Function).string("target-cpu"), Some("x86-64"));
    Ok(peak)
}

fn main() -> Result<(), Box<dyn Error>> {
    let count = std::env::args().nth(1).map_or(Ok(10_000_000), |count| count.parse())?;
    let peak = serve(count)?;
    let megabytes = peak as f64 / 1e6;
    println!(
        "{count} functions, of which the last {CACHED_FUNCTIONS} were kept: {megabytes:.1} MB at most"
    );
    assert!(peak < MOST_BYTES, "the heap should not grow with the number of functions");
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_heap_stops_growing() {
        let [early, late] = [25_000, 60_000].map(|count| super::serve(count).unwrap());
        assert!(late < early + early / 10, "{early} bytes grew to {late}");
        assert!(late < super::MOST_BYTES, "{late} bytes");
    }
}
