//! The classic list: a word for each index.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::iter::Copied;
use core::slice;

use super::Attributes;

/// A classic word for each index in use: 0 is the result, `n + 1` is parameter `n`, and
/// [`List::FUNCTION`] is the function.
///
/// Slots are sorted by index and never empty. A list is an immutable value that is cheap to clone,
/// and the empty one has no allocation. `Display` gives the dump of 2012.
///
/// ```
/// use irattr::classic::{Flags, List};
///
/// let list = List::new().with(List::FUNCTION, Flags::NO_UNWIND).with(1, Flags::NO_CAPTURE);
/// assert_eq!(list.to_string(), "PAL[ {1,nocapture} {4294967295,nounwind} ]");
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct List(Option<Arc<[(u32, Attributes)]>>);

impl List {
    /// The index of the result.
    pub const RETURN: u32 = 0;
    /// The index of the function.
    pub const FUNCTION: u32 = u32::MAX;

    /// Returns the empty list.
    pub const fn new() -> List {
        List(None)
    }

    /// Returns the list of these slots, in any order. Words for one index are merged as by `|`.
    pub fn from_slots(slots: impl IntoIterator<Item = (u32, Attributes)>) -> List {
        let mut slots: Vec<_> = slots.into_iter().filter(|(_, word)| !word.is_empty()).collect();
        slots.sort_by_key(|(index, _)| *index);
        slots.dedup_by(|later, kept| {
            if later.0 == kept.0 {
                kept.1 = kept.1 | later.1;
            }
            later.0 == kept.0
        });
        List((!slots.is_empty()).then(|| slots.into()))
    }

    /// Returns each index in use with its word, in ascending order.
    pub fn slots(&self) -> &[(u32, Attributes)] {
        self.0.as_deref().unwrap_or_default()
    }

    /// Returns the number of slots.
    pub fn len(&self) -> usize {
        self.slots().len()
    }

    /// Returns whether there is no slot.
    pub const fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Returns the word at `index`, which may be empty.
    pub fn get(&self, index: u32) -> Attributes {
        let position = self.slots().binary_search_by_key(&index, |(index, _)| *index);
        position.map_or(Attributes::NONE, |position| self.slots()[position].1)
    }

    /// Returns the first index whose word [has any](Attributes::has_any) of `wanted`. The function
    /// counts, and comes last.
    pub fn find(&self, wanted: impl Into<Attributes>) -> Option<u32> {
        let wanted = wanted.into();
        self.slots().iter().find(|(_, word)| word.has_any(wanted)).map(|(index, _)| *index)
    }

    /// Returns the list with `word` added at `index`, as by `|`.
    ///
    /// This copies the list. To add many, give them all to [`from_slots`](Self::from_slots).
    #[must_use]
    pub fn with(&self, index: u32, word: impl Into<Attributes>) -> List {
        self.replaced(index, self.get(index) | word)
    }

    /// Returns the list with `word` [removed](Attributes::without) at `index`.
    ///
    /// This copies the list. To remove many, map its [`slots`](Self::slots) and collect them.
    #[must_use]
    pub fn without(&self, index: u32, word: impl Into<Attributes>) -> List {
        self.replaced(index, self.get(index).without(word))
    }

    fn replaced(&self, index: u32, word: Attributes) -> List {
        if word == self.get(index) {
            return self.clone();
        }
        let others = self.slots().iter().copied().filter(|(other, _)| *other != index);
        List::from_slots(others.chain([(index, word)]))
    }
}

/// Does as [`List::from_slots`].
impl FromIterator<(u32, Attributes)> for List {
    fn from_iter<I: IntoIterator<Item = (u32, Attributes)>>(slots: I) -> List {
        List::from_slots(slots)
    }
}

impl<'a> IntoIterator for &'a List {
    type Item = (u32, Attributes);
    type IntoIter = Copied<slice::Iter<'a, (u32, Attributes)>>;

    fn into_iter(self) -> Self::IntoIter {
        self.slots().iter().copied()
    }
}

impl fmt::Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PAL[ ")?;
        self.slots().iter().try_for_each(|(index, word)| write!(f, "{{{index},{word}}} "))?;
        f.write_str("]")
    }
}

impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
