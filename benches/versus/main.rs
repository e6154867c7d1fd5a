//! The same work on irattr, on LLVM 22 and on simpler stores. `docs/performance.md` has the method.

mod flat;
mod locked;
mod report;
mod rows;
mod store;
#[path = "../support/mod.rs"]
mod support;
mod two_sided;
#[path = "../workload/mod.rs"]
mod workload;

use std::error::Error;

use irattr::Context;

use crate::flat::{Internment, PlainVec};
use crate::locked::Locked2012;
use crate::report::Best;
use crate::rows::{ROWS, Row, measure};
use crate::support::peer::{self, Peer, Sample};
use crate::workload::Workload;

const USAGE: &str = "usage: versus [--tsv] [--rounds N] [--runs N] [--publish] [ROW...]";

/// After these, LLVM goes on only with the routes that may yet prove fastest, and the simpler
/// stores stop.
const FULL_ROUNDS: u32 = 2;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = pico_args::Arguments::from_env();
    // Cargo passes this one.
    args.contains("--bench");
    let (tsv, publish) = (args.contains("--tsv"), args.contains("--publish"));
    let rounds: u32 = args.opt_value_from_str("--rounds")?.unwrap_or(10);
    let runs: usize = args.opt_value_from_str("--runs")?.unwrap_or(if publish { 3 } else { 1 });
    let wanted = args.finish();
    if let Some(unknown) = wanted.iter().find(|name| !ROWS.iter().any(|row| *name == row.name)) {
        return Err(format!("there is no row {}; {USAGE}", unknown.display()).into());
    }

    let workload = Workload::load();
    let program = peer::build("versus", "asmparser core", &[]);
    let mut llvm = program.map(|mut program| Peer::start(program.arg(workload::FILE)));
    if publish && (tsv || !wanted.is_empty() || llvm.is_none()) {
        return Err("--publish needs llvm-22-dev, and goes with neither --tsv nor rows".into());
    }
    if llvm.is_none() {
        eprintln!("LLVM is left out, since llvm-22-dev is not installed.");
    }
    let is_wanted = |row: &&Row| wanted.is_empty() || wanted.iter().any(|name| name == row.name);
    let run = |_| {
        let start = |row: &'static Row| Best::new(row, llvm_routes(row.name));
        let mut results: Vec<_> = ROWS.iter().filter(is_wanted).map(start).collect();
        for round in 0..rounds {
            for best in &mut results {
                if round >= FULL_ROUNDS {
                    best.drop_slow_routes();
                }
                take_turns(best, &workload, llvm.as_mut(), !tsv && round < FULL_ROUNDS);
            }
        }
        results
    };
    let results = report::medians((0..runs).map(run).collect());

    print!("{}", if tsv { report::tsv(&results) } else { report::table(&results) });
    if publish {
        report::publish(&results)?;
    }
    Ok(())
}

/// The ways in which LLVM's API can do the work of `row`. `llvm.cpp` describes them.
fn llvm_routes(row: &str) -> &'static [&'static str] {
    match row.split('_').next() {
        _ if row == "threads_build" => &["array"],
        Some("build") => &["array", "builder"],
        Some("edit" | "threads") => &["array", "builder", "method"],
        _ => &["array"],
    }
}

/// Runs one row once on each contender, all of which must arrive at the same results.
fn take_turns(best: &mut Best, workload: &Workload, llvm: Option<&mut Peer>, others: bool) {
    let row = best.row.name;
    let two_sided = two_sided::measure(row, workload);
    let ours = two_sided.unwrap_or_else(|| measure::<Context>(row, workload));
    let keep = |least: &mut Option<f64>, name: &str, sample: Sample| {
        assert_eq!(sample.checksum, ours.checksum, "{name} did other work on `{row}`");
        *least = Some(least.map_or(sample.cost, |least| least.min(sample.cost)));
    };
    keep(&mut best.irattr, "irattr", ours);
    if let Some(llvm) = llvm {
        for (route, least) in &mut best.llvm_routes {
            keep(least, "LLVM", llvm.ask(&format!("{row} {route}")));
        }
    }
    if others && two_sided.is_none() {
        keep(&mut best.internment, "ArcIntern", measure::<Internment>(row, workload));
        keep(&mut best.plain_vec, "Vec", measure::<PlainVec>(row, workload));
        if row.starts_with("threads") || row == "clone" {
            keep(&mut best.locked_2012, "2012", measure::<Locked2012>(row, workload));
        }
    }
}
