//! Running programs.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use super::files::path;

/// How a program that prints text ended.
#[derive(Debug, PartialEq)]
pub(crate) struct Outcome {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// A program in the project's directory, with every stream piped.
pub(crate) fn program(name: &str, args: &[&str]) -> Command {
    let mut command = Command::new(name);
    command.args(args).current_dir(path(""));
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut child =
        command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // It may write before it has read everything, or not read at all.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

pub(crate) fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Outcome {
    let output = feed(command, input.as_ref());
    Outcome {
        status: output.status.code().unwrap_or_else(|| panic!("{command:?}: {}", output.status)),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs a program that prints text, and must succeed.
#[track_caller]
pub(crate) fn tool(name: &str, args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let outcome = finish(&mut program(name, args), input);
    assert_eq!(outcome.status, 0, "{name} {args:?}: {}", outcome.stderr);
    outcome
}

/// Runs a line of words, without a shell. Returns standard output, or standard error if it fails.
pub(crate) fn try_run(line: &str, input: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
    let words = Vec::from_iter(line.split_whitespace());
    let output = feed(&mut program(words[0], &words[1..]), input.as_ref());
    let message = || String::from_utf8_lossy(&output.stderr).into_owned();
    output.status.success().then_some(output.stdout).ok_or_else(message)
}

#[track_caller]
pub(crate) fn run(line: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
    try_run(line, input).unwrap_or_else(|message| panic!("`{line}` failed: {message}"))
}

/// The path of one of the standard library's crates, which carry their bitcode.
pub(crate) fn std_rlib(name: &str) -> String {
    let directory = tool("rustc", &["--print", "target-libdir"], "").stdout;
    let files = std::fs::read_dir(directory.trim()).unwrap();
    let mut paths = files.map(|file| file.unwrap().path().display().to_string());
    paths.find(|path| path.contains(&format!("lib{name}-")) && path.ends_with(".rlib")).unwrap()
}
