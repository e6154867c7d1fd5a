//! The lists that a context keeps for reuse.
//!
//! A pass that makes a list, looks at it and drops it would take the global lock twice each time,
//! and a second thread would only slow it down. So a context in which lists die holds on to those
//! that it made last. To the rest of the store they are simply alive: a cache finds them, and
//! dropping their last handle takes no lock.

use std::collections::VecDeque;
use std::sync::Arc;

use super::hooks::{BriefMutex, limit};
use super::slots::Slots;
use super::tally::Tally;

/// A context that only builds keeps nothing.
const DEATHS_BEFORE_KEEPING: usize = limit(64, 1);
/// A context keeps this many, and one more for each list that it has besides, up to [`MOST`].
const FEWEST: usize = limit(1024, 1);
const MOST: usize = limit(4096, 2);
/// Longer lists are not kept, so that the bound on lists is also one on bytes.
const MOST_FAR_SLOTS: usize = 8;

/// Oldest first. It is changed only under the global lock.
pub(super) struct Kept<Node>(BriefMutex<VecDeque<Arc<Node>>>);

#[inline]
pub(super) fn is_worth_keeping(slots: Slots<'_>, tally: &Tally) -> bool {
    tally.deaths.get() >= DEATHS_BEFORE_KEEPING && slots.far.len() <= MOST_FAR_SLOTS
}

impl<Node> Kept<Node> {
    pub(super) fn new() -> Self {
        Kept(BriefMutex::default())
    }

    /// Keeps `node`, and returns the list that has had to make room.
    #[inline]
    pub(super) fn push(&self, node: Arc<Node>, tally: &Tally) -> Option<Arc<Node>> {
        let mut nodes = self.0.lock();
        let others = tally.lists.get() - nodes.len();
        let is_full = nodes.len() >= MOST.min(FEWEST + others);
        let oldest = if is_full { nodes.pop_front() } else { None };
        nodes.push_back(node);
        oldest
    }

    pub(super) fn take_all(&self) -> VecDeque<Arc<Node>> {
        std::mem::take(&mut self.0.lock())
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.0.lock().capacity() * size_of::<Arc<Node>>()
    }
}
