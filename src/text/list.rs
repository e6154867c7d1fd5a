//! A whole list on one line. `docs/formats.md` gives the form, which must stay readable for ever.

use alloc::collections::BTreeMap;
use alloc::format;
use core::fmt;
use core::str::FromStr;

use super::from_str::{parse_all, read_until};
use super::grammar::Grammar;
use super::lexer::{Class, decimal};
use super::stored;
use crate::attr::escape::Excerpt;
use crate::{AttrBuilder, AttrList, Context, Error, ErrorKind, Place};

/// A place as stored text names it: `fn`, `ret` or `argN`.
pub(super) struct PlaceName(pub(super) Place);

impl PlaceName {
    pub(super) const EXPECTED: &str = "`fn`, `ret` or `argN`";

    pub(super) fn parse(word: &[u8]) -> Option<Place> {
        match word {
            b"fn" => Some(Place::Function),
            b"ret" => Some(Place::Return),
            _ => PlaceName::param(word.strip_prefix(b"arg")?),
        }
    }

    fn param(digits: &[u8]) -> Option<Place> {
        decimal(digits)?.try_into().ok().map(Place::Param)
    }
}

impl fmt::Display for PlaceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Place::Function => f.write_str("fn"),
            Place::Return => f.write_str("ret"),
            Place::Param(n) => write!(f, "arg{n}"),
        }
    }
}

/// Reads what `Display` gives, and also the `fn`, `ret` and `argN` of a list's line.
impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Place, Error> {
        let place = match (text, text.strip_prefix("parameter ")) {
            ("function", _) => Some(Place::Function),
            ("result", _) => Some(Place::Return),
            (_, Some(digits)) => PlaceName::param(digits.as_bytes()),
            _ => PlaceName::parse(text.as_bytes()),
        };
        place.ok_or_else(|| {
            let (found, expected) = (Excerpt(text.as_bytes()), PlaceName::EXPECTED);
            Error::of(ErrorKind::Syntax, format!("unknown place `{found}`: expected {expected}"))
        })
    }
}

/// Each place that has attributes, as in `fn { cold } arg0 { nonnull align 8 }`.
/// [`Context::parse_list`] reads it back.
impl fmt::Display for AttrList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut separator, mut has_unknown) = ("", false);
        for (place, set) in self.iter() {
            // Not the set's own `Display`, which would keep the text for as long as the set.
            write!(f, "{separator}{} {{ {} }}", PlaceName(place), **set)?;
            separator = " ";
            has_unknown |= set.unknown().next().is_some();
        }
        f.write_str(stored::mark(has_unknown))
    }
}

/// Reads as [`Context::parse_list`] does, into [`Context::global`].
impl FromStr for AttrList {
    type Err = Error;

    fn from_str(text: &str) -> Result<AttrList, Error> {
        Context::global().parse_list(text)
    }
}

impl Context {
    /// Reads a list in the form that its `Display` gives. The places may come in any order, and the
    /// empty list is the empty text. Retired spellings are upgraded as in [`parse`](Self::parse), but a
    /// kind at the wrong place is kept, as the list that was printed kept it.
    ///
    /// # Errors
    /// Fails, with a span, at the first thing that does not belong, such as a place named twice.
    ///
    /// ```
    /// use irattr::{Context, Kind, Place};
    ///
    /// let list = Context::new().parse_list("arg1 { align 8 nonnull } fn { cold }")?;
    /// assert!(list.has(Place::Param(1), Kind::NON_NULL));
    /// assert_eq!(list.to_string(), "fn { cold } arg1 { nonnull align 8 }");
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn parse_list(&self, text: impl AsRef<[u8]>) -> Result<AttrList, Error> {
        let text = text.as_ref();
        let sets = parse_all(text, |grammar| read_sets(grammar, stored::is_marked(text)))?;
        Ok(AttrList::from_sets(
            self,
            sets.iter().map(|(place, attrs)| (*place, self.intern(attrs))),
        ))
    }
}

fn read_sets(
    grammar: &mut Grammar<'_, '_>,
    keep_unknown: bool,
) -> Result<BTreeMap<Place, AttrBuilder>, Error> {
    let mut sets = BTreeMap::new();
    while grammar.lexer.token.class != Class::End {
        let place = PlaceName::parse(grammar.lexer.token.word());
        let place = place.ok_or_else(|| grammar.lexer.expected(PlaceName::EXPECTED))?;
        let name = grammar.lexer.advance();
        grammar.lexer.expect(b'{')?;
        let attrs = read_until(grammar, Some(place), Class::Punct(b'}'), "`}`", keep_unknown)?;
        grammar.lexer.advance();
        if sets.insert(place, attrs).is_some() {
            return Err(name.error(format!("{name} is named twice")));
        }
    }
    Ok(sets)
}
