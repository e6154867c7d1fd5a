//! From what the C API shows to a set.

use alloc::format;
use alloc::vec::Vec;

use super::bridge::Bridge;
use super::record::Record;
use crate::attr::row::Payload;
use crate::releases::integer::from_integer;
use crate::releases::{Name, Upgrade};
use crate::{Attr, AttrBuilder, Attrs, Error, IntRange, Kind, Place, Type};

/// A set that was read through the C API, from [`Bridge::import`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Imported {
    attrs: AttrBuilder,
    unread: Vec<Kind>,
}

impl Imported {
    /// Returns the set.
    pub fn attrs(&self) -> &Attrs {
        &self.attrs
    }

    /// Returns the set, to keep or change.
    pub fn into_attrs(self) -> AttrBuilder {
        self.attrs
    }

    /// Returns the kinds whose values the C API would not show.
    ///
    /// `range` and `initializes` are then left out of the set, which only weakens it. `byval` and
    /// `preallocated` before 12 are in it with [`Type::NONE`].
    pub fn unread(&self) -> &[Kind] {
        &self.unread
    }
}

impl Bridge {
    /// Returns the set of the attributes that the library has at `place`, and which of them the C
    /// API would not show.
    ///
    /// # Errors
    /// Fails for a number that is no kind of the release, and for a value that its kind cannot have.
    pub fn import(
        &self,
        place: Place,
        records: impl IntoIterator<Item = Record>,
    ) -> Result<Imported, Error> {
        let (mut upgrade, mut unread) = (Upgrade::new(Some(place)), Vec::new());
        for record in records {
            self.read(record, &mut upgrade, &mut unread).map_err(|error| error.within(place))?;
        }
        Ok(Imported { attrs: upgrade.finish(), unread })
    }

    /// The kind of a record that is not a plain flag, as every retired kind was.
    fn live_kind(&self, number: u32) -> Result<Kind, Error> {
        match self.name(number)? {
            Name::Live(kind) => Ok(kind),
            Name::Retired(old) => Err(Error::new(format!("`{}` takes no value", old.spelling))),
        }
    }

    fn read(
        &self,
        record: Record,
        upgrade: &mut Upgrade,
        unread: &mut Vec<Kind>,
    ) -> Result<(), Error> {
        let attr = match record {
            Record::String { key, value } => Attr::string(key, value),
            Record::Enum { kind, value } => {
                if value == 0 && upgrade.add_if_retired(self.name(kind)?).is_some() {
                    return Ok(());
                }
                match self.live_kind(kind)? {
                    // Such as `sret` before 12, which takes its type from the pointer.
                    kind if value == 0 && kind.row().payload == Payload::Type => {
                        Attr::with_type(kind, Type::NONE)?
                    }
                    kind => from_integer(self.release(), kind, value)?,
                }
            }
            Record::Type { kind, ty } => Attr::with_type(self.live_kind(kind)?, ty)?,
            Record::Range { kind, bits, lower, upper } => match self.live_kind(kind)? {
                Kind::RANGE => Attr::range(IntRange::from_words(bits, &lower, &upper)?),
                kind => return Err(Error::new(format!("`{kind}` takes no range"))),
            },
            Record::Opaque { kind } => {
                let kind = self.live_kind(kind)?;
                unread.push(kind);
                match kind.row().payload {
                    Payload::Type => Attr::with_type(kind, Type::NONE)?,
                    Payload::Range | Payload::ByteRanges => return Ok(()),
                    _ => {
                        return Err(Error::new(format!(
                            "`{kind}` is not opaque: expected its value"
                        )));
                    }
                }
            }
        };
        upgrade.add(attr);
        Ok(())
    }
}
