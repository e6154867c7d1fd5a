//! The same work on irattr, on LLVM 22 and on simpler stores. `docs/performance.md` has the method.

mod flat;
mod llvm;
mod locked;
mod report;
mod rows;
mod store;
#[path = "../workload/mod.rs"]
mod workload;

use std::error::Error;
use std::path::PathBuf;

use irattr::Context;

use crate::flat::{Internment, PlainVec};
use crate::llvm::Llvm;
use crate::locked::Locked2012;
use crate::report::Best;
use crate::rows::{ROWS, Sample, measure};
use crate::workload::Workload;

const USAGE: &str = "usage: versus [--tsv] [--rounds N] [--chart FILE.svg] [ROW...]";

/// After these, LLVM goes on only with the routes that may yet prove fastest.
const ROUNDS_ON_EVERY_ROUTE: u32 = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = pico_args::Arguments::from_env();
    // Cargo passes this one.
    args.contains("--bench");
    let tsv = args.contains("--tsv");
    let rounds: u32 = args.opt_value_from_str("--rounds")?.unwrap_or(15);
    let chart: Option<PathBuf> = args.opt_value_from_str("--chart")?;
    let wanted = args.finish();
    if let Some(unknown) = wanted.iter().find(|name| !ROWS.iter().any(|row| name == row)) {
        return Err(format!("there is no row {}; {USAGE}", unknown.display()).into());
    }

    let workload = Workload::load();
    let mut llvm = Llvm::start();
    if llvm.is_none() {
        eprintln!("LLVM is left out, since llvm-22-dev is not installed.");
    }
    let rows =
        ROWS.into_iter().filter(|row| wanted.is_empty() || wanted.iter().any(|name| name == row));
    let mut results: Vec<_> = rows.map(|row| Best::new(row, llvm::routes(row))).collect();
    for round in 0..rounds {
        for best in &mut results {
            if round >= ROUNDS_ON_EVERY_ROUTE {
                best.drop_slow_routes();
            }
            take_turns(best, &workload, llvm.as_mut(), !tsv);
        }
    }

    if tsv {
        report::print_tsv(&results)
    } else {
        report::print_table(&results)
    }
    if let Some(path) = chart {
        std::fs::write(path, report::chart(&results))?;
    }
    Ok(())
}

/// Runs one row once on each contender, all of which must arrive at the same results.
fn take_turns(best: &mut Best, workload: &Workload, llvm: Option<&mut Llvm>, others: bool) {
    let row = best.row;
    let ours = measure::<Context>(row, workload);
    let keep = |least: &mut Option<f64>, name: &str, sample: Sample| {
        assert_eq!(sample.checksum, ours.checksum, "{name} did other work on `{row}`");
        *least = Some(least.map_or(sample.cost, |least| least.min(sample.cost)));
    };
    keep(&mut best.irattr, "irattr", ours);
    if let Some(llvm) = llvm {
        for (route, least) in &mut best.llvm_routes {
            keep(least, "LLVM", llvm.measure(row, route));
        }
    }
    if others {
        keep(&mut best.internment, "ArcIntern", measure::<Internment>(row, workload));
        keep(&mut best.plain_vec, "Vec", measure::<PlainVec>(row, workload));
        if row.starts_with("threads") || row == "clone" {
            keep(&mut best.locked_2012, "2012", measure::<Locked2012>(row, workload));
        }
    }
}
