//! Which kinds are promises, and how two values of one kind compare.
//!
//! Both come from the kind table. A payload that is not named here is only ever equal or not.

use crate::attr::retired::ACCESS_KINDS;
use crate::attr::row::{Intersect, Payload};
use crate::{Access, Align, Attr, AttrBuilder, Captures, Kind, MemoryEffects, VScaleRange};

/// Whether the kind only states a fact, so that the program means the same without it.
#[inline]
pub(crate) fn is_promise(kind: Kind) -> bool {
    let row = kind.row();
    // LLVM does not weaken these two when it merges calls, but they are facts all the same.
    row.intersect != Intersect::Preserve
        || matches!(row.payload, Payload::ByteRanges | Payload::VScaleRange)
}

/// Whether `attr` is a promise that everything keeps.
pub(super) fn says_nothing(attr: &Attr) -> bool {
    *attr == Attr::align(Align::ONE)
        || *attr == Attr::memory(MemoryEffects::ANY)
        || *attr == Attr::captures(Captures::ALL)
}

/// Whether `strong` says all that `weak` does. They are of one kind, which is a promise.
pub(crate) fn is_at_least(strong: &Attr, weak: &Attr) -> bool {
    match strong.as_range().zip(weak.as_range()) {
        // What `combine` gives for two ranges may say less than either.
        Some((narrow, wide)) => wide.contains_range(narrow),
        None => combine(strong, weak).as_ref() == Some(strong),
    }
}

/// The one attribute that says the most of what `a` and `b` say together, unless there is none.
/// They are of one kind, which is a promise.
pub(super) fn combine(a: &Attr, b: &Attr) -> Option<Attr> {
    let larger = |a_is_larger| if a_is_larger { a.clone() } else { b.clone() };
    Some(match a.kind()?.row().payload {
        _ if a == b => a.clone(),
        Payload::Align | Payload::Bytes | Payload::OptionalBytes => larger(a.int() > b.int()),
        Payload::Captures => Attr::captures(a.as_captures()? & b.as_captures()?),
        Payload::Memory => Attr::memory(a.as_memory()? & b.as_memory()?),
        Payload::FpClass => Attr::no_fp_class(a.as_fp_class()? | b.as_fp_class()?).ok()?,
        Payload::Range => Attr::range(a.as_range()?.intersection(b.as_range()?).ok()?),
        Payload::ByteRanges => Attr::initializes(a.as_byte_ranges()?.union(b.as_byte_ranges()?)),
        Payload::VScaleRange => {
            let (a, b) = (a.as_vscale_range()?, b.as_vscale_range()?);
            let (min, max) = (a.min().max(b.min()), a.max().into_iter().chain(b.max()).min());
            Attr::vscale_range(VScaleRange::new(min, max).ok().filter(|both| both.contains(min))?)
        }
        _ => return None,
    })
}

/// Leaves the one of `readnone`, `readonly` and `writeonly` that allows `access`, and removes
/// `writable` if it allows no write: the verifier tolerates no other mixture.
pub(super) fn limit_access(attrs: &mut AttrBuilder, access: Access) {
    for (kind, allowed) in ACCESS_KINDS {
        attrs.remove(kind).extend(Attr::try_from(kind).ok().filter(|_| allowed == access));
    }
    if !access.contains(Access::WRITE) {
        attrs.remove(Kind::WRITABLE);
    }
}
