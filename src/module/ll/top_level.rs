//! All that stands outside functions.

use super::attrs::Before;
use super::value::{skip_any_parentheses, skip_metadata, skip_value};
use super::{Owner, Symbol, Tail, TextReader, words};
use crate::module::Global;
use crate::text::grammar::Run;
use crate::text::lexer::{Class, Token};
use crate::types::Shape;
use crate::{AttrList, Error, Place};

fn not_an_entity(token: Token<'_>, is_first: bool) -> Error {
    let message = format!("expected `define`, `declare`, `@name =` or the like, found {token}");
    token.error(match is_first {
        true => format!("not LLVM IR: {message}; to get IR from source code, use `clang -S -emit-llvm` or `rustc --emit=llvm-ir`"),
        false => message,
    })
}

impl<'s> TextReader<'s, '_> {
    pub(super) fn entities(&mut self) -> Result<(), Error> {
        let start = self.grammar.lexer.token.start;
        loop {
            let first = self.grammar.lexer.advance();
            match first.class {
                Class::End => return Ok(()),
                Class::Name(sigil) if sigil != b'#' && self.grammar.lexer.at(b'=') => {
                    self.grammar.lexer.advance();
                    self.definition(sigil, first)?;
                }
                Class::Word if words::starts_entity(first.text) => self.keyword_entity(first)?,
                _ => return Err(not_an_entity(first, first.start == start)),
            }
        }
    }

    fn definition(&mut self, sigil: u8, name: Token<'s>) -> Result<(), Error> {
        let lexer = &mut self.grammar.lexer;
        match sigil {
            b'!' => {
                self.highest_defined_metadata = self.highest_defined_metadata.max(name.number());
                _ = lexer.eat_word("distinct") || lexer.eat_word("metadata");
                skip_metadata(lexer)
            }
            b'@' => self.global(name),
            b'%' => self.named_type(name),
            b'$' => {
                lexer.expect_word("comdat")?;
                let kinds =
                    ["any", "exactmatch", "largest", "nodeduplicate", "noduplicates", "samesize"];
                lexer.name_in(&kinds.map(|kind| (kind, ())))
            }
            _ => {
                lexer.eat_class(Class::Label).ok_or_else(|| lexer.expected("a summary entry"))?;
                lexer.expect(b':')?;
                if lexer.at(b'(') { lexer.skip_brackets() } else { lexer.integer().map(drop) }
            }
        }
    }

    fn keyword_entity(&mut self, keyword: Token<'s>) -> Result<(), Error> {
        let lexer = &mut self.grammar.lexer;
        match keyword.text {
            b"define" => self.function(true),
            b"declare" => self.function(false),
            b"attributes" => self.group(),
            b"source_filename" => {
                self.is_printed_by_llvm = true;
                lexer.expect(b'=')?;
                lexer.string().map(drop)
            }
            b"target" => {
                let is_layout = lexer.name_in(&[("datalayout", true), ("triple", false)])?;
                lexer.expect(b'=')?;
                let value = lexer.string()?;
                if is_layout {
                    self.grammar.set_data_layout(&value.contents());
                }
                Ok(())
            }
            b"module" => lexer.expect_word("asm").and_then(|()| lexer.string().map(drop)),
            b"deplibs" => lexer.expect(b'=').and_then(|()| lexer.skip_brackets()),
            b"uselistorder" => self.typed_value().and_then(|()| self.use_list_indexes()),
            _ => {
                skip_value(lexer)?;
                lexer.expect(b',')?;
                skip_value(lexer)?;
                self.use_list_indexes()
            }
        }
    }

    fn use_list_indexes(&mut self) -> Result<(), Error> {
        self.grammar.lexer.expect(b',')?;
        self.grammar.lexer.skip_brackets()
    }

    pub(super) fn typed_value(&mut self) -> Result<(), Error> {
        self.grammar.value_type()?;
        skip_value(&mut self.grammar.lexer)
    }

    fn group(&mut self) -> Result<(), Error> {
        let lexer = &mut self.grammar.lexer;
        let number = Some(lexer.token)
            .filter(|name| name.class == Class::Name(b'#'))
            .and_then(Token::number);
        let number = number.ok_or_else(|| lexer.expected("a group number such as `#0`"))?;
        let name = lexer.advance();
        lexer.expect(b'=')?;
        lexer.expect(b'{')?;
        let (mut run, skipped_before) = (Run::group(), self.skipped.len());
        self.continue_run(&mut run, Place::Function, Before::GroupEnd)?;
        self.grammar.lexer.expect(b'}')?;
        let attrs = run.finish();
        if attrs.is_empty() && self.skipped.len() == skipped_before {
            return Err(
                name.error(format!("group {name} is empty: expected at least one attribute"))
            );
        }
        self.groups.entry(number).or_default().extend(attrs.iter());
        Ok(())
    }

    fn named_type(&mut self, name: Token<'s>) -> Result<(), Error> {
        let grammar = &mut self.grammar;
        grammar.lexer.expect_word("type")?;
        if !grammar.lexer.eat_word("opaque") {
            let is_alias = grammar.lexer.token.class == Class::Name(b'%');
            let (id, body) = (grammar.struct_named(name), grammar.value_type()?);
            match grammar.types.shape(body).clone() {
                Shape::Struct { fields, .. } if !is_alias => {
                    grammar.types.define_struct(id, fields)
                }
                _ => _ = grammar.aliases.insert(id, body),
            }
        }
        Ok(())
    }

    /// Notes a global name, and returns it as it is printed.
    pub(super) fn declare(
        &mut self,
        name: Token<'s>,
        function: Option<usize>,
    ) -> Result<String, Error> {
        let symbol = Symbol::of(name);
        let printed = symbol.printed();
        if name.text != b"@\"\"" && self.symbols.insert(symbol, function).is_some() {
            return Err(name.error(format!("{name} is defined twice")));
        }
        Ok(printed)
    }

    fn global(&mut self, name: Token<'s>) -> Result<(), Error> {
        let name = self.declare(name, None)?;
        let lexer = &mut self.grammar.lexer;
        // In LLVM 3, `dllimport` was a linkage of its own.
        let is_declaration =
            matches!(lexer.token.word(), b"external" | b"extern_weak" | b"dllimport");
        let sorts = [("global", true), ("constant", true), ("alias", false), ("ifunc", false)];
        let is_variable = loop {
            if let Some(is_variable) = lexer.eat_name_in(&sorts) {
                break is_variable;
            }
            lexer
                .eat_class(Class::Word)
                .ok_or_else(|| lexer.expected("`global`, `constant`, `alias` or `ifunc`"))?;
            skip_any_parentheses(lexer)?;
        };
        if !is_variable {
            self.unnamed_aliases += usize::from(name.is_empty());
            return self.aliasee().and_then(|()| self.global_properties());
        }
        if is_declaration { self.grammar.value_type().map(drop) } else { self.typed_value() }?;
        self.global_properties()?;

        let mut tail = Tail::default();
        self.tail(&mut tail, Before::Entity)?;
        self.defer(Owner::Global(self.module.globals.len()), tail);
        self.module.globals.push(Global { name, list: AttrList::new() });
        Ok(())
    }

    /// Over the releases: `T* @g`, `T, T* @g`, and an expression without its type.
    fn aliasee(&mut self) -> Result<(), Error> {
        while words::is_linkage(self.grammar.lexer.token.word()) {
            self.grammar.lexer.advance();
        }
        self.grammar.address_space()?;
        while self.grammar.at_type() {
            self.grammar.value_type()?;
            if !self.grammar.lexer.eat(b',') {
                break;
            }
        }
        skip_value(&mut self.grammar.lexer)
    }

    fn global_properties(&mut self) -> Result<(), Error> {
        let lexer = &mut self.grammar.lexer;
        while lexer.eat(b',') {
            if lexer.eat_class(Class::Name(b'!')).is_some() {
                skip_metadata(lexer)?;
                continue;
            }
            match lexer
                .eat_class(Class::Word)
                .ok_or_else(|| lexer.expected("a property such as `align`"))?
                .text
            {
                b"section" | b"partition" | b"code_model" => _ = lexer.string()?,
                b"align" => _ = lexer.unsigned(u64::MAX)?,
                _ => skip_any_parentheses(lexer)?,
            }
        }
        Ok(())
    }

    pub(super) fn defer(&mut self, owner: Owner, tail: Tail<'s>) {
        if !(tail.inline.is_empty() && tail.groups.is_empty()) {
            self.tails.push((owner, tail));
        }
    }
}
