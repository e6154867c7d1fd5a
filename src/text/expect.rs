//! Taking the tokens that a grammar asks for.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::lexer::{Class, Lexer, Token, decimal};
use crate::attr::WideInt;
use crate::{Error, ErrorKind};

impl<'s> Lexer<'s> {
    #[cold]
    pub(crate) fn expected(&self, what: &str) -> Error {
        self.expected_of(ErrorKind::Syntax, what)
    }

    #[cold]
    pub(crate) fn expected_of(&self, kind: ErrorKind, what: &str) -> Error {
        self.token.error_of(kind, format!("expected {what}, found {}", self.token))
    }

    #[inline]
    pub(crate) fn at(&self, punct: u8) -> bool {
        self.token.class == Class::Punct(punct)
    }

    #[inline]
    pub(crate) fn eat(&mut self, punct: u8) -> bool {
        self.eat_class(Class::Punct(punct)).is_some()
    }

    #[inline]
    pub(crate) fn eat_class(&mut self, class: Class) -> Option<Token<'s>> {
        (self.token.class == class).then(|| self.advance())
    }

    #[inline]
    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        (self.token.text == word.as_bytes()).then(|| self.advance()).is_some()
    }

    /// Takes a word that is one of `names`, even if a colon follows it.
    pub(crate) fn eat_name_in<T: Copy>(&mut self, names: &[(&str, T)]) -> Option<T> {
        let (_, value) = names.iter().find(|(name, _)| name.as_bytes() == self.token.text)?;
        self.advance();
        Some(*value)
    }

    pub(crate) fn name_in<T: Copy>(&mut self, names: &[(&str, T)]) -> Result<T, Error> {
        self.eat_name_in(names).ok_or_else(|| self.expected(&one_of(names)))
    }

    #[inline]
    pub(crate) fn expect(&mut self, punct: u8) -> Result<(), Error> {
        if self.eat(punct) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", char::from(punct))))
        }
    }

    pub(crate) fn expect_word(&mut self, word: &str) -> Result<(), Error> {
        self.name_in(&[(word, ())])
    }

    pub(crate) fn string(&mut self) -> Result<Token<'s>, Error> {
        self.eat_class(Class::String).ok_or_else(|| self.expected("a string"))
    }

    /// Takes an integer without a sign that is at most `max`.
    pub(crate) fn unsigned<T: Copy + Into<u64> + TryFrom<u64>>(
        &mut self,
        max: T,
    ) -> Result<T, Error> {
        let value = match self.token.text {
            _ if self.token.class != Class::Integer => None,
            [b'u', b'0', b'x', hex @ ..] => {
                str::from_utf8(hex).ok().and_then(|hex| u64::from_str_radix(hex, 16).ok())
            }
            digits => decimal(digits),
        };
        let max = max.into();
        let value = value.filter(|&value| value <= max).and_then(|value| T::try_from(value).ok());
        let value = value.ok_or_else(|| {
            let is_integer = self.token.class == Class::Integer;
            let kind = if is_integer { ErrorKind::InvalidValue } else { ErrorKind::Syntax };
            self.expected_of(kind, &format!("an integer from 0 to {max}"))
        })?;
        self.advance();
        Ok(value)
    }

    /// Takes an integer of any sign and size.
    pub(crate) fn integer(&mut self) -> Result<WideInt, Error> {
        let value = match self.token.text {
            _ if self.token.class != Class::Integer => return Err(self.expected("an integer")),
            [b'u', b'0', b'x', hex @ ..] => WideInt::from_digits(hex, 16),
            // LLVM takes the highest bit that is set for the sign.
            [b's', b'0', b'x', hex @ ..] => WideInt::from_digits(hex, 16).map(|value| {
                let active_bits = (value.signed_bits() - 1).max(1);
                value.wrapped(active_bits as u32)
            }),
            [b'-', digits @ ..] => WideInt::from_digits(digits, 10).map(|value| value.negated()),
            digits => WideInt::from_digits(digits, 10),
        };
        let limit = WideInt::MAX_BITS;
        let value = value.ok_or_else(|| {
            self.expected_of(
                ErrorKind::Limit,
                &format!("an integer within the limit of {limit} bits"),
            )
        })?;
        self.advance();
        Ok(value)
    }
}

/// The names as a message lists them.
pub(super) fn one_of<T>(names: &[(&str, T)]) -> String {
    let quoted: Vec<_> = names.iter().map(|(name, _)| format!("`{name}`")).collect();
    match quoted.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}
