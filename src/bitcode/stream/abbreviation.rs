//! The layouts that a file defines for its own records.

use super::Record;
use super::bits::Bits;
use crate::Error;

/// A constant operand takes no bits, so without a limit a short record could take any time to read.
/// LLVM's own layouts have a few dozen operands at most.
const MAX_OPERANDS: u64 = 256;

#[derive(Clone, Copy)]
enum Scalar {
    Constant(u64),
    Fixed(u8),
    Variable(u8),
    Char6,
}

#[derive(Clone, Copy)]
enum Tail {
    None,
    Array(Scalar),
    Blob,
}

pub(super) struct Abbreviation {
    code: Scalar,
    operands: Vec<Scalar>,
    tail: Tail,
}

impl Scalar {
    #[inline]
    fn read(self, bits: &mut Bits<'_>) -> Result<u64, Error> {
        const CHAR6: &[u8; 64] =
            b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        match self {
            Scalar::Constant(value) => Ok(value),
            Scalar::Fixed(width) => bits.fixed(width),
            Scalar::Variable(width) => bits.variable(width),
            Scalar::Char6 => bits.fixed(6).map(|index| CHAR6[index as usize].into()),
        }
    }
}

impl Abbreviation {
    pub(super) fn define(bits: &mut Bits<'_>) -> Result<Abbreviation, Error> {
        let malformed = || Error::new("a record layout is malformed");
        let count = bits.variable(5)?;
        if count > MAX_OPERANDS {
            return Err(Error::new(format!(
                "a record layout has {count} operands, over the limit of {MAX_OPERANDS}"
            )));
        }
        let (mut scalars, mut is_array, mut tail) = (Vec::new(), false, Tail::None);
        for after in (0..count).rev() {
            if bits.fixed(1)? == 1 {
                scalars.push(Scalar::Constant(bits.variable(8)?));
                continue;
            }
            match (bits.fixed(3)?, after) {
                (encoding @ (1 | 2), _) => scalars.push(match (encoding, bits.variable(5)?) {
                    (_, 0) => Scalar::Constant(0),
                    (1, width @ 1..=32) => Scalar::Fixed(width as u8),
                    (2, width @ 2..=32) => Scalar::Variable(width as u8),
                    _ => return Err(malformed()),
                }),
                (3, 1) => is_array = true,
                (4, _) => scalars.push(Scalar::Char6),
                (5, 0) if !is_array => tail = Tail::Blob,
                _ => return Err(malformed()),
            }
        }
        if is_array {
            tail = Tail::Array(scalars.pop().ok_or_else(malformed)?);
        }
        let (code, operands) = scalars.split_first().ok_or_else(malformed)?;
        Ok(Abbreviation { code: *code, operands: operands.to_vec(), tail })
    }

    #[inline]
    pub(super) fn read<'a>(
        &self,
        bits: &mut Bits<'a>,
        record: &mut Record<'a>,
    ) -> Result<(), Error> {
        record.code = self.code.read(bits)?;
        for operand in &self.operands {
            record.operands.push(operand.read(bits)?);
        }
        match self.tail {
            Tail::None => {}
            Tail::Array(element) => {
                let count = bits.count(6)?;
                if matches!(element, Scalar::Constant(_)) && count > MAX_OPERANDS {
                    return Err(Error::new(format!(
                        "an array of {count} constants is over the limit of {MAX_OPERANDS}"
                    )));
                }
                for _ in 0..count {
                    record.operands.push(element.read(bits)?);
                }
            }
            Tail::Blob => {
                let length = bits.count(6)?;
                bits.align_to_word()?;
                let rest = bits.rest();
                bits.skip(length * 8)?;
                record.blob = &rest[..length as usize];
                bits.align_to_word()?;
            }
        }
        Ok(())
    }
}
