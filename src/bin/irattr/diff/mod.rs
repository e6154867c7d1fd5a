//! `irattr diff`

mod changes;
mod compare;
mod directories;
mod pairing;
mod report;
mod side;
mod summary;
mod text;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use irattr::module::Reader;
use serde::Serialize;

use crate::args::DiffArgs;
use crate::batches::Batches;
use crate::filter::UnseenWords;
use crate::input::Input;
use crate::names::Naming;
use crate::output::{Output, Status};
use compare::Comparison;
use report::{Report, Totals};
use side::Side;

/// Two files to compare, and the path that both have in their directories.
type FilePair = ([PathBuf; 2], Option<String>);

pub(crate) fn run(args: &DiffArgs, reader: Reader, output: &mut Output) -> io::Result<()> {
    let mut report = Report::default();
    let pairs = file_pairs(args, &mut report, output);
    let paths = Vec::from_iter(pairs.iter().flat_map(|(paths, _)| paths.clone()));
    let reader = reader.signatures(args.calls);
    let batches = match paths.len() {
        ..=2 => Batches::all_at_once(&paths, &reader),
        _ => Batches::new(&paths, &reader),
    };

    let naming = Naming { demangle: args.demangle };
    let mut unseen = UnseenWords::among(args.attribute.iter().chain(&args.ignore));
    let (mut files, mut waiting) = (pairs.iter().map(|(_, file)| file.as_deref()), None);
    let (mut has_compared, mut has_picked) = (false, false);
    batches.for_each_unreported(output, |mut input, output| {
        input.report_with_members(output);
        input.source = Vec::new();
        let Some(before) = waiting.take() else {
            waiting = Some(input);
            return Ok(());
        };
        let (inputs, file) = ([&before, &input], files.next().flatten());
        if inputs.iter().all(|input| !input.units.is_empty()) {
            let sides = inputs.map(|input| Side::of(input, &args.function, naming));
            inputs.into_iter().flat_map(Input::modules).for_each(|module| unseen.look_in(module));
            has_picked |= sides.iter().any(|side| !side.order.is_empty());
            has_compared = true;
            Comparison::new(args).run(&sides, file, &mut report);
        }
        Ok(())
    })?;
    if has_compared {
        // Silence would say that nothing changed.
        if !args.function.is_empty() && !has_picked {
            output.warn("`--function` matches nothing in either file");
        }
        unseen.warnings().for_each(|warning| output.warn(warning));
    }
    if !report.is_empty() {
        output.raise(Status::Found);
    }
    write(&report, args, output)
}

/// Also notes in `report` the files that have no partner.
fn file_pairs(args: &DiffArgs, report: &mut Report, output: &mut Output) -> Vec<FilePair> {
    let roots @ [before, after] = [&args.before, &args.after];
    if !(before.is_dir() && after.is_dir()) {
        // As in `diff` itself, a file is compared with its namesake in a directory.
        let paths =
            [[before, after], [after, before]].map(|[own, other]| match other.file_name() {
                Some(name) if own.is_dir() => own.join(name),
                _ => own.clone(),
            });
        return vec![(paths, None)];
    }
    let [old, new] = roots.map(|root| directories::files_in(root, output));
    if old.is_empty() && new.is_empty() {
        output.refuse("neither directory has a file to compare");
    }
    let text = |path: &PathBuf| path.to_string_lossy().into_owned();
    report.files_only_before = Some(old.difference(&new).map(text).collect());
    report.files_only_after = Some(new.difference(&old).map(text).collect());
    let shared = old.intersection(&new);
    shared.map(|path| (roots.map(|root| root.join(path)), Some(text(path)))).collect()
}

fn write(report: &Report, args: &DiffArgs, output: &mut Output) -> io::Result<()> {
    #[derive(Serialize)]
    struct Rest<'r> {
        #[serde(flatten)]
        report: &'r Report,
        totals: BTreeMap<&'r str, Totals>,
    }
    match (output.is_json, args.summary) {
        (false, false) => return text::write(report, output),
        (false, true) => return summary::write(report, args.attribute.is_empty(), output),
        (true, false) => {
            output.begin_json_array("functions")?;
            report.functions.iter().try_for_each(|function| output.json_item(function))?;
        }
        (true, true) => {
            output.begin_json_array("summary")?;
            summary::distinct(report).iter().try_for_each(|change| output.json_item(change))?;
        }
    }
    output.json(Rest { report, totals: report.totals() })
}
