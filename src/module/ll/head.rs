//! A function header or a call, up to the end of its parameters.

use super::attrs::Before;
use super::linkage::linkage_named;
use super::phrases::{self, Phrase};
use super::state::TextReader;
use super::value::{skip_any_parentheses, skip_metadata, skip_value};
use crate::module::convention::Convention;
use crate::module::linkage::Linkage;
use crate::module::source::Written;
use crate::module::typing::fill_bare_types;
use crate::text::lexer::{Class, Token};
use crate::text::words;
use crate::types::{Shape, TypeId};
use crate::{AttrSet, Error, ErrorKind, Place};

pub(super) struct Head<'s> {
    pub(super) linkage: Linkage,
    pub(super) convention: Convention,
    /// The result, or on a call the whole function type.
    pub(super) ty: TypeId,
    pub(super) name: Token<'s>,
    pub(super) has_dots: bool,
}

/// Whether the token is a value that cannot be taken for more of the phrase before it.
fn ends_phrase(token: Token<'_>) -> bool {
    matches!(token.class, Class::Name(b'%' | b'@') | Class::Integer)
        || words::is_simple_constant(token.word())
}

impl<'s> TextReader<'s, '_> {
    /// `after_param` tells a call, whose parameters have values, from a header.
    pub(super) fn head(&mut self, after_param: Before) -> Result<Head<'s>, Error> {
        let Phrase { linkage, convention, ty, .. } = self.phrase(Place::Return, Before::Type)?;
        let first = self.grammar.lexer.token;
        if after_param != Before::Value
            && (first.class != Class::Name(b'@') || first.text.len() == 1)
        {
            return Err(self.grammar.lexer.expected("the name of the function"));
        }
        let name = self.value_behind_cast()?;
        self.grammar.lexer.expect(b'(')?;

        let mut has_dots = false;
        let mut more = !self.grammar.lexer.at(b')');
        while more {
            has_dots = self.grammar.lexer.eat_class(Class::Dots).is_some();
            if !has_dots {
                self.param(after_param)?;
            }
            more = !has_dots && self.grammar.lexer.eat(b',');
        }
        self.grammar.lexer.expect(b')').map(|()| Head { linkage, convention, ty, name, has_dots })
    }

    fn param(&mut self, after: Before) -> Result<(), Error> {
        let first = self.grammar.lexer.token;
        let too_many = |_| first.error_of(ErrorKind::Limit, "over the limit of 2^32 parameters");
        let place = Place::Param(self.site.params.len().try_into().map_err(too_many)?);
        let ty = self.phrase(place, after)?.ty;
        self.site.params.push(ty);
        if after != Before::Value {
            self.grammar.lexer.eat_class(Class::Name(b'%'));
            Ok(())
        } else if !self.is_metadata(ty) {
            skip_value(&mut self.grammar.lexer)
        } else if self.grammar.at_type() {
            self.typed_value()
        } else {
            skip_metadata(&mut self.grammar.lexer)
        }
    }

    fn is_metadata(&self, ty: TypeId) -> bool {
        matches!(self.grammar.types.shape(ty), Shape::Metadata)
    }

    /// Reads the type and the attributes of the result or a parameter, and adds those to the site.
    fn phrase(&mut self, place: Place, before: Before) -> Result<Phrase, Error> {
        // An edit needs the end of the token before the phrase, which is no part of it.
        let text = phrases::guess(self.grammar.lexer.rest()).filter(|_| !self.options.for_editing);
        let mut phrase = match text.and_then(|text| self.recall_phrase(text, place)) {
            Some(known) => known,
            None => self.learn_phrase(text, place, before)?,
        };
        if !phrase.set.is_empty() {
            self.site.list.sets.push((place, std::mem::take(&mut phrase.set)));
        }
        Ok(phrase)
    }

    fn recall_phrase(&mut self, text: &[u8], place: Place) -> Option<Phrase> {
        let memo = if place == Place::Return { &self.result_phrases } else { &self.param_phrases };
        let (phrase, written) = memo.get(text)?;
        let (lexer, site) = (&mut self.grammar.lexer, &mut self.site);
        let (used, start) = (lexer.used, lexer.token.start);
        lexer.resume_at(start + text.len());
        if !ends_phrase(lexer.token) {
            lexer.resume_at(used);
            return None;
        }
        let offset = start - site.start;
        site.source.written.extend(written.iter().map(
            |Written { what, span, is_bare, .. }| Written {
                place,
                what: what.clone(),
                span: offset + span.start..offset + span.end,
                is_bare: *is_bare,
            },
        ));
        Some(phrase.clone())
    }

    /// Parses a phrase, and keeps it for next time if `guess` was right.
    #[inline(never)]
    fn learn_phrase(
        &mut self,
        guess: Option<&'s [u8]>,
        place: Place,
        before: Before,
    ) -> Result<Phrase, Error> {
        let start = self.grammar.lexer.token.start;
        let (written_before, skipped_before) = (self.site.source.written.len(), self.skipped.len());
        let phrase = match place {
            Place::Return => self.result_phrase()?,
            _ => self.param_phrase(place, before)?,
        };
        let lexer = &self.grammar.lexer;
        let is_right = |text: &&[u8]| start + text.len() == lexer.used && ends_phrase(lexer.token);
        // What was skipped must be reported each time, and after `metadata` a call has other rules.
        let is_plain = self.skipped.len() == skipped_before && !self.is_metadata(phrase.ty);
        if let Some(text) = guess.filter(is_right).filter(|_| is_plain) {
            let offset = start - self.site.start;
            let mut written = self.site.source.written[written_before..].to_vec();
            for Written { span, .. } in &mut written {
                *span = span.start - offset..span.end - offset;
            }
            match place {
                Place::Return => self.result_phrases.insert(text, phrase.clone(), written),
                _ => self.param_phrases.insert(text, phrase.clone(), written),
            }
        }
        Ok(phrase)
    }

    fn result_phrase(&mut self) -> Result<Phrase, Error> {
        let (linkage, convention) = self.prefix()?;
        let attrs = self.attrs(Place::Return, Before::Type)?;
        let set = self.ctx.intern(&attrs);
        self.grammar.address_space()?;
        Ok(Phrase { linkage, convention, ty: self.grammar.any_type()?, set })
    }

    fn param_phrase(&mut self, place: Place, before: Before) -> Result<Phrase, Error> {
        let first = self.grammar.lexer.token;
        let ty = self.grammar.value_type()?;
        let mut phrase = Phrase {
            linkage: Linkage::default(),
            convention: Convention::C,
            ty,
            set: AttrSet::new(),
        };
        if before == Before::Value && self.is_metadata(ty) {
            return Ok(phrase);
        }
        let mut attrs = self.attrs(place, before)?;
        if !attrs.is_empty() {
            fill_bare_types(&mut attrs, ty, &mut self.grammar.types)
                .map_err(|error| error.at(first.span()))?;
            phrase.set = self.ctx.intern(&attrs);
        }
        Ok(phrase)
    }

    /// Passes all that stands before the attributes of the result.
    fn prefix(&mut self) -> Result<(Linkage, Convention), Error> {
        let (lexer, mut linkage) = (&mut self.grammar.lexer, Linkage::External);
        let mut convention = Convention::C;
        loop {
            let word = lexer.token.word();
            if words::is_calling_convention(word) {
                let start = lexer.advance().start;
                lexer.eat_class(Class::Integer);
                skip_any_parentheses(lexer)?;
                convention = Convention::from_text(lexer.since(start));
            } else if let Some(named) = linkage_named(word) {
                linkage = named;
                lexer.advance();
            } else if words::is_visibility(word) || words::is_fast_math(word) {
                lexer.advance();
            } else {
                return Ok((linkage, convention));
            }
        }
    }
}
