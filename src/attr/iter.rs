//! Going through the attributes of a set.

use core::fmt;
use core::iter::FusedIterator;
use core::ops::Range;

use super::attribute::Attr;
use super::attrs::Attrs;
use super::builder::AttrBuilder;
use super::word::Kinds;

impl Attrs {
    /// Returns every attribute, in print order.
    ///
    /// This copies each string; [`kinds`](Self::kinds) and [`strings`](Self::strings) copy nothing.
    #[inline]
    pub fn iter(&self) -> AttrIter<'_> {
        let extra = self.extra_or_empty();
        let (unknown, strings) = (0..extra.unknown_count(), 0..extra.strings.len());
        AttrIter { attrs: self, kinds: self.scalars.word.kinds(), unknown, strings }
    }
}

/// The attributes of a set, in print order. From [`Attrs::iter`].
#[derive(Clone)]
pub struct AttrIter<'a> {
    attrs: &'a Attrs,
    kinds: Kinds,
    unknown: Range<usize>,
    strings: Range<usize>,
}

impl Iterator for AttrIter<'_> {
    type Item = Attr;

    #[inline]
    fn next(&mut self) -> Option<Attr> {
        let extra = self.attrs.extra_or_empty();
        if let Some(kind) = self.kinds.next() {
            self.attrs.get(kind)
        } else if let Some(index) = self.unknown.next() {
            extra.unknown_at(index).cloned().map(Attr::from)
        } else {
            let (key, value) = extra.strings.pair_at(self.strings.next()?);
            Some(Attr::string(key, value))
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.kinds.len() + self.unknown.len() + self.strings.len();
        (len, Some(len))
    }
}

impl ExactSizeIterator for AttrIter<'_> {}

impl FusedIterator for AttrIter<'_> {}

impl fmt::Debug for AttrIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<'a> IntoIterator for &'a Attrs {
    type Item = Attr;
    type IntoIter = AttrIter<'a>;

    fn into_iter(self) -> AttrIter<'a> {
        self.iter()
    }
}

impl<'a> IntoIterator for &'a AttrBuilder {
    type Item = Attr;
    type IntoIter = AttrIter<'a>;

    fn into_iter(self) -> AttrIter<'a> {
        self.iter()
    }
}
