//! Reading one group record.

use super::integer::unpack_memory;
use super::wire::{MEMORY_VERSION_SHIFT, tag, to_signed};
use crate::attr::retired::{self, RETIRED};
use crate::attr::row::Payload;
use crate::{
    Attr, AttrBuilder, ByteRanges, Error, IntRange, Kind, MemoryEffects, Place, Release, Type,
};

pub(crate) struct Group {
    pub(crate) id: u64,
    pub(crate) place: Place,
    /// Its types are ids.
    pub(crate) attrs: AttrBuilder,
}

/// Reads `record`. With `skipped`, what only a newer LLVM could have written is described there
/// instead of being an error.
pub(crate) fn decode(
    record: &[u64],
    writer: Release,
    skipped: Option<&mut Vec<Error>>,
) -> Result<Group, Error> {
    let [id, slot, _, ..] = *record else {
        let found = record.len();
        return Err(Error::new(format!("a group record needs at least 3 operands, found {found}")));
    };
    let mut reader = GroupReader { record, next: 2, writer, skipped };
    let attrs = place(slot).and_then(|place| Ok((place, reader.attrs(place)?)));
    let part = format_args!("group record {id}, operand {}", reader.next - 1);
    let (place, attrs) = attrs.map_err(|error| error.within(part))?;
    Ok(Group { id, place, attrs })
}

pub(super) fn place(slot: u64) -> Result<Place, Error> {
    let index =
        u32::try_from(slot).map_err(|_| Error::new(format!("slot {slot} is not below 2^32")))?;
    Ok(Place::from_llvm_index(index))
}

/// An attribute as the record has it, before its kind is looked up.
enum Value {
    Flag,
    Integer(u64),
    Type(Type),
    Object(Attr),
}

struct GroupReader<'a> {
    record: &'a [u64],
    next: usize,
    writer: Release,
    skipped: Option<&'a mut Vec<Error>>,
}

impl<'a> GroupReader<'a> {
    fn operands(&mut self, count: u64) -> Result<&'a [u64], Error> {
        let taken =
            usize::try_from(count).ok().and_then(|count| self.record[self.next..].get(..count));
        let taken = taken.ok_or_else(|| Error::new("the record ends inside an attribute"))?;
        self.next += taken.len();
        Ok(taken)
    }

    fn operand(&mut self) -> Result<u64, Error> {
        Ok(self.operands(1)?[0])
    }

    fn attrs(&mut self, place: Place) -> Result<AttrBuilder, Error> {
        let mut attrs = Vec::new();
        let mut retired_effects = None;
        while self.next < self.record.len() {
            let tag = self.operand()?;
            if let tag::KEY | tag::KEY_AND_VALUE = tag {
                let key = self.string()?;
                let value = if tag == tag::KEY { Vec::new() } else { self.string()? };
                attrs.push(Attr::string(key, value));
                continue;
            }
            let (code, value) = self.coded(tag)?;
            match old_effects(code).filter(|_| place == Place::Function && tag == tag::FLAG) {
                Some(effects) => {
                    retired_effects = Some(retired_effects.unwrap_or(MemoryEffects::ANY) & effects)
                }
                None => attrs.extend(self.attr(code, value)?),
            }
        }
        Ok(attrs.into_iter().chain(retired_effects.map(Attr::memory)).collect())
    }

    fn string(&mut self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        loop {
            // Bytes from 0x80 up come sign-extended where `char` is signed.
            match self.operand()?.cast_signed() {
                0 => return Ok(bytes),
                byte @ -0x80..=0xFF => bytes.push(byte as u8),
                other => {
                    return Err(Error::new(format!("expected a byte of a string, found {other}")));
                }
            }
        }
    }

    fn coded(&mut self, tag: u64) -> Result<(u64, Value), Error> {
        let value: fn(&mut Self) -> Result<Value, Error> = match tag {
            tag::FLAG => |_| Ok(Value::Flag),
            tag::INTEGER => |reader| reader.operand().map(Value::Integer),
            tag::MISSING_TYPE => |_| Ok(Value::Type(Type::NONE)),
            tag::TYPE => |reader| reader.operand().map(Type::from_id).map(Value::Type),
            tag::RANGE => |reader| reader.range().map(Attr::range).map(Value::Object),
            tag::RANGE_LIST => {
                |reader| reader.range_list().map(Attr::initializes).map(Value::Object)
            }
            _ => {
                return Err(Error::new(format!(
                    "unknown attribute tag {tag}: expected 0, 1 or 3 to 8"
                )));
            }
        };
        Ok((self.operand()?, value(self)?))
    }

    fn range(&mut self) -> Result<IntRange, Error> {
        let width = u32::try_from(self.operand()?).unwrap_or(u32::MAX);
        if width <= u64::BITS {
            let lower = to_signed(self.operand()?);
            return IntRange::new(width, lower.into(), to_signed(self.operand()?).into());
        }
        let counts = self.operand()?;
        let mut words = |count| {
            self.operands(count).map(|words| {
                Vec::from_iter(words.iter().map(|&word| to_signed(word).cast_unsigned()))
            })
        };
        IntRange::from_words(width, &words(counts & u64::from(u32::MAX))?, &words(counts >> 32)?)
    }

    fn range_list(&mut self) -> Result<ByteRanges, Error> {
        let (count, width) = (self.operand()?, self.operand()?);
        if width != 64 {
            return Err(Error::new(format!(
                "a list of ranges must be 64 bits wide, found {width}"
            )));
        }
        let bounds = self.operands(count.saturating_mul(2))?.chunks_exact(2);
        ByteRanges::new(bounds.map(|pair| to_signed(pair[0])..to_signed(pair[1])))
    }

    /// `None` is a value that says nothing, or one that was skipped.
    fn attr(&mut self, code: u64, value: Value) -> Result<Option<Attr>, Error> {
        let Some(kind) = Kind::from_code(code) else {
            return match (RETIRED.iter().find(|old| u64::from(old.code) == code), value) {
                (Some(old), Value::Flag) => Ok(Some(old.replacement.clone())),
                (Some(old), _) => Err(Error::new(format!("`{}` takes no value", old.spelling))),
                (None, _) => self.skip(Error::new(format!("unknown attribute code {code}"))),
            };
        };
        let attr = match (kind.row().payload, value) {
            (Payload::Flag | Payload::UnwindTable, Value::Flag) => Attr::try_from(kind),
            (Payload::Type, Value::Flag) => Attr::with_type(kind, Type::NONE),
            (_, Value::Type(ty)) => Attr::with_type(kind, ty),
            (_, Value::Object(attr)) if attr.kind() == Some(kind) => Ok(attr),
            (Payload::Memory, Value::Integer(bits)) => self.memory(bits).map(Attr::memory),
            (Payload::AllocKind | Payload::AllocSize | Payload::Captures, Value::Integer(int)) => {
                Attr::from_int(kind, int)
            }
            (payload, Value::Integer(0)) if payload.is_int() => return Ok(None),
            // A bad alignment is damage, not news, so it is never skipped.
            (Payload::Align | Payload::StackAlign, Value::Integer(int)) => {
                return Attr::from_int(kind, int).map(Some);
            }
            (payload, Value::Integer(int)) if payload.is_int() => Attr::from_int(kind, int),
            _ => Err(Error::new(format!(
                "`{kind}` (code {code}) has a form of value that LLVM 22 does not give it"
            ))),
        };
        attr.map(Some).or_else(|error| self.skip(error))
    }

    fn skip(&mut self, error: Error) -> Result<Option<Attr>, Error> {
        let Some(skipped) = &mut self.skipped else { return Err(error) };
        skipped.push(error);
        Ok(None)
    }

    fn memory(&self, value: u64) -> Result<MemoryEffects, Error> {
        let layout = match value >> MEMORY_VERSION_SHIFT {
            0 => Release::known(20),
            // Releases 21 and 22 both write version 1, with different locations.
            1 => self.writer.max(Release::known(21)),
            version => {
                return Err(Error::new(format!(
                    "unknown `memory` layout {version}: expected 0 or 1"
                )));
            }
        };
        unpack_memory(layout, value & ((1 << MEMORY_VERSION_SHIFT) - 1))
    }
}

/// What the flag `code` meant on a function before there was `memory`.
fn old_effects(code: u64) -> Option<MemoryEffects> {
    match Kind::from_code(code) {
        Some(kind) => retired::function_effects(kind),
        None => RETIRED.iter().find(|old| u64::from(old.code) == code)?.replacement.as_memory(),
    }
}
