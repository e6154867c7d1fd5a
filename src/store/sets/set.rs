//! An interned set, and the folding set that it leaves when it dies.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::sync::Arc;
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::ops::Deref;
use core::sync::atomic::{AtomicU16, AtomicUsize, Ordering::Relaxed};

use once_cell::race::OnceBox;

use crate::attr::branchless::either;
use crate::attr::spelling::Style;
use crate::attr::{Attr, AttrIter, Attrs, Extra, Kind, Scalars, Word};
use crate::store::hash;
use crate::store::hooks::visible;
use crate::store::table::{WeakTable, arc_bytes};

/// The interned, immutable attributes of one place. Its getters are those of [`Attrs`].
///
/// A handle is one pointer. Equal sets of one [`Context`](crate::Context) share an allocation, which
/// is freed with the last handle or [`AttrList`](crate::AttrList) that has it; the empty set has
/// none. Borrowing a set from a list costs nothing, and a clone allocates nothing. A handle may go
/// to any thread and outlive its context.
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
/// assert_eq!(set, Context::new().import(&set));
///
/// drop(set);
/// assert_eq!(ctx.stats().sets(), 0);
/// ```
#[derive(Clone, Default)]
pub struct AttrSet(pub(super) Option<Arc<SetNode>>);

/// For whoever must lend an empty set and has none.
pub(in crate::store) static NO_ATTRS: AttrSet = AttrSet::new();

/// The allocation behind a set. Its address is the set's identity.
pub(super) struct SetNode {
    attrs: Attrs,
    hash: u32,
    /// Its number among the popular sets of its context, or [`NOT_POPULAR`].
    pub(super) number: AtomicU16,
    /// How often it has been asked for, until it is popular.
    pub(super) requests: AtomicU16,
    text: OnceBox<String>,
    /// Only the empty set has none.
    home: Option<Arc<Home>>,
}

/// The empty set counts as popular in every context.
pub(super) const EMPTY_NUMBER: u16 = 0;
pub(super) const NOT_POPULAR: u16 = u16::MAX;

static EMPTY_NODE: SetNode = SetNode {
    attrs: Attrs::EMPTY,
    hash: 0,
    number: AtomicU16::new(EMPTY_NUMBER),
    requests: AtomicU16::new(0),
    text: OnceBox::new(),
    home: None,
};

/// The part of a context that its sets hold. It owns nothing, so a set that outlives its context
/// keeps no other set alive.
pub(super) struct Home {
    pub(super) table: WeakTable<SetNode, false>,
    /// Of the sets' types, ranges, strings and rendered text.
    pub(super) payload_bytes: AtomicUsize,
}

impl SetNode {
    fn payload_bytes(&self) -> usize {
        self.attrs.extra().map_or(0, Extra::heap_bytes) + self.text.get().map_or(0, text_bytes)
    }

    #[cold]
    fn render(&self) -> &String {
        let text = Box::new(Style::default().print(&self.attrs));
        let bytes = text_bytes(&text);
        if let (Ok(()), Some(home)) = (self.text.set(text), &self.home) {
            home.payload_bytes.fetch_add(bytes, Relaxed);
        }
        self.text.get().expect("this thread or another has just set it")
    }
}

fn text_bytes(text: &String) -> usize {
    size_of::<String>() + text.capacity()
}

impl Drop for SetNode {
    fn drop(&mut self) {
        let Some(home) = &self.home else { return };
        home.table.remove(key(self.hash), self);
        if let bytes @ 1.. = self.payload_bytes() {
            home.payload_bytes.fetch_sub(bytes, Relaxed);
        }
    }
}

/// What the folding set finds a set by.
#[inline]
pub(super) fn key(hash: u32) -> u64 {
    visible(hash::spread(hash.into()))
}

/// Contents that may not have been interned, borrowed from wherever their parts are.
#[derive(Clone, Copy)]
pub(in crate::store) struct Probe<'a> {
    pub(super) hash: u32,
    scalars: &'a Scalars,
    extra: Option<&'a Extra>,
}

impl<'a> Probe<'a> {
    #[inline]
    pub(super) fn new(scalars: &'a Scalars, extra: Option<&'a Extra>) -> Probe<'a> {
        Probe { hash: hash::of_set(scalars, extra), scalars, extra }
    }

    #[inline]
    pub(in crate::store) fn of_attrs(attrs: &'a Attrs) -> Probe<'a> {
        Probe::new(attrs.scalars(), attrs.extra())
    }

    #[inline]
    pub(in crate::store) fn of_set(set: &'a AttrSet) -> Probe<'a> {
        Probe { hash: set.node().hash, scalars: set.scalars(), extra: set.extra() }
    }

    /// Changes the scalars without copying, or hashing again, the strings and types.
    #[inline]
    pub(in crate::store) fn with_scalars(self, scalars: &'a Scalars) -> Probe<'a> {
        let of_extra = self.extra.map(|_| self.hash.wrapping_sub(hash::of_scalars(self.scalars)));
        let hash = hash::of_scalars(scalars).wrapping_add(of_extra.unwrap_or(0));
        Probe { hash, scalars, ..self }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.scalars.word.is_empty() && self.extra.is_none()
    }

    #[inline]
    pub(super) fn matches(self, node: &SetNode) -> bool {
        visible(node.hash.into()) == visible(self.hash.into())
            && node.attrs.scalars() == self.scalars
            && node.attrs.extra() == self.extra
    }

    /// Copies the contents into a set that `home` does not list yet.
    #[inline]
    pub(super) fn to_node(self, home: &Arc<Home>) -> Arc<SetNode> {
        if let Some(extra) = self.extra {
            home.payload_bytes.fetch_add(extra.heap_bytes(), Relaxed);
        }
        Arc::new(SetNode {
            attrs: Attrs::from_parts(*self.scalars, self.extra),
            hash: self.hash,
            number: AtomicU16::new(NOT_POPULAR),
            requests: AtomicU16::new(0),
            text: OnceBox::new(),
            home: Some(Arc::clone(home)),
        })
    }
}

impl AttrSet {
    /// Returns the empty set, which belongs to no context.
    pub const fn new() -> AttrSet {
        AttrSet(None)
    }

    /// Returns whether there is no attribute.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Returns the inline spelling, as LLVM prints it. Only the first call does any work.
    #[inline]
    pub fn as_str(&self) -> &str {
        let node = self.node();
        node.text.get().unwrap_or_else(|| node.render())
    }

    /// Returns whether `a` and `b` share an allocation or are both empty. For two sets of one
    /// context, that is the same as `==`.
    #[inline]
    pub fn ptr_eq(a: &AttrSet, b: &AttrSet) -> bool {
        a.address() == b.address()
    }

    #[inline]
    pub(super) fn node(&self) -> &SetNode {
        either(self.0.as_deref(), &EMPTY_NODE)
    }

    /// Tells the set from every other for as long as it lives; 0 for the empty set.
    #[inline]
    pub(crate) fn address(&self) -> usize {
        // The allocation starts with its two counts. That is the address which the handle holds, so
        // this compiles to a plain load.
        self.0.as_ref().map_or(0, |node| Arc::as_ptr(node).addr() - size_of::<[usize; 2]>())
    }

    /// Of the contents, so equal in every context.
    #[inline]
    pub(in crate::store) fn contents_hash(&self) -> u32 {
        self.node().hash
    }

    #[inline]
    pub(super) fn is_at_home_in(&self, home: &Arc<Home>) -> bool {
        self.node().home.as_ref().is_none_or(|own| Arc::ptr_eq(own, home))
    }

    #[inline]
    pub(super) fn number(&self) -> u16 {
        self.node().number.load(Relaxed)
    }

    /// How many handles and lists' slots have the set.
    pub(in crate::store) fn holders(&self) -> usize {
        self.0.as_ref().map_or(0, Arc::strong_count)
    }

    /// No less than the set can ever hold, which it does once its text has been rendered.
    #[inline]
    pub(super) fn most_bytes(&self) -> usize {
        /// Enough for any name, or one with a number.
        const TEXT_PER_KIND: usize = 48;
        /// For all the payloads that are spelt as lists of words.
        const WORDY_TEXT: usize = 256;
        const WORDY: Word = Word::of(Kind::MEMORY)
            .union(Word::of(Kind::NO_FP_CLASS))
            .union(Word::of(Kind::CAPTURES))
            .union(Word::of(Kind::ALLOC_KIND))
            .union(Word::of(Kind::DENORMAL_FP_ENV));
        /// A byte may be printed as an escape of three, and is also held as it is.
        const PER_EXTRA_BYTE: usize = 4;
        let extra = self.extra().map_or(0, Extra::heap_bytes);
        let word = self.scalars().word;
        let of_kinds =
            TEXT_PER_KIND * word.count() + WORDY_TEXT * usize::from(word.intersects(WORDY));
        arc_bytes::<SetNode>()
            + size_of::<String>()
            + of_kinds
            + extra.saturating_mul(PER_EXTRA_BYTE)
    }

    /// What keeping the set for reuse would add to the bytes that its context keeps already.
    #[inline]
    pub(in crate::store) fn cost_to_keep(&self) -> usize {
        if self.number() == NOT_POPULAR { self.most_bytes() } else { 0 }
    }
}

impl Deref for AttrSet {
    type Target = Attrs;

    #[inline]
    fn deref(&self) -> &Attrs {
        &self.node().attrs
    }
}

/// So that whatever takes a set takes a handle or a reference alike.
impl AsRef<Attrs> for AttrSet {
    fn as_ref(&self) -> &Attrs {
        self
    }
}

impl AsRef<AttrSet> for AttrSet {
    #[inline]
    fn as_ref(&self) -> &AttrSet {
        self
    }
}

impl PartialEq for AttrSet {
    #[inline]
    fn eq(&self, other: &AttrSet) -> bool {
        AttrSet::ptr_eq(self, other) || Probe::of_set(self).matches(other.node())
    }
}

impl Eq for AttrSet {}

/// A list lends its sets and a context gives handles, so the two are often compared.
impl PartialEq<AttrSet> for &AttrSet {
    #[inline]
    fn eq(&self, other: &AttrSet) -> bool {
        **self == *other
    }
}

impl PartialEq<&AttrSet> for AttrSet {
    #[inline]
    fn eq(&self, other: &&AttrSet) -> bool {
        *self == **other
    }
}

/// The order of [`Attrs`].
impl Ord for AttrSet {
    fn cmp(&self, other: &AttrSet) -> Ordering {
        if self == other { Ordering::Equal } else { (**self).cmp(other) }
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
        state.write_u64(hash::spread(self.contents_hash().into()));
    }
}

impl fmt::Display for AttrSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for AttrSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
