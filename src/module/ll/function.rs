//! Function headers, and the calls in their bodies.

use super::attrs::Before;
use super::head::Head;
use super::landmarks::skip_to_landmark;
use super::state::TextReader;
use super::value::{skip_any_parentheses, skip_attachments};
use crate::module::draft::{DraftFunction, DraftSite, Form, INLINE_ASM, OTHER};
use crate::module::site::Callee;
use crate::module::typing::Typing;
use crate::releases::Change;
use crate::text::lexer::Class;
use crate::text::scan::is_in_name;
use crate::text::words;
use crate::types::Shape;
use crate::{Error, Place};

impl<'s> TextReader<'s, '_> {
    /// Reads what follows `define` or `declare`.
    pub(super) fn function(&mut self, is_definition: bool) -> Result<(), Error> {
        self.begin_site(self.grammar.lexer.used);
        skip_attachments(&mut self.grammar.lexer)?;
        let head = self.head(Before::ParamEnd)?;
        let meaning = Callee::Function(self.draft.functions.len());
        let name = self.names.define(head.name, meaning, &mut self.draft)?;
        if name.starts_with("@llvm.lifetime.") {
            self.draft
                .header
                .spellings
                .note(Change::UNSIZED_LIFETIMES, self.site.params.len() == 1);
        }
        let unnamed_addr = self.function_properties()?;
        let own = self.end_site(&head, true, OTHER);
        let calls = if is_definition { self.body()? } else { Vec::new() };
        self.draft.functions.push(DraftFunction {
            name,
            linkage: head.linkage,
            is_definition,
            unnamed_addr,
            alignment: None,
            own,
            calls,
        });
        Ok(())
    }

    /// Reads what follows the parameters, and returns whether it has `unnamed_addr`.
    fn function_properties(&mut self) -> Result<bool, Error> {
        let mut seen = Vec::new();
        let mut has_noted_start = false;
        loop {
            // These stand before the attributes, and the other properties after them.
            let word = self.grammar.lexer.token.word();
            let leads = matches!(word, b"unnamed_addr" | b"local_unnamed_addr" | b"addrspace");
            if !leads && !std::mem::replace(&mut has_noted_start, true) {
                self.note_start(Place::Function);
            }
            self.tail(Before::FunctionProperty)?;
            let lexer = &mut self.grammar.lexer;
            let property = lexer.token;
            if !words::is_function_property(property.word()) {
                return Ok(seen.contains(&b"unnamed_addr".as_slice()));
            }
            if seen.contains(&property.text) {
                return Err(property.error(format!("the function already has {property}")));
            }
            seen.push(lexer.advance().text);
            match property.text {
                b"gc" | b"partition" | b"section" => _ = lexer.string()?,
                b"personality" | b"prefix" | b"prologue" => self.typed_value()?,
                _ => skip_any_parentheses(lexer)?,
            }
        }
    }

    fn body(&mut self) -> Result<Vec<DraftSite>, Error> {
        skip_attachments(&mut self.grammar.lexer)?;
        self.grammar.lexer.expect(b'{')?;
        let (mut calls, mut landmark) = (Vec::new(), 0);
        loop {
            let lexer = &mut self.grammar.lexer;
            if lexer.token.start > landmark {
                landmark = skip_to_landmark(lexer);
            }
            match (lexer.token.class, lexer.token.text) {
                (Class::Punct(b'}'), _) => {
                    calls.shrink_to_fit();
                    return lexer.expect(b'}').map(|()| calls);
                }
                (Class::Punct(b'{'), _) => lexer.skip_brackets()?,
                (Class::Word, b"call" | b"invoke" | b"callbr") => calls.push(self.call()?),
                (Class::Word, b"define" | b"declare")
                | (Class::End | Class::Unclosed | Class::Stray, _) => {
                    return Err(lexer.expected("an instruction or the `}` that ends the function"));
                }
                _ => _ = lexer.advance(),
            }
        }
    }

    fn call(&mut self) -> Result<DraftSite, Error> {
        let keyword = self.grammar.lexer.advance();
        self.begin_site(keyword.start);
        let head = self.head(Before::Value)?;
        self.note_start(Place::Function);
        self.tail(Before::Instruction)?;
        let target = match head.name.class {
            Class::Name(b'@') => self.names.called(head.name, &mut self.draft)?,
            _ if head.name.text == b"asm" => INLINE_ASM,
            _ => OTHER,
        };
        Ok(self.end_site(&head, false, target))
    }

    fn end_site(&mut self, head: &Head<'s>, is_header: bool, target: u32) -> DraftSite {
        self.site.list.tail = self.tail_number();
        self.site.list.is_header = is_header;
        let list = self.lists.number(&self.site.list) as u64;
        let mut form = Form { list, typing: None, source: None };
        // The source takes the high bits of the position, which are nearly always zero.
        let offset = self.site.start as u32;
        if self.options.signatures {
            let typing = self.typing(head, is_header);
            form.typing = Some(self.draft.typings.number(&typing));
            self.site.params = typing.params;

            let (start, source) = (self.site.start, &mut self.site.source);
            source.base = start - offset as usize;
            source.name = head.name.start - start..head.name.span().end - start;
            source.written.sort_by_key(|written| written.place);
            form.source = Some(self.draft.sources.number(source));
        }
        DraftSite { form: self.draft.forms.number(&form), offset, target }
    }

    /// Takes the current site's parameters.
    fn typing(&mut self, head: &Head<'s>, is_header: bool) -> Typing {
        let (types, params) = (&self.grammar.types, std::mem::take(&mut self.site.params));
        // Up to 3.6 a call gave a pointer to its function type; since then, such a type is a result.
        let pointee = types.pointee(head.ty).filter(|&pointee| match types.shape(pointee) {
            Shape::Function { variadic: true, params: fixed, .. } => {
                !is_header && params.starts_with(fixed)
            }
            _ => false,
        });
        let (result, fixed_params) = match types.shape(pointee.unwrap_or(head.ty)) {
            Shape::Function { result, params, variadic } => {
                (*result, variadic.then_some(params.len()))
            }
            _ => (head.ty, head.has_dots.then_some(params.len())),
        };
        let before = &self.grammar.lexer.source()[..self.site.start];
        let is_must_tail = !is_header && ends_in_must_tail(before);
        Typing { convention: head.convention, result, params, fixed_params, is_must_tail }
    }
}

/// The search for a call passes over the word before it. One on an earlier line may be a comment.
fn ends_in_must_tail(text: &[u8]) -> bool {
    let gap = text.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let before = text[..text.len() - gap].strip_suffix(b"musttail").and_then(<[u8]>::last);
    before.is_some_and(|&byte| !is_in_name(byte) && !b"%@!".contains(&byte))
}
