//! The reader of bitcode files: the wrapper, and the blocks at the top level.

mod body;
mod finish;
mod instruction;
mod lists;
mod outline;
mod type_records;
mod values;

use super::Module;
use super::options::Options;
use crate::bitcode::stream::{Entry, Record, Stream};
use crate::bitcode::writer_release;
use crate::types::Budget;
use crate::{Context, Error, Release};
use outline::Outline;

const MAGIC: &[u8] = b"BC\xC0\xDE";
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

const MODULE_BLOCK: u64 = 8;
const IDENTIFICATION_BLOCK: u64 = 13;
const STRING_TABLE_BLOCK: u64 = 23;

/// Only releases before 3.8 have no identification block.
const UNIDENTIFIED: Release = Release::known(3);

pub(super) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

pub(super) fn read(ctx: &Context, bytes: &[u8], options: Options) -> Result<Vec<Module>, Error> {
    let mut file =
        File { ctx, options, budget: Budget::for_input(bytes.len()), modules: Vec::new() };
    let mut start = 0;
    // A linker joins the bitcode sections of its inputs, with zeros between them.
    while let Some(padding) = bytes[start..].iter().position(|&byte| byte != 0) {
        start += padding;
        let at = |offset: usize| {
            move |error: Error| error.within(format_args!("byte {}", start + offset))
        };
        let (offset, content) = unwrap(&bytes[start..]).map_err(at(0))?;
        let mut stream = Stream::new(content).map_err(at(offset))?;
        file.top_level(&mut stream).map_err(|error| at(offset + stream.byte_offset())(error))?;
        start += offset + stream.byte_offset();
    }
    Ok(file.modules)
}

/// The bitcode itself, and where it starts.
fn unwrap(bytes: &[u8]) -> Result<(usize, &[u8]), Error> {
    let word = |n: usize| Some(u32::from_le_bytes(*bytes.get(4 * n..)?.first_chunk()?) as usize);
    let content = if bytes.starts_with(WRAPPER_MAGIC) {
        let wrapped = word(2)
            .zip(word(3))
            .and_then(|(offset, size)| Some((offset, bytes.get(offset..)?.get(..size)?)));
        wrapped.ok_or_else(|| {
            Error::new("the wrapper promises more bitcode than there is: it may be cut short")
        })?
    } else {
        (0, bytes)
    };
    Some(content)
        .filter(|(_, content)| content.starts_with(MAGIC))
        .ok_or_else(|| Error::new("expected bitcode, which starts `BC\\C0\\DE`"))
}

/// The operands of a record that holds text.
fn bytes_of(operands: &[u64]) -> Vec<u8> {
    operands.iter().map(|&operand| operand as u8).collect()
}

struct File<'c> {
    ctx: &'c Context,
    options: Options,
    budget: Budget,
    modules: Vec<Module>,
}

impl File<'_> {
    fn top_level(&mut self, stream: &mut Stream<'_>) -> Result<(), Error> {
        let mut writer = None;
        // A module's names are in the next string table, if its release has those.
        let mut waiting = Vec::new();
        let modules_before = self.modules.len();
        while stream.rest().first().is_some_and(|&byte| byte != 0) && !is_bitcode(stream.rest()) {
            let Entry::Block(block) = stream.next(&mut Record::default())? else {
                return Err(Error::new("expected a block"));
            };
            match block.id {
                IDENTIFICATION_BLOCK => stream.records(block, |record| {
                    writer.get_or_insert_with(|| writer_release(bytes_of(&record.operands)));
                    Ok(())
                })?,
                MODULE_BLOCK => waiting.push(Outline::read(
                    stream,
                    block,
                    writer.take().unwrap_or(UNIDENTIFIED),
                    self.options,
                )?),
                STRING_TABLE_BLOCK => {
                    stream.records(block, |record| self.finish(&mut waiting, Some(record.blob)))?
                }
                _ => stream.skip(block)?,
            }
        }
        self.finish(&mut waiting, None)?;
        if writer.is_some() || self.modules.len() == modules_before {
            return Err(Error::new("expected a module: the bitcode may be cut short"));
        }
        Ok(())
    }

    fn finish(&mut self, waiting: &mut Vec<Outline>, strings: Option<&[u8]>) -> Result<(), Error> {
        for outline in waiting.drain(..) {
            self.modules.push(outline.finish(self.ctx, strings, &mut self.budget)?);
        }
        Ok(())
    }
}
