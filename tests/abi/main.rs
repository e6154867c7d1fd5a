//! `Program::check_abi`. How the command shows its findings is in `tests/cli/cases/abi.md`.
//!
//! `IRATTR_ABI_SWEEP=N cargo test --test abi -- --ignored --nocapture` tries N times as many random
//! types and signatures, on all targets and at all levels of optimization, and prints the figures.
//! `IRATTR_ABI_TARGETS="x86-64 mips"` limits the correct pairs to some targets.

#[path = "../support/mod.rs"]
mod support;

mod compilers;
mod linking;
mod llc;
mod pairs;
mod sources;

use irattr::Context;
use irattr::module::{Module, Reader};
use irattr::program::Program;

fn sweep() -> Option<usize> {
    Some(std::env::var("IRATTR_ABI_SWEEP").ok()?.parse().unwrap())
}

fn read(bytes: impl AsRef<[u8]>) -> Module {
    Reader::new().read(&Context::new(), bytes.as_ref()).unwrap().remove(0)
}

/// A finding, by the name of the callee.
#[derive(Debug, PartialEq)]
struct Found {
    callee: String,
    is_certain: bool,
    text: String,
}

/// The findings in each of the modules, as one program.
fn check(modules: &[Module]) -> Vec<Found> {
    let program = Program::from_iter(modules);
    let findings = modules.iter().flat_map(|module| program.check_abi(module).unwrap());
    Vec::from_iter(findings.map(|finding| Found {
        callee: finding.callee().name()[1..].to_owned(),
        is_certain: finding.is_certain(),
        text: format!("{}: {}", finding.place(), finding.message()),
    }))
}
