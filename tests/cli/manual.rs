//! The `console` examples of the manual. A line of `...` stands for any lines.

use std::{env, fs};

use crate::run::{Scratch, finish, path, program};

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

/// Runs the commands that use `irattr`, beside a copy of the samples, and returns how many.
fn run_examples(page: &str) -> usize {
    let scratch = Scratch::with::<&str>(&[]);
    fs::create_dir(scratch.path("samples")).unwrap();
    for sample in path("samples").read_dir().unwrap().map(Result::unwrap) {
        fs::copy(sample.path(), scratch.path("samples").join(sample.file_name())).unwrap();
    }
    let directory = path(env!("CARGO_BIN_EXE_irattr")).parent().unwrap().to_owned();
    let search = format!("{}:{}", directory.display(), env::var("PATH").unwrap());

    let blocks = page.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples = blocks.flat_map(|block| block.split("\n$ ").skip(1));
    let examples = examples.map(|example| example.split_once('\n').unwrap_or((example, "")));
    let mut count = 0;
    for (line, shown) in
        examples.filter(|(line, _)| line.contains("irattr ") && !line.starts_with("cargo "))
    {
        let mut shell = program("sh", &["-c", &format!("exec 2>&1; {line}")]);
        let printed = finish(shell.current_dir(scratch.path("")).env("PATH", &search), "").stdout;
        let lines = |text| Vec::from_iter(str::trim_end(text).lines());
        assert!(matches(&lines(shown), &lines(&printed)), "$ {line}\n{printed}");
        count += 1;
    }
    count
}

#[test]
fn every_example_of_the_command_line_prints_what_it_shows() {
    let page = include_str!("../../docs/command-line.md");
    assert_eq!(run_examples(page), page.matches("\n$ ").count());
    assert!(!page.contains("```sh"), "only `console` blocks are run");
}

#[test]
fn every_example_of_the_readme_prints_what_it_shows() {
    let page = include_str!("../../README.md");
    assert!(run_examples(page) >= page.matches("$ irattr ").count());
}
