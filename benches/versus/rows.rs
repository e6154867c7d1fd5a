//! The work of each row. `llvm.cpp` does the same, function for function.

use std::collections::HashSet;
use std::hint::black_box;
use std::sync::Barrier;
use std::time::Instant;

use irattr::Place::{Function, Param, Return};
use irattr::{Align, Attr, Kind, Place};

use crate::store::Store;
use crate::support::peer::Sample;
use crate::workload::{Workload, heap_in_use};

pub(crate) struct Row {
    pub(crate) name: &'static str,
    pub(crate) work: &'static str,
}

const fn row(name: &'static str, work: &'static str) -> Row {
    Row { name, work }
}

pub(crate) const ROWS: &[Row] = &[
    row("build_fresh", "A site's sets and list, in a new context"),
    row("build_warm", "The same, already present"),
    row("edit_hit", "Add or remove a flag; the result exists"),
    row("edit_kept", "The same; results are kept, some are new"),
    row("edit_churn", "The same; each result dies at once"),
    row("edit_batch", "Three edits at different places"),
    row("edit_payload", "Set `align`, `dereferenceable` or a string"),
    row("edit_in_place", "Edit each site's only handle; old lists die"),
    row("edit_fresh", "Set a size that no other site has"),
    row("has_fn", "Ask for a function's flag"),
    row("has_param", "Ask for a parameter's flag"),
    row("param_align", "Ask for its `align`"),
    row("param_deref", "Ask for its `dereferenceable`"),
    row("has_string", "Ask for a string key, present and absent"),
    row("call_query", "Ask a call together with its callee"),
    row("intersect", "Merge the lists of two calls"),
    row("print_first", "A set's text, the first time"),
    row("print_again", "The same, again"),
    row("threads_shared", "`edit_hit` on two threads, one context"),
    row("threads_own", "The same, a context each"),
    row("threads_churn", "`edit_churn` on two threads, a context each"),
    row("threads_build", "Two threads make new lists in one context"),
    row("memory", "Heap after `build_fresh`"),
    row("clone", "Copy and drop a handle"),
];

/// How often a row is repeated in one turn. The first time warms the processor's caches.
const REPEATS: usize = 8;
/// The same for a row that builds a store for each repeat, or makes many passes in each.
const SLOW_REPEATS: usize = 3;
/// Passes over the sites by each of two threads, so that starting them counts for little. Even.
pub(crate) const THREAD_PASSES: usize = 8;

/// More bytes than any `dereferenceable` of the workload has.
pub(crate) const FIRST_NEW_SIZE: u64 = 1 << 24;

/// Site `n` has flag `n % 6` added, or removed if it has it.
const FLAGS: [(Place, Kind); 6] = [
    (Function, Kind::NO_UNWIND),
    (Param(0), Kind::NO_UNDEF),
    (Function, Kind::COLD),
    (Param(0), Kind::NON_NULL),
    (Return, Kind::NO_UNDEF),
    (Param(1), Kind::NO_ALIAS),
];

// Never inlined, so that profilers can tell timed work from the rest.
#[inline(never)]
pub(crate) fn timed(operations: usize, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64 / operations as f64
}

pub(crate) fn best(mut cost: impl FnMut() -> f64) -> f64 {
    (0..REPEATS).map(|_| cost()).fold(f64::INFINITY, f64::min)
}

fn best_of_few(mut cost: impl FnMut() -> f64) -> f64 {
    (0..SLOW_REPEATS).map(|_| cost()).fold(f64::INFINITY, f64::min)
}

fn digest(sum: u64, text: &str) -> u64 {
    text.bytes().fold(sum, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
}

pub(crate) fn checksum<S: Store>(lists: &[S::List]) -> u64 {
    lists.iter().fold(0, |sum, list| {
        S::places(list).into_iter().fold(digest(sum, "\n"), |sum, place| {
            let sum = sum.wrapping_add(place.to_llvm_index().unwrap().into());
            S::print(S::set(list, place), |text| digest(sum, text))
        })
    })
}

/// A new store with the list of every site.
pub(crate) struct Built<S: Store> {
    pub(crate) store: S,
    pub(crate) lists: Vec<S::List>,
    /// Whether each site has its one of [`FLAGS`].
    flagged: Vec<bool>,
}

fn build_into<S: Store>(store: &S, workload: &Workload, lists: &mut Vec<S::List>) {
    let mut scratch = S::Scratch::default();
    lists.extend(workload.sites().map(|site| store.build(&mut scratch, site)));
}

impl<S: Store> Built<S> {
    pub(crate) fn new(workload: &Workload) -> Built<S> {
        let (store, mut lists) = (S::default(), Vec::new());
        build_into(&store, workload, &mut lists);
        let flags = lists.iter().zip(FLAGS.iter().cycle());
        let flagged = flags.map(|(list, &(place, kind))| S::has(list, place, kind)).collect();
        Built { store, lists, flagged }
    }

    /// Even passes change each site's flag, and odd ones change it back.
    fn toggle(&self, lists: &mut [S::List], pass: usize) {
        for (n, list) in lists.iter_mut().enumerate() {
            let (place, kind) = FLAGS[n % FLAGS.len()];
            if self.flagged[n] == pass.is_multiple_of(2) {
                self.store.remove(list, place, kind);
            } else {
                self.store.add(list, place, kind.try_into().unwrap());
            }
        }
    }

    /// Adds a flag that no site has to a copy, and counts the copies that then have it.
    fn churn(&self) -> u64 {
        let edited = self.lists.iter().filter(|&list| {
            let mut copy = list.clone();
            self.store.add(&mut copy, Function, Attr::NAKED);
            S::has(&copy, Function, Kind::NAKED)
        });
        edited.count() as u64
    }

    fn batch(&self, lists: &mut [S::List]) {
        for list in lists {
            let attrs = [(Function, Attr::COLD), (Return, Attr::IN_REG), (Param(0), Attr::NO_FREE)];
            self.store.add_three(list, attrs);
        }
    }

    fn set_payloads(&self, lists: &mut [S::List]) {
        for (n, list) in lists.iter_mut().enumerate() {
            let bytes = 8 << (n / 3 % 4);
            let (place, attr) = match n % 3 {
                0 => (Param(0), Attr::align(Align::from_bytes(bytes).unwrap())),
                1 => (Param(0), Attr::dereferenceable(bytes).unwrap()),
                _ => (Function, Attr::string("frame-pointer", "all")),
            };
            self.store.add(list, place, attr);
        }
    }

    /// Gives each site a size of its own, so that every edit makes a new set and a new list.
    fn set_new_sizes(&self, lists: &mut [S::List]) {
        for (bytes, list) in (FIRST_NEW_SIZE..).zip(lists) {
            self.store.add(list, Param(0), Attr::dereferenceable(bytes).unwrap());
        }
    }

    /// Times `edit` on a copy of every handle, when all its results already exist.
    fn edit_again(&self, edit: impl Fn(&Self, &mut [S::List])) -> Sample {
        let mut results = self.lists.clone();
        edit(self, &mut results);
        let mut lists = Vec::new();
        let cost = best(|| {
            lists = self.lists.clone();
            timed(lists.len(), || edit(self, &mut lists))
        });
        Sample { cost, checksum: checksum::<S>(&lists) }
    }

    /// `ask` puts `questions` to a list and sums the answers.
    fn query(&self, questions: usize, ask: impl Fn(&S::List) -> u64) -> Sample {
        let mut checksum = 0;
        let mut pass = || checksum = black_box(black_box(&self.lists).iter().map(&ask).sum());
        let cost = best(|| timed(questions * self.lists.len(), &mut pass));
        Sample { cost, checksum }
    }

    fn query_params(&self, ask: impl Fn(&S::List, Place) -> u64) -> Sample {
        self.query(3, |list| (0..3).map(|n| ask(list, Param(n))).sum())
    }

    fn print(&self, sets: &[(usize, Place)]) -> Sample {
        let mut checksum = 0;
        let sets: Vec<_> = sets.iter().map(|&(n, place)| S::set(&self.lists[n], place)).collect();
        let print = |set: &S::Set<'_>| S::print(*set, |text| black_box(text).len());
        let cost = timed(sets.len(), || checksum = sets.iter().map(print).sum::<usize>() as u64);
        Sample { cost, checksum }
    }
}

/// The site and place at which each distinct set first stands.
fn distinct_sets(workload: &Workload) -> Vec<(usize, Place)> {
    let mut seen = HashSet::new();
    let sites = workload.sites().enumerate();
    let slots = sites.flat_map(|(n, site)| site.iter().map(move |slot| (n, slot)));
    slots.filter(|(_, (_, attrs))| seen.insert(attrs)).map(|(n, (place, _))| (n, *place)).collect()
}

pub(crate) fn best_sample(mut sample: impl FnMut() -> Sample) -> Sample {
    (0..SLOW_REPEATS).map(|_| sample()).min_by(|a, b| a.cost.total_cmp(&b.cost)).unwrap()
}

fn on_two_threads<T: Send>(
    states: &mut [T; 2],
    sites: usize,
    pass: impl Fn(&mut T, usize) + Sync,
) -> f64 {
    best_of_few(|| once_on_two_threads(states, sites, &pass))
}

/// The time from the first thread's start to the last one's end, over all their operations.
pub(crate) fn once_on_two_threads<T: Send>(
    states: &mut [T; 2],
    sites: usize,
    pass: impl Fn(&mut T, usize) + Sync,
) -> f64 {
    let ready = Barrier::new(2);
    let run = |state: &mut T| {
        ready.wait();
        let start = Instant::now();
        (0..THREAD_PASSES).for_each(|n| pass(state, n));
        (start, Instant::now())
    };
    let [a, b] = std::thread::scope(|scope| {
        let threads = states.each_mut().map(|state| scope.spawn(|| run(state)));
        threads.map(|thread| thread.join().unwrap())
    });
    (a.1.max(b.1) - a.0.min(b.0)).as_nanos() as f64 / (2 * THREAD_PASSES * sites) as f64
}

fn toggle_on_two_threads<S: Store>(built: [&Built<S>; 2]) -> Sample {
    let mut states = built.map(|built| (built, built.lists.clone()));
    states.iter_mut().for_each(|(built, lists)| built.toggle(lists, 0));
    let _results = states.clone();
    let sites = built[0].lists.len();
    let cost = on_two_threads(&mut states, sites, |(built, lists), n| built.toggle(lists, n + 1));
    Sample { cost, checksum: checksum::<S>(&states[0].1).wrapping_add(checksum::<S>(&states[1].1)) }
}

/// The cost is nanoseconds for one operation, or bytes for `memory`.
pub(crate) fn measure<S: Store>(row: &str, workload: &Workload) -> Sample {
    let built = || Built::<S>::new(workload);
    let sites = workload.sites.len();
    let mut lists = Vec::with_capacity(sites);
    let cost = match row {
        "build_fresh" => best(|| {
            lists.clear();
            let store = S::default();
            timed(sites, || build_into(&store, workload, &mut lists))
        }),
        "build_warm" => {
            let warm = built();
            best(|| {
                lists.clear();
                timed(sites, || build_into(&warm.store, workload, &mut lists))
            })
        }
        "edit_kept" => best_of_few(|| {
            lists.clear();
            let fresh = built();
            lists.extend_from_slice(&fresh.lists);
            timed(sites, || fresh.toggle(&mut lists, 0))
        }),
        "edit_in_place" => best_of_few(|| {
            lists.clear();
            let mut fresh = built();
            lists.append(&mut fresh.lists);
            timed(sites, || fresh.toggle(&mut lists, 0))
        }),
        "edit_fresh" => best_of_few(|| {
            lists.clear();
            let fresh = built();
            lists.extend_from_slice(&fresh.lists);
            timed(sites, || fresh.set_new_sizes(&mut lists))
        }),
        "memory" => {
            let before = heap_in_use();
            build_into(&S::default(), workload, &mut lists);
            heap_in_use() - before
        }
        "edit_hit" => return built().edit_again(|built, lists| built.toggle(lists, 0)),
        "edit_batch" => return built().edit_again(Built::batch),
        "edit_payload" => return built().edit_again(Built::set_payloads),
        "edit_churn" => {
            return best_sample(|| {
                let (fresh, mut checksum) = (built(), 0);
                Sample { cost: timed(sites, || checksum = fresh.churn()), checksum }
            });
        }
        "has_fn" => return built().query(1, |list| S::has(list, Function, Kind::NO_UNWIND).into()),
        "has_param" => {
            return built().query_params(|list, place| S::has(list, place, Kind::NON_NULL).into());
        }
        "param_align" => {
            return built()
                .query_params(|list, place| S::alignment(list, place).map_or(0, Align::bytes));
        }
        "param_deref" => {
            return built()
                .query_params(|list, place| S::dereferenceable(list, place).unwrap_or(0));
        }
        "has_string" => {
            let has = |list: &S::List, key| u64::from(S::has_string(list, key));
            return built().query(2, |list| has(list, "target-cpu") + 2 * has(list, "no-builtins"));
        }
        "clone" => {
            return built().query(1, |list| {
                black_box(&list.clone());
                1
            });
        }
        "print_first" => {
            let sets = distinct_sets(workload);
            return best_sample(|| built().print(&sets));
        }
        "print_again" => {
            let (sets, printed) = (distinct_sets(workload), built());
            printed.print(&sets);
            return best_sample(|| printed.print(&sets));
        }
        "threads_shared" => return toggle_on_two_threads([&built(); 2]),
        "threads_own" => return toggle_on_two_threads([&built(), &built()]),
        "threads_churn" => {
            let own = [built(), built()];
            let mut states = own.each_ref().map(|built| (built, 0));
            let cost =
                on_two_threads(&mut states, sites, |(built, count), _| *count = built.churn());
            return Sample { cost, checksum: states[0].1 + states[1].1 };
        }
        _ => panic!("there is no row `{row}`"),
    };
    Sample { cost, checksum: checksum::<S>(&lists) }
}
