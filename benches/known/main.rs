//! Looking up the attributes of known functions, against LLVM 22. `docs/performance.md` has the
//! method and the figures.
//!
//! `cargo bench --bench known --features target-intrinsics [-- FILE]` takes the declarations of
//! Rust's `std`, or those of the module named.

#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use irattr::known::{Intrinsics, Library};
use irattr::module::Reader;
use irattr::rules::Signature;
use irattr::{AttrList, Context, Release};
use support::peer::{self, Peer, Sample};
use support::{inputs, keep_to_one_core, median};

const ROUNDS: usize = 15;
const LOOKUPS_IN_A_ROUND: usize = 50_000;

struct Declaration<'m> {
    name: String,
    signature: &'m Signature,
}

fn print_row(
    peer: &mut Peer,
    row: &str,
    declarations: &[&Declaration<'_>],
    lookup: impl Fn(&Declaration<'_>) -> Option<AttrList>,
) {
    if declarations.is_empty() {
        return;
    }
    // They stay alive, as in a module. LLVM never frees its own.
    let lists = Vec::from_iter(declarations.iter().filter_map(|it| lookup(it)));
    let count: usize = lists.iter().flat_map(AttrList::iter).map(|(_, set)| set.len()).sum();
    let passes = LOOKUPS_IN_A_ROUND.div_ceil(declarations.len());
    let names = Vec::from_iter(declarations.iter().map(|it| &*it.name)).join(" ");

    // The sides take turns, so that whatever else the machine does falls on both.
    let rounds = [(); ROUNDS].map(|()| {
        let Sample { cost: theirs, checksum } = peer.ask(&format!("{row} {passes} {names}"));
        assert_eq!(checksum, count as u64, "the sides found different attributes");
        let start = Instant::now();
        for _ in 0..passes {
            declarations.iter().for_each(|it| drop(black_box(lookup(black_box(it)))));
        }
        [theirs, start.elapsed().as_secs_f64()]
    });
    let lookups = (passes * declarations.len()) as f64;
    let [theirs, ours] =
        [0, 1].map(|side| median(rounds.iter().map(|it| it[side])) / lookups * 1e9);
    let ratio = median(rounds.iter().map(|[theirs, ours]| theirs / ours));
    println!("| {row} | {} | {theirs:.0} ns | {ours:.0} ns | **{ratio:.1}** |", declarations.len());
}

fn main() {
    keep_to_one_core();
    let Some(mut program) = peer::build("known", "irreader transformutils", &[]) else {
        return eprintln!("skipped: it needs {}", peer::WHAT_IS_NEEDED);
    };
    let scratch = tempfile::tempdir().unwrap();
    let named = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let path = named.map_or_else(|| inputs::rust_library("std", scratch.path()), PathBuf::from);
    let mut peer = Peer::start(program.arg(&path));

    let module =
        Reader::new().read(&Context::new(), std::fs::read(path).unwrap()).unwrap().remove(0);
    let declared = module.functions().iter().filter(|function| !function.is_definition());
    let declarations = Vec::from_iter(declared.map(|function| Declaration {
        name: String::from_utf8(function.symbol().into_owned()).unwrap(),
        signature: function.site().signature().unwrap(),
    }));

    let (ctx, bare) = (Context::new(), AttrList::new());
    let intrinsics = Intrinsics::of(Release::LLVM_22).unwrap();
    let library = Library::of(Release::LLVM_22, module.triple().unwrap_or_default()).unwrap();
    let of_intrinsic = |it: &Declaration<'_>| intrinsics.attrs(&ctx, &it.name, Some(it.signature));
    let of_library = |it: &Declaration<'_>| library.attrs(&ctx, &it.name, it.signature, &bare);
    let (of_llvm, rest): (Vec<_>, Vec<_>) =
        declarations.iter().partition(|it| of_intrinsic(it).is_some());
    let (known, others): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|it| of_library(it).is_some());

    println!("| Lookup | Names | LLVM 22 | irattr | Ratio |");
    println!("|---|---:|---:|---:|---:|");
    print_row(&mut peer, "intrinsic", &of_llvm, of_intrinsic);
    print_row(&mut peer, "library", &known, of_library);
    print_row(&mut peer, "neither", &others, of_library);
}
