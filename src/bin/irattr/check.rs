//! `irattr check`

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use irattr::module::{Module, Reader};
use serde::Serialize;

use crate::args::Files;
use crate::input::{Input, problem, read_all};
use crate::output::{Output, Problem, Status, printable, warn};
use crate::rows::{PlaceName, SiteName, sites};
use crate::snippet::{Excerpt, Positions};

#[derive(Serialize)]
struct Finding {
    #[serde(flatten)]
    problem: Problem,
    function: String,
    site: SiteName,
    place: PlaceName,
    kinds: Vec<&'static str>,
    keys: Vec<String>,
    #[serde(skip)]
    excerpt: Option<Excerpt>,
}

#[derive(Default, Serialize)]
struct Report {
    faults: Vec<Finding>,
    /// Functions and calls whose types could not be worked out.
    unchecked: usize,
}

pub(crate) fn run(args: &Files, reader: Reader, output: &mut Output) -> io::Result<()> {
    let mut report = Report::default();
    for (name, found) in read_all(&args.files, &reader.signatures(true), output, |input, source| {
        (input.name.clone(), check(&input, source))
    }) {
        if found.unchecked > 0 {
            let count = found.unchecked;
            warn(format_args!(
                "{name}: {count} functions and calls are not checked: they need a type or instruction that LLVM 22 lacks"
            ));
        }
        report.faults.extend(found.faults);
        report.unchecked += found.unchecked;
    }
    if !report.faults.is_empty() {
        output.raise(Status::Found);
    }
    if output.is_json {
        return output.json(report);
    }
    let renderer = if output.has_colour { Renderer::styled() } else { Renderer::plain() };
    report
        .faults
        .iter()
        .try_for_each(|finding| writeln!(output.stdout, "{}\n", render(&renderer, finding)))
}

fn check(input: &Input, source: &[u8]) -> Report {
    let mut report = Report::default();
    let mut faults = Vec::new();
    for function in input.modules.iter().flat_map(Module::functions) {
        for (name, site) in sites(function) {
            let found = site.verify();
            report.unchecked += usize::from(found.is_none());
            faults.extend(
                found
                    .into_iter()
                    .flatten()
                    .map(|fault| (site.span_of(&fault), function, name, fault)),
            );
        }
    }
    faults.sort_by_key(|(span, ..)| span.as_ref().map(|span| span.start));
    let mut positions = Positions::new(source);
    for (span, function, site, fault) in faults {
        let (line, column) = span.as_ref().map(|span| positions.at(span.start)).unzip();
        report.faults.push(Finding {
            problem: Problem { line, column, ..problem(&input.name, fault.message()) },
            function: function.name().to_owned(),
            site,
            place: PlaceName(fault.place()),
            kinds: fault.kinds().iter().map(|kind| kind.name()).collect(),
            keys: fault.keys().map(|key| String::from_utf8_lossy(key).into_owned()).collect(),
            excerpt: span.map(|span| Excerpt::around(source, span)),
        });
    }
    report
}

fn render(renderer: &Renderer, finding: &Finding) -> String {
    let Finding { problem, function, site, place: PlaceName(place), .. } = finding;
    let label = match site {
        SiteName::Call(n) => format!("{place} of call {n} in {function}"),
        _ if *place == irattr::Place::Function => format!("function {function}"),
        _ => format!("{place} of {function}"),
    };
    // Not the snippet's own header, whose column would be counted from the start of the excerpt.
    let title = format!("{}: {}", problem.position(), printable(&problem.message));
    let group = Group::with_title(Level::ERROR.primary_title(title));
    renderer.render(&[match finding.excerpt.as_ref().zip(problem.line) {
        Some((excerpt, line)) => {
            let underline = AnnotationKind::Primary.span(excerpt.underline.clone()).label(label);
            group.element(Snippet::source(&excerpt.text).line_start(line).annotation(underline))
        }
        None => group.element(Level::NOTE.message(label)),
    }])
}
