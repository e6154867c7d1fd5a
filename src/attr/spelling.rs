//! How attributes and sets are written, byte for byte as LLVM writes them.

use alloc::string::String;
use core::fmt::{self, Write};

use super::attribute::Repr;
use super::escape::{write_escaped, write_key};
use super::extra::{ALL_BYTES, Object};
use super::payload::spell::{Spell, spell};
use super::row::Payload;
use super::{
    AllocKind, AllocSize, Attr, Attrs, Captures, DenormalFpEnv, FpClass, Kind, MemoryEffects, Type,
    UnwindTable, VScaleRange,
};

/// Spells a host's type id, or declines to.
pub(crate) type SpellId<'a> = dyn Fn(u64) -> Option<String> + 'a;

/// The choices that printing leaves open.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style<'a> {
    /// The spelling inside `attributes #N = { ... }`.
    pub(crate) group: bool,
    /// `target_mem` for both target locations, which `Display` never writes.
    pub(crate) joins_targets: bool,
    pub(crate) spell_id: Option<&'a SpellId<'a>>,
}

impl Style<'_> {
    pub(crate) fn print(self, attrs: &Attrs) -> String {
        // Seldom too little, since growing would cost as much as printing.
        let mut text = String::with_capacity(16 * (attrs.len() + 1) + attrs.content_bytes());
        // Writing to a `String` cannot fail.
        _ = self.write_attrs(&mut text, attrs);
        text
    }

    pub(crate) fn write_attrs<W: Write>(self, out: &mut W, attrs: &Attrs) -> fmt::Result {
        let mut is_first = true;
        let mut separate =
            |out: &mut W| if core::mem::take(&mut is_first) { Ok(()) } else { out.write_char(' ') };
        for kind in attrs.kinds() {
            separate(out)?;
            if kind.row().payload == Payload::Flag {
                out.write_str(kind.name())?;
            } else if let Some(object) = attrs.extra_or_empty().object(kind) {
                self.write_object(out, kind, object)?;
            } else {
                self.write_scalar(out, kind, attrs.scalars.int(kind))?;
            }
        }
        for unknown in attrs.unknown() {
            separate(out)?;
            out.write_str(unknown.as_str())?;
        }
        match attrs.extra_or_empty().strings.iter_plain() {
            Some(mut pairs) => pairs.try_for_each(|(key, value)| {
                separate(out)?;
                if value.is_empty() {
                    spell!(out, "\"", key, "\"")
                } else {
                    spell!(out, "\"", key, "\"=\"", value, "\"")
                }
            }),
            None => attrs.strings().try_for_each(|(key, value)| {
                separate(out)?;
                write_pair(out, key, value)
            }),
        }
    }

    pub(crate) fn write_attr(self, out: &mut impl Write, attr: &Attr) -> fmt::Result {
        match &attr.0 {
            Repr::Scalar(kind, int) => self.write_scalar(out, *kind, *int),
            Repr::Object(kind, object) => self.write_object(out, *kind, object),
            Repr::String(pair) => write_pair(out, pair.key(), pair.value()),
            Repr::Unknown(unknown) => out.write_str(unknown.as_str()),
        }
    }

    fn write_scalar(self, out: &mut impl Write, kind: Kind, int: u64) -> fmt::Result {
        out.write_str(kind.name())?;
        match kind.row().payload {
            Payload::Align if !self.group => spell!(out, " ", int),
            Payload::Align | Payload::StackAlign | Payload::Bytes => self.write_bytes(out, int),
            Payload::DenormalFpEnv => write!(out, "({})", DenormalFpEnv::from_int(int)),
            Payload::AllocKind => write!(out, "(\"{}\")", AllocKind::from_int(int)),
            Payload::AllocSize => write!(out, "({})", AllocSize::from_int(int)),
            Payload::Captures => spell!(out, "(", Captures::from_int(int), ")"),
            Payload::FpClass => write!(out, "({})", FpClass::from_int(int)),
            Payload::Memory => {
                out.write_char('(')?;
                MemoryEffects::from_int(int).write(out, self.joins_targets)?;
                out.write_char(')')
            }
            Payload::UnwindTable => match UnwindTable::from_int(int) {
                UnwindTable::ASYNC => Ok(()),
                table => write!(out, "({table})"),
            },
            Payload::VScaleRange => write!(out, "({})", VScaleRange::from_int(int)),
            Payload::Flag
            | Payload::OptionalBytes
            | Payload::Type
            | Payload::Range
            | Payload::ByteRanges => Ok(()),
        }
    }

    #[inline]
    fn write_bytes(self, out: &mut impl Write, bytes: u64) -> fmt::Result {
        if self.group { spell!(out, "=", bytes) } else { spell!(out, "(", bytes, ")") }
    }

    fn write_object(self, out: &mut impl Write, kind: Kind, object: &Object) -> fmt::Result {
        out.write_str(kind.name())?;
        match object {
            Object::Type(ty) if *ty == Type::NONE => Ok(()),
            Object::Type(ty) => {
                let by_host = ty.id().zip(self.spell_id).and_then(|(id, spell)| spell(id));
                match by_host.as_deref().or(ty.spelling()) {
                    Some(spelling) => spell!(out, "(", spelling, ")"),
                    None => write!(out, "({ty})"),
                }
            }
            Object::Bytes(ALL_BYTES) => Ok(()),
            Object::Bytes(bytes) => self.write_bytes(out, *bytes),
            Object::Range(range) => spell!(out, "(", range, ")"),
            Object::ByteRanges(ranges) => spell!(out, "(", ranges, ")"),
        }
    }
}

fn write_pair(out: &mut impl Write, key: &[u8], value: &[u8]) -> fmt::Result {
    out.write_char('"')?;
    write_key(out, key)?;
    if !value.is_empty() {
        out.write_str("\"=\"")?;
        write_escaped(out, value)?;
    }
    out.write_char('"')
}

/// The inline spelling.
impl fmt::Display for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Style::default().write_attr(f, self)
    }
}

/// The inline spelling.
impl fmt::Display for Attrs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Style::default().write_attrs(f, self)
    }
}
