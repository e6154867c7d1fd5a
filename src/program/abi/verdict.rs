//! What comparing two sides comes to. In each pair, the caller's side comes first.

use std::fmt::Display;

use super::locations::Location;
use super::prototype::Passed;
use crate::reason::TargetFeatures;
use crate::{Attr, Kind, Place};

#[derive(Default)]
pub(super) struct Verdict {
    pub(super) mismatches: Vec<Mismatch>,
    /// Why the sides could differ in a way that was not found.
    pub(super) doubt: Option<Doubt>,
}

/// The values of the two sides, lined up.
#[derive(Default)]
pub(super) struct Pairing<'a> {
    /// Those that stand for one another, whose attributes are then compared.
    pub(super) pairs: Vec<Pair<'a>>,
    pub(super) verdict: Verdict,
}

pub(super) struct Pair<'a> {
    pub(super) sides: [Passed<'a>; 2],
    /// Where a model has found both.
    pub(super) location: Option<Location>,
}

impl<'a> Pairing<'a> {
    /// A value of several pieces is paired by its first.
    pub(super) fn add(&mut self, sides: [Passed<'a>; 2], location: Option<Location>) {
        if self.pairs.last().is_none_or(|last| last.sides[0].value.place != sides[0].value.place) {
            self.pairs.push(Pair { sides, location });
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Doubt {
    Target,
    Convention,
    Types,
    Padding,
}

impl Doubt {
    pub(super) fn message(self) -> &'static str {
        match self {
            Doubt::Target => "where values travel is not checked: there is no model of the target",
            Doubt::Convention => {
                "where values travel is not checked: there is no model of the calling convention"
            }
            Doubt::Types => {
                "where values travel is not checked: the target's model lacks a type or a processor"
            }
            Doubt::Padding => {
                "the width of the result is not checked: it has 32 bits in C and 64 in Rust, \
                 which is right only for a padded struct"
            }
        }
    }
}

/// A certain disagreement.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Mismatch {
    /// As the caller counts parameters.
    pub(super) place: Place,
    pub(super) kinds: Vec<Kind>,
    pub(super) keys: Vec<&'static str>,
    /// What each side does, such as "has `zeroext`".
    clauses: [String; 2],
    callee_comes_first: bool,
}

impl Mismatch {
    pub(super) fn new(place: Place, clauses: [String; 2]) -> Mismatch {
        Mismatch { place, kinds: Vec::new(), keys: Vec::new(), clauses, callee_comes_first: false }
    }

    /// Where one side may have nothing to show, the other `verb`s its thing, and it `lacks`.
    pub(super) fn between(
        place: Place,
        things: [Option<impl Display>; 2],
        [verb, lacks]: [&str; 2],
    ) -> Mismatch {
        let callee_comes_first = things[0].is_none();
        let clauses =
            things.map(|thing| thing.map_or(lacks.to_owned(), |thing| format!("{verb} `{thing}`")));
        Mismatch { callee_comes_first, ..Mismatch::new(place, clauses) }
    }

    pub(super) fn of_attrs(place: Place, attrs: [Option<Attr>; 2]) -> Mismatch {
        let things = attrs.each_ref().map(Option::as_ref);
        Mismatch::between(place, things, ["has", "does not"]).about(attrs.into_iter().flatten())
    }

    /// Says what each side passes or takes: a value and where, or nothing.
    pub(super) fn of_values(sides: [Option<(Passed<'_>, String)>; 2]) -> Option<Mismatch> {
        let place = sides.iter().flatten().next()?.0.value.place;
        let (verbs, nothing) = match place {
            Place::Return => (["expects", "returns"], "nothing"),
            _ => (["passes", "takes"], "nothing more"),
        };
        let clauses = [0, 1].map(|n| match &sides[n] {
            Some((passed, at)) if passed.value.place != place => {
                format!("{} {passed}{at} as {}", verbs[n], passed.value.place)
            }
            Some((passed, at)) => format!("{} {passed}{at}", verbs[n]),
            None => format!("{} {nothing}", verbs[n]),
        });
        let attrs = sides.iter().flatten().flat_map(|(passed, _)| passed.placing_attrs());
        let callee_comes_first = sides[0].is_none();
        Some(Mismatch { callee_comes_first, ..Mismatch::new(place, clauses).about(attrs) })
    }

    pub(super) fn about(mut self, attrs: impl IntoIterator<Item = Attr>) -> Mismatch {
        self.kinds.extend(attrs.into_iter().filter_map(|attr| attr.kind()));
        self.kinds.dedup();
        self
    }

    pub(super) fn blame_features(&mut self) {
        self.keys.push(TargetFeatures::KEY);
        self.clauses[1].push_str(", since their target features differ");
    }

    /// `roles` are what to call the two sides.
    pub(super) fn message(&self, roles: [&str; 2]) -> String {
        let [first, second] = if self.callee_comes_first { [1, 0] } else { [0, 1] }
            .map(|n| format!("{} {}", roles[n], self.clauses[n]));
        format!("{first}, but {second}")
    }
}
