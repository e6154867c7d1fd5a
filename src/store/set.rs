//! An interned set.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use once_cell::race::OnceBox;

use super::hooks::visible;
use crate::attr::Attrs;
use crate::attr::spelling::Style;

/// A set's number in its context, in order of arrival.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SetId(pub(super) u32);

impl SetId {
    /// Every context starts with the empty set.
    pub(super) const EMPTY: SetId = SetId(0);
}

/// The interned, immutable attributes of one place.
///
/// A set is always borrowed, from a [`Context`](crate::Context) or an [`AttrList`](crate::AttrList),
/// and lives as long as its context. To own one, as a global variable must, keep a list of one
/// place. Its getters are those of [`Attrs`].
///
/// `==` and `Hash` go by contents. Within a context that is a comparison of pointers and hashes.
///
/// ```
/// use irattr::{Attr, AttrBuilder, Context, Kind};
///
/// let ctx = Context::new();
/// let set = ctx.intern(&AttrBuilder::from([Attr::NON_NULL, Attr::NO_UNDEF]));
/// assert!(set.has(Kind::NON_NULL));
/// assert_eq!(set.as_str(), "noundef nonnull");
/// assert_eq!(set, Context::new().import(set));
/// ```
pub struct AttrSet {
    attrs: Attrs,
    pub(super) hash: u64,
    pub(super) id: SetId,
    text: OnceBox<String>,
}

/// What the empty list, which has no context, gives for every place.
pub(super) static NO_ATTRS: AttrSet = AttrSet::new(Attrs::EMPTY, 0, SetId::EMPTY);

impl AttrSet {
    pub(super) const fn new(attrs: Attrs, hash: u64, id: SetId) -> AttrSet {
        AttrSet { attrs, hash, id, text: OnceBox::new() }
    }

    /// Returns the inline spelling, as LLVM prints it. Only the first call does any work.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.text.get().unwrap_or_else(|| self.render())
    }

    #[cold]
    fn render(&self) -> &String {
        self.text.get_or_init(|| Box::new(Style::default().print(self)))
    }
}

impl Deref for AttrSet {
    type Target = Attrs;

    #[inline]
    fn deref(&self) -> &Attrs {
        &self.attrs
    }
}

impl PartialEq for AttrSet {
    #[inline]
    fn eq(&self, other: &AttrSet) -> bool {
        std::ptr::eq(self, other)
            || (visible(self.hash) == visible(other.hash) && self.attrs == other.attrs)
    }
}

impl Eq for AttrSet {}

impl Hash for AttrSet {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl fmt::Display for AttrSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for AttrSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.attrs, f)
    }
}
