//! The allocation behind a list.

use super::context::Context;
use super::hooks::visible;
use super::list_table;
use super::set::AttrSet;
use super::slots::{Draft, Far, Near, Slot, Slots};
use crate::attr::{Place, Word};

/// A non-empty list. It is made only inside its `Arc`, whose address is its identity.
pub(super) struct Node {
    pub(super) context: Context,
    /// The whole flag word of the function's set, which few of its kinds' summaries cover.
    pub(super) function: Word,
    /// Of the contents alone, so equal in every context.
    pub(super) hash: u64,
    pub(super) near: Near,
    far: Box<[Far]>,
}

impl Node {
    #[inline]
    pub(super) fn new(context: &Context, draft: &Draft<'_>) -> Node {
        let function = context.sets().get(draft.slots().get(Place::Function).id());
        Node {
            context: context.clone(),
            function: function.scalars().word,
            hash: draft.hash,
            near: draft.near,
            far: Box::from(&*draft.far),
        }
    }

    #[inline]
    pub(super) fn slots(&self) -> Slots<'_> {
        Slots { near: &self.near, far: &self.far }
    }

    #[inline]
    pub(super) fn set(&self, slot: Slot) -> &AttrSet {
        self.context.sets().get(slot.id())
    }

    /// Whether this is the list that `draft` describes. Ids mean nothing in another context.
    #[inline]
    pub(super) fn is(&self, context: &Context, draft: &Draft<'_>) -> bool {
        Context::ptr_eq(&self.context, context) && self.slots() == draft.slots()
    }

    /// What the global table and the caches find a list by.
    #[inline]
    pub(super) fn key(context: &Context, hash: u64) -> u64 {
        visible(hash ^ context.identity())
    }

    /// The bytes of the allocation, with its two counts and its far slots.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        size_of::<(Node, [usize; 2])>() + size_of_val(&*self.far)
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        list_table::forget(self);
    }
}
