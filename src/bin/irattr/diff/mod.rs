//! `irattr diff`

mod compare;
mod names;
mod pairing;
mod report;
mod side;

use std::io;

use irattr::module::Reader;

use crate::args::DiffArgs;
use crate::batches::Batches;
use crate::filter::UnseenWords;
use crate::input::Input;
use crate::output::{Output, Status};
use names::Naming;
use report::Report;
use side::Side;

pub(crate) fn run(args: &DiffArgs, reader: Reader, output: &mut Output) -> io::Result<()> {
    let (paths, reader) =
        ([args.before.clone(), args.after.clone()], reader.signatures(args.calls));
    let mut inputs = Vec::new();
    Batches::all_at_once(&paths, &reader).for_each(output, |input, _| {
        inputs.push(Input { source: Vec::new(), ..input });
        Ok(())
    })?;

    let mut report = Report::default();
    if let [before, after] = &inputs[..] {
        let naming = Naming { demangle: args.demangle };
        let sides = [before, after].map(|input| Side::of(input, &args.function, naming));
        // Silence would say that nothing changed.
        if !args.function.is_empty() && sides.iter().all(|side| side.order.is_empty()) {
            output.warn("`--function` matches nothing in either file");
        }
        let mut unseen = UnseenWords::among(args.attribute.iter().chain(&args.ignore));
        inputs.iter().flat_map(Input::modules).for_each(|module| unseen.look_in(module));
        unseen.warnings().for_each(|warning| output.warn(warning));
        report = compare::Comparison { args, naming }.files(&sides);
    }
    if !report.is_empty() {
        output.raise(Status::Found);
    }
    if output.is_json { output.json(report) } else { report.write_text(output) }
}
