//! `str::parse` for the vocabulary. Where there is a `Display`, this is its inverse.

use alloc::boxed::Box;
use alloc::string::ToString;
use alloc::{format, vec};
use core::str::FromStr;

use super::fingerprint::fingerprint;
use super::grammar::{Dialect, Grammar, Run};
use super::lexer::Class;
use super::stored::is_marked;
use crate::types::Shape;
use crate::{Attr, AttrBuilder, Error, Place, Type, ValueType};

pub(super) fn parse_all<T>(
    text: impl AsRef<[u8]>,
    parse: impl FnOnce(&mut Grammar<'_, '_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let text = text.as_ref();
    let mut grammar = Grammar::new(text, Dialect::Displayed);
    let value = parse(&mut grammar).and_then(|value| match grammar.lexer.token.class {
        Class::End => Ok(value),
        _ => Err(grammar.lexer.expected("the end")),
    });
    value.map_err(|error| error.located(text))
}

/// Reads attributes up to a token of class `end`, which `described` names in a message. The place
/// decides what a retired word means, but refuses no kind, since a list may hold any.
pub(super) fn read_until(
    grammar: &mut Grammar<'_, '_>,
    place: Option<Place>,
    end: Class,
    described: &str,
    keep_unknown: bool,
) -> Result<AttrBuilder, Error> {
    let mut run = Run::new(place);
    while grammar.lexer.token.class != end {
        if !grammar.attribute_or_unknown(&mut run, |_, _| keep_unknown)? {
            return Err(grammar.not_an_attribute(described));
        }
    }
    Ok(run.finish_stored())
}

/// Reads the whole of a set's stored text.
pub(super) fn parse_set(place: Option<Place>, text: &str) -> Result<AttrBuilder, Error> {
    let keep_unknown = is_marked(text.as_bytes());
    parse_all(text, |grammar| read_until(grammar, place, Class::End, "the end", keep_unknown))
}

/// Reads inline attributes without knowing their place, so `readonly` alone is a parameter's. It
/// also takes a bare `byval` and a host's id, `<type 7>`, so all that `Display` gives reads back.
///
/// The exception is an [unknown attribute](crate::UnknownAttr) from text, which cannot be told from
/// a typo. It is kept only if the text ends in ` /* keep_unknown */`, as serde's does.
impl FromStr for AttrBuilder {
    type Err = Error;

    fn from_str(text: &str) -> Result<AttrBuilder, Error> {
        parse_set(None, text)
    }
}

/// Reads one attribute, as [`AttrBuilder`] reads many.
impl FromStr for Attr {
    type Err = Error;

    fn from_str(text: &str) -> Result<Attr, Error> {
        parse_all(text, |grammar| {
            let (first, mut run) = (grammar.lexer.token, Run::new(None));
            if !grammar.attribute_or_unknown(&mut run, |_, _| is_marked(text.as_bytes()))? {
                return Err(grammar.not_an_attribute("a string"));
            }
            let attr = run.finish().iter().next();
            attr.ok_or_else(|| {
                first.error(format!("{first} with this value says nothing: leave it out"))
            })
        })
    }
}

/// Reads a type and puts it in canonical form: `{i8,i32*}` becomes `{ i8, ptr }`.
impl FromStr for Type {
    type Err = Error;

    fn from_str(text: &str) -> Result<Type, Error> {
        if text == Type::NONE.to_string() {
            return Ok(Type::NONE);
        }
        parse_all(text, |grammar| grammar.held_type())
    }
}

/// Summarises LLVM's spelling of a type. Named structs count as sized, and the identity of an
/// aggregate is a hash of its spelling.
impl FromStr for ValueType {
    type Err = Error;

    fn from_str(text: &str) -> Result<ValueType, Error> {
        parse_all(text, |grammar| {
            let id = grammar.any_type()?;
            let types = &mut grammar.types;
            let mut pending = vec![id];
            while let Some(id) = pending.pop() {
                pending.extend(types.parts(id));
                if let Shape::Named(_) = types.shape(id) {
                    types.define_struct(id, Box::default());
                }
            }
            let is_void = *types.shape(id) == Shape::Void;
            let identity = if is_void { 0 } else { fingerprint(&types.spell(id)?) as u64 };
            Ok(types.summary_as(id, identity))
        })
    }
}
