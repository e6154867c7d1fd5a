//! The attribute work of a linker: modules are read in parallel, each into its own context, and
//! imported into one.

use std::collections::{HashMap, HashSet};
use std::thread;

use irattr::module::Module;
use irattr::module::Reader;
use irattr::{AttrList, Context, Error};

const SOURCES: [&str; 3] = [
    "%T = type { i32 }
     declare void @draw(ptr byval(%T) align 4) nounwind",
    "%T = type { double, double }
     declare void @measure(ptr sret(%T), ptr byval([2 x %T])) nounwind",
    "%T = type { i8 }
     %T.0 = type { i16 }
     declare void @copy(ptr sret(%T), ptr byval(%T.0)) nounwind",
];

fn read_all(buffers: &[&[u8]], threads: usize) -> Result<Vec<Module>, Error> {
    let read_chunk = |chunk: &[&[u8]]| -> Vec<_> {
        chunk.iter().map(|buffer| Reader::new().read(&Context::new(), buffer)).collect()
    };
    let files: Result<Vec<_>, _> = thread::scope(|scope| {
        let chunks = buffers.chunks(buffers.len().div_ceil(threads).max(1));
        let workers: Vec<_> = chunks.map(|chunk| scope.spawn(|| read_chunk(chunk))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    Ok(files?.into_iter().flatten().collect())
}

/// Takes `name`, or else the first of `name.0`, `name.1` and so on that is free.
fn claim(taken: &mut HashSet<Vec<u8>>, name: &[u8]) -> Vec<u8> {
    let numbered = (0..).map(|n: u32| [name, format!(".{n}").as_bytes()].concat());
    let mut candidates = [name.to_vec()].into_iter().chain(numbered);
    candidates.find(|candidate| taken.insert(candidate.clone())).unwrap()
}

/// Returns every function's name, and its list in `ctx`.
fn link(
    ctx: &Context,
    buffers: &[&[u8]],
    threads: usize,
) -> Result<Vec<(String, AttrList)>, Error> {
    let (mut linked, mut taken) = (Vec::new(), HashSet::new());
    // In input order, so that the names do not depend on which thread finished first. A module's
    // lists are all that keeps its context, which is freed at the end of its turn.
    for module in read_all(buffers, threads)? {
        let mut names = HashMap::new();
        let mut rename = |name: &[u8]| {
            Some(names.entry(name.to_vec()).or_insert_with(|| claim(&mut taken, name)).clone())
        };
        for function in module.functions() {
            let list = ctx.import_with(function.attrs(), |ty| ty.rename_structs(&mut rename));
            linked.push((function.name().to_owned(), list));
        }
    }
    Ok(linked)
}

fn main() -> Result<(), Error> {
    for (name, list) in link(&Context::new(), &SOURCES.map(str::as_bytes), 2)? {
        list.iter().for_each(|(place, set)| println!("{name}, {place}: {set}"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::alloc::System;

    use irattr::Place;
    use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

    use super::*;

    #[global_allocator]
    static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

    #[test]
    fn types_that_clash_are_renamed() {
        let linked = link(&Context::new(), &SOURCES.map(str::as_bytes), 2).unwrap();
        let params = linked.iter().flat_map(|(_, list)| list.iter().skip(1));
        assert_eq!(
            Vec::from_iter(params.map(|(_, set)| set.as_str())),
            ["byval(%T) align 4", "sret(%T.0)", "byval([2 x %T.0])", "sret(%T.1)", "byval(%T.0.0)"]
        );
    }

    #[test]
    fn the_result_does_not_depend_on_the_thread_count() {
        let buffers = SOURCES.map(str::as_bytes).repeat(10);
        let with = |threads| link(&Context::new(), &buffers, threads).unwrap();
        assert_eq!(with(1).len(), 30);
        assert!([2, 7, 64].into_iter().all(|threads| with(threads) == with(1)));
    }

    #[test]
    fn the_contexts_of_the_modules_are_freed() {
        // Calls are not imported, so only a module's own context has this string.
        const NOTE_BYTES: isize = 1 << 20;
        let note = "x".repeat(NOTE_BYTES as usize);
        let source = format!(r#"define void @f() cold {{ call void @f() "{note}" ret void }}"#);
        let live = || {
            let stats = ALLOCATOR.stats();
            stats.bytes_allocated as isize - stats.bytes_deallocated as isize
        };

        let (before, ctx) = (live(), Context::new());
        let linked = link(&ctx, &[source.as_bytes(); 4], 2).unwrap();
        assert!(live() - before < NOTE_BYTES / 2);
        assert_eq!(linked[3].1.get(Place::Function).as_str(), "cold");
        assert_eq!(ctx.stats().lists(), 1);
    }
}
