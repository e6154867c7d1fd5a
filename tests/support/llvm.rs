//! Running LLVM's programs, by Debian's names for them.

use irattr::Release;

use super::process::{run, try_run};
use super::values::release;

/// Those that `IRATTR_RELEASES` lists; `scripts/all-releases.sh` gives it all of them.
pub(crate) fn releases_to_try() -> Vec<Release> {
    let majors = std::env::var("IRATTR_RELEASES").unwrap_or_else(|_| "14 19 22 23".to_owned());
    majors.split_whitespace().map(|major| release(major.parse().unwrap())).collect()
}

/// What a release is to do with a text module.
#[derive(Clone, Copy)]
pub(crate) enum Job {
    /// Verify it and write bitcode.
    Assemble,
    Optimise,
    /// Add the counters of profile-guided optimisation.
    Profile,
    /// Write assembly for this triple.
    Compile(&'static str),
}

pub(crate) fn try_job(job: Job, release: Release, module: &str) -> Result<Vec<u8>, String> {
    let major = release.major();
    // Release 23 is packaged without its tools, so its clang stands in for them.
    let clang = |triple, flags| format!("clang-{major} -cc1 -triple {triple} -x ir {flags} -o - -");
    let command = match (job, release >= Release::LLVM_23) {
        (Job::Assemble, false) => format!("llvm-as-{major}"),
        (Job::Assemble, true) => clang("x86_64", "-emit-llvm-bc -disable-llvm-passes"),
        (Job::Optimise, false) => format!("opt-{major} -O2 -S"),
        (Job::Optimise, true) => clang("x86_64", "-emit-llvm -O2"),
        (Job::Profile, _) => format!("opt-{major} -passes=pgo-instr-gen -S"),
        (Job::Compile(triple), false) => format!("llc-{major} -mtriple={triple}"),
        // As `llc` does by default. AIX has only position-independent code.
        (Job::Compile(triple), true) if triple.ends_with("aix") => clang(triple, "-S"),
        (Job::Compile(triple), true) => clang(triple, "-S -mrelocation-model static"),
    };
    try_run(&command, module)
}

/// The operands of each record of one block, as `llvm-bcanalyzer` shows them.
pub(crate) fn records(bitcode: &[u8], block: &str) -> Vec<Vec<u64>> {
    let dump = run("llvm-bcanalyzer-22 -dump", bitcode);
    let dump = String::from_utf8_lossy(&dump);
    let lines = dump.lines().map(str::trim);
    let inside = lines.skip_while(|line| !line.starts_with(&format!("<{block} "))).skip(1);
    let operands = |line: &str| {
        let values = line.trim_end_matches("/>").split(" op").skip(1);
        values.map(|op| op.split_once('=').unwrap().1.parse::<i64>().unwrap() as u64).collect()
    };
    inside.take_while(|line| !line.starts_with("</")).map(operands).collect()
}
