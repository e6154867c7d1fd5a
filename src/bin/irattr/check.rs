//! `irattr check`

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use irattr::module::{Function, Reader};
use irattr::program::{Finding, Program};
use irattr::rules::{Fault, Rules};
use irattr::{Kind, Place, Release};
use serde::Serialize;

use crate::args::CheckArgs;
use crate::batches::Batches;
use crate::input::Unit;
use crate::output::{InputName, Output, Position, Status, printable};
use crate::rows::{PlaceName, SiteName, sites};
use crate::snippet::{Excerpt, Positions};

/// A fault of one site, or a finding about two.
#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    position: Position,
    message: &'a str,
    function: &'a str,
    site: SiteName,
    place: PlaceName,
    kinds: Vec<&'static str>,
    keys: Vec<String>,
    #[serde(flatten)]
    across: Option<Across<'a>>,
}

#[derive(Serialize)]
struct Across<'a> {
    /// The option that asked for it.
    check: &'static str,
    callee: OtherSide<'a>,
}

#[derive(Serialize)]
struct OtherSide<'a> {
    #[serde(flatten)]
    position: Position,
    function: &'a str,
    defined: bool,
}

#[derive(Serialize)]
struct Summary {
    /// Functions and calls whose types could not be worked out.
    unchecked: usize,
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

pub(crate) fn run(args: &CheckArgs, reader: Reader, output: &mut Output) -> io::Result<()> {
    let reader = reader.signatures(true);
    let mut batches = Batches::new(&args.input.files, &reader);
    let (mut program, mut headers) = (Program::new(), Vec::new());
    if args.abi || args.inline {
        let mut processors = BTreeSet::new();
        batches.preview(|input| {
            for unit in &input.units {
                program.add(&unit.module);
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
    }

    let mut unchecked = 0;
    output.begin_json_array("faults")?;
    batches.for_each(output, |input, output| {
        let unchecked_before = unchecked;
        for unit in &input.units {
            let mut reporter = Reporter::new(unit, &input.source, output);
            let rules = rules_for(args, unit);
            unchecked += reporter.verify(rules)?;
            if args.abi {
                let findings = program.check_abi(&unit.module).map_err(io::Error::other)?;
                reporter.findings("abi", findings, &headers)?;
            }
            if args.inline {
                let findings = program.check_inlining(&unit.module, rules);
                reporter.findings("inline", findings.map_err(io::Error::other)?, &headers)?;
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
    if output.is_json { output.json(Summary { unchecked }) } else { Ok(()) }
}

/// The first part of a triple. Apple's name for AArch64 is `arm64`.
fn processor_family(triple: &str) -> String {
    triple.split('-').next().unwrap_or_default().replace("arm64", "aarch64")
}

/// Those that were asked for, or else those of the writer. The oldest known serve for older ones.
fn rules_for(args: &CheckArgs, unit: &Unit) -> Rules {
    let of_writer = || Rules::of(unit.module.writer()?.max(Release::LLVM_22)).ok();
    args.llvm.or_else(of_writer).unwrap_or(Rules::ANY)
}

/// Writes what is wrong with one module, as it is found.
struct Reporter<'a> {
    unit: &'a Unit,
    source: &'a [u8],
    positions: Positions<'a>,
    output: &'a mut Output,
}

impl<'a> Reporter<'a> {
    fn new(unit: &'a Unit, source: &'a [u8], output: &'a mut Output) -> Reporter<'a> {
        Reporter { unit, source, positions: Positions::new(source), output }
    }

    /// Returns how many sites could not be checked.
    fn verify(&mut self, rules: Rules) -> io::Result<usize> {
        let mut unchecked = 0;
        // Most sites share their list and signature with many others, so each pair is verified once.
        let mut sound = HashSet::new();
        for function in self.unit.module.functions() {
            for (name, site) in sites(function) {
                let Some(signature) = site.signature() else {
                    unchecked += 1;
                    continue;
                };
                let pair = (site.attrs(), std::ptr::from_ref(signature));
                if sound.contains(&pair) {
                    continue;
                }
                let faults = rules.verify(site.attrs(), signature);
                sound.extend(faults.is_empty().then_some(pair));
                let mut faults = Vec::from_iter(faults.iter().map(|f| (site.span_of(f), f)));
                faults.sort_by_key(|(span, _)| span.as_ref().map(|span| span.start));
                for (span, fault) in faults {
                    self.fault(function, name, fault, span)?;
                }
            }
        }
        Ok(unchecked)
    }

    fn fault(
        &mut self,
        function: &Function,
        site: SiteName,
        fault: &Fault,
        span: Option<Range<usize>>,
    ) -> io::Result<()> {
        let entry = Entry {
            position: self.position(span.as_ref()),
            message: fault.message(),
            function: function.name(),
            site,
            place: PlaceName(fault.place()),
            kinds: fault.kinds().iter().copied().map(Kind::name).collect(),
            keys: fault.keys().map(|key| String::from_utf8_lossy(key).into_owned()).collect(),
            across: None,
        };
        self.write(&entry, span)
    }

    fn findings(
        &mut self,
        check: &'static str,
        findings: impl Iterator<Item = Finding<'a>>,
        headers: &[Headers],
    ) -> io::Result<()> {
        let mut own_headers = None;
        for finding in findings {
            let (callee, span) = (finding.callee(), finding.span());
            let headers = match callee.module_index() {
                Some(module) => &headers[module],
                None => own_headers.get_or_insert_with(|| Headers::of(self.unit, self.source)),
            };
            let callee = OtherSide {
                position: headers.position(callee.function_index()),
                function: callee.name(),
                defined: callee.is_definition(),
            };
            let entry = Entry {
                position: self.position(span.as_ref()),
                message: finding.message(),
                function: finding.function().name(),
                site: finding.call_index().map_or(SiteName::Own, SiteName::Call),
                place: PlaceName(finding.place()),
                kinds: finding.kinds().iter().copied().map(Kind::name).collect(),
                keys: finding.keys().map(|key| String::from_utf8_lossy(key).into_owned()).collect(),
                across: Some(Across { check, callee }),
            };
            self.write(&entry, span)?;
        }
        Ok(())
    }

    fn position(&mut self, span: Option<&Range<usize>>) -> Position {
        let (line, column) = span.map(|span| self.positions.at(span.start)).unzip();
        Position { name: self.unit.name.clone(), line, column }
    }

    fn write(&mut self, entry: &Entry<'_>, span: Option<Range<usize>>) -> io::Result<()> {
        self.output.raise(Status::Found);
        if self.output.is_json {
            return self.output.json_item(entry);
        }
        let renderer = if self.output.has_colour { Renderer::styled() } else { Renderer::plain() };
        let excerpt = span.map(|span| Excerpt::around(self.source, span));
        writeln!(self.output.stdout, "{}\n", render(&renderer, entry, excerpt.as_ref()))
    }
}

fn render(renderer: &Renderer, entry: &Entry<'_>, excerpt: Option<&Excerpt>) -> String {
    let Entry { position, function, site, place: PlaceName(place), .. } = entry;
    let label = match (site, place) {
        (SiteName::Call(n), Place::Function) if entry.across.is_some() => {
            format!("call {n} in {function}")
        }
        (SiteName::Call(n), _) => format!("{place} of call {n} in {function}"),
        (_, Place::Function) => format!("function {function}"),
        _ => format!("{place} of {function}"),
    };
    // Not the snippet's own header, whose column would be counted from the start of the excerpt.
    let title = format!("{position}: {}", printable(entry.message));
    let group = Group::with_title(Level::ERROR.primary_title(title));
    let group = match excerpt.zip(position.line) {
        Some((excerpt, line)) => {
            let underline = AnnotationKind::Primary.span(excerpt.underline.clone()).label(label);
            group.element(Snippet::source(&excerpt.text).line_start(line).annotation(underline))
        }
        None => group.element(Level::NOTE.message(label)),
    };
    let other_side = entry.across.as_ref().map(|Across { callee, .. }| {
        let verb = if callee.defined { "defined" } else { "declared" };
        Level::NOTE.message(format!("{} is {verb} in {}", callee.function, callee.position))
    });
    renderer.render(&[group.elements(other_side)])
}
