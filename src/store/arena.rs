//! Append-only storage for a context's sets, read without a lock.

use once_cell::sync::OnceCell;

use super::set::{AttrSet, SetId};

/// The first chunk holds 2^4 sets, and each after it twice as many as the one before.
const FIRST_CHUNK_LOG2: u32 = 4;
const CHUNKS: usize = (u32::BITS - FIRST_CHUNK_LOG2 + 1) as usize;

#[derive(Default)]
pub(super) struct Arena {
    chunks: [OnceCell<Box<[OnceCell<AttrSet>]>>; CHUNKS],
}

/// The chunk of `id`, and its offset there.
#[inline]
fn locate(id: SetId) -> (usize, usize) {
    let biased = u64::from(id.0) + (1 << FIRST_CHUNK_LOG2);
    let log2 = biased.ilog2();
    ((log2 - FIRST_CHUNK_LOG2) as usize, (biased ^ 1 << log2) as usize)
}

impl Arena {
    #[inline]
    pub(super) fn get(&self, id: SetId) -> Option<&AttrSet> {
        let (chunk, offset) = locate(id);
        self.chunks[chunk].get()?.get(offset)?.get()
    }

    /// Stores `set` under its id, which must be unused.
    pub(super) fn push(&self, set: AttrSet) -> &AttrSet {
        let (chunk, offset) = locate(set.id);
        let length = 1usize << (chunk as u32 + FIRST_CHUNK_LOG2);
        let cells =
            self.chunks[chunk].get_or_init(|| (0..length).map(|_| OnceCell::new()).collect());
        cells[offset].get_or_init(|| set)
    }
}
