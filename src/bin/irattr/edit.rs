//! `irattr edit`

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use irattr::module::{Edit, Edited, Reader};
use serde::Serialize;

use crate::args::EditArgs;
use crate::changes::{Addition, Removal};
use crate::container::is_container;
use crate::input::contents;
use crate::losses::Losses;
use crate::output::{InputName, Output, Position, Problem};
use crate::replace::replace;

#[derive(Default, Serialize)]
struct Report {
    changed: bool,
    losses: Losses,
    warnings: Vec<Problem>,
}

pub(crate) fn run(args: &EditArgs, reader: Reader, output: &mut Output) -> io::Result<()> {
    let name = InputName::of(&args.file);
    let mut report = Report::default();
    let was_found = Vec::from_iter(args.remove.iter().map(|_| AtomicBool::new(false)));
    let text = contents(&args.file);
    let edited = match &text {
        Ok(bytes) if is_container(bytes) => Err(name.problem(
            "only text can be edited: take the bitcode out of this object or archive, and run `llvm-dis` on it",
        )),
        Ok(text) => edit(args, reader, &was_found).apply(text).map_err(|error| name.error(&error)),
        Err(error) => Err(name.problem(error)),
    };
    match edited {
        Err(problem) => output.fail(problem),
        Ok(edited) => {
            if write(args, &edited, output)? {
                report = sum_up(args, &name, &edited, output);
                let unused =
                    args.remove.iter().zip(&was_found).filter(|(_, found)| !found.load(Relaxed));
                for warning in unused.filter_map(|(removal, _)| removal.advice_if_unused()) {
                    output.warn(warning);
                }
            }
        }
    }
    if output.is_json { output.json(report) } else { Ok(()) }
}

fn edit<'a>(args: &'a EditArgs, reader: Reader, was_found: &'a [AtomicBool]) -> Edit<'a> {
    let mut edit = Edit::new().reader(reader).calls(args.calls);
    for pattern in &args.function {
        edit = edit.functions(pattern.to_string(), |function| {
            pattern.matches(function.name(), &function.symbol())
        });
    }
    for (Removal { place, what, .. }, was_found) in args.remove.iter().zip(was_found) {
        edit = edit.remove_if(*place, |attr| {
            was_found.fetch_or(what.matches(attr), Relaxed);
            what.matches(attr)
        });
    }
    for Addition { place, attrs } in &args.add {
        edit = edit.add(*place, attrs);
    }
    args.llvm.into_iter().fold(edit, Edit::for_release)
}

/// Returns whether the module is where it was asked to go.
fn write(args: &EditArgs, edited: &Edited<'_>, output: &mut Output) -> io::Result<bool> {
    let path = match args.destination() {
        None => return edited.write_to(&mut output.stdout).map(|()| true),
        // Its time of change is kept, so that a build system has nothing to redo.
        Some(_) if args.in_place && !edited.is_changed() => return Ok(true),
        Some(path) => path,
    };
    let written = replace(path, |file| edited.write_to(file));
    if let Err(error) = &written {
        output.fail(InputName::of(path).problem(format_args!("cannot write it: {error}")));
    }
    Ok(written.is_ok())
}

fn sum_up(args: &EditArgs, name: &InputName, edited: &Edited<'_>, output: &mut Output) -> Report {
    let mut report = Report { changed: edited.is_changed(), ..Report::default() };
    output.skip(name, edited.skipped());
    edited.losses().iter().for_each(|(loss, sites)| report.losses.count(loss, *sites));
    if let Some(release) = args.llvm {
        report.losses.warn(release, "place", output);
        output.warn(format_args!(
            "only attributes are respelled for {release}: instructions, types and intrinsics are not converted"
        ));
    }
    for warning in edited.warnings() {
        let position = Position { name: name.clone(), line: Some(warning.line()), column: None };
        output.warn(format_args!("{position}: {}", warning.message()));
        report.warnings.push(Problem { position, message: warning.message().to_owned() });
    }
    report
}
