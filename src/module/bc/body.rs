//! The calls in a function's body.

use super::codes::{block, body};
use super::instruction::{Instruction, needs_no_reading};
use super::type_records::Types;
use super::values::Values;
use crate::Error;
use crate::bitcode::stream::{Block, Entry, Record, Stream, Wanted, damaged};
use crate::module::draft::{Draft, DraftSite, Form, OTHER};
use crate::module::interner::Interner;
use crate::types::{Shape, TypeId};

/// Something that decides the numbers of unnamed structs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Use {
    Type(TypeId),
    List(u64),
}

/// The first use of each, in all bodies. Empty unless the module has unnamed structs.
pub(super) type Uses = Interner<Use>;

pub(super) struct Body<'a> {
    pub(super) draft: &'a mut Draft,
    pub(super) types: &'a mut Types,
    pub(super) uses: &'a mut Uses,
    /// With these, which must end in the function's parameters, it also works out the types and
    /// callees of the calls, up to the first instruction that it does not understand.
    pub(super) values: Option<&'a mut Values>,
}

fn is_call(code: u64) -> bool {
    matches!(code, body::CALL | body::INVOKE | body::CALLBR)
}

impl Body<'_> {
    pub(super) fn read(
        mut self,
        stream: &mut Stream<'_>,
        block: Block,
    ) -> Result<Vec<DraftSite>, Error> {
        stream.enter(block)?;
        // Room for those of most bodies, since growing from nothing takes several allocations.
        const USUAL_CALLS: usize = 32;
        let (mut calls, mut record) = (Vec::with_capacity(USUAL_CALLS), Record::default());
        loop {
            let entry = match self.values {
                Some(_) => stream.next_where(&mut record, |code| match needs_no_reading(code) {
                    true => Wanted::Nothing,
                    false => Wanted::Whole,
                })?,
                None => stream.next_where(&mut record, |code| match is_call(code) {
                    true => Wanted::FirstOperand,
                    false => Wanted::Nothing,
                })?,
            };
            match (entry, &mut self.values) {
                (Entry::End, _) => {
                    calls.shrink_to_fit();
                    return Ok(calls);
                }
                (Entry::Block(inner), Some(values)) if inner.id == block::CONSTANTS => {
                    values.read_constants(stream, inner, self.types)?
                }
                (Entry::Block(inner), _) => stream.skip(inner),
                (Entry::Record, _) if is_call(record.code) => calls.push(self.call(&record)?),
                (Entry::Record, _) => self.follow(&record).unwrap_or_else(|| self.values = None),
            }
        }
    }

    /// `[list, ...]`, and then see [`Instruction::call`].
    fn call(&mut self, record: &Record<'_>) -> Result<DraftSite, Error> {
        let list = *record.operands.first().ok_or_else(|| damaged("a call record is empty"))?;
        let (mut form, mut target) = (Form { list, typing: None, source: None }, OTHER);
        let call = self.instruction(record).and_then(|mut call| call.call(record.code));
        match call {
            Some((typing, callee)) => {
                (form.typing, target) = (Some(self.draft.typings.number(&typing)), callee);
                self.define(typing.result);
                let params = typing.params.iter().copied().map(Use::Type);
                self.note_uses(params.chain([Use::List(list)]));
            }
            None => self.values = None,
        }
        Ok(DraftSite { form: self.draft.forms.number(&form), offset: 0, target })
    }

    fn follow(&mut self, record: &Record<'_>) -> Option<()> {
        let mut instruction = self.instruction(record)?;
        let (result, mentioned) = (instruction.result(record.code)?, instruction.mentioned);
        self.define(result);
        self.note_uses(mentioned.map(Use::Type));
        Some(())
    }

    fn instruction<'i>(&'i mut self, record: &'i Record<'_>) -> Option<Instruction<'i>> {
        let values = self.values.as_deref()?;
        Some(Instruction { operands: &record.operands, values, types: self.types, mentioned: None })
    }

    /// Gives the result of an instruction the next number, unless there is none.
    fn define(&mut self, result: TypeId) {
        self.note_uses([Use::Type(result)]);
        if let Some(values) = &mut self.values
            && *self.types.table.shape(result) != Shape::Void
        {
            values.push_result(result);
        }
    }

    fn note_uses(&mut self, uses: impl IntoIterator<Item = Use>) {
        if self.types.has_unnamed_structs {
            uses.into_iter().for_each(|used| _ = self.uses.number(&used));
        }
    }
}
