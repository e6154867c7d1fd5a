//! The module's block of metadata, of which only the module flags are wanted.
//!
//! Metadata is numbered in the order of its records, the strings first. So every record is
//! counted, but only those that can be part of a flag are read.

use std::cell::Cell;

use hashbrown::HashMap;

use super::codes::metadata::*;
use super::values::Values;
use crate::Error;
use crate::bitcode::stream::{Block, Entry, Record, Stream, Wanted, damaged};
use crate::module::flags::Flag;

#[derive(Default)]
struct Metadata<'a> {
    strings: Vec<&'a [u8]>,
    /// The integer constants, by their number as metadata.
    integers: HashMap<u64, u32>,
    /// The numbers of the second and third operands of each node that has three.
    triples: HashMap<u64, [u64; 2]>,
}

/// `values` must have the module's constants.
pub(super) fn read_flags(
    stream: &mut Stream<'_>,
    block: Block,
    values: &Values,
) -> Result<Vec<(String, Flag)>, Error> {
    stream.enter(block)?;
    let (mut metadata, mut record) = (Metadata::default(), Record::default());
    let (mut flags, mut is_list_of_flags) = (Vec::new(), false);
    let count = Cell::new(0);
    let wanted = |code| {
        let is_numbered = !matches!(
            code,
            NAME | KIND | NAMED_NODE | STRINGS | GLOBAL_ATTACHMENT | INDEX_OFFSET | INDEX
        );
        count.set(count.get() + u64::from(is_numbered));
        match code {
            VALUE | NODE | DISTINCT_NODE | NAME | NAMED_NODE | STRINGS => Wanted::Whole,
            _ => Wanted::Nothing,
        }
    };
    loop {
        match stream.next_where(&mut record, wanted)? {
            Entry::End => return Ok(flags),
            Entry::Block(inner) => stream.skip(inner),
            Entry::Record => match (record.code, &*record.operands) {
                (STRINGS, &[strings, offset]) if count.get() == 0 => {
                    metadata.strings = record
                        .packed_strings(strings, offset)
                        .ok_or_else(|| damaged("the strings of the metadata are malformed"))?;
                    count.set(strings);
                }
                // `[type, value]`
                (VALUE, &[_, value]) => {
                    let integer = values.get(value).and_then(|value| value.index);
                    metadata.integers.extend(integer.map(|integer| (count.get() - 1, integer)));
                }
                // Each operand is one more than its number, so that 0 can be `null`.
                (NODE | DISTINCT_NODE, &[_, name @ 1..=u64::MAX, value @ 1..=u64::MAX]) => {
                    metadata.triples.insert(count.get() - 1, [name - 1, value - 1]);
                }
                (NAME, _) => is_list_of_flags = record.text(0) == b"llvm.module.flags",
                (NAMED_NODE, nodes) if is_list_of_flags => {
                    flags.extend(nodes.iter().filter_map(|node| metadata.flag(*node)))
                }
                _ => {}
            },
        }
    }
}

impl Metadata<'_> {
    fn flag(&self, node: u64) -> Option<(String, Flag)> {
        /// No flag that matters is longer, and any number of flags could share one long string.
        const LONGEST: usize = 256;
        let string = |number: u64| {
            self.strings.get(usize::try_from(number).ok()?).filter(|text| text.len() <= LONGEST)
        };
        let [name, value] = *self.triples.get(&node)?;
        let flag = match self.integers.get(&value) {
            Some(integer) => Flag::Number((*integer).into()),
            None => Flag::Text((*string(value)?).into()),
        };
        Some((String::from_utf8_lossy(string(name)?).into_owned(), flag))
    }
}
