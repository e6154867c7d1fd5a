//! `call`, `invoke` and `callbr`, with their bundles and inline assembly.

use std::ops::Range;

use super::converter::{Converter, refusal};
use super::intrinsics::{Call, Operand, Signature};
use crate::Error;
use crate::releases::{Change, Words};
use crate::text::lexer::{Class, Token};
use crate::types::{Shape, TypeId};

/// Where an instruction starts, and where it goes on after `%name =`.
#[derive(Clone, Copy)]
pub(super) struct Statement {
    pub(super) start: usize,
    pub(super) opcode_start: usize,
}

impl<'s> Converter<'s> {
    /// Reads a parameter or an argument. `value` reads what follows its attributes.
    pub(super) fn operand(
        &mut self,
        value: impl FnOnce(&mut Self, TypeId) -> Result<(), Error>,
    ) -> Result<Operand, Error> {
        let start = self.token().start;
        let (ty, type_span) = (self.ty()?, self.span_from(start));
        let (attributes, value_start) = (self.attributes()?, self.token().start);
        value(self, ty)?;
        let end = self.lexer().used;
        Ok(Operand { ty, type_span, attributes, value_span: value_start.min(end)..end })
    }

    /// Reads all that follows the flags, and returns whether there is a result.
    pub(super) fn call(
        &mut self,
        statement: Statement,
        opcode: Token<'s>,
        flags: &[Token<'s>],
    ) -> Result<bool, Error> {
        self.prefix()?;
        let type_start = self.token().start;
        let (written, result_span) = (self.ty()?, self.span_from(type_start));
        let result = match self.grammar.types.shape(written) {
            Shape::Function { result, .. } => *result,
            _ => written,
        };
        self.fit_fast_math(flags, result);

        let name = self.token();
        let is_intrinsic = name.class == Class::Name(b'@') && name.contents().starts_with(b"llvm.");
        let mut constraints = None;
        if self.lexer().eat_word("asm") {
            self.modifiers(name, Words::of("assembly"))?;
            self.lexer().string()?;
            self.lexer().expect(b',')?;
            constraints = Some(self.lexer().string()?);
        } else if is_intrinsic {
            self.lexer().advance();
        } else {
            let pointer = self.grammar.types.pointer(0, None);
            self.value(pointer)?;
        }
        let operands = self.arguments()?;
        self.attributes()?;
        let is_assumption = name.text == b"@llvm.assume";
        let bundles = self.bundles(operands.first().filter(|_| is_assumption))?;
        let has_labels = self.successors(opcode)?;
        let location = self.call_attachments(name, is_intrinsic)?;

        if let Some(constraints) = constraints {
            self.check_constraints(constraints, &operands, has_labels)?;
        } else if opcode.text == b"callbr" {
            self.require(Change::CALL_BRANCH_OF_INTRINSICS, "`callbr` of a function", opcode)?;
        }
        if is_intrinsic {
            let params = operands.iter().map(|operand| operand.ty).collect();
            let implied = Shape::Function { result, params, variadic: false };
            let ty = if written == result { self.grammar.types.intern(implied) } else { written };
            let signature = Signature { name, ty, result, result_span, operands };
            let span = self.span_from(statement.start);
            let assignment = statement.start..statement.opcode_start;
            self.intrinsic_call(&Call { signature, opcode, span, assignment, bundles, location })?;
        }
        Ok(*self.grammar.types.shape(result) != Shape::Void)
    }

    fn arguments(&mut self) -> Result<Vec<Operand>, Error> {
        let mut operands = Vec::new();
        self.list(b"()", |this| {
            // A `musttail` call hands on its caller's variable arguments.
            if this.lexer().eat_class(Class::Dots).is_none() {
                operands.push(this.operand(Self::value)?);
            }
            Ok(())
        })?;
        Ok(operands)
    }

    /// Returns where the bundles are, with the blank before them. `condition` is that of a call of
    /// `llvm.assume`, whose bundles are further assumptions.
    fn bundles(&mut self, condition: Option<&Operand>) -> Result<Range<usize>, Error> {
        let start = self.lexer().used;
        if !self.lexer().at(b'[') {
            return Ok(start..start);
        }
        self.list(b"[]", |this| {
            let tag = this.lexer().string()?;
            this.typed_values(b"()")?;
            if condition.is_some() {
                if !Words::of("assumption").has(this.target, &tag.contents()) {
                    this.output.replace(this.span_from(tag.start), "\"ignore\"()");
                    this.output.count_dropped(format_args!("the assumption {tag}"));
                }
                return Ok(());
            }
            // Any release loads any tag, but one that does not know it generates no code for it.
            let releases = Words::of("bundle").releases(&tag.contents());
            releases.map_or(Ok(()), |releases| {
                this.require_among(Some(releases), format_args!("the bundle {tag}"), tag)
            })
        })?;
        let has_condition = condition.is_some_and(|it| self.text(it.value_span.clone()) != b"true");
        if has_condition && self.target.has(Change::CONDITION_OR_BUNDLES) {
            self.output.discard(self.span_from(start), "a bundle beside an assumed condition");
        }
        Ok(self.span_from(start))
    }

    /// Returns whether a `callbr` has labels to jump to.
    fn successors(&mut self, opcode: Token<'s>) -> Result<bool, Error> {
        let mut has_labels = false;
        if opcode.text != b"call" {
            self.lexer().expect_word("to")?;
            self.typed_value()?;
        }
        if opcode.text == b"invoke" {
            self.lexer().expect_word("unwind")?;
            self.typed_value()?;
        } else if opcode.text == b"callbr" {
            self.list(b"[]", |this| this.typed_value().map(|_| has_labels = true))?;
        }
        Ok(has_labels)
    }

    /// Returns where `, !dbg !N` is, or an empty span.
    fn call_attachments(
        &mut self,
        callee: Token<'s>,
        is_intrinsic: bool,
    ) -> Result<Range<usize>, Error> {
        let mut location = self.span_from(self.grammar.lexer.used);
        loop {
            let start = self.token().start;
            if !self.lexer().eat(b',') {
                return Ok(location);
            }
            match self.attachment(start)? {
                kind if kind.text == b"!dbg" => location = self.span_from(start),
                kind if kind.text == b"!DIAssignID" && is_intrinsic => {
                    let fills_memory = callee.contents().starts_with(b"llvm.mem");
                    if !fills_memory && !self.target.has(Change::ASSIGNMENTS_BY_ANY_INTRINSIC) {
                        self.output
                            .discard(self.span_from(start), format_args!("{kind} on a call"));
                    }
                }
                _ => {}
            }
        }
    }

    fn check_constraints(
        &self,
        constraints: Token<'s>,
        operands: &[Operand],
        has_labels: bool,
    ) -> Result<(), Error> {
        let text = constraints.contents();
        // The prefix of a constraint, as in `=*m`, says how its operand is passed.
        let count = |mark: u8| {
            let each = text.split(|&byte| byte == b',');
            each.filter(|it| it.iter().take(2).any(|&byte| byte == mark)).count()
        };
        let typed = operands.iter().filter(|it| it.attributes.has_element_type).count();
        let labels_are_constraints = self.target.has(Change::LABELS_AS_CONSTRAINTS);
        let missing = if typed < count(b'*') && self.target.has(Change::ELEMENT_TYPE_ON_ASSEMBLY) {
            "`elementtype` on each indirect operand of assembly"
        } else if has_labels && (count(b'!') > 0) != labels_are_constraints {
            "the labels of a `callbr` in another form"
        } else {
            return Ok(());
        };
        Err(refusal(constraints, format!("{} needs {missing}", self.target)))
    }
}
