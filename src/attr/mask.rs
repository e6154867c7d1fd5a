//! A set of kinds and string keys, without values.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::string::String;
use core::fmt;

use super::{Attrs, Kind, Word};

/// Kinds and string keys, usually to remove from a set.
///
/// ```
/// use irattr::{Attr, AttrBuilder, AttrMask, Kind};
///
/// let mut mask = AttrMask::from([Kind::NON_NULL, Kind::DEREFERENCEABLE]);
/// mask.add_string("k");
///
/// let mut attrs = AttrBuilder::from([Attr::NO_UNDEF, Attr::dereferenceable(8)?]);
/// attrs.add_string("k", "v").remove(&mask);
/// assert_eq!(attrs.to_string(), "noundef");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct AttrMask {
    kinds: Word,
    keys: BTreeSet<Box<[u8]>>,
}

impl AttrMask {
    /// Returns a mask that names nothing.
    pub const fn new() -> AttrMask {
        AttrMask { kinds: Word::empty(), keys: BTreeSet::new() }
    }

    pub(super) fn word(&self) -> Word {
        self.kinds
    }

    /// Adds `kind`.
    pub fn add(&mut self, kind: Kind) -> &mut AttrMask {
        self.kinds |= Word::of(kind);
        self
    }

    /// Adds the string key `key`.
    pub fn add_string(&mut self, key: impl AsRef<[u8]>) -> &mut AttrMask {
        self.keys.insert(key.as_ref().into());
        self
    }

    /// Returns whether the mask names `kind`.
    pub fn has(&self, kind: Kind) -> bool {
        self.kinds.has(kind)
    }

    /// Returns whether the mask names the string key `key`.
    pub fn has_string(&self, key: impl AsRef<[u8]>) -> bool {
        self.keys.contains(key.as_ref())
    }

    /// Returns whether the mask names nothing.
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty() && self.keys.is_empty()
    }

    /// Returns the kinds named, in print order.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + Clone + use<> {
        self.kinds.kinds()
    }

    /// Returns the string keys named, sorted.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &[u8]> + Clone {
        self.keys.iter().map(|key| &**key)
    }
}

impl FromIterator<Kind> for AttrMask {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> AttrMask {
        AttrMask { kinds: kinds.into_iter().map(Word::of).collect(), keys: BTreeSet::new() }
    }
}

impl Extend<Kind> for AttrMask {
    fn extend<I: IntoIterator<Item = Kind>>(&mut self, kinds: I) {
        kinds.into_iter().for_each(|kind| _ = self.add(kind));
    }
}

impl<const N: usize> From<[Kind; N]> for AttrMask {
    fn from(kinds: [Kind; N]) -> AttrMask {
        kinds.into_iter().collect()
    }
}

impl Attrs {
    /// Returns whether any kind or key of `mask` is present.
    pub fn has_any(&self, mask: &AttrMask) -> bool {
        // Through the fewer keys, since either side may have thousands.
        self.scalars.word.intersects(mask.word())
            || if mask.keys().size_hint().0 < self.strings().len() {
                mask.keys().any(|key| self.has_string(key))
            } else {
                self.strings().any(|(key, _)| mask.has_string(key))
            }
    }
}

/// Names every kind and key of the attributes.
impl From<&Attrs> for AttrMask {
    fn from(attrs: &Attrs) -> AttrMask {
        let keys = attrs.strings().map(|(key, _)| key.into()).collect();
        AttrMask { kinds: attrs.scalars.word & Word::KINDS, keys }
    }
}

impl fmt::Debug for AttrMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys = self.keys().map(String::from_utf8_lossy);
        f.debug_set().entries(self.kinds()).entries(keys).finish()
    }
}
