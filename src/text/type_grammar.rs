//! The grammar of types.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;

use super::grammar::{Dialect, Grammar};
use super::lexer::{Class, Token, decimal};
use super::payloads::{integer_type, width_digits};
use crate::attr::escape::name_with_sigil;
use crate::releases::{Change, lacks};
use crate::types::{KEYWORDS, MAX_ADDRESS_SPACE, MAX_DEPTH, Role, Shape, TypeId};
use crate::{Error, ErrorKind, IntRange};

/// The digits of a byte type such as `b8`, which LLVM 23 added.
fn byte_width_digits(word: &[u8]) -> Option<&[u8]> {
    word.strip_prefix(b"b").filter(|digits| digits.first().is_some_and(u8::is_ascii_digit))
}

impl Grammar<'_, '_> {
    /// Whether a type starts at the current token.
    pub(crate) fn at_type(&self) -> bool {
        let token = self.lexer.token;
        matches!(token.class, Class::Name(b'%') | Class::Punct(b'{' | b'[' | b'<'))
            || matches!(token.word(), b"ptr" | b"target" | b"x86_mmx")
            || width_digits(token.word()).is_some()
            || byte_width_digits(token.word()).is_some()
            || KEYWORDS.iter().any(|(keyword, _)| keyword.as_bytes() == token.word())
    }

    /// Reads any type but `void`.
    pub(crate) fn value_type(&mut self) -> Result<TypeId, Error> {
        self.type_as(Role::Value, 0)
    }

    pub(crate) fn any_type(&mut self) -> Result<TypeId, Error> {
        self.nested_type(0)
    }

    pub(crate) fn struct_named(&mut self, name: Token<'_>) -> TypeId {
        let spelling = match name.number() {
            Some(number) => format!("%{number}"),
            None => name_with_sigil('%', &name.contents()),
        };
        self.types.intern(Shape::Named(spelling.into()))
    }

    fn type_as(&mut self, role: Role, depth: usize) -> Result<TypeId, Error> {
        let start = self.lexer.token.start;
        let id = self.nested_type(depth)?;
        self.check(role, id, start)
    }

    fn check(&self, role: Role, id: TypeId, start: usize) -> Result<TypeId, Error> {
        let shape = self.types.shape(id);
        // Older releases allowed these two.
        let was_allowed =
            matches!((role, shape), (Role::Param, Shape::Label) | (Role::Pointee, Shape::X86Amx));
        if role.allows(shape) || (was_allowed && self.dialect == Dialect::Module) {
            return Ok(id);
        }
        Err(Error::of(ErrorKind::Syntax, format!("this type cannot be {}", role.name()))
            .at(start..self.lexer.used))
    }

    fn nested_type(&mut self, depth: usize) -> Result<TypeId, Error> {
        let first = self.lexer.token;
        if depth >= MAX_DEPTH {
            return Err(first.error_of(
                ErrorKind::Limit,
                format!("types are nested over the limit of {MAX_DEPTH} levels"),
            ));
        }
        let mut id = self.base_type(depth + 1)?;
        if first.word() == b"ptr" && !self.lexer.at(b'(') {
            return Ok(id);
        }
        loop {
            id = if self.lexer.at(b'(') {
                let result = self.check(Role::Result, id, first.start)?;
                self.function_type(result, depth + 1)?
            } else if self.lexer.at(b'*') || self.lexer.token.word() == b"addrspace" {
                let pointee = self.check(Role::Pointee, id, first.start)?;
                let address_space = self.address_space()?;
                self.lexer.expect(b'*')?;
                self.types.pointer(address_space, Some(pointee))
            } else {
                return Ok(id);
            };
        }
    }

    fn base_type(&mut self, depth: usize) -> Result<TypeId, Error> {
        let token = self.lexer.token;
        let shape = if let Some(width) = integer_type(&mut self.lexer)? {
            Shape::Integer(width)
        } else if self.lexer.eat_word("ptr") {
            Shape::Pointer { address_space: self.address_space()?, pointee: None }
        } else if let Some((_, shape)) =
            KEYWORDS.iter().find(|(word, _)| word.as_bytes() == token.word())
        {
            self.lexer.advance();
            shape.clone()
        } else if token.class == Class::Name(b'%') && token.text.len() > 1 {
            self.lexer.advance();
            let id = self.struct_named(token);
            return Ok(self.aliases.get(&id).copied().unwrap_or(id));
        } else if self.lexer.at(b'{') {
            Shape::Struct { packed: false, fields: self.fields(depth)? }
        } else if self.lexer.eat(b'[') {
            self.array(depth)?
        } else if self.lexer.eat(b'<') {
            self.vector_or_packed_struct(depth)?
        } else if self.lexer.eat_word("target") {
            self.target_type(depth)?
        } else if let Some(digits) = byte_width_digits(token.word()) {
            self.byte_type(digits)?
        } else if self.dialect == Dialect::Module && self.lexer.eat_word("x86_mmx") {
            return Ok(self.types.mmx());
        } else {
            return Err(self.lexer.expected("a type"));
        };
        Ok(self.types.intern(shape))
    }

    fn byte_type(&mut self, digits: &[u8]) -> Result<Shape, Error> {
        let width = decimal(digits).and_then(|width| u32::try_from(width).ok());
        let width = width.filter(|width| (1..=IntRange::MAX_WIDTH).contains(width));
        let wanted = "a byte type's width from 1 to the limit of 2^23";
        let width = width.ok_or_else(|| self.lexer.expected_of(ErrorKind::Limit, wanted))?;
        let token = self.lexer.advance();
        if let Some(release) = self.release.filter(|release| !release.has(Change::BYTE_TYPES)) {
            let what = format!("the type {token}");
            return Err(lacks(release, what, Change::BYTE_TYPES.release()).at(token.span()));
        }
        Ok(Shape::Byte(width))
    }

    /// Reads `addrspace(N)` if it is there; the default is 0.
    pub(crate) fn address_space(&mut self) -> Result<u32, Error> {
        if !self.lexer.eat_word("addrspace") {
            return Ok(0);
        }
        self.lexer.expect(b'(')?;
        let space = match self.lexer.eat_class(Class::String) {
            Some(name) => {
                self.types.data_layout.space_named(&name.contents()).ok_or_else(|| {
                    let wanted = r#"a number, "A", "G" or "P", or a name from the data layout"#;
                    name.error(format!("expected {wanted}, found {name}"))
                })?
            }
            None => self.lexer.unsigned(MAX_ADDRESS_SPACE)?,
        };
        self.lexer.expect(b')').map(|()| space)
    }

    fn fields(&mut self, depth: usize) -> Result<Box<[TypeId]>, Error> {
        self.lexer.expect(b'{')?;
        let mut fields = Vec::new();
        while if fields.is_empty() { !self.lexer.at(b'}') } else { self.lexer.eat(b',') } {
            fields.push(self.type_as(Role::Field, depth)?);
        }
        self.lexer.expect(b'}').map(|()| fields.into())
    }

    fn array(&mut self, depth: usize) -> Result<Shape, Error> {
        let length = self.lexer.unsigned(u64::MAX)?;
        self.lexer.expect_word("x")?;
        let element = self.type_as(Role::Element, depth)?;
        self.lexer.expect(b']').map(|()| Shape::Array { length, element })
    }

    fn vector_or_packed_struct(&mut self, depth: usize) -> Result<Shape, Error> {
        let shape = if self.lexer.at(b'{') {
            Shape::Struct { packed: true, fields: self.fields(depth)? }
        } else {
            let scalable = self.lexer.eat_word("vscale");
            if scalable {
                self.lexer.expect_word("x")?;
            }
            let count = self.lexer.token;
            let lanes = self.lexer.unsigned(u32::MAX)?;
            if lanes == 0 {
                return Err(count.error("a vector needs at least 1 lane, found 0"));
            }
            self.lexer.expect_word("x")?;
            Shape::Vector { lanes, scalable, element: self.type_as(Role::Lane, depth)? }
        };
        self.lexer.expect(b'>').map(|()| shape)
    }

    fn function_type(&mut self, result: TypeId, depth: usize) -> Result<TypeId, Error> {
        self.lexer.expect(b'(')?;
        let (mut params, mut variadic) = (Vec::new(), false);
        while !variadic
            && if params.is_empty() { !self.lexer.at(b')') } else { self.lexer.eat(b',') }
        {
            variadic = self.lexer.eat_class(Class::Dots).is_some();
            if !variadic {
                params.push(self.type_as(Role::Param, depth)?);
            }
        }
        self.lexer.expect(b')')?;
        Ok(self.types.intern(Shape::Function { result, params: params.into(), variadic }))
    }

    fn target_type(&mut self, depth: usize) -> Result<Shape, Error> {
        self.lexer.expect(b'(')?;
        let name = self.lexer.string()?.contents().into();
        let (mut types, mut integers) = (Vec::new(), Vec::new());
        while self.lexer.eat(b',') {
            if self.lexer.token.class == Class::Integer || !integers.is_empty() {
                integers.push(self.lexer.unsigned(u32::MAX)?);
            } else {
                types.push(self.nested_type(depth)?);
            }
        }
        self.lexer.expect(b')')?;
        Ok(Shape::Target { name, types: types.into(), integers: integers.into() })
    }
}
