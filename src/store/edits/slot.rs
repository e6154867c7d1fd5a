//! What an editor has at one place.

use alloc::borrow::Cow;
use alloc::boxed::Box;

use super::pending::Pending;
use crate::attr::Attrs;
use crate::store::sets::{AttrSet, Change, NO_ATTRS, Probe, SetRef, SetTable};

#[derive(Clone)]
pub(super) enum Slot<'a> {
    /// A set of the editor's context.
    Interned(SetRef<'a>),
    /// Attributes that the context may lack. They are changed in place, so that many edits to a wide
    /// set copy it once.
    Pending(Box<Pending>),
}

impl Default for Slot<'_> {
    fn default() -> Self {
        Slot::borrowing(&NO_ATTRS)
    }
}

impl<'a> Slot<'a> {
    #[inline]
    pub(super) fn borrowing(set: &'a AttrSet) -> Slot<'a> {
        Slot::Interned(Cow::Borrowed(set))
    }

    #[inline]
    pub(super) fn interned(&self) -> Option<&AttrSet> {
        if let Slot::Interned(set) = self { Some(set) } else { None }
    }

    pub(super) fn attrs(&self) -> &Attrs {
        match self {
            Slot::Interned(set) => set,
            Slot::Pending(pending) => pending.attrs(),
        }
    }

    /// The attributes, whose strings may be out of date.
    pub(super) fn kinds(&self) -> &Attrs {
        match self {
            Slot::Interned(set) => set,
            Slot::Pending(pending) => pending.kinds(),
        }
    }

    /// The attributes, to change.
    pub(super) fn pending(&mut self) -> &mut Pending {
        match self {
            Slot::Pending(pending) => pending,
            Slot::Interned(set) => {
                *self = Slot::Pending(Box::new(Pending::new(set)));
                self.pending()
            }
        }
    }

    #[inline(never)]
    pub(super) fn change(&mut self, change: Change, sets: &'a SetTable) {
        let existing = self.interned().and_then(|from| {
            sets.recall(from, change).map(Cow::Borrowed).or_else(|| sets.find_changed(from, change))
        });
        match existing {
            Some(to) => *self = Slot::Interned(to),
            None => self.pending().change(change),
        }
    }

    /// Interns the attributes if they are pending.
    #[inline(always)]
    pub(super) fn intern(&mut self, sets: &'a SetTable) -> &AttrSet {
        if let Slot::Interned(set) = self { set } else { self.intern_pending(sets) }
    }

    #[inline(never)]
    fn intern_pending(&mut self, sets: &'a SetTable) -> &AttrSet {
        *self = Slot::Interned(sets.intern(Probe::of_attrs(self.attrs())));
        self.interned().expect("it was interned just now")
    }
}
