//! What an edit does to one set.

use std::sync::Arc;

use crate::attr::retired::ACCESS_KINDS;
use crate::rules::abi::align_is_abi;
use crate::{
    Access, Align, Attr, AttrBuilder, Attrs, Kind, MemoryEffects, MemoryLocation, Place, Type,
};

#[derive(Clone)]
pub(super) enum Step<'a> {
    /// Without a place, it acts on all.
    Remove(Option<Place>, Arc<dyn Fn(&mut AttrBuilder) + Send + Sync + 'a>),
    Add(Place, Box<AttrBuilder>),
    /// Words such as `readonly`, by what they allow. They hold together with those that are there.
    AddMemoryWords(MemoryEffects),
    /// One such word.
    RemoveMemoryWord(MemoryEffects),
}

impl Step<'_> {
    pub(super) fn place(&self) -> Option<Place> {
        match self {
            Step::Remove(place, _) => *place,
            Step::Add(place, _) => Some(*place),
            Step::AddMemoryWords(_) | Step::RemoveMemoryWord(_) => Some(Place::Function),
        }
    }

    pub(super) fn acts_on(&self, place: Place) -> bool {
        self.place().is_none_or(|own| own == place)
    }

    pub(super) fn apply(&self, attrs: &mut AttrBuilder) {
        let effects = attrs.memory().unwrap_or(MemoryEffects::ANY);
        match self {
            Step::Remove(_, remove) => remove(attrs),
            Step::Add(_, added) => _ = attrs.add_all(added),
            Step::AddMemoryWords(words) => _ = attrs.add(Attr::memory(effects & *words)),
            Step::RemoveMemoryWord(word) => match without_word(effects, *word) {
                Some(MemoryEffects::ANY) => _ = attrs.remove(Kind::MEMORY),
                Some(rest) => _ = attrs.add(Attr::memory(rest)),
                None => {}
            },
        }
    }
}

/// Before `memory`, one word said what is done and another where. If `word` is one of the two for
/// `effects`, returns what the other allows.
fn without_word(effects: MemoryEffects, word: MemoryEffects) -> Option<MemoryEffects> {
    let used = MemoryLocation::all().filter(|&location| effects.access(location) != Access::NONE);
    let access = used.clone().fold(Access::NONE, |all, location| all | effects.access(location));
    let reach = used.fold(MemoryEffects::NONE, |all, it| all.with(it, Access::READ_WRITE));
    if ACCESS_KINDS.iter().any(|(_, access)| MemoryEffects::new(*access) == word) {
        let rest = if access == Access::NONE { MemoryEffects::ANY } else { reach };
        (MemoryEffects::new(access) == word).then_some(rest)
    } else {
        (reach == word).then_some(MemoryEffects::new(access))
    }
}

/// Gives `new` the `align` of `old` again where that is no mere promise: where it says how an
/// argument is put in memory, or where without it the larger alignment `of_type` would be assumed.
pub(super) fn keep_binding_alignment(
    old: &Attrs,
    new: &mut AttrBuilder,
    of_type: impl Fn(&Type) -> Option<Align>,
) {
    let Some(align) = old.alignment().filter(|_| !new.has(Kind::ALIGN)) else { return };
    let is_below_its_type = |(kind, ty)| kind != Kind::ELEMENT_TYPE && of_type(ty) > Some(align);
    if align_is_abi(new) || new.types().any(is_below_its_type) {
        new.add(Attr::align(align));
    }
}
