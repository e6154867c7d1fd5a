//! One kind for one release.

use super::target::Target;
use super::{memory, moved, types};
use crate::attr::row::{Fits, Payload};
use crate::attr::value_type::FloatAggregate;
use crate::releases::availability::{
    BY_VAL_CAP, LARGEST_SMALL_ALIGN, first_with_kind, has_payload,
};
use crate::releases::changes::Change;
use crate::releases::denormal;
use crate::releases::route::SiteKind;
use crate::releases::rows::{FORMER_STRINGS, WithoutPayload, gained_payload};
use crate::{Align, Attr, Captures, Error, Kind, Place, ValueType};

pub(super) fn convert(target: &mut Target<'_>, kind: Kind, attr: &Attr) -> Result<(), Error> {
    match kind {
        Kind::MEMORY => memory::convert(target, attr),
        Kind::CAPTURES if target.lacks(Change::CAPTURES_IS_USED) && target.add_retired(attr) => {
            target.remove(attr)
        }
        _ if is_refused_here(target, kind, attr) || moved::would_claim_more(target, kind) => {
            target.drop(attr)
        }
        _ if target.release < first_with_kind(kind, Some(target.place)) => {
            convert_missing(target, kind, attr)?
        }
        Kind::ALIGN => convert_align(target, attr)?,
        _ if kind.row().payload == Payload::Type => types::convert(target, kind, attr)?,
        _ => convert_payload(target, kind, attr)?,
    }
    Ok(())
}

/// Whether the release has the word, but its verifier would not take it here.
fn is_refused_here(target: &Target<'_>, kind: Kind, attr: &Attr) -> bool {
    let (beside, value) = (|kind| target.original.has(kind), target.route.value);
    match kind {
        Kind::RANGE => {
            let is_empty = attr.as_range().is_some_and(|range| range.is_empty());
            (is_empty && target.lacks(Change::EMPTY_RANGE))
                || (beside(Kind::IMM_ARG) && target.lacks(Change::RANGE_BESIDE_IMM_ARG))
        }
        Kind::NO_FP_CLASS => {
            let floats = value.and_then(ValueType::floats);
            floats.is_some_and(|floats| floats != FloatAggregate::Array)
                && target.lacks(Change::FP_CLASS_ON_STRUCTS)
        }
        Kind::ALIGN => {
            value.is_some_and(|ty| ty.is(Fits::Pointers) && !ty.is(Fits::Pointer))
                && !target.lacks(Change::ALIGN_NEEDS_POINTER)
                && target.lacks(Change::ALIGN_ON_VECTORS)
        }
        // There the operand's pointer type says the same.
        Kind::ELEMENT_TYPE => {
            target.lacks(Change::ELEMENT_TYPE_ON_ASSEMBLY)
                && target.route.site == Some(SiteKind::InlineAsm)
                && target.place != Place::Return
        }
        _ => false,
    }
}

/// The release lacks the kind, at least at this place, but may have another way to say it.
fn convert_missing(target: &mut Target<'_>, kind: Kind, attr: &Attr) -> Result<(), Error> {
    if let Some(former) = FORMER_STRINGS.iter().find(|row| row.kind == kind) {
        if let Some(since) = former.obeyed_since.filter(|since| target.release < *since) {
            return target.give_up(attr, kind.row().older, since);
        }
        target.live.remove(kind).add_string(former.key, former.value.unwrap_or_default());
    } else if let Some(env) = attr.as_denormal_fp_env() {
        target.live.remove(kind).remove(denormal::FLOAT_KEY).extend(denormal::strings_of(env));
        note_replaced_strings(target, [denormal::GENERAL_KEY, denormal::FLOAT_KEY]);
    } else if attr.as_captures() == Some(Captures::ALL) {
        target.remove(attr);
    } else if kind == Kind::SKIP_PROFILE && !target.lacks(Change::READABLE_NO_PROFILE) {
        // Dropping it would let the function be instrumented.
        target.weaken(attr, Attr::NO_PROFILE);
    } else {
        target.give_up(attr, kind.row().older, first_with_kind(kind, Some(target.place)))?;
    }
    Ok(())
}

/// Reports each string of the original that a kind has overwritten.
fn note_replaced_strings(target: &mut Target<'_>, keys: [&str; 2]) {
    for key in keys {
        let [old, new] = [target.original, &target.live]
            .map(|attrs| attrs.string_bytes(key).map(|value| Attr::string(key, value)));
        if let Some(old) = old.filter(|old| Some(old) != new.as_ref()) {
            target.note_loss(&old, new);
        }
    }
}

/// The release has the kind, but perhaps only as a flag.
fn convert_payload(target: &mut Target<'_>, kind: Kind, attr: &Attr) -> Result<(), Error> {
    let gained = gained_payload(kind).filter(|row| target.release < row.since);
    let Some(row) = gained.filter(|_| has_payload(kind, attr)) else { return Ok(()) };
    match row.before {
        WithoutPayload::Otherwise(how) => target.give_up(attr, how, row.since)?,
        _ => target.weaken(attr, Attr::try_from(kind)?),
    }
    Ok(())
}

fn convert_align(target: &mut Target<'_>, attr: &Attr) -> Result<(), Error> {
    let align = attr.as_align().unwrap_or(Align::ONE);
    let beside = |kind| target.original.has(kind);
    let is_too_large = target.lacks(Change::LARGE_ALIGNMENTS) && align > LARGEST_SMALL_ALIGN;
    let is_capped = !target.lacks(Change::BY_VAL_ALIGNMENT_CAP)
        && target.lacks(Change::BY_VAL_ALIGNMENT_CAP_LIFTED);
    // Beside these it says where the argument is put, and is no mere promise.
    let needed = if beside(Kind::BY_VAL) && is_capped && align > BY_VAL_CAP {
        Change::BY_VAL_ALIGNMENT_CAP_LIFTED
    } else if is_too_large && (beside(Kind::BY_VAL) || beside(Kind::BY_REF)) {
        Change::LARGE_ALIGNMENTS
    } else {
        if is_too_large {
            target.weaken(attr, Attr::align(LARGEST_SMALL_ALIGN));
        }
        return Ok(());
    };
    Err(target.refuse(format_args!("`{attr}` on an argument passed in memory"), needed.release()))
}
