//! Function headers, and the calls in their bodies.

use super::attrs::Before;
use super::value::{skip_any_parentheses, skip_attachments, skip_metadata, skip_value};
use super::{Owner, Tail, TextReader, words};
use crate::module::site::Source;
use crate::module::typing::{Role, SiteId, Typing, fill_bare_types};
use crate::module::{Function, Site};
use crate::text::lexer::{Class, Token};
use crate::types::{Shape, TypeId};
use crate::{AttrList, AttrSet, Error, Place};

/// A header or call, up to the end of its parameters.
struct Head<'s, 'c> {
    sets: Vec<(Place, &'c AttrSet)>,
    /// The result, or on a call the whole function type.
    ty: TypeId,
    name: Token<'s>,
    params: Vec<TypeId>,
    has_dots: bool,
}

impl<'s, 'c> TextReader<'s, 'c> {
    pub(super) fn function(&mut self, is_definition: bool) -> Result<(), Error> {
        skip_attachments(&mut self.grammar.lexer)?;
        let head = self.head(Before::ParamEnd)?;
        let id = SiteId { function: self.module.functions.len(), call: None };
        let name = self.declare(head.name, Some(id.function))?;
        let mut tail = Tail::default();
        let unnamed_addr = self.function_properties(&mut tail)?;
        let site = self.site(id, head, tail, Role::Function { unnamed_addr });
        self.module.functions.push(Function {
            name,
            site,
            calls: Vec::new(),
            is_definition,
            alignment: None,
        });
        if is_definition {
            skip_attachments(&mut self.grammar.lexer)?;
            self.body(id.function)?;
        }
        Ok(())
    }

    /// Reads what follows the parameters, and returns whether it has `unnamed_addr`.
    fn function_properties(&mut self, tail: &mut Tail<'s>) -> Result<bool, Error> {
        let mut unnamed_addr = false;
        let mut seen = Vec::new();
        loop {
            self.tail(tail, Before::FunctionProperty)?;
            let lexer = &mut self.grammar.lexer;
            let property = lexer.token;
            if !words::is_function_property(property.word()) {
                return Ok(unnamed_addr);
            }
            if seen.contains(&property.text) {
                return Err(property.error(format!("the function already has {property}")));
            }
            seen.push(lexer.advance().text);
            match property.text {
                b"unnamed_addr" => unnamed_addr = true,
                b"gc" | b"partition" | b"section" => _ = lexer.string()?,
                b"personality" | b"prefix" | b"prologue" => self.typed_value()?,
                _ => skip_any_parentheses(lexer)?,
            }
        }
    }

    fn body(&mut self, function: usize) -> Result<(), Error> {
        self.grammar.lexer.expect(b'{')?;
        loop {
            let lexer = &mut self.grammar.lexer;
            match (lexer.token.class, lexer.token.text) {
                (Class::Punct(b'}'), _) => return lexer.expect(b'}'),
                (Class::Punct(b'(' | b'[' | b'{'), _) => lexer.skip_brackets()?,
                (Class::Word, b"call" | b"invoke" | b"callbr") => self.call(function)?,
                (Class::Word, b"define" | b"declare" | b"attributes")
                | (Class::End | Class::Unclosed | Class::Stray | Class::Punct(b')' | b']'), _) => {
                    return Err(lexer.expected("an instruction or the `}` that ends the function"));
                }
                _ => _ = lexer.advance(),
            }
        }
    }

    fn call(&mut self, function: usize) -> Result<(), Error> {
        self.grammar.lexer.advance();
        let head = self.head(Before::Value)?;
        let mut tail = Tail::default();
        self.tail(&mut tail, Before::Instruction)?;
        let id = SiteId { function, call: Some(self.module.functions[function].calls.len()) };
        let role = if head.name.text == b"asm" { Role::AsmCall } else { Role::IndirectCall };
        let site = self.site(id, head, tail, role);
        self.module.functions[function].calls.push(site);
        Ok(())
    }

    /// `after_param` tells a call, whose parameters have values, from a header.
    fn head(&mut self, after_param: Before) -> Result<Head<'s, 'c>, Error> {
        self.written.clear();
        self.skip_prefix()?;
        let result = self.attrs(Place::Return, Before::Type)?;
        self.grammar.address_space()?;
        let ty = self.grammar.any_type()?;
        let first = self.grammar.lexer.token;
        if after_param != Before::Value
            && (first.class != Class::Name(b'@') || first.text.len() == 1)
        {
            return Err(self.grammar.lexer.expected("the name of the function"));
        }
        let name = self.callee()?;
        self.grammar.lexer.expect(b'(')?;

        let sets = vec![(Place::Return, self.ctx.intern(&result))];
        let mut head = Head { sets, ty, name, params: Vec::new(), has_dots: false };
        let mut more = !self.grammar.lexer.at(b')');
        while more {
            head.has_dots = self.grammar.lexer.eat_class(Class::Dots).is_some();
            if !head.has_dots {
                self.param(&mut head, after_param)?;
            }
            more = !head.has_dots && self.grammar.lexer.eat(b',');
        }
        self.grammar.lexer.expect(b')').map(|()| head)
    }

    /// Passes a value, and returns its first token. A cast between typed pointers is no cast
    /// today, so of one it returns the operand's.
    fn callee(&mut self) -> Result<Token<'s>, Error> {
        let is_cast = self.grammar.lexer.eat_word("bitcast");
        if is_cast {
            self.grammar.lexer.expect(b'(')?;
            self.grammar.value_type()?;
        }
        let name = self.grammar.lexer.token;
        skip_value(&mut self.grammar.lexer)?;
        if is_cast {
            self.grammar.lexer.expect_word("to")?;
            self.grammar.value_type()?;
            self.grammar.lexer.expect(b')')?;
        }
        Ok(name)
    }

    fn skip_prefix(&mut self) -> Result<(), Error> {
        let lexer = &mut self.grammar.lexer;
        loop {
            let word = lexer.token.word();
            if words::is_calling_convention(word) {
                lexer.advance();
                lexer.eat_class(Class::Integer);
                skip_any_parentheses(lexer)?;
            } else if words::is_linkage(word) || words::is_fast_math(word) {
                lexer.advance();
            } else {
                return Ok(());
            }
        }
    }

    fn param(&mut self, head: &mut Head<'s, 'c>, after: Before) -> Result<(), Error> {
        let first = self.grammar.lexer.token;
        let place = Place::Param(
            head.params.len().try_into().map_err(|_| first.error("over 2^32 parameters"))?,
        );
        let ty = self.grammar.value_type()?;
        head.params.push(ty);
        if after == Before::Value && *self.grammar.types.shape(ty) == Shape::Metadata {
            return if self.grammar.at_type() {
                self.typed_value()
            } else {
                skip_metadata(&mut self.grammar.lexer)
            };
        }
        let mut attrs = self.attrs(place, after)?;
        if !attrs.is_empty() {
            fill_bare_types(&mut attrs, ty, &mut self.grammar.types)
                .map_err(|error| error.at(first.span()))?;
            head.sets.push((place, self.ctx.intern(&attrs)));
        }
        if after == Before::Value {
            return skip_value(&mut self.grammar.lexer);
        }
        self.grammar.lexer.eat_class(Class::Name(b'%'));
        Ok(())
    }

    /// Returns the site without its function attributes, and notes what the end must do for it.
    fn site(&mut self, id: SiteId, head: Head<'s, 'c>, tail: Tail<'s>, role: Role) -> Site {
        self.defer(Owner::Site(id), tail);
        let mut site = Site::new(AttrList::from_sets(self.ctx, head.sets.iter().copied()));
        let callee =
            Some(head.name).filter(|name| id.call.is_some() && name.class == Class::Name(b'@'));
        if self.options.signatures {
            let mut written = std::mem::take(&mut self.written);
            written.sort_by_key(|written| written.place);
            site.source = Some(Box::new(Source { name: head.name.span(), written }));
        }
        let typing = self.options.signatures.then(|| self.typing(head, role));
        if callee.is_some() || typing.is_some() {
            self.callees.push((id, callee, typing));
        }
        site
    }

    fn typing(&self, head: Head<'s, 'c>, role: Role) -> Typing {
        let types = &self.grammar.types;
        // Up to 3.6 a call gave a pointer to its function type; since then, such a type is a result.
        let pointee = types.pointee(head.ty).filter(|&pointee| {
            let fits = matches!(types.shape(pointee), Shape::Function { variadic: true, params, .. } if head.params.starts_with(params));
            fits && !matches!(role, Role::Function { .. })
        });
        let (result, fixed_params) = match types.shape(pointee.unwrap_or(head.ty)) {
            Shape::Function { result, params, variadic } => {
                (*result, variadic.then_some(params.len()))
            }
            _ => (head.ty, head.has_dots.then_some(head.params.len())),
        };
        Typing { result, params: head.params, fixed_params, role }
    }
}
