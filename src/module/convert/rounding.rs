//! Rounding a written number to a binary format exactly, at any precision up to 113 bits.

use std::cmp::Ordering;

/// `significand` × 2^`exponent`
#[derive(Clone, Copy)]
pub(super) struct Binary {
    pub(super) significand: u128,
    pub(super) exponent: i32,
}

/// A natural number, lowest limb first, with no zero limb on top.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Natural(Vec<u32>);

impl Natural {
    pub(super) fn from_digits(digits: impl Iterator<Item = char>, radix: u32) -> Option<Natural> {
        let mut number = Natural::default();
        for digit in digits {
            number.multiply_add(radix, digit.to_digit(radix)?);
        }
        Some(number)
    }

    fn multiply_add(&mut self, factor: u32, mut carry: u32) {
        for limb in &mut self.0 {
            let product = u64::from(*limb) * u64::from(factor) + u64::from(carry);
            (*limb, carry) = (product as u32, (product >> u32::BITS) as u32);
        }
        self.0.extend((carry != 0).then_some(carry));
    }

    fn multiply_by_power(&mut self, base: u32, power: u32) {
        let step = u32::MAX.ilog(base);
        (0..power / step).for_each(|_| self.multiply_add(base.pow(step), 0));
        self.multiply_add(base.pow(power % step), 0);
    }

    fn bits(&self) -> i32 {
        self.0
            .last()
            .map_or(0, |top| (self.0.len() as u32 * u32::BITS - top.leading_zeros()) as i32)
    }

    fn compare(&self, other: &Natural) -> Ordering {
        let by_limbs = || self.0.iter().rev().cmp(other.0.iter().rev());
        self.0.len().cmp(&other.0.len()).then_with(by_limbs)
    }

    /// One step of long division: takes off `divisor` if it fits, and doubles what is left.
    fn next_bit(&mut self, divisor: &Natural) -> bool {
        let fits = self.compare(divisor).is_ge();
        if fits {
            let mut borrow = false;
            for (n, limb) in self.0.iter_mut().enumerate() {
                let taken = u64::from(divisor.0.get(n).copied().unwrap_or(0)) + u64::from(borrow);
                (*limb, borrow) = (limb.wrapping_sub(taken as u32), u64::from(*limb) < taken);
            }
            self.0.truncate(self.0.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1));
        }
        self.multiply_add(2, 0);
        fits
    }
}

/// Rounds `number` × 5^`fives` × 2^`twos` to the nearest value of `precision` bits whose exponent is
/// at least `least_exponent`. A tie goes to the even one.
pub(super) fn round(
    mut number: Natural,
    [fives, twos]: [i32; 2],
    precision: u32,
    least_exponent: i32,
) -> Binary {
    let zero = Binary { significand: 0, exponent: least_exponent };
    if number.bits() == 0 {
        return zero;
    }
    let mut divisor = Natural(vec![1]);
    let scaled = if fives < 0 { &mut divisor } else { &mut number };
    scaled.multiply_by_power(5, fives.unsigned_abs());

    // Bring the quotient between 1 and 2, so that its first bit is worth 2^top.
    let excess = number.bits() - divisor.bits();
    let shorter = if excess < 0 { &mut number } else { &mut divisor };
    shorter.multiply_by_power(2, excess.unsigned_abs());
    let mut top = twos + excess;
    if number.compare(&divisor).is_lt() {
        number.multiply_add(2, 0);
        top -= 1;
    }

    let exponent = least_exponent.max(top + 1 - precision as i32);
    if top + 1 < exponent {
        return zero;
    }
    let mut significand =
        (exponent..=top).fold(0, |bits, _| bits << 1 | u128::from(number.next_bit(&divisor)));
    if number.next_bit(&divisor) && (number.bits() != 0 || significand % 2 == 1) {
        significand += 1;
    }
    let carry = significand >> precision;
    Binary { significand: significand >> carry, exponent: exponent + carry as i32 }
}
