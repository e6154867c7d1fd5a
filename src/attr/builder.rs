//! A mutable set of attributes.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

use super::attribute::Repr;
use super::extra::{ALL_BYTES, Extra, Object};
use super::{Attr, Attrs, Kind, Scalars, Selection, Selector, Type, UnknownAttr};

/// The attributes of one place while they are being changed. It needs no context.
///
/// Its getters are those of [`Attrs`]. [`Context::intern`](crate::Context::intern) turns it into
/// a set. Adding a kind or key that is present replaces its value.
///
/// ```
/// use irattr::{Align, Attr, AttrBuilder, Kind};
///
/// let mut attrs = AttrBuilder::from([Attr::NO_UNDEF, Attr::NO_ALIAS]);
/// attrs.add(Attr::align(Align::from_bytes(4)?));
/// attrs.add(Attr::align(Align::from_bytes(8)?)).remove(Kind::NO_ALIAS);
/// assert_eq!(attrs.to_string(), "noundef align 8");
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttrBuilder(Attrs);

impl AttrBuilder {
    /// Returns an empty builder, without allocating.
    pub const fn new() -> AttrBuilder {
        AttrBuilder(Attrs::EMPTY)
    }

    #[inline]
    fn extra_mut(&mut self) -> &mut Extra {
        self.0.extra.get_or_insert_default()
    }

    /// Adds `attr`.
    #[inline]
    pub fn add(&mut self, attr: Attr) -> &mut AttrBuilder {
        match attr.0 {
            Repr::Scalar(kind, int) => self.0.scalars.insert(kind, int),
            Repr::Object(kind, object) => self.add_object(kind, object),
            Repr::String(pair) => self.extra_mut().strings.insert(pair.key(), pair.value()),
            Repr::Unknown(unknown) => self.extra_mut().insert_unknown(unknown),
        }
        self
    }

    fn add_object(&mut self, kind: Kind, object: Object) {
        self.0.scalars.insert(kind, 0);
        match object {
            Object::Bytes(ALL_BYTES) => self.remove_object(kind),
            object => self.extra_mut().insert_object(kind, object),
        }
    }

    fn remove_object(&mut self, kind: Kind) {
        if let Some(extra) = &mut self.0.extra {
            extra.remove_object(kind);
        }
    }

    /// Adds the string attribute `"key"="value"` without making an [`Attr`] of it first.
    ///
    /// A key out of order moves the keys after it. To add many thousands in any order, use
    /// [`extend`](Extend::extend), which sorts once.
    #[inline]
    pub fn add_string(
        &mut self,
        key: impl AsRef<[u8]>,
        value: impl AsRef<[u8]>,
    ) -> &mut AttrBuilder {
        self.extra_mut().strings.insert(key.as_ref(), value.as_ref());
        self
    }

    /// Adds every attribute of `other`. Where both have a kind or key, `other`'s value wins.
    ///
    /// Keys out of order move those after them, as in [`add_string`](Self::add_string). To gather
    /// many sets, [`extend`](Extend::extend) once with all their attributes.
    pub fn add_all(&mut self, other: &Attrs) -> &mut AttrBuilder {
        for kind in other.kinds() {
            match other.object(kind) {
                Some(object) => self.add_object(kind, object.clone()),
                None => self.0.scalars.insert(kind, other.scalars.int(kind)),
            }
        }
        if let Some(theirs) = other.extra() {
            self.add_all_unknown(theirs.unknown().cloned().collect());
            self.extra_mut().strings.insert_all(theirs.strings.iter());
        }
        self
    }

    #[inline]
    fn add_all_unknown(&mut self, all: Vec<UnknownAttr>) {
        if !all.is_empty() {
            self.extra_mut().insert_all_unknown(all);
        }
    }

    /// Removes a [`Kind`], what goes by a [name](Selector), or all that an
    /// [`AttrMask`](crate::AttrMask) names.
    #[inline]
    pub fn remove(&mut self, what: impl Selector) -> &mut AttrBuilder {
        self.remove_selection(what.selection())
    }

    pub(crate) fn remove_selection(&mut self, what: Selection<'_>) -> &mut AttrBuilder {
        match what {
            Selection::Kind(kind) => self.remove_kind(kind),
            Selection::Name(name) if self.has_string(name) => _ = self.remove(name.as_bytes()),
            Selection::Name(name) => _ = self.remove_word(name),
            Selection::Key(key) => {
                if let Some(extra) = &mut self.0.extra {
                    extra.strings.remove(key);
                }
            }
            Selection::Mask(mask) => {
                (self.scalars.word & mask.word()).kinds().for_each(|kind| self.remove_kind(kind));
                self.retain_strings(|key, _| !mask.has_string(key));
            }
        }
        self
    }

    /// Removes all that goes by `name` but the string with that key.
    pub(crate) fn remove_word(&mut self, name: &str) -> &mut AttrBuilder {
        self.kinds_named(name).for_each(|kind| self.remove_kind(kind));
        if self.has_unknown_named(name) {
            self.extra_mut().retain_unknown(|unknown| unknown.name() != Some(name));
        }
        self
    }

    fn remove_kind(&mut self, kind: Kind) {
        self.0.scalars.remove(kind);
        self.remove_object(kind);
    }

    fn retain_strings(&mut self, keep: impl FnMut(&[u8], &[u8]) -> bool) {
        if let Some(extra) = &mut self.0.extra {
            extra.strings.retain(keep);
        }
    }

    /// Keeps only the attributes for which `keep` returns `true`.
    pub fn retain(&mut self, mut keep: impl FnMut(&Attr) -> bool) -> &mut AttrBuilder {
        for kind in self.kinds() {
            if self.get(kind).is_some_and(|attr| !keep(&attr)) {
                self.remove_kind(kind);
            }
        }
        if let Some(extra) = &mut self.0.extra {
            extra.retain_unknown(|unknown| keep(&unknown.clone().into()));
        }
        self.retain_strings(|key, value| keep(&Attr::string(key, value)));
        self
    }

    /// Replaces each type that an attribute holds with what `map` returns for it.
    pub fn map_types(&mut self, mut map: impl FnMut(&Type) -> Type) -> &mut AttrBuilder {
        for ty in self.0.extra.iter_mut().flat_map(|extra| extra.types_mut()) {
            *ty = map(ty);
        }
        self
    }

    /// Removes everything but keeps the buffers, so that filling it again allocates nothing.
    #[inline]
    pub fn clear(&mut self) -> &mut AttrBuilder {
        self.0.scalars = Scalars::EMPTY;
        if let Some(extra) = &mut self.0.extra {
            extra.clear();
        }
        self
    }
}

/// Set algebra on whole attributes, values included.
///
/// To merge two calls, which must weaken values rather than compare them, see
/// [`rules`](crate::rules).
impl Attrs {
    /// Returns a mutable copy.
    #[must_use]
    pub fn to_builder(&self) -> AttrBuilder {
        AttrBuilder(Attrs::from_parts(self.scalars, self.extra()))
    }

    /// Returns the attributes of both. Where both have a kind or key, `other`'s value wins.
    #[must_use = "this makes a new builder; `add_all` changes one"]
    pub fn union(&self, other: &Attrs) -> AttrBuilder {
        let mut result = self.to_builder();
        result.add_all(other);
        result
    }

    /// Returns the attributes that `other` lacks, or has with another value.
    #[must_use = "this makes a new builder; `remove` changes one"]
    pub fn difference(&self, other: &Attrs) -> AttrBuilder {
        self.iter().filter(|attr| !other.contains(attr)).collect()
    }
}

impl Deref for AttrBuilder {
    type Target = Attrs;

    #[inline]
    fn deref(&self) -> &Attrs {
        &self.0
    }
}

impl AsRef<Attrs> for AttrBuilder {
    fn as_ref(&self) -> &Attrs {
        self
    }
}

impl Default for AttrBuilder {
    fn default() -> AttrBuilder {
        AttrBuilder::new()
    }
}

impl Clone for AttrBuilder {
    fn clone(&self) -> AttrBuilder {
        self.to_builder()
    }
}

impl Extend<Attr> for AttrBuilder {
    fn extend<I: IntoIterator<Item = Attr>>(&mut self, attrs: I) {
        let (mut pairs, mut all_unknown) = (Vec::new(), Vec::new());
        for attr in attrs {
            match attr.0 {
                Repr::String(pair) => pairs.push(pair),
                Repr::Unknown(unknown) => all_unknown.push(unknown),
                _ => _ = self.add(attr),
            }
        }
        self.add_all_unknown(all_unknown);
        if !pairs.is_empty() {
            let pairs = pairs.iter().map(|pair| (pair.key(), pair.value()));
            self.extra_mut().strings.insert_all(pairs);
        }
    }
}

/// Copies without cloning each attribute first. Strings that come in order need no sort.
impl<'a> Extend<&'a Attr> for AttrBuilder {
    #[inline]
    fn extend<I: IntoIterator<Item = &'a Attr>>(&mut self, attrs: I) {
        let mut later = Vec::new();
        for attr in attrs {
            // One test for the usual case. A `match` becomes a jump that is often mispredicted.
            if let Repr::Scalar(kind, int) = attr.0 {
                self.0.scalars.insert(kind, int);
            } else if !(later.is_empty() && self.add_if_last_string(attr)) {
                self.add_or_put_off(attr, &mut later);
            }
        }
        if !later.is_empty() {
            self.add_put_off(&later);
        }
    }
}

impl AttrBuilder {
    #[inline]
    fn add_if_last_string(&mut self, attr: &Attr) -> bool {
        matches!(&attr.0, Repr::String(pair)
            if self.extra_mut().strings.try_push_joined(pair.bytes(), pair.key()))
    }

    #[inline(never)]
    fn add_or_put_off<'a>(&mut self, attr: &'a Attr, later: &mut Vec<&'a Attr>) {
        match &attr.0 {
            Repr::Object(kind, object) => self.add_object(*kind, object.clone()),
            _ => later.push(attr),
        }
    }

    /// Adds strings and unknown attributes, with one sort for each.
    #[cold]
    fn add_put_off(&mut self, attrs: &[&Attr]) {
        self.add_all_unknown(attrs.iter().filter_map(|attr| attr.as_unknown()).cloned().collect());
        let pairs = attrs.iter().filter_map(|attr| attr.key().zip(attr.value()));
        self.extra_mut().strings.insert_all(pairs);
    }
}

impl FromIterator<Attr> for AttrBuilder {
    fn from_iter<I: IntoIterator<Item = Attr>>(attrs: I) -> AttrBuilder {
        let mut builder = AttrBuilder::new();
        builder.extend(attrs);
        builder
    }
}

impl<'a> FromIterator<&'a Attr> for AttrBuilder {
    fn from_iter<I: IntoIterator<Item = &'a Attr>>(attrs: I) -> AttrBuilder {
        let mut builder = AttrBuilder::new();
        builder.extend(attrs);
        builder
    }
}

impl From<&Attrs> for AttrBuilder {
    fn from(attrs: &Attrs) -> AttrBuilder {
        attrs.to_builder()
    }
}

impl<const N: usize> From<[Attr; N]> for AttrBuilder {
    fn from(attrs: [Attr; N]) -> AttrBuilder {
        attrs.into_iter().collect()
    }
}

impl fmt::Display for AttrBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for AttrBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}
