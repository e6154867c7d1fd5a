//! `irattr diff`

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use irattr::module::{Module, Reader};
use irattr::{Attr, AttrSet, Place};
use serde::Serialize;

use crate::args::DiffArgs;
use crate::input::{Input, read_all};
use crate::output::{Output, Status};
use crate::rows::{PlaceName, name_of};

#[derive(Serialize)]
struct Change {
    place: PlaceName,
    attribute: String,
    before: Option<String>,
    after: Option<String>,
}

#[derive(Serialize)]
struct Changed<'m> {
    function: &'m str,
    changes: Vec<Change>,
}

#[derive(Default, Serialize)]
struct Totals {
    gained: usize,
    lost: usize,
    changed: usize,
}

#[derive(Default, Serialize)]
struct Report<'m> {
    functions: Vec<Changed<'m>>,
    only_before: Vec<&'m str>,
    only_after: Vec<&'m str>,
    totals: BTreeMap<String, Totals>,
}

type Sets<'m> = BTreeMap<Place, &'m AttrSet>;

/// The functions of a file, and the variables that have attributes, by name.
#[derive(Default)]
struct Side<'m> {
    order: Vec<&'m str>,
    sets: HashMap<&'m str, Sets<'m>>,
    plain_variables: BTreeSet<&'m str>,
}

impl<'m> Side<'m> {
    fn of(input: &'m Input) -> Side<'m> {
        let mut side = Side::default();
        let functions = input.modules.iter().flat_map(Module::functions);
        // In an archive, many modules declare what one defines. The definition knows best.
        let mut defined = BTreeSet::new();
        for function in functions
            .filter(|function| !function.is_definition() || defined.insert(function.name()))
        {
            if function.is_definition() || !side.sets.contains_key(function.name()) {
                side.insert(function.name(), function.attrs().iter().collect());
            }
        }
        for variable in input.modules.iter().flat_map(Module::globals) {
            if variable.attrs().is_empty() {
                side.plain_variables.insert(variable.name());
            } else {
                side.insert(variable.name(), [(Place::Function, variable.attrs())].into());
            }
        }
        side
    }

    fn insert(&mut self, name: &'m str, sets: Sets<'m>) {
        if self.sets.insert(name, sets).is_none() {
            self.order.push(name);
        }
    }

    fn get(&self, name: &str) -> Option<&Sets<'m>> {
        self.sets
            .get(name)
            .or(self.plain_variables.contains(name).then_some(const { &Sets::new() }))
    }
}

pub(crate) fn run(args: &DiffArgs, reader: &Reader, output: &mut Output) -> io::Result<()> {
    let inputs =
        read_all(&[args.before.clone(), args.after.clone()], reader, output, |input, _| input);
    let report = match &inputs[..] {
        [before, after] => compare(&Side::of(before), &Side::of(after)),
        _ => Report::default(),
    };
    if !(report.functions.is_empty()
        && report.only_before.is_empty()
        && report.only_after.is_empty())
    {
        output.raise(Status::Found);
    }
    if output.is_json { output.json(report) } else { write_text(output, &report) }
}

fn compare<'m>(before: &Side<'m>, after: &Side<'m>) -> Report<'m> {
    let mut report = Report::default();
    for &name in before
        .order
        .iter()
        .chain(after.order.iter().filter(|name| !before.sets.contains_key(*name)))
    {
        match (before.get(name), after.get(name)) {
            (Some(old), Some(new)) if old == new => {}
            (Some(old), Some(new)) => {
                report.functions.push(Changed { function: name, changes: changes(old, new) })
            }
            (Some(_), None) => report.only_before.push(name),
            (None, _) => report.only_after.push(name),
        }
    }
    for change in report.functions.iter().flat_map(|function| &function.changes) {
        let totals = report.totals.entry(change.attribute.clone()).or_default();
        match (&change.before, &change.after) {
            (None, _) => totals.gained += 1,
            (_, None) => totals.lost += 1,
            _ => totals.changed += 1,
        }
    }
    report
}

fn changes(old: &Sets<'_>, new: &Sets<'_>) -> Vec<Change> {
    let mut by_name = BTreeMap::<(Place, String), [Option<Attr>; 2]>::new();
    for (side, sets) in [old, new].into_iter().enumerate() {
        for (place, set) in sets {
            set.iter().for_each(|attr| {
                by_name.entry((*place, name_of(&attr))).or_default()[side] = Some(attr.clone())
            });
        }
    }
    let differing = by_name.into_iter().filter(|(_, [before, after])| before != after);
    let changes = differing.map(|((place, attribute), sides)| {
        let [before, after] = sides.map(|attr| attr.map(|attr| attr.to_string()));
        Change { place: PlaceName(place), attribute, before, after }
    });
    changes.collect()
}

fn write_text(output: &mut Output, report: &Report<'_>) -> io::Result<()> {
    let [green, red, yellow] = [AnsiColor::Green, AnsiColor::Red, AnsiColor::Yellow]
        .map(|colour| output.style(colour.on_default()));
    let bold = output.style(Style::new().bold());
    let out = &mut output.stdout;
    for Changed { function, changes } in &report.functions {
        writeln!(out, "{bold}{function}{bold:#}")?;
        for Change { place, before, after, .. } in changes {
            let (style, sign) = match (before, after) {
                (None, _) => (green, '+'),
                (_, None) => (red, '-'),
                _ => (yellow, '~'),
            };
            let values = Vec::from_iter([before, after].into_iter().flatten().map(String::as_str))
                .join(" -> ");
            writeln!(out, "  {style}{sign} {:<5} {values}{style:#}", place.to_string())?;
        }
    }
    report
        .only_before
        .iter()
        .try_for_each(|name| writeln!(out, "{red}only in A: {name}{red:#}"))?;
    report
        .only_after
        .iter()
        .try_for_each(|name| writeln!(out, "{green}only in B: {name}{green:#}"))?;
    if !report.totals.is_empty() {
        writeln!(out, "\n{bold} gained    lost changed  attribute{bold:#}")?;
    }
    report.totals.iter().try_for_each(|(name, Totals { gained, lost, changed })| {
        writeln!(out, "{gained:>7} {lost:>7} {changed:>7}  {name}")
    })
}
