//! Running LLVM's programs, by Debian's names for them.

use std::io::Write;
use std::process::{Command, Stdio};

use irattr::Release;

use crate::support::release;

/// Those that `IRATTR_RELEASES` lists; `scripts/all-releases.sh` gives it all of them.
pub(super) fn releases_to_try() -> Vec<Release> {
    let majors = std::env::var("IRATTR_RELEASES").unwrap_or_else(|_| "14 19 22 23".to_owned());
    majors.split_whitespace().map(|major| release(major.parse().unwrap())).collect()
}

/// What a release is to do with a text module.
#[derive(Clone, Copy)]
pub(super) enum Job {
    /// Verify it and write bitcode.
    Assemble,
    Optimise,
    /// Add the counters of profile-guided optimisation.
    Profile,
    /// Write assembly for this triple.
    Compile(&'static str),
}

pub(super) fn try_job(job: Job, release: Release, module: &str) -> Result<Vec<u8>, String> {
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
        (Job::Compile(triple), true) => clang(triple, "-S"),
    };
    try_run(&command, module)
}

/// Returns standard output, or standard error if the command fails.
pub(super) fn try_run(command: &str, input: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
    let mut words = command.split_whitespace();
    let mut child = Command::new(words.next().unwrap())
        .args(words)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run `{command}`: {error}"));
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let message = || String::from_utf8_lossy(&output.stderr).into_owned();
    output.status.success().then_some(output.stdout).ok_or_else(message)
}

#[track_caller]
pub(super) fn run(command: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
    try_run(command, input).unwrap_or_else(|message| panic!("`{command}` failed: {message}"))
}

/// The operands of each record of one block, as `llvm-bcanalyzer` shows them.
pub(super) fn records(bitcode: &[u8], block: &str) -> Vec<Vec<u64>> {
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
