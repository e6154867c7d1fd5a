//! The calls in a function's body (block 12).

use super::instruction::{Instruction, code};
use super::type_records::Types;
use super::values::{Value, Values};
use crate::Error;
use crate::bitcode::stream::{Block, Entry, Record, Stream};
use crate::module::typing::Typing;
use crate::types::{Shape, TypeId};

pub(super) const CONSTANTS_BLOCK: u64 = 11;

pub(super) struct Call {
    pub(super) list: u64,
    pub(super) typing: Option<Typing>,
}

/// Something that decides the numbers of unnamed structs.
#[derive(Clone, Copy)]
pub(super) enum Use {
    Type(TypeId),
    List(u64),
}

#[derive(Default)]
pub(super) struct Body {
    pub(super) calls: Vec<Call>,
    /// Empty unless the module has unnamed structs.
    pub(super) uses: Vec<Use>,
}

impl Body {
    /// With `values`, which must end in the function's parameters, it also works out the types of
    /// the calls, up to the first instruction that it does not understand.
    pub(super) fn read(
        stream: &mut Stream<'_>,
        block: Block,
        types: &mut Types,
        mut values: Option<&mut Values>,
    ) -> Result<Body, Error> {
        stream.enter(block)?;
        let (mut body, mut record) = (Body::default(), Record::default());
        loop {
            match (stream.next(&mut record)?, &mut values) {
                (Entry::End, _) => return Ok(body),
                (Entry::Block(inner), Some(values)) if inner.id == CONSTANTS_BLOCK => {
                    values.read_constants(stream, inner, types)?
                }
                (Entry::Block(inner), _) => stream.skip(inner)?,
                (Entry::Record, _) => {
                    let is_call = matches!(record.code, code::CALL | code::INVOKE | code::CALLBR);
                    if is_call {
                        let list = *record
                            .operands
                            .first()
                            .ok_or_else(|| Error::new("a call record is empty"))?;
                        body.calls.push(Call { list, typing: None });
                    }
                    values = values.and_then(|values| {
                        body.follow(&record, is_call, types, values).map(|()| values)
                    });
                }
            }
        }
    }

    fn follow(
        &mut self,
        record: &Record<'_>,
        is_call: bool,
        types: &mut Types,
        values: &mut Values,
    ) -> Option<()> {
        let mut instruction =
            Instruction { operands: &record.operands, values, types, mentioned: None };
        let call = self.calls.last_mut().filter(|_| is_call);
        let list = call.as_ref().map(|call| Use::List(call.list));
        let (result, arguments) = match call {
            Some(call) => {
                let typing = call.typing.insert(instruction.call(record.code)?);
                (typing.result, typing.params.as_slice())
            }
            None => (instruction.result(record.code)?, [].as_slice()),
        };
        let mentioned = instruction.mentioned;
        if types.has_unnamed_structs {
            self.uses.extend(
                [result]
                    .iter()
                    .chain(arguments)
                    .chain(&mentioned)
                    .copied()
                    .map(Use::Type)
                    .chain(list),
            );
        }
        if *types.table.shape(result) != Shape::Void {
            values.all.push(Value::of(Some(result)));
        }
        Some(())
    }
}
