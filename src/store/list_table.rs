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
#[inline]
pub(super) fn intern(context: &Context, draft: &Draft<'_>) -> Option<Arc<Node>> {
    if draft.is_empty() {
        return None;
    }
    let key = Node::key(context, draft.hash);
    let cached = context.list_cache().guess(key).filter(|node| node.is(context, draft));
    Some(cached.unwrap_or_else(|| intern_locked(context, draft, key)))
}

fn intern_locked(context: &Context, draft: &Draft<'_>, key: u64) -> Arc<Node> {
    let mut locked = lock();
    let mut wants_cache = locked.had_to_wait || pretend_busy();
    let (node, existed) = match locked.table.find(key, |entry| entry.key == key).map(upgrade) {
        Some(Some(node)) if node.is(context, draft) => {
            wants_cache |= context.live_lists().count_hit();
            drop(locked);
            (node, true)
        }
        Some(other) => intern_among_collisions(locked, other, context, draft, key),
        None => {
            let node = insert(&mut locked.table, context, draft, key);
            drop(locked);
            (node, false)
        }
    };

    // Most new lists are never asked for again, so only a second request earns a cache entry.
    let cache = context.list_cache();
    if existed && (wants_cache || cache.is_started()) {
        cache.make_room_for(context.live_lists().count());
        cache.remember(key, &node);
    }
    node
}

#[inline]
fn upgrade(entry: &Entry) -> Option<Arc<Node>> {
    yield_point();
    let node = entry.node.upgrade();
    yield_point();
    node
}

#[inline(never)]
fn insert(table: &mut Table, context: &Context, draft: &Draft<'_>, key: u64) -> Arc<Node> {
    let node = Arc::new(Node::new(context, draft));
    table.insert_unique(key, Entry { key, node: Arc::downgrade(&node) }, |entry| entry.key);
    context.live_lists().add(node.bytes());
    node
}

/// The first entry with `key` was dead, or was the list `other`. Also says if the list existed.
#[cold]
fn intern_among_collisions(
    mut locked: Locked,
    other: Option<Arc<Node>>,
    context: &Context,
    draft: &Draft<'_>,
    key: u64,
) -> (Arc<Node>, bool) {
    let entries = locked.table.iter_hash(key).filter(|entry| entry.key == key);
    let candidates: Vec<_> = entries.filter_map(upgrade).collect();
    let result = match candidates.iter().find(|node| node.is(context, draft)) {
        Some(node) => (Arc::clone(node), true),
        None => (insert(&mut locked.table, context, draft, key), false),
    };
    // Any of these may have become a last handle.
    drop(locked);
    drop((other, candidates));
    result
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
