//! Where the attributes of a site stand in the text.

use std::ops::Range;

use crate::{Attr, Kind, Place};

/// The positions in one function header or call, counted from its start. Most calls are laid out
/// like many others, so they share one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Source {
    /// What the site's own 32-bit offset is counted from: 0, but in a text of over 4 GiB.
    pub(super) base: usize,
    /// The name of the function or callee.
    pub(super) name: Range<usize>,
    /// Sorted by place, and then by position.
    pub(super) written: Vec<Written>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Written {
    pub(super) place: Place,
    pub(super) what: What,
    pub(super) span: Range<usize>,
    /// Whether it is a word without a value, as the retired ones are. A group is bare unless it
    /// has `memory(...)`.
    pub(super) is_bare: bool,
}

/// What is written, without its value. The order is the one in which LLVM prints.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum What {
    /// Nothing: the point after which the place's attributes go. Noted only for editing.
    Start,
    /// A retired word counts as the kind that it is now.
    Kind(Kind),
    /// The name of an unknown attribute that was kept.
    Unknown(Box<[u8]>),
    /// One that was left out of the list.
    Skipped,
    Key(Box<[u8]>),
    /// A use of the group with this number.
    Group(u64),
}

impl What {
    pub(super) fn of(attr: &Attr) -> What {
        match (attr.kind(), attr.as_unknown()) {
            (Some(kind), _) => What::Kind(kind),
            (_, Some(unknown)) => {
                What::Unknown(unknown.name().unwrap_or_default().as_bytes().into())
            }
            (None, None) => What::Key(attr.key().unwrap_or_default().into()),
        }
    }
}

impl Source {
    pub(super) fn at(&self, place: Place) -> &[Written] {
        let rest = &self.written[self.written.partition_point(|item| item.place < place)..];
        &rest[..rest.partition_point(|item| item.place == place)]
    }

    /// The attribute itself, or else the group that may have brought it in, or else the name.
    pub(super) fn span_of(&self, place: Place, what: &What) -> Range<usize> {
        let here = self.at(place);
        let own = here.iter().rfind(|item| item.what == *what);
        let group = || here.iter().rfind(|item| matches!(item.what, What::Group(_)));
        own.or_else(group).map_or(&self.name, |item| &item.span).clone()
    }
}
