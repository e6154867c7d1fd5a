//! Why two sets cannot go together.

use alloc::string::ToString;
use core::fmt;

use crate::{Attr, Attrs, Error, Kind, Place};

/// The attribute that keeps two sets or lists from being merged, inlined or called as one.
///
/// `?` turns it into an [`Error`].
// Not boxed: a pass that merges calls is refused about as often as not, and drops the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    place: Option<Place>,
    sides: [Option<Attr>; 2],
    /// None if the second attribute is refused for its place alone.
    roles: Option<Roles>,
}

// Clippy warns the users of an error type that is larger.
const _: () = assert!(size_of::<Conflict>() < 128);

/// What the two sides are called in a message.
pub(crate) type Roles = [&'static str; 2];

impl Conflict {
    #[inline]
    pub(crate) fn between(sides: [Option<Attr>; 2], roles: Roles) -> Conflict {
        Conflict { place: None, sides, roles: Some(roles) }
    }

    /// For an attribute whose kind may not stand at `place`.
    pub(crate) fn misplaced(attr: Option<Attr>, place: Place) -> Conflict {
        Conflict { place: Some(place), sides: [None, attr], roles: None }
    }

    #[inline(always)]
    pub(crate) fn over_kind(kind: Kind, sets: [&Attrs; 2], roles: Roles) -> Conflict {
        Conflict::between([sets[0].get(kind), sets[1].get(kind)], roles)
    }

    pub(crate) fn over_key(key: &[u8], sets: [&Attrs; 2], roles: Roles) -> Conflict {
        let sides = sets.map(|set| set.string_bytes(key).map(|value| Attr::string(key, value)));
        Conflict::between(sides, roles)
    }

    /// Nothing is known of what an unknown attribute allows, so both sets must have the same.
    #[inline]
    pub(crate) fn check_unknown(sets: [&Attrs; 2], roles: Roles) -> Result<(), Conflict> {
        let mut all = sets.iter().flat_map(|set| set.unknown());
        let in_each = |named| sets.map(|set| set.unknown_named_like(named));
        match all.find(|named| matches!(in_each(named), [ours, theirs] if ours != theirs)) {
            Some(named) => Err(Conflict::between(
                in_each(named).map(|side| side.cloned().map(Attr::from)),
                roles,
            )),
            None => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn at(mut self, place: Place) -> Conflict {
        self.place = Some(place);
        self
    }

    /// Returns where the attribute stands, if whole lists were compared.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// Returns the attribute's kind, which a string or unknown attribute lacks.
    pub fn kind(&self) -> Option<Kind> {
        self.first().or(self.second())?.kind()
    }

    /// Returns the key, if it is a string attribute.
    pub fn key(&self) -> Option<&[u8]> {
        self.first().or(self.second())?.key()
    }

    /// Returns the attribute as the first argument of the comparison has it, if it does.
    pub fn first(&self) -> Option<&Attr> {
        self.sides[0].as_ref()
    }

    /// Returns the attribute as the second argument of the comparison has it, if it does.
    pub fn second(&self) -> Option<&Attr> {
        self.sides[1].as_ref()
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        let Some([first, second]) = self.roles else {
            let kind = self.kind().ok_or(fmt::Error)?;
            return write!(f, "`{kind}` applies only to {}", kind.row().places.describe());
        };
        match &self.sides {
            [Some(a), Some(b)] => write!(f, "{first} has `{a}`, but {second} has `{b}`"),
            [Some(a), None] => write!(f, "{first} has `{a}`, but {second} does not"),
            [None, Some(b)] => write!(f, "{second} has `{b}`, but {first} does not"),
            [None, None] => write!(f, "{first} and {second} differ"),
        }
    }
}

impl core::error::Error for Conflict {}

impl From<Conflict> for Error {
    fn from(conflict: Conflict) -> Error {
        Error::new(conflict.to_string())
    }
}
