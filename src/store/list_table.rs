//! The global table, which makes each list unique in its context.
//!
//! It holds `Weak`s, so that it keeps no list alive. A list is dead from the moment its count
//! reaches zero, but its entry stays until its `Drop` gets the lock; meanwhile an equal list may be
//! stored beside it. No `Arc<Node>` may be dropped under the lock: it could be the last, and its
//! `Drop` would wait for the lock for ever.

use std::sync::{Arc, Weak};

use hashbrown::HashTable;

use super::context::Context;
use super::hooks::{HoldTimer, Mutex, MutexGuard, pretend_busy, yield_point};
use super::node::Node;
use super::slots::Draft;

/// The table does not shrink below this many entries, so that a few lists coming and going never
/// resize it.
const SMALLEST_CAPACITY: usize = 256;

struct Entry {
    key: u64,
    node: Weak<Node>,
}

type Table = HashTable<Entry>;

#[cfg(not(irattr_shuttle))]
static TABLE: Mutex<Table> = Mutex::new(HashTable::new());

#[cfg(irattr_shuttle)]
shuttle::lazy_static! {
    static ref TABLE: Mutex<Table> = Mutex::default();
}

struct Locked {
    _timer: HoldTimer,
    table: MutexGuard<'static, Table>,
    had_to_wait: bool,
}

#[inline]
fn lock() -> Locked {
    let at_once = TABLE.try_lock();
    let had_to_wait = at_once.is_none();
    let table = at_once.unwrap_or_else(|| TABLE.lock());
    Locked { _timer: HoldTimer::start(), table, had_to_wait }
}

/// Returns the one live list of `context` that equals `draft`, or `None` for the empty list.
pub(super) fn intern(context: &Context, draft: &Draft<'_>) -> Option<Arc<Node>> {
    if draft.is_empty() {
        return None;
    }
    let key = Node::key(context, draft.hash);
    let cache = context.list_cache();
    if let Some(node) = cache.guess(key).filter(|node| node.is(context, draft)) {
        return Some(node);
    }

    let mut mismatches = Vec::new();
    let mut locked = lock();
    let found = find(&locked.table, key, |node| node.is(context, draft), &mut mismatches);
    let existed = found.is_some();
    let node = found.unwrap_or_else(|| {
        let node = Arc::new(Node::new(context, draft));
        let entry = Entry { key, node: Arc::downgrade(&node) };
        locked.table.insert_unique(key, entry, |entry| entry.key);
        context.live_lists().add(node.bytes());
        node
    });
    let contended = locked.had_to_wait || pretend_busy();
    drop(locked);
    drop(mismatches);

    if contended {
        cache.make_room_for(context.live_lists().count());
    }
    // Most new lists are never asked for again, so only a second request earns a cache entry.
    if existed {
        cache.remember(key, &node);
    }
    Some(node)
}

/// Lists that only share the key go to `mismatches`, for the caller to drop after unlocking.
#[inline]
fn find(
    table: &Table,
    key: u64,
    is_wanted: impl Fn(&Node) -> bool,
    mismatches: &mut Vec<Arc<Node>>,
) -> Option<Arc<Node>> {
    for entry in table.iter_hash(key).filter(|entry| entry.key == key) {
        yield_point();
        let Some(node) = entry.node.upgrade() else { continue };
        yield_point();
        if is_wanted(&node) {
            return Some(node);
        }
        mismatches.push(node);
    }
    None
}

/// Removes every trace of `node`, whose last handle is gone.
pub(super) fn forget(node: &Node) {
    yield_point();
    let key = Node::key(&node.context, node.hash);
    node.context.list_cache().forget(key, node);

    let mut locked = lock();
    let table = &mut *locked.table;
    // By address, not by contents, or we could evict the live entry of an equal list.
    let entry = table.find_entry(key, |entry| std::ptr::eq(entry.node.as_ptr(), node));
    let removed = entry.ok().map(|entry| entry.remove().0);
    node.context.live_lists().remove(node.bytes());
    // Removals leave tombstones that lower `capacity`, so judge by the bytes.
    let wanted = SMALLEST_CAPACITY.max(2 * table.len());
    if table.allocation_size() > 4 * wanted * size_of::<Entry>() {
        table.shrink_to(wanted, |entry| entry.key);
    }
    drop(locked);
    debug_assert!(removed.is_some(), "every list has an entry until it is dropped");
}
