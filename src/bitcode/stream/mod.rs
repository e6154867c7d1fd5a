//! LLVM's bitstream: nested blocks of records. No count in the input sizes an allocation beyond
//! what the input can fill, and a block that is not wanted is skipped in one step.

mod abbreviation;
mod bits;
mod record;

use alloc::format;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::ops::Range;

use abbreviation::Abbreviation;
pub(crate) use bits::damaged;
use bits::{Bits, Chunks};
use hashbrown::HashMap;
pub(crate) use record::Record;

use crate::Error;

/// The block whose records give other blocks their layouts.
pub(crate) const BLOCK_INFO: u64 = 0;

/// The number that starts each entry of a block.
mod entry {
    pub(super) const END_BLOCK: u64 = 0;
    pub(super) const ENTER_BLOCK: u64 = 1;
    pub(super) const DEFINE_LAYOUT: u64 = 2;
    /// `[code, count, operands...]`, all in chunks of 6 bits.
    pub(super) const PLAIN_RECORD: u64 = 3;
    /// From here on it is a record in the layout with that number.
    pub(super) const FIRST_LAYOUT: u64 = 4;
}

const PLAIN: Chunks = Chunks::of(6);
const MAGIC_BITS: u64 = 32;
const TOP_LEVEL_ENTRY_WIDTH: u32 = 2;

/// The header of a block, which must be entered or skipped next.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) id: u64,
    entry_width: u64,
    end: u64,
}

pub(crate) enum Entry {
    Block(Block),
    /// The record has been read into the caller's buffer.
    Record,
    End,
}

/// How much of a record to read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Nothing,
    /// It may get more.
    FirstOperand,
    Whole,
}

/// `None` is one that is defined but cannot be used.
type Layouts = Vec<Option<Abbreviation>>;

/// What the reader knows of the block that it is in.
#[derive(Default)]
struct Scope {
    entry_width: u32,
    end: u64,
    inherited: Rc<Layouts>,
    own: Layouts,
}

impl Scope {
    /// Passes records until it has read one that is wanted, or returns the number of an entry that
    /// is no record. Past the end all is zeros, which ends the block.
    #[inline(always)]
    fn next_record<'a>(
        &self,
        bits: &mut Bits<'a>,
        record: &mut Record<'a>,
        entry_start: &mut u64,
        wanted: impl Fn(u64) -> Wanted,
    ) -> Result<Option<u64>, Error> {
        loop {
            *entry_start = bits.position();
            let id = bits.fixed(self.entry_width);
            if id >= entry::FIRST_LAYOUT {
                let layout = self.layout(id)?;
                let code = layout.read_code(bits);
                if wanted(code) == Wanted::Nothing {
                    layout.skip_operands(bits);
                    continue;
                }
                record.code = code;
                *bits = layout.read_operands(*bits, record)?;
                return Ok(None);
            } else if id != entry::PLAIN_RECORD {
                return Ok(Some(id));
            }
            let (code, count) = (bits.variable(PLAIN), bits.count());
            let read = match wanted(code) {
                Wanted::Nothing => {
                    bits.skip_variables(PLAIN, count);
                    continue;
                }
                Wanted::FirstOperand => count.min(1),
                Wanted::Whole => count,
            };
            bits.check_room(read * PLAIN.width())?;
            record.code = code;
            record.operands.reserve(read as usize);
            for _ in 0..read {
                record.operands.push(bits.variable(PLAIN));
            }
            bits.skip_variables(PLAIN, count - read);
            return Ok(None);
        }
    }

    #[inline(always)]
    fn layout(&self, id: u64) -> Result<&Abbreviation, Error> {
        let index = (id - entry::FIRST_LAYOUT) as usize;
        match self.inherited.get(index).or_else(|| self.own.get(index - self.inherited.len())) {
            Some(Some(layout)) => Ok(layout),
            Some(None) => Err(damaged(format!("record layout {id} is malformed"))),
            None => Err(damaged(format!("record layout {id} is not defined"))),
        }
    }
}

pub(crate) struct Stream<'a> {
    bits: Bits<'a>,
    /// The bit at which the entry starts that was read last, or that could not be read.
    entry_start: u64,
    scope: Scope,
    outer: Vec<Scope>,
    block_info: HashMap<u64, Rc<Layouts>>,
}

impl<'a> Stream<'a> {
    /// `bytes` starts with the four bytes of the magic number.
    pub(crate) fn new(bytes: &'a [u8]) -> Stream<'a> {
        let mut bits = Bits::new(bytes);
        bits.skip(MAGIC_BITS);
        let scope = Scope { entry_width: TOP_LEVEL_ENTRY_WIDTH, end: u64::MAX, ..Scope::default() };
        Stream {
            bits,
            entry_start: MAGIC_BITS,
            scope,
            outer: Vec::new(),
            block_info: HashMap::new(),
        }
    }

    pub(crate) fn byte_offset(&self) -> usize {
        self.bits.end_offset()
    }

    /// The bytes of the last entry, as far as it was read. An error is about that entry.
    pub(crate) fn entry_span(&self) -> Range<usize> {
        let end = self.bits.end_offset();
        end.min((self.entry_start / 8) as usize)..end
    }

    /// The bytes not yet read. It is exact between top-level blocks.
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.bits.rest()
    }

    pub(crate) fn next(&mut self, record: &mut Record<'a>) -> Result<Entry, Error> {
        self.next_where(record, |_| Wanted::Whole)
    }

    /// Reads as much of each record as is `wanted` for its code. Passing operands is several times
    /// as fast as reading them.
    #[inline]
    pub(crate) fn next_where(
        &mut self,
        record: &mut Record<'a>,
        wanted: impl Fn(u64) -> Wanted,
    ) -> Result<Entry, Error> {
        record.operands.clear();
        record.blob = &[];
        loop {
            let (mut bits, mut start) = (self.bits, 0);
            let other = self.scope.next_record(&mut bits, record, &mut start, &wanted);
            (self.bits, self.entry_start) = (bits, start);
            bits.check()?;
            match other? {
                None => return Ok(Entry::Record),
                Some(entry::END_BLOCK) => return self.leave().map(|()| Entry::End),
                Some(entry::ENTER_BLOCK) => return self.header().map(Entry::Block),
                Some(_) => self.scope.own.push(Abbreviation::define(&mut self.bits)?),
            }
        }
    }

    /// `[id, entry width, padding, length in words]`
    fn header(&mut self) -> Result<Block, Error> {
        let id = self.bits.variable(const { Chunks::of(8) });
        let entry_width = self.bits.variable(const { Chunks::of(4) });
        self.bits.align_to_word();
        let length = self.bits.fixed(32) * 32;
        self.bits.check_room(length)?;
        Ok(Block { id, entry_width, end: self.bits.position() + length })
    }

    pub(crate) fn skip(&mut self, block: Block) {
        self.bits.skip(block.end - self.bits.position());
    }

    pub(crate) fn enter(&mut self, block: Block) -> Result<(), Error> {
        let Block { id, entry_width, end } = block;
        if !(2..=32).contains(&entry_width) {
            let message = format!("block {id} has codes of {entry_width} bits: expected 2 to 32");
            return Err(damaged(message));
        }
        let inherited = self.block_info.get(&id).cloned().unwrap_or_default();
        let scope = Scope { entry_width: entry_width as u32, end, inherited, own: Vec::new() };
        self.outer.push(core::mem::replace(&mut self.scope, scope));
        Ok(())
    }

    fn leave(&mut self) -> Result<(), Error> {
        self.bits.align_to_word();
        let outer = self.outer.pop().filter(|_| self.bits.position() == self.scope.end);
        self.scope = outer.ok_or_else(|| damaged("a block does not end where its header says"))?;
        Ok(())
    }

    /// Gives each record of `block` to `visit`, and skips the blocks inside it.
    pub(crate) fn records(
        &mut self,
        block: Block,
        mut visit: impl FnMut(&Record<'a>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.enter(block)?;
        let mut record = Record::default();
        loop {
            match self.next(&mut record)? {
                Entry::Block(inner) => self.skip(inner),
                Entry::Record => visit(&record)?,
                Entry::End => return Ok(()),
            }
        }
    }

    /// Reads a [`BLOCK_INFO`] block, which replaces any before it.
    pub(crate) fn read_block_info(&mut self, block: Block) -> Result<(), Error> {
        /// `[block id]`
        const SET_BLOCK: u64 = 1;
        self.enter(block)?;
        let mut layouts: HashMap<u64, Layouts> = HashMap::new();
        let (mut record, mut described) = (Record::default(), None);
        loop {
            // Layouts defined here belong to the block last named, not to this one.
            while { self.bits }.fixed(self.scope.entry_width) == entry::DEFINE_LAYOUT {
                self.entry_start = self.bits.position();
                self.bits.skip(self.scope.entry_width.into());
                let id = described.ok_or_else(|| damaged("a record layout belongs to no block"))?;
                layouts.entry(id).or_default().push(Abbreviation::define(&mut self.bits)?);
            }
            match self.next(&mut record)? {
                Entry::Block(inner) => self.skip(inner),
                Entry::Record if record.code == SET_BLOCK => {
                    described = record.operands.first().copied()
                }
                Entry::Record => {}
                Entry::End => break,
            }
        }
        self.block_info = layouts.into_iter().map(|(id, layouts)| (id, Rc::new(layouts))).collect();
        Ok(())
    }
}
