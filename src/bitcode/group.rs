//! Reading one group record: `[id, place, attribute...]`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::wire::{BYTE_RANGE_WIDTH, MEMORY_LAYOUT_SHIFT, UPPER_WORD_COUNT_SHIFT, tag, to_signed};
use crate::attr::row::Payload;
use crate::releases::integer::{from_integer, memory_layout, releases_of_memory_layout};
use crate::releases::{Name, Upgrade};
use crate::{
    Attr, AttrBuilder, ByteRanges, Error, ErrorKind, IntRange, Kind, OnUnknown, Place, Release,
    Route, Type, UnknownAttr,
};

pub(crate) struct Group {
    pub(crate) id: u64,
    pub(crate) place: Place,
    /// Its types are ids.
    pub(crate) attrs: AttrBuilder,
    /// The release nearest to the writer whose layout its `memory` has. That tells something of a
    /// writer with a vendor's name.
    pub(crate) memory_writer: Option<Release>,
}

/// Each attribute that the route leaves out is described in `skipped`.
pub(crate) fn decode(
    record: &[u64],
    route: Route,
    skipped: &mut Vec<Error>,
) -> Result<Group, Error> {
    let [id, slot, _, ..] = *record else {
        let found = record.len();
        let message = format!("a group record needs at least 3 operands, found {found}");
        return Err(damaged(message).at(0..found));
    };
    let mut reader = GroupReader { record, start: 1, next: 2, route, skipped, memory_writer: None };
    let attrs = place(slot).and_then(|place| Ok((place, reader.attrs(place)?)));
    let operand = reader.next - 1;
    let (place, attrs) = attrs.map_err(|error| {
        error.within(format_args!("group record {id}, operand {operand}")).at(reader.span())
    })?;
    Ok(Group { id, place, attrs, memory_writer: reader.memory_writer })
}

pub(super) fn place(slot: u64) -> Result<Place, Error> {
    let index =
        u32::try_from(slot).map_err(|_| damaged(format!("slot {slot} is not below 2^32")))?;
    Ok(Place::from_llvm_index(index))
}

pub(super) fn damaged(message: impl Into<String>) -> Error {
    Error::of(ErrorKind::Damaged, message)
}

fn unknown(message: String) -> Error {
    Error::of(ErrorKind::UnknownAttribute, message)
}

/// The operands that follow a tag and a code, before the code is looked up.
enum Value<'a> {
    Flag,
    Integer(u64),
    Type(Type),
    /// The width, and the words of the lower and the upper bound.
    Range(u64, [&'a [u64]; 2]),
    /// The width, and the two bounds of each range.
    RangeList(u64, &'a [u64]),
}

struct GroupReader<'a, 'u> {
    record: &'a [u64],
    /// Where the attribute that is being read starts, or before the first of them the place.
    start: usize,
    next: usize,
    route: Route,
    skipped: &'u mut Vec<Error>,
    memory_writer: Option<Release>,
}

impl<'a> GroupReader<'a, '_> {
    fn span(&self) -> Range<usize> {
        self.start..self.next
    }

    fn operands(&mut self, count: u64) -> Result<&'a [u64], Error> {
        let taken =
            usize::try_from(count).ok().and_then(|count| self.record[self.next..].get(..count));
        let taken = taken.ok_or_else(|| damaged("the record ends inside an attribute"))?;
        self.next += taken.len();
        Ok(taken)
    }

    fn operand(&mut self) -> Result<u64, Error> {
        Ok(self.operands(1)?[0])
    }

    fn attrs(&mut self, place: Place) -> Result<AttrBuilder, Error> {
        let mut attrs = Upgrade::new(Some(place));
        while self.next < self.record.len() {
            self.start = self.next;
            match self.operand()? {
                tag::KEY => attrs.add_string(&self.string()?, b""),
                tag::KEY_AND_VALUE => attrs.add_string(&self.string()?, &self.string()?),
                tag => self.coded(tag, &mut attrs)?,
            }
        }
        Ok(attrs.finish())
    }

    /// `[byte..., 0]`
    fn string(&mut self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        loop {
            // Bytes from 0x80 up come sign-extended where `char` is signed.
            match self.operand()?.cast_signed() {
                0 => return Ok(bytes),
                byte @ -0x80..=0xFF => bytes.push(byte as u8),
                other => {
                    return Err(damaged(format!("expected a byte of a string, found {other}")));
                }
            }
        }
    }

    /// `[code, value...]`, after the tag that says how long the value is.
    fn coded(&mut self, tag: u64, attrs: &mut Upgrade) -> Result<(), Error> {
        let read_value: fn(&mut Self) -> Result<Value<'a>, Error> = match tag {
            tag::FLAG => |_| Ok(Value::Flag),
            tag::INTEGER => |reader| reader.operand().map(Value::Integer),
            tag::MISSING_TYPE => |_| Ok(Value::Type(Type::NONE)),
            tag::TYPE => |reader| reader.operand().map(Type::from_id).map(Value::Type),
            tag::RANGE => Self::range,
            tag::RANGE_LIST => Self::range_list,
            // There is no telling where this attribute ends, so it cannot be kept or skipped.
            _ => {
                return Err(unknown(format!(
                    "unknown attribute tag {tag}: expected 0, 1 or 3 to 8"
                )));
            }
        };
        let code = self.operand()?;
        let value_start = self.next;
        let attr = match (Name::from_code(code), read_value(self)?) {
            (Some(name), Value::Flag) if attrs.add_if_retired(name).is_some() => return Ok(()),
            (Some(Name::Live(kind)), value) => self.attr(kind, value),
            (Some(name), _) => Err(damaged(format!("`{}` takes no value", name.spelling()))),
            (None, _) => Err(unknown(format!("unknown attribute code {code}"))),
        };
        match (attr, self.route.on_unknown) {
            (Ok(attr), _) => attr.into_iter().for_each(|attr| attrs.add(attr)),
            (Err(error), _) if error.kind() != ErrorKind::UnknownAttribute => return Err(error),
            (Err(error), OnUnknown::Fail) => return Err(error.with_keep_unknown_hint()),
            (Err(error), OnUnknown::Skip) => self.skipped.push(error.at(self.span())),
            (Err(_), OnUnknown::Keep) => {
                let value = &self.record[value_start..self.next];
                attrs.add(UnknownAttr::from_record(tag, code, value).into());
            }
        }
        Ok(())
    }

    /// `[width, lower, upper]`, or above 64 bits `[width, word counts, lower..., upper...]`
    fn range(&mut self) -> Result<Value<'a>, Error> {
        let width = self.operand()?;
        let [lower, upper] = if width <= u64::BITS.into() {
            [1, 1]
        } else {
            let counts = self.operand()?;
            [counts & u64::from(u32::MAX), counts >> UPPER_WORD_COUNT_SHIFT]
        };
        Ok(Value::Range(width, [self.operands(lower)?, self.operands(upper)?]))
    }

    /// `[count, width, (start, end)...]`
    fn range_list(&mut self) -> Result<Value<'a>, Error> {
        let (count, width) = (self.operand()?, self.operand()?);
        if width > BYTE_RANGE_WIDTH {
            return Err(wrong_range_list_width(width));
        }
        Ok(Value::RangeList(width, self.operands(count.saturating_mul(2))?))
    }

    /// `None` is a value that says nothing. A value that a newer LLVM might give the kind is an
    /// unknown attribute, and one that none could is damage.
    fn attr(&mut self, kind: Kind, value: Value<'_>) -> Result<Option<Attr>, Error> {
        use Payload as P;
        let as_damage = |error: Error| error.of_kind(ErrorKind::Damaged);
        let attr = match (kind.row().payload, value) {
            (P::Flag | P::UnwindTable | P::OptionalBytes, Value::Flag) => Attr::try_from(kind),
            (P::Type, Value::Flag) => Attr::with_type(kind, Type::NONE),
            (P::Type, Value::Type(ty)) => Attr::with_type(kind, ty),
            (P::Range, Value::Range(width, bounds)) => {
                Ok(Attr::range(int_range(width, bounds).map_err(as_damage)?))
            }
            (P::ByteRanges, Value::RangeList(width, bounds)) => {
                Ok(Attr::initializes(byte_ranges(width, bounds).map_err(as_damage)?))
            }
            (P::Memory, Value::Integer(int)) => self.memory(int),
            (payload, Value::Integer(0)) if zero_means_absent(payload) => return Ok(None),
            (P::Align | P::StackAlign, Value::Integer(int)) => {
                Ok(Attr::from_int(kind, int).map_err(as_damage)?)
            }
            (payload, Value::Integer(int)) if payload != P::Flag => Attr::from_int(kind, int),
            _ => Err(Error::new(format!(
                "`{kind}` (code {}) has a form of value that {} does not give it",
                kind.row().code,
                Release::NEWEST
            ))),
        };
        attr.map(Some).map_err(|error| error.of_kind(ErrorKind::UnknownAttribute))
    }

    fn memory(&mut self, value: u64) -> Result<Attr, Error> {
        let (layout, newest) = (value >> MEMORY_LAYOUT_SHIFT, memory_layout(Release::NEWEST));
        let mut releases = releases_of_memory_layout(layout);
        let latest = releases.clone().last().ok_or_else(|| {
            Error::new(format!("unknown `memory` layout {layout}: expected 0 to {newest}"))
        })?;
        let read =
            |release| from_integer(release, Kind::MEMORY, value & ((1 << MEMORY_LAYOUT_SHIFT) - 1));
        let nearest = self.route.writer.and_then(|writer| {
            releases.clone().min_by_key(|release| release.major().abs_diff(writer.major()))
        });
        self.memory_writer = nearest.or(Some(latest));
        match nearest {
            Some(release) => read(release),
            // The oldest release that can have written the value claims least with it: it allows
            // in the locations that it lacks what it allows in "other" memory.
            None => {
                releases.find_map(|release| read(release).ok()).map_or_else(|| read(latest), Ok)
            }
        }
    }
}

/// Whether 0 is how LLVM says that the attribute is not there, rather than one of its values.
fn zero_means_absent(payload: Payload) -> bool {
    use Payload as P;
    match payload {
        P::Align | P::StackAlign | P::Bytes | P::OptionalBytes => true,
        P::FpClass | P::UnwindTable | P::VScaleRange => true,
        P::AllocKind | P::AllocSize | P::Captures | P::DenormalFpEnv | P::Memory => false,
        P::Flag | P::Type | P::Range | P::ByteRanges => false,
    }
}

fn int_range(width: u64, bounds: [&[u64]; 2]) -> Result<IntRange, Error> {
    let width = u32::try_from(width).unwrap_or(u32::MAX);
    match bounds {
        [[lower], [upper]] if width <= u64::BITS => {
            IntRange::new(width, to_signed(*lower).into(), to_signed(*upper).into())
        }
        _ => {
            let unsigned = |word: &u64| to_signed(*word).cast_unsigned();
            let [lower, upper] = bounds.map(|words| Vec::from_iter(words.iter().map(unsigned)));
            IntRange::from_words(width, &lower, &upper)
        }
    }
}

fn byte_ranges(width: u64, bounds: &[u64]) -> Result<ByteRanges, Error> {
    if width != BYTE_RANGE_WIDTH {
        return Err(wrong_range_list_width(width));
    }
    ByteRanges::new(bounds.chunks_exact(2).map(|pair| to_signed(pair[0])..to_signed(pair[1])))
}

fn wrong_range_list_width(width: u64) -> Error {
    damaged(format!("a list of ranges must be {BYTE_RANGE_WIDTH} bits wide, found {width}"))
}
