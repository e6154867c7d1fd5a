//! One set that an editor is changing.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;

use once_cell::race::OnceBox;

use crate::attr::{Attr, AttrBuilder, AttrMask, Attrs, Selection};
use crate::store::sets::Change;

/// A builder keeps its strings sorted in one buffer, so each change moves those after it. Past this
/// many, changes wait in a queue and go in together, which keeps a long batch linear.
const FEW_STRINGS: usize = 64;

#[derive(Clone)]
pub(super) struct Pending {
    /// All but the queued strings.
    builder: AttrBuilder,
    queue: Option<Box<Queue>>,
}

#[derive(Clone, Default)]
struct Queue {
    /// Each key's new attribute, or `None` to remove it.
    strings: BTreeMap<Box<[u8]>, Option<Attr>>,
    /// The builder with those, if somebody has asked since the last change.
    merged: OnceBox<AttrBuilder>,
}

impl Queue {
    fn merged(&self, builder: &AttrBuilder) -> &AttrBuilder {
        self.merged.get_or_init(|| {
            let (mut merged, mut removed) = (builder.clone(), AttrMask::new());
            for (key, _) in self.strings.iter().filter(|(_, attr)| attr.is_none()) {
                removed.add_string(key);
            }
            if !removed.is_empty() {
                merged.remove(&removed);
            }
            merged.extend(self.strings.values().flatten());
            Box::new(merged)
        })
    }
}

impl Pending {
    pub(super) fn new(attrs: &Attrs) -> Pending {
        Pending { builder: attrs.to_builder(), queue: None }
    }

    pub(super) fn attrs(&self) -> &Attrs {
        self.queue.as_ref().map_or(&self.builder, |queue| queue.merged(&self.builder))
    }

    /// The attributes, whose strings may be out of date.
    pub(super) fn kinds(&self) -> &Attrs {
        &self.builder
    }

    /// The builder, to change anything but its strings.
    fn builder(&mut self) -> &mut AttrBuilder {
        if let Some(merged) = self.queue.as_ref().and_then(|queue| queue.merged.get()) {
            *self = Pending::new(merged);
        }
        &mut self.builder
    }

    /// Whether strings may be changed in the builder.
    fn is_narrow(&mut self) -> bool {
        self.builder().strings().len() <= FEW_STRINGS && self.queue.is_none()
    }

    fn has_string(&self, key: &[u8]) -> bool {
        let queued = self.queue.as_ref().and_then(|queue| queue.strings.get(key));
        queued.map_or_else(|| self.builder.has_string(key), Option::is_some)
    }

    fn enqueue(&mut self, key: Box<[u8]>, attr: Option<Attr>) {
        self.queue.get_or_insert_default().strings.insert(key, attr);
    }

    pub(super) fn change(&mut self, change: Change) {
        match change {
            Change::Add(kind, int) => self.builder().add(Attr::scalar(kind, int)),
            Change::Remove(kind) => self.builder().remove(kind),
        };
    }

    pub(super) fn add(&mut self, attr: Attr) {
        match attr.key() {
            Some(key) if !self.is_narrow() => self.enqueue(key.into(), Some(attr)),
            _ => _ = self.builder().add(attr),
        }
    }

    pub(super) fn add_all(&mut self, attrs: &Attrs) {
        if self.is_narrow() {
            self.builder.add_all(attrs);
        } else {
            attrs.iter().for_each(|attr| self.add(attr));
        }
    }

    pub(super) fn remove(&mut self, what: Selection<'_>) {
        match what {
            _ if self.is_narrow() => _ = self.builder.remove_selection(what),
            Selection::Kind(kind) => _ = self.builder.remove(kind),
            Selection::Name(name) if self.has_string(name.as_bytes()) => {
                self.enqueue(name.as_bytes().into(), None);
            }
            Selection::Name(name) => _ = self.builder.remove_word(name),
            Selection::Key(key) => self.enqueue(key.into(), None),
            Selection::Mask(mask) => {
                mask.kinds().for_each(|kind| _ = self.builder.remove(kind));
                mask.keys().for_each(|key| self.enqueue(key.into(), None));
            }
        }
    }
}
