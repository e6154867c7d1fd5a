//! `--summary`: each distinct change once.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::Style;
use serde::Serialize;

use super::changes::Change;
use super::report::{Name, Report, tally};
use super::text::{LONG, describe, mark, style_of_side};
use crate::output::{Output, counted, printable};

#[derive(Serialize)]
pub(super) struct Distinct<'r> {
    /// `self` or `call`.
    site: &'static str,
    place: &'static str,
    #[serde(flatten)]
    change: &'r Change,
    count: usize,
    example: &'r Name,
}

/// The commonest first.
pub(super) fn distinct(report: &Report) -> Vec<Distinct<'_>> {
    let changes = report.occurrences().into_iter().flat_map(|it| {
        let site = if it.is_in_call { "call" } else { "self" };
        it.changes.iter().map(move |change| {
            let first = Distinct { site, place: it.place, change, count: 0, example: it.example };
            // Lists of features that differ in the same entries have changed alike.
            ((site, it.place, mark(change).1, describe(change)), first, it.count)
        })
    });
    let sums = tally(changes).into_iter().map(|(first, count)| Distinct { count, ..first });
    let mut distinct = Vec::from_iter(sums);
    distinct.sort_by_key(|it| Reverse(it.count));
    distinct
}

struct Row {
    count: usize,
    style: Style,
    text: String,
    example: String,
}

pub(super) fn write(report: &Report, may_fold: bool, output: &mut Output) -> io::Result<()> {
    /// A change that is longer pushes its example to the right, and leaves the others aligned.
    const WIDEST: usize = 64;
    let (distinct, lone) = (distinct(report), lone_rows(report));
    // The heading and the note on folding take three lines, and the whole stays under `LONG`.
    let room = if may_fold { LONG.saturating_sub(lone.len() + 4) } else { usize::MAX };
    let mut rows = rows_within(&distinct, room);
    let is_folded = rows.len() < distinct.len();
    rows.extend(lone);
    let lengths = rows.iter().map(|row| row.text.chars().count());
    let Some(width) = lengths.map(|length| length.min(WIDEST)).max() else { return Ok(()) };

    let bold = output.style(Style::new().bold());
    writeln!(output.stdout, "{bold}  count  {:<width$}  for example{bold:#}", "change")?;
    for Row { count, style, text, example } in rows {
        let style = output.style(style);
        writeln!(output.stdout, "{count:>7}  {style}{text:<width$}{style:#}  {example}")?;
    }
    if is_folded {
        writeln!(output.stdout, "\n`--summary -a KIND` gives each of the values of one kind.")?;
    }
    Ok(())
}

/// One row for each change. While those are more than `room`, the changes that differ only in their
/// values, as sizes and ranges do, are folded into one row, starting with the largest such family.
fn rows_within(distinct: &[Distinct<'_>], room: usize) -> Vec<Row> {
    let family =
        |it: &Distinct<'_>| (it.site, it.place, mark(it.change).1, it.change.attribute.clone());
    let mut families = tally(distinct.iter().map(|it| (family(it), family(it), 1)));
    families.sort_by_key(|(_, size)| Reverse(*size));
    let (mut length, mut folded) = (distinct.len(), HashMap::new());
    for (family, size) in families {
        if length > room && size > 1 {
            folded.insert(family, size);
            length -= size - 1;
        }
    }
    let keyed = distinct.iter().enumerate().map(|(position, it)| {
        let size = folded.get(&family(it)).copied();
        ((family(it), size.is_none().then_some(position)), (it, size), it.count)
    });
    let rows = tally(keyed).into_iter().map(|((it, size), count)| {
        let (style, sign) = mark(it.change);
        let place = if it.site == "call" { format!("call {}", it.place) } else { it.place.into() };
        let others = size.map(|size| format!(", and {}", counted(size - 1, "other value")));
        let text =
            format!("{sign} {place:<5} {}{}", describe(it.change), others.unwrap_or_default());
        Row { count, style, text, example: it.example.to_string() }
    });
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|row| Reverse(row.count));
    rows
}

/// The functions, files and calls that only one side has.
fn lone_rows(report: &Report) -> Vec<Row> {
    let row = |side: char, what: &str, count: usize, example: String| Row {
        count,
        style: style_of_side(side),
        text: format!("{what}only in {side}"),
        example,
    };
    let named = report.lone().into_iter().filter_map(|(side, is_file, names)| {
        let what = if is_file { "files " } else { "" };
        Some(row(side, what, names.len(), printable(names.first()?)))
    });
    let calls = report.functions.iter().flat_map(|function| {
        let lone =
            function.calls.iter().filter(|call| call.before.is_none() || call.after.is_none());
        lone.map(move |call| {
            let side = if call.after.is_none() { 'A' } else { 'B' };
            (side, (side, &function.name, &call.callee), 1)
        })
    });
    let calls = tally(calls).into_iter().map(|((side, caller, callee), count)| {
        row(side, "calls ", count, format!("of {callee} in {caller}"))
    });
    named.chain(calls).collect()
}
