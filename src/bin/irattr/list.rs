//! `irattr list`

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Write};
use std::mem::{Discriminant, discriminant};

use irattr::module::{Module, Reader};
use irattr::text::{Printed, Printer};
use irattr::{AttrSet, Context, Error, Place, Release, Route};
use serde::Serialize;

use crate::args::ListArgs;
use crate::batches::Batches;
use crate::filter::{UnseenWords, picks};
use crate::input::Unit;
use crate::losses::Losses;
use crate::output::{InputName, Output, printable};
use crate::rows::{PlaceName, Row, SiteName, rows};

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    name: &'a InputName,
    function: &'a str,
    site: SiteName,
    place: PlaceName,
    attributes: &'a str,
}

#[derive(Serialize)]
struct Summary {
    losses: Losses,
}

/// The text of each set for a named release. One parameter is as good as another.
type Spellings<'m> = HashMap<(&'m AttrSet, Route, Discriminant<Place>), Printed>;

pub(crate) fn run(args: &ListArgs, reader: Reader, output: &mut Output) -> io::Result<()> {
    // What a release takes depends on types, and on whether a call is of inline assembly.
    let reader = reader.signatures(args.llvm.is_some() || args.inferred);
    let mut losses = Losses::default();
    let mut unseen = UnseenWords::among(&args.attribute);
    output.begin_json_array("rows")?;
    Batches::new(&args.input.files, &reader).for_each(output, |input, output| {
        input.units.into_iter().try_for_each(|mut unit| {
            if args.inferred
                && let Err(error) = infer(&mut unit, args.llvm, output)
            {
                output.fail(
                    unit.name.problem(format!("{error}; `--llvm N` names the release to use")),
                );
                return Ok(());
            }
            unseen.look_in(&unit.module);
            list(&unit, args, &mut losses, output)
        })
    })?;
    unseen.warnings().for_each(|warning| output.warn(warning));
    if let Some(release) = args.llvm {
        losses.warn(release, "row", output);
    }
    if output.is_json { output.json(Summary { losses }) } else { Ok(()) }
}

fn infer(unit: &mut Unit, stated: Option<Release>, output: &mut Output) -> Result<(), Error> {
    let release = stated.or(unit.module.writer()).unwrap_or_else(|| {
        let (file, usual) = (printable(&unit.name.file), Release::LLVM_22);
        output
            .warn(format!("{file} names no release, so {usual} infers; `--llvm N` names another"));
        usual
    });
    unit.module.infer_attrs(&Context::new(), release)
}

fn list(unit: &Unit, args: &ListArgs, losses: &mut Losses, output: &mut Output) -> io::Result<()> {
    let Unit { name, module } = unit;
    let kept = || {
        rows(module, |name, symbol| picks(&args.function, name, symbol)).filter(|row| {
            args.attribute.is_empty() || args.attribute.iter().any(|wanted| wanted.is_in(row.set))
        })
    };
    // All are spelled before any is printed, so that a module is listed whole or not at all.
    let spellings = match args.llvm.map(|release| respell(module, release, kept())).transpose() {
        Ok(spellings) => spellings.unwrap_or_default(),
        Err(message) => {
            output.fail(name.problem(message));
            return Ok(());
        }
    };
    let prefix = if args.with_filename { printable(&name.file) + "\t" } else { String::new() };
    for row @ Row { function, site, place, set, .. } in kept() {
        let printed =
            args.llvm.map(|_| &spellings[&(set, row.route(module), discriminant(&place))]);
        printed.into_iter().flat_map(Printed::losses).for_each(|loss| losses.count(loss, 1));
        let (place, attributes) =
            (PlaceName(place), printed.map_or_else(|| set.as_str(), Printed::text));
        match (attributes, output.is_json) {
            ("", _) => {}
            (_, true) => output.json_item(Line { name, function, site, place, attributes })?,
            (_, false) => {
                writeln!(output.stdout, "{prefix}{function}\t{site}\t{place}\t{attributes}")?
            }
        }
    }
    Ok(())
}

fn respell<'m>(
    module: &Module,
    release: Release,
    rows: impl Iterator<Item = Row<'m>>,
) -> Result<Spellings<'m>, String> {
    let mut spellings = Spellings::new();
    for row @ Row { function, site, place, set, .. } in rows {
        let route = row.route(module);
        if let Entry::Vacant(entry) = spellings.entry((set, route, discriminant(&place))) {
            let printed = Printer::new().print_for(route.reader(release), place, set);
            entry.insert(printed.map_err(|error| format!("{function}, {site}, {error}"))?);
        }
    }
    Ok(spellings)
}
