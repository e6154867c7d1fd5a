//! From a set to the calls that make it.

use alloc::format;
use alloc::vec::Vec;

use super::bridge::Bridge;
use super::record::Record;
use crate::releases::integer::to_integer;
use crate::releases::{Change, Spelled, lower, refuse_code_alignment};
use crate::rules::Loss;
use crate::{Attr, Attrs, Error, ErrorKind, Kind, Place, Type};

/// A set as one library's C API takes it, from [`Bridge::export`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Exported {
    records: Vec<Record>,
    losses: Vec<Loss>,
}

impl Exported {
    /// Returns the attributes to make and add. None is [`Record::Opaque`].
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// Returns what was weakened or dropped.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }
}

impl Bridge {
    /// Returns the attributes to make for `attrs` at `place`, and what had to be given up.
    ///
    /// Beyond what the release lacks, the C API cannot make `initializes`, nor before 12 give
    /// `byval` a type. Both are among the [losses](Exported::losses).
    ///
    /// # Errors
    /// Fails where `print_for` does, and for `preallocated` in 11, which needs its type.
    pub fn export(&self, place: Place, attrs: &Attrs) -> Result<Exported, Error> {
        refuse_code_alignment(place, attrs)?;
        let lowered = lower(self.route, place, attrs)?;
        let mut exported = Exported { records: Vec::new(), losses: lowered.losses };
        for spelled in lowered.attrs {
            let record = match spelled {
                Spelled::Retired(old) => {
                    Record::Enum { kind: self.number(old.spelling)?, value: 0 }
                }
                Spelled::Live(attr) => {
                    let carried = self.carried(&attr).map_err(|error| error.within(place))?;
                    if carried.as_ref() != Some(&attr) {
                        exported.losses.push(Loss::new(place, attr, carried.clone()));
                    }
                    let Some(carried) = carried else { continue };
                    self.record(&carried)?
                }
            };
            exported.records.push(record);
        }
        Ok(exported)
    }

    /// As much of a lowered attribute as the C API can make.
    fn carried(&self, attr: &Attr) -> Result<Option<Attr>, Error> {
        let has_type = attr.as_type().is_some_and(|ty| *ty != Type::NONE);
        match attr.kind() {
            _ if attr.as_byte_ranges().is_some() => Ok(None),
            _ if !has_type || self.release().has(Change::C_API_TYPE_ATTRIBUTES) => {
                Ok(Some(attr.clone()))
            }
            // Those releases take the type from the pointer.
            Some(Kind::BY_VAL) => Ok(Some(Attr::by_val(Type::NONE))),
            _ => {
                let (release, since) = (self.release(), Change::C_API_TYPE_ATTRIBUTES.release());
                let message =
                    format!("the C API of {release} cannot make `{attr}`: it needs {since}");
                Err(Error::of(ErrorKind::Unsupported, message))
            }
        }
    }

    fn record(&self, attr: &Attr) -> Result<Record, Error> {
        let Some(kind) = attr.kind() else {
            let [key, value] =
                [attr.key(), attr.value()].map(|bytes| bytes.unwrap_or_default().to_vec());
            return Ok(Record::String { key, value });
        };
        let kind = self.number(kind.name())?;
        Ok(match (attr.as_type().filter(|ty| **ty != Type::NONE), attr.as_range()) {
            (Some(ty), _) => Record::Type { kind, ty: ty.clone() },
            (_, Some(range)) => {
                let (lower, upper) = range.to_words();
                Record::Range { kind, bits: range.width(), lower, upper }
            }
            _ => Record::Enum { kind, value: to_integer(self.release(), attr).unwrap_or(0) },
        })
    }
}
