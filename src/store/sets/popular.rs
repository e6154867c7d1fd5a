//! The sets that a context holds on to for good, because they are asked for again and again.
//!
//! Counting a set that every thread uses would pass its cache line from core to core, and finding it
//! would take the context's lock. A popular set is found with no lock and borrowed with no count.
//! Safe Rust allows that only for what is never freed, so there is room for few, and none leaves.
//! Sets that come later work all the same, through the lock.

use alloc::boxed::Box;
use core::sync::atomic::{AtomicBool, AtomicU16, Ordering::Relaxed};

use once_cell::race::OnceBox;
use spin::Once;

use super::set::{AttrSet, EMPTY_NUMBER, NOT_POPULAR, Probe};
use crate::store::hooks::{BriefMutex, limit, visible, yield_point};

const NUMBER_BITS: u32 = 12;
/// With the empty set. Rust's whole `std` has a quarter of this.
const MOST_SETS: usize = limit(1 << NUMBER_BITS, 4);
/// By [`AttrSet::most_bytes`], which is several times what a usual set holds.
const MOST_BYTES: usize = 2 << 20;
/// So that a few wide sets cannot take all the room.
const MOST_BYTES_OF_ONE: usize = MOST_BYTES / 64;
/// A set that is asked for once after it was made, as an edit's starting point is, may be a one-off.
const REQUESTS: u16 = limit(2, 1) as u16;

const PAGE_SETS: usize = 128;
type Page = [Once<AttrSet>; PAGE_SETS];

/// Never more than half full, so that a search soon meets a vacant entry.
const INDEX_LENGTH: usize = 2 << NUMBER_BITS;
const NUMBER_MASK: u16 = (1 << NUMBER_BITS) - 1;
const VACANT: u16 = 0;

/// Neither the index nor a memo is trusted to have seen the page: each answer may be "not yet".
pub(super) struct Popular {
    /// By hash, with linear probing. An entry is a set's number below four more bits of its hash.
    index: [AtomicU16; INDEX_LENGTH],
    /// By number.
    pages: [OnceBox<Page>; MOST_SETS.div_ceil(PAGE_SETS)],
    /// Spares the lock once there is no more room.
    is_full: AtomicBool,
    used: BriefMutex<Used>,
}

struct Used {
    sets: usize,
    bytes: usize,
}

impl Popular {
    pub(super) fn new() -> Popular {
        let popular = Popular {
            index: [const { AtomicU16::new(VACANT) }; INDEX_LENGTH],
            pages: [const { OnceBox::new() }; MOST_SETS.div_ceil(PAGE_SETS)],
            is_full: AtomicBool::new(false),
            used: BriefMutex::new(Used { sets: 1, bytes: 0 }),
        };
        popular.store(EMPTY_NUMBER, AttrSet::new());
        popular
    }

    #[inline]
    pub(super) fn get(&self, number: u16) -> Option<&AttrSet> {
        let number = usize::from(number);
        self.pages.get(number / PAGE_SETS)?.get()?[number % PAGE_SETS].get()
    }

    fn store(&self, number: u16, set: AttrSet) {
        let (page, offset) = (usize::from(number) / PAGE_SETS, usize::from(number) % PAGE_SETS);
        let page = self.pages[page].get_or_init(|| Box::new([const { Once::new() }; PAGE_SETS]));
        page[offset].call_once(|| set);
    }

    /// Where the search for `hash` starts, and the bits that its entry has above the number.
    #[inline]
    fn locate(hash: u32) -> (usize, u16) {
        let hash = visible(hash.into()) as u32;
        (hash as usize, (hash >> u16::BITS) as u16 & !NUMBER_MASK)
    }

    #[inline]
    pub(super) fn find(&self, probe: Probe<'_>) -> Option<&AttrSet> {
        let (mut at, tag) = Popular::locate(probe.hash);
        loop {
            let entry = self.index[at % INDEX_LENGTH].load(Relaxed);
            if entry == VACANT {
                return None;
            }
            // Under another tag, this is too large to be a number.
            if let Some(set) = self.get(entry ^ tag)
                && probe.matches(set.node())
            {
                return Some(set);
            }
            at = at.wrapping_add(1);
        }
    }

    /// Counts a request for a set of the context, and takes it in if it has had enough.
    #[inline]
    pub(super) fn note_request(&self, set: &AttrSet) {
        if set.number() == NOT_POPULAR
            && !self.is_full.load(Relaxed)
            && set.node().requests.fetch_add(1, Relaxed) == REQUESTS - 1
        {
            self.admit(set);
        }
    }

    #[cold]
    fn admit(&self, set: &AttrSet) {
        let bytes = set.most_bytes();
        if bytes > MOST_BYTES_OF_ONE {
            return;
        }
        let mut used = self.used.lock();
        if used.sets == MOST_SETS || used.bytes + bytes > MOST_BYTES {
            return self.is_full.store(true, Relaxed);
        }
        let number = used.sets as u16;
        *used = Used { sets: used.sets + 1, bytes: used.bytes + bytes };
        self.store(number, set.clone());
        yield_point();
        set.node().number.store(number, Relaxed);

        let (start, tag) = Popular::locate(set.contents_hash());
        let (before, from) = self.index.split_at(start % INDEX_LENGTH);
        if let Some(entry) = from.iter().chain(before).find(|entry| entry.load(Relaxed) == VACANT) {
            entry.store(tag | number, Relaxed);
        }
    }

    /// All but the empty set.
    pub(super) fn iter(&self) -> impl Iterator<Item = &AttrSet> {
        (EMPTY_NUMBER + 1..).map_while(|number| self.get(number))
    }

    pub(super) fn page_bytes(&self) -> usize {
        self.pages.iter().filter_map(OnceBox::get).map(size_of_val).sum()
    }
}

/// A table that forgot everything would only be slow, so no other test would notice.
#[cfg(all(test, not(irattr_shuttle), not(irattr_short_hash)))]
mod tests {
    use super::{MOST_BYTES, MOST_SETS, Popular, Probe};
    use crate::{Attr, AttrBuilder, AttrSet, Context};

    /// Asks twice for each of `count` sets, and returns how many are popular afterwards.
    fn admitted(count: u64, attr: impl Fn(u64) -> Attr) -> usize {
        let (ctx, popular) = (Context::new(), Popular::new());
        let is_found = |set: &AttrSet| popular.find(Probe::of_set(set)).is_some_and(|it| it == set);
        for n in 1..=count {
            let set = ctx.intern(&AttrBuilder::from([attr(n)]));
            popular.note_request(&set);
            assert!(!is_found(&set));
            popular.note_request(&set);
        }
        assert!(popular.iter().all(is_found));
        assert!(popular.iter().map(AttrSet::most_bytes).sum::<usize>() <= MOST_BYTES);
        popular.iter().count()
    }

    #[test]
    fn sets_become_popular_until_their_number_or_their_bytes_run_out() {
        assert_eq!(admitted(5000, |n| Attr::dereferenceable(n).unwrap()), MOST_SETS - 1);
        assert!((400..500).contains(&admitted(600, |n| Attr::string("k", format!("{n:1000}")))));
        assert_eq!(admitted(10, |n| Attr::string("k", format!("{n:10000}"))), 0);
    }
}
