//! From a set to what a release takes. The result never claims more than the set.

mod kinds;
mod memory;
mod moved;
mod strings;
mod target;
mod types;

use alloc::format;
use alloc::vec::Vec;

use target::Target;

use super::availability::Position;
use super::loss::Loss;
use super::placement;
use super::route::{OnUnknown, Route};
use crate::attr::retired::Retired;
use crate::{Attr, Attrs, Error, ErrorKind, Place};

/// A set as a release takes it.
pub(crate) struct Lowered {
    /// In the order in which the release prints them.
    pub(crate) attrs: Vec<Spelled>,
    pub(crate) losses: Vec<Loss>,
}

/// An attribute in the form that the release writes. It is never an unknown one.
pub(crate) enum Spelled {
    Live(Attr),
    Retired(&'static Retired),
}

#[cfg(feature = "module")]
impl Spelled {
    pub(crate) fn live(self) -> Option<Attr> {
        if let Spelled::Live(attr) = self { Some(attr) } else { None }
    }
}

/// Returns what to write for `attrs`, and what was given up.
pub(crate) fn lower(route: Route, place: Place, attrs: &Attrs) -> Result<Lowered, Error> {
    let release = route.target()?;
    placement::check(route.site, place, attrs)?;
    let mut target = Target::new(release, route, place, attrs);
    convert(&mut target).map_err(|error| error.within(place))?;

    let live = target.live.iter().map(Spelled::Live);
    let mut attrs = Vec::from_iter(target.retired.into_iter().map(Spelled::Retired).chain(live));
    // Strings are last and in order already.
    let words = attrs.len() - target.live.strings().len();
    attrs[..words].sort_by_key(|item| match item {
        Spelled::Retired(retired) => Some(Position::before(retired.before)),
        Spelled::Live(attr) => attr.kind().map(|kind| Position::of(kind, release)),
    });
    Ok(Lowered { attrs, losses: target.losses })
}

fn convert(target: &mut Target<'_>) -> Result<(), Error> {
    let original = target.original;
    convert_unknown(target)?;
    for kind in original.kinds() {
        original.get(kind).map_or(Ok(()), |attr| kinds::convert(target, kind, &attr))?;
    }
    strings::convert(target)
}

fn convert_unknown(target: &mut Target<'_>) -> Result<(), Error> {
    for unknown in target.original.unknown() {
        if target.route.on_unknown != OnUnknown::Skip {
            let message =
                format!("cannot write the unknown attribute `{unknown}` for {}", target.release);
            return Err(Error::of(ErrorKind::UnknownAttribute, message));
        }
        target.note_loss(&unknown.clone().into(), None);
    }
    if !target.losses.is_empty() {
        target.live.retain(|attr| attr.as_unknown().is_none());
    }
    Ok(())
}
