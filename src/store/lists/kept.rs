//! The lists that a context keeps for reuse.
//!
//! A pass that makes a list, looks at it and drops it would take the global lock each time, and a
//! second thread would only slow it down. So a context in which lists die holds on to those that it
//! made last. To the rest of the store they are simply alive: a cache finds them, and dropping their
//! last handle takes no lock.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::store::hooks::{BriefMutex, limit};
use crate::store::table::count_roughly;

/// A context that only builds keeps nothing.
const DEATHS_BEFORE_KEEPING: usize = limit(64, 1);
/// A context keeps this many, and one more for each list that it has besides, up to [`MOST`].
const FEWEST: usize = limit(1024, 1);
const MOST: usize = limit(4096, 2);
/// For their far slots, and the sets that they may be the last to hold.
const MOST_BYTES: usize = 1 << 20;
/// So that one long or wide list does not push out hundreds of the usual ones.
const MOST_BYTES_OF_ONE: usize = MOST_BYTES / 64;

pub(in crate::store) struct Kept<Node> {
    /// Counts up to [`DEATHS_BEFORE_KEEPING`].
    deaths: AtomicUsize,
    queue: BriefMutex<Queue<Node>>,
}

/// Oldest first, each with its share of `bytes`.
pub(super) struct Queue<Node> {
    nodes: VecDeque<(Arc<Node>, usize)>,
    bytes: usize,
}

impl<Node> Queue<Node> {
    const EMPTY: Self = Queue { nodes: VecDeque::new(), bytes: 0 };
}

impl<Node> Kept<Node> {
    pub(super) const fn new() -> Self {
        Kept { deaths: AtomicUsize::new(0), queue: BriefMutex::new(Queue::EMPTY) }
    }

    #[inline]
    pub(super) fn is_started(&self) -> bool {
        self.deaths.load(Relaxed) >= DEATHS_BEFORE_KEEPING
    }

    #[inline]
    pub(super) fn count_death(&self) {
        if !self.is_started() {
            count_roughly(&self.deaths);
        }
    }

    /// Keeps `node`, which costs `bytes` more than any list does, in a context of so many `lists`.
    /// `is_allowed` is asked under the lock that [`take_all`](Self::take_all) takes.
    #[inline]
    pub(super) fn keep(
        &self,
        node: &Arc<Node>,
        bytes: usize,
        lists: usize,
        is_allowed: impl Fn() -> bool,
    ) {
        if bytes > MOST_BYTES_OF_ONE {
            return;
        }
        loop {
            let mut queue = self.queue.lock();
            if !is_allowed() {
                return;
            }
            let most = MOST.min(FEWEST + lists.saturating_sub(queue.nodes.len()));
            let is_full = queue.nodes.len() >= most || queue.bytes + bytes > MOST_BYTES;
            let oldest = if is_full { queue.nodes.pop_front() } else { None };
            queue.bytes -= oldest.as_ref().map_or(0, |(_, bytes)| *bytes);
            let fits = queue.bytes + bytes <= MOST_BYTES;
            if fits {
                queue.nodes.push_back((Arc::clone(node), bytes));
                queue.bytes += bytes;
            }
            // Unlock first: this may be the last handle.
            drop(queue);
            drop(oldest);
            if fits {
                return;
            }
        }
    }

    /// For the caller to drop, with no lock held.
    pub(super) fn take_all(&self) -> Queue<Node> {
        core::mem::replace(&mut self.queue.lock(), Queue::EMPTY)
    }

    /// Shows `visit` the lists that nobody else has. Meanwhile none is kept or let go.
    pub(in crate::store) fn with_unused<T>(
        &self,
        visit: impl FnOnce(&mut dyn Iterator<Item = &Node>) -> T,
    ) -> T {
        let queue = self.queue.lock();
        let unused = queue.nodes.iter().filter(|(node, _)| Arc::strong_count(node) == 1);
        visit(&mut unused.map(|(node, _)| &**node))
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.queue.lock().nodes.capacity() * size_of::<(Arc<Node>, usize)>()
    }
}
