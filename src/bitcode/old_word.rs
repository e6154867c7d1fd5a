//! The list record of LLVM 3.2 and before: a slot and a word for each place.
//!
//! | Bits     | Content                                             |
//! |----------|-----------------------------------------------------|
//! | 0 to 15  | bits 0 to 15 of the classic word                    |
//! | 16 to 31 | the alignment in bytes                              |
//! | 32 to 43 | bits 21 to 32 of the classic word                   |
//! | 44 to 51 | flags that came after it, in the order of [`LATER`] |

use alloc::format;
use alloc::vec::Vec;

use super::group::{damaged, place};
use crate::classic::Attributes;
use crate::{Align, Attr, AttrBuilder, AttrList, Attrs, Context, Error, ErrorKind, Place};

const LOW_FLAGS: u64 = 0xFFFF;
const ALIGN_SHIFT: u32 = 16;
const ALIGN_BYTES: u64 = 0xFFFF;
const HIGH_BITS_IN_MEMORY: u64 = 0xFFF << 21;
const HIGH_BITS_MOVE: u32 = 32 - 21;
const FIRST_LATER_BIT: usize = 44;

static LATER: [Attr; 8] = [
    Attr::MIN_SIZE,
    Attr::NO_DUPLICATE,
    Attr::SSP_STRONG,
    Attr::SANITIZE_THREAD,
    Attr::SANITIZE_MEMORY,
    Attr::NO_BUILTIN,
    Attr::RETURNED,
    Attr::COLD,
];

/// Returns the list that the operands of an old list record (block 9, code 1) stand for.
///
/// # Errors
/// Fails for an odd number of operands, an unknown bit, or an alignment that is not one.
///
/// ```
/// use irattr::bitcode::{decode_old_list, encode_old_list};
/// use irattr::{Context, Place};
///
/// let record = [1, 0x1_0008_0000];
/// let list = decode_old_list(&Context::new(), &record)?;
/// assert_eq!(list.get(Place::Param(0)).as_str(), "align 8 captures(none)");
/// assert_eq!(encode_old_list(&list)?, record);
/// # Ok::<(), irattr::Error>(())
/// ```
pub fn decode_old_list(ctx: &Context, record: &[u64]) -> Result<AttrList, Error> {
    Ok(AttrList::from_sets(
        ctx,
        decode(record)?.iter().map(|(place, attrs)| (*place, ctx.intern(attrs))),
    ))
}

pub(crate) fn decode(record: &[u64]) -> Result<Vec<(Place, AttrBuilder)>, Error> {
    let pairs = record.chunks(2).enumerate().map(|(n, pair)| {
        let decoded = match *pair {
            [slot, word] => place(slot).and_then(|place| Ok((place, decode_word(place, word)?))),
            _ => Err(damaged("a slot has no word after it")),
        };
        decoded.map_err(|error| {
            error
                .of_kind(ErrorKind::Damaged)
                .within(format_args!("old list record, operand {}", 2 * n))
                .at(2 * n..2 * n + pair.len())
        })
    });
    pairs.collect()
}

fn decode_word(place: Place, word: u64) -> Result<AttrBuilder, Error> {
    if word >> (FIRST_LATER_BIT + LATER.len()) != 0 {
        return Err(damaged(format!("unknown bit {}: expected bits 0 to 51", word.ilog2())));
    }
    let classic =
        Attributes::from_bits(word & LOW_FLAGS | word >> HIGH_BITS_MOVE & HIGH_BITS_IN_MEMORY)?;
    let mut attrs = classic.to_attrs(place);
    if let bytes @ 1.. = word >> ALIGN_SHIFT & ALIGN_BYTES {
        attrs.add(Attr::align(Align::from_bytes(bytes)?));
    }
    let later = (FIRST_LATER_BIT..).zip(&LATER).filter(|(bit, _)| word >> bit & 1 != 0);
    attrs.extend(later.map(|(_, attr)| attr.clone()));
    Ok(attrs)
}

/// Returns the operands of the old list record (block 9, code 1) that means exactly `list`.
///
/// # Errors
/// Fails, naming them, if any attributes have no exact form there.
/// [`List::from_attr_list_lossy`](crate::classic::List::from_attr_list_lossy) weakens a list first,
/// but keeps alignments above 32768, which this record cannot hold.
pub fn encode_old_list(list: &AttrList) -> Result<Vec<u64>, Error> {
    let slots = list
        .iter()
        .map(|(place, set)| Ok([place.to_llvm_index()?.into(), encode_word(place, set)?]));
    let mut slots = slots.collect::<Result<Vec<[u64; 2]>, Error>>()?;
    slots.sort_unstable();
    Ok(slots.concat())
}

fn encode_word(place: Place, attrs: &Attrs) -> Result<u64, Error> {
    let classic =
        Attributes::from_attrs(place, &attrs.difference(&AttrBuilder::from(LATER.clone())))?;
    let align = classic.alignment().map_or(0, Align::bytes);
    if align > ALIGN_BYTES {
        return Err(Error::of(
            ErrorKind::Unsupported,
            format!("an old record holds alignments up to 32768, found {align}"),
        )
        .within(place));
    }
    let later =
        (FIRST_LATER_BIT..).zip(&LATER).map(|(bit, attr)| u64::from(attrs.contains(attr)) << bit);
    let high = (classic.bits() & HIGH_BITS_IN_MEMORY) << HIGH_BITS_MOVE;
    Ok(classic.bits() & LOW_FLAGS | align << ALIGN_SHIFT | high | later.sum::<u64>())
}
