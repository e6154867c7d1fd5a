//! The values of `--remove` and `--add`.

use std::str::FromStr;

use irattr::{Context, Error, Kind, Place};

use crate::filter::{Wanted, complaint};

/// The value of `--remove`.
#[derive(Clone)]
pub(crate) struct Removal {
    pub(crate) place: Option<Place>,
    pub(crate) what: Wanted,
    /// As it was typed, if on a function it is a retired word that is now a part of `memory`.
    pub(crate) memory_word: Option<String>,
}

impl Removal {
    /// What to say if it removed nothing.
    pub(crate) fn advice_if_unused(&self) -> Option<String> {
        match (&self.memory_word, &self.what) {
            (Some(word), _) => Some(format!(
                "`{word}` matched nothing: since LLVM 16, on a function it is a part of `memory`, which `--remove memory` removes"
            )),
            (None, Wanted::Word(word)) => Some(format!(
                "`{word}` is neither a kind of attribute nor a string key of the functions that are edited"
            )),
            _ => None,
        }
    }
}

/// The value of `--add`.
#[derive(Clone)]
pub(crate) struct Addition {
    pub(crate) place: Place,
    /// As they were typed, since an old spelling means something else in an edit.
    pub(crate) words: String,
}

/// Splits off `PLACE:`. A colon in quotes or parentheses belongs to the attribute.
fn split_place(text: &str) -> Result<(Option<Place>, &str), String> {
    let (place, rest) = match text.split_once(':') {
        Some((place, rest)) if !place.contains(['"', '(']) => (
            Some(place.trim().parse().map_err(|error: Error| error.message().to_owned())?),
            rest.trim(),
        ),
        _ => (None, text.trim()),
    };
    if rest.is_empty() { Err("expected an attribute".into()) } else { Ok((place, rest)) }
}

impl FromStr for Removal {
    type Err = String;

    fn from_str(text: &str) -> Result<Removal, String> {
        let (place, text) = split_place(text)?;
        let mut what = text.parse::<Wanted>()?;
        // On a function, `readonly` is the old spelling of `memory(read)`.
        if let Some(place) = place
            && !matches!(what, Wanted::Kind(kind) if kind.allowed_at(place))
            && let Ok(set) = Context::new().parse(place, text)
            && let Some(attr) = set.iter().find(|attr| attr.kind().is_some() && !what.matches(attr))
        {
            what = Wanted::Exactly(attr);
        }
        let is_memory_word = place.is_none_or(|place| place == Place::Function)
            && !text.starts_with(Kind::MEMORY.name())
            && Context::new().parse(Place::Function, text).is_ok_and(|set| set.has(Kind::MEMORY));
        Ok(Removal { place, what, memory_word: is_memory_word.then(|| text.to_owned()) })
    }
}

impl FromStr for Addition {
    type Err = String;

    fn from_str(text: &str) -> Result<Addition, String> {
        let (place, text) = split_place(text)?;
        let place = place.unwrap_or(Place::Function);
        match Context::new().parse(place, text) {
            Ok(_) => Ok(Addition { place, words: text.to_owned() }),
            Err(error) => Err(complaint(&error)),
        }
    }
}
