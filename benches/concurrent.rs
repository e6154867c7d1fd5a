//! Many threads on one store: throughput, the global lock's share of the time, growth with size, and
//! the pauses that growth causes.
//!
//! `concurrent [--edits N] [threads] [growth] [pauses]`
//!
//! Timing the lock slows it, so the shares come from a second build, which this one starts.

mod workload;

use std::error::Error;
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use irattr::{Attr, AttrBuilder, AttrList, AttrSet, Context, Kind, Place};

use crate::workload::{Workload, build, heap_in_use};

/// Every how many edits a thread makes its result a second way, and compares the pointers.
const CHECK_EVERY: usize = 64;
const EDITS: usize = 2_000_000;
const THREADS: [usize; 4] = [1, 2, 8, 32];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mix {
    /// Of 16 results, 15 exist and one dies at once.
    Hits,
    /// Of 16 results, one exists and 15 die at once.
    Churn,
    /// All threads edit one list, and the result dies whenever none of them holds it.
    HotList,
    /// Every result is a list that has not been seen for a long time, and dies at once.
    Unseen,
}

/// A context with every site's list, and each of those with `cold` added.
struct Store {
    ctx: Context,
    lists: Vec<AttrList>,
    cold: Vec<AttrList>,
    sizes: Vec<AttrSet>,
}

impl Store {
    fn new(workload: &Workload) -> Store {
        let (ctx, mut builder) = (Context::new(), AttrBuilder::new());
        let lists: Vec<_> = workload.sites().map(|site| build(&ctx, &mut builder, site)).collect();
        let cold = lists.iter().map(|list| with(&ctx, list, Attr::COLD)).collect();
        let sizes = (0..1000).map(|n| ctx.intern(&sized(n))).collect();
        Store { ctx, lists, cold, sizes }
    }

    fn edit(&self, mix: Mix, steps: std::ops::Range<usize>) {
        for step in steps {
            let site = if mix == Mix::HotList { 0 } else { step % self.lists.len() };
            let list = &self.lists[site];
            if mix == Mix::Unseen {
                let set =
                    &self.sizes[step.wrapping_add(step / self.lists.len()) % self.sizes.len()];
                list.clone().set(&self.ctx, Place::Param(4), set);
                continue;
            }
            if mix != Mix::HotList && step.is_multiple_of(16) == (mix == Mix::Churn) {
                let result = with(&self.ctx, list, Attr::COLD);
                assert!(AttrList::ptr_eq(&result, &self.cold[site]), "two pointers for one value");
                continue;
            }
            let result = with(&self.ctx, list, Attr::NAKED);
            assert!(result.has(Place::Function, Kind::NAKED));
            if step % CHECK_EVERY < 2 {
                let again = AttrList::from_sets(&self.ctx, result.iter());
                assert!(AttrList::ptr_eq(&result, &again), "two pointers for one value");
            }
        }
    }
}

/// A different set for each `n`.
fn sized(n: usize) -> AttrBuilder {
    AttrBuilder::from([Attr::dereferenceable(n as u64 + 1).unwrap()])
}

fn with(ctx: &Context, list: &AttrList, attr: Attr) -> AttrList {
    let mut copy = list.clone();
    copy.add(ctx, Place::Function, attr);
    copy
}

#[cfg(irattr_lock_timing)]
use irattr::global_lock_time;

#[cfg(not(irattr_lock_timing))]
fn global_lock_time() -> Duration {
    Duration::ZERO
}

#[derive(Clone, Copy)]
struct Case {
    mix: Mix,
    shared: bool,
    threads: usize,
}

struct Run {
    elapsed: Duration,
    lock_held: Duration,
}

impl Case {
    fn all() -> impl Iterator<Item = Case> {
        let mixes = [Mix::Hits, Mix::Churn, Mix::HotList, Mix::Unseen].into_iter();
        let setups = mixes.flat_map(|mix| [(mix, true), (mix, false)]);
        setups.flat_map(|(mix, shared)| THREADS.map(|threads| Case { mix, shared, threads }))
    }

    /// The fastest of three runs that share `edits` among the threads.
    fn run(self, workload: &Workload, edits: usize) -> Run {
        let contexts = if self.shared { 1 } else { self.threads };
        let stores: Vec<_> = (0..contexts).map(|_| Store::new(workload)).collect();
        let live = || stores.iter().map(|store| store.ctx.stats().lists()).sum::<usize>();
        let live_before = live();
        let runs = (0..3).map(|_| self.run_once(&stores, edits / self.threads));
        let fastest = runs.min_by_key(|run| run.elapsed).unwrap();
        assert_eq!(live(), live_before, "lists were leaked or lost");
        fastest
    }

    fn run_once(self, stores: &[Store], each: usize) -> Run {
        let ready = Barrier::new(self.threads);
        let work = |n: usize| {
            ready.wait();
            let start = Instant::now();
            stores[n % stores.len()].edit(self.mix, n * each..(n + 1) * each);
            [start, Instant::now()]
        };
        let before = global_lock_time();
        let times: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.threads).map(|n| scope.spawn(move || work(n))).collect();
            threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
        });
        let after = global_lock_time();
        Run {
            elapsed: *times.iter().max().unwrap() - *times.iter().min().unwrap(),
            lock_held: after - before,
        }
    }
}

/// The share of each case's time for which the lock is held, from the build that times the lock.
fn lock_cells(edits: usize) -> Result<Vec<String>, Box<dyn Error>> {
    let output = Command::new(env!("CARGO"))
        .args(["bench", "-q", "--bench", "concurrent", "--", "--edits", &edits.to_string()])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .env("CARGO_ENCODED_RUSTFLAGS", "--cfg=irattr_lock_timing")
        .env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/lock-timing"))
        .stderr(Stdio::inherit())
        .output()?;
    assert!(output.status.success(), "the build that times the lock failed");
    Ok(String::from_utf8(output.stdout)?.lines().map(String::from).collect())
}

/// `copies` of the workload that share no list and no set.
fn multiplied(workload: &Workload, copies: usize) -> Workload {
    let mut all = Workload { lists: Vec::new(), sites: Vec::new() };
    for copy in 0..copies {
        let mark = Attr::dereferenceable_or_null(copy as u64 + 1).unwrap();
        all.sites.extend(workload.sites.iter().map(|list| all.lists.len() + list));
        all.lists.extend(workload.lists.iter().cloned().map(|mut site| {
            site.iter_mut().for_each(|(_, attrs)| attrs.push(mark.clone()));
            site
        }));
    }
    all
}

fn print_growth(workload: &Workload) {
    let sites = workload.sites.len();
    let per_site = |start: Instant| start.elapsed().as_nanos() as f64 / sites as f64;
    let (mut building, mut editing, mut bytes, mut distinct) = (f64::MAX, f64::MAX, 0.0, 0);
    for _ in 0..10 {
        let mut lists = Vec::with_capacity(sites);
        let (heap, start) = (heap_in_use(), Instant::now());
        let (ctx, mut builder) = (Context::new(), AttrBuilder::new());
        lists.extend(workload.sites().map(|site| build(&ctx, &mut builder, site)));
        building = building.min(per_site(start));
        (bytes, distinct) = ((heap_in_use() - heap) / sites as f64, ctx.stats().lists());

        let start = Instant::now();
        lists.iter_mut().for_each(|list| list.add(&ctx, Place::Function, Attr::COLD));
        editing = editing.min(per_site(start));
    }
    println!("| {sites} | {distinct} | {building:.0} | {editing:.0} | {bytes:.1} |");
}

/// The longest that one `step` took while `work` ran on another thread.
fn worst_wait<T: Send>(work: impl FnOnce() -> T + Send, mut step: impl FnMut(usize)) -> Duration {
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let worker = scope.spawn(|| (work(), done.store(true, Relaxed)));
        let times = (0..).take_while(|_| !done.load(Relaxed)).map(|n| {
            let start = Instant::now();
            step(n);
            start.elapsed()
        });
        let worst = times.max().unwrap_or_default();
        drop(worker.join());
        worst
    })
}

/// A different list for each `n` under nine million.
fn numbered_list(ctx: &Context, sets: &[AttrSet], n: usize) -> AttrList {
    let digits = [n % sets.len(), n / sets.len() % sets.len()];
    AttrList::from_sets(
        ctx,
        [Place::Return, Place::Param(0)].into_iter().zip(digits.map(|n| &sets[n])),
    )
}

/// Each is the least of three runs, since noise only adds. The sizes are those at [`EDITS`].
fn print_pauses(edits: usize) {
    let scaled = |size: u64| (size * edits as u64 / EDITS as u64) as usize;
    let (lists, sets) = (scaled(4_000_000), scaled(8_500_000));
    let print = |work: &str, bystander: &str, run: &dyn Fn() -> Duration| {
        let least = (0..3).map(|_| run()).min().unwrap();
        println!("| {work} | {bystander} | {:.1} |", least.as_secs_f64() * 1e3);
    };
    let making_lists = |work: &(dyn Fn() + Sync)| {
        let own = Context::new();
        let sets: Vec<_> = (0..3000).map(|n| own.intern(&sized(n))).collect();
        worst_wait(work, |n| drop(numbered_list(&own, &sets, n)))
    };

    println!("| One thread | The bystander | Worst wait, ms |\n|---|---|---:|");
    print("Only allocates: the machine's noise", "Makes lists", &|| {
        making_lists(&|| drop(black_box((0..sets).map(|n| Box::new([n; 11])).collect::<Vec<_>>())))
    });
    print(
        &format!("Makes {lists} lists and drops them"),
        "Makes lists in another context",
        &|| {
            making_lists(&|| {
                let ctx = Context::new();
                let sets: Vec<_> = (0..3000).map(|n| ctx.intern(&sized(n))).collect();
                drop((0..lists).map(|n| numbered_list(&ctx, &sets, n)).collect::<Vec<_>>());
            })
        },
    );
    print(
        &format!("Interns {sets} sets and drops them"),
        "Interns sets in the same context",
        &|| {
            let ctx = Context::new();
            let intern = |n| ctx.intern(&sized(n));
            worst_wait(
                || drop(Vec::from_iter((0..sets).map(intern))),
                |n| drop(intern(n % 100_000)),
            )
        },
    );
}

fn print_threads(workload: &Workload, edits: usize) -> Result<(), Box<dyn Error>> {
    let cases: Vec<_> = Case::all().zip(lock_cells(edits)?).collect();
    println!("| Mix | Context | 1 thread | 2 | 8 | 32 |\n|---|---|---:|---:|---:|---:|");
    for row in cases.chunks(THREADS.len()) {
        let Case { mix, shared, .. } = row[0].0;
        print!("| {mix:?} | {} |", if shared { "shared" } else { "one each" });
        for (case, lock_share) in row {
            let rate = edits as f64 / case.run(workload, edits).elapsed.as_secs_f64() / 1e6;
            print!(" {rate:.1}, {lock_share} |");
        }
        println!();
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = pico_args::Arguments::from_env();
    // Cargo passes this one.
    args.contains("--bench");
    let edits = args.opt_value_from_str("--edits")?.unwrap_or(EDITS);
    let named = args.finish();
    let parts = ["threads", "growth", "pauses"];
    if let Some(unknown) = named.iter().find(|name| !parts.iter().any(|part| name == part)) {
        return Err(
            format!("there is no part {}: expected one of {parts:?}", unknown.display()).into()
        );
    }
    let [threads, growth, pauses] =
        parts.map(|part| named.is_empty() || named.iter().any(|name| name == part));

    let workload = Workload::load();
    if cfg!(irattr_lock_timing) {
        for run in Case::all().map(|case| case.run(&workload, edits)) {
            println!("{:.0}%", 100.0 * run.lock_held.div_duration_f64(run.elapsed));
        }
        return Ok(());
    }
    if threads {
        print_threads(&workload, edits)?;
        println!();
    }
    if growth {
        println!("| Sites | Lists | Build, ns a site | Edit, ns a site | Bytes a site |");
        println!("|---:|---:|---:|---:|---:|");
        [1, 10].into_iter().for_each(|copies| print_growth(&multiplied(&workload, copies)));
        println!();
    }
    if pauses {
        print_pauses(edits);
    }
    Ok(())
}
