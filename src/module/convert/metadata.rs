//! Metadata, and the fields of debug information.
//!
//! The program does not depend on debug information. So a field that the target lacks is dropped,
//! unless its node cannot do without it.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use super::converter::{Converter, refusal};
use super::lookup;
use super::nodes::{Attachment, Node};
use super::prototype::Prototype;
use crate::attr::escape::Excerpt;
use crate::releases::{Change, Words};
use crate::text::lexer::{Class, Token};
use crate::{Error, Release};

type Releases = RangeInclusive<Release>;

impl<'s> Converter<'s> {
    /// Reads what follows `!name =` or `!7 =`.
    pub(super) fn metadata_definition(&mut self, name: Token<'s>) -> Result<(), Error> {
        self.lexer().eat_word("distinct");
        let kind = self.token();
        let mut ahead = self.grammar.lexer.clone();
        ahead.advance();
        self.nodes.define(name, Node { kind: kind.text, open: ahead.token.start })?;
        self.metadata()
    }

    /// Reads `!kind !7`, and returns the kind. `start` is where the comma before it is, if any.
    pub(super) fn attachment(&mut self, start: usize) -> Result<Token<'s>, Error> {
        let kind = self.take(Class::Name(b'!'), "metadata")?;
        // A release ignores a kind that it does not know, but these are no mere hints.
        if let Some(releases) = Words::of("attachment").releases(&kind.text[1..]) {
            self.require_among(Some(releases), kind, kind)?;
        }
        let number = self.token().number();
        self.metadata()?;
        if let (Some(node), b"!prof" | b"!annotation") = (number, kind.text) {
            self.nodes.attachments.push(Attachment { kind, node, span: self.span_from(start) });
        }
        Ok(kind)
    }

    /// Reads a node, a reference to one, a string or a value.
    pub(super) fn metadata(&mut self) -> Result<(), Error> {
        self.nested(|this| {
            let Some(first) = this.lexer().eat_class(Class::Name(b'!')) else {
                return if this.lexer().eat_word("null") {
                    Ok(())
                } else {
                    this.typed_value().map(drop)
                };
            };
            match first.text {
                b"!" if this.lexer().eat_class(Class::String).is_some() => Ok(()),
                b"!" => this.list(b"{}", Self::metadata),
                [_, b'"', ..] => Ok(()),
                [_, b'0'..=b'9', ..] => {
                    this.nodes.mention(first);
                    Ok(())
                }
                _ => this.specialized(first),
            }
        })
    }

    fn specialized(&mut self, name: Token<'s>) -> Result<(), Error> {
        let kind = &name.text[1..];
        self.require_among(
            Words::of("node").releases(kind),
            format_args!("the node {name}"),
            name,
        )?;
        match kind {
            b"DIArgList" => self.typed_values(b"()"),
            b"DIExpression" => self.list(b"()", |this| {
                let word = this.lexer().advance();
                let context = if word.text.starts_with(b"DW_OP_") { kind } else { b"enumerator" };
                match word.class {
                    Class::Integer => Ok(()),
                    _ => this.require_word(Words::of(context), "operation", word),
                }
            }),
            _ => self.fields(name),
        }
    }

    fn fields(&mut self, name: Token<'s>) -> Result<(), Error> {
        let (kind, mut kept) = (&name.text[1..], Vec::new());
        let required = Words::within(kind, "requires");
        // Where the field before ends, once one has been kept.
        let mut before = None;
        self.list(b"()", |this| {
            let field = this.take(Class::Label, "a field")?;
            this.lexer().expect(b':')?;
            let what = || format!("`{}:` in {name}", Excerpt(field.text));
            let Some(releases) = Words::of(kind).releases(field.text) else {
                return this.require_among(None, what(), field);
            };
            let (value, lacking) = (this.token(), this.field_value(kind, field)?);
            let end = this.lexer().used;
            if releases.contains(&this.target) && lacking.is_none() {
                kept.push(field.text);
                before = Some(end);
                return Ok(());
            }
            if required.has(this.target, field.text) {
                let what = format!("{value} for {}", what());
                return this.require_among(lacking, what, value);
            }
            let mut ahead = this.grammar.lexer.clone();
            let next = if ahead.eat(b',') { ahead.token.start } else { end };
            this.output.replace(before.map_or(field.start..next, |before| before..end), "");
            this.output.count_dropped(what());
            before = before.map(|_| end);
            Ok(())
        })?;
        match required.all_in(self.target).find(|field| !kept.contains(field)) {
            Some(field) => {
                let (target, field) = (self.target, Excerpt(field));
                Err(refusal(name, format!("{target} needs `{field}:` in {name}")))
            }
            None => Ok(()),
        }
    }

    /// Reads the value of a field. If the target cannot take it, returns the releases that can.
    fn field_value(&mut self, kind: &[u8], field: Token<'s>) -> Result<Option<Releases>, Error> {
        let (value, words) = (self.token(), Words::within(kind, field.text));
        let sort = match (value.class, value.text) {
            (Class::Punct(b'{'), _) => return self.list(b"{}", Self::metadata).map(|()| None),
            _ if matches!(field.text, b"flags" | b"spFlags") && value.class != Class::String => {
                return self.flags();
            }
            (Class::String, _) => "string",
            (Class::Integer, digits) if is_wide(digits) => "wide integer",
            (Class::Integer, _) => "integer",
            (Class::Word, b"true" | b"false") => "boolean",
            (Class::Word, b"null") => "null",
            (Class::Word, [b'A'..=b'Z', ..]) => return self.enumerator(words),
            _ => "node",
        };
        if sort == "node" {
            self.metadata()?;
        } else {
            self.lexer().advance();
        }
        let releases = words.releases(sort.as_bytes());
        self.lacking(releases, format_args!("{value} for `{}:`", Excerpt(field.text)), value)
    }

    /// Returns `releases` if the target is not among them, and refuses what none has.
    fn lacking(
        &self,
        releases: Option<Releases>,
        what: impl Display,
        at: Token<'s>,
    ) -> Result<Option<Releases>, Error> {
        match releases {
            None => self.require_among(None, what, at).map(|()| None),
            Some(releases) => Ok(Some(releases).filter(|it| !it.contains(&self.target))),
        }
    }

    /// `of_field` has the tags that the verifier allows, for the nodes where that has changed.
    fn enumerator(&mut self, of_field: Words) -> Result<Option<Releases>, Error> {
        let word = self.lexer().advance();
        let words = match word.text.starts_with(b"DW_TAG_") {
            true if of_field.all_in(self.target).any(|it| it.starts_with(b"DW_TAG_")) => of_field,
            true => return Ok(None),
            false => Words::of("enumerator"),
        };
        self.lacking(words.releases(word.text), word, word)
    }

    /// Reads `A | B`. A flag that the target lacks becomes 0.
    fn flags(&mut self) -> Result<Option<Releases>, Error> {
        loop {
            let flag = self.token();
            if self.lexer().eat_class(Class::Integer).is_none()
                && self.enumerator(Words::of("enumerator"))?.is_some()
            {
                self.output.replace(flag.span(), "0");
                self.output.count_dropped(flag);
            }
            if !self.lexer().eat(b'|') {
                return Ok(None);
            }
        }
    }

    /// `#dbg_value(i32 %x, !1, !DIExpression(), !2)`, which was once a call with `!dbg !2`.
    pub(super) fn debug_record(&mut self) -> Result<(), Error> {
        let name = self.lexer().advance();
        let releases = Words::of("record").releases(name.text);
        // Each operand, from the end of the one before.
        let mut operands: Vec<(usize, Range<usize>)> = Vec::new();
        self.list(b"()", |this| {
            let (gap, start) = (operands.last().map_or(0, |(_, it)| it.end), this.token().start);
            this.metadata()?;
            operands.push((gap, this.span_from(start)));
            Ok(())
        })?;
        let (Some(((gap, location), arguments)), false) =
            (operands.split_last(), self.target.has(Change::DEBUG_RECORDS))
        else {
            return self.require_among(releases, format_args!("the record {name}"), name);
        };
        let function = format!("llvm.{}", Excerpt(&name.text[1..])).replacen('_', ".", 1);
        let params = vec!["metadata".to_owned(); arguments.len()];
        let prototype = Prototype { result: "void".into(), params, is_variadic: false };
        if lookup::find(self.target, function.as_bytes(), &prototype).is_none() {
            return self.require_among(releases, format_args!("the record {name}"), name);
        }
        self.output.replace(name.span(), format!("call void @{function}"));
        arguments.iter().for_each(|(_, argument)| self.output.insert(argument.start, "metadata "));
        self.output.replace(*gap..location.start, "), !dbg ");
        self.output.replace(self.span_from(location.end), "");
        let declaration = format!("declare void @{function}({})", prototype.params.join(", "));
        self.globals.needed.insert(function, declaration);
        Ok(())
    }
}

/// Whether an integer fits neither `i64` nor `u64`.
fn is_wide(digits: &[u8]) -> bool {
    let value = str::from_utf8(digits).ok().and_then(|digits| digits.parse::<i128>().ok());
    !value.is_some_and(|value| (i64::MIN.into()..=u64::MAX.into()).contains(&value))
}
