//! Bitcode written by hand, for what no LLVM at hand would write.

/// Writes a bitstream in which every block has entries of 4 bits.
pub(crate) struct Writer {
    bits: Vec<bool>,
    entry_width: u32,
}

/// A part of a record layout: its encoding, and its width if it has one.
pub(crate) type Part = (u64, Option<u64>);
pub(crate) const BYTE: Part = (1, Some(8));
pub(crate) const ARRAY: Part = (3, None);
pub(crate) const BLOB: Part = (5, None);

impl Writer {
    /// A whole file, from its magic number on.
    pub(crate) fn file(fill: impl FnOnce(&mut Writer)) -> Vec<u8> {
        let mut file = Writer { bits: Vec::new(), entry_width: 2 };
        file.fixed(0xDEC0_4342, 32);
        fill(&mut file);
        let byte =
            |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
        file.bits.chunks(8).map(byte).collect()
    }

    pub(crate) fn fixed(&mut self, value: u64, width: u32) {
        self.bits.extend((0..width).map(|bit| value >> bit & 1 == 1));
    }

    pub(crate) fn variable(&mut self, mut value: u64, width: u32) {
        while value >> (width - 1) != 0 {
            self.fixed(value | 1 << (width - 1), width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    pub(crate) fn align(&mut self) {
        self.bits.resize(self.bits.len().next_multiple_of(32), false);
    }

    pub(crate) fn block(&mut self, id: u64, fill: impl FnOnce(&mut Writer)) {
        let mut inner = Writer { bits: Vec::new(), entry_width: 4 };
        fill(&mut inner);
        inner.fixed(0, 4);
        inner.align();
        self.fixed(1, self.entry_width);
        self.variable(id, 8);
        self.variable(4, 4);
        self.align();
        self.fixed(inner.bits.len() as u64 / 32, 32);
        self.bits.extend(inner.bits);
    }

    pub(crate) fn record(&mut self, code: u64, operands: &[u64]) {
        self.fixed(3, 4);
        [code, operands.len() as u64].iter().chain(operands).for_each(|it| self.variable(*it, 6));
    }

    pub(crate) fn layout(&mut self, parts: &[Part]) {
        self.fixed(2, 4);
        self.variable(parts.len() as u64, 5);
        for (encoding, width) in parts {
            self.fixed(encoding << 1, 4);
            width.iter().for_each(|width| self.variable(*width, 5));
        }
    }

    /// It must be the first of its block to define a layout.
    pub(crate) fn blob(&mut self, code: u64, text: &str) {
        self.layout(&[BYTE, BLOB]);
        self.fixed(4, 4);
        self.fixed(code, 8);
        self.variable(text.len() as u64, 6);
        self.align();
        text.bytes().for_each(|byte| self.fixed(byte.into(), 8));
        self.align();
    }
}
