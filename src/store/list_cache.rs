//! A context's cache of lists, which keeps repeated requests off the global lock.
//!
//! Without contention the global table is just as fast, so a context has no cache until one of
//! its threads has had to wait for the lock.

use std::sync::{Arc, Weak};

use once_cell::sync::OnceCell;

use super::hooks::{Mutex, yield_point};
use super::node::Node;

const WAYS: usize = 7;

/// The number of buckets at each size: 4 KB, 128 KB and 2 MB. All powers of two.
const TIER_BUCKETS: [usize; 3] = [64, 2048, 32768];

/// A lock, seven tags and seven pointers fill one cache line.
#[repr(align(64))]
#[derive(Default)]
struct Bucket(Mutex<Ways>);

/// A list's tag is a byte of its key. No two occupied ways share a tag.
#[derive(Default)]
struct Ways {
    tags: [u8; WAYS],
    nodes: [Weak<Node>; WAYS],
}

const VACANT: u8 = 0;

fn tag(key: u64) -> u8 {
    ((key >> 32) as u8).max(VACANT + 1)
}

impl Ways {
    #[inline]
    fn find(&self, tag: u8) -> Option<usize> {
        self.tags.iter().position(|&held| held == tag)
    }
}

#[inline]
fn bucket(tier: &[Bucket], key: u64) -> &Mutex<Ways> {
    &tier[key as usize & (tier.len() - 1)].0
}

/// Another thread may be using a tier at any time, so an outgrown one stays until the context goes.
#[derive(Default)]
pub(super) struct ListCache {
    /// Each is allocated only after those before it.
    tiers: [OnceCell<Box<[Bucket]>>; TIER_BUCKETS.len()],
}

impl ListCache {
    #[inline]
    fn allocated(&self) -> impl Iterator<Item = &[Bucket]> {
        self.tiers.iter().map_while(|tier| tier.get().map(|buckets| &**buckets))
    }

    #[inline]
    fn current(&self, key: u64) -> Option<&Mutex<Ways>> {
        Some(bucket(self.allocated().last()?, key))
    }

    #[cold]
    pub(super) fn make_room_for(&self, lists: usize) {
        for (tier, buckets) in self.tiers.iter().zip(TIER_BUCKETS) {
            tier.get_or_init(|| (0..buckets).map(|_| Bucket::default()).collect());
            if lists <= buckets * WAYS / 2 {
                break;
            }
        }
    }

    /// A live list that may have `key`. The caller compares contents.
    #[inline]
    pub(super) fn guess(&self, key: u64) -> Option<Arc<Node>> {
        let ways = self.current(key)?.lock();
        yield_point();
        ways.nodes[ways.find(tag(key))?].upgrade()
    }

    #[inline]
    pub(super) fn remember(&self, key: u64, node: &Arc<Node>) {
        if let Some(bucket) = self.current(key) {
            let mut ways = bucket.lock();
            let victim = (key >> 40) as usize % WAYS;
            let way = ways.find(tag(key)).or(ways.find(VACANT)).unwrap_or(victim);
            ways.tags[way] = tag(key);
            ways.nodes[way] = Arc::downgrade(node);
        }
    }

    /// A `Weak` left behind would keep the dead list's allocation.
    #[inline]
    pub(super) fn forget(&self, key: u64, node: &Node) {
        for tier in self.allocated() {
            let mut ways = bucket(tier, key).lock();
            if let Some(way) = ways.find(tag(key))
                && std::ptr::eq(ways.nodes[way].as_ptr(), node)
            {
                ways.tags[way] = VACANT;
                ways.nodes[way] = Weak::new();
            }
        }
    }
}
