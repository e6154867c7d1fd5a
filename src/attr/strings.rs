//! The string attributes of one set: a sorted index over one buffer.

use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use super::escape::as_plain;

/// Up to this many keys, comparing lengths one by one beats a binary search.
const SCAN_LIMIT: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry {
    start: usize,
    key_end: usize,
    end: usize,
}

impl Entry {
    #[inline]
    fn key(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start..self.key_end]
    }

    #[inline]
    fn value(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.key_end..self.end]
    }
}

/// Equal contents have equal entries and bytes, so they are compared and hashed in bulk.
#[derive(Clone, Default, Eq)]
pub(super) struct Strings {
    /// Sorted by key, without repeats.
    entries: Vec<Entry>,
    /// Each key and its value, in that order and without gaps.
    bytes: Vec<u8>,
    /// Has each key, and perhaps some since removed.
    filter: KeyFilter,
}

/// Rules out nearly all absent keys without a search.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct KeyFilter([u64; 2]);

impl KeyFilter {
    const EMPTY: KeyFilter = KeyFilter([0; 2]);

    /// Many keys are equally long, but few of those also have the same bytes at the end and middle.
    #[inline]
    fn bits(key: &[u8]) -> Option<[u64; 2]> {
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        let (last, middle) = (*key.last()?, key[key.len() / 2]);
        let sample = u32::from_le_bytes([last, middle, key.len() as u8, 0]);
        // The top twelve bits are mixed best, and a shift counts only six.
        let hash = sample.wrapping_mul(GOLDEN_RATIO);
        Some([hash >> 26, hash >> 20].map(|shift| 1_u64.wrapping_shl(shift)))
    }

    #[inline]
    fn add(&mut self, key: &[u8]) {
        if let Some([first, second]) = KeyFilter::bits(key) {
            self.0 = [self.0[0] | first, self.0[1] | second];
        }
    }

    #[inline]
    fn may_have(&self, key: &[u8]) -> bool {
        KeyFilter::bits(key)
            .is_none_or(|[first, second]| self.0[0] & first != 0 && self.0[1] & second != 0)
    }
}

impl Strings {
    pub(super) const fn new() -> Strings {
        Strings { entries: Vec::new(), bytes: Vec::new(), filter: KeyFilter::EMPTY }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (&[u8], &[u8])> + Clone {
        self.entries.iter().map(|entry| (entry.key(&self.bytes), entry.value(&self.bytes)))
    }

    pub(super) fn pair_at(&self, index: usize) -> (&[u8], &[u8]) {
        (self.entries[index].key(&self.bytes), self.entries[index].value(&self.bytes))
    }

    /// The pairs as text, if there are any and one pass over the buffer shows that none needs an escape.
    #[inline]
    pub(super) fn iter_plain(&self) -> Option<impl Iterator<Item = (&str, &str)>> {
        self.entries.first()?;
        let text = as_plain(&self.bytes)?;
        Some(self.entries.iter().map(|at| (&text[at.start..at.key_end], &text[at.key_end..at.end])))
    }

    #[inline(always)]
    pub(super) fn get(&self, key: &[u8]) -> Option<&[u8]> {
        if self.filter.may_have(key) { self.look_up(key) } else { None }
    }

    #[inline(never)]
    fn look_up(&self, key: &[u8]) -> Option<&[u8]> {
        let entry = if self.len() <= SCAN_LIMIT {
            let same_length = |entry: &&Entry| entry.key_end - entry.start == key.len();
            self.entries.iter().filter(same_length).find(|entry| entry.key(&self.bytes) == key)?
        } else {
            &self.entries[self.search(key).ok()?]
        };
        Some(entry.value(&self.bytes))
    }

    fn search(&self, key: &[u8]) -> Result<usize, usize> {
        self.entries.binary_search_by(|entry| entry.key(&self.bytes).cmp(key))
    }

    /// Appends the pair that `parts` spell, whose key must sort after all that are present.
    #[inline]
    fn push_parts<const N: usize>(&mut self, parts: [&[u8]; N], key: &[u8]) {
        let start = self.bytes.len();
        self.filter.add(key);
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        self.entries.push(Entry { start, key_end: start + key.len(), end: self.bytes.len() });
    }

    #[inline]
    fn push(&mut self, key: &[u8], value: &[u8]) {
        self.push_parts([key, value], key);
    }

    #[inline]
    fn sorts_last(&self, key: &[u8]) -> bool {
        self.entries.last().is_none_or(|last| precedes(last.key(&self.bytes), key))
    }

    /// Adds the pair if its key sorts last, as keys mostly do.
    #[inline]
    fn try_push(&mut self, key: &[u8], value: &[u8]) -> bool {
        self.sorts_last(key).then(|| self.push(key, value)).is_some()
    }

    /// The same with one copy, for a `key` that is followed by its value in `joined`.
    #[inline]
    pub(super) fn try_push_joined(&mut self, joined: &[u8], key: &[u8]) -> bool {
        self.sorts_last(key).then(|| self.push_parts([joined], key)).is_some()
    }

    #[inline]
    pub(super) fn insert(&mut self, key: &[u8], value: &[u8]) {
        if !self.try_push(key, value) {
            self.insert_inside(key, value);
        }
    }

    fn insert_inside(&mut self, key: &[u8], value: &[u8]) {
        let found = self.search(key);
        let (Ok(at) | Err(at)) = found;
        let start = self.entries[at].start;
        self.filter.add(key);
        if found.is_err() {
            self.entries.insert(at, Entry { start, key_end: start, end: start });
        }
        let new = Entry { start, key_end: start + key.len(), end: start + key.len() + value.len() };
        let old = core::mem::replace(&mut self.entries[at], new);
        self.move_tail(at + 1, old.end, new.end);
        self.bytes[start..new.key_end].copy_from_slice(key);
        self.bytes[new.key_end..new.end].copy_from_slice(value);
    }

    /// Moves the entries from `first` on, whose bytes start at `from`, to start at `to`.
    fn move_tail(&mut self, first: usize, from: usize, to: usize) {
        let tail = from..self.bytes.len();
        self.bytes.resize(tail.end.max(to + tail.len()), 0);
        self.bytes.copy_within(tail.clone(), to);
        self.bytes.truncate(to + tail.len());
        for Entry { start, key_end, end } in &mut self.entries[first..] {
            [*start, *key_end, *end] = [*start, *key_end, *end].map(|offset| offset - from + to);
        }
    }

    /// A copy with one pair more, in allocations that need not grow.
    pub(super) fn with(&self, key: &[u8], value: &[u8]) -> Strings {
        let mut copy = Strings {
            entries: Vec::with_capacity(self.len() + 1),
            bytes: Vec::with_capacity(self.bytes.len() + key.len() + value.len()),
            filter: self.filter,
        };
        copy.entries.extend_from_slice(&self.entries);
        copy.bytes.extend_from_slice(&self.bytes);
        copy.insert(key, value);
        copy
    }

    /// Whether this is what [`with`](Self::with) would make of `old`.
    pub(super) fn is_with(&self, old: &Strings, key: &[u8], value: &[u8]) -> bool {
        let found = old.search(key);
        let (Ok(at) | Err(at)) = found;
        let after = at + usize::from(found.is_ok());
        self.len() == at + 1 + (old.len() - after)
            && self.pair_at(at) == (key, value)
            && (0..at).all(|n| self.pair_at(n) == old.pair_at(n))
            && (after..old.len())
                .zip(at + 1..)
                .all(|(n, ours)| self.pair_at(ours) == old.pair_at(n))
    }

    /// Inserts many with at most one sort. Of equal keys the last wins.
    pub(super) fn insert_all<'a>(&mut self, pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) {
        /// Moving the tail this often costs no more than building the set again.
        const FEW: usize = 4;
        let mut all: Vec<_> = pairs.skip_while(|(key, value)| self.try_push(key, value)).collect();
        if all.len() <= FEW {
            return all.into_iter().for_each(|(key, value)| self.insert(key, value));
        }
        let old = core::mem::take(self);
        all.splice(..0, old.iter());
        all.sort_by_key(|(key, _)| *key);
        for run in all.chunk_by(|a, b| a.0 == b.0) {
            let (key, value) = run[run.len() - 1];
            self.push(key, value);
        }
    }

    pub(super) fn remove(&mut self, key: &[u8]) {
        if let Ok(at) = self.search(key) {
            let removed = self.entries.remove(at);
            self.move_tail(at, removed.end, removed.start);
        }
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(&[u8], &[u8]) -> bool) {
        let mut kept = Strings::new();
        self.iter().filter(|(key, value)| keep(key, value)).for_each(|(k, v)| kept.push(k, v));
        *self = kept;
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.bytes.clear();
        self.filter = KeyFilter::EMPTY;
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(self.entries.as_slice()) + self.bytes.len()
    }
}

/// `a < b`. The first eight bytes mostly decide, without a call.
#[inline]
fn precedes(a: &[u8], b: &[u8]) -> bool {
    let head = |key: &[u8]| key.first_chunk().copied().map(u64::from_be_bytes);
    head(a).zip(head(b)).is_some_and(|(a, b)| a < b) || a < b
}

impl PartialEq for Strings {
    #[inline]
    fn eq(&self, other: &Strings) -> bool {
        // Most sets with a type or a range have no string, and comparing bytes is a call.
        self.entries == other.entries && (self.entries.is_empty() || self.bytes == other.bytes)
    }
}

impl Hash for Strings {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        if !self.entries.is_empty() {
            self.bytes.hash(state);
        }
        for entry in &self.entries {
            state.write_u64((entry.key_end as u64) << 32 ^ entry.end as u64);
        }
    }
}
