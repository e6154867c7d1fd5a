//! Registers and stack slots, and what the models share to hand them out.

use crate::program::abi::prototype::Passed;
use crate::program::abi::target::Units;
use crate::types::{Element, Scalar};
use crate::{Align, FloatKind};

/// The size of a general register, and of an ordinary slot of the stack, in bytes.
pub(super) const WORD: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::program::abi) enum Location {
    Register(&'static str),
    /// In bytes from the first argument there.
    Stack(u64),
}

/// As much of a value as travels in one location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::program::abi) struct Piece {
    pub(in crate::program::abi) location: Location,
    pub(in crate::program::abi) bytes: u64,
    /// `None` for the copy that `byval` puts on the stack.
    pub(in crate::program::abi) element: Option<Element>,
    /// The index of its value.
    pub(in crate::program::abi) value: usize,
}

/// The pieces of all parameters, or of the result.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::program::abi) struct Pieces {
    /// In the order of their values.
    pub(in crate::program::abi) all: Box<[Piece]>,
    /// Indexes of `all`.
    by_location: Box<[usize]>,
}

impl Pieces {
    /// The piece in that register, or that has that byte of the stack.
    pub(in crate::program::abi) fn at(&self, location: Location) -> Option<&Piece> {
        let after = self.by_location.partition_point(|&n| self.all[n].location <= location);
        let piece = &self.all[self.by_location[after.checked_sub(1)?]];
        let is_inside = match (piece.location, location) {
            (Location::Stack(start), Location::Stack(byte)) => byte - start < piece.bytes,
            _ => false,
        };
        (piece.location == location || is_inside).then_some(piece)
    }

    /// Says where a value is: "in rdi and rsi", or "on the stack at offset 8".
    pub(in crate::program::abi) fn describe(&self, value: usize) -> String {
        let start = self.all.partition_point(|piece| piece.value < value);
        let (mut registers, mut slot) = (Vec::new(), None);
        for piece in self.all[start..].iter().take_while(|piece| piece.value == value) {
            match (piece.location, piece.bytes) {
                (Location::Register(name), 32) => registers.push(name.replace("xmm", "ymm")),
                (Location::Register(name), 64) => registers.push(name.replace("xmm", "zmm")),
                (Location::Register(name), _) => registers.push(name.to_owned()),
                (Location::Stack(offset), _) => slot = slot.or(Some(offset)),
            }
        }
        let registers = (!registers.is_empty()).then(|| format!("in {}", registers.join(" and ")));
        let slot = slot.map(|offset| format!("on the stack at offset {offset}"));
        Vec::from_iter(registers.into_iter().chain(slot)).join(" and ")
    }
}

/// What the models tell apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    /// An integer or pointer that fits a register.
    Word,
    /// An integer of 128 bits.
    Pair,
    /// A float of up to 64 bits.
    Float,
    Fp128,
    X87,
    Vector,
}

/// A scalar, or a part of one.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) class: Class,
    pub(super) bytes: u64,
    element: Element,
}

impl Item {
    /// What travels for a value that the code generator passes by reference.
    pub(super) const ADDRESS: Item =
        Item { class: Class::Word, bytes: WORD, element: Element::Pointer(64) };

    /// One half of a value of 128 bits.
    pub(super) const HALF: Item =
        Item { class: Class::Word, bytes: WORD, element: Element::Integer(64) };
}

/// Each sort of register is handed out in order, whatever the others do.
#[derive(Clone, Copy)]
pub(super) enum Bank {
    General,
    Float,
    /// x87's stack, or s390x's vector registers.
    Other,
}

/// The locations that have been handed out so far.
pub(super) struct Frame {
    pub(super) units: Units,
    pub(super) is_result: bool,
    /// The index of the value whose turn it is.
    pub(super) value: usize,
    used: [usize; 3],
    stack_end: u64,
    pieces: Vec<Piece>,
}

impl Frame {
    pub(super) fn new(units: Units, is_result: bool) -> Frame {
        Frame { units, is_result, value: 0, used: [0; 3], stack_end: 0, pieces: Vec::new() }
    }

    /// `None` for what code generators first widen, split or take apart, each in its own way.
    pub(super) fn classify(&self, scalar: Scalar) -> Option<Item> {
        let (bits, element) = (scalar.bits(), scalar.element);
        let class = match (element, scalar.lanes) {
            (Element::Opaque(_), _) => return None,
            (_, Some(lanes)) => {
                let is_usual_lane = matches!(scalar.lane_bits(), 8 | 16 | 32 | 64);
                let is_usual = is_usual_lane && lanes.is_power_of_two() && bits >= 32;
                let has_registers = self.units.vector_bits[0] > 0 && !scalar.is_scalable;
                (is_usual && has_registers).then_some(Class::Vector)?
            }
            (Element::Float(kind), _) if self.units.has_floats? => match kind {
                FloatKind::X86_FP80 => Class::X87,
                FloatKind::FP128 => Class::Fp128,
                FloatKind::PPC_FP128 => return None,
                _ => Class::Float,
            },
            _ if bits <= 64 => Class::Word,
            _ => (bits == 128).then_some(Class::Pair)?,
        };
        Some(Item { class, bytes: bits.div_ceil(8), element })
    }

    /// How many registers of `bank` are taken. A model may pass over some.
    pub(super) fn used(&mut self, bank: Bank) -> &mut usize {
        &mut self.used[bank as usize]
    }

    /// Puts `item` in the next of `names`, if one is left.
    pub(super) fn register(
        &mut self,
        bank: Bank,
        names: &[&'static str],
        item: Item,
    ) -> Option<()> {
        let name = *names.get(*self.used(bank))?;
        *self.used(bank) += 1;
        self.named(name, item);
        Some(())
    }

    pub(super) fn named(&mut self, register: &'static str, item: Item) {
        self.push(Location::Register(register), item.bytes, Some(item.element));
    }

    /// Puts `item` in a slot that is aligned to its `size`.
    pub(super) fn stack(&mut self, item: Item, size: u64) -> Option<()> {
        self.align_stack(size)?;
        self.packed(item, size)
    }

    /// Puts `item` in the next `size` bytes of the stack. A result that does not fit in registers
    /// is returned through a hidden pointer, which no model covers: compilers write `sret`.
    pub(super) fn packed(&mut self, item: Item, size: u64) -> Option<()> {
        self.push(Location::Stack(self.stack_end), item.bytes, Some(item.element));
        self.stack_end = self.stack_end.checked_add(size)?;
        (!self.is_result).then_some(())
    }

    pub(super) fn align_stack(&mut self, bytes: u64) -> Option<()> {
        self.stack_end = self.stack_end.checked_next_multiple_of(bytes)?;
        Some(())
    }

    /// Copies what a `byval` pointer holds to the stack.
    pub(super) fn copy(&mut self, passed: Passed<'_>) -> Option<()> {
        let (held, attrs) = (passed.value.held?, passed.attrs());
        let align = attrs.stack_alignment().or(attrs.alignment()).unwrap_or(held.align());
        self.align_stack(Align::bytes(align).max(WORD))?;
        self.push(Location::Stack(self.stack_end), held.size(), None);
        self.stack_end = self.stack_end.checked_add(held.size().max(WORD))?;
        self.align_stack(WORD)
    }

    fn push(&mut self, location: Location, bytes: u64, element: Option<Element>) {
        self.pieces.push(Piece { location, bytes, element, value: self.value });
    }

    pub(super) fn finish(self) -> Pieces {
        let mut by_location: Box<[_]> = (0..self.pieces.len()).collect();
        by_location.sort_by_key(|&n| self.pieces[n].location);
        Pieces { all: self.pieces.into(), by_location }
    }
}
