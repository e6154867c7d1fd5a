//! One function header or call.

use std::ops::Range;
use std::sync::Arc;

use super::convention::Convention;
use super::source::{Source, What};
use crate::rules::{Fault, Signature};
use crate::{AttrList, Kind, Place, SiteKind};

/// The list of one function or call. The rest is kept only when
/// [`signatures`](super::Reader::signatures) is on.
#[derive(Clone, Debug)]
pub struct Site {
    // A module may have millions of calls, so a site is 16 bytes and shares all that it can.
    pub(super) facts: Arc<Facts>,
    /// Where it starts in the text, from [`Source::base`].
    pub(super) offset: u32,
    /// The index that goes with [`Facts::callee`].
    pub(super) callee: u32,
}

/// What sites that differ only in their position and callee have in common.
#[derive(Clone, Debug)]
pub(super) struct Facts {
    pub(super) attrs: AttrList,
    pub(super) kind: SiteKind,
    /// Its index is always 0.
    pub(super) callee: Option<Callee>,
    pub(super) convention: Convention,
    pub(super) is_must_tail: bool,
    pub(super) signature: Option<Arc<Signature>>,
    pub(super) source: Option<Arc<Source>>,
}

/// What a call calls. A cast between typed pointers around a name makes no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Callee {
    /// The one with this index in [`Module::functions`](super::Module::functions).
    Function(usize),
    /// The one with this index in [`Module::aliases`](super::Module::aliases).
    Alias(usize),
    /// Inline assembly.
    InlineAsm,
    /// A computed address, or an intrinsic that the text leaves undeclared.
    Other,
}

impl Callee {
    pub(super) fn index(self) -> usize {
        if let Callee::Function(index) | Callee::Alias(index) = self { index } else { 0 }
    }

    pub(super) fn with_index(self, index: usize) -> Callee {
        match self {
            Callee::Function(_) => Callee::Function(index),
            Callee::Alias(_) => Callee::Alias(index),
            other => other,
        }
    }
}

impl Site {
    /// Returns the list.
    pub fn attrs(&self) -> &AttrList {
        &self.facts.attrs
    }

    /// Returns the signature. In bitcode it is missing where it depends on a type or an
    /// instruction that this crate does not know.
    pub fn signature(&self) -> Option<&Signature> {
        self.facts.signature.as_deref()
    }

    /// The calling convention, if the site has a [`signature`](Self::signature).
    pub(crate) fn convention(&self) -> Convention {
        self.facts.convention
    }

    /// Returns what is called, if the site is a call that has a [`signature`](Self::signature).
    pub fn callee(&self) -> Option<Callee> {
        Some(self.facts.callee?.with_index(self.callee as usize))
    }

    /// Returns whether it is a function, a call, or a call of inline assembly. Without a
    /// [`signature`](Self::signature) the last counts as a call.
    pub fn kind(&self) -> SiteKind {
        self.facts.kind
    }

    /// Returns the bytes of the text that name the function or the callee. Bitcode has none.
    pub fn span(&self) -> Option<Range<usize>> {
        self.in_text(|source| source.name.clone())
    }

    /// Returns the bytes of the text to underline for one of this site's faults: the attribute, or
    /// the `#N` that brought it in. Bitcode has none.
    pub fn span_of(&self, fault: &Fault) -> Option<Range<usize>> {
        match fault.kinds().first() {
            Some(kind) => self.span_of_kind(fault.place(), *kind),
            None => self.span_of_key(fault.place(), fault.keys().next().unwrap_or_default()),
        }
    }

    /// As [`span_of`](Self::span_of). Where the kind is not written, it is the name's.
    pub(crate) fn span_of_kind(&self, place: Place, kind: Kind) -> Option<Range<usize>> {
        self.in_text(|source| source.span_of(place, &What::Kind(kind)))
    }

    /// The same for a string attribute.
    pub(crate) fn span_of_key(&self, place: Place, key: &[u8]) -> Option<Range<usize>> {
        self.in_text(|source| source.span_of(place, &What::Key(key.into())))
    }

    /// What the positions of its source are counted from.
    pub(super) fn start(&self) -> usize {
        self.facts.source.as_ref().map_or(0, |source| source.base) + self.offset as usize
    }

    fn in_text(&self, span: impl FnOnce(&Source) -> Range<usize>) -> Option<Range<usize>> {
        let span = span(self.facts.source.as_ref()?);
        Some(self.start() + span.start..self.start() + span.end)
    }
}
