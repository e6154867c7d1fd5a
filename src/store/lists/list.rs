//! The handle to a list: querying and comparing.

use alloc::sync::Arc;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::hint::select_unpredictable;

use super::contents::{Contents, NO_CONTENTS};
use super::context::{Context, Node};
use super::slots::{ListIter, Slots};
use super::table;
use crate::attr::branchless::either;
use crate::attr::{Align, AttrView, Kind, MemoryEffects, Place};
use crate::store::hooks::visible;
use crate::store::sets::AttrSet;

/// The attributes of a function or call: a set for each [`Place`].
///
/// A handle is one pointer. Equal lists of one context share an allocation, which is freed with
/// its last handle; the empty list has none. A handle is a value: an edit points it at another
/// list and never changes what other handles see. It may go to any thread and outlive its
/// [`Context`].
///
/// `==` and `Hash` go by contents, so they also hold between contexts; within one, `==` compares
/// pointers. Neither ever changes for a given list, which makes it a sound map key, although
/// clippy's `mutable_key_type` sees the context's locks and warns. To silence that, put
/// `ignore-interior-mutability = ["irattr::AttrList", "irattr::AttrSet", ".."]` in `clippy.toml`.
///
/// ```
/// use irattr::{Attr, AttrList, Context, Kind, Place};
///
/// let ctx = Context::new();
/// let mut list = AttrList::new();
/// list.add(&ctx, Place::Param(2), Attr::RETURNED);
/// let before = list.clone();
///
/// list.remove_param(&ctx, 0);
/// assert_eq!(list.find(Kind::RETURNED), Some(Place::Param(1)));
/// assert!(before.has(Place::Param(2), Kind::RETURNED));
/// ```
#[derive(Clone, Default)]
pub struct AttrList(Option<Arc<Node>>);

impl AttrList {
    /// Returns the empty list, which belongs to no context.
    pub const fn new() -> AttrList {
        AttrList(None)
    }

    /// The sets must be `ctx`'s.
    pub(in crate::store) fn from_slots(ctx: &Context, slots: Slots<'_>) -> AttrList {
        AttrList(table::intern(ctx, slots))
    }

    /// Becomes the list with `set` at a near `position`. Neither may be another context's.
    pub(in crate::store) fn put(&mut self, ctx: &Context, position: usize, set: &AttrSet) {
        let contents = self.contents();
        if AttrSet::ptr_eq(&contents.near[position], set) {
            return;
        }
        let near =
            core::array::from_fn(|n| select_unpredictable(n == position, set, &contents.near[n]));
        // The usual case gets a lookup of its own, without the loops over far slots.
        *self = match contents.far() {
            [] => AttrList(table::intern(ctx, Slots { near, far: &[] })),
            far => AttrList::from_slots(ctx, Slots { near, far }),
        };
    }

    #[inline]
    pub(in crate::store) fn contents(&self) -> &Contents {
        either(self.0.as_ref().map(|node| &node.contents), &NO_CONTENTS)
    }

    #[inline]
    pub(in crate::store) fn is_foreign_to(&self, ctx: &Context) -> bool {
        self.context().is_some_and(|own| !Context::ptr_eq(own, ctx))
    }

    /// Returns the context that the list is unique in. The empty list has none.
    #[inline]
    pub fn context(&self) -> Option<&Context> {
        self.0.as_ref().map(|node| &node.context)
    }

    /// Returns the set at `place`, which may be empty. Clone it to keep it beyond the list.
    #[inline(always)]
    pub fn get(&self, place: Place) -> &AttrSet {
        self.contents().get(place)
    }

    /// Returns whether the set at `place` has `kind`.
    #[inline(always)]
    pub fn has(&self, place: Place, kind: Kind) -> bool {
        self.contents().has(place, kind)
    }

    /// Returns the attribute of `kind` at `place`, with its typed value borrowed from the list.
    #[inline(always)]
    pub fn attr(&self, place: Place, kind: Kind) -> Option<AttrView<'_>> {
        if self.contents().anywhere.has(kind) { self.get(place).view_of(kind) } else { None }
    }

    /// Returns whether the set at `place` has a string attribute with `key`.
    #[inline(always)]
    pub fn has_string(&self, place: Place, key: impl AsRef<[u8]>) -> bool {
        self.get(place).has_string(key)
    }

    /// Returns the value of `align` at `place`.
    #[inline]
    pub fn alignment(&self, place: Place) -> Option<Align> {
        self.contents().alignment(place)
    }

    /// Returns what the function may do to memory: the value of its `memory`, or
    /// [anything](MemoryEffects::ANY) if it has none. For a call, ask
    /// [`CallSite`](crate::reason::CallSite), which also knows the callee.
    #[inline]
    pub fn memory(&self) -> MemoryEffects {
        self.contents().memory
    }

    /// Returns the first place that has `kind`, if any has.
    #[inline]
    pub fn find(&self, kind: Kind) -> Option<Place> {
        self.contents().find(kind)
    }

    /// Returns the places that have attributes, in order, with their sets.
    #[inline]
    pub fn iter(&self) -> ListIter<'_> {
        self.contents().iter()
    }

    /// Returns the number of places that have attributes.
    pub fn len(&self) -> usize {
        self.iter().len()
    }

    /// Returns whether no place has an attribute.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Returns whether `a` and `b` share an allocation or are both empty. For two lists of one
    /// context, that is the same as `==`.
    #[inline]
    pub fn ptr_eq(a: &AttrList, b: &AttrList) -> bool {
        a.0.as_ref().map(Arc::as_ptr) == b.0.as_ref().map(Arc::as_ptr)
    }

    #[inline(never)]
    fn equals_foreign(&self, other: &AttrList) -> bool {
        visible(self.contents().hash()) == visible(other.contents().hash()) && self.iter().eq(other)
    }
}

impl PartialEq for AttrList {
    #[inline]
    fn eq(&self, other: &AttrList) -> bool {
        AttrList::ptr_eq(self, other)
            || (other.context().is_some_and(|theirs| self.is_foreign_to(theirs))
                && self.equals_foreign(other))
    }
}

impl Eq for AttrList {}

/// Lists sort as the sequences of their places and sets do, the same in every context and process.
impl Ord for AttrList {
    fn cmp(&self, other: &AttrList) -> Ordering {
        if AttrList::ptr_eq(self, other) { Ordering::Equal } else { self.iter().cmp(other) }
    }
}

impl PartialOrd for AttrList {
    fn partial_cmp(&self, other: &AttrList) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for AttrList {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.contents().hash());
    }
}

impl fmt::Debug for AttrList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<'a> IntoIterator for &'a AttrList {
    type Item = (Place, &'a AttrSet);
    type IntoIter = ListIter<'a>;

    #[inline]
    fn into_iter(self) -> ListIter<'a> {
        self.iter()
    }
}
