//! `irattr list`

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::mem::{Discriminant, discriminant};

use irattr::module::Reader;
use irattr::text::{Printed, Printer};
use irattr::{AttrSet, Place, Release};
use serde::Serialize;

use crate::args::ListArgs;
use crate::filter::{Filter, Wanted};
use crate::input::{Input, problem, read_all};
use crate::output::{Output, printable, warn};
use crate::rows::{PlaceName, Row, SiteName, name_of, rows};

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    function: &'a str,
    site: SiteName,
    place: PlaceName,
    attributes: &'a str,
}

/// How many rows had an attribute dropped or weakened.
#[derive(Default, Serialize)]
struct LossCounts {
    dropped: usize,
    weakened: usize,
}

#[derive(Serialize)]
struct Report<'a> {
    rows: Vec<Line<'a>>,
    losses: BTreeMap<String, LossCounts>,
}

/// The text of each set for an older release. One parameter is as good as another.
type Spellings<'m> = HashMap<(&'m AttrSet, Discriminant<Place>), Printed>;

pub(crate) fn run(args: &ListArgs, reader: &Reader, output: &mut Output) -> io::Result<()> {
    let mut inputs = Vec::new();
    let all_inputs = read_all(&args.input.files, reader, output, |input, _| input);
    let (filter, mut spellings) = (Filter::new(args), Spellings::new());
    for input in &all_inputs {
        match args
            .llvm
            .map_or(Ok(()), |release| respell(release, kept(input, &filter), &mut spellings))
        {
            Ok(()) => inputs.push(input),
            Err(message) => output.fail(problem(&input.name, message)),
        }
    }
    warn_of_unknown_words(args, &all_inputs);

    let mut report = Report { rows: Vec::new(), losses: BTreeMap::new() };
    for input in inputs {
        let prefix = if args.with_filename { printable(&input.name) + "\t" } else { String::new() };
        for Row { function, site, place, set } in kept(input, &filter) {
            let printed = spellings.get(&(set, discriminant(&place)));
            for loss in printed.into_iter().flat_map(Printed::losses) {
                let counts = report.losses.entry(name_of(loss.original())).or_default();
                *if loss.replacement().is_some() {
                    &mut counts.weakened
                } else {
                    &mut counts.dropped
                } += 1;
            }
            let (place, attributes) =
                (PlaceName(place), printed.map_or_else(|| set.as_str(), Printed::text));
            match (attributes, output.is_json) {
                ("", _) => {}
                (_, true) => {
                    report.rows.push(Line { file: &input.name, function, site, place, attributes })
                }
                (_, false) => {
                    writeln!(output.stdout, "{prefix}{function}\t{site}\t{place}\t{attributes}")?
                }
            }
        }
    }
    output.flush()?;
    if let Some(release) = args.llvm {
        report.losses.iter().for_each(|(name, counts)| warn_of_losses(release, name, counts));
    }
    if output.is_json { output.json(report) } else { Ok(()) }
}

fn kept<'m>(input: &'m Input, filter: &Filter<'_>) -> impl Iterator<Item = Row<'m>> {
    input.modules.iter().flat_map(rows).filter(|row| filter.keeps(row))
}

fn respell<'m>(
    release: Release,
    rows: impl Iterator<Item = Row<'m>>,
    spellings: &mut Spellings<'m>,
) -> Result<(), String> {
    for Row { function, site, place, set } in rows {
        let key = (set, discriminant(&place));
        if let Entry::Vacant(entry) = spellings.entry(key) {
            let printed = Printer::new().print_for(release, place, set);
            entry.insert(printed.map_err(|error| format!("{function}, {site}, {error}"))?);
        }
    }
    Ok(())
}

fn warn_of_losses(release: Release, name: &str, counts: &LossCounts) {
    for (verb, count) in [("dropped", counts.dropped), ("weakened", counts.weakened)] {
        if count > 0 {
            let rows = if count == 1 { "row" } else { "rows" };
            warn(format_args!("for {release}, `{name}` is {verb} in {count} {rows}"));
        }
    }
}

fn warn_of_unknown_words(args: &ListArgs, inputs: &[Input]) {
    for wanted in &args.attribute {
        let mut all_rows = inputs.iter().flat_map(|input| &input.modules).flat_map(rows);
        if let Wanted::Word(word) = wanted
            && !all_rows.any(|row| wanted.is_in(row.set))
        {
            warn(format_args!(
                "`{word}` is neither a kind of attribute nor a string key of the input"
            ));
        }
    }
}
