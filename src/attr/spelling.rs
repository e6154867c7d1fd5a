//! How attributes and sets are written, byte for byte as LLVM 22 writes them.

use std::fmt::{self, Write};

use super::attribute::Repr;
use super::escape::{write_escaped, write_key};
use super::extra::Object;
use super::row::Payload;
use super::{
    AllocKind, AllocSize, Attr, Attrs, Captures, FpClass, Kind, MemoryEffects, Type, UnwindTable,
    VScaleRange,
};

/// Spells a host's type id, or declines to.
pub(crate) type SpellId<'a> = dyn Fn(u64) -> Option<String> + 'a;

/// The choices that printing leaves open.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style<'a> {
    /// The spelling inside `attributes #N = { ... }`.
    pub(crate) group: bool,
    pub(crate) spell_id: Option<&'a SpellId<'a>>,
}

impl Style<'_> {
    pub(crate) fn print(self, attrs: &Attrs) -> String {
        let mut text = String::new();
        // Writing to a `String` cannot fail.
        _ = self.write_attrs(&mut text, attrs);
        text
    }

    pub(crate) fn write_attrs(self, out: &mut impl Write, attrs: &Attrs) -> fmt::Result {
        let mut separator = "";
        for kind in attrs.kinds() {
            out.write_str(std::mem::replace(&mut separator, " "))?;
            match attrs.extra_or_empty().object(kind) {
                Some(object) => self.write_object(out, kind, object)?,
                None => self.write_scalar(out, kind, attrs.scalars.int(kind))?,
            }
        }
        for (key, value) in attrs.strings() {
            out.write_str(std::mem::replace(&mut separator, " "))?;
            write_pair(out, key, value)?;
        }
        Ok(())
    }

    pub(crate) fn write_attr(self, out: &mut impl Write, attr: &Attr) -> fmt::Result {
        match &attr.0 {
            Repr::Scalar(kind, int) => self.write_scalar(out, *kind, *int),
            Repr::Object(kind, object) => self.write_object(out, *kind, object),
            Repr::String(pair) => write_pair(out, pair.key(), pair.value()),
        }
    }

    fn write_scalar(self, out: &mut impl Write, kind: Kind, int: u64) -> fmt::Result {
        out.write_str(kind.name())?;
        match kind.row().payload {
            Payload::Align | Payload::StackAlign | Payload::Bytes if self.group => {
                write!(out, "={int}")
            }
            Payload::Align => write!(out, " {int}"),
            Payload::StackAlign | Payload::Bytes => write!(out, "({int})"),
            Payload::AllocKind => write!(out, "(\"{}\")", AllocKind::from_int(int)),
            Payload::AllocSize => write!(out, "({})", AllocSize::from_int(int)),
            Payload::Captures => write!(out, "({})", Captures::from_int(int)),
            Payload::FpClass => write!(out, "({})", FpClass::from_int(int)),
            Payload::Memory => write!(out, "({})", MemoryEffects::from_int(int)),
            Payload::UnwindTable => match UnwindTable::from_int(int) {
                UnwindTable::ASYNC => Ok(()),
                table => write!(out, "({table})"),
            },
            Payload::VScaleRange => write!(out, "({})", VScaleRange::from_int(int)),
            Payload::Flag | Payload::Type | Payload::Range | Payload::ByteRanges => Ok(()),
        }
    }

    fn write_object(self, out: &mut impl Write, kind: Kind, object: &Object) -> fmt::Result {
        out.write_str(kind.name())?;
        match object {
            Object::Type(ty) if *ty == Type::NONE => Ok(()),
            Object::Type(ty) => {
                match ty.id().zip(self.spell_id).and_then(|(id, spell)| spell(id)) {
                    Some(spelling) => write!(out, "({spelling})"),
                    None => write!(out, "({ty})"),
                }
            }
            Object::Range(range) => write!(out, "({range})"),
            Object::ByteRanges(ranges) => write!(out, "({ranges})"),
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
