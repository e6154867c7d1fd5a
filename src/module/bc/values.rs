//! Values by number, each with its type.
//!
//! An instruction names its operands by number, so finding a callee or the type of an argument
//! means following every value before it.

use super::codes::constant;
use super::type_records::Types;
use crate::Error;
use crate::bitcode::stream::{Block, Stream};
use crate::module::draft::{INLINE_ASM, OTHER};
use crate::types::{Shape, TypeId};

/// The operation of a cast.
const BITCAST: u64 = 11;

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) ty: Option<TypeId>,
    /// What a call of this value calls, as a number among the targets of the draft.
    pub(super) target: u32,
    /// The value of a constant that could be the index of a field, or a module flag.
    pub(super) index: Option<u32>,
}

impl Value {
    pub(super) fn of(ty: Option<TypeId>) -> Value {
        Value { ty, target: OTHER, index: None }
    }
}

#[derive(Default)]
pub(super) struct Values {
    /// Globals, constants and parameters.
    first: Vec<Value>,
    /// The results of instructions come after those. They are many, and have only a type.
    results: Vec<TypeId>,
    /// Whether operands count back from the instruction.
    pub(super) are_relative: bool,
}

impl Values {
    pub(super) fn len(&self) -> usize {
        self.first.len() + self.results.len()
    }

    pub(super) fn push(&mut self, value: Value) {
        self.first.extend(self.results.drain(..).map(|ty| Value::of(Some(ty))));
        self.first.push(value);
    }

    pub(super) fn push_result(&mut self, ty: TypeId) {
        self.results.push(ty);
    }

    /// Forgets the values of a body, before which there were `len`.
    pub(super) fn truncate(&mut self, len: usize) {
        self.first.truncate(len);
        self.results.clear();
    }

    pub(super) fn get(&self, number: u64) -> Option<Value> {
        let number = usize::try_from(number).ok()?;
        match number.checked_sub(self.first.len()) {
            None => Some(self.first[number]),
            Some(result) => Some(Value::of(Some(*self.results.get(result)?))),
        }
    }

    /// Each record but `SET_TYPE` is one value, of the type last set.
    pub(super) fn read_constants(
        &mut self,
        stream: &mut Stream<'_>,
        block: Block,
        types: &mut Types,
    ) -> Result<(), Error> {
        use constant::{OLD_INLINE_ASM, OLDER_INLINE_ASM, OLDEST_INLINE_ASM};
        let mut plain = Value::of(Some(types.table.intern(Shape::Integer(32))));
        stream.records(block, |record| {
            self.push(match (record.code, &*record.operands) {
                // `[type]`
                (constant::SET_TYPE, operands) => {
                    plain.ty = operands.first().and_then(|position| types.get(*position));
                    return Ok(());
                }
                (constant::NULL, _) => Value { index: Some(0), ..plain },
                // `[magnitude << 1 | sign]`
                (constant::INTEGER, [signed, ..]) => {
                    Value { index: (signed >> 1).try_into().ok(), ..plain }
                }
                // `[operation, type, value]`. A cast between typed pointers is no cast today, so a
                // call through one is direct.
                (constant::CAST, [BITCAST, _, source, ..]) => {
                    Value { target: self.get(*source).map_or(OTHER, |value| value.target), ..plain }
                }
                (
                    constant::INLINE_ASM | OLD_INLINE_ASM | OLDER_INLINE_ASM | OLDEST_INLINE_ASM,
                    _,
                ) => Value { target: INLINE_ASM, ..plain },
                _ => plain,
            });
            Ok(())
        })
    }

    /// Takes a value from the front of `operands`. One that is not yet defined has its type after it.
    pub(super) fn take(&self, operands: &mut &[u64], types: &Types) -> Option<Value> {
        let written = *operands.split_off_first()? as u32;
        let number =
            if self.are_relative { (self.len() as u32).wrapping_sub(written) } else { written };
        let defined = self.get(number.into());
        defined.or_else(|| Some(Value::of(types.get(*operands.split_off_first()?))))
    }
}
