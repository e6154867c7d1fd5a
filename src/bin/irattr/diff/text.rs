//! The text of the whole report, function by function.

use std::collections::HashMap;
use std::io::{self, Write};
use std::rc::Rc;

use anstyle::{AnsiColor, Style};

use super::changes::{Change, Features, ListChanges};
use super::report::{Changed, ChangedCall, Name, Report, Totals};
use crate::output::{Output, counted, printable};
use crate::rows::PlaceName;

/// More lines than this are more than one reads.
pub(super) const LONG: usize = 100;

/// The changes of a set are given only once if they take more bytes than this.
const LONGEST_REPEAT: usize = 4096;

struct Writer<'o, 'r> {
    output: &'o mut Output,
    lines: usize,
    /// Where each change of a set that is too long to repeat was given.
    given: HashMap<*const [Change], &'r Name>,
}

pub(super) fn write(report: &Report, output: &mut Output) -> io::Result<()> {
    let bold = Style::new().bold();
    let mut writer = Writer { output, lines: 0, given: HashMap::new() };
    for Changed { name, changes, calls } in &report.functions {
        writer.line("", bold, name)?;
        writer.changes("  ", changes, name)?;
        for ChangedCall { callee, before, after, changes } in calls {
            let (style, sites) = match (before, after) {
                (Some(a), None) => (style_of_side('A'), format!("only in A: {a}")),
                (None, Some(b)) => (style_of_side('B'), format!("only in B: {b}")),
                (Some(a), Some(b)) if a != b => (Style::new(), format!("{a} -> {b}")),
                _ => (Style::new(), String::from_iter(before.map(|site| site.to_string()))),
            };
            writer.line("  ", style, format_args!("{sites} of {callee}"))?;
            writer.changes("    ", changes, name)?;
        }
    }
    for (side, _, names) in report.lone() {
        for name in names {
            writer.line(
                "",
                style_of_side(side),
                format_args!("only in {side}: {}", printable(name)),
            )?;
        }
    }
    let totals = report.totals();
    if !totals.is_empty() {
        writer.line("\n", bold, " gained    lost changed  attribute")?;
    }
    for (name, Totals { gained, lost, changed }) in totals {
        writer.line(
            "",
            Style::new(),
            format_args!("{gained:>7} {lost:>7} {changed:>7}  {name}"),
        )?;
    }
    if writer.lines > LONG {
        writer.line(
            "\n",
            Style::new(),
            "`--summary` gives each distinct change once, with a count.",
        )?;
    }
    Ok(())
}

impl<'r> Writer<'_, 'r> {
    fn line(&mut self, start: &str, style: Style, text: impl std::fmt::Display) -> io::Result<()> {
        let style = self.output.style(style);
        self.lines += 1;
        writeln!(self.output.stdout, "{start}{style}{text}{style:#}")
    }

    fn changes(&mut self, indent: &str, list: &ListChanges, name: &'r Name) -> io::Result<()> {
        for (place, changes) in list.iter() {
            let place = PlaceName(*place).to_string();
            if let Some(&first) = self.given.get(&Rc::as_ptr(changes)) {
                let count = counted(changes.len(), "change");
                self.line(
                    indent,
                    Style::new(),
                    format_args!("= {place:<5} the {count} shown under {first}"),
                )?;
                continue;
            }
            let mut bytes = 0;
            for change in changes.iter() {
                let ((style, sign), text) = (mark(change), describe(change));
                self.line(indent, style, format_args!("{sign} {place:<5} {text}"))?;
                bytes += text.len();
            }
            self.given.extend((bytes > LONGEST_REPEAT).then_some((Rc::as_ptr(changes), name)));
        }
        Ok(())
    }
}

pub(super) fn style_of_side(side: char) -> Style {
    if side == 'A' { AnsiColor::Red } else { AnsiColor::Green }.on_default()
}

pub(super) fn mark(change: &Change) -> (Style, char) {
    match (&change.before, &change.after) {
        (None, _) => (style_of_side('B'), '+'),
        (_, None) => (style_of_side('A'), '-'),
        _ => (AnsiColor::Yellow.on_default(), '~'),
    }
}

pub(super) fn describe(Change { attribute, before, after, features }: &Change) -> String {
    let Some(Features { added, removed }) = features else {
        return Vec::from_iter([before, after].into_iter().flatten().map(String::as_str))
            .join(" -> ");
    };
    let parts = [("added", added), ("removed", removed)].into_iter().filter(|it| !it.1.is_empty());
    let parts =
        Vec::from_iter(parts.map(|(verb, entries)| format!("{verb} {}", entries.join(","))));
    match parts.is_empty() {
        true => format!("{attribute}: the same features, listed differently"),
        false => format!("{attribute}: {}", printable(&parts.join("; "))),
    }
}
