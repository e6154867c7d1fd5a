//! A handle to one set.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::context::{Context, Shared};
use super::list::AttrList;
use super::set::{AttrSet, NO_ATTRS, SetId};
use crate::attr::{Attr, AttrIter, Attrs, Place};

/// An [`AttrSet`] that borrows from nothing, for a host that keeps one set in a value of its own.
///
/// It dereferences to the set, and compares and hashes as the set does. A clone allocates nothing.
/// Like a list, it keeps all the sets of its context alive; the empty set, which is the default,
/// keeps none.
///
/// ```
/// use irattr::{Attr, AttrBuilder, Context, Kind, OwnedSet};
///
/// let set: OwnedSet = Context::new().intern_owned(&AttrBuilder::from([Attr::NON_NULL]));
/// assert!(set.has(Kind::NON_NULL));
/// assert_eq!(std::thread::spawn(move || set.to_string()).join().unwrap(), "nonnull");
/// ```
#[derive(Clone, Default)]
pub struct OwnedSet(Option<(Arc<Shared>, SetId)>);

impl OwnedSet {
    /// Returns the empty set.
    pub const fn new() -> OwnedSet {
        OwnedSet(None)
    }

    fn of(ctx: &Context, id: SetId) -> OwnedSet {
        OwnedSet((id != SetId::EMPTY).then(|| (Arc::clone(ctx.shared()), id)))
    }
}

impl Context {
    /// Like [`intern`](Self::intern), but the result does not borrow from the context.
    pub fn intern_owned(&self, attrs: &Attrs) -> OwnedSet {
        OwnedSet::of(self, self.intern(attrs).id)
    }
}

impl AttrList {
    /// Like [`get`](Self::get), but the result does not borrow from the list.
    pub fn get_owned(&self, place: Place) -> OwnedSet {
        self.context().map_or(OwnedSet::new(), |ctx| OwnedSet::of(ctx, self.contents().id(place)))
    }
}

impl Deref for OwnedSet {
    type Target = AttrSet;

    #[inline]
    fn deref(&self) -> &AttrSet {
        self.0.as_ref().map_or(&NO_ATTRS, |(shared, id)| shared.sets.get(*id))
    }
}

impl AsRef<AttrSet> for OwnedSet {
    fn as_ref(&self) -> &AttrSet {
        self
    }
}

impl Borrow<AttrSet> for OwnedSet {
    fn borrow(&self) -> &AttrSet {
        self
    }
}

impl PartialEq for OwnedSet {
    #[inline]
    fn eq(&self, other: &OwnedSet) -> bool {
        **self == **other
    }
}

impl Eq for OwnedSet {}

impl Ord for OwnedSet {
    fn cmp(&self, other: &OwnedSet) -> Ordering {
        (**self).cmp(other)
    }
}

impl PartialOrd for OwnedSet {
    fn partial_cmp(&self, other: &OwnedSet) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<'a> IntoIterator for &'a OwnedSet {
    type Item = Attr;
    type IntoIter = AttrIter<'a>;

    fn into_iter(self) -> AttrIter<'a> {
        self.iter()
    }
}

impl Hash for OwnedSet {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Display for OwnedSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&**self, f)
    }
}

impl fmt::Debug for OwnedSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
