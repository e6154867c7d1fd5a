//! The allocation behind a list.

use super::context::Context;
use super::hooks::visible;
use super::list_table;
use super::set::AttrSet;
use super::slots::{Draft, Far, Near, Slot, Slots};
use crate::attr::{Place, Word};

/// A non-empty list. It is made only inside its `Arc`, whose address is its identity.
// In this order, so that the usual queries and edits touch as few cache lines as they can.
#[repr(C)]
pub(super) struct Node {
    pub(super) context: Context,
    /// Of the contents alone, so equal in every context.
    pub(super) hash: u64,
    /// Boxed twice, since few lists have any and a wide pointer would cost all the next size class.
    far: Option<Box<Box<[Far]>>>,
    /// The whole flag word of the function's set, which few of its kinds' summaries cover.
    pub(super) function: Word,
    pub(super) near: Near,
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
            far: (!draft.far.is_empty()).then(|| Box::new(Box::from(&*draft.far))),
        }
    }

    #[inline]
    pub(super) fn slots(&self) -> Slots<'_> {
        Slots { near: &self.near, far: self.far.as_ref().map_or(&[], |far| far) }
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
        let far = self.far.as_deref().map_or(0, |far| size_of_val(far) + size_of_val(&**far));
        size_of::<(Node, [usize; 2])>() + far
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        list_table::forget(self);
    }
}
