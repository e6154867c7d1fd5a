//! One record, decoded.

use alloc::vec::Vec;

use super::bits::{Bits, Chunks};

#[derive(Default)]
pub(crate) struct Record<'a> {
    pub(crate) code: u64,
    pub(crate) operands: Vec<u64>,
    pub(crate) blob: &'a [u8],
}

impl<'a> Record<'a> {
    /// The text that the record holds from operand `from` on. A writer may choose between a byte
    /// for each operand and a blob.
    pub(crate) fn text(&self, from: usize) -> Vec<u8> {
        let bytes = self.operands.iter().skip(from).map(|&operand| operand as u8);
        bytes.chain(self.blob.iter().copied()).collect()
    }

    /// The `count` strings of a blob that holds their lengths, and from `offset` on their bytes.
    pub(crate) fn packed_strings(&self, count: u64, offset: u64) -> Option<Vec<&'a [u8]>> {
        let (lengths, mut bytes) = self.blob.split_at_checked(offset.try_into().ok()?)?;
        let mut lengths = Bits::new(lengths);
        let strings = (0..count).map(|_| {
            let length = lengths.variable(const { Chunks::of(6) });
            lengths.check().ok()?;
            bytes.split_off(..length.try_into().ok()?)
        });
        strings.collect()
    }
}
