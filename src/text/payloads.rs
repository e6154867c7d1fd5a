//! The grammar of each payload but types.

use alloc::format;
use alloc::vec::Vec;

use super::expect::one_of;
use super::lexer::{Class, Lexer, decimal};
use crate::attr::ALL_BYTES;
use crate::attr::escape::Excerpt;
use crate::attr::row::Payload;
use crate::releases::{Change, lacks};
use crate::{
    Access, AllocKind, AllocSize, Attr, ByteRanges, CaptureParts, Captures, DenormalFpEnv,
    DenormalMode, DenormalModes, Error, ErrorKind, FpClass, IntRange, Kind, MemoryEffects,
    MemoryLocation, Release, UnwindTable, VScaleRange,
};

/// Reads what follows the name of `kind`. `None` is a value that LLVM takes and drops.
pub(super) fn parse(
    lexer: &mut Lexer<'_>,
    kind: Kind,
    in_group: bool,
    release: Release,
) -> Result<Option<Attr>, Error> {
    let payload = kind.row().payload;
    match payload {
        Payload::Align | Payload::StackAlign if in_group => {
            lexer.expect(b'=')?;
            return match lexer.unsigned(u32::MAX)? {
                0 if payload == Payload::StackAlign => Ok(None),
                bytes => Attr::from_int(kind, bytes.into()).map(Some),
            };
        }
        Payload::Align if !lexer.at(b'(') => {
            return Attr::from_int(kind, lexer.unsigned(u64::MAX)?).map(Some);
        }
        Payload::OptionalBytes | Payload::UnwindTable if !lexer.at(b'(') => {
            return Attr::try_from(kind).map(Some);
        }
        _ => lexer.expect(b'(')?,
    }
    let attr = match payload {
        Payload::AllocKind => {
            let string = lexer.string()?;
            Attr::alloc_kind(
                alloc_kind(&string.contents()).map_err(|error| error.at(string.span()))?,
            )
        }
        Payload::AllocSize => Attr::alloc_size(alloc_size(lexer)?),
        Payload::ByteRanges => Attr::initializes(byte_ranges(lexer)?),
        Payload::Captures => Attr::captures(captures(lexer)?),
        Payload::DenormalFpEnv => Attr::denormal_fp_env(denormal_env(lexer)?),
        Payload::OptionalBytes => Attr::from_int(kind, saturating_size(lexer)?)?,
        Payload::FpClass => Attr::no_fp_class(fp_class(lexer)?)?,
        Payload::Memory => Attr::memory(memory(lexer, release)?),
        Payload::Range => Attr::range(int_range(lexer)?),
        Payload::UnwindTable => Attr::uw_table(unwind_table(lexer)?),
        Payload::VScaleRange => match vscale_bounds(lexer)? {
            (0, None) => return lexer.expect(b')').map(|()| None),
            (min, max) => Attr::vscale_range(VScaleRange::new(min, max)?),
        },
        Payload::Align | Payload::StackAlign | Payload::Bytes | Payload::Flag | Payload::Type => {
            Attr::from_int(kind, lexer.unsigned(u64::MAX)?)?
        }
    };
    lexer.expect(b')').map(|()| Some(attr))
}

fn one_or_two(lexer: &mut Lexer<'_>) -> Result<(u32, Option<u32>), Error> {
    let first = lexer.unsigned(u32::MAX)?;
    Ok((first, lexer.eat(b',').then(|| lexer.unsigned(u32::MAX)).transpose()?))
}

pub(super) fn alloc_size(lexer: &mut Lexer<'_>) -> Result<AllocSize, Error> {
    let (size, count) = one_or_two(lexer)?;
    AllocSize::new(size, count)
}

/// One number is both bounds, and a maximum of 0 is none.
pub(super) fn vscale_bounds(lexer: &mut Lexer<'_>) -> Result<(u32, Option<u32>), Error> {
    let (min, max) = one_or_two(lexer)?;
    Ok((min, Some(max.unwrap_or(min)).filter(|&max| max != 0)))
}

pub(super) fn unwind_table(lexer: &mut Lexer<'_>) -> Result<UnwindTable, Error> {
    lexer.name_in(&[("sync", UnwindTable::SYNC), ("async", UnwindTable::ASYNC)])
}

/// `words` is the inside of the string.
pub(super) fn alloc_kind(words: &[u8]) -> Result<AllocKind, Error> {
    let mut bits = 0;
    for word in words.split(|&byte| byte == b',') {
        let Some((_, kind)) = AllocKind::NAMES.iter().find(|(name, _)| name.as_bytes() == word)
        else {
            let message =
                format!("expected {}, found `{}`", one_of(&AllocKind::NAMES), Excerpt(word));
            return Err(Error::of(ErrorKind::Syntax, message));
        };
        bits |= kind.to_int();
    }
    Ok(AllocKind::from_int(bits))
}

pub(super) fn byte_ranges(lexer: &mut Lexer<'_>) -> Result<ByteRanges, Error> {
    let offset = |lexer: &mut Lexer<'_>| {
        let token = lexer.token;
        let value = Some(lexer.integer()?).filter(|value| value.fits(64));
        let value = value.and_then(|value| value.to_i128());
        value
            .map(|value| value as i64)
            .ok_or_else(|| token.error(format!("{token} does not fit in i64")))
    };
    let mut ranges = Vec::new();
    while ranges.is_empty() || lexer.eat(b',') {
        lexer.expect(b'(')?;
        let start = offset(lexer)?;
        lexer.expect(b',')?;
        ranges.push(start..offset(lexer)?);
        lexer.expect(b')')?;
    }
    ByteRanges::new(ranges)
}

pub(super) fn captures(lexer: &mut Lexer<'_>) -> Result<Captures, Error> {
    let (mut other, mut returned) = (None, None);
    let mut after_ret = false;
    loop {
        if !after_ret && lexer.eat_word("ret") {
            lexer.expect(b':')?;
            after_ret = true;
        }
        let token = lexer.token;
        let named = lexer.name_in(&CaptureParts::NAMES)?;
        let parts = if after_ret { &mut returned } else { &mut other };
        if parts.is_some_and(|before| [before, named].contains(&CaptureParts::NONE)) {
            return Err(token
                .error("`none` must stand alone, without other parts")
                .of_kind(ErrorKind::InvalidValue));
        }
        *parts = Some(parts.unwrap_or(CaptureParts::NONE) | named);
        if !lexer.eat(b',') {
            let other = other.unwrap_or(CaptureParts::NONE);
            return Ok(Captures::new(other).with_returned(returned.unwrap_or(other)));
        }
    }
}

/// A size past 64 bits covers every object, so it is the word without a size.
fn saturating_size(lexer: &mut Lexer<'_>) -> Result<u64, Error> {
    let is_unsigned = !matches!(lexer.token.text, [b'-' | b's', ..]);
    match lexer.unsigned(u64::MAX) {
        Err(_) if is_unsigned && lexer.token.class == Class::Integer => {
            lexer.integer().map(|_| ALL_BYTES)
        }
        size => size,
    }
}

/// `PAIR`, `float: PAIR` or `PAIR, float: PAIR`
pub(super) fn denormal_env(lexer: &mut Lexer<'_>) -> Result<DenormalFpEnv, Error> {
    let pair = |lexer: &mut Lexer<'_>| {
        let output = lexer.name_in(&DenormalMode::NAMES)?;
        let input = if lexer.eat(b'|') { lexer.name_in(&DenormalMode::NAMES)? } else { output };
        Ok::<_, Error>(DenormalModes::new(output, input))
    };
    let mut env = DenormalFpEnv::IEEE;
    if !lexer.eat_word("float") {
        env = DenormalFpEnv::new(pair(lexer)?);
        // LLVM lets a comma stand after a lone pair.
        if !lexer.eat(b',') || lexer.at(b')') {
            return Ok(env);
        }
        lexer.expect_word("float")?;
    }
    lexer.expect(b':')?;
    Ok(env.with_float(pair(lexer)?))
}

pub(super) fn fp_class(lexer: &mut Lexer<'_>) -> Result<FpClass, Error> {
    if lexer.token.class == Class::Integer {
        return lexer.unsigned(FpClass::ALL.to_int()).map(FpClass::from_int);
    }
    let mut classes = lexer.name_in(&FpClass::NAMES)?;
    while lexer.token.class == Class::Word {
        classes |= lexer.name_in(&FpClass::NAMES)?;
    }
    Ok(classes)
}

/// What is more general must come first, since it would overwrite what is less so.
pub(super) fn memory(lexer: &mut Lexer<'_>, release: Release) -> Result<MemoryEffects, Error> {
    let mut effects = MemoryEffects::NONE;
    let (mut seen_location, mut seen_target) = (false, false);
    loop {
        let token = lexer.token;
        if lexer.eat_word(MemoryLocation::TARGETS_NAME) {
            if !release.has(Change::TARGET_MEMORY_SHORTHAND) {
                let since = Change::TARGET_MEMORY_SHORTHAND.release();
                return Err(lacks(release, token, since).at(token.span()));
            } else if seen_target {
                let message = format!("{token} must come before `target_mem0` and `target_mem1`");
                return Err(token.error(message).of_kind(ErrorKind::InvalidValue));
            }
            lexer.expect(b':')?;
            let access = lexer.name_in(&Access::NAMES)?;
            effects = MemoryLocation::TARGETS.iter().fold(effects, |all, at| all.with(*at, access));
            seen_location = true;
        } else if let Some(location) = lexer.eat_name_in(&MemoryLocation::NAMES) {
            lexer.expect(b':')?;
            effects = effects.with(location, lexer.name_in(&Access::NAMES)?);
            seen_location = true;
            seen_target |= MemoryLocation::TARGETS.contains(&location);
        } else if seen_location {
            return Err(lexer.expected(&one_of(&MemoryLocation::NAMES)));
        } else {
            effects = MemoryEffects::new(lexer.eat_name_in(&Access::NAMES).ok_or_else(|| {
                let (accesses, locations) =
                    (one_of(&Access::NAMES), one_of(&MemoryLocation::NAMES));
                lexer.expected(&format!("an access ({accesses}) or a location ({locations})"))
            })?);
        }
        if !lexer.eat(b',') {
            return Ok(effects);
        }
    }
}

pub(super) fn int_range(lexer: &mut Lexer<'_>) -> Result<IntRange, Error> {
    let width = integer_type(lexer)?.ok_or_else(|| lexer.expected("an integer type"))?;
    let lower = lexer.integer()?;
    lexer.expect(b',')?;
    IntRange::from_bounds(width, lower, lexer.integer()?)
}

/// The digits of a word such as `i32`.
pub(super) fn width_digits(word: &[u8]) -> Option<&[u8]> {
    word.strip_prefix(b"i").filter(|rest| !rest.is_empty() && rest.iter().all(u8::is_ascii_digit))
}

/// Takes a word such as `i32`, and returns its width.
pub(super) fn integer_type(lexer: &mut Lexer<'_>) -> Result<Option<u32>, Error> {
    let Some(digits) = width_digits(lexer.token.word()) else { return Ok(None) };
    let width = decimal(digits).and_then(|width| u32::try_from(width).ok());
    let width = width.filter(|width| (1..=IntRange::MAX_WIDTH).contains(width));
    let width =
        width.ok_or_else(|| lexer.expected("an integer width from 1 to the limit of 2^23"))?;
    lexer.advance();
    Ok(Some(width))
}
