//! `irattr stats`

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use irattr::module::{Module, Reader};
use irattr::{AttrList, AttrSet, Context};
use serde::Serialize;

use crate::args::StatsArgs;
use crate::batches::Batches;
use crate::input::Input;
use crate::output::Output;
use crate::rows::name_of;

const BAR_WIDTH: usize = 40;

#[derive(Serialize)]
struct Report {
    files: usize,
    functions: usize,
    calls: usize,
    /// Functions and calls, and the variables that have attributes.
    sites: usize,
    lists: usize,
    sets: usize,
    bytes: usize,
    commonest: Vec<Count>,
}

#[derive(Serialize)]
struct Count {
    attribute: String,
    count: usize,
}

/// What is kept of the files.
#[derive(Default)]
struct Tally {
    files: usize,
    functions: usize,
    calls: usize,
    variables: usize,
    /// The lists of all files, in one context.
    uses: HashMap<AttrList, usize>,
}

impl Tally {
    fn add(&mut self, ctx: &Context, input: &Input) {
        let functions = input.modules().flat_map(Module::functions);
        let variables = input.modules().flat_map(Module::globals);
        self.files += 1;
        self.functions += functions.clone().count();
        self.calls += functions.map(|function| function.calls().len()).sum::<usize>();
        self.variables += variables.filter(|variable| !variable.attrs().is_empty()).count();

        // Counted in their own context first, where comparing is cheap and one import serves all.
        let mut uses = HashMap::<&AttrList, usize>::new();
        input
            .modules()
            .flat_map(Module::lists)
            .for_each(|list| *uses.entry(list).or_default() += 1);
        for (list, count) in uses {
            *self.uses.entry(ctx.import(list)).or_default() += count;
        }
    }
}

pub(crate) fn run(args: &StatsArgs, reader: Reader, output: &mut Output) -> io::Result<()> {
    let (ctx, mut tally) = (Context::new(), Tally::default());
    Batches::new(&args.input.files, &reader.signatures(false)).for_each(output, |input, _| {
        tally.add(&ctx, &input);
        Ok(())
    })?;

    let Tally { files, functions, calls, variables, uses } = tally;
    let stats = ctx.stats();
    let report = Report {
        files,
        functions,
        calls,
        sites: functions + calls + variables,
        lists: stats.lists(),
        sets: stats.sets(),
        bytes: stats.bytes(),
        commonest: commonest(&uses, args.top),
    };
    match (output.is_json, report.files) {
        (true, _) => output.json(report),
        (false, 0) => Ok(()),
        (false, _) => write_text(&mut output.stdout, &report),
    }
}

fn commonest(uses: &HashMap<AttrList, usize>, top: usize) -> Vec<Count> {
    let mut sets = HashMap::<&AttrSet, usize>::new();
    for (list, count) in uses {
        list.iter().for_each(|(_, set)| *sets.entry(set).or_default() += count);
    }
    let mut names = BTreeMap::<String, usize>::new();
    for (set, count) in sets {
        set.iter().for_each(|attr| *names.entry(name_of(&attr)).or_default() += count);
    }
    let mut counts: Vec<_> =
        names.into_iter().map(|(attribute, count)| Count { attribute, count }).collect();
    counts.sort_by_key(|item| Reverse(item.count));
    counts.truncate(top);
    counts
}

fn write_text(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let Report { files, functions, calls, sites, lists, sets, bytes, commonest } = report;
    writeln!(out, "files          {files:>10}")?;
    writeln!(out, "sites          {sites:>10}")?;
    writeln!(out, "  functions    {functions:>10}")?;
    writeln!(out, "  calls        {calls:>10}")?;
    writeln!(out, "distinct lists {lists:>10}")?;
    writeln!(out, "distinct sets  {sets:>10}")?;
    writeln!(out, "bytes held     {bytes:>10}")?;
    let Some(most) = commonest.first().map(|item| item.count) else { return Ok(()) };
    // One very long key must not push every bar off the screen.
    let width = commonest
        .iter()
        .map(|item| item.attribute.chars().count())
        .max()
        .unwrap_or(0)
        .min(BAR_WIDTH);
    let digits = most.to_string().len();
    writeln!(out)?;
    for Count { attribute, count } in commonest {
        let bar = "█".repeat((count * BAR_WIDTH).div_ceil(most));
        writeln!(out, "{attribute:width$}  {count:>digits$} {bar}")?;
    }
    Ok(())
}
