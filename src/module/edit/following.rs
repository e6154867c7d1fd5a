//! What an edit of a function does to its direct calls, so that they go on agreeing with it.
//!
//! A call repeats its callee's promises, and LLVM believes either. It must also pass its arguments
//! as the callee takes them. All else on a call is the caller's own business, and stays.

use super::steps::Step;
use crate::attr::row::Traits;
use crate::reason::promise::{is_at_least, is_promise};
use crate::releases::honoured;
use crate::rules::abi::align_is_abi;
use crate::{Attr, AttrBuilder, Attrs, Kind, Place};

/// The promises that an edit has taken from a callee or given another value, with what is left.
pub(super) type Withdrawn = Vec<(Kind, Option<Attr>)>;

pub(super) fn withdrawn(old: &Attrs, new: &Attrs) -> Withdrawn {
    let changed = old.kinds().filter(|&kind| states_a_fact(kind) && old.get(kind) != new.get(kind));
    changed.map(|kind| (kind, new.get(kind))).collect()
}

fn states_a_fact(kind: Kind) -> bool {
    match kind {
        // A wrong hint does no harm, and on a call it is about that call.
        Kind::COLD | Kind::HOT | Kind::INLINE_HINT => false,
        Kind::ALLOC_KIND | Kind::ALLOC_SIZE => true,
        _ => is_promise(kind),
    }
}

/// Whether a call and its callee must agree on `attr`, which stands among `others`.
fn is_abi(attr: &Attr, place: Place, others: &Attrs) -> bool {
    match (attr.kind(), place) {
        (None, Place::Function) => attr.key().is_some_and(honoured::binds_calls),
        (None, _) | (_, Place::Function) => false,
        (Some(Kind::ALIGN), _) => align_is_abi(others),
        (Some(kind), _) => kind == Kind::NO_EXT || kind.row().traits.contains(Traits::ABI),
    }
}

/// Applies to the `attrs` of a call as much of `step` as must reach it.
pub(super) fn follow(step: &Step<'_>, place: Place, attrs: &mut AttrBuilder) {
    let mut whole = attrs.clone();
    step.apply(&mut whole);
    match step {
        Step::Remove(..) => {
            attrs.retain(|attr| {
                let must_go = attr.kind().is_some_and(states_a_fact) || is_abi(attr, place, &whole);
                !must_go || whole.contains(attr)
            });
        }
        Step::Add(_, added) => attrs.extend(added.iter().filter(|it| is_abi(it, place, &whole))),
        Step::AddMemoryWords(_) => {}
        Step::RemoveMemoryWord(_) => *attrs = whole,
    }
}

/// Leaves a call no more of each promise than its callee has left.
pub(super) fn withdraw(promises: &Withdrawn, attrs: &mut AttrBuilder) {
    for (kind, left) in promises {
        match (attrs.get(*kind), left) {
            (Some(own), Some(left)) if !is_at_least(left, &own) => _ = attrs.add(left.clone()),
            (Some(_), None) => _ = attrs.remove(*kind),
            _ => {}
        }
    }
}
