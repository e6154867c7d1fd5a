//! From the words that any release wrote to today's attributes.

use alloc::vec::Vec;

use crate::attr::retired::{self, ACCESS_KINDS, RETIRED, Retired};
use crate::{Attr, AttrBuilder, Kind, MemoryEffects, Place};

/// The word or code of an attribute, as some release has it.
#[derive(Clone, Copy)]
pub(crate) enum Name {
    Live(Kind),
    Retired(&'static Retired),
}

impl Name {
    #[inline]
    pub(crate) fn from_spelling(word: &str) -> Option<Name> {
        let retired = || RETIRED.iter().find(|old| old.spelling == word).map(Name::Retired);
        Kind::from_spelling(word).map(Name::Live).or_else(retired)
    }

    pub(crate) fn from_code(code: u64) -> Option<Name> {
        let retired = || RETIRED.iter().find(|old| u64::from(old.code) == code).map(Name::Retired);
        Kind::from_code(code).map(Name::Live).or_else(retired)
    }

    pub(crate) fn spelling(self) -> &'static str {
        match self {
            Name::Live(kind) => kind.name(),
            Name::Retired(old) => old.spelling,
        }
    }
}

/// The attributes of one place, as they are read.
pub(crate) struct Upgrade {
    /// Without one, `readonly` and its kin stay a parameter's, unless a word beside them shows that
    /// they are a function's.
    place: Option<Place>,
    attrs: AttrBuilder,
    /// Strings past the first few, and unknown attributes, wait here to be sorted once.
    unsorted: Vec<Attr>,
    /// What all the retired words about memory allow together.
    retired_effects: Option<MemoryEffects>,
}

impl Upgrade {
    pub(crate) fn new(place: Option<Place>) -> Upgrade {
        Upgrade { place, attrs: AttrBuilder::new(), unsorted: Vec::new(), retired_effects: None }
    }

    pub(crate) fn place(&self) -> Option<Place> {
        self.place
    }

    /// If `name` is retired at this place, adds what it means today and returns the kind of that.
    /// Such a name never had a value. For any other, the caller reads the value and [adds](Self::add) it.
    #[inline]
    pub(crate) fn add_if_retired(&mut self, name: Name) -> Option<Kind> {
        let meaning = match name {
            Name::Retired(old) => old.replacement.clone(),
            Name::Live(kind) if self.place == Some(Place::Function) => {
                Attr::memory(retired::function_effects(kind)?)
            }
            Name::Live(_) => return None,
        };
        let kind = meaning.kind();
        match meaning.as_memory() {
            Some(effects) => {
                self.retired_effects = Some(self.retired_effects.unwrap_or(effects) & effects)
            }
            None => self.add(meaning),
        }
        kind
    }

    /// Adds `attr` as it is. Of two with one kind or key, the later wins.
    #[inline]
    pub(crate) fn add(&mut self, attr: Attr) {
        match attr.kind() {
            Some(_) => _ = self.attrs.add(attr),
            None => self.unsorted.push(attr),
        }
    }

    #[inline]
    pub(crate) fn add_string(&mut self, key: &[u8], value: &[u8]) {
        /// Up to this many, putting a string in its place costs less than allocating it.
        const FEW: usize = 64;
        if self.unsorted.is_empty() && self.attrs.strings().len() < FEW {
            self.attrs.add_string(key, value);
        } else {
            self.unsorted.push(Attr::string(key, value));
        }
    }

    /// Up to 0.1.1, a stored `argmemonly readonly` became `readonly memory(argmem: readwrite)`, and was
    /// stored again like that. Such a `memory` is one of the retired words, so none replaces it.
    pub(crate) fn mend_stored(&mut self) {
        if let (Some(effects), Some(memory)) = (&mut self.retired_effects, self.attrs.memory())
            && RETIRED.iter().any(|old| old.replacement.as_memory() == Some(memory))
        {
            *effects &= memory;
        }
    }

    /// As in LLVM, retired words about memory replace a `memory` beside them.
    pub(crate) fn finish(mut self) -> AttrBuilder {
        // Only functions had `argmemonly` and its kin, and `Display` never gives those.
        if let (None, Some(effects)) = (self.place, &mut self.retired_effects) {
            for (kind, access) in ACCESS_KINDS {
                if self.attrs.has(kind) {
                    self.attrs.remove(kind);
                    *effects &= MemoryEffects::new(access);
                }
            }
        }
        self.attrs.extend(self.unsorted.into_iter().chain(self.retired_effects.map(Attr::memory)));
        self.attrs
    }
}
