//! RISC-V with 64 bits, with registers for doubles or with none for floats at all.

use super::pieces::{Bank, Class, Frame, Item, WORD};
use crate::program::abi::prototype::Passed;

const GENERAL: [&str; 8] = ["a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7"];
const FLOATS: [&str; 8] = ["fa0", "fa1", "fa2", "fa3", "fa4", "fa5", "fa6", "fa7"];

/// How many registers a result may take, of both sorts together.
const RESULT_REGISTERS: usize = 2;

pub(super) fn locate(frame: &mut Frame, passed: Passed<'_>) -> Option<()> {
    for &scalar in &*passed.value.ty.scalars {
        let item = frame.classify(scalar)?;
        match item.class {
            Class::Word => word(frame, item),
            Class::Float => {
                frame.register(Bank::Float, &FLOATS, item).or_else(|| word(frame, item))
            }
            Class::Pair | Class::Fp128 => {
                if *frame.used(Bank::General) == GENERAL.len() {
                    frame.align_stack(2 * WORD)?;
                }
                (0..2).try_for_each(|_| word(frame, Item::HALF))
            }
            Class::X87 | Class::Vector => None,
        }?;
    }
    let used = *frame.used(Bank::General) + *frame.used(Bank::Float);
    (!frame.is_result || used <= RESULT_REGISTERS).then_some(())
}

fn word(frame: &mut Frame, item: Item) -> Option<()> {
    frame.register(Bank::General, &GENERAL, item).or_else(|| frame.stack(item, WORD))
}
