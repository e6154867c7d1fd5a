//! Running LLVM's programs, by Debian's names for them.

use std::io::Write;
use std::process::{Command, Stdio};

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
