//! AArch64: its standard, and Apple's variant, which packs the stack more tightly.

use super::pieces::{Bank, Class, Frame, Item, WORD};
use crate::program::abi::prototype::Passed;
use crate::types::{Grouping, Scalar};
use crate::{Align, Kind};

const GENERAL: [&str; 8] = ["x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7"];
const VECTORS: [&str; 8] = ["v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7"];
const SRET: &str = "x8";
const STACK_ALIGN: u64 = 16;

pub(super) fn locate(frame: &mut Frame, passed: Passed<'_>, is_apple: bool) -> Option<()> {
    let (ty, attrs) = (&passed.value.ty, passed.attrs());
    if attrs.has(Kind::SRET) {
        frame.named(SRET, Item::ADDRESS);
        return Some(());
    }
    if attrs.has(Kind::BY_VAL) {
        return frame.copy(passed);
    }
    let first = *ty.scalars.first()?;
    if ty.grouping == Grouping::Array && ty.scalars.iter().all(|&scalar| scalar == first) {
        let item = classify(frame, first)?;
        // Arrays of narrower integers are handed out one by one, and compilers write none.
        (item.class != Class::Pair && (item.class != Class::Word || item.bytes == WORD))
            .then_some(())?;
        let align = attrs.stack_alignment().map_or(item.bytes, Align::bytes).min(STACK_ALIGN);
        return block(
            frame,
            item,
            ty.scalars.len(),
            if is_apple { align } else { align.max(WORD) },
        );
    }
    for &scalar in &*ty.scalars {
        let item = classify(frame, scalar)?;
        if item.class == Class::Pair {
            if !is_apple && !frame.is_result {
                *frame.used(Bank::General) = frame.used(Bank::General).next_multiple_of(2);
            }
            block(frame, Item::HALF, 2, STACK_ALIGN)?;
        } else {
            let (bank, names) = bank_of(item);
            let slot = if is_apple { item.bytes.next_power_of_two() } else { item.bytes.max(WORD) };
            frame.register(bank, names, item).or_else(|| frame.stack(item, slot))?;
        }
    }
    Some(())
}

fn classify(frame: &Frame, scalar: Scalar) -> Option<Item> {
    frame.classify(scalar).filter(|item| match item.class {
        Class::Vector => matches!(item.bytes, 8 | 16),
        class => class != Class::X87,
    })
}

fn bank_of(item: Item) -> (Bank, &'static [&'static str]) {
    if item.class == Class::Word { (Bank::General, &GENERAL) } else { (Bank::Float, &VECTORS) }
}

/// Puts `count` items all in registers, or else all on the stack, and then no later value gets a
/// register of that sort.
fn block(frame: &mut Frame, item: Item, count: usize, align: u64) -> Option<()> {
    let (bank, names) = bank_of(item);
    if *frame.used(bank) + count <= names.len() {
        return (0..count).try_for_each(|_| frame.register(bank, names, item));
    }
    *frame.used(bank) = names.len();
    frame.align_stack(align)?;
    (0..count).try_for_each(|_| frame.packed(item, item.bytes))
}
