//! All that stands outside functions.

use std::iter::successors;

use super::attrs::{Before, group_number};
use super::landmarks::skip_node_lines;
use super::linkage::linkage_named;
use super::outline::GroupText;
use super::state::TextReader;
use super::value::{skip_any_parentheses, skip_metadata, skip_value};
use crate::module::draft::{DraftAlias, OTHER};
use crate::module::linkage::Linkage;
use crate::module::model::header_text;
use crate::module::site::Callee;
use crate::module::source::{Source, What, Written};
use crate::module::symbols::Global;
use crate::text::grammar::Run;
use crate::text::lexer::{Class, Token, decimal};
use crate::text::words;
use crate::types::{DataLayout, Shape};
use crate::{AttrList, Error, Kind, Place};

#[derive(Clone, Copy, PartialEq)]
enum GlobalSort {
    Variable,
    Alias,
    IFunc,
}

fn not_an_entity(token: Token<'_>, is_first: bool) -> Error {
    let message = format!("expected `define`, `declare`, `@name =` or the like, found {token}");
    token.error(match is_first {
        true => format!("not LLVM IR: {message}; to get IR from source code, use `clang -S -emit-llvm` or `rustc --emit=llvm-ir`"),
        false => message,
    })
}

impl<'s> TextReader<'s, '_> {
    pub(super) fn entities(&mut self) -> Result<(), Error> {
        loop {
            if self.is_printed_by_llvm {
                skip_node_lines(&mut self.grammar.lexer, &mut self.metadata.nodes);
            }
            let mut first = self.grammar.lexer.advance();
            // The `!` of `!7` is a token of its own, so a space may follow it.
            if first.text == b"!" && self.grammar.lexer.token.class == Class::Integer {
                first.text = self.grammar.lexer.advance().text;
            }
            match first.class {
                Class::End => return Ok(()),
                Class::Name(sigil) if sigil != b'#' && self.grammar.lexer.at(b'=') => {
                    self.grammar.lexer.advance();
                    self.definition(sigil, first)?;
                }
                Class::Word if words::starts_entity(first.text) => self.keyword_entity(first)?,
                _ => return Err(not_an_entity(first, !self.has_read_an_entity)),
            }
            self.has_read_an_entity = true;
        }
    }

    fn definition(&mut self, sigil: u8, name: Token<'s>) -> Result<(), Error> {
        let lexer = &mut self.grammar.lexer;
        match sigil {
            b'!' => {
                match decimal(name.text).or(name.number()) {
                    Some(number) => self.metadata.nodes.push((number, lexer.used)),
                    None => self.metadata.names.push((name.text, lexer.used)),
                }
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
                if lexer.at(b'(') { lexer.skip_brackets() } else { lexer.integer().map(drop) }?;
                self.outline
                    .summary
                    .extend(self.options.for_editing.then_some(name.start..lexer.used));
                Ok(())
            }
        }
    }

    fn keyword_entity(&mut self, keyword: Token<'s>) -> Result<(), Error> {
        let lexer = &mut self.grammar.lexer;
        match keyword.text {
            b"define" => self.function(true),
            b"declare" => self.function(false),
            b"attributes" => self.group(keyword),
            b"source_filename" => {
                self.is_printed_by_llvm = true;
                lexer.expect(b'=')?;
                self.draft.header.source_filename = header_text(&lexer.string()?.contents());
                Ok(())
            }
            b"target" => {
                let is_layout = lexer.name_in(&[("datalayout", true), ("triple", false)])?;
                lexer.expect(b'=')?;
                let value = lexer.string()?.contents();
                if is_layout {
                    self.forget_phrases();
                    self.grammar.types.data_layout = DataLayout::parse(&value);
                    self.draft.header.data_layout = header_text(&value);
                } else {
                    self.draft.header.triple = header_text(&value);
                }
                Ok(())
            }
            b"module" => {
                // From LLVM 23 it may have properties, and then several strings.
                lexer.expect_word("asm")?;
                skip_any_parentheses(lexer)?;
                let first = lexer.string()?;
                for line in successors(Some(first), |_| lexer.eat_class(Class::String)) {
                    self.draft.header.assembly += &String::from_utf8_lossy(&line.contents());
                    self.draft.header.assembly.push('\n');
                }
                Ok(())
            }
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

    fn group(&mut self, keyword: Token<'s>) -> Result<(), Error> {
        self.begin_site(keyword.start);
        let lexer = &mut self.grammar.lexer;
        let number = group_number(lexer.token);
        let number = number.ok_or_else(|| lexer.expected("a group number such as `#0`"))?;
        let name = lexer.advance();
        lexer.expect(b'=')?;
        lexer.expect(b'{')?;
        self.note_start(Place::Function);
        let (mut run, skipped_before) = (Run::group(), self.skipped.len());
        self.continue_run(&mut run, Place::Function, Before::GroupEnd)?;
        self.grammar.lexer.expect(b'}')?;
        let attrs = run.finish();
        if attrs.is_empty() && self.skipped.len() == skipped_before {
            return Err(
                name.error(format!("group {name} is empty: expected at least one attribute"))
            );
        }
        // Of two definitions the last wins, as in LLVM.
        self.groups.insert(number, attrs.iter().collect());
        let is_memory = |it: &Written| it.what == What::Kind(Kind::MEMORY) && !it.is_bare;
        if self.site.source.written.iter().any(is_memory) {
            self.groups_with_memory.insert(number);
        }
        if self.options.for_editing {
            let span = keyword.start..self.grammar.lexer.used;
            let name = name.start - span.start..name.span().end - span.start;
            let source = Source { name, ..self.site.source.clone() };
            self.outline.groups.push(GroupText { number, span, source, attrs });
        }
        Ok(())
    }

    fn named_type(&mut self, name: Token<'s>) -> Result<(), Error> {
        self.forget_phrases();
        let grammar = &mut self.grammar;
        grammar.lexer.expect_word("type")?;
        let id = grammar.struct_named(name);
        if !grammar.lexer.eat_word("opaque") {
            let is_alias = grammar.lexer.token.class == Class::Name(b'%');
            let body = grammar.value_type()?;
            match grammar.types.shape(body).clone() {
                Shape::Struct { fields, packed } if !is_alias => {
                    grammar.types.define_struct(id, fields);
                    if packed {
                        grammar.types.pack_struct(id);
                    }
                }
                _ => _ = grammar.aliases.insert(id, body),
            }
        }
        if self.options.for_editing {
            self.outline.named_types.push((id, grammar.aliases.get(&id).copied().unwrap_or(id)));
        }
        Ok(())
    }

    fn global(&mut self, name: Token<'s>) -> Result<(), Error> {
        use GlobalSort::{Alias, IFunc, Variable};
        let lexer = &mut self.grammar.lexer;
        // In LLVM 3, `dllimport` was a linkage of its own.
        let is_declaration =
            matches!(lexer.token.word(), b"external" | b"extern_weak" | b"dllimport");
        let linkage = linkage_named(lexer.token.word()).unwrap_or_default();
        let sorts =
            [("global", Variable), ("constant", Variable), ("alias", Alias), ("ifunc", IFunc)];
        let sort = loop {
            if let Some(sort) = lexer.eat_name_in(&sorts) {
                break sort;
            }
            lexer
                .eat_class(Class::Word)
                .ok_or_else(|| lexer.expected("`global`, `constant`, `alias` or `ifunc`"))?;
            skip_any_parentheses(lexer)?;
        };
        if sort != Variable {
            return self.alias(name, linkage, sort);
        }
        let name = self.names.define(name, Callee::Other, &mut self.draft)?;
        if is_declaration { self.grammar.value_type().map(drop) } else { self.typed_value() }?;
        self.global_properties()?;

        self.begin_site(self.grammar.lexer.used);
        self.note_start(Place::Function);
        self.tail(Before::Entity)?;
        let tail = self.tail_number();
        self.variable_tails.push(tail);
        if self.options.for_editing {
            let source = if tail.is_some() { self.site.source.clone() } else { Source::default() };
            self.outline.variables.push((self.site.start, source));
        }
        self.draft.globals.push(Global { name, linkage, list: AttrList::new() });
        Ok(())
    }

    /// Over the releases: `T* @g`, `T, T* @g`, and an expression without its type.
    fn alias(
        &mut self,
        name: Token<'s>,
        mut linkage: Linkage,
        sort: GlobalSort,
    ) -> Result<(), Error> {
        let meaning = Callee::Alias(self.draft.aliases.len());
        let name = self.names.define(name, meaning, &mut self.draft)?;
        // Up to 3.5 the linkage followed the word `alias`.
        if let Some(named) = linkage_named(self.grammar.lexer.token.word()) {
            linkage = named;
            self.grammar.lexer.advance();
        }
        self.grammar.address_space()?;
        while self.grammar.at_type() {
            self.grammar.value_type()?;
            if !self.grammar.lexer.eat(b',') {
                break;
            }
        }
        let aliasee = self.value_behind_cast()?;
        let target = if sort == GlobalSort::Alias && aliasee.class == Class::Name(b'@') {
            self.names.target(aliasee, &mut self.draft)?
        } else {
            OTHER
        };
        self.draft.aliases.push(DraftAlias { name, linkage, target });
        self.global_properties()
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
}
