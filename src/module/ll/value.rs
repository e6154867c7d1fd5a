//! Skipping values and metadata.

use super::words;
use crate::Error;
use crate::text::lexer::{Class, Lexer};

pub(super) fn skip_value(lexer: &mut Lexer<'_>) -> Result<(), Error> {
    let (class, word) = (lexer.token.class, lexer.token.word());
    match class {
        Class::Name(b'%' | b'@') | Class::Integer | Class::Float => _ = lexer.advance(),
        Class::Punct(b'[' | b'{' | b'<') => lexer.skip_brackets()?,
        Class::Name(b'!') => skip_metadata(lexer)?,
        _ if words::is_simple_constant(word) => _ = lexer.advance(),
        _ if words::is_operator(word) => {
            while let Some(word) = lexer.eat_class(Class::Word) {
                if word.text == b"inrange" {
                    lexer.skip_brackets()?;
                }
            }
            lexer.skip_brackets()?;
        }
        _ if lexer.eat_word("c") => _ = lexer.string()?,
        _ if lexer.eat_word("asm") => {
            while lexer.eat_class(Class::Word).is_some() {}
            lexer.string()?;
            lexer.expect(b',')?;
            lexer.string()?;
        }
        _ if lexer.eat_word("dso_local_equivalent") || lexer.eat_word("no_cfi") => {
            lexer.eat_class(Class::Name(b'@')).ok_or_else(|| lexer.expected("a function"))?;
        }
        _ => return Err(lexer.expected("a value")),
    }
    Ok(())
}

/// Skips `!7`, `!"text"`, `!{...}` or `!DIName(...)`.
pub(super) fn skip_metadata(lexer: &mut Lexer<'_>) -> Result<(), Error> {
    let name = lexer.eat_class(Class::Name(b'!')).ok_or_else(|| lexer.expected("metadata"))?;
    match name.text {
        [_, b'"' | b'0'..=b'9', ..] => Ok(()),
        _ => lexer.skip_brackets(),
    }
}

/// Skips attachments such as `!dbg !7`.
pub(super) fn skip_attachments(lexer: &mut Lexer<'_>) -> Result<(), Error> {
    while lexer.eat_class(Class::Name(b'!')).is_some() {
        skip_metadata(lexer)?;
    }
    Ok(())
}

pub(super) fn skip_any_parentheses(lexer: &mut Lexer<'_>) -> Result<(), Error> {
    if lexer.at(b'(') { lexer.skip_brackets() } else { Ok(()) }
}
