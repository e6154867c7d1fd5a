//! A context's cache of lists, which keeps repeated requests off the global lock.
//!
//! A context has none until one of its threads has had to wait for that lock, or its lists have
//! each been asked for many times.

use alloc::boxed::Box;
use alloc::sync::{Arc, Weak};
use core::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use spin::Once;

use crate::store::hooks::{BriefMutex, yield_point};
use crate::store::table::count_roughly;

const WAYS: usize = 6;

/// The number of buckets at each size, from 4 KB to 2 MB. All powers of two.
const TIER_BUCKETS: [usize; 5] = [64, 512, 2048, 8192, 32768];
/// At this many lists to a bucket, about one in twenty finds no room.
const LISTS_PER_BUCKET: usize = 4;

/// One cache line.
#[repr(align(64))]
struct Bucket<Node> {
    /// A byte of each way's key; no two occupied ways share one. Written under the lock, but read
    /// without it, so that a miss takes no lock.
    tags: AtomicU64,
    nodes: BriefMutex<[Weak<Node>; WAYS]>,
}

const VACANT: u8 = 0;

#[inline]
fn tag(key: u64) -> u8 {
    ((key >> 32) as u8).max(VACANT + 1)
}

impl<Node> Bucket<Node> {
    fn new() -> Self {
        Bucket { tags: AtomicU64::new(0), nodes: BriefMutex::default() }
    }

    #[inline]
    fn of(tier: &[Self], key: u64) -> &Self {
        &tier[key as usize & (tier.len() - 1)]
    }

    /// The first way with `tag`. A loop would mispredict its exit.
    #[inline]
    fn find(&self, tag: u8) -> Option<usize> {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let differences = self.tags.load(Relaxed) ^ u64::from_le_bytes([tag; 8]);
        let zero_bytes = differences.wrapping_sub(ONES) & !differences & ONES << 7;
        Some(zero_bytes.trailing_zeros() as usize / 8).filter(|&way| way < WAYS)
    }

    /// The caller holds the lock.
    fn set_tag(&self, way: usize, tag: u8) {
        let mut tags = self.tags.load(Relaxed).to_le_bytes();
        tags[way] = tag;
        self.tags.store(u64::from_le_bytes(tags), Relaxed);
    }
}

/// Another thread may be using a tier at any time, so an outgrown one stays until the context goes.
pub(in crate::store) struct ListCache<Node> {
    /// One more than the index of the tier in use. Those before it may have been skipped.
    depth: AtomicUsize,
    /// How often the global table has been asked for a list that it had, until there is a tier.
    hits: AtomicUsize,
    tiers: [Once<Box<[Bucket<Node>]>>; TIER_BUCKETS.len()],
}

impl<Node> ListCache<Node> {
    pub(super) fn new() -> Self {
        ListCache {
            depth: AtomicUsize::new(0),
            hits: AtomicUsize::new(0),
            tiers: Default::default(),
        }
    }

    pub(in crate::store) fn heap_bytes(&self) -> usize {
        self.tiers.iter().filter_map(Once::get).map(|tier| size_of_val(&**tier)).sum()
    }

    #[inline]
    fn current(&self) -> Option<&[Bucket<Node>]> {
        Some(self.tiers.get(self.depth.load(Relaxed).wrapping_sub(1))?.get()?)
    }

    /// Counts a hit in the global table, and returns whether a context of so many `lists` has had
    /// enough of them to repay a cache.
    #[inline]
    pub(super) fn is_in_demand(&self, lists: usize) -> bool {
        const HITS_PER_LIST: usize = 16;
        const FEWEST_LISTS: usize = 256;
        self.depth.load(Relaxed) > 0
            || count_roughly(&self.hits) / HITS_PER_LIST > lists.max(FEWEST_LISTS)
    }

    pub(super) fn make_room_for(&self, lists: usize) {
        let too_small = TIER_BUCKETS.partition_point(|buckets| buckets * LISTS_PER_BUCKET < lists);
        let wanted = too_small.min(TIER_BUCKETS.len() - 1);
        if wanted >= self.depth.load(Relaxed) {
            let buckets = (0..TIER_BUCKETS[wanted]).map(|_| Bucket::new());
            self.tiers[wanted].call_once(|| buckets.collect());
            self.depth.fetch_max(wanted + 1, Relaxed);
        }
    }

    /// A live list that may have `key`. The caller compares contents.
    #[inline(always)]
    pub(super) fn guess(&self, key: u64) -> Option<Arc<Node>> {
        let bucket = Bucket::of(self.current()?, key);
        let way = bucket.find(tag(key))?;
        let nodes = bucket.nodes.lock();
        yield_point();
        nodes[way].upgrade()
    }

    pub(super) fn remember(&self, key: u64, node: &Arc<Node>) {
        if let Some(bucket) = self.current().map(|tier| Bucket::of(tier, key)) {
            let mut nodes = bucket.nodes.lock();
            let victim = (key >> 40) as usize % WAYS;
            let way = bucket.find(tag(key)).or(bucket.find(VACANT)).unwrap_or(victim);
            bucket.set_tag(way, tag(key));
            nodes[way] = Arc::downgrade(node);
        }
    }

    /// A `Weak` left behind would keep the dead list's allocation. Whoever remembered the list
    /// held a handle, so its writes are visible after the last drop.
    #[inline]
    pub(super) fn forget(&self, key: u64, node: *const Node) {
        for tier in self.tiers[..self.depth.load(Relaxed)].iter().filter_map(Once::get) {
            let bucket = Bucket::of(tier, key);
            let Some(way) = bucket.find(tag(key)) else { continue };
            let mut nodes = bucket.nodes.lock();
            if core::ptr::eq(nodes[way].as_ptr(), node) {
                bucket.set_tag(way, VACANT);
                nodes[way] = Weak::new();
            }
        }
    }
}

/// A cache that forgot everything would only be slow, so no other test would notice.
#[cfg(all(test, not(irattr_shuttle)))]
mod tests {
    use std::sync::Arc;

    use super::{ListCache, WAYS};
    use crate::store::hash::spread;

    #[test]
    fn at_each_size_most_lists_are_found_until_they_are_forgotten() {
        let cache = ListCache::new();
        for count in [256, 2048, 8192] {
            cache.make_room_for(count);
            let nodes = Vec::from_iter((0..count as u64).map(|n| Arc::new(spread(n))));
            let is_found = |node: &&Arc<u64>| cache.guess(***node).as_ref() == Some(node);
            nodes.iter().for_each(|node| cache.remember(**node, node));
            assert!(nodes.iter().filter(is_found).count() > count * 85 / 100);

            nodes.iter().for_each(|node| cache.forget(**node, Arc::as_ptr(node)));
            assert!(nodes.iter().all(|node| Arc::weak_count(node) == 0));
        }
        assert_eq!(cache.heap_bytes(), (4 + 32 + 128) << 10);
    }

    #[test]
    fn a_bucket_fills_every_way_before_it_evicts() {
        let cache = ListCache::new();
        cache.make_room_for(1);
        let nodes = Vec::from_iter((1..=WAYS as u64).map(|tag| Arc::new(tag << 32)));
        nodes.iter().for_each(|node| cache.remember(**node, node));
        assert!(nodes.iter().all(|node| cache.guess(**node).as_ref() == Some(node)));
        assert_eq!(cache.guess(0x77 << 32), None);
    }
}
