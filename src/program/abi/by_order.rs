//! Lining up the values of two sides without a model: in order, for as long as their types agree.
//!
//! Two compilers may spell one struct in any two ways, so other types are a certain fault only
//! where both sides are known to have a scalar, and nothing but scalars came before.

use super::prototype::{Passed, Prototype};
use super::verdict::{Mismatch, Pairing};
use crate::types::{Element, Scalar};

/// No target has wider registers for integers.
const WORD_BITS: u64 = 64;

/// Returns whether it got to the end of both sides. Opaque types are equal only `within_module`.
pub(super) fn line_up<'a>(
    sides: [&'a Prototype; 2],
    of_result: bool,
    within_module: bool,
    pairing: &mut Pairing<'a>,
) -> bool {
    let [mut ours, mut theirs] = sides.map(|side| scalars(side, of_result));
    let mut only_scalars = true;
    loop {
        match [ours.next(), theirs.next()] {
            [None, None] => return true,
            [Some((a, our_type)), Some((b, their_type))]
                if our_type == their_type
                    && (within_module || !matches!(our_type.element, Element::Opaque(_))) =>
            {
                only_scalars &= a.is_scalar() || b.is_scalar();
                // An `sret` may stand before them on both sides.
                only_scalars |= sides[0].sret == Some(a.value.place) && pairing.pairs.is_empty();
                if a.value.ty.scalars.len() == 1 && b.value.ty.scalars.len() == 1 {
                    pairing.add([a, b], None);
                }
            }
            next => {
                let values = next.map(|next| Some((next?.0, String::new())));
                if only_scalars && values.iter().flatten().all(|(passed, _)| passed.is_scalar()) {
                    pairing.verdict.mismatches.extend(Mismatch::of_values(values));
                }
                return false;
            }
        }
    }
}

/// Each scalar with its value. Rust passes a small struct as one `{ i64, i64 }` and clang as two
/// `i64`, or a pointer in it as an integer, and these come out alike.
fn scalars(side: &Prototype, of_result: bool) -> impl Iterator<Item = (Passed<'_>, Scalar)> {
    side.values(of_result).iter().flat_map(move |value| {
        value.ty.scalars.iter().flat_map(move |&scalar| {
            let (scalar, count) = match (scalar.element, scalar.lanes) {
                (Element::Integer(128), None) => (Scalar::of(Element::Integer(WORD_BITS)), 2),
                (Element::Integer(bits) | Element::Pointer(bits), None) => {
                    (Scalar::of(Element::Integer(bits.next_multiple_of(8))), 1)
                }
                _ => (scalar, 1),
            };
            std::iter::repeat_n((Passed { value, by: side }, scalar), count)
        })
    })
}
