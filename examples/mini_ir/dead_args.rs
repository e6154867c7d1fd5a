//! Removes the parameters that a function never uses, on several threads.

use std::collections::HashMap;
use std::thread;

use irattr::{AttrList, Context};

use crate::ir::{Function, Module, Value};

/// For each function that has a dead parameter, the indices of its live ones.
type Survivors = HashMap<String, Vec<u32>>;

pub(crate) fn remove_dead_args(module: &mut Module, threads: usize) {
    // Removing an argument may leave the caller's own parameter unused.
    loop {
        let survivors: Survivors = module.functions.iter().filter_map(survivors).collect();
        if survivors.is_empty() {
            return;
        }
        let (ctx, survivors) = (&module.ctx, &survivors);
        let share = module.functions.len().div_ceil(threads);
        thread::scope(|scope| {
            for chunk in module.functions.chunks_mut(share) {
                scope.spawn(move || chunk.iter_mut().for_each(|f| rewrite(ctx, f, survivors)));
            }
        });
    }
}

fn survivors(function: &Function) -> Option<(String, Vec<u32>)> {
    let is_used = |param| function.calls.iter().any(|call| call.args.contains(param));
    let live = (0..).zip(&function.params).filter(|(_, param)| is_used(param));
    let live: Vec<u32> = live.map(|(index, _)| index).collect();
    (!function.is_extern && live.len() < function.params.len())
        .then(|| (function.name.clone(), live))
}

fn rewrite(ctx: &Context, function: &mut Function, survivors: &Survivors) {
    let keep = |name: &str, values: &mut Vec<Value>, attrs: &mut AttrList| {
        if let Some(live) = survivors.get(name) {
            *values = live.iter().filter_map(|&old| values.get(old as usize).cloned()).collect();
            attrs.permute_params(ctx, live.iter().copied());
        }
    };
    keep(&function.name, &mut function.params, &mut function.attrs);
    for call in &mut function.calls {
        keep(&call.callee, &mut call.args, &mut call.attrs);
    }
}
