//! From one interned set to another. In each edit, the first set must be one of this table's.

use alloc::borrow::Cow;
use alloc::boxed::Box;

use super::memo::{EditMemo, Step};
use super::set::{AttrSet, Probe};
use super::table::{SetRef, SetTable};
use crate::attr::{Attr, Kind, Selection};

/// An edit that needs no memory of its own.
#[derive(Clone, Copy)]
pub(in crate::store) enum Change {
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
    #[inline(always)]
    fn recall_step(&self, from: &AttrSet, step: Step) -> Option<&AttrSet> {
        self.popular.get()?.get(self.memo.get()?.get(from.number(), step)?)
    }

    fn remember(&self, from: &AttrSet, step: Option<Step>, to: &AttrSet) {
        self.note_request(from);
        if let (Some(step), Some(_)) = (step, self.popular.get()) {
            let memo = self.memo.get_or_init(|| Box::new(EditMemo::new()));
            memo.remember(from.number(), step, to.number());
        }
    }

    /// The result of `change`, if it was made lately.
    #[inline(always)]
    pub(in crate::store) fn recall(&self, from: &AttrSet, change: Change) -> Option<&AttrSet> {
        self.recall_step(from, change.step()?)
    }

    /// Works out the result of `change`, gives it to `look_up`, and remembers the answer.
    #[inline(always)]
    fn apply<'a>(
        &'a self,
        from: &AttrSet,
        change: Change,
        look_up: impl Fn(Probe<'_>) -> Option<SetRef<'a>>,
    ) -> Option<SetRef<'a>> {
        let mut scalars = *from.scalars();
        match change {
            Change::Add(kind, int) => scalars.insert(kind, int),
            Change::Remove(kind) => scalars.remove(kind),
        }
        let result = match change {
            _ if scalars == *from.scalars() => Cow::Owned(from.clone()),
            Change::Remove(kind) if kind.row().payload.is_object() => {
                look_up(Probe::of_attrs(from.to_builder().remove(kind)))?
            }
            _ => look_up(Probe::of_set(from).with_scalars(&scalars))?,
        };
        self.remember(from, change.step(), &result);
        Some(result)
    }

    /// The result of `change`, if that set exists.
    pub(in crate::store) fn find_changed(
        &self,
        from: &AttrSet,
        change: Change,
    ) -> Option<SetRef<'_>> {
        self.apply(from, change, |probe| self.find(probe))
    }

    #[inline(never)]
    fn intern_changed(&self, from: &AttrSet, change: Change) -> SetRef<'_> {
        self.apply(from, change, |probe| Some(self.intern(probe))).expect("interning finds any set")
    }

    #[inline(always)]
    fn changed(&self, from: &AttrSet, change: Change) -> SetRef<'_> {
        self.recall(from, change).map_or_else(|| self.intern_changed(from, change), Cow::Borrowed)
    }

    #[inline(always)]
    pub(in crate::store) fn with(&self, from: &AttrSet, attr: Attr) -> SetRef<'_> {
        match attr.into_scalar() {
            Ok((kind, int)) => self.changed(from, Change::Add(kind, int)),
            Err(attr) => self.with_extra(from, attr),
        }
    }

    fn with_extra(&self, from: &AttrSet, attr: Attr) -> SetRef<'_> {
        let Some((key, value)) = attr.key().zip(attr.value()) else {
            return self.intern(Probe::of_attrs(from.to_builder().add(attr)));
        };
        if from.string_bytes(key) == Some(value) {
            return Cow::Owned(from.clone());
        }
        // Checking a guess at the result allocates nothing, unlike building it to look it up.
        let (old, step) = (from.extra_or_empty(), Step::add_string(key, value));
        if let Some(guess) = self.recall_step(from, step)
            && guess.extra_or_empty().is_with_string(old, key, value)
        {
            return Cow::Borrowed(guess);
        }
        let result = self.intern(Probe::new(from.scalars(), Some(&old.with_string(key, value))));
        self.remember(from, Some(step), &result);
        result
    }

    #[inline(always)]
    pub(in crate::store) fn without(&self, from: &AttrSet, what: Selection<'_>) -> SetRef<'_> {
        match what {
            Selection::Kind(kind) => self.changed(from, Change::Remove(kind)),
            _ => self.without_many(from, what),
        }
    }

    fn without_many(&self, from: &AttrSet, what: Selection<'_>) -> SetRef<'_> {
        match what.is_in(from) {
            true => self.intern(Probe::of_attrs(from.to_builder().remove_selection(what))),
            false => Cow::Owned(from.clone()),
        }
    }
}
