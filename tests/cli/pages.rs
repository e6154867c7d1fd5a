//! Runs the commands on Markdown pages, and compares what they print with what the page shows. The
//! pages are the cases in `tests/cli/cases`, and those of the manual.
//!
//! ```text
//! cargo test --all-features --test cli pages                        # every page
//! PAGE=diff cargo test --all-features --test cli pages              # those with `diff` in their path
//! SNAPSHOTS=overwrite cargo test --all-features --test cli pages    # writes what they print now
//! ```
//!
//! A page runs from top to bottom in a directory of its own, which starts with copies of `samples`,
//! of `tests/data` as `data`, and of `tests/cli/objects` as `objects`.
//!
//! - A fenced block with a name after its language, such as `llvm old/a.ll`, is an input file.
//! - In a `console` block, each line that starts with `$ ` goes to `sh`, and its output follows it.
//!   After a `\`, the command goes on in the next line. `$?` is the status of the one before.
//! - In the output, `...` stands for any lines and `[..]` for any part of a line.
//! - A case shows standard error last, with `2>` before each line, and then any status but 0 as
//!   `? 1`. The manual shows what a terminal would.

use std::env;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use snapbox::IntoData;
use snapbox::filter::NormalizeToExpected;

use crate::support::{Outcome, Scratch, assert_up_to_date, finish, path, program};

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Case,
    Manual,
}

/// The state of a page's commands.
struct Shell {
    directory: Scratch,
    style: Style,
    last_status: i32,
}

impl Shell {
    fn new(style: Style) -> Shell {
        let directory = Scratch::new();
        directory.copy_from("samples", "samples");
        directory.copy_from("tests/data", "data");
        directory.copy_from("tests/cli/objects", "objects");
        Shell { directory, style, last_status: 0 }
    }

    /// What a command prints, as the page should show it.
    fn run(&mut self, command: &str) -> String {
        let built = Path::new(env!("CARGO_BIN_EXE_irattr")).parent().unwrap();
        let search = format!("{}:{}", built.display(), env::var("PATH").unwrap());
        let merge = if self.style == Style::Manual { "exec 2>&1;" } else { "" };
        let mut shell =
            program("sh", &["-c", &format!("{merge} (exit {}); {command}", self.last_status)]);
        let Outcome { status, stdout, stderr } =
            finish(shell.current_dir(self.directory.path("")).env("PATH", search), "");
        self.last_status = status;

        let mut shown = with_one_last_break(&stdout);
        stderr
            .lines()
            .for_each(|line| writeln!(shown, "{}", format!("2> {line}").trim_end()).unwrap());
        if self.style == Style::Case && status != 0 {
            writeln!(shown, "? {status}").unwrap();
        }
        shown
    }

    /// A `console` block, with the output that its commands have now.
    fn replay(&mut self, block: &str) -> String {
        let mut replayed = String::new();
        let mut lines = block.split_inclusive('\n').peekable();
        while let Some(first) = lines.next() {
            let mut command = first.to_owned();
            while command.ends_with("\\\n") {
                command += lines.next().unwrap();
            }
            let shown = String::from_iter(std::iter::from_fn(|| {
                lines.next_if(|line| !line.starts_with("$ "))
            }));
            let expected = with_one_last_break(&shown);
            let printed = self.run(command.strip_prefix("$ ").expect("a block opens with `$ `"));
            // This puts the page's wildcards in place of what they stand for.
            let printed = NormalizeToExpected::new()
                .redact()
                .normalize(printed.into_data(), &expected.as_str().into_data());
            let gap = &shown[expected.len()..];
            write!(replayed, "{command}{}{gap}", printed.render().unwrap()).unwrap();
        }
        replayed
    }
}

/// Empty lines at the end only set one command apart from the next.
fn with_one_last_break(text: &str) -> String {
    let text = text.trim_end_matches('\n');
    if text.is_empty() { String::new() } else { format!("{text}\n") }
}

fn check_page(page: &Path, style: Style) {
    let text = std::fs::read_to_string(page).unwrap();
    let (mut shell, mut replayed) = (Shell::new(style), String::new());
    let mut lines = text.split_inclusive('\n');
    while let Some(line) = lines.next() {
        replayed += line;
        let Some(info) = line.strip_prefix("```") else { continue };
        let mut block =
            String::from_iter(lines.by_ref().take_while(|line| line.trim_end() != "```"));
        match Vec::from_iter(info.split_whitespace())[..] {
            ["console"] => block = shell.replay(&block),
            [_, name] => shell.directory.write(name, &block),
            _ => assert!(!block.starts_with("$ "), "only `console` blocks are run:\n{block}"),
        }
        writeln!(replayed, "{block}```").unwrap();
    }
    assert_up_to_date(page, &replayed);
}

fn pages_in(directory: &str) -> Vec<PathBuf> {
    let files = path(directory).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = Vec::from_iter(files.filter(|file| file.extension().is_some_and(|it| it == "md")));
    assert!(!pages.is_empty(), "{directory} has no pages");
    pages
}

/// Each page has a thread, so one that fails stops no other.
fn check_pages(pages: &[PathBuf], style: Style) {
    let wanted = env::var("PAGE").unwrap_or_default();
    std::thread::scope(|scope| {
        for page in pages {
            if page.strip_prefix(path("")).unwrap().to_string_lossy().contains(&wanted) {
                scope.spawn(move || check_page(page, style));
            }
        }
    });
}

#[test]
fn the_cases_print_what_they_show() {
    check_pages(&pages_in("tests/cli/cases"), Style::Case);
}

#[test]
#[ignore = "needs LLVM and clang"]
fn the_cases_that_need_llvm_print_what_they_show() {
    check_pages(&pages_in("tests/cli/cases/llvm"), Style::Case);
}

#[test]
fn the_manual_prints_what_it_shows() {
    check_pages(&[pages_in("docs"), vec![path("README.md")]].concat(), Style::Manual);
}
