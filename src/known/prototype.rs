//! Whether a signature is one that a library function can have.

use super::table::Record;
use crate::attr::row::Fits;
use crate::rules::Signature;
use crate::{FloatKind, Place, ValueType};

/// The widths of C's types on a target, in bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Widths {
    pub(super) int: u32,
    pub(super) size: u32,
}

/// A word for the result and for each parameter, and perhaps `...`. A word is a type, or names a
/// class of them.
pub(super) struct Pattern(pub(super) Record);

/// The types of the parameters before any `...`.
pub(super) fn fixed_params(signature: &Signature) -> impl Iterator<Item = ValueType> {
    let params = (0..).map_while(|n| signature.type_at(Place::Param(n)));
    params.take(signature.variadic_from().unwrap_or(usize::MAX))
}

const ELLIPSIS: &[u8] = b"...";

impl Pattern {
    /// How many parameters it names.
    pub(super) fn params(&self) -> usize {
        self.0.words().skip(1).filter(|word| *word != ELLIPSIS).count()
    }

    /// As in LLVM, any further parameters may stand before `...`.
    pub(super) fn matches(&self, signature: &Signature, widths: Widths) -> bool {
        let is_variadic = signature.variadic_from().is_some();
        let result = signature.type_at(Place::Return);
        let mut types = result.into_iter().chain(fixed_params(signature));
        let mut before = None;
        for word in self.0.words() {
            if word == ELLIPSIS {
                return is_variadic;
            }
            match types.next() {
                Some(ty) if fits(word, ty, before, widths) => before = Some(ty),
                _ => return false,
            }
        }
        types.next().is_none() && !is_variadic
    }
}

fn fits(word: &[u8], ty: ValueType, before: Option<ValueType>, widths: Widths) -> bool {
    let bits = ty.integer_width().filter(|_| ty.is(Fits::Integer));
    let is_spelled = |text: &str| text.parse() == Ok(ty);
    match word {
        b"pointer" => ty.is(Fits::Pointer),
        b"int" => bits == Some(widths.int),
        b"size_t" => bits == Some(widths.size),
        b"int or wider" => bits >= Some(widths.int),
        b"integer" => bits.is_some(),
        b"real" => ty.is_scalar_float(),
        b"same" => before == Some(ty),
        b"sized pointer" => is_spelled(&alloc::format!("{{ ptr, i{} }}", widths.size)),
        // The common types, which are not worth parsing each time.
        b"void" => ty == ValueType::VOID,
        b"float" => ty == ValueType::float(FloatKind::FLOAT),
        b"double" => ty == ValueType::float(FloatKind::DOUBLE),
        _ => str::from_utf8(word).is_ok_and(is_spelled),
    }
}
