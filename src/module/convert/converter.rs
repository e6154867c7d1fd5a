//! What is known while a module is read, and the ways to refuse a part of it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use hashbrown::{HashMap, HashSet};

use super::intrinsics::Plans;
use super::machine::Machine;
use super::nodes::Nodes;
use super::output::Output;
use crate::releases::{Change, Words, lacks};
use crate::text::grammar::{Dialect, Grammar};
use crate::text::lexer::{Class, Lexer, Token};
use crate::types::TypeId;
use crate::{Error, ErrorKind, Release};

pub(super) struct Converter<'s> {
    pub(super) grammar: Grammar<'s, 'static>,
    pub(super) target: Release,
    pub(super) output: Output<'s>,
    pub(super) machine: Machine<'s>,
    pub(super) globals: Globals<'s>,
    pub(super) body: Body<'s>,
    pub(super) nodes: Nodes<'s>,
    pub(super) intrinsics: Plans<'s>,
    /// Summaries and orders of uses, which describe the module just as its writer had it.
    pub(super) descriptions: Vec<(Range<usize>, &'static str)>,
    /// Whether a pointer type has been written as `ptr`, and whether one as `i8*`.
    pub(super) pointer_styles: [bool; 2],
    /// How many constants and nodes are open.
    pub(super) depth: usize,
}

/// The functions, variables and aliases, by their names without `@`.
#[derive(Default)]
pub(super) struct Globals<'s> {
    pub(super) defined: HashSet<Cow<'s, [u8]>>,
    /// The first use of each that was not defined by then, and whether LLVM can infer it from that.
    pub(super) awaited: HashMap<Cow<'s, [u8]>, (Token<'s>, bool)>,
    /// The declarations that new calls need.
    pub(super) needed: BTreeMap<String, String>,
    /// How many have a number for a name.
    pub(super) numbered: u64,
}

/// The function that is being read.
#[derive(Default)]
pub(super) struct Body<'s> {
    /// How many of its values and blocks have a number for a name.
    pub(super) numbered: u64,
    /// The type and the count of each `alloca` of a constant size.
    pub(super) allocas: HashMap<&'s [u8], (TypeId, u64)>,
    /// The operand of each `bitcast` of an `alloca`.
    pub(super) casts: HashMap<&'s [u8], &'s [u8]>,
    /// The name that was given to the result of an intrinsic, while its block is being read.
    pub(super) added_result: Option<String>,
}

impl<'s> Converter<'s> {
    pub(super) fn new(text: &'s [u8], target: Release) -> Converter<'s> {
        Converter {
            grammar: Grammar::new(text, Dialect::Module),
            target,
            output: Output::new(text),
            machine: Machine::default(),
            globals: Globals::default(),
            body: Body::default(),
            nodes: Nodes::default(),
            intrinsics: Plans::default(),
            descriptions: Vec::new(),
            pointer_styles: [false; 2],
            depth: 0,
        }
    }

    pub(super) fn lexer(&mut self) -> &mut Lexer<'s> {
        &mut self.grammar.lexer
    }

    /// The next token.
    pub(super) fn token(&self) -> Token<'s> {
        self.grammar.lexer.token
    }

    /// From `start` to the end of the last token passed.
    pub(super) fn span_from(&self, start: usize) -> Range<usize> {
        start..self.grammar.lexer.used
    }

    pub(super) fn text(&self, span: Range<usize>) -> &'s [u8] {
        &self.grammar.lexer.source()[span]
    }

    /// Reads `open`, items with commas between them, and `close`.
    pub(super) fn list(
        &mut self,
        [open, close]: &[u8; 2],
        mut item: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.lexer().expect(*open)?;
        let mut has_more = !self.lexer().at(*close);
        while has_more {
            item(self)?;
            has_more = self.lexer().eat(b',');
        }
        self.lexer().expect(*close)
    }

    pub(super) fn take(&mut self, class: Class, what: &str) -> Result<Token<'s>, Error> {
        self.lexer().eat_class(class).ok_or_else(|| self.lexer().expected(what))
    }

    /// Refuses `what`, which stands at `at`, unless the target has the change that brought it.
    pub(super) fn require(
        &self,
        change: Change,
        what: impl Display,
        at: Token<'_>,
    ) -> Result<(), Error> {
        if self.target.has(change) {
            return Ok(());
        }
        Err(lacks(self.target, what, change.release()).at(at.span()))
    }

    /// Refuses `word` unless it is among the target's `words`. `noun` says what sort of word it is.
    pub(super) fn require_word(
        &self,
        words: Words,
        noun: &str,
        word: Token<'_>,
    ) -> Result<(), Error> {
        let releases = words.releases(word.text);
        self.require_among(releases, format_args!("the {noun} {word}"), word)
    }

    /// Refuses `what` unless the target is among the `releases` that have it.
    pub(super) fn require_among(
        &self,
        releases: Option<RangeInclusive<Release>>,
        what: impl Display,
        at: Token<'_>,
    ) -> Result<(), Error> {
        let target = self.target;
        Err(match releases.map(RangeInclusive::into_inner) {
            Some((first, _)) if target < first => lacks(target, what, first).at(at.span()),
            Some((_, last)) if target > last => {
                refusal(at, format!("{target} lacks {what}: {last} was the last to have it"))
            }
            Some(_) => return Ok(()),
            None => refusal(at, format!("{what} is not known to exist in {target}")),
        })
    }

    /// Notes that the global `name` is used. LLVM may infer an intrinsic from a call of it.
    pub(super) fn use_global(
        &mut self,
        name: Token<'s>,
        key: Cow<'s, [u8]>,
        can_be_inferred: bool,
    ) {
        if !self.globals.defined.contains(&key) {
            let first_use = self.globals.awaited.entry(key).or_insert((name, true));
            first_use.1 &= can_be_inferred;
        }
    }

    /// Checks a value's number against the one that it would get without, and returns the next.
    pub(super) fn follow_numbering(
        &self,
        expected: u64,
        number: u64,
        at: Token<'_>,
    ) -> Result<u64, Error> {
        if number < expected {
            return Err(at.error(format!("expected a number from {expected} on, found {at}")));
        }
        if number > expected {
            self.require(Change::NUMBERING_GAPS, "gaps in the numbers of values", at)?;
        }
        Ok(number.saturating_add(1))
    }
}

pub(super) fn refusal(at: Token<'_>, message: String) -> Error {
    at.error_of(ErrorKind::Unsupported, message)
}
