//! LLVM's bitstream: nested blocks of records. No count in the input sizes an allocation, and a
//! block that is not wanted is skipped in one step.

mod abbreviation;
mod bits;

use std::rc::Rc;

use abbreviation::Abbreviation;
use bits::Bits;
use hashbrown::HashMap;

use crate::Error;

/// The block whose records give other blocks their layouts.
pub(crate) const BLOCK_INFO: u64 = 0;

/// The header of a block, which must be entered or skipped next.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) id: u64,
    code_width: u64,
    end: u64,
}

#[derive(Default)]
pub(crate) struct Record<'a> {
    pub(crate) code: u64,
    pub(crate) operands: Vec<u64>,
    pub(crate) blob: &'a [u8],
}

pub(crate) enum Entry {
    Block(Block),
    /// The record has been read into the caller's buffer.
    Record,
    End,
}

/// What the reader knows of the block that it is in.
#[derive(Default)]
struct Scope {
    code_width: u8,
    end: u64,
    inherited: Rc<Vec<Rc<Abbreviation>>>,
    own: Vec<Rc<Abbreviation>>,
}

pub(crate) struct Stream<'a> {
    bits: Bits<'a>,
    scope: Scope,
    outer: Vec<Scope>,
    block_info: HashMap<u64, Rc<Vec<Rc<Abbreviation>>>>,
}

impl<'a> Stream<'a> {
    /// `bytes` starts with the four bytes of the magic number.
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Stream<'a>, Error> {
        let mut bits = Bits::new(bytes);
        bits.skip(32)?;
        let scope = Scope { code_width: 2, end: u64::MAX, ..Scope::default() };
        Ok(Stream { bits, scope, outer: Vec::new(), block_info: HashMap::new() })
    }

    pub(crate) fn byte_offset(&self) -> usize {
        (self.bits.position() / 8) as usize
    }

    /// The bytes not yet read. It is exact between top-level blocks.
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.bits.rest()
    }

    #[inline]
    pub(crate) fn next(&mut self, record: &mut Record<'a>) -> Result<Entry, Error> {
        record.operands.clear();
        loop {
            match self.bits.fixed(self.scope.code_width)? {
                0 => return self.leave().map(|()| Entry::End),
                1 => return self.header().map(Entry::Block),
                2 => self.scope.own.push(Rc::new(Abbreviation::define(&mut self.bits)?)),
                3 => {
                    record.code = self.bits.variable(6)?;
                    for _ in 0..self.bits.count(6)? {
                        record.operands.push(self.bits.variable(6)?);
                    }
                    return Ok(Entry::Record);
                }
                id => {
                    let Scope { inherited, own, .. } = &self.scope;
                    let index = id as usize - 4;
                    let layout = inherited.get(index).or_else(|| own.get(index - inherited.len()));
                    let layout = layout
                        .ok_or_else(|| Error::new(format!("record layout {id} is not defined")))?;
                    return layout.read(&mut self.bits, record).map(|()| Entry::Record);
                }
            }
        }
    }

    fn header(&mut self) -> Result<Block, Error> {
        let (id, code_width) = (self.bits.variable(8)?, self.bits.variable(4)?);
        self.bits.align_to_word()?;
        let words = self.bits.fixed(32)?;
        Ok(Block { id, code_width, end: self.bits.position() + words * 32 })
    }

    pub(crate) fn skip(&mut self, block: Block) -> Result<(), Error> {
        self.bits.skip(block.end - self.bits.position())
    }

    pub(crate) fn enter(&mut self, block: Block) -> Result<(), Error> {
        self.bits.clone().skip(block.end - self.bits.position())?;
        let code_width @ 2..=32 = block.code_width else {
            return Err(Error::new(format!(
                "block {} has codes of {} bits: expected 2 to 32",
                block.id, block.code_width
            )));
        };
        let inherited = self.block_info.get(&block.id).cloned().unwrap_or_default();
        let scope =
            Scope { code_width: code_width as u8, end: block.end, inherited, own: Vec::new() };
        self.outer.push(std::mem::replace(&mut self.scope, scope));
        Ok(())
    }

    fn leave(&mut self) -> Result<(), Error> {
        self.bits.align_to_word()?;
        let outer = self.outer.pop().filter(|_| self.bits.position() == self.scope.end);
        self.scope =
            outer.ok_or_else(|| Error::new("a block does not end where its header says"))?;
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
                Entry::Block(inner) => self.skip(inner)?,
                Entry::Record => visit(&record)?,
                Entry::End => return Ok(()),
            }
        }
    }

    /// Reads a [`BLOCK_INFO`] block, which replaces any before it.
    pub(crate) fn read_block_info(&mut self, block: Block) -> Result<(), Error> {
        const SET_BLOCK: u64 = 1;
        self.enter(block)?;
        let mut layouts: HashMap<u64, Vec<_>> = HashMap::new();
        let (mut record, mut described) = (Record::default(), None);
        loop {
            // Layouts defined here belong to the block last named, not to this one.
            while self.bits.clone().fixed(self.scope.code_width)? == 2 {
                self.bits.skip(self.scope.code_width.into())?;
                let id =
                    described.ok_or_else(|| Error::new("a record layout belongs to no block"))?;
                layouts.entry(id).or_default().push(Rc::new(Abbreviation::define(&mut self.bits)?));
            }
            match self.next(&mut record)? {
                Entry::Block(inner) => self.skip(inner)?,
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
