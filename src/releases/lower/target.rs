//! A set on its way to a release.

use alloc::vec::Vec;
use core::fmt::Display;

use crate::attr::retired::{RETIRED, Retired};
use crate::attr::row::Older;
use crate::releases::availability::lacks;
use crate::releases::changes::Change;
use crate::releases::loss::Loss;
use crate::releases::route::Route;
use crate::{Attr, AttrBuilder, Attrs, Error, Place, Release};

pub(super) struct Target<'a> {
    pub(super) release: Release,
    pub(super) route: Route,
    pub(super) place: Place,
    pub(super) original: &'a Attrs,
    /// What will be written. It starts as a copy of the original.
    pub(super) live: AttrBuilder,
    pub(super) retired: Vec<&'static Retired>,
    pub(super) losses: Vec<Loss>,
}

impl Target<'_> {
    pub(super) fn new(release: Release, route: Route, place: Place, attrs: &Attrs) -> Target<'_> {
        let (live, retired, losses) = (attrs.to_builder(), Vec::new(), Vec::new());
        Target { release, route, place, original: attrs, live, retired, losses }
    }

    pub(super) fn lacks(&self, change: Change) -> bool {
        !self.release.has(change)
    }

    /// Whether the writer is named, and is `first` or later. Spellings alone do not settle that a
    /// string had lost its meaning, since text that is written by hand mixes them.
    pub(super) fn names_writer_since(&self, first: Release) -> bool {
        self.route.writer.is_some_and(|writer| writer >= first)
    }

    /// Whether the writer is known to be `first` or later.
    pub(super) fn was_written_since(&self, first: Release) -> bool {
        self.route.writers().is_some_and(|writers| writers.oldest >= first)
    }

    /// Whether the writer is known to be older than `first`.
    pub(super) fn was_written_before(&self, first: Release) -> bool {
        self.route.writers().is_some_and(|writers| writers.newest < first)
    }

    /// Whether the release lacks `change`, and the writer may have had it. A host that says nothing
    /// of a writer has made the set itself, for this release.
    pub(super) fn may_go_back_over(&self, change: Change) -> bool {
        self.lacks(change) && self.route.writers().is_some_and(|it| it.newest.has(change))
    }

    /// Whether the release has `change`, and the writer may have lacked it.
    pub(super) fn may_go_forward_over(&self, change: Change) -> bool {
        !self.lacks(change) && self.route.writers().is_some_and(|it| !it.oldest.has(change))
    }

    pub(super) fn note_loss(&mut self, original: &Attr, replacement: Option<Attr>) {
        self.losses.push(Loss { place: self.place, original: original.clone(), replacement });
    }

    /// Removes the kind or key of `attr`, whose meaning is written in another way or is none.
    pub(super) fn remove(&mut self, attr: &Attr) {
        match attr.kind() {
            Some(kind) => self.live.remove(kind),
            None => self.live.remove(attr.key().unwrap_or_default()),
        };
    }

    pub(super) fn drop(&mut self, attr: &Attr) {
        self.remove(attr);
        self.note_loss(attr, None);
    }

    pub(super) fn weaken(&mut self, attr: &Attr, replacement: Attr) {
        self.remove(attr);
        self.live.add(replacement.clone());
        self.note_loss(attr, Some(replacement));
    }

    /// Drops or refuses `attr`, which came with `since` and has no other form.
    pub(super) fn give_up(&mut self, attr: &Attr, how: Older, since: Release) -> Result<(), Error> {
        if how == Older::Refuse {
            return Err(self.refuse(format_args!("`{attr}`"), since));
        }
        self.drop(attr);
        Ok(())
    }

    /// Writes the retired word that meant `meaning`, if there was one.
    pub(super) fn add_retired(&mut self, meaning: &Attr) -> bool {
        let retired = RETIRED.iter().find(|old| old.replacement == *meaning);
        self.retired.extend(retired);
        retired.is_some()
    }

    pub(super) fn refuse(&self, what: impl Display, since: Release) -> Error {
        lacks(self.release, format_args!("{what}, which cannot be dropped safely"), since)
    }
}
