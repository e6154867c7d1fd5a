//! Reads the tables that `scripts/known-functions.sh` writes, in place.
//!
//! A table starts with its first and last release (a byte each), its number of sets (two bytes) and
//! the position of its root record (four). A record is a row of fields:
//!
//! - a *number*, seven bits to a byte, low bits first;
//! - *bytes*, behind their length;
//! - a *link*: how far back another record starts, or 0 for none.
//!
//! Equal records are stored once. That is what keeps 16,000 names of five releases small.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use crate::reason::builtin::{Boxes, Removal};
use crate::{AttrBuilder, Error, ErrorKind, Place, Release};

pub(super) struct Table {
    pub(super) bytes: &'static [u8],
    /// Each set is parsed when it is first asked for.
    pub(super) sets: &'static [OnceBox<AttrBuilder>],
}

/// Defines the static [`Table`] `$name` from a file in `tables`.
macro_rules! table {
    ($name:ident, $file:literal) => {
        static $name: Table = {
            use once_cell::race::OnceBox;

            const BYTES: &[u8] = include_bytes!(concat!("tables/", $file));
            const COUNT: usize = u16::from_le_bytes([BYTES[2], BYTES[3]]) as usize;
            static SETS: [OnceBox<crate::AttrBuilder>; COUNT] = [const { OnceBox::new() }; COUNT];
            Table { bytes: BYTES, sets: &SETS }
        };
    };
}
pub(super) use table;

impl Table {
    /// Fails if the table says nothing of `release`. `subject` is what it holds.
    pub(super) fn check_covers(&self, release: Release, subject: &str) -> Result<(), Error> {
        let (first, last) = (self.bytes[0].into(), self.bytes[1].into());
        if (first..=last).contains(&release.major()) {
            return Ok(());
        }
        let message =
            format!("the {subject} of {release} are not known: expected {first} to {last}");
        Err(Error::of(ErrorKind::Unsupported, message))
    }

    pub(super) fn root(&'static self) -> Record {
        let start = u32::from_le_bytes([4, 5, 6, 7].map(|at| self.bytes[at]));
        Record { table: self, at: start as usize }
    }
}

/// A bit for each name of a tree. Most names that a host asks about are not in the tree, and this
/// tells so without a walk.
#[derive(Clone, Copy)]
pub(super) struct Filter(pub(super) &'static [u8]);

impl Filter {
    #[inline]
    pub(super) fn may_have(self, name: &[u8]) -> bool {
        const BIT_COUNT_LOG2: u32 = 13;
        /// 2^32 over the golden ratio, which carries every bit of a factor into the highest ones.
        const MULTIPLIER: u32 = 0x9E37_79B1;
        let (Some(&first), Some(&last)) = (name.first(), name.last()) else { return false };
        let sample = u32::from_le_bytes([name.len() as u8, first, name[name.len() / 2], last]);
        has_bit(self.0, sample.wrapping_mul(MULTIPLIER) >> (u32::BITS - BIT_COUNT_LOG2))
    }
}

/// Past the end, all bits are 0.
#[inline]
pub(super) fn has_bit(bits: &[u8], number: u32) -> bool {
    bits.get(number as usize / 8).is_some_and(|byte| byte >> (number % 8) & 1 != 0)
}

/// The fields of a record that are still to be read.
#[derive(Clone, Copy)]
pub(super) struct Record {
    table: &'static Table,
    at: usize,
}

impl Record {
    pub(super) fn number(&mut self) -> u32 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.table.bytes[self.at];
            self.at += 1;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    pub(super) fn bytes(&mut self) -> &'static [u8] {
        let length = self.number() as usize;
        self.at += length;
        &self.table.bytes[self.at - length..self.at]
    }

    pub(super) fn optional_link(&mut self) -> Option<Record> {
        let (from, distance) = (self.at, self.number() as usize);
        (distance != 0).then(|| Record { at: from - distance, ..*self })
    }

    pub(super) fn link(&mut self) -> Record {
        self.optional_link().expect("the tables have a link here")
    }

    /// `[count, item...]`, where `read` reads the fields of one item.
    pub(super) fn items<T>(
        mut self,
        mut read: impl FnMut(&mut Record) -> T + Clone,
    ) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..self.number()).map(move |_| read(&mut self))
    }

    /// `[count, word...]`, where each word is a link to `[bytes]`.
    pub(super) fn words(self) -> impl ExactSizeIterator<Item = &'static [u8]> + Clone {
        self.items(|item| item.link().bytes())
    }

    /// A history, `[count, (since, value)...]`, holds only what changed, latest first. Returns the
    /// value for a release or a version.
    pub(super) fn as_of(self, moment: u32) -> Option<Record> {
        let mut changes = self.items(|change| (change.number(), change.optional_link()));
        changes.find(|&(since, _)| since <= moment)?.1
    }

    /// A radix tree of names: `[label, value, first byte of each child, child...]`. Returns the
    /// value of each name that `text` starts with, shortest first, and what follows it in `text`.
    pub(super) fn prefixes(self, text: &[u8]) -> impl Iterator<Item = (Record, &[u8])> {
        let mut next = Some((self, text));
        core::iter::from_fn(move || {
            loop {
                let (mut node, text) = next.take()?;
                let label = node.bytes();
                // Labels are a few bytes, for which a call of `memcmp` would take longer.
                let (start, rest) = text.split_at_checked(label.len())?;
                if !start.iter().eq(label) {
                    return None;
                }
                let value = node.optional_link();
                next = node.child(rest);
                if let Some(value) = value {
                    return Some((value, rest));
                }
            }
        })
    }

    fn child(mut self, text: &[u8]) -> Option<(Record, &[u8])> {
        let (first, rest) = text.split_first()?;
        let elder_siblings = self.bytes().iter().position(|byte| byte == first)?;
        (0..elder_siblings).for_each(|_| _ = self.number());
        Some((self.link(), rest))
    }

    /// A list: `[count, (place, set)...]`. The places are the function, the result, and then the
    /// parameters.
    pub(super) fn sets(self) -> impl Iterator<Item = (Place, &'static AttrBuilder)> + Clone {
        self.items(|item| {
            let place = Place::from_llvm_index(item.number().wrapping_sub(1));
            (place, item.link().set())
        })
    }

    /// A number, which for a function with `params` parameters may be followed by its boxes.
    pub(super) fn removal(&mut self, params: usize) -> Removal {
        match self.number() {
            0 => Removal::ByAttributes,
            1 => Removal::Never,
            2 => Removal::Always,
            3 => Removal::IfTrue,
            4 => Removal::IfTrueWithoutBundles,
            5 => Removal::IfSlotIsUnused,
            6 => Removal::UnlessStrict,
            7 => Removal::IfNull,
            8 => Removal::IfWithin(Boxes { params, bytes: self.bytes() }),
            _ => unreachable!("the tables hold only rules that we know"),
        }
    }

    /// `[number, count, word...]`, where each word is an attribute as its release spells it.
    fn set(mut self) -> &'static AttrBuilder {
        self.table.sets[self.number() as usize].get_or_init(|| {
            let text = Vec::from_iter(self.words()).join(&b' ');
            let attrs = str::from_utf8(&text).ok().and_then(|text| text.parse().ok());
            Box::new(attrs.expect("the tables hold only attributes that we know"))
        })
    }
}
