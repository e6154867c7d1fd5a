//! The grammar of attributes from a newer LLVM, of which we know only where they end.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use super::lexer::{Class, Lexer, Token};
use crate::{Error, Kind, UnknownAttr};

/// Whether a value of this kind that does not parse could be a newer LLVM's, not a mistake.
pub(crate) fn may_gain_values(name: Token<'_>) -> bool {
    let kind = str::from_utf8(name.word()).ok().and_then(Kind::from_spelling);
    kind.is_some_and(|kind| kind.row().payload.may_gain_values())
}

/// Reads `name`, `name(...)` or `name=N`, from the end of `name` on.
pub(super) fn from_text(lexer: &mut Lexer<'_>, name: Token<'_>) -> Result<UnknownAttr, Error> {
    lexer.resume_at(name.span().end);
    let mut value = String::new();
    if lexer.at(b'=') {
        copy_token(lexer, &mut value)?;
        if lexer.token.class != Class::Integer {
            return Err(lexer.expected("an integer"));
        }
        copy_token(lexer, &mut value)?;
    } else if lexer.at(b'(') {
        let opening = lexer.token;
        let mut depth = 0usize;
        while value.is_empty() || depth > 0 {
            if matches!(lexer.token.class, Class::End | Class::Unclosed) {
                return Err(opening.error(format!("this {opening} is never closed")));
            }
            depth = depth + usize::from(lexer.at(b'(')) - usize::from(lexer.at(b')'));
            copy_token(lexer, &mut value)?;
        }
    }
    Ok(UnknownAttr::from_text(&String::from_utf8_lossy(name.text), &value))
}

/// Passes a token, and appends it with the spaces before it. A set is printed on one line, so
/// comments and line breaks become one space, and control bytes in strings are escaped.
fn copy_token(lexer: &mut Lexer<'_>, out: &mut String) -> Result<(), Error> {
    let gap_start = lexer.used;
    let token = lexer.advance();
    let gap = &lexer.since(gap_start)[..token.start - gap_start];
    let spaces = if gap.iter().all(|&byte| byte == b' ') { gap.len() } else { 1 };
    out.extend(core::iter::repeat_n(' ', spaces));

    if token.class == Class::Stray && !token.text.iter().all(u8::is_ascii_graphic) {
        return Err(token.error(format!("expected the value of an attribute, found {token}")));
    }
    // Writing to a `String` cannot fail.
    let escape = |out: &mut String, bytes: &[u8]| {
        bytes.iter().for_each(|byte| _ = write!(out, "\\{byte:02X}"));
    };
    for chunk in token.text.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c.is_control() {
                true => escape(out, c.encode_utf8(&mut [0; 4]).as_bytes()),
                false => out.push(c),
            }
        }
        escape(out, chunk.invalid());
    }
    Ok(())
}

/// What starts the printed form of an unknown attribute from bitcode.
pub(super) const RECORD_START: &[u8] = b"<code ";

/// Reads `<code N>` or `<code N, tag T, operand...>`.
pub(super) fn from_printed_record(lexer: &mut Lexer<'_>) -> Result<UnknownAttr, Error> {
    lexer.expect(b'<')?;
    lexer.expect_word("code")?;
    let code = lexer.unsigned(u64::MAX)?;
    let (mut tag, mut value) = (0, Vec::new());
    if lexer.eat(b',') {
        lexer.expect_word("tag")?;
        tag = lexer.unsigned(u64::MAX)?;
        while lexer.eat(b',') {
            value.push(lexer.unsigned(u64::MAX)?);
        }
    }
    lexer.expect(b'>').map(|()| UnknownAttr::from_record(tag, code, &value))
}
