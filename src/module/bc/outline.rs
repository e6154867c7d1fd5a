//! What a module block says, as it is read.

use hashbrown::HashMap;

use super::body::{Body, Uses};
use super::codes::{block, module, value_name};
use super::globals::{GlobalRecord, Sort};
use super::lists::{ListRecords, Writer};
use super::metadata::read_flags;
use super::type_records::Types;
use super::values::{Value, Values};
use crate::bitcode::stream::{BLOCK_INFO, Block, Entry, Record, Stream, damaged};
use crate::module::draft::{Draft, DraftSite, OTHER};
use crate::module::flags::flags_matter;
use crate::module::model::{Header, header_text};
use crate::module::options::Options;
use crate::module::site::Callee;
use crate::types::{Budget, DataLayout, Shape};
use crate::{Error, ErrorKind};

/// From this version of the module block, operands count back from their instruction.
const RELATIVE_OPERANDS: u64 = 1;
/// From this one, which LLVM 5 began and is the newest, names are in the string table.
const STRING_TABLE: u64 = 2;

#[derive(Clone, Copy)]
pub(super) enum Name {
    InStringTable {
        offset: u64,
        length: u64,
    },
    /// Before the string table, the module's own table maps the numbers of values to names.
    OfValue(u64),
}

/// A variable, alias or function.
pub(super) struct Symbol {
    pub(super) name: Name,
    pub(super) record: GlobalRecord,
    pub(super) calls: Vec<DraftSite>,
    /// How many of the module's [`Uses`] there were when its body ended.
    pub(super) uses_end: usize,
}

pub(super) struct Outline {
    pub(super) options: Options,
    version: u64,
    pub(super) draft: Draft,
    pub(super) types: Types,
    pub(super) lists: ListRecords,
    pub(super) values: Values,
    pub(super) uses: Uses,
    pub(super) variables: Vec<Symbol>,
    pub(super) aliases: Vec<Symbol>,
    pub(super) functions: Vec<Symbol>,
    /// The functions before this one have had their bodies, or have none.
    next_body: usize,
    /// How many values there must be for every alias to have its aliasee.
    aliased_values: u64,
    pub(super) value_names: HashMap<u64, Vec<u8>>,
}

impl Outline {
    /// `writer_name` is the text of the identification block before the module.
    pub(super) fn new(writer_name: Option<&[u8]>, options: Options) -> Outline {
        let writer = Writer::of(writer_name, options.route.writer);
        Outline {
            options,
            version: 0,
            draft: Draft::new(Header { writer: writer.known, ..Header::default() }),
            types: Types::default(),
            lists: ListRecords::new(writer, options),
            values: Values::default(),
            uses: Uses::default(),
            variables: Vec::new(),
            aliases: Vec::new(),
            functions: Vec::new(),
            next_body: 0,
            aliased_values: 0,
            value_names: HashMap::new(),
        }
    }

    pub(super) fn read(
        &mut self,
        stream: &mut Stream<'_>,
        block: Block,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        stream.enter(block)?;
        let mut record = Record::default();
        loop {
            match stream.next(&mut record)? {
                Entry::Block(inner) => self.block(stream, inner, budget)?,
                Entry::Record => self.record(&record)?,
                Entry::End if self.next_definition().is_none() => return Ok(()),
                Entry::End => return Err(damaged("a function that is defined has no body")),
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
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let needs_flags =
            || self.options.signatures || flags_matter(self.draft.header.triple.as_deref());
        match block.id {
            BLOCK_INFO => stream.read_block_info(block),
            block::LISTS | block::GROUPS => stream.records(block, |record| self.lists.add(record)),
            block::TYPES => self.types.read(stream, block),
            // With typed pointers, an alias may name a cast of a function.
            block::CONSTANTS
                if self.needs_values()
                    || needs_flags()
                    || self.aliased_values > self.values.len() as u64 =>
            {
                self.values.read_constants(stream, block, &mut self.types)
            }
            block::METADATA if needs_flags() => {
                self.draft.header.flags.extend(read_flags(stream, block, &self.values)?);
                Ok(())
            }
            block::BODY => self.body(stream, block, budget),
            block::VALUE_NAMES if self.version < STRING_TABLE => stream.records(block, |record| {
                self.value_name(record);
                Ok(())
            }),
            _ => {
                stream.skip(block);
                Ok(())
            }
        }
    }

    /// `[value, name...]`, or for a function `[value, offset of its body, name...]`
    fn value_name(&mut self, record: &Record<'_>) {
        let name = match record.code {
            value_name::ENTRY => record.text(1),
            value_name::FUNCTION_ENTRY => record.text(2),
            _ => return,
        };
        self.value_names.extend(record.operands.first().map(|value| (*value, name)));
    }

    /// Bodies come in the order of the functions that have one.
    fn next_definition(&mut self) -> Option<usize> {
        let has_body = |function: &Symbol| {
            matches!(function.record.sort, Sort::Function { is_definition: true, .. })
        };
        let index = self.next_body + self.functions[self.next_body..].iter().position(has_body)?;
        self.next_body = index + 1;
        Some(index)
    }

    fn body(
        &mut self,
        stream: &mut Stream<'_>,
        block: Block,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let index =
            self.next_definition().ok_or_else(|| damaged("a body belongs to no function"))?;
        let module_values = self.values.len();
        let values = match self.functions[index].record.ty.map(|ty| self.types.table.shape(ty)) {
            Some(Shape::Function { params, .. }) if self.needs_values() => {
                // A long signature can be shared by any number of functions.
                budget.spend(params.len())?;
                params.iter().for_each(|param| self.values.push(Value::of(Some(*param))));
                Some(&mut self.values)
            }
            _ => None,
        };
        let body =
            Body { draft: &mut self.draft, types: &mut self.types, uses: &mut self.uses, values };
        self.functions[index].calls = body.read(stream, block)?;
        self.functions[index].uses_end = self.uses.values().len();
        self.values.truncate(module_values);
        Ok(())
    }

    fn record(&mut self, record: &Record<'_>) -> Result<(), Error> {
        let header = &mut self.draft.header;
        match (record.code, &*record.operands) {
            (module::VERSION, [version @ ..=STRING_TABLE, ..]) => {
                self.version = *version;
                self.values.are_relative = *version >= RELATIVE_OPERANDS;
            }
            (module::VERSION, [version, ..]) => {
                let message = format!("unknown module version {version}: expected 0 to 2");
                return Err(Error::of(ErrorKind::Unsupported, message));
            }
            (module::TRIPLE, _) => header.triple = header_text(&record.text(0)),
            (module::SOURCE_FILENAME, _) => header.source_filename = header_text(&record.text(0)),
            (module::ASSEMBLY, _) => header.assembly += &String::from_utf8_lossy(&record.text(0)),
            (module::DATA_LAYOUT, _) => {
                let text = record.text(0);
                header.data_layout = header_text(&text);
                self.types.table.data_layout = DataLayout::parse(&text);
            }
            (module::VARIABLE | module::FUNCTION, operands)
            | (module::OLD_ALIAS | module::ALIAS | module::IFUNC, operands) => {
                self.symbol(record.code, operands)?
            }
            _ => {}
        }
        Ok(())
    }

    /// `[offset of the name, its length, ...]`, and then see [`GlobalRecord`].
    fn symbol(&mut self, code: u64, operands: &[u64]) -> Result<(), Error> {
        let (name, operands) = match operands {
            [offset, length, rest @ ..] if self.version >= STRING_TABLE => {
                (Name::InStringTable { offset: *offset, length: *length }, rest)
            }
            _ => (Name::OfValue(self.values.len() as u64), operands),
        };
        let record = GlobalRecord::read(code, operands, &self.types)
            .ok_or_else(|| damaged(format!("a global's record (code {code}) is malformed")))?;
        let (target, symbols) = match record.sort {
            Sort::Variable => (OTHER, &mut self.variables),
            Sort::Function { .. } => {
                let callee = Callee::Function(self.functions.len());
                (self.draft.add_target(callee)?, &mut self.functions)
            }
            Sort::Alias(aliasee) => {
                let needed = aliasee.map_or(0, |value| value.saturating_add(1));
                self.aliased_values = self.aliased_values.max(needed);
                (self.draft.add_target(Callee::Alias(self.aliases.len()))?, &mut self.aliases)
            }
        };
        let pointer = self.types.table.pointer(record.address_space as u32, record.ty);
        self.values.push(Value { target, ..Value::of(Some(pointer)) });
        symbols.push(Symbol { name, record, calls: Vec::new(), uses_end: 0 });
        Ok(())
    }
}
