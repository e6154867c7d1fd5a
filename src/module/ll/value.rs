//! Skipping values and metadata.

use super::state::TextReader;
use crate::Error;
use crate::text::lexer::{Class, Lexer, Token};
use crate::text::words;

impl<'s> TextReader<'s, '_> {
    pub(super) fn typed_value(&mut self) -> Result<(), Error> {
        self.grammar.value_type()?;
        skip_value(&mut self.grammar.lexer)
    }

    /// Passes a value, and returns its first token. A cast between typed pointers is no cast
    /// today, so of one it returns the operand's.
    pub(super) fn value_behind_cast(&mut self) -> Result<Token<'s>, Error> {
        let is_cast = self.grammar.lexer.eat_word("bitcast");
        if is_cast {
            self.grammar.lexer.expect(b'(')?;
            self.grammar.value_type()?;
        }
        let name = self.grammar.lexer.token;
        skip_value(&mut self.grammar.lexer)?;
        if is_cast {
            self.grammar.lexer.expect_word("to")?;
            self.grammar.value_type()?;
            self.grammar.lexer.expect(b')')?;
        }
        Ok(name)
    }
}

pub(super) fn skip_value(lexer: &mut Lexer<'_>) -> Result<(), Error> {
    let (class, word) = (lexer.token.class, lexer.token.word());
    match class {
        Class::Name(b'%' | b'@') | Class::Integer => _ = lexer.advance(),
        // From LLVM 23 a NaN may have a payload: `+nan(0x12)`.
        Class::Float => {
            if lexer.advance().text.ends_with(b"nan") {
                skip_any_parentheses(lexer)?;
            }
        }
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
        // The `!` is a token of its own, so a space may follow it.
        [_] if matches!(lexer.token.class, Class::Integer | Class::String) => {
            lexer.advance();
            Ok(())
        }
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
