//! `writable`, whose meaning comes from its neighbours.
//!
//! It says that the function begins by loading the dereferenceable bytes and storing them back. So
//! two true sets can add up to a false one: `writable dereferenceable(4)` and `dereferenceable(8)`
//! say nothing of a store to the last four bytes.

use super::facts::{Facts, follows};
use super::null::Null;
use crate::{Attrs, Kind};

/// The kinds beside which `writable` says more.
pub(super) const QUALIFIERS: [Kind; 9] = [
    // These say how many bytes are stored.
    Kind::DEREFERENCEABLE,
    Kind::DEREFERENCEABLE_OR_NULL,
    Kind::SRET,
    Kind::BY_REF,
    Kind::IN_ALLOCA,
    Kind::PREALLOCATED,
    // What is stored may then not even be read through another pointer.
    Kind::NO_ALIAS,
    // What is stored is then poison after the call.
    Kind::DEAD_ON_RETURN,
    Kind::DEAD_ON_UNWIND,
];

/// Whether `source` says all that `writable` would say beside `neighbours`.
pub(super) fn vouches_for_writable(source: &Attrs, neighbours: &impl Facts) -> bool {
    let holds_in_source = |&kind: &Kind| {
        neighbours.stated(kind).is_none_or(|attr| follows(&attr, source.known(kind, Null::Valid)))
    };
    source.has(Kind::WRITABLE) && QUALIFIERS.iter().all(holds_in_source)
}
