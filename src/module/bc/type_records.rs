//! The module's type table (block 17).

use super::bytes_of;
use crate::attr::escape::name_with_sigil;
use crate::bitcode::stream::{Block, Stream};
use crate::types::{MAX_ADDRESS_SPACE, Shape, TypeId, TypeTable};
use crate::{Error, FloatKind, IntRange};

const COUNT: u64 = 1;
const OPAQUE_STRUCT: u64 = 6;
const NAME: u64 = 19;
const NAMED_STRUCT: u64 = 20;

#[derive(Default)]
pub(super) struct Types {
    pub(super) table: TypeTable,
    /// By position in the file. `None` is a type that LLVM 22 does not have, which matters only
    /// if something needs it.
    ids: Vec<Option<TypeId>>,
    pub(super) has_unnamed_structs: bool,
}

impl Types {
    pub(super) fn get(&self, position: u64) -> Option<TypeId> {
        *self.ids.get(usize::try_from(position).ok()?)?
    }

    pub(super) fn read(&mut self, stream: &mut Stream<'_>, block: Block) -> Result<(), Error> {
        let (mut records, mut name) = (Vec::new(), Vec::new());
        stream.records(block, |record| {
            match record.code {
                COUNT => {}
                NAME => name = bytes_of(&record.operands),
                code => records.push((code, record.operands.clone(), std::mem::take(&mut name))),
            }
            Ok(())
        })?;

        // Only structs with an identity may be used before their record, so they go first.
        self.ids.clear();
        for (position, (code, _, name)) in records.iter().enumerate() {
            let shape = matches!(*code, OPAQUE_STRUCT | NAMED_STRUCT).then(|| {
                self.has_unnamed_structs |= name.is_empty();
                if name.is_empty() {
                    Shape::Unnamed(position)
                } else {
                    Shape::Named(name_with_sigil('%', name).into())
                }
            });
            self.ids.push(shape.map(|shape| self.table.intern(shape)));
        }
        for (position, (code, operands, name)) in records.iter().enumerate() {
            match (self.ids[position], *code) {
                (Some(id), NAMED_STRUCT) => {
                    let fields =
                        operands.iter().skip(1).filter_map(|field| self.get(*field)).collect();
                    self.table.define_struct(id, fields);
                }
                (Some(_), _) => {}
                (None, code) => self.ids[position] = self.decode(code, operands, name),
            }
        }
        Ok(())
    }

    fn all(&self, positions: &[u64]) -> Option<Box<[TypeId]>> {
        positions.iter().map(|position| self.get(*position)).collect()
    }

    fn decode(&mut self, code: u64, operands: &[u64], name: &[u8]) -> Option<TypeId> {
        let at_most =
            |value: u64, max: u32| u32::try_from(value).ok().filter(|&value| value <= max);
        let space = |rest: &[u64]| at_most(rest.first().copied().unwrap_or(0), MAX_ADDRESS_SPACE);
        let shape = match (code, operands) {
            (2, _) => Shape::Void,
            (3, _) => Shape::Float(FloatKind::FLOAT),
            (4, _) => Shape::Float(FloatKind::DOUBLE),
            (5, _) => Shape::Label,
            (7, [width @ 1..=u64::MAX, ..]) => {
                Shape::Integer(at_most(*width, IntRange::MAX_WIDTH)?)
            }
            (8, [pointee, rest @ ..]) => {
                Shape::Pointer { address_space: space(rest)?, pointee: Some(self.get(*pointee)?) }
            }
            (9, [variadic, _, result, params @ ..]) | (21, [variadic, result, params @ ..]) => {
                Shape::Function {
                    result: self.get(*result)?,
                    params: self.all(params)?,
                    variadic: *variadic != 0,
                }
            }
            (10, _) => Shape::Float(FloatKind::HALF),
            (11, [length, element, ..]) => {
                Shape::Array { length: *length, element: self.get(*element)? }
            }
            (12, [lanes @ 1..=u64::MAX, element, rest @ ..]) => Shape::Vector {
                lanes: at_most(*lanes, u32::MAX)?,
                scalable: rest.first().is_some_and(|&scalable| scalable != 0),
                element: self.get(*element)?,
            },
            (13, _) => Shape::Float(FloatKind::X86_FP80),
            (14, _) => Shape::Float(FloatKind::FP128),
            (15, _) => Shape::Float(FloatKind::PPC_FP128),
            (16, _) => Shape::Metadata,
            (17, _) => return Some(self.table.mmx()),
            (18, [packed, fields @ ..]) => {
                Shape::Struct { packed: *packed != 0, fields: self.all(fields)? }
            }
            (22, _) => Shape::Token,
            (23, _) => Shape::Float(FloatKind::BFLOAT),
            (24, _) => Shape::X86Amx,
            (25, rest) => Shape::Pointer { address_space: space(rest)?, pointee: None },
            (26, [count, rest @ ..]) => {
                let (types, integers) = rest.split_at_checked(usize::try_from(*count).ok()?)?;
                let integers = integers
                    .iter()
                    .map(|&integer| at_most(integer, u32::MAX))
                    .collect::<Option<_>>()?;
                Shape::Target { name: name.into(), types: self.all(types)?, integers }
            }
            _ => return None,
        };
        Some(self.table.intern(shape))
    }
}
