//! One record, decoded.

use alloc::vec::Vec;

#[derive(Default)]
pub(crate) struct Record<'a> {
    pub(crate) code: u64,
    pub(crate) operands: Vec<u64>,
    pub(crate) blob: &'a [u8],
}

impl Record<'_> {
    /// The text that the record holds from operand `from` on. A writer may choose between a byte
    /// for each operand and a blob.
    pub(crate) fn text(&self, from: usize) -> Vec<u8> {
        let bytes = self.operands.iter().skip(from).map(|&operand| operand as u8);
        bytes.chain(self.blob.iter().copied()).collect()
    }
}
