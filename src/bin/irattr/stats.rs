//! `irattr stats`

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use irattr::module::{Module, Reader};
use irattr::{AttrList, AttrSet, Context};
use serde::Serialize;

use crate::args::StatsArgs;
use crate::input::{Input, read_all};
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

/// What is kept of one file.
struct Tally {
    functions: usize,
    calls: usize,
    variables: usize,
    uses: HashMap<AttrList, usize>,
}

fn tally(input: &Input) -> Tally {
    let functions = input.modules.iter().flat_map(Module::functions);
    let variables = input.modules.iter().flat_map(Module::globals);
    let mut uses = HashMap::new();
    for list in input.modules.iter().flat_map(Module::lists) {
        *uses.entry(list.clone()).or_default() += 1;
    }
    Tally {
        functions: functions.clone().count(),
        calls: functions.map(|function| function.calls().len()).sum(),
        variables: variables.filter(|variable| !variable.attrs().is_empty()).count(),
        uses,
    }
}

pub(crate) fn run(args: &StatsArgs, reader: &Reader, output: &mut Output) -> io::Result<()> {
    let tallies = read_all(&args.input.files, reader, output, |input, _| tally(&input));
    let ctx = Context::new();
    let uses = tallies.iter().flat_map(|tally| &tally.uses);
    let uses: Vec<_> = uses.map(|(list, count)| (ctx.import(list), *count)).collect();

    let total = |field: fn(&Tally) -> usize| tallies.iter().map(field).sum();
    let stats = ctx.stats();
    let report = Report {
        files: tallies.len(),
        functions: total(|tally| tally.functions),
        calls: total(|tally| tally.calls),
        sites: total(|tally| tally.functions + tally.calls + tally.variables),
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

fn commonest(uses: &[(AttrList, usize)], top: usize) -> Vec<Count> {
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
