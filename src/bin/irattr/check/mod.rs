//! `irattr check`

mod across;
mod gate;
mod report;
mod verify;

use std::io;

use irattr::Release;
use irattr::module::Reader;
use irattr::rules::Rules;
use serde::Serialize;

use crate::args::CheckArgs;
use crate::batches::Batches;
use crate::input::Unit;
use crate::output::Output;
use across::Linked;
use gate::Gate;
use report::Reporter;

#[derive(Serialize)]
struct Summary {
    /// Functions and calls whose types could not be worked out, or that `--abi` or `--inline` could not
    /// judge.
    unchecked: usize,
}

pub(crate) fn run(args: &CheckArgs, reader: Reader, output: &mut Output) -> io::Result<()> {
    let mut batches = Batches::new(&args.input.files, &reader);
    let mut linked = (args.abi || args.inline).then(|| Linked::of(&mut batches, output));

    let mut gate = Gate::of(args);
    let mut unchecked = 0;
    output.begin_json_array("faults")?;
    batches.for_each_unreported(output, |mut input, output| {
        match &mut gate {
            Some(gate) => gate.admit(&mut input, output)?,
            None => input.report_with_members(output),
        }
        let unchecked_before = unchecked;
        for unit in &input.units {
            let mut reporter = Reporter::new(unit, &input.source, output);
            let rules = rules_for(args, unit);
            unchecked += verify::verify(rules, &mut reporter)?;
            if let Some(gate) = &mut gate {
                gate.judge(rules, &mut reporter)?;
            }
            if let Some(linked) = &mut linked {
                linked.check(args, &mut reporter)?;
            }
        }
        if let count @ 1.. = unchecked - unchecked_before {
            output.warn(format_args!(
                "{}: {count} functions and calls are not checked: they need a type or instruction that {} lacks",
                input.units[0].name.file, Release::newest()
            ));
        }
        Ok(())
    })?;
    gate.into_iter().for_each(|gate| gate.finish(output));
    unchecked += linked.map_or(0, |linked| linked.finish(output));
    if output.is_json { output.json(Summary { unchecked }) } else { Ok(()) }
}

/// Those that were asked for, or else those of the writer. The oldest known serve for older ones.
fn rules_for(args: &CheckArgs, unit: &Unit) -> Rules {
    let of_writer = || {
        let from_writer = unit.module.writer()?.major()..;
        from_writer.map_while(|major| Release::new(major).ok()).find_map(|it| Rules::of(it).ok())
    };
    args.llvm.or_else(of_writer).unwrap_or(Rules::ANY)
}
