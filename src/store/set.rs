//! An interned set.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use once_cell::race::OnceBox;

use super::hash;
use super::hooks::visible;
use crate::attr::spelling::Style;
use crate::attr::{Attr, AttrIter, Attrs, Extra, FunctionSummary, Scalars};

/// A set's number in its context, in order of arrival.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct SetId(pub(super) u32);

impl SetId {
    /// Every context starts with the empty set.
    pub(super) const EMPTY: SetId = SetId(0);
    /// Ids from here on are left to editors, for sets that they have not interned yet.
    pub(super) const LIMIT: u32 = 1 << 31;
}

/// The interned, immutable attributes of one place.
///
/// A set is borrowed, from a [`Context`](crate::Context) or an [`AttrList`](crate::AttrList), and
/// lives as long as its context. To own one, as a global variable must, keep an
/// [`OwnedSet`](crate::OwnedSet). Its getters are those of [`Attrs`].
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
    pub(super) hash: u32,
    pub(super) id: SetId,
    pub(super) as_function: FunctionSummary,
    lineage: Lineage,
    text: OnceBox<String>,
}

/// What the empty list, which has no context, gives for every place.
pub(super) static NO_ATTRS: AttrSet = AttrSet::empty();

/// The bytes of text that all sets of the process have rendered. It may wrap.
pub(super) static RENDERED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// A number that two large [`Extra`]s share only if they are equal, or 0 for a small one.
///
/// A copy inherits it, and two that are found equal take the lesser. So importing many lists that
/// share one wide set compares its strings once, rather than once for each list.
struct Lineage(AtomicU32);

impl Lineage {
    const NONE: u32 = 0;
    /// Fewer bytes are compared as fast as they are looked up.
    const LEAST_BYTES: usize = 256;

    fn new(extra: Option<&Extra>) -> Lineage {
        static LAST: AtomicU32 = AtomicU32::new(Lineage::NONE);
        // When the numbers run out, sets go without.
        let next = || LAST.fetch_update(Relaxed, Relaxed, |last| last.checked_add(1)).ok();
        let large = extra.filter(|extra| extra.content_bytes() >= Lineage::LEAST_BYTES);
        Lineage(large.and_then(|_| next()).map_or(Lineage::NONE, |last| last + 1).into())
    }

    #[inline]
    fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }
}

/// Contents that may not have been interned, borrowed from wherever their parts are.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub(super) hash: u32,
    scalars: &'a Scalars,
    extra: Option<&'a Extra>,
    /// That of `extra`, if it is a set's.
    lineage: Option<&'a Lineage>,
}

impl<'a> Probe<'a> {
    #[inline]
    pub(super) fn new(scalars: &'a Scalars, extra: Option<&'a Extra>) -> Probe<'a> {
        Probe { hash: hash::of_set(scalars, extra), scalars, extra, lineage: None }
    }

    #[inline]
    pub(super) fn of_attrs(attrs: &'a Attrs) -> Probe<'a> {
        Probe::new(attrs.scalars(), attrs.extra())
    }

    #[inline]
    pub(super) fn of_set(set: &'a AttrSet) -> Probe<'a> {
        let lineage = Some(&set.lineage);
        Probe { hash: set.hash, scalars: set.scalars(), extra: set.extra(), lineage }
    }

    /// Changes the scalars without copying, or hashing again, the strings and types.
    #[inline]
    pub(super) fn with_scalars(self, scalars: &'a Scalars) -> Probe<'a> {
        let of_extra = self.extra.map(|_| self.hash.wrapping_sub(hash::of_scalars(self.scalars)));
        let hash = hash::of_scalars(scalars).wrapping_add(of_extra.unwrap_or(0));
        Probe { hash, scalars, ..self }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.scalars.word.is_empty() && self.extra.is_none()
    }

    #[inline]
    pub(super) fn matches(self, set: &AttrSet) -> bool {
        visible(set.hash.into()) == visible(self.hash.into())
            && set.scalars() == self.scalars
            && match self.lineage.filter(|lineage| lineage.get() != Lineage::NONE) {
                Some(lineage) => self.matches_large_extra(lineage, set),
                None => set.extra() == self.extra,
            }
    }

    fn matches_large_extra(self, lineage: &Lineage, set: &AttrSet) -> bool {
        let (ours, theirs) = (lineage.get(), set.lineage.get());
        let is_equal = ours == theirs || set.extra() == self.extra;
        if is_equal && ours != theirs && theirs != Lineage::NONE {
            lineage.0.fetch_min(theirs, Relaxed);
            set.lineage.0.fetch_min(ours, Relaxed);
        }
        is_equal
    }

    /// Copies the contents.
    #[inline]
    pub(super) fn to_set(self, id: SetId) -> AttrSet {
        let attrs = Attrs::from_parts(*self.scalars, self.extra);
        let has_strings = attrs.strings().len() > 0;
        let inherited = self.lineage.map(|lineage| Lineage(lineage.get().into()));
        AttrSet {
            hash: self.hash,
            id,
            as_function: FunctionSummary::new(self.scalars.word, has_strings),
            lineage: inherited.unwrap_or_else(|| Lineage::new(self.extra)),
            text: OnceBox::new(),
            attrs,
        }
    }
}

impl AttrSet {
    pub(super) const fn empty() -> AttrSet {
        AttrSet {
            attrs: Attrs::EMPTY,
            hash: 0,
            id: SetId::EMPTY,
            as_function: FunctionSummary::EMPTY,
            lineage: Lineage(AtomicU32::new(Lineage::NONE)),
            text: OnceBox::new(),
        }
    }

    /// Returns the inline spelling, as LLVM prints it. Only the first call does any work.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.text.get().unwrap_or_else(|| self.render())
    }

    #[cold]
    fn render(&self) -> &String {
        let text = self.text.get_or_init(|| Box::new(Style::default().print(self)));
        RENDERED_BYTES.fetch_add(self.text_bytes(), Relaxed);
        text
    }

    pub(super) fn text_bytes(&self) -> usize {
        self.text.get().map_or(0, |text| size_of::<String>() + text.capacity())
    }
}

/// The empty set, which belongs to no context.
impl Default for &AttrSet {
    fn default() -> Self {
        &NO_ATTRS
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
        std::ptr::eq(self, other) || Probe::of_set(self).matches(other)
    }
}

impl Eq for AttrSet {}

/// The order of [`Attrs`].
impl Ord for AttrSet {
    fn cmp(&self, other: &AttrSet) -> Ordering {
        if self == other { Ordering::Equal } else { self.attrs.cmp(&other.attrs) }
    }
}

impl PartialOrd for AttrSet {
    fn partial_cmp(&self, other: &AttrSet) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<'a> IntoIterator for &'a AttrSet {
    type Item = Attr;
    type IntoIter = AttrIter<'a>;

    fn into_iter(self) -> AttrIter<'a> {
        self.iter()
    }
}

impl Hash for AttrSet {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(hash::spread(self.hash.into()));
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

#[cfg(test)]
mod tests {
    use super::{AttrSet, Lineage, Probe, SetId};
    use crate::attr::{Attr, AttrBuilder};

    fn with_value(value: &str) -> AttrSet {
        Probe::of_attrs(&AttrBuilder::from([Attr::string("k", value)])).to_set(SetId(1))
    }

    #[test]
    fn wide_sets_share_a_lineage_once_they_are_known_to_be_equal() {
        let [a, b, other] = ["x", "x", "y"].map(|text| with_value(&text.repeat(1000)));
        assert_ne!(a.lineage.get(), b.lineage.get());
        assert!(b == a && a != other);
        assert_eq!(a.lineage.get(), b.lineage.get());
        assert_ne!(a.lineage.get(), other.lineage.get());
        assert_eq!(Probe::of_set(&b).to_set(SetId(2)).lineage.get(), a.lineage.get());
        assert_eq!(with_value("x").lineage.get(), Lineage::NONE);
    }

    #[test]
    fn wide_sets_whose_hashes_collide_stay_apart() {
        let [a, mut b] = ["x", "y"].map(|text| with_value(&text.repeat(1000)));
        b.hash = a.hash;
        assert_ne!(a, b);
        assert_ne!(b, a);
    }
}
