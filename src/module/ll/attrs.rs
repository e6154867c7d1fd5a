//! Runs of attributes, and telling an unknown one from what may follow them.

use super::state::TextReader;
use super::value::skip_any_parentheses;
use crate::attr::escape::Excerpt;
use crate::module::model::Skipped;
use crate::module::source::What;
use crate::text::grammar::{Read, Run};
use crate::text::lexer::{Class, Token};
use crate::text::words;
use crate::{AttrBuilder, Error, ErrorKind, OnUnknown, Place};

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

/// The number of a token such as `#0`.
pub(super) fn group_number(token: Token<'_>) -> Option<u64> {
    Some(token).filter(|token| token.class == Class::Name(b'#'))?.number()
}

impl<'s> TextReader<'s, '_> {
    /// Reads the attributes of a result or parameter.
    pub(super) fn attrs(&mut self, place: Place, before: Before) -> Result<AttrBuilder, Error> {
        self.note_start(place);
        if !self.may_be_at_attribute() {
            return Ok(AttrBuilder::new());
        }
        let mut run = Run::new(Some(place));
        self.continue_run(&mut run, place, before)?;
        Ok(run.finish())
    }

    /// Reads function attributes and uses of groups, adding them to the current site's tail.
    pub(super) fn tail(&mut self, before: Before) -> Result<(), Error> {
        let mut run = None;
        loop {
            if self.may_be_at_attribute() && !self.is_at_keyword(before) {
                let run = run.get_or_insert_with(|| Run::new(Some(Place::Function)));
                self.continue_run(run, Place::Function, before)?;
            }
            let token = self.grammar.lexer.token;
            let Some(number) = group_number(token) else { break };
            self.grammar.lexer.advance();
            self.site.tail.groups.push(number);
            self.site.first_group.get_or_insert(token.span());
            self.note_written(Place::Function, token.start, || What::Group(number));
        }
        if let Some(run) = run {
            self.site.tail.inline.add_all(&run.finish());
        }
        Ok(())
    }

    fn may_be_at_attribute(&self) -> bool {
        matches!(self.grammar.lexer.token.class, Class::Word | Class::String)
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
                Ok(Some(Read::Kind(kind))) => {
                    let text = self.grammar.lexer.since(first.start);
                    self.draft.header.spellings.note_attribute(kind, text);
                    self.note_written(place, first.start, || What::Kind(kind))
                }
                Ok(Some(Read::String)) => {
                    self.note_written(place, first.start, || What::Key(first.contents().into()))
                }
                Ok(None) if first.class != Class::Word || self.is_at(before) => return Ok(()),
                Ok(None) if self.takes_unknown() => self.unknown(run, place, first)?,
                Ok(None) => return Err(self.grammar.not_an_attribute(before.describe())),
                Err(error) if error.kind() != ErrorKind::UnknownAttribute => return Err(error),
                Err(_) if self.takes_unknown() => self.unknown(run, place, first)?,
                Err(error) => return Err(error.with_keep_unknown_hint()),
            }
        }
    }

    fn takes_unknown(&self) -> bool {
        self.options.route.on_unknown != OnUnknown::Fail
    }

    fn unknown(&mut self, run: &mut Run, place: Place, name: Token<'s>) -> Result<(), Error> {
        if self.options.route.on_unknown == OnUnknown::Keep {
            self.grammar.keep_unknown_attribute(run, name)?;
            self.note_written(place, name.start, || What::Unknown(name.text.into()));
        } else {
            self.skip_attribute(name)?;
            self.note_written(place, name.start, || What::Skipped);
        }
        Ok(())
    }

    /// Whether the current word, which is no attribute that we know, is the expected thing.
    fn is_at(&self, before: Before) -> bool {
        // A newer LLVM may have new instructions too, and it prints each on its own line.
        let may_be_new = before == Before::Instruction && self.takes_unknown();
        self.is_at_keyword(before) || (may_be_new && self.grammar.lexer.starts_line())
    }

    fn is_at_keyword(&self, before: Before) -> bool {
        let word = self.grammar.lexer.token.word();
        match before {
            Before::Type => self.grammar.at_type() || word == b"addrspace",
            Before::Value => words::starts_value(word),
            Before::FunctionProperty => {
                words::is_function_property(word) || words::starts_entity(word)
            }
            Before::Instruction => words::follows_call(word),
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
        let message = format!("unknown attribute `{}`", Excerpt(lexer.since(name.start)));
        let kind = ErrorKind::UnknownAttribute;
        self.skipped.push((name.start, Skipped { kind, message, line: None }));
        Ok(())
    }
}
