//! Reading a whole module, against LLVM 22. `docs/performance.md` has the method and the figures.
//!
//! `cargo bench --bench modules [-- FILE...]` reads Rust's `std`, or the `.ll` and `.bc` files named.

#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::time::Instant;

use irattr::Context;
use irattr::module::{Module, Reader, Site};
use support::peer::{self, Peer, Sample};
use support::{inputs, keep_to_one_core, median};

const ROUNDS: usize = 9;

fn read(bytes: &[u8], signatures: bool) -> Sample {
    let start = Instant::now();
    let ctx = Context::new();
    let modules = Reader::new().signatures(signatures).read(&ctx, bytes).unwrap();
    let count_in = |site: &Site| site.attrs().iter().map(|(_, set)| set.len()).sum::<usize>();
    // LLVM puts its own attributes on an intrinsic, in place of those in the file.
    let sites = modules
        .iter()
        .flat_map(Module::functions)
        .flat_map(|function| function.sites().skip(usize::from(function.is_intrinsic())));
    let checksum = sites.map(count_in).sum::<usize>() as u64;
    Sample { cost: start.elapsed().as_secs_f64(), checksum }
}

fn print_row(peer: &mut Peer, path: &Path) {
    let bytes = std::fs::read(path).unwrap();
    // The sides take turns, so that whatever else the machine does falls on both.
    let rounds = [(); ROUNDS]
        .map(|()| [peer.ask(path.to_str().unwrap()), read(&bytes, false), read(&bytes, true)]);
    let [theirs, ours, signed] = rounds[0].map(|sample| sample.checksum);
    assert_eq!([ours, signed], [theirs; 2], "the sides found different attributes");

    let time = |side: usize| 1e3 * median(rounds.iter().map(|round| round[side].cost));
    let ratio = |side: usize| median(rounds.iter().map(|it| it[0].cost / it[side].cost));
    println!(
        "| {}, {:.1} MB | {ours} | {:.1} ms | {:.1} ms | **{:.1}** | {:.1} ms | {:.1} |",
        path.file_name().unwrap().display(),
        bytes.len() as f64 / 1e6,
        time(0),
        time(1),
        ratio(1),
        time(2),
        ratio(2),
    );
}

fn main() {
    keep_to_one_core();
    let Some(mut program) = peer::build("modules", "asmparser bitreader", &[]) else {
        return eprintln!("skipped: it needs {}", peer::WHAT_IS_NEEDED);
    };
    let mut peer = Peer::start(&mut program);
    let arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let mut paths = Vec::from_iter(arguments.map(PathBuf::from));
    let scratch = tempfile::tempdir().unwrap();
    if paths.is_empty() {
        let bitcode = inputs::rust_library("std", scratch.path());
        paths.extend([inputs::as_text(&bitcode), bitcode]);
    }
    println!("| Input | Attributes | LLVM 22 | irattr | Ratio | With signatures | Ratio |");
    println!("|---|---:|---:|---:|---:|---:|---:|");
    paths.iter().for_each(|path| print_row(&mut peer, path));
}
