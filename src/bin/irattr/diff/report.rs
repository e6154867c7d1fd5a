//! What `diff` found, and its text.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::output::{Output, printable};
use crate::rows::{PlaceName, SiteName};

#[derive(Default, Serialize)]
pub(super) struct Report {
    pub(super) functions: Vec<Changed>,
    pub(super) only_before: Vec<String>,
    pub(super) only_after: Vec<String>,
    totals: BTreeMap<String, Totals>,
}

#[derive(Serialize)]
pub(super) struct Changed {
    pub(super) function: String,
    /// Given only where the name alone is ambiguous.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) member: Option<String>,
    pub(super) changes: Vec<Change>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) calls: Vec<ChangedCall>,
}

#[derive(Serialize)]
pub(super) struct ChangedCall {
    pub(super) callee: String,
    pub(super) before: Option<SiteName>,
    pub(super) after: Option<SiteName>,
    pub(super) changes: Vec<Change>,
}

#[derive(Serialize)]
pub(super) struct Change {
    pub(super) place: PlaceName,
    pub(super) attribute: String,
    pub(super) before: Option<String>,
    pub(super) after: Option<String>,
}

#[derive(Default, Serialize)]
struct Totals {
    gained: usize,
    lost: usize,
    changed: usize,
}

/// `@helper in util.o`
pub(super) fn qualified(name: &str, member: Option<&str>) -> String {
    member.map_or_else(|| name.to_owned(), |member| format!("{name} in {}", printable(member)))
}

impl Report {
    pub(super) fn is_empty(&self) -> bool {
        self.functions.is_empty() && self.only_before.is_empty() && self.only_after.is_empty()
    }

    pub(super) fn add(&mut self, changed: Changed) {
        let of_calls = changed.calls.iter().flat_map(|call| &call.changes);
        for change in changed.changes.iter().chain(of_calls) {
            let totals = self.totals.entry(change.attribute.clone()).or_default();
            match (&change.before, &change.after) {
                (None, _) => totals.gained += 1,
                (_, None) => totals.lost += 1,
                _ => totals.changed += 1,
            }
        }
        self.functions.push(changed);
    }

    pub(super) fn write_text(&self, output: &mut Output) -> io::Result<()> {
        let [green, red] = [AnsiColor::Green, AnsiColor::Red].map(|c| output.style(c.on_default()));
        let bold = output.style(Style::new().bold());
        for Changed { function, member, changes, calls } in &self.functions {
            writeln!(output.stdout, "{bold}{}{bold:#}", qualified(function, member.as_deref()))?;
            write_changes(output, "  ", changes)?;
            for ChangedCall { callee, before, after, changes } in calls {
                let (style, sites) = match (before, after) {
                    (Some(a), None) => (red, format!("only in A: {a}")),
                    (None, Some(b)) => (green, format!("only in B: {b}")),
                    (Some(a), Some(b)) if a != b => (Style::new(), format!("{a} -> {b}")),
                    _ => (Style::new(), String::from_iter(before.map(|site| site.to_string()))),
                };
                writeln!(output.stdout, "  {style}{sites} of {callee}{style:#}")?;
                write_changes(output, "    ", changes)?;
            }
        }
        let out = &mut output.stdout;
        for (style, side, names) in [(red, 'A', &self.only_before), (green, 'B', &self.only_after)]
        {
            names
                .iter()
                .try_for_each(|name| writeln!(out, "{style}only in {side}: {name}{style:#}"))?;
        }
        if !self.totals.is_empty() {
            writeln!(out, "\n{bold} gained    lost changed  attribute{bold:#}")?;
        }
        self.totals.iter().try_for_each(|(name, Totals { gained, lost, changed })| {
            writeln!(out, "{gained:>7} {lost:>7} {changed:>7}  {name}")
        })
    }
}

fn write_changes(output: &mut Output, indent: &str, changes: &[Change]) -> io::Result<()> {
    for Change { place, before, after, .. } in changes {
        let (colour, sign) = match (before, after) {
            (None, _) => (AnsiColor::Green, '+'),
            (_, None) => (AnsiColor::Red, '-'),
            _ => (AnsiColor::Yellow, '~'),
        };
        let (style, place) = (output.style(colour.on_default()), place.to_string());
        let values = Vec::from_iter([before, after].into_iter().flatten().map(String::as_str));
        writeln!(
            output.stdout,
            "{indent}{style}{sign} {place:<5} {}{style:#}",
            values.join(" -> ")
        )?;
    }
    Ok(())
}
