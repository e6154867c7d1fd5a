//! The wrapper, the padding, and the blocks at the top level.

use std::ops::Range;

use super::codes::{block, identification};
use super::outline::Outline;
use crate::bitcode::stream::{Entry, Record, Stream, damaged};
use crate::module::model::Module;
use crate::module::options::Options;
use crate::types::Budget;
use crate::{Context, Error};

const MAGIC: &[u8] = b"BC\xC0\xDE";
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

/// A block's header alone takes this many bytes, so LLVM ignores as many at the end of a file.
const BLOCK_HEADER_BYTES: usize = 8;

/// How LLVM starts an identification block and a module block, one of which starts a module.
const MODULE_STARTS: [&[u8]; 2] = [b"\x35\x14\0\0", b"\x21\x0C\0\0"];

pub(in crate::module) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

pub(in crate::module) fn read(
    ctx: &Context,
    bytes: &[u8],
    options: Options,
) -> Result<Vec<Module>, Error> {
    let budget = Budget::for_input(bytes.len());
    let mut file = File { ctx, options, budget, modules: Vec::new(), faulty_module: None };
    let mut start = 0;
    // A linker joins the bitcode sections of its inputs, with padding between them.
    while start < bytes.len() {
        let (offset, content) =
            unwrap(&bytes[start..]).map_err(|error| at_bytes(error, start..bytes.len()))?;
        let mut stream = Stream::new(content);
        file.top_level(&mut stream).map_err(|error| {
            let span = file.faulty_module.take().unwrap_or_else(|| stream.entry_span());
            at_bytes(error, start + offset + span.start..start + offset + span.end)
        })?;
        start += offset + stream.byte_offset();
        start += padding(&bytes[start..]);
    }
    Ok(file.modules)
}

fn at_bytes(error: Error, span: Range<usize>) -> Error {
    error.within(format_args!("byte {}", span.start)).at(span)
}

/// How many bytes at the start of `rest`, which follows a block, mean nothing.
fn padding(rest: &[u8]) -> usize {
    // Linkers fill with zeros, and `ar` with line ends.
    let filler = rest.iter().take_while(|byte| matches!(byte, 0 | b'\n')).count();
    let tail = &rest[filler..];
    // A module that was cut short must not pass for padding.
    let may_be_cut = is_bitcode(tail) || MODULE_STARTS.iter().any(|start| tail.starts_with(start));
    if tail.len() <= BLOCK_HEADER_BYTES && !may_be_cut { rest.len() } else { filler }
}

/// Returns the bitcode itself, and where it starts. Apple's wrapper is five 32-bit words:
/// `[magic, version, offset, size, processor]`
fn unwrap(bytes: &[u8]) -> Result<(usize, &[u8]), Error> {
    const OFFSET: usize = 2;
    const SIZE: usize = 3;
    let word = |n: usize| Some(u32::from_le_bytes(*bytes.get(4 * n..)?.first_chunk()?) as usize);
    let content = if bytes.starts_with(WRAPPER_MAGIC) {
        let wrapped = word(OFFSET)
            .zip(word(SIZE))
            .and_then(|(offset, size)| Some((offset, bytes.get(offset..)?.get(..size)?)));
        wrapped.ok_or_else(|| {
            damaged("the wrapper promises more bitcode than there is: it may be cut short")
        })?
    } else {
        (0, bytes)
    };
    Some(content)
        .filter(|(_, content)| content.starts_with(MAGIC))
        .ok_or_else(|| damaged("expected bitcode, which starts `BC\\C0\\DE`"))
}

struct File<'c> {
    ctx: &'c Context,
    options: Options,
    budget: Budget,
    modules: Vec<Module>,
    /// The block of a module whose fault showed only after the stream had passed it.
    faulty_module: Option<Range<usize>>,
}

/// A module that has been read up to its names, and the bytes of its block.
type Waiting = (Outline, Range<usize>);

impl File<'_> {
    fn top_level(&mut self, stream: &mut Stream<'_>) -> Result<(), Error> {
        let mut writer_name = None;
        // A module's names are in the next string table, if its release has those.
        let mut waiting = Vec::new();
        let modules_before = self.modules.len();
        while !stream.rest().is_empty() && padding(stream.rest()) == 0 && !is_bitcode(stream.rest())
        {
            let Entry::Block(block) = stream.next(&mut Record::default())? else {
                return Err(damaged("expected a block"));
            };
            match block.id {
                block::IDENTIFICATION => stream.records(block, |record| {
                    if record.code == identification::WRITER {
                        writer_name = Some(record.text(0));
                    }
                    Ok(())
                })?,
                block::MODULE => {
                    let mut outline = Outline::new(writer_name.take().as_deref(), self.options);
                    let start = stream.entry_span().start;
                    outline.read(stream, block, &mut self.budget)?;
                    waiting.push((outline, start..stream.byte_offset()));
                }
                block::STRING_TABLE => {
                    stream.records(block, |record| self.finish(&mut waiting, Some(record.blob)))?
                }
                _ => stream.skip(block),
            }
        }
        self.finish(&mut waiting, None)?;
        if writer_name.is_some() || self.modules.len() == modules_before {
            return Err(damaged("expected a module: the bitcode may be cut short"));
        }
        Ok(())
    }

    fn finish(&mut self, waiting: &mut Vec<Waiting>, strings: Option<&[u8]>) -> Result<(), Error> {
        for (outline, span) in waiting.drain(..) {
            let module = outline.finish(self.ctx, strings, &mut self.budget);
            self.modules.push(module.inspect_err(|_| self.faulty_module = Some(span))?);
        }
        Ok(())
    }
}
