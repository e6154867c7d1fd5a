//! s390x, as on Linux.

use super::pieces::{Bank, Class, Frame, Item, WORD};
use crate::program::abi::prototype::Passed;

const GENERAL: [&str; 5] = ["r2", "r3", "r4", "r5", "r6"];
const FLOATS: [&str; 4] = ["f0", "f2", "f4", "f6"];
const VECTORS: [&str; 8] = ["v24", "v26", "v28", "v30", "v25", "v27", "v29", "v31"];

pub(super) fn locate(frame: &mut Frame, passed: Passed<'_>) -> Option<()> {
    // The last is preserved across calls, so it returns nothing.
    let general = &GENERAL[..GENERAL.len() - usize::from(frame.is_result)];
    for &scalar in &*passed.value.ty.scalars {
        let item = frame.classify(scalar)?;
        let (bank, names, item) = match item.class {
            Class::Word => (Bank::General, general, item),
            Class::Float => (Bank::Float, &FLOATS[..], item),
            Class::Pair | Class::Fp128 if !frame.is_result => {
                (Bank::General, general, Item::ADDRESS)
            }
            Class::Vector if item.bytes <= 2 * WORD => (Bank::Other, &VECTORS[..], item),
            _ => return None,
        };
        frame.register(bank, names, item).or_else(|| frame.packed(item, item.bytes.max(WORD)))?;
    }
    Some(())
}
