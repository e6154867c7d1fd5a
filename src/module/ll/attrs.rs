//! Runs of attributes, and telling an unknown one from what may follow them.

use super::value::skip_any_parentheses;
use super::{Tail, TextReader, words};
use crate::attr::escape::Excerpt;
use crate::attr::row::Payload;
use crate::module::site::{What, Written};
use crate::text::grammar::{Read, Run};
use crate::text::lexer::{Class, Token};
use crate::{AttrBuilder, Error, Kind, Place};

/// What comes after a run of attributes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Before {
    Type,
    Value,
    ParamEnd,
    FunctionProperty,
    Instruction,
    Entity,
    GroupEnd,
}

impl Before {
    fn describe(self) -> &'static str {
        match self {
            Before::Type => "a type",
            Before::Value => "a value",
            Before::ParamEnd => "the end of the parameter",
            Before::FunctionProperty => "the rest of the function",
            Before::Instruction => "an instruction",
            Before::Entity => "the next definition",
            Before::GroupEnd => "`}`",
        }
    }
}

impl<'s> TextReader<'s, '_> {
    /// Reads the attributes of a result or parameter.
    pub(super) fn attrs(&mut self, place: Place, before: Before) -> Result<AttrBuilder, Error> {
        let mut run = Run::new(Some(place));
        self.continue_run(&mut run, place, before)?;
        Ok(run.finish())
    }

    /// Reads function attributes and uses of groups, adding them to `tail`.
    pub(super) fn tail(&mut self, tail: &mut Tail<'s>, before: Before) -> Result<(), Error> {
        let mut run = Run::new(Some(Place::Function));
        loop {
            self.continue_run(&mut run, Place::Function, before)?;
            let token = self.grammar.lexer.token;
            if token.class != Class::Name(b'#') || token.number().is_none() {
                tail.inline.add_all(&run.finish());
                return Ok(());
            }
            tail.groups.push(self.grammar.lexer.advance());
            self.note_written(Place::Function, token, || What::Group);
        }
    }

    pub(super) fn continue_run(
        &mut self,
        run: &mut Run,
        place: Place,
        before: Before,
    ) -> Result<(), Error> {
        loop {
            let first = self.grammar.lexer.token;
            match self.grammar.attribute(run) {
                Ok(Some(Read::Kind(kind))) => self.note_written(place, first, || What::Kind(kind)),
                Ok(Some(Read::String)) => {
                    self.note_written(place, first, || What::Key(first.contents().into()))
                }
                Ok(None) if first.class != Class::Word || self.is_at(before) => return Ok(()),
                Ok(None) if self.options.skip_unknown => self.skip_attribute(first)?,
                Ok(None) => return Err(self.grammar.not_an_attribute(before.describe())),
                Err(_) if self.options.skip_unknown && may_gain_values(first) => {
                    self.skip_attribute(first)?
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Whether the current word is the expected thing, and not an unknown attribute.
    fn is_at(&self, before: Before) -> bool {
        let lexer = &self.grammar.lexer;
        let word = lexer.token.word();
        match before {
            Before::Type => self.grammar.at_type() || word == b"addrspace",
            Before::Value => words::starts_value(word),
            Before::FunctionProperty => {
                words::is_function_property(word) || words::starts_entity(word)
            }
            // A newer LLVM may have new instructions too, and it prints each on its own line.
            Before::Instruction => {
                words::follows_call(word) || (self.options.skip_unknown && lexer.starts_line())
            }
            Before::Entity => words::starts_entity(word),
            Before::ParamEnd | Before::GroupEnd => false,
        }
    }

    /// Passes `name`, `name(...)` or `name=N`, and reports it.
    fn skip_attribute(&mut self, name: Token<'s>) -> Result<(), Error> {
        let lexer = &mut self.grammar.lexer;
        lexer.resume_at(name.span().end);
        if lexer.eat(b'=') {
            lexer.integer()?;
        }
        skip_any_parentheses(lexer)?;
        self.skipped.push((
            name.start,
            format!("unknown attribute `{}`", Excerpt(lexer.since(name.start))),
        ));
        Ok(())
    }

    fn note_written(&mut self, place: Place, first: Token<'s>, what: impl FnOnce() -> What) {
        if self.options.signatures {
            self.written.push(Written {
                place,
                what: what(),
                span: first.start..self.grammar.lexer.used,
            });
        }
    }
}

/// Whether a value of this kind that does not parse could be a newer LLVM's, not a mistake.
fn may_gain_values(name: Token<'_>) -> bool {
    use Payload::{AllocKind, Captures, Flag, FpClass, Memory, UnwindTable};
    let kind = str::from_utf8(name.word()).ok().and_then(Kind::from_spelling);
    kind.is_some_and(|kind| {
        matches!(kind.row().payload, AllocKind | Captures | Flag | FpClass | Memory | UnwindTable)
    })
}
