//! The global table, which makes each list unique in its context: the way to it, and the way out.

use alloc::sync::Arc;
use core::sync::atomic::Ordering::Relaxed;

use super::context::{Context, Node, Shared};
use super::slots::Slots;
use crate::store::hooks::{limit, pretend_busy};
use crate::store::table::{WeakTable, arc_bytes, count_roughly};

#[cfg(not(all(test, irattr_shuttle)))]
static TABLE: WeakTable<Node, true> = WeakTable::new();

#[cfg(all(test, irattr_shuttle))]
shuttle::lazy_static! {
    static ref TABLE: WeakTable<Node, true> = WeakTable::new();
}

/// Returns the one list that has `slots`, whose sets are `context`'s, or `None` for the empty list.
#[inline(always)]
pub(super) fn intern(context: &Context, slots: Slots<'_>) -> Option<Arc<Node>> {
    if slots.is_empty() {
        return None;
    }
    let key = slots.key();
    let cached = context.shared().cache.guess(key).filter(|node| node.contents.slots() == slots);
    Some(cached.unwrap_or_else(|| intern_locked(context, &slots, key)))
}

/// A new list takes the lock twice: to look for it, and to store it. After so many in a row we make
/// the next without looking, which halves the waiting of threads that build side by side.
const NEW_BEFORE_EXPECTING_MORE: usize = limit(32, 1);

#[inline(never)]
fn intern_locked(context: &Context, slots: &Slots<'_>, key: u64) -> Arc<Node> {
    let new_in_a_row = &context.shared().lists.new_in_a_row;
    if new_in_a_row.load(Relaxed) >= NEW_BEFORE_EXPECTING_MORE {
        return insert(context, slots, key);
    }
    let guess = TABLE.guess(key);
    let Some(node) = guess.value.filter(|node| node.contents.slots() == *slots) else {
        count_roughly(new_in_a_row);
        return insert(context, slots, key);
    };
    if new_in_a_row.load(Relaxed) > 0 {
        new_in_a_row.store(0, Relaxed);
    }
    // Most new lists are never asked for again, so only a second request earns a cache entry.
    let (cache, lists) = (&context.shared().cache, context.list_count());
    if guess.had_to_wait || pretend_busy() || cache.is_in_demand(lists) {
        cache.make_room_for(lists);
        cache.remember(key, &node);
    }
    node
}

#[inline(never)]
fn insert(context: &Context, slots: &Slots<'_>, key: u64) -> Arc<Node> {
    let shared = context.shared();
    let new = Arc::new(Node::new(shared, slots));
    if let Some(equal) = TABLE.insert(key, &new, |rival| rival.contents.slots() == *slots) {
        shared.lists.new_in_a_row.store(0, Relaxed);
        return equal;
    }
    let lists = &shared.lists;
    if lists.kept.is_started() {
        let of_sets = new.contents.iter().map(|(_, set)| set.cost_to_keep());
        let bytes = of_sets.fold(new.contents.far_bytes(), usize::saturating_add);
        lists.kept.keep(&new, bytes, context.list_count(), || lists.may_keep());
    }
    new
}

impl Drop for Node {
    fn drop(&mut self) {
        let Some(shared) = self.detach() else { return };
        let key = self.contents.slots().key();
        shared.cache.forget(key, self);
        TABLE.remove(key, self);
        shared.lists.kept.count_death();
    }
}

/// What the lists of `context` and its caches of them hold, with their share of the global table.
pub(in crate::store) fn heap_bytes(context: &Context) -> usize {
    let (Shared { cache, lists, .. }, count) = (&**context.shared(), context.list_count());
    let nodes = count * arc_bytes::<Node>() + lists.far_bytes.load(Relaxed);
    nodes + TABLE.heap_bytes_for(count) + cache.heap_bytes() + lists.kept.heap_bytes()
}
