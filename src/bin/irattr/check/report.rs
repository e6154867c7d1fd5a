//! What `check` found, as text or JSON.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use irattr::Place;
use serde::Serialize;

use crate::input::Unit;
use crate::output::{Output, Position, Status, printable};
use crate::rows::{PlaceName, SiteName};
use crate::snippet::{Excerpt, Positions};
use crate::unseen::Unseen;

/// A fault of one site, or a finding about two.
#[derive(Serialize)]
pub(super) struct Entry<'a> {
    #[serde(flatten)]
    pub(super) position: Position,
    pub(super) message: &'a str,
    pub(super) function: &'a str,
    pub(super) site: SiteName,
    pub(super) place: PlaceName,
    pub(super) kinds: Vec<&'static str>,
    pub(super) keys: Vec<Cow<'a, str>>,
    /// The option that asked for it. The verifier needs none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) check: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) callee: Option<OtherSide<'a>>,
}

#[derive(Serialize)]
pub(super) struct OtherSide<'a> {
    #[serde(flatten)]
    pub(super) position: Position,
    pub(super) function: &'a str,
    pub(super) defined: bool,
}

/// Writes what is wrong with one module, as it is found.
pub(super) struct Reporter<'a> {
    pub(super) unit: &'a Unit,
    pub(super) source: &'a [u8],
    pub(super) output: &'a mut Output,
    positions: Positions<'a>,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(unit: &'a Unit, source: &'a [u8], output: &'a mut Output) -> Reporter<'a> {
        Reporter { unit, source, output, positions: Positions::new(source) }
    }

    pub(super) fn position(&mut self, span: Option<&Range<usize>>) -> Position {
        let (line, column) = span.map(|span| self.positions.at(span.start)).unzip();
        Position { name: self.unit.name.clone(), line, column }
    }

    pub(super) fn write(
        &mut self,
        entry: &Entry<'_>,
        span: Option<Range<usize>>,
    ) -> io::Result<()> {
        self.output.raise(Status::Found);
        if self.output.is_json {
            return self.output.json_item(entry);
        }
        let renderer = renderer(self.output);
        let excerpt = span.map(|span| Excerpt::around(self.source, span));
        writeln!(self.output.stdout, "{}\n", render(&renderer, entry, excerpt.as_ref()))
    }
}

/// It has all the fields of an [`Entry`], so that a script need not tell the two apart.
#[derive(Serialize)]
struct UnseenEntry {
    #[serde(flatten)]
    position: Position,
    message: String,
    function: Option<String>,
    site: (),
    place: (),
    kinds: [(); 0],
    keys: [(); 0],
    check: &'static str,
}

/// Code that a gate could not judge, which fails it.
pub(super) fn write_unseen(unseen: &Unseen, output: &mut Output) -> io::Result<()> {
    let Unseen { name, symbol, cause } = unseen;
    let function = symbol.as_ref().map(|symbol| format!("@{symbol}"));
    let subject = function.as_deref().unwrap_or("this member");
    let message = format!("{subject} cannot be judged: it {cause}");
    output.raise(Status::Found);
    if output.is_json {
        let position = Position { name: name.clone(), line: None, column: None };
        let (site, place, kinds, keys) = ((), (), [], []);
        let check = "unseen";
        return output.json_item(UnseenEntry {
            position,
            message,
            function,
            site,
            place,
            kinds,
            keys,
            check,
        });
    }
    let excuse = symbol.as_ref().or(name.member.as_ref()).unwrap_or(&name.file);
    let title = Level::ERROR.primary_title(format!("{name}: {}", printable(&message)));
    let help = Level::HELP.message(format!("`--except '{}'` lets it pass", printable(excuse)));
    writeln!(output.stdout, "{}\n", renderer(output).render(&[title.element(help)]))
}

fn renderer(output: &Output) -> Renderer {
    if output.has_colour { Renderer::styled() } else { Renderer::plain() }
}

fn render(renderer: &Renderer, entry: &Entry<'_>, excerpt: Option<&Excerpt>) -> String {
    let Entry { position, function, site, place: PlaceName(place), .. } = entry;
    let label = match (site, place) {
        (SiteName::Call(n), Place::Function) if entry.callee.is_some() => {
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
    let other_side = entry.callee.as_ref().map(|callee| {
        let verb = if callee.defined { "defined" } else { "declared" };
        Level::NOTE.message(format!("{} is {verb} in {}", callee.function, callee.position))
    });
    renderer.render(&[group.elements(other_side)])
}
