//! The global table, which makes each list unique in its context.
//!
//! It holds `Weak`s, so that it keeps no list alive. A list is dead from the moment its count
//! reaches zero, but its entry stays until its `Drop` gets the lock; meanwhile an equal list may be
//! stored beside it. No `Arc<Node>` may be dropped under the lock: it could be the last, and its
//! `Drop` would wait for the lock for ever.

use std::sync::{Arc, Weak};

use super::context::{Context, Node, Shared};
use super::hooks::{HoldTimer, Mutex, MutexGuard, pretend_busy, yield_point};
use super::kept::is_worth_keeping;
use super::slots::Slots;
use super::split_table::{Keyed, SMALLEST_CAPACITY, Spent, SplitTable};

struct Entry {
    key: u64,
    node: Weak<Node>,
}

impl Keyed for Entry {
    #[inline]
    fn key(&self) -> u64 {
        self.key
    }
}

impl Entry {
    #[inline]
    fn upgrade(&self) -> Option<Arc<Node>> {
        yield_point();
        let node = self.node.upgrade();
        yield_point();
        node
    }
}

#[cfg(not(all(test, irattr_shuttle)))]
static TABLE: Mutex<SplitTable<Entry>> = Mutex::new(SplitTable::new());

#[cfg(all(test, irattr_shuttle))]
shuttle::lazy_static! {
    static ref TABLE: Mutex<SplitTable<Entry>> = Mutex::default();
}

struct Locked {
    _timer: HoldTimer,
    table: MutexGuard<'static, SplitTable<Entry>>,
    had_to_wait: bool,
}

#[inline]
fn lock() -> Locked {
    let at_once = TABLE.try_lock();
    let had_to_wait = at_once.is_none();
    let table = at_once.unwrap_or_else(|| TABLE.lock());
    Locked { _timer: HoldTimer::start(), table, had_to_wait }
}

impl Locked {
    #[inline(never)]
    fn insert(&mut self, shared: &Arc<Shared>, slots: Slots<'_>, key: u64) -> Arc<Node> {
        let (node, lists) = (Arc::new(Node::new(shared, slots)), &shared.lists);
        self.table.insert(Entry { key, node: Arc::downgrade(&node) });
        lists.tally.count_birth(node.bytes());
        if is_worth_keeping(slots, &lists.tally)
            && lists.may_keep()
            && let Some(oldest) = lists.kept.push(Arc::clone(&node), &lists.tally)
        {
            self.release(shared, oldest);
        }
        node
    }

    /// Drops a handle under the lock, which saves taking it again. `into_inner` runs no `Drop`.
    fn release(&mut self, shared: &Shared, node: Arc<Node>) {
        let address = Arc::as_ptr(&node);
        yield_point();
        if let Some(mut dead) = Arc::into_inner(node) {
            let key = dead.contents.slots().key(&shared.secrets);
            shared.cache.forget(key, address);
            self.remove(shared, key, address, dead.bytes());
            dead.detach();
        }
    }

    #[inline]
    fn remove(
        &mut self,
        shared: &Shared,
        key: u64,
        address: *const Node,
        bytes: usize,
    ) -> Spent<Entry> {
        // By address, not by contents, or we could evict the live entry of an equal list.
        let spent = self.table.remove(key, |entry| std::ptr::eq(entry.node.as_ptr(), address));
        debug_assert!(spent.is_some(), "every list has an entry until it is dropped");
        shared.lists.tally.count_death(bytes);
        spent.unwrap_or_default()
    }
}

/// Whether `node` is the list of `context` that has `slots`. Ids mean nothing in another context.
#[inline]
fn is_list(node: &Node, context: &Context, slots: Slots<'_>) -> bool {
    Context::ptr_eq(&node.context, context) && node.contents.slots() == slots
}

/// Returns the one list of `context` that has `slots`, or `None` for the empty list.
#[inline(always)]
pub(super) fn intern(context: &Context, slots: Slots<'_>) -> Option<Arc<Node>> {
    if slots.is_empty() {
        return None;
    }
    let shared = context.shared();
    let key = slots.key(&shared.secrets);
    let cached = shared.cache.guess(key).filter(|node| node.contents.slots() == slots);
    // Only a miss needs the ids in memory. Until then a caller can keep them in registers.
    let (near, far) = (slots.near, slots.far);
    Some(
        cached.unwrap_or_else(|| intern_locked(context, Slots { near: &near.spilled(), far }, key)),
    )
}

#[inline(never)]
fn intern_locked(context: &Context, slots: Slots<'_>, key: u64) -> Arc<Node> {
    let shared = context.shared();
    let mut locked = lock();
    let mut wants_cache = locked.had_to_wait || pretend_busy();
    let (node, existed) = match locked.table.find(key, |at| at.key == key).map(Entry::upgrade) {
        Some(Some(node)) if is_list(&node, context, slots) => {
            wants_cache |= shared.lists.tally.count_hit();
            drop(locked);
            (node, true)
        }
        Some(other) => intern_among_collisions(locked, other, context, slots, key),
        None => {
            let node = locked.insert(shared, slots, key);
            drop(locked);
            (node, false)
        }
    };

    // Most new lists are never asked for again, so only a second request earns a cache entry.
    if existed && (wants_cache || shared.cache.is_started()) {
        shared.cache.make_room_for(shared.lists.tally.lists.get());
        shared.cache.remember(key, &node);
    }
    node
}

/// The first entry with `key` was dead, or was the list `other`. Also says if the list existed.
#[cold]
fn intern_among_collisions(
    mut locked: Locked,
    other: Option<Arc<Node>>,
    context: &Context,
    slots: Slots<'_>,
    key: u64,
) -> (Arc<Node>, bool) {
    let candidates: Vec<_> = locked.table.all(key).filter_map(Entry::upgrade).collect();
    let result = match candidates.iter().find(|node| is_list(node, context, slots)) {
        Some(node) => (Arc::clone(node), true),
        None => (locked.insert(context.shared(), slots, key), false),
    };
    // Any of these may have become a last handle.
    drop(locked);
    drop((other, candidates));
    result
}

/// Lets go of the lists that were kept for reuse. Returns how many lists are left, and their bytes.
pub(super) fn release_kept(shared: &Shared) -> (usize, usize) {
    let mut locked = lock();
    shared.lists.kept.take_all().into_iter().for_each(|node| locked.release(shared, node));
    (shared.lists.tally.lists.get(), shared.lists.tally.bytes.get())
}

/// The share of the table that falls to so many lists.
pub(super) fn heap_bytes_for(lists: usize) -> usize {
    let table = &lock().table;
    let entries = table.len().max(SMALLEST_CAPACITY);
    (table.heap_bytes() as u64 * lists as u64 / entries as u64) as usize
}

impl Drop for Node {
    fn drop(&mut self) {
        let Some(shared) = self.detach() else { return };
        yield_point();
        let key = self.contents.slots().key(&shared.secrets);
        shared.cache.forget(key, self);
        let mut locked = lock();
        let spent = locked.remove(&shared, key, self, self.bytes());
        let deaths = shared.lists.tally.deaths.get();
        drop(locked);
        drop(spent);
        if deaths.is_multiple_of(DEATHS_BETWEEN_SWEEPS) {
            sweep_allocator();
        }
    }
}

const DEATHS_BETWEEN_SWEEPS: usize = 4096;

/// glibc puts off merging small freed blocks until a large one is asked for. After millions of
/// deaths that request would be the table's, under the lock, and others would wait 60 ms for it.
#[cold]
fn sweep_allocator() {
    const LARGE_BLOCK_BYTES: usize = 4096;
    std::hint::black_box(Vec::<u8>::with_capacity(LARGE_BLOCK_BYTES));
}

impl Drop for Context {
    #[inline]
    fn drop(&mut self) {
        // Whoever saw a handle and kept a list did so under the lock, and so before this takes it.
        if let Some(shared) = self.give_up() {
            yield_point();
            release_kept(&shared);
        }
    }
}
