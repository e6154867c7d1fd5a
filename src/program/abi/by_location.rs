//! Lining up the values of two sides by where they travel.

use super::locations::{Location, Locations, Piece, Pieces};
use super::prototype::{Compiler, Passed, Prototype, is_copy};
use super::target::Model;
use super::verdict::{Doubt, Mismatch, Pairing};
use crate::Place;
use crate::types::{Element, Grouping};

/// One compiler copies a small struct to the stack with `byval`, and the other as an integer.
const LARGEST_SMALL_STRUCT: u64 = 16;
const SLOT: u64 = 8;

/// The parameters, or the result, of one side.
#[derive(Clone, Copy)]
struct Values<'a> {
    prototype: &'a Prototype,
    pieces: &'a Pieces,
    of_result: bool,
}

/// A piece, and the value that it is of.
#[derive(Clone, Copy)]
struct Part<'a> {
    piece: &'a Piece,
    of: Passed<'a>,
}

impl<'a> Values<'a> {
    fn part(self, piece: &'a Piece) -> Part<'a> {
        let value = &self.prototype.values(self.of_result)[piece.value];
        Part { piece, of: Passed { value, by: self.prototype } }
    }

    fn parts(self) -> impl Iterator<Item = Part<'a>> {
        self.pieces.all.iter().map(move |piece| self.part(piece))
    }
}

/// Its cost follows the shorter side, since it stops at the first piece that the other lacks.
pub(super) fn line_up<'a>(
    sides: [(&'a Prototype, &'a Locations); 2],
    of_result: bool,
    pairing: &mut Pairing<'a>,
) {
    let model = sides[0].1.model;
    let [ours, theirs] = sides.map(|(prototype, locations)| Values {
        prototype,
        pieces: locations.pieces(of_result),
        of_result,
    });
    let in_ours = |part| counterpart(model, part, ours);
    let in_theirs = |part| counterpart(model, part, theirs);
    let matched: Vec<_> = ours.parts().map_while(|part| Some([part, in_theirs(part)?])).collect();
    let our_stray = ours.parts().nth(matched.len());
    let their_stray = theirs.parts().find(|&part| in_ours(part).is_none());

    // One value in the wrong place moves those after it, so only the first is worth a word.
    let mut sound = matched.len();
    if our_stray.is_some() || their_stray.is_some() {
        let agree = |&(a, b): &(Part<'a>, Part<'a>)| {
            in_theirs(a).is_some_and(|found| std::ptr::eq(found.piece, b.piece))
                && in_ours(b).is_some()
        };
        sound = ours.parts().zip(theirs.parts()).take_while(agree).count();
        pairing.verdict.mismatches.extend(misplaced([ours, theirs], sound));
    }
    for &[a, b] in &matched[..sound] {
        pairing.add([a.of, b.of], Some(a.piece.location));
        if is_doubtful_padding(model, [a, b]) {
            pairing.verdict.doubt = Some(Doubt::Padding);
        }
    }
}

/// Describes the values that have the piece with this index on each side.
fn misplaced(sides: [Values<'_>; 2], index: usize) -> Option<Mismatch> {
    let mut at = sides.map(|side| Some(side.part(side.pieces.all.get(index)?)));
    // Where only one side's value goes on, the other's that has just ended is the one to show.
    if let Some(last) = index.checked_sub(1) {
        let before = sides.map(|side| side.part(&side.pieces.all[last]));
        let goes_on = |n: usize| at[n].is_some_and(|at| at.piece.value == before[n].piece.value);
        if goes_on(0) != goes_on(1) {
            at = before.map(Some);
        }
    }
    let described = [0, 1].map(|n| {
        at[n].map(|part| (part.of, format!(" {}", sides[n].pieces.describe(part.piece.value))))
    });
    let mut mismatch = Mismatch::of_values(described)?;
    if let [Some(a), Some(b)] = at
        && a.of.value.ty == b.of.value.ty
        && a.of.by.units != b.of.by.units
        && mismatch.kinds.is_empty()
    {
        mismatch.blame_features();
    }
    Some(mismatch)
}

/// What the `other` side has where `part` travels, if that can be the same thing.
fn counterpart<'a>(model: Model, part: Part<'_>, other: Values<'a>) -> Option<Part<'a>> {
    let found = other.part(other.pieces.at(part.piece.location)?);
    let (ours, theirs) = (part.piece, found.piece);
    let is_same = match (ours.element, theirs.element) {
        (Some(_), Some(_)) => ours.location == theirs.location && is_alike(model, [part, found]),
        // Their sizes are compared with the attributes.
        (None, None) => ours.location == theirs.location,
        (Some(_), None) => is_within(ours, theirs),
        (None, Some(_)) => {
            let last_slot = stack_end(ours)?.checked_sub(1)? / SLOT * SLOT;
            is_within(theirs, ours) && other.pieces.at(Location::Stack(last_slot)).is_some()
        }
    };
    is_same.then_some(found)
}

fn stack_end(piece: &Piece) -> Option<u64> {
    if let Location::Stack(start) = piece.location { Some(start + piece.bytes) } else { None }
}

fn is_within(scalar: &Piece, copy: &Piece) -> bool {
    copy.bytes <= LARGEST_SMALL_STRUCT && stack_end(scalar) <= stack_end(copy)
}

/// Whether two scalars in one location can be one value of the source.
fn is_alike(model: Model, parts: [Part<'_>; 2]) -> bool {
    let [narrow, wide] = by_width(parts);
    if narrow.piece.bytes != wide.piece.bytes {
        return may_be_padded(model, narrow, wide);
    }
    let is_float = |part: Part<'_>| matches!(part.piece.element, Some(Element::Float(_)));
    let is_pointer = |part: Part<'_>| matches!(part.piece.element, Some(Element::Pointer(_)));
    let is_copy_for_number = |a: Part<'_>, b| is_copy(a.of.attrs()) && !is_pointer(b);
    let is_float_for_integer =
        narrow.of.is_scalar() && wide.of.is_scalar() && is_float(narrow) != is_float(wide);
    !(is_float_for_integer || is_copy_for_number(narrow, wide) || is_copy_for_number(wide, narrow))
}

fn by_width([a, b]: [Part<'_>; 2]) -> [Part<'_>; 2] {
    if a.piece.bytes <= b.piece.bytes { [a, b] } else { [b, a] }
}

/// Of a struct in a register, clang often names only the bytes that hold data, and rustc the
/// padding too: `{ i64, i8 }` for one is `{ i64, i64 }` for the other.
fn may_be_padded(model: Model, narrow: Part<'_>, wide: Part<'_>) -> bool {
    let is_result = wide.of.value.place == Place::Return;
    let is_integer = matches!(wide.piece.element, Some(Element::Integer(_)));
    let is_arm = matches!(model, Model::Aapcs | Model::AppleArm64);
    let has_padding = match wide.piece.element {
        Some(Element::Pointer(_)) => false,
        _ if is_arm => is_integer && wide.piece.bytes == SLOT,
        _ => model == Model::SystemV && wide.piece.bytes <= SLOT,
    };
    let writes_it = match (narrow.of.by.compiler, wide.of.by.compiler) {
        (Compiler::Rustc, Compiler::Rustc) => false,
        (_, Compiler::Rustc) => true,
        // There clang rounds up parameters, and older releases of rustc do not.
        (narrow, Compiler::Clang) => is_arm && !is_result && narrow == Compiler::Rustc,
        (_, Compiler::Unknown) => {
            (is_arm && is_result) || wide.of.value.ty.grouping != Grouping::None
        }
    };
    has_padding && writes_it && !narrow.of.is_scalar() && !wide.of.is_scalar()
}

/// An `int` that Rust has for a `long` looks like a struct of one `int` that is aligned to 8 bytes.
/// On AArch64 it looks like any struct of 4 bytes, and those are too common to mention.
fn is_doubtful_padding(model: Model, parts: [Part<'_>; 2]) -> bool {
    let [narrow, wide] = by_width(parts);
    model == Model::SystemV
        && (narrow.piece.bytes, wide.piece.bytes) == (SLOT / 2, SLOT)
        && wide.of.value.place == Place::Return
        && wide.of.value.is_scalar.is_none()
}
