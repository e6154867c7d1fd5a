//! `irattr edit`

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use irattr::Error;
use irattr::module::{Edit, Edited, Reader, Skipped};
use irattr::rules::Loss;
use serde::Serialize;

use crate::args::EditArgs;
use crate::batches::{divide, in_parallel, progress_bar};
use crate::changes::{Addition, Removal};
use crate::container::is_container;
use crate::input::contents;
use crate::interrupts;
use crate::losses::Losses;
use crate::output::{InputName, Output, Problem, counted};
use crate::replace::{Destination, buffered, replace};

#[derive(Default, Serialize)]
struct Report {
    changed: bool,
    /// Those that were not refused.
    files: Vec<EditedFile>,
    losses: Losses,
    /// What each file has lost besides attributes.
    warnings: Vec<Problem>,
    /// The sum of that.
    #[serde(skip)]
    dropped: BTreeMap<String, usize>,
}

#[derive(Serialize)]
struct EditedFile {
    #[serde(flatten)]
    name: InputName,
    changed: bool,
}

/// What is left to report of a file that has been written, without its text.
struct Outcome {
    file: EditedFile,
    losses: Vec<(Loss, usize)>,
    dropped: Vec<(String, usize)>,
    skipped: Vec<Skipped>,
}

pub(crate) fn run(args: &EditArgs, reader: Reader, output: &mut Output) -> io::Result<()> {
    let was_found = Vec::from_iter(args.remove.iter().map(|_| AtomicBool::new(false)));
    let edit = edit(args, reader, &was_found).map_err(io::Error::other)?;
    let files = if args.in_place { replaceable(&args.files, output) } else { args.files.clone() };
    let mut report = Report::default();
    let batches = divide(&files);
    let bar = progress_bar(batches.len(), files.len());
    for batch in batches {
        let held = (batch.len() > 1).then(interrupts::hold);
        let outcomes = in_parallel(batch.clone(), |at| edit_file(args, &edit, &files[at]));
        drop(held);
        bar.suspend(|| {
            for outcome in outcomes {
                match outcome {
                    Ok(outcome) => report.add(outcome, output),
                    Err(problem) => output.fail(problem),
                }
            }
        });
        bar.inc(batch.len() as u64);
    }
    drop(bar);

    if !report.files.is_empty() {
        if let Some(release) = args.llvm {
            report.losses.warn(release, "place", output);
            for (what, count) in &report.dropped {
                output.warn(format_args!("for {release}, {}", describe_dropped(what, *count)));
            }
        }
        let unused = args.remove.iter().zip(&was_found).filter(|(_, found)| !found.load(Relaxed));
        // The library removes a word about memory unseen, so only a lack of change shows it unused.
        let unused = unused.filter(|(removal, _)| removal.memory_word.is_none() || !report.changed);
        for warning in unused.filter_map(|(removal, _)| removal.advice_if_unused()) {
            output.warn(warning);
        }
    }
    if output.is_json { output.json(report) } else { Ok(()) }
}

fn edit<'a>(
    args: &'a EditArgs,
    reader: Reader,
    was_found: &'a [AtomicBool],
) -> Result<Edit<'a>, Error> {
    let mut edit =
        Edit::new().reader(reader).calls(args.calls).attributes_only(args.attributes_only);
    for pattern in &args.function {
        edit = edit.functions(pattern.to_string(), |function| {
            pattern.matches(function.name(), &function.symbol())
        });
    }
    for (Removal { place, what, memory_word }, was_found) in args.remove.iter().zip(was_found) {
        edit = edit.remove_if(*place, |attr| {
            was_found.fetch_or(what.matches(attr), Relaxed);
            what.matches(attr)
        });
        edit = memory_word.iter().try_fold(edit, |edit, word| edit.remove_memory_word(word))?;
    }
    for Addition { place, words } in &args.add {
        edit = edit.add_words(*place, words)?;
    }
    Ok(args.llvm.into_iter().fold(edit, Edit::for_release))
}

/// The regular files among `paths`. One that has several names there is edited once.
fn replaceable(paths: &[PathBuf], output: &mut Output) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let is_wanted = |path: &&PathBuf| {
        let cause = match Destination::of(path) {
            Ok(Destination::File(real)) => return seen.insert(real),
            Ok(_) => "only a regular file can be edited `--in-place`".to_owned(),
            Err(error) => error.to_string(),
        };
        output.fail(InputName::of(path).problem(cause));
        false
    };
    paths.iter().filter(is_wanted).cloned().collect()
}

fn edit_file(args: &EditArgs, edit: &Edit<'_>, path: &Path) -> Result<Outcome, Problem> {
    let name = InputName::of(path);
    let text = contents(path).map_err(|error| name.problem(error))?;
    if is_container(&text) {
        return Err(name.problem(
            "only text can be edited: take the bitcode out of this object or archive, and run `llvm-dis` on it",
        ));
    }
    let edited = edit.apply(&text).map_err(|error| name.error(&error))?;
    // A file that stays as it is keeps its time of change, so a build system has nothing to redo.
    if edited.is_changed() || !args.in_place {
        write(&edited, args.destination(path))?;
    }
    Ok(Outcome {
        file: EditedFile { name, changed: edited.is_changed() },
        losses: edited.losses().to_vec(),
        dropped: edited.dropped().to_vec(),
        skipped: edited.skipped().to_vec(),
    })
}

fn write(edited: &Edited<'_>, path: Option<&Path>) -> Result<(), Problem> {
    let written = match path {
        Some(path) => replace(path, |file| edited.write_to(file)),
        None => buffered(&mut io::stdout(), |out| edited.write_to(out)),
    };
    match written {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe || path.is_some() => {
            let name = InputName::of(path.unwrap_or(Path::new("<stdout>")));
            Err(name.problem(format_args!("cannot write it: {error}")))
        }
        _ => Ok(()),
    }
}

fn describe_dropped(what: &str, count: usize) -> String {
    format!("{what} is dropped in {}", counted(count, "place"))
}

impl Report {
    fn add(&mut self, Outcome { file, losses, dropped, skipped }: Outcome, output: &mut Output) {
        output.skip(&file.name, &skipped);
        losses.iter().for_each(|(loss, sites)| self.losses.count(loss, *sites));
        for (what, count) in dropped {
            self.warnings.push(file.name.problem(describe_dropped(&what, count)));
            *self.dropped.entry(what).or_default() += count;
        }
        self.changed |= file.changed;
        self.files.push(file);
    }
}
