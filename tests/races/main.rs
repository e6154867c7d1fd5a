//! The store's races, on real threads. `--cfg irattr_short_hash` makes nearly all hashes collide.

extern crate irattr;

mod scenarios;

use std::sync::Barrier;
use std::thread;

const DEATHS_BEFORE_KEEPING: u32 = 64;

fn explore(runs: usize, race: fn()) {
    (0..runs / 10).for_each(|_| race());
}

/// Only the library's own tests can count the lists that are kept.
fn lists_with_kept(_: &irattr::Context) -> Option<usize> {
    None
}
