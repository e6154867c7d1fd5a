//! What the benchmarks against LLVM share.

#![allow(dead_code, reason = "each benchmark uses its own part")]

pub(crate) mod inputs;
pub(crate) mod peer;

/// The cores of a shared machine differ in speed from moment to moment, which would go into the
/// ratio. Call it before starting the peer, which on Linux inherits the core.
pub(crate) fn keep_to_one_core() {
    let core = core_affinity::get_core_ids().and_then(|mut cores| cores.pop());
    if !core.is_some_and(core_affinity::set_for_current) {
        eprintln!("warning: the sides may run on different cores, so the ratios will swing more");
    }
}

pub(crate) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
