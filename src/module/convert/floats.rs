//! The floating-point literals of LLVM 23, as older releases write them.
//!
//! Those read a decimal as a `double`, and refuse it if its type cannot hold that exactly. All else
//! they take as hexadecimal bits.

use super::rounding::{Binary, Natural, round};
use crate::FloatKind;

/// The limits keep the time for one literal small. No type reaches 10^5000 or 2^17000.
const LONGEST_LITERAL: usize = 1000;
const LARGEST_DECIMAL_EXPONENT: i32 = 6000;
const LARGEST_BINARY_EXPONENT: i32 = 24_000;

/// A sign, an exponent and a significand, from the top bit down.
#[derive(Clone, Copy)]
struct Format {
    exponent_bits: u32,
    /// With the leading 1.
    precision: u32,
    stores_leading_one: bool,
}

const fn ieee(exponent_bits: u32, precision: u32) -> Format {
    Format { exponent_bits, precision, stores_leading_one: false }
}

const FLOAT: Format = ieee(8, 24);
const DOUBLE: Format = ieee(11, 53);

impl Format {
    /// For `ppc_fp128`, that of each of its two halves.
    fn of(kind: FloatKind) -> Format {
        match kind {
            FloatKind::HALF => ieee(5, 11),
            FloatKind::BFLOAT => ieee(8, 8),
            FloatKind::FLOAT => FLOAT,
            FloatKind::X86_FP80 => Format { stores_leading_one: true, ..ieee(15, 64) },
            FloatKind::FP128 => ieee(15, 113),
            _ => DOUBLE,
        }
    }

    fn significand_bits(self) -> u32 {
        self.precision - u32::from(!self.stores_leading_one)
    }

    fn leading_one(self) -> u128 {
        1 << (self.precision - 1)
    }

    /// The exponent field of infinities and NaNs.
    fn not_finite(self) -> u128 {
        (1 << self.exponent_bits) - 1
    }

    /// That of the last bit of the smallest numbers.
    fn least_exponent(self) -> i32 {
        3 - (1 << (self.exponent_bits - 1)) - self.precision as i32
    }

    fn sign(self, is_negative: bool) -> u128 {
        u128::from(is_negative) << (self.exponent_bits + self.significand_bits())
    }

    fn pack(self, exponent_field: u128, significand: u128) -> u128 {
        let stored = significand & ((1 << self.significand_bits()) - 1);
        exponent_field << self.significand_bits() | stored
    }

    /// The bits of a number that was rounded for this format, or `None` if it is too large.
    fn finite(self, Binary { significand, exponent }: Binary) -> Option<u128> {
        let is_normal = significand >= self.leading_one();
        let field = if is_normal { (exponent - self.least_exponent() + 1) as u128 } else { 0 };
        (field < self.not_finite()).then(|| self.pack(field, significand))
    }

    /// The bits of `inf`, `qnan`, `nan(0x12)` or `snan(0x1)`.
    fn special(self, name: &str) -> Option<u128> {
        let quiet = self.leading_one() >> 1;
        let payload = |rest: &str| {
            let digits = rest.trim().strip_prefix("(0x")?.strip_suffix(')')?;
            Some(u128::from_str_radix(digits, 16).ok()? & (quiet - 1))
        };
        let fraction = match (name, name.split_once("nan")) {
            ("inf", _) => 0,
            ("qnan", _) => quiet,
            (_, Some(("", rest))) => quiet | payload(rest)?,
            // Without a bit set it would be an infinity.
            (_, Some(("s", rest))) => {
                Some(payload(rest)?).filter(|&it| it != 0).unwrap_or(quiet >> 1)
            }
            _ => return None,
        };
        Some(self.pack(self.not_finite(), self.leading_one() | fraction))
    }
}

/// Whether releases before 23 read `literal` as the same value of `kind`.
pub(super) fn is_portable(literal: &str, kind: FloatKind) -> bool {
    if literal.starts_with("0x") {
        return !literal.contains('.');
    }
    let Some(double) = literal.parse::<f64>().ok().filter(|it| it.is_finite()) else {
        return false;
    };
    let Format { precision, .. } = Format::of(kind);
    match kind {
        FloatKind::DOUBLE => true,
        FloatKind::HALF | FloatKind::BFLOAT | FloatKind::FLOAT => {
            let magnitude = literal.trim_start_matches(['+', '-']);
            let rounded = rounded(magnitude, precision, Format::of(kind).least_exponent());
            rounded.is_some_and(|rounded| to_double(rounded) == double.abs())
        }
        _ => false,
    }
}

/// `literal` as hexadecimal bits, or `None` if it is no value of `kind`.
pub(super) fn in_hexadecimal(literal: &str, kind: FloatKind) -> Option<String> {
    let bits = match literal.strip_prefix("f0x") {
        Some(digits) => u128::from_str_radix(digits, 16).ok()?,
        None => bits_of(literal, kind)?,
    };
    let (high, low) = ((bits >> 64) as u64, bits as u64);
    Some(match kind {
        FloatKind::HALF => format!("0xH{:04X}", u16::try_from(bits).ok()?),
        FloatKind::BFLOAT => format!("0xR{:04X}", u16::try_from(bits).ok()?),
        FloatKind::FLOAT => format!("0x{:016X}", widen(bits.try_into().ok()?)),
        FloatKind::DOUBLE => format!("0x{:016X}", u64::try_from(bits).ok()?),
        FloatKind::X86_FP80 => format!("0xK{:04X}{low:016X}", u16::try_from(high).ok()?),
        FloatKind::FP128 => format!("0xL{low:016X}{high:016X}"),
        _ => format!("0xM{low:016X}{high:016X}"),
    })
}

fn bits_of(literal: &str, kind: FloatKind) -> Option<u128> {
    let format = Format::of(kind);
    let is_negative = literal.starts_with('-');
    let magnitude = literal.strip_prefix(['+', '-']).unwrap_or(literal);
    let bits = if !magnitude.starts_with(|first: char| first.is_ascii_digit()) {
        // LLVM gives a pair of doubles no payload.
        let has_no_payload = kind == FloatKind::PPC_FP128 && magnitude.contains('(');
        format.special(if has_no_payload { "qnan" } else { magnitude })?
    } else if kind == FloatKind::PPC_FP128 {
        return pair_of_doubles(magnitude, is_negative);
    } else {
        format.finite(rounded(magnitude, format.precision, format.least_exponent())?)?
    };
    Some(format.sign(is_negative) | bits)
}

/// Reads `1.5e-3` or `0x1.8p3`.
fn rounded(magnitude: &str, precision: u32, least_exponent: i32) -> Option<Binary> {
    let (radix, marks, limit, text) = match magnitude.strip_prefix("0x") {
        Some(text) => (16, ['p', 'P'], LARGEST_BINARY_EXPONENT, text),
        None => (10, ['e', 'E'], LARGEST_DECIMAL_EXPONENT, magnitude),
    };
    let (digits, exponent) = text.split_once(marks).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i32>().ok().filter(|it| (-limit..=limit).contains(it))?;
    let (whole, fraction) = digits.split_once('.').filter(|_| text.len() <= LONGEST_LITERAL)?;
    let number = Natural::from_digits(whole.chars().chain(fraction.chars()), radix)?;
    let places = fraction.len() as i32;
    let powers = if radix == 10 { [exponent - places; 2] } else { [0, exponent - 4 * places] };
    Some(round(number, powers, precision, least_exponent))
}

/// A `ppc_fp128` is the sum of two doubles: the nearest to it in the low bits, and the rest above.
fn pair_of_doubles(magnitude: &str, is_negative: bool) -> Option<u128> {
    let Binary { significand, exponent } =
        rounded(magnitude, 2 * DOUBLE.precision, DOUBLE.least_exponent())?;
    let whole = if is_negative { -(significand as i128) } else { significand as i128 };
    let nearest = (whole as f64).copysign(if is_negative { -1.0 } else { 1.0 });
    let [first, rest] = [nearest, (whole - nearest as i128) as f64].map(|it| scale(it, exponent));
    first.is_finite().then(|| u128::from(rest.to_bits()) << 64 | u128::from(first.to_bits()))
}

fn to_double(Binary { significand, exponent }: Binary) -> f64 {
    scale(significand as f64, exponent)
}

/// In two steps, since 2^`exponent` may itself be out of range.
fn scale(value: f64, exponent: i32) -> f64 {
    value * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}

/// A `float` is written with the bits of the equal `double`.
fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    // The processor would make a signalling NaN quiet.
    let significand = u128::from(bits) << (DOUBLE.precision - FLOAT.precision);
    (DOUBLE.sign(value.is_sign_negative()) | DOUBLE.pack(DOUBLE.not_finite(), significand)) as u64
}
