//! Which rows `list` keeps.

use std::str::FromStr;

use irattr::{Attr, Attrs, Error, Kind};
use wildmatch::WildMatch;

use crate::args::ListArgs;
use crate::rows::Row;

/// The value of `--attribute`.
#[derive(Clone)]
pub(crate) enum Wanted {
    Kind(Kind),
    /// An attribute with its value, or a retired name such as `nocapture`.
    Exactly(Attr),
    Key(Vec<u8>),
    /// A word that is no kind: a key without its quotes, or a slip of the finger.
    Word(String),
}

impl FromStr for Wanted {
    type Err = Error;

    fn from_str(text: &str) -> Result<Wanted, Error> {
        if let Ok(kind) = Kind::from_name(text) {
            return Ok(Wanted::Kind(kind));
        }
        match text.parse::<Attr>() {
            Ok(attr) => Ok(match attr.key() {
                Some(key) if attr.value() == Some(b"") => Wanted::Key(key.to_vec()),
                _ => Wanted::Exactly(attr),
            }),
            Err(error) if text.contains([' ', '(', '"', '=']) => Err(error),
            Err(_) => Ok(Wanted::Word(text.to_owned())),
        }
    }
}

impl Wanted {
    pub(crate) fn is_in(&self, attrs: &Attrs) -> bool {
        match self {
            Wanted::Kind(kind) => attrs.has(*kind),
            Wanted::Exactly(attr) => attrs.contains(attr),
            Wanted::Key(key) => attrs.has_string(key),
            Wanted::Word(key) => attrs.has_string(key),
        }
    }
}

pub(crate) struct Filter<'a> {
    names: Vec<WildMatch>,
    attributes: &'a [Wanted],
}

/// A name without its `@` and quotes, which users may or may not type.
fn bare(name: &str) -> &str {
    name.strip_prefix('@').unwrap_or(name).trim_matches('"')
}

impl Filter<'_> {
    pub(crate) fn new(args: &ListArgs) -> Filter<'_> {
        let names = args.function.iter().map(|name| WildMatch::new(bare(name))).collect();
        Filter { names, attributes: &args.attribute }
    }

    pub(crate) fn keeps(&self, row: &Row<'_>) -> bool {
        (self.attributes.is_empty() || self.attributes.iter().any(|wanted| wanted.is_in(row.set)))
            && (self.names.is_empty()
                || self.names.iter().any(|name| name.matches(bare(row.function))))
    }
}
