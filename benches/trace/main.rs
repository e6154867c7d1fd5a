//! What LLVM's `-O2` asks of attribute lists, replayed on irattr and on LLVM 22.
//! `docs/performance.md` has the method and the figures.
//!
//! `cargo bench --bench trace [-- [--rounds N] FILE...]` records `samples/words.cpp` and Rust's
//! `core`, or the `.ll` and `.bc` files named.

mod recording;
mod replay;
#[path = "../support/mod.rs"]
mod support;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::recording::Recording;
use crate::replay::{QUESTIONS, Replay};
use crate::support::peer::{self, Peer};
use crate::support::{inputs, keep_to_one_core};

/// Tells the linker to divert each symbol that the peer records.
fn linker_flags() -> Vec<String> {
    let rests = include_str!("llvm.cpp").split("\nRECORDED(\"").skip(1);
    let symbols = rests.filter_map(|rest| Some(rest.split_once('"')?.0));
    symbols.map(|symbol| format!("-Wl,--wrap={symbol}")).collect()
}

/// A question's calls, and the nanoseconds that all of them take.
#[derive(Clone, Copy, Default)]
struct Row {
    calls: usize,
    irattr: f64,
    llvm: f64,
}

impl Row {
    fn print(self, question: &str, call: &str, all_calls: usize) {
        let Row { calls, irattr, llvm } = self;
        let share = 100.0 * calls as f64 / all_calls as f64;
        let (ours, theirs, ratio) = (irattr / calls as f64, llvm / calls as f64, llvm / irattr);
        println!(
            "| {question} | {call} | {share:.1}% | {ours:.2} | {theirs:.2} | **{ratio:.2}** |"
        );
    }
}

fn compare(program: &Command, module: &Path, trace: &Path, rounds: u32) -> std::io::Result<()> {
    let mut llvm = Peer::start(Command::new(program.get_program()).args([module, trace]));
    llvm.ask("ready");
    let text = std::fs::read_to_string(trace)?;
    let recording = Recording::read(&text);
    let start = |(question, call)| Some((question, call, Replay::new(question, &recording)?));
    let mut replays = Vec::from_iter(QUESTIONS.into_iter().filter_map(start));

    let mut rows = vec![Row::default(); replays.len()];
    for _ in 0..rounds {
        // The sides take turns, so that whatever else the machine does falls on both.
        for ((question, _, replay), row) in replays.iter_mut().zip(&mut rows) {
            let (theirs, ours) = (llvm.ask(question), replay.round());
            assert_eq!(ours.checksum, theirs.checksum, "the answers to `{question}` differ");
            *row = Row { calls: replay.calls.len(), irattr: ours.cost, llvm: theirs.cost };
        }
    }
    let total = rows.iter().fold(Row::default(), |total, row| Row {
        calls: total.calls + row.calls,
        irattr: total.irattr + row.irattr,
        llvm: total.llvm + row.llvm,
    });

    let pipeline = llvm.ask("pipeline").cost;
    println!(
        "{}: {} calls, which take LLVM {:.1} ms, or {:.1}% of the {:.1} s of `-O2`.\n",
        module.file_name().unwrap_or_default().display(),
        total.calls,
        total.llvm / 1e6,
        100.0 * total.llvm / pipeline,
        pipeline / 1e9,
    );
    println!(
        "| Question | Asked as | Calls | irattr | LLVM 22 | Ratio |\n|---|---|---:|---:|---:|---:|"
    );
    for ((question, call, _), row) in replays.iter().zip(rows) {
        row.print(&format!("`{question}`"), call, total.calls);
    }
    total.print("Total", "", total.calls);
    println!();
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = pico_args::Arguments::from_env();
    // Cargo passes this one.
    args.contains("--bench");
    let rounds: u32 = args.opt_value_from_str("--rounds")?.unwrap_or(40);
    let mut modules = Vec::from_iter(args.finish().into_iter().map(PathBuf::from));

    let Some(program) = peer::build("trace", "passes irreader", &linker_flags()) else {
        eprintln!("skipped: it needs {}", peer::WHAT_IS_NEEDED);
        return Ok(());
    };
    let scratch = tempfile::tempdir()?;
    if modules.is_empty() {
        modules.push(inputs::unoptimised_cpp(scratch.path()));
        modules.push(inputs::rust_library("core", scratch.path()));
    }
    keep_to_one_core();
    for module in modules {
        compare(&program, &module, &scratch.path().join("trace"), rounds)?;
    }
    Ok(())
}
