//! `--abi` and `--inline`, which take the files as one program.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use irattr::program::{Finding, Program};
use irattr::rules::Rules;
use irattr::{Kind, Release};

use super::report::{Entry, OtherSide, Reporter};
use crate::args::CheckArgs;
use crate::batches::Batches;
use crate::input::Unit;
use crate::output::{InputName, Output, Position, printable};
use crate::rows::{PlaceName, SiteName};
use crate::snippet::Positions;

/// What is kept of all the files, while each is checked against the others.
pub(super) struct Linked {
    program: Program,
    /// One for each module of the program.
    headers: Vec<Headers>,
    /// What `--abi` could not compare, by the reason. There may be one for every function.
    uncompared: BTreeMap<String, Uncompared>,
    /// The rules of the oldest LLVM that can link all the files.
    linker: Rules,
    /// How many calls `--inline` could not judge.
    undecided: usize,
}

struct Uncompared {
    count: usize,
    /// The callee and the file of the first.
    example: String,
}

/// Where the functions of a module stand, which is all that is kept to name the other side.
struct Headers {
    name: InputName,
    /// Empty for bitcode.
    lines: Box<[usize]>,
}

impl Headers {
    fn of(unit: &Unit, source: &[u8]) -> Headers {
        let mut positions = Positions::new(source);
        let spans = unit.module.functions().iter().map_while(|function| function.site().span());
        Headers {
            name: unit.name.clone(),
            lines: spans.map(|span| positions.at(span.start).0).collect(),
        }
    }

    fn position(&self, function: usize) -> Position {
        Position { name: self.name.clone(), line: self.lines.get(function).copied(), column: None }
    }
}

impl Linked {
    pub(super) fn of(batches: &mut Batches<'_>, output: &mut Output) -> Linked {
        let (mut program, mut headers) = (Program::new(), Vec::new());
        let mut processors = BTreeSet::new();
        let mut writers = BTreeSet::new();
        batches.preview(|input| {
            for unit in &input.units {
                program.add(&unit.module);
                writers.insert(unit.module.writer());
                headers.push(Headers::of(unit, &input.source));
                processors.extend(unit.module.triple().map(processor_family));
            }
        });
        if processors.len() > 1 {
            let names = printable(&Vec::from_iter(processors).join(", "));
            output.warn(format_args!(
                "the files are for different targets ({names}), but are checked as one program"
            ));
        }
        Linked {
            program,
            headers,
            uncompared: BTreeMap::new(),
            linker: linker_for(&writers),
            undecided: 0,
        }
    }

    pub(super) fn check(
        &mut self,
        args: &CheckArgs,
        reporter: &mut Reporter<'_>,
    ) -> io::Result<()> {
        let module = &reporter.unit.module;
        let mut own_headers = None;
        if args.abi {
            let findings = self.program.check_abi(module).map_err(io::Error::other)?;
            let mut uncompared = std::mem::take(&mut self.uncompared);
            let file = &reporter.unit.name;
            let mut certain = findings.filter(|finding| {
                if !finding.is_certain() {
                    let example = || format!("{} in {file}", finding.callee().name());
                    let entry = uncompared.entry(finding.message().to_owned());
                    entry.or_insert_with(|| Uncompared { count: 0, example: example() }).count += 1;
                }
                finding.is_certain()
            });
            certain.try_for_each(|it| self.report("abi", &it, &mut own_headers, reporter))?;
            drop(certain);
            self.uncompared = uncompared;
        }
        if args.inline {
            let rules = args.llvm.unwrap_or(self.linker);
            for finding in self.program.check_inlining(module, rules).map_err(io::Error::other)? {
                if finding.is_certain() {
                    self.report("inline", &finding, &mut own_headers, reporter)?;
                } else {
                    let position = reporter.position(finding.span().as_ref());
                    reporter.output.warn(format_args!("warning: {position}: {finding}"));
                    self.undecided += 1;
                }
            }
        }
        Ok(())
    }

    /// Says what `--abi` could not compare, and returns how many declarations and calls were not
    /// judged.
    pub(super) fn finish(self, output: &mut Output) -> usize {
        for (reason, Uncompared { count, example }) in &self.uncompared {
            let more = if *count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            output.warn(format_args!("{example}{more}: {reason}"));
        }
        self.uncompared.values().map(|uncompared| uncompared.count).sum::<usize>() + self.undecided
    }

    fn report(
        &self,
        check: &'static str,
        finding: &Finding<'_>,
        own_headers: &mut Option<Headers>,
        reporter: &mut Reporter<'_>,
    ) -> io::Result<()> {
        let (callee, span) = (finding.callee(), finding.span());
        let headers = match callee.module_index() {
            Some(module) => &self.headers[module],
            None => own_headers.get_or_insert_with(|| Headers::of(reporter.unit, reporter.source)),
        };
        let callee = OtherSide {
            position: headers.position(callee.function_index()),
            function: callee.name(),
            defined: callee.is_definition(),
        };
        let entry = Entry {
            position: reporter.position(span.as_ref()),
            message: finding.message(),
            function: finding.function().name(),
            site: finding.call_index().map_or(SiteName::Own, SiteName::Call),
            place: PlaceName(finding.place()),
            kinds: finding.kinds().iter().copied().map(Kind::name).collect(),
            keys: finding.keys().map(String::from_utf8_lossy).collect(),
            check: Some(check),
            callee: Some(callee),
        };
        reporter.write(&entry, span)
    }
}

/// A file whose writer is not known may be from any release that [`Rules::ANY`] stands for.
fn linker_for(writers: &BTreeSet<Option<Release>>) -> Rules {
    let newest = writers.last().copied().flatten();
    let surely_newest = newest.filter(|&it| !writers.contains(&None) || it > Release::LLVM_22);
    surely_newest.and_then(|release| Rules::of(release).ok()).unwrap_or(Rules::ANY)
}

/// The first part of a triple. Apple's name for AArch64 is `arm64`.
fn processor_family(triple: &str) -> String {
    triple.split('-').next().unwrap_or_default().replace("arm64", "aarch64")
}
