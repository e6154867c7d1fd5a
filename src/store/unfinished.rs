//! The sets that an editor has made and its context lacks.
//!
//! They get ids past the context's, so a draft moves them about like any other. Places may share
//! one until it is changed, so a wide set that stands at many places is copied and hashed once.

use hashbrown::HashMap;

use super::pending::Pending;
use super::set::{AttrSet, Probe, SetId};
use super::set_table::SetTable;
use crate::attr::Attrs;

#[inline]
pub(super) fn is_unfinished(id: SetId) -> bool {
    id.0 >= SetId::LIMIT
}

fn index(id: SetId) -> Option<usize> {
    id.0.checked_sub(SetId::LIMIT).map(|index| index as usize)
}

enum State {
    /// A copy of another context's set.
    Foreign(AttrSet),
    Changed(Pending),
    /// Interned at the end; or the empty set, in an entry that is free.
    Done(SetId),
}

impl Clone for State {
    fn clone(&self) -> State {
        match self {
            State::Foreign(set) => State::Foreign(Probe::of_set(set).to_set(set.id)),
            State::Changed(pending) => State::Changed(pending.clone()),
            State::Done(id) => State::Done(*id),
        }
    }
}

#[derive(Clone)]
struct Entry {
    /// How many places have it.
    uses: usize,
    state: State,
}

#[derive(Clone, Default)]
pub(super) struct Unfinished {
    entries: Vec<Entry>,
    free: Vec<SetId>,
    /// Where the foreign set with a hash was put. The entry may have changed since.
    foreign: HashMap<u32, SetId>,
}

impl Unfinished {
    fn state(&self, id: SetId) -> Option<&State> {
        Some(&self.entries[index(id)?].state)
    }

    fn entry_mut(&mut self, id: SetId) -> Option<&mut Entry> {
        Some(&mut self.entries[index(id)?])
    }

    /// A new entry, which no place has yet.
    fn push(&mut self, state: State) -> SetId {
        let id = self.free.pop().unwrap_or(SetId(SetId::LIMIT + self.entries.len() as u32));
        match index(id).and_then(|index| self.entries.get_mut(index)) {
            Some(entry) => entry.state = state,
            None => self.entries.push(Entry { uses: 0, state }),
        }
        id
    }

    /// Counts one more place that has `id`, unless it is the context's.
    pub(super) fn retain(&mut self, id: SetId) {
        if let Some(entry) = self.entry_mut(id) {
            entry.uses += 1;
        }
    }

    pub(super) fn release(&mut self, id: SetId) {
        let Some(entry) = self.entry_mut(id) else { return };
        entry.uses -= 1;
        if entry.uses == 0 {
            if let State::Foreign(set) =
                std::mem::replace(&mut entry.state, State::Done(SetId::EMPTY))
            {
                self.foreign.remove(&set.hash);
            }
            self.free.push(id);
        }
    }

    pub(super) fn attrs(&self, id: SetId) -> &Attrs {
        match self.state(id) {
            Some(State::Changed(pending)) => pending.attrs(),
            _ => self.kinds(id),
        }
    }

    /// The attributes, whose strings may be out of date.
    pub(super) fn kinds(&self, id: SetId) -> &Attrs {
        match self.state(id) {
            Some(State::Foreign(set)) => set,
            Some(State::Changed(pending)) => pending.kinds(),
            Some(State::Done(_)) | None => unreachable!("no place has a free entry"),
        }
    }

    /// The id of a copy of `set`, for the caller to retain.
    pub(super) fn copy_of(&mut self, set: &AttrSet) -> SetId {
        if let Some(&id) = self.foreign.get(&set.hash)
            && matches!(self.state(id), Some(State::Foreign(copy)) if copy == set)
        {
            return id;
        }
        let id = self.push(State::Foreign(Probe::of_set(set).to_set(set.id)));
        self.foreign.insert(set.hash, id);
        id
    }

    /// Gives one of the places that have `old` a set of its own, and returns that.
    pub(super) fn make_mut(&mut self, old: SetId, sets: &SetTable) -> (SetId, &mut Pending) {
        let copy = match index(old).map(|index| &self.entries[index]) {
            Some(Entry { uses: 1, state: State::Changed(_) }) => None,
            Some(_) => Some(Pending::new(self.attrs(old))),
            None => Some(Pending::new(sets.get(old))),
        };
        let mut id = old;
        if let Some(copy) = copy {
            self.release(old);
            id = self.push(State::Changed(copy));
            self.retain(id);
        }
        match self.entry_mut(id) {
            Some(Entry { state: State::Changed(pending), .. }) => (id, pending),
            _ => unreachable!("the entry was made or found just now"),
        }
    }

    /// The context's id for `id`. Afterwards only this method may be used.
    pub(super) fn intern(&mut self, id: SetId, sets: &SetTable) -> SetId {
        let Some(Entry { state, .. }) = self.entry_mut(id) else { return id };
        let interned = match state {
            State::Foreign(set) => sets.adopt(set).id,
            State::Changed(pending) => sets.intern(pending.attrs()).id,
            State::Done(id) => *id,
        };
        *state = State::Done(interned);
        interned
    }
}
