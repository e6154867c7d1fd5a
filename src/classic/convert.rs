//! Between the classic word and today's sets.

use alloc::format;
use alloc::vec::Vec;

use super::flags::FLAGS;
use super::{Attributes, Flags, List};
use crate::attr::retired;
use crate::{
    Attr, AttrBuilder, AttrList, Attrs, Captures, Context, Error, ErrorKind, Kind, Place, Type,
};

impl Attributes {
    /// Returns what the word means today at `place`. Nothing is lost.
    ///
    /// `nocapture` is `captures(none)`, `address_safety` is `sanitize_address`, on a function
    /// `readnone` and `readonly` are `memory`, and `byval` and `sret` hold [`Type::NONE`].
    pub fn to_attrs(self, place: Place) -> AttrBuilder {
        // `readnone` comes before `readonly`, and must win over it.
        let set = FLAGS.iter().rev().filter(|(flag, ..)| self.has(*flag));
        let mut attrs: AttrBuilder = set.filter_map(|(_, _, kind)| meaning(*kind, place)).collect();
        attrs.extend(self.alignment().map(Attr::align));
        attrs.extend(self.stack_alignment().and_then(|align| Attr::stack_align(align).ok()));
        attrs
    }

    /// Returns the word that means exactly `attrs` at `place`.
    ///
    /// # Errors
    /// Fails, naming them, if any attributes have no exact form in the word.
    pub fn from_attrs(place: Place, attrs: &Attrs) -> Result<Attributes, Error> {
        match Attributes::from_attrs_lossy(place, attrs) {
            (word, lost) if lost.is_empty() => Ok(word),
            (_, lost) => Err(Error::of(
                ErrorKind::Unsupported,
                format!("the classic word cannot hold `{lost}`"),
            )
            .within(place)),
        }
    }

    /// Returns as much of `attrs` as a word can hold, and the attributes that it holds in part or
    /// not at all.
    ///
    /// ```
    /// use irattr::classic::Attributes;
    /// use irattr::{AttrBuilder, Place};
    ///
    /// let attrs: AttrBuilder = "cold nounwind memory(argmem: read)".parse()?;
    /// let (word, lost) = Attributes::from_attrs_lossy(Place::Function, &attrs);
    /// assert_eq!(word.to_string(), "nounwind readonly");
    /// assert_eq!(lost.to_string(), "cold memory(argmem: read)");
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn from_attrs_lossy(place: Place, attrs: &Attrs) -> (Attributes, AttrBuilder) {
        let implied = FLAGS.iter().filter(|(_, _, kind)| implies(attrs, *kind, place));
        let mut word = implied.fold(Attributes::NONE, |word, (flag, ..)| word | *flag);
        if place == Place::Function && word.has(Flags::READ_NONE) {
            word = word.without(Flags::READ_ONLY);
        }
        word = word.with_alignment(attrs.alignment()).unwrap_or(word);
        word = word.with_stack_alignment(attrs.stack_alignment()).unwrap_or(word);
        (word, attrs.difference(&word.to_attrs(place)))
    }
}

/// What the flag that is now `kind` stands for.
fn meaning(kind: Kind, place: Place) -> Option<Attr> {
    match retired::function_effects(kind) {
        Some(effects) if place == Place::Function => Some(Attr::memory(effects)),
        _ if kind == Kind::CAPTURES => Some(Attr::captures(Captures::NONE)),
        _ => Attr::try_from(kind).or_else(|_| Attr::with_type(kind, Type::NONE)).ok(),
    }
}

/// Whether the flag that is now `kind` is true of `attrs`.
fn implies(attrs: &Attrs, kind: Kind, place: Place) -> bool {
    match retired::function_effects(kind) {
        Some(allowed) if place == Place::Function => {
            attrs.memory().is_some_and(|effects| allowed.contains(effects))
        }
        _ if kind == Kind::CAPTURES => attrs.captures() == Some(Captures::NONE),
        _ => attrs.has(kind),
    }
}

impl List {
    /// Returns what the list means today, as a list of `ctx`. Nothing is lost.
    pub fn to_attr_list(&self, ctx: &Context) -> AttrList {
        let places =
            self.slots().iter().map(|&(index, word)| (Place::from_llvm_index(index), word));
        AttrList::from_sets(
            ctx,
            places.map(|(place, word)| (place, ctx.intern(&word.to_attrs(place)))),
        )
    }

    /// Returns the classic list that means exactly `list`.
    ///
    /// # Errors
    /// Fails, naming the place and the attributes, if any have no exact form.
    pub fn from_attr_list(list: &AttrList) -> Result<List, Error> {
        let slots = list
            .iter()
            .map(|(place, set)| Ok((place.to_llvm_index()?, Attributes::from_attrs(place, set)?)));
        slots.collect::<Result<Vec<_>, Error>>().map(List::from_slots)
    }

    /// Returns as much of `list` as a classic list can hold, and, as a list of `ctx`, the
    /// attributes that it holds in part or not at all.
    pub fn from_attr_list_lossy(ctx: &Context, list: &AttrList) -> (List, AttrList) {
        let (slots, lost): (Vec<_>, Vec<_>) = list
            .iter()
            .map(|(place, set)| match place.to_llvm_index() {
                Ok(index) => {
                    let (word, lost) = Attributes::from_attrs_lossy(place, set);
                    (Some((index, word)), (place, ctx.intern(&lost)))
                }
                Err(_) => (None, (place, set.clone())),
            })
            .unzip();
        (List::from_slots(slots.into_iter().flatten()), AttrList::from_sets(ctx, lost))
    }
}
