//! Parsing the attributes of one place.

use std::fmt;

use super::grammar::{Dialect, Grammar, Read, Run, TypeHook};
use super::lexer::Class;
use crate::{AttrBuilder, AttrSet, Context, Error, Kind, Place, Type};

/// Reads the attributes of one place as LLVM 22 does, from text or bytes.
///
/// Retired spellings are upgraded, the last of two duplicates wins, and a kind in the wrong place
/// is an error. For a whole string of inline attributes, [`Context::parse`] is shorter.
///
/// ```
/// use irattr::text::Parser;
/// use irattr::{Place, Type};
///
/// // A host's parser is inside a parameter list, and has its own way to write types.
/// let rest = "byval($7) nocapture %x, i32 %y)";
/// let mut parser = Parser::new(Place::Param(0)).type_hook(|text| match text {
///     [b'$', digit @ b'0'..=b'9', ..] => Ok((Type::from_id((digit - b'0').into()), 2)),
///     _ => Err("expected `$` and a digit".to_owned()),
/// });
/// let (attrs, used) = parser.parse_prefix(rest)?;
/// assert_eq!(attrs.to_string(), "byval(<type 7>) captures(none)");
/// assert_eq!(&rest[used..], " %x, i32 %y)");
/// # Ok::<(), irattr::Error>(())
/// ```
pub struct Parser<'h> {
    syntax: Syntax,
    type_hook: Option<Box<TypeHook<'h>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Syntax {
    Inline(Place),
    Declaration,
    Group,
}

impl<'h> Parser<'h> {
    /// Returns a parser of the inline spelling at `place`.
    ///
    /// At [`Place::Function`] it takes what a call may have, and keeps `align` in the set.
    pub fn new(place: Place) -> Parser<'h> {
        Parser { syntax: Syntax::Inline(place), type_hook: None }
    }

    /// Returns a parser of what follows the parameters in `declare` or `define`. It differs from
    /// [`new`](Self::new) at [`Place::Function`] only in refusing `builtin`.
    pub fn declaration() -> Parser<'h> {
        Parser { syntax: Syntax::Declaration, type_hook: None }
    }

    /// Returns a parser of what stands between the braces of `attributes #N = { ... }`, which may
    /// not be empty.
    pub fn group() -> Parser<'h> {
        Parser { syntax: Syntax::Group, type_hook: None }
    }

    /// Lets the host read the type in `byval(T)` and its kin.
    ///
    /// `hook` gets the text from the start of the type on. It returns the type and the number of
    /// bytes that it took, or a message for the error.
    #[must_use]
    pub fn type_hook(
        mut self,
        hook: impl FnMut(&[u8]) -> Result<(Type, usize), String> + 'h,
    ) -> Parser<'h> {
        self.type_hook = Some(Box::new(hook));
        self
    }

    /// Reads all of `text`, which may hold comments.
    ///
    /// # Errors
    /// Fails, with a span, at the first thing that is not a valid attribute for the place.
    pub fn parse(&mut self, text: impl AsRef<[u8]>) -> Result<AttrBuilder, Error> {
        let text = text.as_ref();
        self.read(text, true).map(|(attrs, _)| attrs).map_err(|error| error.located(text))
    }

    /// Reads the attributes with which `text` starts, and returns them with the number of bytes up
    /// to the end of the last.
    ///
    /// It stops without an error at whatever is not an attribute: a type, a value, `#0`, or a word
    /// that it does not know. The host must refuse that if it is nothing of its own.
    ///
    /// # Errors
    /// Fails, with a span in `text`, if an attribute is malformed or in the wrong place.
    pub fn parse_prefix(&mut self, text: impl AsRef<[u8]>) -> Result<(AttrBuilder, usize), Error> {
        let text = text.as_ref();
        self.read(text, false).map_err(|error| error.located(text))
    }

    fn read(&mut self, text: &[u8], whole: bool) -> Result<(AttrBuilder, usize), Error> {
        let mut grammar = Grammar::new(text, Dialect::Llvm22);
        grammar.type_hook = self.type_hook.as_deref_mut();
        let mut run = match self.syntax {
            Syntax::Inline(place) => Run::new(Some(place)),
            Syntax::Declaration => Run::new(Some(Place::Function)),
            Syntax::Group => Run::group(),
        };
        let mut first = grammar.lexer.token;
        while let Some(read) = grammar.attribute(&mut run)? {
            if self.syntax == Syntax::Declaration && matches!(read, Read::Kind(Kind::BUILTIN)) {
                return Err(first.error("`builtin` applies only to calls"));
            }
            first = grammar.lexer.token;
        }
        if whole && first.class != Class::End {
            return Err(grammar.not_an_attribute("the end"));
        }
        let attrs = run.finish();
        if self.syntax == Syntax::Group && attrs.is_empty() {
            return Err(grammar.lexer.expected("at least one attribute in the group"));
        }
        Ok((attrs, grammar.lexer.used))
    }
}

impl fmt::Debug for Parser<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parser").field("syntax", &self.syntax).finish_non_exhaustive()
    }
}

impl Context {
    /// Parses inline attributes for `place` and interns them. [`Parser`] has more options.
    ///
    /// # Errors
    /// Fails, with a span, at the first thing that is not a valid attribute for `place`.
    ///
    /// ```
    /// use irattr::{Context, Place};
    ///
    /// let ctx = Context::new();
    /// assert_eq!(ctx.parse(Place::Function, "readonly cold")?.as_str(), "cold memory(read)");
    ///
    /// let error = ctx.parse(Place::Return, "nonnull align 24").unwrap_err();
    /// assert_eq!(error.to_string(), "1:9: alignment 24 is not a power of two");
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn parse(&self, place: Place, text: impl AsRef<[u8]>) -> Result<&AttrSet, Error> {
        Ok(self.intern(&*Parser::new(place).parse(text)?))
    }
}
