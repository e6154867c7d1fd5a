//! `str::parse` for the payloads: what stands between the parentheses, as their `Display` gives it.

use core::str::FromStr;

use super::from_str::parse_all;
use super::lexer::Lexer;
use super::payloads;
use crate::{
    Access, Align, AllocKind, AllocSize, ByteRanges, Captures, DenormalFpEnv, Error, FpClass,
    IntRange, MemoryEffects, Release, UnwindTable, VScaleRange,
};

macro_rules! from_str {
    ($($name:ident: $read:expr;)+) => {$(
        /// The inverse of `Display`.
        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<$name, Error> {
                let read: fn(&mut Lexer<'_>) -> Result<$name, Error> = $read;
                parse_all(text, |grammar| read(&mut grammar.lexer))
            }
        }
    )+};
}

from_str! {
    Access: |lexer| lexer.name_in(&Access::NAMES);
    Align: |lexer| Ok(Align::from_bytes(lexer.unsigned(u64::MAX)?)?);
    AllocSize: payloads::alloc_size;
    ByteRanges: payloads::byte_ranges;
    Captures: payloads::captures;
    DenormalFpEnv: payloads::denormal_env;
    FpClass: payloads::fp_class;
    IntRange: payloads::int_range;
    MemoryEffects: |lexer| payloads::memory(lexer, Release::NEWEST);
    UnwindTable: payloads::unwind_table;
    VScaleRange: |lexer| {
        let (min, max) = payloads::vscale_bounds(lexer)?;
        VScaleRange::new(min, max)
    };
}

/// The inverse of `Display`, which leaves out the quotes.
impl FromStr for AllocKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<AllocKind, Error> {
        payloads::alloc_kind(text.as_bytes())
    }
}
