//! From one interned set to another. In each edit, the id must be one of this table's.

use super::hash;
use super::set::{Probe, SetId};
use super::set_table::{IfAbsent, SetTable};
use super::shortcuts::Step;
use crate::attr::{Attr, Kind, Selection};

/// An edit that needs no memory of its own.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// A flag with 0, or a kind with its integer.
    Add(Kind, u64),
    Remove(Kind),
}

impl Change {
    #[inline]
    fn step(self) -> Option<Step> {
        match self {
            Change::Add(kind, int) => Step::add(kind, int),
            Change::Remove(kind) => Some(Step::remove(kind)),
        }
    }
}

impl SetTable {
    /// The result of `change`, if it was made lately. `from` may be any number.
    #[inline]
    pub(super) fn recall(&self, from: SetId, change: Change) -> Option<SetId> {
        self.memo.get(from, change.step()?)
    }

    /// Works out the result of `change`, and remembers it.
    #[inline(never)]
    pub(super) fn apply(&self, from: SetId, change: Change, if_absent: IfAbsent) -> Option<SetId> {
        let set = self.get(from);
        let mut scalars = *set.scalars();
        match change {
            Change::Add(kind, int) => scalars.insert(kind, int),
            Change::Remove(kind) => scalars.remove(kind),
        }
        let result = match change {
            _ if scalars == *set.scalars() => set,
            Change::Remove(kind) if kind.row().payload.is_object() => {
                self.find(Probe::of_attrs(set.to_builder().remove(kind)), if_absent)?
            }
            _ => self.find(Probe::of_set(set).with_scalars(&scalars), if_absent)?,
        };
        if let Some(step) = change.step() {
            self.memo.remember(from, step, result.id);
        }
        Some(result.id)
    }

    #[inline(always)]
    fn changed(&self, from: SetId, change: Change) -> SetId {
        let result = self.recall(from, change);
        let result = result.or_else(|| self.apply(from, change, IfAbsent::Insert));
        result.expect("an absent set is inserted")
    }

    #[inline(always)]
    pub(super) fn with(&self, from: SetId, attr: Attr) -> SetId {
        match attr.into_scalar() {
            Ok((kind, int)) => self.changed(from, Change::Add(kind, int)),
            Err(attr) => self.with_extra(from, attr),
        }
    }

    fn with_extra(&self, from: SetId, attr: Attr) -> SetId {
        let set = self.get(from);
        let Some((key, value)) = attr.key().zip(attr.value()) else {
            return self.intern(set.to_builder().add(attr)).id;
        };
        if set.string_bytes(key) == Some(value) {
            return from;
        }
        // Checking a guess at the result allocates nothing, unlike building it to look it up.
        let (old, edit) = (set.extra_or_empty(), hash::of_string_edit(from.0, key, value));
        if let Some(guess) = self.recent.guess(edit).map(|id| self.get(id))
            && guess.scalars() == set.scalars()
            && guess.extra_or_empty().is_with_string(old, key, value)
        {
            return guess.id;
        }
        let id =
            self.find_or_insert(Probe::new(set.scalars(), Some(&old.with_string(key, value)))).id;
        self.recent.remember(edit, id);
        id
    }

    #[inline(always)]
    pub(super) fn without(&self, from: SetId, what: Selection<'_>) -> SetId {
        match what {
            Selection::Kind(kind) => self.changed(from, Change::Remove(kind)),
            _ => self.without_many(from, what),
        }
    }

    fn without_many(&self, from: SetId, what: Selection<'_>) -> SetId {
        let set = self.get(from);
        if what.is_in(set) { self.intern(set.to_builder().remove_selection(what)).id } else { from }
    }
}
