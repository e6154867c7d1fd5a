//! x86-64: the System V ABI, and that of Windows.

use super::pieces::{Bank, Class, Frame, Item, WORD};
use crate::Kind;
use crate::program::abi::prototype::Passed;
use crate::types::Scalar;

const GENERAL: [&str; 6] = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"];
const WINDOWS_GENERAL: [&str; 4] = ["rcx", "rdx", "r8", "r9"];
const GENERAL_RESULTS: [&str; 3] = ["rax", "rdx", "rcx"];
const VECTORS: [&str; 8] = ["xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7"];
const X87_RESULTS: [&str; 2] = ["st0", "st1"];

/// The size of an `xmm` register.
const XMM_BYTES: u64 = 16;

pub(super) fn system_v(frame: &mut Frame, passed: Passed<'_>) -> Option<()> {
    if passed.attrs().has(Kind::BY_VAL) {
        return frame.copy(passed);
    }
    for &scalar in &*passed.value.ty.scalars {
        let (item, count) = split(frame, scalar)?;
        for _ in 0..count {
            match frame.is_result {
                true => result(frame, item)?,
                false => parameter(frame, item, passed)?,
            }
        }
    }
    Some(())
}

fn parameter(frame: &mut Frame, item: Item, passed: Passed<'_>) -> Option<()> {
    match item.class {
        Class::Word => {
            frame.register(Bank::General, &GENERAL, item).or_else(|| frame.stack(item, WORD))
        }
        // Its halves stay together, and a last free register is left for a later value.
        Class::Pair if passed.integer_bits().is_none() => None,
        Class::Pair if *frame.used(Bank::General) + 2 <= GENERAL.len() => {
            (0..2).try_for_each(|_| frame.register(Bank::General, &GENERAL, Item::HALF))
        }
        Class::Pair => {
            frame.align_stack(2 * WORD)?;
            (0..2).try_for_each(|_| frame.stack(Item::HALF, WORD))
        }
        Class::X87 => frame.stack(item, 2 * WORD),
        Class::Vector if item.bytes > XMM_BYTES && passed.by.is_variadic => {
            frame.stack(item, item.bytes)
        }
        Class::Float | Class::Fp128 | Class::Vector => {
            let slot = if item.class == Class::Float { WORD } else { item.bytes.max(XMM_BYTES) };
            frame.register(Bank::Float, &VECTORS, item).or_else(|| frame.stack(item, slot))
        }
    }
}

/// The first four values have a register each, of the sort that suits them.
pub(super) fn windows(frame: &mut Frame, passed: Passed<'_>) -> Option<()> {
    for &scalar in &*passed.value.ty.scalars {
        let (item, count) = split(frame, scalar)?;
        for _ in 0..count {
            let (item, names) = match item.class {
                Class::Fp128 | Class::X87 => return None,
                _ if frame.is_result => {
                    result(frame, item)?;
                    continue;
                }
                Class::Pair => return None,
                Class::Word => (item, &WINDOWS_GENERAL[..]),
                Class::Float => (item, &VECTORS[..WINDOWS_GENERAL.len()]),
                Class::Vector => (Item::ADDRESS, &WINDOWS_GENERAL[..]),
            };
            frame.register(Bank::General, names, item).or_else(|| frame.stack(item, WORD))?;
        }
    }
    Some(())
}

fn result(frame: &mut Frame, item: Item) -> Option<()> {
    match item.class {
        Class::Word => frame.register(Bank::General, &GENERAL_RESULTS, item),
        Class::Pair => (0..2).try_for_each(|_| result(frame, Item::HALF)),
        Class::Float | Class::Fp128 => frame.register(Bank::Float, &VECTORS[..2], item),
        Class::Vector => frame.register(Bank::Float, &VECTORS[..4], item),
        Class::X87 => frame.register(Bank::Other, &X87_RESULTS, item),
    }
}

/// A vector that is wider than the function's registers travels as several. Returns one of those,
/// and how many there are.
fn split(frame: &Frame, scalar: Scalar) -> Option<(Item, u64)> {
    const WIDEST_BITS: u64 = 512;
    // A vector of one lane travels as that lane.
    let mut item = frame.classify(Scalar { lanes: scalar.lanes.filter(|&n| n > 1), ..scalar })?;
    let [least, most] = frame.units.vector_bits;
    if item.class != Class::Vector || scalar.bits() <= least {
        return Some((item, 1));
    }
    item.bytes = least / 8;
    (least == most && scalar.bits() <= WIDEST_BITS).then_some((item, scalar.bits() / least))
}
