//! The parts of a module: its variables, functions, types and the rest.

use std::borrow::Cow;
use std::mem::take;

use memchr::{memchr2, memmem};

use super::converter::{Body, Converter, refusal};
use super::intrinsics::{Operand, Signature};
use super::values::Attributes;
use crate::module::ll::{UTF8_MARK, never_defined};
use crate::releases::{Change, Words};
use crate::text::lexer::{Class, Token};
use crate::types::Shape;
use crate::{Error, Release};

/// The fields of a summary that a later `llvm-dis` prints for an earlier release's module.
const SUMMARY_FIELDS: [(&str, Change); 2] = [
    ("importType:", Change::SUMMARY_IMPORT_TYPE),
    ("noRenameOnPromotion:", Change::SUMMARY_RENAMING),
];

impl<'s> Converter<'s> {
    pub(super) fn module(&mut self, writer: Option<Release>) -> Result<(), Error> {
        if self.grammar.lexer.source().starts_with(UTF8_MARK) {
            self.output.discard(0..UTF8_MARK.len(), "the byte-order mark");
            self.lexer().resume_at(UTF8_MARK.len());
        }
        while self.token().class != Class::End {
            self.entity()?;
        }
        self.settle_globals()?;
        self.fit_processors()?;
        self.settle_metadata()?;
        self.settle_descriptions(writer);
        Ok(())
    }

    fn entity(&mut self) -> Result<(), Error> {
        let first = self.lexer().advance();
        if let Class::Name(_) = first.class {
            self.lexer().expect(b'=')?;
        }
        match (first.class, first.word()) {
            (Class::Name(b'@'), _) => self.global(first),
            (Class::Name(b'%'), _) => self.named_type(first),
            (Class::Name(b'!'), _) => self.metadata_definition(first),
            (Class::Name(b'^'), _) => self.summary_entry(first),
            (Class::Name(b'$'), _) => {
                self.lexer().expect_word("comdat")?;
                self.comdat_selection()
            }
            (_, b"declare" | b"define") => self.function(first),
            (_, b"attributes") => self.group(),
            (_, b"target") => self.target_property(),
            (_, b"module") => self.module_assembly(),
            (_, b"source_filename") => {
                self.lexer().expect(b'=')?;
                self.lexer().string().map(drop)
            }
            (_, b"uselistorder" | b"uselistorder_bb") => self.order_of_uses(first),
            _ => Err(first.error(format!("expected a definition or declaration, found {first}"))),
        }
    }

    fn comdat_selection(&mut self) -> Result<(), Error> {
        let (word, words) = (self.lexer().advance(), Words::of("comdat"));
        let synonyms = [&b"noduplicates"[..], b"nodeduplicate"];
        match synonyms.into_iter().find(|synonym| words.has(self.target, synonym)) {
            Some(synonym) if synonyms.contains(&word.text) && synonym != word.text => {
                self.output.replace(word.span(), synonym);
                Ok(())
            }
            _ => self.require_word(words, "selection", word),
        }
    }

    fn group(&mut self) -> Result<(), Error> {
        self.take(Class::Name(b'#'), "the number of a group")?;
        self.lexer().expect(b'=')?;
        self.lexer().expect(b'{')?;
        self.attributes()?;
        self.lexer().expect(b'}')
    }

    fn named_type(&mut self, name: Token<'s>) -> Result<(), Error> {
        self.lexer().expect_word("type")?;
        if self.lexer().eat_word("opaque") {
            return Ok(());
        }
        let (id, body) = (self.grammar.struct_named(name), self.type_in_memory()?);
        match self.grammar.types.shape(body).clone() {
            Shape::Struct { fields, packed } => {
                self.grammar.types.define_struct(id, fields);
                if packed {
                    self.grammar.types.pack_struct(id);
                }
            }
            _ => _ = self.grammar.aliases.insert(id, body),
        }
        Ok(())
    }

    /// `module asm "a"`, or from LLVM 23 `module asm(key: "value") "a" "b"`
    fn module_assembly(&mut self) -> Result<(), Error> {
        self.lexer().expect_word("asm")?;
        let (is_kept, start) = (self.target.has(Change::ASSEMBLY_PROPERTIES), self.lexer().used);
        let has_properties = self.lexer().at(b'(');
        if has_properties {
            self.lexer().skip_brackets()?;
        }
        let first = self.lexer().string()?;
        if has_properties && !is_kept {
            self.output.replace(start..first.start, " ");
            self.output.count_dropped("the processor that `module asm` names");
        }
        while let Some(line) = self.lexer().eat_class(Class::String) {
            if !is_kept {
                let before = self.text(0..line.start);
                let indent = before.iter().rev().take_while(|&&byte| byte == b' ').count();
                let gap = if before[..line.start - indent].ends_with(b"\n") { "" } else { " " };
                self.output.replace(line.start - indent..line.start, format!("{gap}module asm "));
            }
        }
        Ok(())
    }

    fn summary_entry(&mut self, number: Token<'s>) -> Result<(), Error> {
        self.take(Class::Label, "the sort of an entry")?;
        self.lexer().expect(b':')?;
        if self.lexer().eat_class(Class::Integer).is_none() {
            self.lexer().skip_brackets()?;
        }
        let mut span = self.span_from(number.start);
        let after = self.text(span.end..self.token().start);
        if after.starts_with(b" ; guid = ") {
            span.end += memchr2(b'\r', b'\n', after).unwrap_or(after.len());
        }
        self.descriptions.push((span, "an entry of the ThinLTO summary"));
        Ok(())
    }

    /// Reads what follows `uselistorder` or `uselistorder_bb`.
    pub(super) fn order_of_uses(&mut self, keyword: Token<'s>) -> Result<(), Error> {
        if keyword.text == b"uselistorder" {
            self.typed_value()?;
        } else {
            self.take(Class::Name(b'@'), "a function")?;
            self.lexer().expect(b',')?;
            self.take(Class::Name(b'%'), "a block")?;
        }
        self.lexer().expect(b',')?;
        self.lexer().skip_brackets()?;
        self.descriptions.push((self.span_from(keyword.start), "`uselistorder`"));
        Ok(())
    }

    /// Each release has its own form of these, and can make them anew.
    fn settle_descriptions(&mut self, writer: Option<Release>) {
        let descriptions = take(&mut self.descriptions);
        let mentions = |label: &str| {
            let mut texts = descriptions.iter().map(|(span, _)| self.text(span.clone()));
            texts.any(|text| memmem::find(text, label.as_bytes()).is_some())
        };
        let has_later_field = SUMMARY_FIELDS
            .iter()
            .any(|&(field, change)| !self.target.has(change) && mentions(field));
        // Only `llvm-as` can read this entry. The tools that have no use for a summary refuse it.
        let has_rare_entry = mentions("typeidCompatibleVTable:");
        let is_as_written = writer == Some(self.target) && !self.output.is_changed();
        if !is_as_written || has_later_field || has_rare_entry {
            descriptions.into_iter().for_each(|(span, what)| self.output.discard(span, what));
        }
    }

    /// Reads linkage, visibility, a calling convention, a result's attributes and their like.
    pub(super) fn prefix(&mut self) -> Result<(), Error> {
        let words = Words::of("prefix");
        loop {
            let word = self.token();
            // A convention may be given by its number: `cc 10` or `cc10`.
            let is_numbered = matches!(word.word(), [b'c', b'c', b'0'..=b'9', ..]);
            if !is_numbered && words.releases(word.word()).is_none() {
                if self.attribute(&mut Attributes::default())? {
                    continue;
                }
                return Ok(());
            }
            self.lexer().advance();
            match word.text {
                _ if is_numbered => {}
                b"cc" => _ = self.lexer().unsigned(u32::MAX)?,
                b"addrspace" => self.address_space()?,
                _ if self.lexer().at(b'(') => self.lexer().skip_brackets()?,
                _ => {}
            }
            if !is_numbered {
                self.require_word(words, "keyword", word)?;
            }
        }
    }

    pub(super) fn define(&mut self, name: Token<'s>, key: Cow<'s, [u8]>) -> Result<(), Error> {
        if let Some(number) = name.number() {
            self.globals.numbered = self.follow_numbering(self.globals.numbered, number, name)?;
        }
        if !self.globals.defined.insert(key) {
            return Err(name.error(format!("{name} is defined twice")));
        }
        Ok(())
    }

    fn settle_globals(&mut self) -> Result<(), Error> {
        let globals = &self.globals;
        let infers = self.target.has(Change::IMPLICIT_INTRINSICS);
        let missing = globals.awaited.iter().filter(|(key, (_, can_be_inferred))| {
            !(globals.defined.contains(*key) || infers && *can_be_inferred)
        });
        if let Some((key, &(name, _))) = missing.min_by_key(|(_, (name, _))| name.start) {
            return Err(if key.starts_with(b"llvm.") {
                refusal(name, format!("{name} has no declaration that {} takes", self.target))
            } else {
                never_defined(name).at(name.span())
            });
        }
        for (name, declaration) in &globals.needed {
            if !globals.defined.contains(name.as_bytes()) {
                self.output.append(declaration.as_str());
            }
        }
        Ok(())
    }

    fn global(&mut self, name: Token<'s>) -> Result<(), Error> {
        self.define(name, name.contents())?;
        let has_value = !matches!(self.token().word(), b"external" | b"extern_weak");
        self.prefix()?;
        let sort = self.lexer().advance();
        let takes_metadata = match sort.word() {
            b"global" | b"constant" => {
                let ty = self.type_in_memory()?;
                if has_value {
                    self.value(ty)?;
                }
                true
            }
            b"alias" | b"ifunc" => {
                let ty = self.ty()?;
                self.lexer().expect(b',')?;
                // An expression stands without its type.
                if self.grammar.at_type() {
                    self.typed_value().map(drop)?
                } else {
                    self.value(ty)?
                }
                sort.text == b"ifunc" && self.target.has(Change::METADATA_ON_IFUNCS)
            }
            _ => return self.require_among(None, format_args!("{sort} on a global"), sort),
        };
        loop {
            let start = self.token().start;
            if !self.lexer().eat(b',') {
                return self.groups();
            }
            if self.token().class != Class::Name(b'!') {
                self.property("variable")?;
                continue;
            }
            let kind = self.attachment(start)?;
            if !takes_metadata {
                self.output.discard(self.span_from(start), format_args!("{kind} on {sort}"));
            }
        }
    }

    /// A variable's attributes.
    fn groups(&mut self) -> Result<(), Error> {
        if matches!(self.token().class, Class::Name(b'#') | Class::String) {
            self.attributes()?;
        }
        Ok(())
    }

    /// Reads one property of a `variable` or a `function`, such as its section.
    fn property(&mut self, owner: &str) -> Result<(), Error> {
        let word = self.lexer().advance();
        self.require_word(Words::of(owner), "property", word)?;
        match word.text {
            b"section" | b"partition" | b"code_model" | b"gc" => self.lexer().string().map(drop),
            b"align" => self.alignment().map(drop),
            b"addrspace" => self.address_space(),
            b"comdat" if self.lexer().at(b'(') => self.lexer().skip_brackets(),
            b"prefix" | b"prologue" | b"personality" => self.typed_value().map(drop),
            _ => Ok(()),
        }
    }

    fn function(&mut self, keyword: Token<'s>) -> Result<(), Error> {
        self.body = Body::default();
        self.function_attachments()?;
        self.prefix()?;
        let start = self.token().start;
        let (result, result_span) = (self.ty()?, self.span_from(start));
        let name = self.take(Class::Name(b'@'), "the name of a function")?;
        let (mut operands, mut is_variadic) = (Vec::new(), false);
        self.list(b"()", |this| {
            is_variadic = this.lexer().eat_class(Class::Dots).is_some();
            operands.extend(if is_variadic { None } else { Some(this.parameter()?) });
            Ok(())
        })?;
        self.function_properties()?;
        if keyword.text == b"define" {
            self.define(name, name.contents())?;
            self.function_attachments()?;
            return self.blocks();
        }
        if !name.contents().starts_with(b"llvm.") {
            return self.define(name, name.contents());
        }
        let params = operands.iter().map(|operand| operand.ty).collect();
        let ty =
            self.grammar.types.intern(Shape::Function { result, params, variadic: is_variadic });
        let signature = Signature { name, ty, result, result_span, operands };
        self.intrinsic_declaration(&signature, self.span_from(keyword.start))
    }

    fn parameter(&mut self) -> Result<Operand, Error> {
        self.operand(|this, _| {
            let name = this.lexer().eat_class(Class::Name(b'%'));
            if let Some(name) = name.filter(|name| name.number().is_some()) {
                this.require(Change::NUMBERED_PARAMETERS, "numbers on parameters", name)?;
            }
            this.name_value(name)
        })
    }

    fn function_properties(&mut self) -> Result<(), Error> {
        loop {
            self.attributes()?;
            let word = self.token();
            if self.lexer().eat_word("prefalign") {
                self.lexer().skip_brackets()?;
                if !self.target.has(Change::PREFERRED_ALIGNMENT) {
                    self.output.discard(self.span_from(word.start), word);
                }
            } else if Words::of("function").releases(word.word()).is_some() {
                self.property("function")?;
            } else {
                return Ok(());
            }
        }
    }

    fn function_attachments(&mut self) -> Result<(), Error> {
        while self.token().class == Class::Name(b'!') {
            self.attachment(self.token().start)?;
        }
        Ok(())
    }
}
