//! Writing payloads without `core::fmt`, whose indirect calls cost more than their text does.

use core::fmt::{Result, Write};

/// What `Display` writes, to a writer of a known type.
pub(crate) trait Spell {
    fn spell(&self, out: &mut impl Write) -> Result;
}

impl Spell for u64 {
    #[inline]
    fn spell(&self, out: &mut impl Write) -> Result {
        out.write_str(itoa::Buffer::new().format(*self))
    }
}

impl Spell for i64 {
    fn spell(&self, out: &mut impl Write) -> Result {
        out.write_str(itoa::Buffer::new().format(*self))
    }
}

impl Spell for str {
    #[inline(always)]
    fn spell(&self, out: &mut impl Write) -> Result {
        out.write_str(self)
    }
}

/// Spells each part in turn.
macro_rules! spell {
    ($out:ident, $($part:expr),+) => {{
        $($part.spell($out)?;)+
        core::fmt::Result::Ok(())
    }};
}
pub(crate) use spell;

macro_rules! display_as_spelling {
    ($name:ident) => {
        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.spell(f)
            }
        }
    };
}
pub(super) use display_as_spelling;

/// Writes the fewest `names` that make up `bits`. Wider names must come before their parts.
pub(super) fn write_names(
    out: &mut impl Write,
    mut bits: u64,
    names: impl IntoIterator<Item = (&'static str, u64)>,
    separator: &str,
) -> Result {
    for (name, named) in names {
        if named != 0 && bits & named == named {
            bits &= !named;
            out.write_str(name)?;
            if bits != 0 {
                out.write_str(separator)?;
            }
        }
    }
    Ok(())
}
