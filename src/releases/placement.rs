//! Refusing to write a kind where no release accepts it.

use alloc::format;

use super::route::SiteKind;
use crate::attr::retired::function_effects;
use crate::attr::row::Places;
use crate::{Attr, Attrs, Error, ErrorKind, Kind, Place};

/// Fails for the first kind of `attrs` that may not stand at `place` of `site`.
///
/// A function's `align` passes, since text has the alignment of the code among the attributes.
pub(super) fn check(site: Option<SiteKind>, place: Place, attrs: &Attrs) -> Result<(), Error> {
    let is_call = matches!(site, Some(SiteKind::Call | SiteKind::InlineAsm));
    for kind in attrs.kinds() {
        let allowed = match kind {
            Kind::ALIGN if !is_call => continue,
            _ if !kind.row().places.contains(Places::of(place)) => {
                return Err(misplaced(kind, place));
            }
            Kind::BUILTIN if site == Some(SiteKind::Function) => "calls",
            Kind::DENORMAL_FP_ENV if is_call => "functions, not to calls",
            _ => continue,
        };
        return Err(refusal(&format!("`{kind}` applies only to {allowed}"), place));
    }
    Ok(())
}

/// Records and the C API keep the alignment of a function's code outside its attributes.
pub(crate) fn refuse_code_alignment(place: Place, attrs: &Attrs) -> Result<(), Error> {
    if place == Place::Function && attrs.has(Kind::ALIGN) {
        return Err(misplaced(Kind::ALIGN, place));
    }
    Ok(())
}

fn misplaced(kind: Kind, place: Place) -> Error {
    let mut message = format!("`{kind}` applies only to {}", kind.row().places.describe());
    if let Some(effects) = function_effects(kind).filter(|_| place == Place::Function) {
        message += &format!(": on a function it is `{}`", Attr::memory(effects));
    }
    refusal(&message, place)
}

fn refusal(message: &str, place: Place) -> Error {
    Error::of(ErrorKind::Unsupported, message).within(place)
}
