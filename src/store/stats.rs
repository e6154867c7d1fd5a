//! How much a context holds.

use core::fmt;

use hashbrown::HashMap;

use super::lists::{self, Context, Shared};
use super::sets::AttrSet;
use super::table::arc_bytes;

impl Context {
    /// Returns what the context holds now, and changes nothing. It visits what is kept for reuse,
    /// and so takes up to a millisecond however large the context is.
    ///
    /// While other threads use the context, what they make or drop meanwhile may count or not.
    ///
    /// ```
    /// let ctx = irattr::Context::new();
    /// let list = ctx.parse_list("fn { cold } ret { noundef } arg0 { noundef }")?;
    /// assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (1, 2));
    /// drop(list);
    /// assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (0, 0));
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn stats(&self) -> Stats {
        let bytes = arc_bytes::<Shared>() + self.sets().heap_bytes() + lists::heap_bytes(self);
        let (mut lists, mut sets) = (0, self.sets().len());

        // A set is not in use if all that hold it are themselves only kept for reuse.
        let mut holders_left = HashMap::<usize, usize>::new();
        let mut discount = |set: &AttrSet| {
            let left = holders_left.entry(set.address()).or_insert_with(|| set.holders());
            sets = sets.saturating_sub(usize::from(*left == 1));
            *left = left.saturating_sub(1);
        };
        self.sets().popular_sets().for_each(&mut discount);
        self.shared().lists.kept.with_unused(|unused| {
            lists = self.list_count();
            for node in unused {
                lists = lists.saturating_sub(1);
                node.contents.iter().for_each(|(_, set)| discount(set));
            }
        });
        Stats { lists, sets, bytes }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(&self.stats()).finish()
    }
}

/// What a [`Context`] held when [`stats`](Context::stats) was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stats {
    lists: usize,
    sets: usize,
    bytes: usize,
}

impl Stats {
    /// Returns the number of distinct lists that have a handle. The empty list is not one.
    pub const fn lists(&self) -> usize {
        self.lists
    }

    /// Returns the number of distinct sets that have a handle or stand in such a list. The empty set
    /// is not one.
    pub const fn sets(&self) -> usize {
        self.sets
    }

    /// Returns all the heap that the context takes up, within 15% of what an allocator is asked for:
    /// sets, lists, rendered text, tables, and what is kept for reuse.
    pub const fn bytes(&self) -> usize {
        self.bytes
    }
}
