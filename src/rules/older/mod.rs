//! The nearest that an older release has to a set. The result never claims more than the set.

mod memory;
mod strings;
mod types;

use std::fmt;

pub(crate) use memory::{has_location, widen as widen_memory};

use crate::attr::retired::{RETIRED, Retired};
use crate::attr::row::{Older, Payload};
use crate::{Align, Attr, AttrBuilder, Attrs, Captures, Error, Kind, Place, Release, UnwindTable};

/// An attribute that an older release could not take as it was.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loss {
    place: Place,
    original: Attr,
    replacement: Option<Attr>,
}

impl Loss {
    /// Returns where the attribute stood.
    pub fn place(&self) -> Place {
        self.place
    }

    /// Returns the attribute as it was.
    pub fn original(&self) -> &Attr {
        &self.original
    }

    /// Returns what is left of it, as LLVM 22 would spell that, or `None` if it was dropped.
    pub fn replacement(&self) -> Option<&Attr> {
        self.replacement.as_ref()
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: `{}` ", self.place, self.original)?;
        match &self.replacement {
            Some(replacement) => write!(f, "becomes `{replacement}`"),
            None => f.write_str("is dropped"),
        }
    }
}

/// An attribute in the form that the release writes.
pub(crate) enum Spelled {
    Live(Attr),
    Retired(&'static Retired),
}

pub(crate) const LARGEST_ALIGN_BEFORE_14: Align = Align::from_log2(29).unwrap();

/// The kind table says nothing of what came before release 5.
pub(crate) fn check_writable(release: Release) -> Result<(), Error> {
    if release.major() < 5 {
        return Err(Error::new(format!("cannot convert for {release}: expected 5 to 22")));
    }
    Ok(())
}

/// Returns what to write for `attrs`, in order, and what was given up.
pub(crate) fn respell(
    release: Release,
    place: Place,
    attrs: &Attrs,
) -> Result<(Vec<Spelled>, Vec<Loss>), Error> {
    check_writable(release)?;
    let mut target = Target {
        release,
        place,
        live: attrs.to_builder(),
        retired: Vec::new(),
        losses: Vec::new(),
    };
    for attr in attrs.kinds().filter_map(|kind| attrs.get(kind)) {
        target.convert(&attr, attrs).map_err(|error| error.within(place))?;
    }
    strings::convert(&mut target);

    let live = target.live.iter().map(Spelled::Live);
    let mut spelled: Vec<_> =
        target.retired.into_iter().map(Spelled::Retired).chain(live).collect();
    spelled.sort_by_key(|item| match item {
        Spelled::Retired(retired) => retired.before.index(),
        Spelled::Live(attr) => attr.kind().map_or(Kind::COUNT, Kind::index),
    });
    Ok((spelled, target.losses))
}

/// A set on its way to a release.
struct Target {
    release: Release,
    place: Place,
    live: AttrBuilder,
    retired: Vec<&'static Retired>,
    losses: Vec<Loss>,
}

impl Target {
    fn is_before(&self, major: u32) -> bool {
        self.release.major() < major
    }

    fn note_loss(&mut self, original: &Attr, replacement: Option<Attr>) {
        self.losses.push(Loss { place: self.place, original: original.clone(), replacement });
    }

    fn weaken(&mut self, original: &Attr, replacement: Attr) {
        self.live.add(replacement.clone());
        self.note_loss(original, Some(replacement));
    }

    /// Writes the retired word that meant `meaning`, if there was one.
    fn add_retired(&mut self, meaning: &Attr) -> bool {
        let retired = RETIRED.iter().find(|old| old.replacement == *meaning);
        self.retired.extend(retired);
        retired.is_some()
    }

    fn refuse(&self, what: impl fmt::Display, since: u32) -> Error {
        let release = self.release;
        Error::new(format!(
            "{release} lacks {what}, which cannot be dropped safely: it needs LLVM {since}"
        ))
    }

    fn convert(&mut self, attr: &Attr, beside: &Attrs) -> Result<(), Error> {
        let Some(kind) = attr.kind() else { return Ok(()) };
        let since = self.first_release(kind, attr);
        match kind {
            Kind::MEMORY => memory::convert(self, attr),
            // Release 20 parses `captures`, but its passes still look for `nocapture`.
            Kind::CAPTURES if self.is_before(21) && self.add_retired(attr) => {
                _ = self.live.remove(kind)
            }
            Kind::CAPTURES
                if self.is_before(since) && attr.as_captures() == Some(Captures::ALL) =>
            {
                self.live.remove(kind);
            }
            Kind::NULL_POINTER_IS_VALID if self.is_before(7) => {
                return Err(self.refuse(format_args!("`{attr}`"), 7));
            }
            Kind::NULL_POINTER_IS_VALID if self.is_before(since) => {
                self.live.remove(kind).add_string("null-pointer-is-valid", "true");
            }
            _ if self.is_before(since) => match kind.row().older {
                Older::Refuse => return Err(self.refuse(format_args!("`{attr}`"), since)),
                Older::Drop => {
                    self.live.remove(kind);
                    self.note_loss(attr, None);
                }
            },
            Kind::ALIGN => self.convert_align(attr, beside)?,
            Kind::UW_TABLE
                if self.is_before(15) && attr.as_uw_table() != Some(UnwindTable::ASYNC) =>
            {
                self.weaken(attr, Attr::uw_table(UnwindTable::ASYNC));
            }
            _ if kind.row().payload == Payload::Type => types::convert(self, kind, attr)?,
            _ => {}
        }
        Ok(())
    }

    /// The table's answer, or a later one for a place or value that came after the kind.
    fn first_release(&self, kind: Kind, attr: &Attr) -> u32 {
        match (kind, self.place) {
            (Kind::NO_FREE, Place::Param(_)) => 10,
            (Kind::STACK_ALIGN, Place::Param(_)) => 13,
            (Kind::STACK_ALIGN, Place::Return) => 21,
            _ if attr.as_range().is_some_and(|range| range.is_empty()) => 20,
            _ => kind.first_release().major(),
        }
    }

    fn convert_align(&mut self, attr: &Attr, beside: &Attrs) -> Result<(), Error> {
        const LARGEST_BY_VAL_15_TO_18: Align = Align::from_log2(14).unwrap();
        let align = attr.as_align().unwrap_or(Align::ONE);
        let too_large = self.is_before(14) && align > LARGEST_ALIGN_BEFORE_14;
        // Beside these it says where the argument is put, and is no mere promise.
        let placing = [Kind::BY_VAL, Kind::BY_REF].into_iter().find(|&kind| beside.has(kind));
        let since = match placing {
            Some(Kind::BY_VAL)
                if (15..19).contains(&self.release.major()) && align > LARGEST_BY_VAL_15_TO_18 =>
            {
                19
            }
            Some(_) if too_large => 14,
            _ => {
                if too_large {
                    self.weaken(attr, Attr::align(LARGEST_ALIGN_BEFORE_14));
                }
                return Ok(());
            }
        };
        Err(self.refuse(format_args!("`{attr}` on an argument passed in memory"), since))
    }
}
