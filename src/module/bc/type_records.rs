//! The module's type table.

use super::codes::ty;
use crate::attr::escape::name_with_sigil;
use crate::bitcode::stream::{Block, Stream};
use crate::types::{MAX_ADDRESS_SPACE, Shape, TypeId, TypeTable};
use crate::{Error, FloatKind, IntRange};

#[derive(Default)]
pub(super) struct Types {
    pub(super) table: TypeTable,
    /// By position in the file. `None` is a type that this crate does not know, which matters only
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
                ty::COUNT => {}
                // `[name...]`, for the struct or target type in the next record.
                ty::NAME => name = record.text(0),
                code => records.push((code, record.operands.clone(), std::mem::take(&mut name))),
            }
            Ok(())
        })?;

        // Only structs with an identity may be used before their record, so they go first.
        self.ids.clear();
        for (position, (code, _, name)) in records.iter().enumerate() {
            let shape = matches!(*code, ty::OPAQUE_STRUCT | ty::NAMED_STRUCT).then(|| {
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
                // `[is packed, fields...]`
                (Some(id), ty::NAMED_STRUCT) => {
                    let fields =
                        operands.iter().skip(1).filter_map(|field| self.get(*field)).collect();
                    self.table.define_struct(id, fields);
                    if operands.first().is_some_and(|&is_packed| is_packed != 0) {
                        self.table.pack_struct(id);
                    }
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

    /// Each pattern is the layout of its record.
    fn decode(&mut self, code: u64, operands: &[u64], name: &[u8]) -> Option<TypeId> {
        let at_most =
            |value: u64, max: u32| u32::try_from(value).ok().filter(|&value| value <= max);
        let space = |rest: &[u64]| at_most(rest.first().copied().unwrap_or(0), MAX_ADDRESS_SPACE);
        let shape = match (code, operands) {
            (ty::VOID, _) => Shape::Void,
            (ty::FLOAT, _) => Shape::Float(FloatKind::FLOAT),
            (ty::DOUBLE, _) => Shape::Float(FloatKind::DOUBLE),
            (ty::LABEL, _) => Shape::Label,
            (ty::INTEGER, [width @ 1..=u64::MAX, ..]) => {
                Shape::Integer(at_most(*width, IntRange::MAX_WIDTH)?)
            }
            (ty::BYTE, [width @ 1..=u64::MAX, ..]) => {
                Shape::Byte(at_most(*width, IntRange::MAX_WIDTH)?)
            }
            (ty::TYPED_POINTER, [pointee, address_space @ ..]) => Shape::Pointer {
                address_space: space(address_space)?,
                pointee: Some(self.get(*pointee)?),
            },
            (ty::OLD_FUNCTION, [variadic, _, result, params @ ..])
            | (ty::FUNCTION, [variadic, result, params @ ..]) => Shape::Function {
                result: self.get(*result)?,
                params: self.all(params)?,
                variadic: *variadic != 0,
            },
            (ty::HALF, _) => Shape::Float(FloatKind::HALF),
            (ty::ARRAY, [length, element, ..]) => {
                Shape::Array { length: *length, element: self.get(*element)? }
            }
            (ty::VECTOR, [lanes @ 1..=u64::MAX, element, is_scalable @ ..]) => Shape::Vector {
                lanes: at_most(*lanes, u32::MAX)?,
                scalable: is_scalable.first().is_some_and(|&flag| flag != 0),
                element: self.get(*element)?,
            },
            (ty::X86_FP80, _) => Shape::Float(FloatKind::X86_FP80),
            (ty::FP128, _) => Shape::Float(FloatKind::FP128),
            (ty::PPC_FP128, _) => Shape::Float(FloatKind::PPC_FP128),
            (ty::METADATA, _) => Shape::Metadata,
            (ty::X86_MMX, _) => return Some(self.table.mmx()),
            (ty::LITERAL_STRUCT, [packed, fields @ ..]) => {
                Shape::Struct { packed: *packed != 0, fields: self.all(fields)? }
            }
            (ty::TOKEN, _) => Shape::Token,
            (ty::BFLOAT, _) => Shape::Float(FloatKind::BFLOAT),
            (ty::X86_AMX, _) => Shape::X86Amx,
            (ty::POINTER, address_space) => {
                Shape::Pointer { address_space: space(address_space)?, pointee: None }
            }
            (ty::TARGET, [type_count, rest @ ..]) => {
                let (types, integers) =
                    rest.split_at_checked(usize::try_from(*type_count).ok()?)?;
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
