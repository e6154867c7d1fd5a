//! Types, values and what stands beside them.

use std::ops::Range;

use super::converter::Converter;
use super::floats;
use crate::attr::escape::Excerpt;
use crate::attr::row::Payload;
use crate::releases::{Change, Name, Words};
use crate::text::lexer::{Class, Lexer, Token};
use crate::text::words::is_fast_math;
use crate::types::{MAX_DEPTH, Shape, TypeId};
use crate::{Error, ErrorKind, Kind, Release};

/// The largest alignment before [`Change::LARGE_ALIGNMENTS`].
const LARGEST_SMALL_ALIGN: u64 = 1 << 29;

/// The operands of `ptrauth` before [`Change::DEACTIVATION_SYMBOLS`].
const PLAIN_SIGNATURE_OPERANDS: usize = 4;

/// What the conversion needs to know of a run of attributes.
#[derive(Clone, Default)]
pub(super) struct Attributes {
    /// The value of `align`, and where all of it is written.
    pub(super) align: Option<(u64, Range<usize>)>,
    pub(super) has_element_type: bool,
}

/// Whether a word after an opcode only allows more, so that the code is right without it.
fn is_droppable(word: &[u8]) -> bool {
    is_fast_math(word)
        || matches!(
            word,
            b"nuw" | b"nsw" | b"nusw" | b"exact" | b"disjoint" | b"nneg" | b"samesign"
        )
}

impl<'s> Converter<'s> {
    pub(super) fn ty(&mut self) -> Result<TypeId, Error> {
        let (mut again, first) = (self.grammar.lexer.clone(), self.token());
        let ty = self.grammar.any_type()?;
        if self.span_from(first.start) == first.span() {
            self.type_word(first, &again)?;
            return Ok(ty);
        }
        // The spelling matters, and the table of types does not keep it.
        while again.token.start < self.grammar.lexer.used {
            self.type_word(again.advance(), &again)?;
        }
        Ok(ty)
    }

    /// Checks one token of a type. `rest` is what follows it, if the type goes on.
    fn type_word(&mut self, token: Token<'s>, rest: &Lexer<'s>) -> Result<(), Error> {
        let operand = || {
            let mut rest = rest.clone();
            rest.advance();
            rest.token
        };
        match token.word() {
            b"ptr" => {
                self.require(Change::OPAQUE_POINTERS, "the type `ptr`", token)?;
                self.note_pointer(false, token)
            }
            b"" if token.class == Class::Punct(b'*') => self.note_pointer(true, token),
            b"" | b"x" | [b'i', b'0'..=b'9', ..] => Ok(()),
            [b'b', b'0'..=b'9', ..] => {
                self.require(Change::BYTE_TYPES, format_args!("the type {token}"), token)
            }
            b"addrspace" => self.check_address_space(operand()),
            b"target" => {
                let (words, name) = (Words::of("target"), operand().contents());
                let family = name.split(|&byte| byte == b'.').next().unwrap_or_default();
                let releases = words.releases(&name).or(words.releases(family));
                // A release takes a type of any name, but gives it no size.
                let unsized_in = Change::TARGET_TYPES.release()..=Release::NEWEST;
                let what = format!("the type `target(\"{}\")`", Excerpt(&name));
                self.require_among(releases.or(Some(unsized_in)), what, token)
            }
            _ => self.require_word(Words::of("type"), "type", token),
        }
    }

    fn note_pointer(&mut self, is_typed: bool, at: Token<'_>) -> Result<(), Error> {
        self.pointer_styles[usize::from(is_typed)] = true;
        if self.pointer_styles == [true; 2] {
            self.require(Change::MIXED_POINTERS, "`ptr` beside typed pointers", at)?;
        }
        Ok(())
    }

    fn check_address_space(&self, space: Token<'_>) -> Result<(), Error> {
        match space.class {
            Class::String if matches!(&*space.contents(), b"A" | b"G" | b"P") => {
                self.require(Change::NAMED_ADDRESS_SPACES, "names for address spaces", space)
            }
            Class::String => {
                self.require_among(Words::of("layout").releases(b"p with a name"), space, space)
            }
            _ => Ok(()),
        }
    }

    /// Reads what follows the word `addrspace`.
    pub(super) fn address_space(&mut self) -> Result<(), Error> {
        self.lexer().expect(b'(')?;
        let space = self.lexer().advance();
        self.check_address_space(space)?;
        self.lexer().expect(b')')
    }

    /// Reads what follows the word `align`.
    pub(super) fn alignment(&mut self) -> Result<u64, Error> {
        let has_parentheses = self.lexer().eat(b'(');
        let token = self.token();
        let bytes = self.lexer().unsigned(u64::MAX)?;
        if bytes > LARGEST_SMALL_ALIGN {
            self.require(Change::LARGE_ALIGNMENTS, "alignments above 2^29", token)?;
        }
        if has_parentheses {
            self.lexer().expect(b')')?;
        }
        Ok(bytes)
    }

    pub(super) fn attributes(&mut self) -> Result<Attributes, Error> {
        let mut attributes = Attributes::default();
        while self.attribute(&mut attributes)? {}
        Ok(attributes)
    }

    /// Passes an attribute or a group's number, and returns whether there was one. They have been
    /// spelled for the target, so only the types in them are left to check.
    pub(super) fn attribute(&mut self, attributes: &mut Attributes) -> Result<bool, Error> {
        let token = self.token();
        let name = str::from_utf8(token.word()).ok().and_then(Name::from_spelling);
        let is_group = token.class == Class::Name(b'#') && token.number().is_some();
        if name.is_none() && !is_group && token.class != Class::String {
            return Ok(false);
        }
        self.lexer().advance();
        if self.lexer().eat(b'=') {
            let value = self.lexer().advance();
            self.note_string(token, value);
        } else if token.text == b"align" {
            attributes.align = Some((self.alignment()?, self.span_from(token.start)));
        } else if self.lexer().at(b'(') {
            self.attribute_value(name)?;
        }
        attributes.has_element_type |= matches!(name, Some(Name::Live(Kind::ELEMENT_TYPE)));
        Ok(true)
    }

    fn attribute_value(&mut self, name: Option<Name>) -> Result<(), Error> {
        match name {
            Some(Name::Live(kind)) if matches!(kind.row().payload, Payload::Type) => {
                self.list(b"()", |this| this.ty().map(drop))
            }
            _ => self.lexer().skip_brackets(),
        }
    }

    /// Reads the flags, predicate or operation after `opcode`, and drops the flags that the target
    /// lacks. Returns the words that are left.
    pub(super) fn modifiers(
        &mut self,
        opcode: Token<'_>,
        words: Words,
    ) -> Result<Vec<Token<'s>>, Error> {
        let mut kept = Vec::new();
        while let Some(releases) = words.releases(self.token().word()) {
            let word = self.lexer().advance();
            if !releases.contains(&self.target) && is_droppable(word.text) {
                self.output.discard(word.span(), format_args!("{word} on {opcode}"));
            } else {
                self.require_among(Some(releases), format_args!("{word} on {opcode}"), word)?;
                kept.push(word);
            }
        }
        Ok(kept)
    }

    /// Drops the fast-math flags among `flags` if the target has none on a value of type `ty`.
    pub(super) fn fit_fast_math(&mut self, flags: &[Token<'_>], ty: TypeId) {
        let change = match self.grammar.types.shape(ty) {
            Shape::Struct { .. } | Shape::Named(_) => Change::FAST_MATH_ON_STRUCTS,
            Shape::Array { .. } => Change::FAST_MATH_ON_ARRAYS,
            _ => return,
        };
        if !self.target.has(change) {
            for flag in flags.iter().filter(|flag| is_fast_math(flag.text)) {
                self.output.discard(flag.span(), format_args!("{flag} on an aggregate"));
            }
        }
    }

    /// `ptrtoint` gives the same number. It also exposes the pointer, which only hinders passes.
    pub(super) fn pointer_to_address(&mut self, opcode: Token<'_>) {
        if !self.target.has(Change::POINTER_TO_ADDRESS) {
            self.output.replace(opcode.span(), "ptrtoint");
        }
    }

    pub(super) fn typed_value(&mut self) -> Result<TypeId, Error> {
        let ty = self.ty()?;
        self.value(ty).map(|()| ty)
    }

    pub(super) fn typed_values(&mut self, brackets: &[u8; 2]) -> Result<(), Error> {
        self.list(brackets, |this| this.typed_value().map(drop))
    }

    /// Runs `read` one level further in.
    pub(super) fn nested(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.depth == MAX_DEPTH {
            let message = format!("values are nested over the limit of {MAX_DEPTH} levels");
            return Err(self.token().error_of(ErrorKind::Limit, message));
        }
        self.depth += 1;
        read(self)?;
        self.depth -= 1;
        Ok(())
    }

    pub(super) fn value(&mut self, ty: TypeId) -> Result<(), Error> {
        let token = self.token();
        match token.class {
            _ if *self.grammar.types.shape(ty) == Shape::Metadata => self.metadata(),
            Class::Name(b'%') | Class::Integer => self.take(token.class, "a value").map(drop),
            Class::Name(b'@') => self.global_name(),
            Class::Float => self.float(ty),
            Class::Word => self.nested(|this| this.constant(ty)),
            Class::Punct(b'[') => self.nested(|this| this.typed_values(b"[]")),
            Class::Punct(b'{') => self.nested(|this| this.typed_values(b"{}")),
            Class::Punct(b'<') => self.nested(|this| {
                let mut ahead = this.grammar.lexer.clone();
                ahead.advance();
                if !ahead.at(b'{') {
                    return this.typed_values(b"<>");
                }
                this.list(b"<>", |this| this.typed_values(b"{}"))
            }),
            _ => Err(self.lexer().expected("a value")),
        }
    }

    fn global_name(&mut self) -> Result<(), Error> {
        let name = self.take(Class::Name(b'@'), "the name of a global")?;
        self.use_global(name, name.contents(), false);
        Ok(())
    }

    fn float(&mut self, ty: TypeId) -> Result<(), Error> {
        let token = self.lexer().advance();
        // The payload of a NaN.
        if token.text.ends_with(b"nan") && self.lexer().at(b'(') {
            self.lexer().skip_brackets()?;
        }
        let span = self.span_from(token.start);
        let literal = str::from_utf8(self.text(span.clone())).unwrap_or_default();
        let misfit = || token.error(format!("{token} is not a value of its type"));
        let &Shape::Float(kind) = self.grammar.types.shape(ty) else { return Err(misfit()) };
        if !self.target.has(Change::FLOAT_LITERALS) && !floats::is_portable(literal, kind) {
            self.output.replace(span, floats::in_hexadecimal(literal, kind).ok_or_else(misfit)?);
        }
        Ok(())
    }

    fn constant(&mut self, ty: TypeId) -> Result<(), Error> {
        let word = self.lexer().advance();
        match word.text {
            b"ptrtoaddr" => self.pointer_to_address(word),
            _ => self.require_word(Words::of("constant"), "constant", word)?,
        }
        match word.text {
            b"true" | b"false" | b"null" | b"none" | b"undef" | b"poison" => Ok(()),
            b"zeroinitializer" => Ok(()),
            b"c" => self.lexer().string().map(drop),
            b"no_cfi" | b"dso_local_equivalent" => self.global_name(),
            b"blockaddress" => self.list(b"()", |this| this.value(ty)),
            _ => self.expression(word),
        }
    }

    fn expression(&mut self, opcode: Token<'s>) -> Result<(), Error> {
        self.modifiers(opcode, Words::within("constant", opcode.text))?;
        self.in_range(true)?;
        let mut count = 0;
        self.list(b"()", |this| {
            count += 1;
            this.in_range(false)?;
            if count == 1 && opcode.text == b"getelementptr" {
                return this.type_in_memory().map(drop);
            }
            if this.lexer().eat_class(Class::Integer).is_none() {
                this.typed_value()?;
            }
            if this.lexer().eat_word("to") {
                this.ty()?;
            }
            Ok(())
        })?;
        if opcode.text == b"ptrauth" && count > PLAIN_SIGNATURE_OPERANDS {
            self.require(Change::DEACTIVATION_SYMBOLS, "deactivation symbols", opcode)?;
        }
        Ok(())
    }

    /// Reads `inrange` if it is there. It is a promise, and each release has one form of it.
    fn in_range(&mut self, has_bounds: bool) -> Result<(), Error> {
        let start = self.token().start;
        if self.lexer().eat_word("inrange") {
            if has_bounds {
                self.lexer().skip_brackets()?;
            }
            if has_bounds != self.target.has(Change::IN_RANGE_BOUNDS) {
                self.output.discard(self.span_from(start), "`inrange`");
            }
        }
        Ok(())
    }
}
