//! Values by number, each with its type.
//!
//! An instruction names its operands by number, so finding a callee or the type of an argument
//! means following every value before it.

use super::type_records::Types;
use crate::Error;
use crate::bitcode::stream::{Block, Stream};
use crate::module::typing::Role;
use crate::types::{Shape, TypeId};

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) ty: Option<TypeId>,
    /// What a call of this value is.
    pub(super) role: Role,
    /// The value of a constant that could be the index of a field.
    pub(super) index: Option<u64>,
}

impl Value {
    pub(super) fn of(ty: Option<TypeId>) -> Value {
        Value { ty, role: Role::IndirectCall, index: None }
    }
}

#[derive(Default)]
pub(super) struct Values {
    pub(super) all: Vec<Value>,
    /// Whether operands count back from the instruction, as they do from module version 1.
    pub(super) are_relative: bool,
}

impl Values {
    /// Reads a block of constants (block 11).
    pub(super) fn read_constants(
        &mut self,
        stream: &mut Stream<'_>,
        block: Block,
        types: &mut Types,
    ) -> Result<(), Error> {
        const SET_TYPE: u64 = 1;
        const NULL: u64 = 2;
        const INTEGER: u64 = 4;
        const CAST: u64 = 11;
        const BITCAST: u64 = 11;
        const INLINE_ASM: [u64; 4] = [18, 23, 28, 30];
        let mut ty = Some(types.table.intern(Shape::Integer(32)));
        stream.records(block, |record| {
            let first = record.operands.first().copied();
            match record.code {
                SET_TYPE => ty = first.and_then(|position| types.get(position)),
                NULL => self.all.push(Value { index: Some(0), ..Value::of(ty) }),
                // The low bit is the sign.
                INTEGER => {
                    self.all.push(Value { index: first.map(|signed| signed >> 1), ..Value::of(ty) })
                }
                // A cast between typed pointers is no cast today, so a call through one is direct.
                CAST if first == Some(BITCAST) => {
                    let source = record.operands.get(2).and_then(|&n| self.all.get(n as usize));
                    let role = source.map_or(Role::IndirectCall, |source| source.role);
                    self.all.push(Value { role, ..Value::of(ty) })
                }
                code if INLINE_ASM.contains(&code) => {
                    self.all.push(Value { role: Role::AsmCall, ..Value::of(ty) })
                }
                _ => self.all.push(Value::of(ty)),
            }
            Ok(())
        })
    }

    /// Takes a value from the front of `operands`. One that is not yet defined has its type after it.
    pub(super) fn take(&self, operands: &mut &[u64], types: &Types) -> Option<Value> {
        let written = *operands.split_off_first()? as u32;
        let number =
            if self.are_relative { (self.all.len() as u32).wrapping_sub(written) } else { written };
        let defined = self.all.get(number as usize).copied();
        defined.or_else(|| Some(Value::of(types.get(*operands.split_off_first()?))))
    }
}
