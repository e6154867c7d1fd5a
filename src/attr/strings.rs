//! The string attributes of one set: a sorted index over one buffer.

use std::hash::{Hash, Hasher};

/// Up to this many keys, comparing lengths one by one beats a binary search.
const SCAN_LIMIT: usize = 16;

#[derive(Clone, Copy)]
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

    /// The key's length with the key and value, which identifies both in one comparison.
    #[inline]
    fn joined(self, bytes: &[u8]) -> (usize, &[u8]) {
        (self.key_end - self.start, &bytes[self.start..self.end])
    }
}

#[derive(Default)]
pub(super) struct Strings {
    /// Sorted by key, without repeats.
    entries: Vec<Entry>,
    bytes: Vec<u8>,
    /// How many of `bytes` belong to entries since replaced or removed.
    garbage: usize,
}

impl Strings {
    pub(super) const fn new() -> Strings {
        Strings { entries: Vec::new(), bytes: Vec::new(), garbage: 0 }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (&[u8], &[u8])> + Clone {
        self.entries.iter().map(|entry| (entry.key(&self.bytes), entry.value(&self.bytes)))
    }

    #[inline]
    pub(super) fn get(&self, key: &[u8]) -> Option<&[u8]> {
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

    #[inline]
    fn store(&mut self, key: &[u8], value: &[u8]) -> Entry {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(key);
        self.bytes.extend_from_slice(value);
        Entry { start, key_end: start + key.len(), end: self.bytes.len() }
    }

    pub(super) fn insert(&mut self, key: &[u8], value: &[u8]) {
        let entry = self.store(key, value);
        // Keys mostly arrive in order.
        if self.entries.last().is_none_or(|last| last.key(&self.bytes) < key) {
            return self.entries.push(entry);
        }
        match self.search(key) {
            Ok(at) => {
                let replaced = std::mem::replace(&mut self.entries[at], entry);
                self.discard(replaced.end - replaced.start);
            }
            Err(at) => self.entries.insert(at, entry),
        }
    }

    /// Inserts many with one sort. Of equal keys the last wins.
    pub(super) fn insert_all<'a>(&mut self, pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) {
        for (key, value) in pairs {
            let entry = self.store(key, value);
            self.entries.push(entry);
        }
        let bytes = &self.bytes;
        self.entries.sort_by_key(|entry| entry.key(bytes));
        let mut freed = 0;
        self.entries.dedup_by(|later, kept| {
            let repeated = later.key(bytes) == kept.key(bytes);
            if repeated {
                freed += kept.end - kept.start;
                *kept = *later;
            }
            repeated
        });
        self.discard(freed);
    }

    pub(super) fn remove(&mut self, key: &[u8]) {
        if let Ok(at) = self.search(key) {
            let removed = self.entries.remove(at);
            self.discard(removed.end - removed.start);
        }
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(&[u8], &[u8]) -> bool) {
        let mut freed = 0;
        self.entries.retain(|entry| {
            let kept = keep(entry.key(&self.bytes), entry.value(&self.bytes));
            freed += if kept { 0 } else { entry.end - entry.start };
            kept
        });
        self.discard(freed);
    }

    fn discard(&mut self, bytes: usize) {
        self.garbage += bytes;
        if self.garbage > self.bytes.len() / 2 {
            *self = self.clone();
        }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.bytes.clear();
        self.garbage = 0;
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(self.entries.as_slice()) + self.bytes.len()
    }
}

/// The copy holds no garbage and no spare room.
impl Clone for Strings {
    fn clone(&self) -> Strings {
        if self.garbage == 0 {
            return Strings {
                entries: self.entries.clone(),
                bytes: self.bytes.clone(),
                garbage: 0,
            };
        }
        let bytes = Vec::with_capacity(self.bytes.len() - self.garbage);
        let mut copy = Strings { bytes, ..Strings::new() };
        copy.entries = self.iter().map(|(key, value)| copy.store(key, value)).collect();
        copy
    }
}

impl PartialEq for Strings {
    #[inline]
    fn eq(&self, other: &Strings) -> bool {
        let mut pairs = self.entries.iter().zip(&other.entries);
        self.len() == other.len()
            && pairs.all(|(a, b)| a.joined(&self.bytes) == b.joined(&other.bytes))
    }
}

impl Eq for Strings {}

impl Hash for Strings {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.entries.iter().for_each(|entry| entry.joined(&self.bytes).hash(state));
    }
}
