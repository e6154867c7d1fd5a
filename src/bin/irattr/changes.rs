//! The values of `--remove` and `--add`.

use std::str::FromStr;

use irattr::{AttrBuilder, Context, Place};

use crate::filter::{Wanted, complaint};
use crate::rows::PlaceName;

/// The value of `--remove`.
#[derive(Clone)]
pub(crate) struct Removal {
    pub(crate) place: Option<Place>,
    pub(crate) what: Wanted,
}

/// The value of `--add`.
#[derive(Clone)]
pub(crate) struct Addition {
    pub(crate) place: Place,
    pub(crate) attrs: AttrBuilder,
}

/// Splits off `PLACE:`. A colon in quotes or parentheses belongs to the attribute.
fn split_place(text: &str) -> Result<(Option<Place>, &str), String> {
    let (place, rest) = match text.split_once(':') {
        Some((place, rest)) if !place.contains(['"', '(']) => {
            (Some(place.trim().parse::<PlaceName>()?.0), rest.trim())
        }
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
        Ok(Removal { place, what })
    }
}

impl FromStr for Addition {
    type Err = String;

    fn from_str(text: &str) -> Result<Addition, String> {
        let (place, text) = split_place(text)?;
        let place = place.unwrap_or(Place::Function);
        match Context::new().parse(place, text) {
            Ok(set) => Ok(Addition { place, attrs: set.to_builder() }),
            Err(error) => Err(complaint(&error)),
        }
    }
}
