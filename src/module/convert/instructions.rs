//! The body of a function.

use super::calls::Statement;
use super::converter::Converter;
use crate::Error;
use crate::releases::{Change, Words};
use crate::text::lexer::{Class, Token, decimal};
use crate::types::{Shape, TypeId};

/// From the weakest on, by what they order when a `cmpxchg` only loads.
const ORDERINGS: [(&str, u8); 6] = [
    ("unordered", 0),
    ("monotonic", 0),
    ("release", 0),
    ("acquire", 1),
    ("acq_rel", 1),
    ("seq_cst", 2),
];

fn ends_block(opcode: &[u8]) -> bool {
    matches!(opcode, b"ret" | b"br" | b"switch" | b"indirectbr" | b"invoke" | b"callbr")
        || matches!(opcode, b"resume" | b"catchswitch" | b"catchret" | b"cleanupret")
        || opcode == b"unreachable"
}

impl<'s> Converter<'s> {
    pub(super) fn blocks(&mut self) -> Result<(), Error> {
        self.lexer().expect(b'{')?;
        let mut is_in_block = false;
        while is_in_block || !self.lexer().eat(b'}') {
            let first = self.token();
            if first.word().starts_with(b"uselistorder") {
                self.lexer().advance();
                self.order_of_uses(first)?;
            } else if !is_in_block {
                self.label()?;
                is_in_block = true;
            } else if first.class == Class::Name(b'#') {
                self.debug_record()?;
            } else {
                is_in_block = !ends_block(self.instruction()?.text);
            }
        }
        Ok(())
    }

    /// Reads the label of a block, if it has one.
    fn label(&mut self) -> Result<(), Error> {
        self.body.added_result = None;
        let Some(label) = self.lexer().eat_class(Class::Label) else {
            return self.name_value(None);
        };
        if let Some(number) = decimal(label.text) {
            self.require(Change::NUMBERED_LABELS, "numbers on blocks", label)?;
            self.body.numbered = self.follow_numbering(self.body.numbered, number, label)?;
        }
        self.lexer().expect(b':')
    }

    /// Takes note of a new value. One without a name gets the next number.
    pub(super) fn name_value(&mut self, name: Option<Token<'s>>) -> Result<(), Error> {
        self.body.numbered = match name.map(|name| (name, name.number())) {
            Some((name, Some(number))) => {
                self.follow_numbering(self.body.numbered, number, name)?
            }
            Some((_, None)) => self.body.numbered,
            None => self.body.numbered.saturating_add(1),
        };
        Ok(())
    }

    /// Returns its opcode.
    fn instruction(&mut self) -> Result<Token<'s>, Error> {
        let start = self.token().start;
        let name = self.lexer().eat_class(Class::Name(b'%'));
        if name.is_some() {
            self.lexer().expect(b'=')?;
        }
        let statement = Statement { start, opcode_start: self.token().start };
        _ = self.lexer().eat_name_in(&[("tail", ()), ("musttail", ()), ("notail", ())]);
        let opcode = self.take(Class::Word, "an instruction")?;
        match opcode.text {
            b"ptrtoaddr" => self.pointer_to_address(opcode),
            _ => self.require_word(Words::of("instruction"), "instruction", opcode)?,
        }
        let modifiers = self.modifiers(opcode, Words::of(opcode.text))?;
        let has_result = match opcode.text {
            b"call" | b"invoke" | b"callbr" => self.call(statement, opcode, &modifiers)?,
            _ => {
                self.operands(name, opcode, &modifiers)?;
                self.more_operands(opcode)?;
                let has_none =
                    ends_block(opcode.text) || matches!(opcode.text, b"store" | b"fence");
                !has_none || opcode.text == b"catchswitch"
            }
        };
        if has_result {
            self.name_value(name)?;
        }
        Ok(opcode)
    }

    /// Reads the operands of all but calls, as far as they are not a plain list.
    fn operands(
        &mut self,
        name: Option<Token<'s>>,
        opcode: Token<'s>,
        modifiers: &[Token<'s>],
    ) -> Result<(), Error> {
        match opcode.text {
            b"unreachable" => Ok(()),
            b"ret" => match self.ty()? {
                ty if *self.grammar.types.shape(ty) == Shape::Void => Ok(()),
                ty => self.value(ty),
            },
            b"alloca" => self.alloca(name),
            b"bitcast" => self.bitcast(name),
            b"getelementptr" => self.type_in_memory().map(drop),
            b"load" | b"store" | b"cmpxchg" | b"atomicrmw" => self.access(opcode, modifiers),
            b"fence" => self.orderings(opcode),
            b"phi" => self.phi(modifiers),
            b"switch" | b"indirectbr" => self.branch_table(),
            b"landingpad" | b"catchswitch" | b"catchpad" | b"cleanuppad" | b"catchret"
            | b"cleanupret" => self.handler(opcode),
            _ => self.computation(opcode, modifiers),
        }
    }

    fn computation(&mut self, opcode: Token<'s>, modifiers: &[Token<'s>]) -> Result<(), Error> {
        let ty = self.typed_value()?;
        match opcode.text {
            _ if self.token().word() == b"to" => {
                self.lexer().advance();
                self.ty().map(drop)
            }
            b"select" => {
                self.lexer().expect(b',')?;
                self.typed_value().map(|ty| self.fit_fast_math(modifiers, ty))
            }
            b"va_arg" => {
                self.lexer().expect(b',')?;
                self.ty().map(drop)
            }
            b"add" | b"sub" | b"mul" | b"udiv" | b"sdiv" | b"urem" | b"srem" | b"shl" | b"lshr"
            | b"ashr" | b"and" | b"or" | b"xor" | b"fadd" | b"fsub" | b"fmul" | b"fdiv"
            | b"frem" | b"icmp" | b"fcmp" => {
                self.lexer().expect(b',')?;
                self.value(ty)
            }
            _ => Ok(()),
        }
    }

    /// Reads all that follows a comma: values, indices, `align`, `addrspace` and metadata.
    fn more_operands(&mut self, opcode: Token<'s>) -> Result<(), Error> {
        loop {
            let start = self.token().start;
            if !self.lexer().eat(b',') {
                return Ok(());
            }
            let first = self.token();
            if first.class == Class::Name(b'!') {
                self.attachment(start)?;
            } else if self.lexer().eat_word("align") {
                self.alignment()?;
                if matches!(opcode.text, b"cmpxchg" | b"atomicrmw") {
                    self.require(
                        Change::ALIGNED_ATOMICS,
                        format_args!("`align` on {opcode}"),
                        first,
                    )?;
                }
            } else if self.lexer().eat_word("addrspace") {
                self.address_space()?;
            } else if self.lexer().eat_class(Class::Integer).is_none() {
                self.typed_value()?;
            }
        }
    }

    fn alloca(&mut self, name: Option<Token<'s>>) -> Result<(), Error> {
        let ty = self.type_in_memory()?;
        let mut ahead = self.grammar.lexer.clone();
        let has_count =
            ahead.eat(b',') && matches!(ahead.advance().word(), [b'i', b'0'..=b'9', ..]);
        let count = if has_count { decimal(ahead.token.text) } else { Some(1) };
        self.body.allocas.extend(name.zip(count).map(|(name, count)| (name.text, (ty, count))));
        Ok(())
    }

    fn bitcast(&mut self, name: Option<Token<'s>>) -> Result<(), Error> {
        let (ty, operand) = (self.ty()?, self.token().text);
        if self.body.allocas.contains_key(operand) {
            self.body.casts.extend(name.map(|name| (name.text, operand)));
        }
        self.value(ty)?;
        self.lexer().expect_word("to")?;
        self.ty().map(drop)
    }

    fn access(&mut self, opcode: Token<'s>, modifiers: &[Token<'s>]) -> Result<(), Error> {
        let first = if opcode.text == b"load" { self.ty()? } else { self.typed_value()? };
        self.lexer().expect(b',')?;
        let second = self.typed_value()?;
        if opcode.text == b"cmpxchg" {
            self.lexer().expect(b',')?;
            self.typed_value()?;
        }
        let has = |word: &str| modifiers.iter().any(|token| token.text == word.as_bytes());
        let (operation, ty) = match opcode.text {
            b"load" | b"store" if has("atomic") => (opcode.text, first),
            b"load" | b"store" => return Ok(()),
            _ => (if has("xchg") { &b"xchg"[..] } else { opcode.text }, second),
        };
        let class = self.class_of(ty);
        let releases = Words::within("atomic", operation).releases(class.as_bytes());
        self.require_among(releases, format_args!("an atomic {opcode} of this type"), opcode)?;
        self.orderings(opcode)
    }

    /// What the vocabulary calls a type that is accessed atomically.
    fn class_of(&self, ty: TypeId) -> &'static str {
        let types = &self.grammar.types;
        match types.shape(ty) {
            Shape::Integer(_) | Shape::Byte(_) => "integer",
            Shape::Float(_) => "float",
            Shape::Pointer { .. } => "pointer",
            Shape::Vector { element, .. } if self.class_of(*element) == "float" => "float vector",
            Shape::Vector { .. } => "other vector",
            _ => "aggregate",
        }
    }

    fn orderings(&mut self, opcode: Token<'s>) -> Result<(), Error> {
        if self.lexer().eat_word("syncscope") {
            self.lexer().skip_brackets()?;
        }
        let on_success = self.lexer().name_in(&ORDERINGS)?;
        if opcode.text == b"cmpxchg" && self.lexer().name_in(&ORDERINGS)? > on_success {
            let what = "a `cmpxchg` whose failure has the stronger ordering";
            self.require(Change::ANY_FAILURE_ORDERING, what, opcode)?;
        }
        Ok(())
    }

    fn phi(&mut self, flags: &[Token<'s>]) -> Result<(), Error> {
        let ty = self.ty()?;
        self.fit_fast_math(flags, ty);
        while self.lexer().at(b'[') {
            self.list(b"[]", |this| this.value(ty))?;
            let mut ahead = self.grammar.lexer.clone();
            if ahead.eat(b',') && ahead.at(b'[') {
                *self.lexer() = ahead;
            }
        }
        Ok(())
    }

    fn branch_table(&mut self) -> Result<(), Error> {
        self.typed_value()?;
        self.lexer().expect(b',')?;
        if !self.lexer().at(b'[') {
            self.typed_value()?;
        }
        self.lexer().expect(b'[')?;
        while !self.lexer().eat(b']') {
            self.typed_value()?;
            self.lexer().eat(b',');
        }
        Ok(())
    }

    /// The instructions that handle exceptions.
    fn handler(&mut self, opcode: Token<'s>) -> Result<(), Error> {
        if opcode.text == b"landingpad" {
            self.ty()?;
            self.lexer().eat_word("cleanup");
            while self.lexer().eat_word("catch") || self.lexer().eat_word("filter") {
                self.typed_value()?;
            }
            return Ok(());
        }
        self.lexer().name_in(&[("within", ()), ("from", ())])?;
        if !self.lexer().eat_word("none") {
            self.take(Class::Name(b'%'), "a pad")?;
        }
        if self.lexer().at(b'[') {
            self.typed_values(b"[]")?;
        }
        if ends_block(opcode.text) {
            self.lexer().eat_word("unwind");
            self.lexer().eat_word("to");
            if !self.lexer().eat_word("caller") {
                self.typed_value()?;
            }
        }
        Ok(())
    }
}
