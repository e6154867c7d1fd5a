//! One function header or call.

use std::ops::Range;

use crate::rules::{self, Fault, Signature};
use crate::{AttrList, Kind, Place};

/// The list of one function or call. The rest is kept only when
/// [`signatures`](super::Reader::signatures) is on.
#[derive(Clone, Debug)]
pub struct Site {
    pub(super) attrs: AttrList,
    pub(super) signature: Option<Box<Signature>>,
    pub(super) source: Option<Box<Source>>,
}

/// Where a site stands in the text.
#[derive(Clone, Debug)]
pub(super) struct Source {
    /// The name of the function or callee.
    pub(super) name: Range<usize>,
    /// Sorted by place.
    pub(super) written: Vec<Written>,
}

#[derive(Clone, Debug)]
pub(super) struct Written {
    pub(super) place: Place,
    pub(super) what: What,
    pub(super) span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum What {
    Kind(Kind),
    Key(Box<[u8]>),
    Group,
}

impl Site {
    pub(super) fn new(attrs: AttrList) -> Site {
        Site { attrs, signature: None, source: None }
    }

    /// Returns the list.
    pub fn attrs(&self) -> &AttrList {
        &self.attrs
    }

    /// Returns the signature. In bitcode it is missing where it depends on a type or an
    /// instruction that LLVM 22 does not have.
    pub fn signature(&self) -> Option<&Signature> {
        self.signature.as_deref()
    }

    /// Returns what [`rules::verify`] finds, or `None` without a [`signature`](Self::signature).
    pub fn verify(&self) -> Option<Vec<Fault>> {
        Some(rules::verify(&self.attrs, self.signature()?))
    }

    /// Returns the bytes of the text to underline for one of this site's faults: the attribute, or
    /// the `#N` that brought it in. Bitcode has none.
    pub fn span_of(&self, fault: &Fault) -> Option<Range<usize>> {
        let source = self.source.as_ref()?;
        let from = source.written.partition_point(|written| written.place < fault.place());
        let here =
            source.written[from..].iter().take_while(|written| written.place == fault.place());
        let kinds = fault.kinds().iter().map(|kind| What::Kind(*kind));
        let mut wanted =
            kinds.chain(fault.keys().map(|key| What::Key(key.into()))).take(1).chain([What::Group]);
        let written =
            wanted.find_map(|what| here.clone().filter(|written| written.what == what).last());
        Some(written.map_or(&source.name, |written| &written.span).clone())
    }
}
