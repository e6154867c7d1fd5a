//! From what the C API shows to a set.

use alloc::format;
use alloc::vec::Vec;

use super::bridge::Bridge;
use super::record::Record;
use crate::attr::row::Payload;
use crate::releases::integer::from_integer;
use crate::releases::{Name, Upgrade};
use crate::{Attr, AttrBuilder, Attrs, Error, ErrorKind, IntRange, Kind, OnUnknown, Place, Type};

/// A set that was read through the C API, from [`Bridge::import`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Imported {
    attrs: AttrBuilder,
    unread: Vec<Kind>,
    unknown: Vec<Record>,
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

    /// Returns the records whose kind or value this crate does not know, on a route where that is
    /// [no error](OnUnknown). They are not in the set, since their numbers mean something only to
    /// this library. The host may give them back to it as they are.
    pub fn unknown(&self) -> &[Record] {
        &self.unknown
    }
}

impl Bridge {
    /// Returns the set of the attributes that the library has at `place`, and which of them the C
    /// API would not show.
    ///
    /// # Errors
    /// Fails for a value that its kind cannot have, and, unless the route allows it, for a kind or
    /// value that this crate does not know.
    pub fn import(
        &self,
        place: Place,
        records: impl IntoIterator<Item = Record>,
    ) -> Result<Imported, Error> {
        let (mut upgrade, mut unread) = (Upgrade::new(Some(place)), Vec::new());
        let mut unknown = Vec::new();
        let takes_unknown = self.route.on_unknown != OnUnknown::Fail;
        for record in records {
            match self.read(&record, &mut upgrade, &mut unread) {
                Err(error) if takes_unknown && error.kind() == ErrorKind::UnknownAttribute => {
                    unknown.push(record)
                }
                result => result.map_err(|error| error.within(place))?,
            }
        }
        Ok(Imported { attrs: upgrade.finish(), unread, unknown })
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
        record: &Record,
        upgrade: &mut Upgrade,
        unread: &mut Vec<Kind>,
    ) -> Result<(), Error> {
        let attr = match *record {
            Record::String { ref key, ref value } => Attr::string(key, value),
            Record::Enum { kind, value } => {
                if value == 0 && upgrade.add_if_retired(self.name(kind)?).is_some() {
                    return Ok(());
                }
                match self.live_kind(kind)? {
                    // Such as `sret` before 12, which takes its type from the pointer.
                    kind if value == 0 && kind.row().payload == Payload::Type => {
                        Attr::with_type(kind, Type::NONE)?
                    }
                    kind if kind.row().payload.may_gain_values() => {
                        from_integer(self.release(), kind, value)
                            .map_err(|error| error.of_kind(ErrorKind::UnknownAttribute))?
                    }
                    kind => from_integer(self.release(), kind, value)?,
                }
            }
            Record::Type { kind, ref ty } => Attr::with_type(self.live_kind(kind)?, ty.clone())?,
            Record::Range { kind, bits, ref lower, ref upper } => match self.live_kind(kind)? {
                Kind::RANGE => Attr::range(IntRange::from_words(bits, lower, upper)?),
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
