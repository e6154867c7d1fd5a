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

    /// Whether the writer is known, and is `first` or later.
    pub(super) fn was_written_since(&self, first: Release) -> bool {
        self.route.writer.is_some_and(|writer| writer >= first)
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
