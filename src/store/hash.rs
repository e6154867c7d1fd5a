//! Hashes, under one random seed for each process.
//!
//! A set's hash is its scalars' plus its extra's, so that changing a flag does not hash the strings
//! again. A list's has a term for each place. Nothing hashes to 0 but by chance, or by being empty.

use alloc::boxed::Box;
use core::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;
use once_cell::race::OnceBox;

use crate::attr::{Extra, Scalars};

/// The flag word and the integers, padded to whole pairs.
const SCALAR_WORDS: usize = (2 + Scalars::INT_WORDS).next_multiple_of(2);

struct Seed {
    secrets: [u64; SCALAR_WORDS],
    /// What the empty scalars would hash to if it were not subtracted.
    empty: u64,
    bytes: DefaultHashBuilder,
}

#[inline]
fn seed() -> &'static Seed {
    static SEED: OnceBox<Seed> = OnceBox::new();
    SEED.get_or_init(new_seed)
}

#[cold]
fn new_seed() -> Box<Seed> {
    // Without the system's random numbers, all that varies is where things are in memory.
    #[cfg(not(feature = "std"))]
    let random = DefaultHashBuilder::default();
    #[cfg(feature = "std")]
    let random = std::hash::RandomState::new();
    let secrets = core::array::from_fn(|n| random.hash_one(n));
    let empty = mix(&Scalars::EMPTY, &secrets);
    Box::new(Seed { secrets, empty, bytes: DefaultHashBuilder::default() })
}

/// Both halves of the 128-bit product, so that every input bit reaches every output bit.
#[inline]
pub(super) const fn fold(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn mix(scalars: &Scalars, secrets: &[u64; SCALAR_WORDS]) -> u64 {
    let bits = scalars.word.bits();
    let word = |n: usize| match n {
        0 => bits as u64,
        1 => (bits >> 64) as u64,
        _ => scalars.ints.get(n - 2).copied().unwrap_or(0),
    };
    // The products do not wait for each other.
    let pairs = (0..SCALAR_WORDS / 2).map(|pair| (2 * pair, 2 * pair + 1));
    let products = pairs.map(|(a, b)| fold(word(a) ^ secrets[a], word(b) ^ secrets[b]));
    spread(products.fold(0, u64::wrapping_add))
}

/// Makes numbers that are close together look unrelated.
#[inline]
pub(super) const fn spread(number: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    fold(number, GOLDEN_RATIO)
}

#[inline]
pub(super) fn of_scalars(scalars: &Scalars) -> u32 {
    let seed = seed();
    mix(scalars, &seed.secrets).wrapping_sub(seed.empty) as u32
}

fn of_extra(extra: &Extra) -> u32 {
    spread(seed().bytes.hash_one(extra)) as u32
}

#[inline]
pub(super) fn of_set(scalars: &Scalars, extra: Option<&Extra>) -> u32 {
    extra.map_or(0, of_extra).wrapping_add(of_scalars(scalars))
}

#[inline]
pub(super) fn of_string(key: &[u8], value: &[u8]) -> u32 {
    spread(seed().bytes.hash_one((key, value))) as u32
}

/// What a set adds to the hash of a list when it stands at `position`; 0 for the empty set.
#[inline]
pub(super) fn term(position: u64, set_hash: u32) -> u64 {
    const ODD: u64 = 0xD6E8_FEB8_6659_FD93;
    fold(set_hash.into(), (2 * position + 1).wrapping_mul(ODD))
}
