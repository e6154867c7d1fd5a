//! `str::parse` for the vocabulary. Where there is a `Display`, this is its inverse.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::str::FromStr;

use super::grammar::{Dialect, Grammar, Run};
use super::lexer::Class;
use crate::types::Shape;
use crate::{Attr, AttrBuilder, Error, Type, ValueType};

fn parse_all<T>(
    text: &str,
    parse: impl FnOnce(&mut Grammar<'_, '_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut grammar = Grammar::new(text.as_bytes(), Dialect::Displayed);
    let value = parse(&mut grammar).and_then(|value| match grammar.lexer.token.class {
        Class::End => Ok(value),
        _ => Err(grammar.lexer.expected("the end")),
    });
    value.map_err(|error| error.located(text.as_bytes()))
}

/// Reads inline attributes without regard to a place, so `readonly` stays as it is. It also takes
/// a bare `byval` and a host's id, `<type 7>`, so all that `Display` gives reads back.
impl FromStr for AttrBuilder {
    type Err = Error;

    fn from_str(text: &str) -> Result<AttrBuilder, Error> {
        parse_all(text, |grammar| {
            let mut run = Run::new(None);
            while grammar.lexer.token.class != Class::End {
                grammar.attribute(&mut run)?.ok_or_else(|| grammar.not_an_attribute("the end"))?;
            }
            Ok(run.finish())
        })
    }
}

/// Reads one attribute, as [`AttrBuilder`] reads many.
impl FromStr for Attr {
    type Err = Error;

    fn from_str(text: &str) -> Result<Attr, Error> {
        parse_all(text, |grammar| {
            let (first, mut run) = (grammar.lexer.token, Run::new(None));
            grammar.attribute(&mut run)?.ok_or_else(|| grammar.not_an_attribute("a string"))?;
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
            let mut identity = DefaultHasher::new();
            if *types.shape(id) != Shape::Void {
                types.spell(id)?.hash(&mut identity);
            }
            Ok(types.summary_as(id, identity.finish()))
        })
    }
}
