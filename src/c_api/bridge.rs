//! Whole sets, to and from one LLVM library.

use std::collections::HashMap;
use std::fmt;

use super::record::Record;
use crate::attr::retired::RETIRED;
use crate::attr::row::Payload;
use crate::releases::integer::{from_integer, to_integer};
use crate::releases::{Change, Name, Spelled, Upgrade, check_writable, lower};
use crate::rules::Loss;
use crate::{
    Attr, AttrBuilder, Attrs, Error, ErrorKind, IntRange, Kind, Origin, Place, Release, Type,
};

/// Carries whole sets to and from the C API of one LLVM library, of any release from 5 on.
///
/// Going there, a set is respelled as [`print_for`](crate::text::Printer::print_for) does it.
/// Coming back, retired kinds are upgraded as the parser does it. The host only turns
/// [`Record`]s into calls, and calls into records: `examples/llvm_c_api` has all that it takes.
///
/// ```
/// use irattr::c_api::{Bridge, Record};
/// use irattr::{AttrBuilder, Place, Release};
///
/// # let llvm_14 = Release::new(14)?;
/// # let retired = ["nocapture", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"];
/// # let names = Vec::from_iter(llvm_14.kinds().map(|kind| kind.name()).chain(retired));
/// # let kind_for_name = |name: &str| names.iter().position(|n| *n == name).map_or(0, |n| n as u32 + 1);
/// // `kind_for_name` calls `LLVMGetEnumAttributeKindForName`.
/// let bridge = Bridge::new(Release::new(14)?, kind_for_name)?;
///
/// let attrs: AttrBuilder = "captures(none) initializes((0, 4))".parse()?;
/// let exported = bridge.export(Place::Param(0), &attrs)?;
/// assert_eq!(exported.records(), [Record::Enum { kind: kind_for_name("nocapture"), value: 0 }]);
/// assert_eq!(exported.losses()[0].to_string(), "parameter 0: `initializes((0, 4))` is dropped");
///
/// let imported = bridge.import(Place::Param(0), exported.records().to_vec())?;
/// assert_eq!(imported.attrs().to_string(), "captures(none)");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone)]
pub struct Bridge {
    release: Release,
    numbers: HashMap<&'static str, u32>,
    names: HashMap<u32, Name>,
}

impl Bridge {
    /// Returns the bridge to the library of `release`, whose `LLVMGetEnumAttributeKindForName` is
    /// `kind_for_name`. That is asked once for each name, and only here.
    ///
    /// # Errors
    /// Fails for a release before 5, and if the library has other kinds than `release`: it is then
    /// another release, whose values would be misread.
    pub fn new(
        release: Release,
        mut kind_for_name: impl FnMut(&str) -> u32,
    ) -> Result<Bridge, Error> {
        check_writable(release)?;
        let mut bridge = Bridge { release, numbers: HashMap::new(), names: HashMap::new() };
        for name in Kind::all().map(Name::Live).chain(RETIRED.iter().map(Name::Retired)) {
            let (spelling, number) = (name.spelling(), kind_for_name(name.spelling()));
            let is_known = number != 0;
            if is_known != has_name(release, name) {
                let verb = if is_known { "has" } else { "lacks" };
                return Err(Error::new(format!(
                    "the library {verb} `{spelling}`, so it is not {release}"
                )));
            }
            if is_known {
                bridge.numbers.insert(spelling, number);
                bridge.names.insert(number, name);
            }
        }
        Ok(bridge)
    }

    /// Returns the library's release, which is the [writer](Origin::writer) of what is imported.
    pub const fn release(&self) -> Release {
        self.release
    }

    /// Returns the attributes to make for `attrs` at `place`, and what had to be given up.
    ///
    /// Beyond what the release lacks, the C API cannot make `initializes`, nor before 12 give
    /// `byval` a type. Both are among the [losses](Exported::losses).
    ///
    /// # Errors
    /// Fails where `print_for` does, and for `preallocated` in 11, which needs its type.
    pub fn export(&self, place: Place, attrs: &Attrs) -> Result<Exported, Error> {
        self.export_from(Origin::new(), place, attrs)
    }

    /// Like [`export`](Self::export), for a set whose [`Origin`] is known.
    ///
    /// # Errors
    /// Fails as `export` does.
    pub fn export_from(
        &self,
        origin: Origin,
        place: Place,
        attrs: &Attrs,
    ) -> Result<Exported, Error> {
        let lowered = lower(self.release, origin, place, attrs)?;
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
            _ if !has_type || self.release.has(Change::C_API_TYPE_ATTRIBUTES) => {
                Ok(Some(attr.clone()))
            }
            // Those releases take the type from the pointer.
            Some(Kind::BY_VAL) => Ok(Some(Attr::by_val(Type::NONE))),
            _ => {
                let (release, since) = (self.release, Change::C_API_TYPE_ATTRIBUTES.release());
                let message =
                    format!("the C API of {release} cannot make `{attr}`: it needs {since}");
                Err(Error::of(ErrorKind::Unsupported, message))
            }
        }
    }

    fn number(&self, spelling: &str) -> Result<u32, Error> {
        let lacking =
            || Error::of(ErrorKind::Unsupported, format!("{} lacks `{spelling}`", self.release));
        self.numbers.get(spelling).copied().ok_or_else(lacking)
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
            _ => Record::Enum { kind, value: to_integer(self.release, attr).unwrap_or(0) },
        })
    }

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

    fn name(&self, number: u32) -> Result<Name, Error> {
        self.names.get(&number).copied().ok_or_else(|| {
            let message =
                format!("unknown attribute kind {number}: expected one of {}'s", self.release);
            Error::of(ErrorKind::UnknownAttribute, message)
        })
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
                    kind => from_integer(self.release, kind, value)?,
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

fn has_name(release: Release, name: Name) -> bool {
    match name {
        Name::Live(kind) => kind.first_release() <= release,
        Name::Retired(old) => match old.replacement.kind() {
            Some(Kind::CAPTURES) => !release.has(Change::CAPTURES_IS_USED),
            successor => successor.is_some_and(|kind| release < kind.first_release()),
        },
    }
}

impl fmt::Debug for Bridge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bridge").field("release", &self.release).finish_non_exhaustive()
    }
}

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
