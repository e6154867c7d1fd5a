//! The layouts that a file defines for its own records, which LLVM calls abbreviations.

use alloc::format;
use alloc::vec::Vec;

use super::bits::{Bits, Chunks, Hop, damaged};
use super::record::Record;
use crate::{Error, ErrorKind};

/// A constant operand takes no bits, so without a limit a short record could take any time to read.
/// LLVM's own layouts have a few dozen operands at most.
const MAX_OPERANDS: u64 = 256;

/// How a definition says that an operand is written.
mod encoding {
    pub(super) const FIXED: u64 = 1;
    pub(super) const VARIABLE: u64 = 2;
    pub(super) const ARRAY: u64 = 3;
    pub(super) const CHAR6: u64 = 4;
    pub(super) const BLOB: u64 = 5;
}

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
const CHAR6_WIDTH: u32 = 6;

#[derive(Clone, Copy)]
enum Scalar {
    Constant(u64),
    Fixed(u32),
    Variable(Chunks),
    Char6,
}

/// One entry of a definition.
#[derive(Clone, Copy)]
enum Part {
    Scalar(Scalar),
    /// The next part is its element.
    Array,
    Blob,
    /// Chunks of one bit, which hold nothing.
    Useless,
}

#[derive(Clone, Copy)]
enum Tail {
    None,
    Array(Scalar),
    Blob,
}

pub(super) struct Abbreviation {
    code: Scalar,
    constant_code: Option<u64>,
    operands: Vec<Scalar>,
    tail: Tail,
    /// The operands again, for passing them.
    hops: Vec<Hop>,
    bits_after_hops: u64,
}

impl Scalar {
    #[inline(always)]
    fn read(self, bits: &mut Bits<'_>) -> u64 {
        match self {
            Scalar::Constant(value) => value,
            Scalar::Fixed(width) => bits.fixed(width),
            Scalar::Variable(chunks) => bits.variable(chunks),
            Scalar::Char6 => CHAR6[bits.fixed(CHAR6_WIDTH) as usize].into(),
        }
    }

    /// The bits that it takes, or else its chunks.
    #[inline(always)]
    fn fixed_width(self) -> Result<u64, Chunks> {
        match self {
            Scalar::Constant(_) => Ok(0),
            Scalar::Fixed(width) => Ok(width.into()),
            Scalar::Variable(chunks) => Err(chunks),
            Scalar::Char6 => Ok(CHAR6_WIDTH.into()),
        }
    }
}

impl Part {
    /// `[1, value]` or `[0, encoding, width?]`
    fn read(bits: &mut Bits<'_>) -> Option<Part> {
        if bits.fixed(1) == 1 {
            return Some(Part::Scalar(Scalar::Constant(bits.variable(Chunks::of(8)))));
        }
        Some(match bits.fixed(3) {
            sized @ (encoding::FIXED | encoding::VARIABLE) => {
                match (sized, bits.variable(Chunks::of(5))) {
                    (_, 0) => Part::Scalar(Scalar::Constant(0)),
                    (_, 33..) => return None,
                    (encoding::FIXED, width) => Part::Scalar(Scalar::Fixed(width as u32)),
                    (_, 1) => Part::Useless,
                    (_, width) => Part::Scalar(Scalar::Variable(Chunks::of(width as u32))),
                }
            }
            encoding::ARRAY => Part::Array,
            encoding::CHAR6 => Part::Scalar(Scalar::Char6),
            encoding::BLOB => Part::Blob,
            _ => return None,
        })
    }
}

impl Abbreviation {
    /// `[count, parts...]`
    ///
    /// `None` is a layout that no record could follow, such as one with two arrays. LLVM refuses
    /// that only when it is used, and Zig's writer defines one that it does not use.
    pub(super) fn define(bits: &mut Bits<'_>) -> Result<Option<Abbreviation>, Error> {
        let count = bits.variable(Chunks::of(5));
        if count > MAX_OPERANDS {
            let message =
                format!("a record layout has {count} operands, over the limit of {MAX_OPERANDS}");
            return Err(Error::of(ErrorKind::Limit, message));
        }
        let parts: Option<Vec<_>> = (0..count).map(|_| Part::read(bits)).collect();
        bits.check()?;
        let parts = parts.filter(|parts| !parts.is_empty());
        Ok(Abbreviation::of(&parts.ok_or_else(|| damaged("a record layout is malformed"))?))
    }

    fn of(parts: &[Part]) -> Option<Abbreviation> {
        let (scalars, tail) = match parts {
            [scalars @ .., Part::Array, Part::Scalar(element)] => (scalars, Tail::Array(*element)),
            [scalars @ .., Part::Blob] => (scalars, Tail::Blob),
            scalars => (scalars, Tail::None),
        };
        let mut scalars =
            scalars.iter().map(|part| if let Part::Scalar(it) = part { Some(*it) } else { None });
        let (code, operands): (_, Vec<_>) = (scalars.next()??, scalars.collect::<Option<_>>()?);
        let (mut hops, mut fixed_bits) = (Vec::new(), 0);
        for operand in &operands {
            match operand.fixed_width() {
                Ok(width) => fixed_bits += width,
                Err(chunks) => hops.push(Hop::new(core::mem::take(&mut fixed_bits), chunks)),
            }
        }
        let constant_code = if let Scalar::Constant(code) = code { Some(code) } else { None };
        Some(Abbreviation {
            code,
            constant_code,
            operands,
            tail,
            hops,
            bits_after_hops: fixed_bits,
        })
    }

    #[inline(always)]
    pub(super) fn read_code(&self, bits: &mut Bits<'_>) -> u64 {
        // Nearly always. One test is predicted better than the jump table of a `match`.
        if let Some(code) = self.constant_code { code } else { self.code.read(bits) }
    }

    /// Returns the bits after the record.
    #[inline(always)]
    pub(super) fn read_operands<'a>(
        &self,
        mut bits: Bits<'a>,
        record: &mut Record<'a>,
    ) -> Result<Bits<'a>, Error> {
        for operand in &self.operands {
            record.operands.push(operand.read(&mut bits));
        }
        match self.tail {
            Tail::None => {}
            Tail::Array(element) => {
                let count = bits.count();
                if matches!(element, Scalar::Constant(_)) && count > MAX_OPERANDS {
                    let message = format!(
                        "an array of {count} constants is over the limit of {MAX_OPERANDS}"
                    );
                    return Err(Error::of(ErrorKind::Limit, message));
                }
                bits.check_room(count * element.fixed_width().unwrap_or_else(Chunks::width))?;
                record.operands.reserve(count as usize);
                for _ in 0..count {
                    record.operands.push(element.read(&mut bits));
                }
            }
            Tail::Blob => record.blob = blob(&mut bits),
        }
        bits.check().map(|()| bits)
    }

    #[inline(always)]
    pub(super) fn skip_operands(&self, bits: &mut Bits<'_>) {
        bits.skip_hops(&self.hops);
        bits.skip(self.bits_after_hops);
        match self.tail {
            Tail::None => {}
            Tail::Array(element) => {
                let count = bits.count();
                match element.fixed_width() {
                    Ok(width) => bits.skip(count * width),
                    Err(chunks) => bits.skip_variables(chunks, count),
                }
            }
            Tail::Blob => _ = blob(bits),
        }
    }
}

/// `[length, padding, bytes..., padding]`
#[inline(always)]
fn blob<'a>(bits: &mut Bits<'a>) -> &'a [u8] {
    let length = bits.count();
    bits.align_to_word();
    let rest = bits.rest();
    bits.skip(length * 8);
    bits.align_to_word();
    usize::try_from(length).ok().and_then(|length| rest.get(..length)).unwrap_or_default()
}
