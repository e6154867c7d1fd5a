//! How attributes and sets are written, byte for byte as LLVM 22 writes them.

use std::fmt::{self, Write};

use super::attribute::Repr;
use super::extra::Object;
use super::row::Payload;
use super::{
    AllocKind, AllocSize, Attr, Attrs, Captures, FpClass, Kind, MemoryEffects, Type, UnwindTable,
    VScaleRange,
};

/// Spells a host's type id, or declines to.
pub(crate) type SpellId<'a> = &'a dyn Fn(u64) -> Option<String>;

/// The choices that printing leaves open.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style<'a> {
    /// The spelling inside `attributes #N = { ... }`.
    pub(crate) group: bool,
    pub(crate) spell_id: Option<SpellId<'a>>,
}

impl Style<'_> {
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

fn stands_for_itself(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\')
}

/// `bytes` as text, if none needs an escape.
fn as_plain(bytes: &[u8]) -> Option<&str> {
    // No early exit, so that the loop is vectorised.
    let plain = bytes.iter().fold(true, |plain, &byte| plain & stands_for_itself(byte));
    str::from_utf8(bytes).ok().filter(|_| plain)
}

/// Writes the inside of a quoted string as LLVM does: in printable ASCII.
pub(crate) fn write_escaped(out: &mut impl Write, bytes: &[u8]) -> fmt::Result {
    if let Some(text) = as_plain(bytes) {
        return out.write_str(text);
    }
    bytes.iter().try_for_each(|&byte| match byte {
        b'\\' => out.write_str("\\\\"),
        _ if stands_for_itself(byte) => out.write_char(byte.into()),
        _ => write!(out, "\\{byte:02X}"),
    })
}

/// LLVM writes keys raw. We escape only what would not read back or would not stay text.
fn write_key(out: &mut impl Write, key: &[u8]) -> fmt::Result {
    if let Some(text) = as_plain(key) {
        return out.write_str(text);
    }
    for chunk in key.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c.is_ascii() || c.is_control() {
                write_escaped(out, c.encode_utf8(&mut [0; 4]).as_bytes())?;
            } else {
                out.write_char(c)?;
            }
        }
        write_escaped(out, chunk.invalid())?;
    }
    Ok(())
}

/// Writes the name of a type or global, without its sigil, in quotes if LLVM would quote it.
pub(crate) fn write_name(out: &mut impl Write, name: &[u8]) -> fmt::Result {
    let is_bare = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
    if name.first().is_some_and(|first| !first.is_ascii_digit()) && name.iter().all(is_bare) {
        return write_escaped(out, name);
    }
    out.write_char('"')?;
    write_escaped(out, name)?;
    out.write_char('"')
}

/// Input quoted in a message: cut short, and with nothing that a terminal would act on.
pub(crate) struct Excerpt<'a>(pub(crate) &'a [u8]);

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 60;
        for &byte in self.0.iter().take(LONGEST) {
            match byte {
                b' '..=b'~' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_str(if self.0.len() > LONGEST { "..." } else { "" })
    }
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
