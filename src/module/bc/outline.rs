//! What a module block (block 8) says, as it is read.

use hashbrown::HashMap;

use super::body::{Body, CONSTANTS_BLOCK};
use super::bytes_of;
use super::lists::ListRecords;
use super::type_records::Types;
use super::values::{Value, Values};
use crate::bitcode::stream::{BLOCK_INFO, Block, Entry, Record, Stream};
use crate::module::options::Options;
use crate::module::typing::Role;
use crate::types::{Shape, TypeId};
use crate::{Align, Error, Release};

const LIST_BLOCK: u64 = 9;
const GROUP_BLOCK: u64 = 10;
const BODY_BLOCK: u64 = 12;
const SYMBOL_BLOCK: u64 = 14;
const TYPE_BLOCK: u64 = 17;

const VERSION: u64 = 1;
const VARIABLE: u64 = 7;
const FUNCTION: u64 = 8;
const OLD_ALIAS: u64 = 9;
const ALIAS: u64 = 14;
const IFUNC: u64 = 18;

#[derive(Clone, Copy)]
pub(super) enum Name {
    InStringTable {
        offset: u64,
        length: u64,
    },
    /// Before release 5, the module's own table maps the numbers of values to names.
    OfValue(u64),
}

/// A variable, alias or function.
pub(super) struct Symbol {
    pub(super) name: Name,
    /// What it points to.
    pub(super) ty: Option<TypeId>,
    pub(super) list: u64,
}

pub(super) struct FunctionRecord {
    pub(super) symbol: Symbol,
    pub(super) is_definition: bool,
    pub(super) alignment: Option<Align>,
    pub(super) unnamed_addr: bool,
    pub(super) body: Body,
}

#[derive(Default)]
pub(super) struct Outline {
    pub(super) options: Options,
    version: u64,
    pub(super) types: Types,
    pub(super) lists: ListRecords,
    values: Values,
    pub(super) variables: Vec<Symbol>,
    pub(super) aliases: Vec<Symbol>,
    pub(super) functions: Vec<FunctionRecord>,
    /// The functions before this one have had their bodies, or have none.
    next_body: usize,
    pub(super) value_names: HashMap<u64, Vec<u8>>,
    pub(super) skipped: Vec<Error>,
}

impl Outline {
    pub(super) fn read(
        stream: &mut Stream<'_>,
        block: Block,
        writer: Release,
        options: Options,
    ) -> Result<Outline, Error> {
        stream.enter(block)?;
        let mut outline = Outline { options, ..Outline::default() };
        let mut record = Record::default();
        loop {
            match stream.next(&mut record)? {
                Entry::Block(inner) => outline.block(stream, inner, writer)?,
                Entry::Record => outline.record(&record)?,
                Entry::End if outline.next_definition().is_none() => return Ok(outline),
                Entry::End => return Err(Error::new("a function that is defined has no body")),
            }
        }
    }

    /// Following every value takes time, and most modules say all that is needed without it.
    fn needs_values(&self) -> bool {
        self.options.signatures || self.lists.has_bare_types || self.types.has_unnamed_structs
    }

    fn block(
        &mut self,
        stream: &mut Stream<'_>,
        block: Block,
        writer: Release,
    ) -> Result<(), Error> {
        match block.id {
            BLOCK_INFO => stream.read_block_info(block),
            LIST_BLOCK | GROUP_BLOCK => stream.records(block, |record| {
                self.lists.add(
                    record,
                    writer,
                    self.options.skip_unknown.then_some(&mut self.skipped),
                )
            }),
            TYPE_BLOCK => self.types.read(stream, block),
            CONSTANTS_BLOCK if self.needs_values() => {
                self.values.read_constants(stream, block, &mut self.types)
            }
            BODY_BLOCK => self.body(stream, block),
            SYMBOL_BLOCK if self.version < 2 => stream.records(block, |record| {
                // A function's entry has the offset of its body before the name.
                if let (1, [value, name @ ..]) | (3, [value, _, name @ ..]) =
                    (record.code, &*record.operands)
                {
                    self.value_names.insert(*value, bytes_of(name));
                }
                Ok(())
            }),
            _ => stream.skip(block),
        }
    }

    fn next_definition(&mut self) -> Option<usize> {
        let index = self.next_body
            + self.functions[self.next_body..]
                .iter()
                .position(|function| function.is_definition)?;
        self.next_body = index + 1;
        Some(index)
    }

    fn body(&mut self, stream: &mut Stream<'_>, block: Block) -> Result<(), Error> {
        let index =
            self.next_definition().ok_or_else(|| Error::new("a body belongs to no function"))?;
        let module_values = self.values.all.len();
        let values = match self.functions[index].symbol.ty.map(|ty| self.types.table.shape(ty)) {
            Some(Shape::Function { params, .. }) if self.needs_values() => {
                self.values.all.extend(params.iter().map(|param| Value::of(Some(*param))));
                Some(&mut self.values)
            }
            _ => None,
        };
        self.functions[index].body = Body::read(stream, block, &mut self.types, values)?;
        self.values.all.truncate(module_values);
        Ok(())
    }

    fn record(&mut self, record: &Record<'_>) -> Result<(), Error> {
        match (record.code, &*record.operands) {
            (VERSION, [version @ 0..=2, ..]) => {
                self.version = *version;
                self.values.are_relative = *version >= 1;
                Ok(())
            }
            (VERSION, [version, ..]) => {
                Err(Error::new(format!("unknown module version {version}: expected 0 to 2")))
            }
            (VARIABLE | FUNCTION | OLD_ALIAS | ALIAS | IFUNC, operands) => {
                let malformed =
                    || Error::new(format!("a global's record (code {}) is malformed", record.code));
                self.symbol(record.code, operands).ok_or_else(malformed)
            }
            _ => Ok(()),
        }
    }

    fn symbol(&mut self, code: u64, operands: &[u64]) -> Option<()> {
        let (name, operands) = match operands {
            [offset, length, rest @ ..] if self.version >= 2 => {
                (Name::InStringTable { offset: *offset, length: *length }, rest)
            }
            _ => (Name::OfValue(self.values.all.len() as u64), operands),
        };
        // Later releases append operands, and leave them off where they are all 0.
        let optional = |at: usize| operands.get(at).copied().unwrap_or(0);
        let (written, second) = (self.types.get(*operands.first()?), *operands.get(1)?);
        let pointee = written.and_then(|ty| self.types.table.pointee(ty));
        // Up to 3.6 each record has the type of the pointer, and since then that of the pointee.
        let (ty, address_space) = match code {
            VARIABLE if second & 2 != 0 => (written, second >> 2),
            ALIAS | IFUNC => (written, second),
            FUNCTION => (pointee.or(written), optional(16)),
            _ => (pointee, 0),
        };
        let mut value = Value::of(Some(self.types.table.pointer(address_space as u32, ty)));
        match code {
            VARIABLE => self.variables.push(Symbol { name, ty, list: optional(12) }),
            FUNCTION => {
                let [_, _, is_declaration, _, list, align, ..] = *operands else { return None };
                let alignment = match align.checked_sub(1) {
                    Some(log2) => Some(Align::from_log2(log2.try_into().ok()?)?),
                    None => None,
                };
                value.role = Role::Call(self.functions.len());
                self.functions.push(FunctionRecord {
                    symbol: Symbol { name, ty, list },
                    is_definition: is_declaration == 0,
                    alignment,
                    unnamed_addr: optional(9) == 1,
                    body: Body::default(),
                });
            }
            _ => self.aliases.push(Symbol { name, ty, list: 0 }),
        }
        self.values.all.push(value);
        Some(())
    }
}
