//! Parsing the attributes of one place.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::grammar::{Dialect, Grammar, Run, TypeHook};
use super::lexer::{Class, Token};
use super::words::may_follow_attributes;
use crate::{
    AttrBuilder, AttrSet, Context, Error, Kind, OnUnknown, Place, Route, ToRoute, Type, UnknownAttr,
};

/// Reads the attributes of one place as LLVM does, from text or bytes. It takes the spellings of
/// both 22 and 23, unless its [route](Self::route) names the writer.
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
    route: Route,
    skipped: Vec<UnknownAttr>,
    type_hook: Option<Box<TypeHook<'h>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Inline(Place),
    Declaration,
    Group,
}

impl<'h> Parser<'h> {
    fn of(syntax: Syntax) -> Parser<'h> {
        Parser { syntax, route: Route::new(), skipped: Vec::new(), type_hook: None }
    }

    /// Returns a parser of the inline spelling at `place`.
    ///
    /// At [`Place::Function`] it takes what a call may have, and keeps `align` in the set.
    pub fn new(place: Place) -> Parser<'h> {
        Parser::of(Syntax::Inline(place))
    }

    /// Returns a parser of what follows the parameters in `declare` or `define`. It differs from
    /// [`new`](Self::new) at [`Place::Function`] only in refusing `builtin`.
    pub fn declaration() -> Parser<'h> {
        Parser::of(Syntax::Declaration)
    }

    /// Returns a parser of what stands between the braces of `attributes #N = { ... }`, which may
    /// not be empty.
    pub fn group() -> Parser<'h> {
        Parser::of(Syntax::Group)
    }

    /// States which release wrote the text, and what happens to an unknown word or value. A kind,
    /// place, value or spelling that came after the writer is an error.
    ///
    /// ```
    /// use irattr::text::Parser;
    /// use irattr::{Place, Release};
    ///
    /// let error = Parser::new(Place::Function).route(Release::LLVM_22).parse("noipa").unwrap_err();
    /// assert_eq!(error.to_string(), "1:1: LLVM 22 lacks `noipa`: it needs LLVM 23");
    /// ```
    #[must_use]
    pub fn route(self, route: impl ToRoute) -> Parser<'h> {
        Parser { route: route.for_input(), ..self }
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
        self.read(text.as_ref(), Extent::Whole).map(|(attrs, _)| attrs)
    }

    /// Reads the attributes with which `text` starts, and returns them with the number of bytes up
    /// to the end of the last.
    ///
    /// It stops without an error at whatever is not an attribute: a type, a value, `#0`, or a word
    /// that it does not know. The host must refuse that if it is nothing of its own. If the route
    /// keeps or skips unknown attributes, the only words that stop it are those which LLVM's own
    /// text has after attributes, such as types and constants.
    ///
    /// # Errors
    /// Fails, with a span in `text`, if an attribute is malformed or in the wrong place.
    pub fn parse_prefix(&mut self, text: impl AsRef<[u8]>) -> Result<(AttrBuilder, usize), Error> {
        self.read(text.as_ref(), Extent::Prefix)
    }

    /// Returns the attributes that were [skipped](OnUnknown::Skip) so far.
    pub fn skipped(&self) -> &[UnknownAttr] {
        &self.skipped
    }

    fn read(&mut self, text: &[u8], extent: Extent) -> Result<(AttrBuilder, usize), Error> {
        let mut grammar = Grammar::new(text, Dialect::Llvm);
        grammar.release = self.route.writer;
        grammar.type_hook = self.type_hook.as_deref_mut();
        let takes_unknown = self.route.on_unknown != OnUnknown::Fail;
        let run = self.syntax.read(&mut grammar, extent, takes_unknown);
        let mut attrs = run.map_err(|error| error.located(text))?;
        if self.route.on_unknown == OnUnknown::Skip {
            self.skipped.extend(attrs.unknown().cloned());
            attrs.retain(|attr| attr.as_unknown().is_none());
        }
        Ok((attrs, grammar.lexer.used))
    }
}

/// How much of the text must be attributes.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Whole,
    Prefix,
}

impl Syntax {
    fn read(
        self,
        grammar: &mut Grammar<'_, '_>,
        extent: Extent,
        takes_unknown: bool,
    ) -> Result<AttrBuilder, Error> {
        let mut run = match self {
            Syntax::Inline(place) => Run::new(Some(place)),
            Syntax::Declaration => Run::new(Some(Place::Function)),
            Syntax::Group => Run::group(),
        };
        let keeps = |grammar: &Grammar<'_, '_>, word: Token<'_>| {
            let is_inside = grammar.lexer.token.start != word.start;
            let ends_prefix = || grammar.at_type() || may_follow_attributes(word.text);
            takes_unknown && (extent == Extent::Whole || is_inside || !ends_prefix())
        };
        let mut first = grammar.lexer.token;
        while grammar.attribute_or_unknown(&mut run, keeps)? {
            if self == Syntax::Declaration && first.text == Kind::BUILTIN.name().as_bytes() {
                return Err(first.error("`builtin` applies only to calls"));
            }
            first = grammar.lexer.token;
        }
        if extent == Extent::Whole && first.class != Class::End {
            return Err(grammar.not_an_attribute("the end"));
        }
        let attrs = run.finish();
        if self == Syntax::Group && attrs.is_empty() {
            return Err(grammar.lexer.expected("at least one attribute in the group"));
        }
        Ok(attrs)
    }
}

impl fmt::Debug for Parser<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parser = f.debug_struct("Parser");
        parser.field("syntax", &self.syntax).field("route", &self.route).finish_non_exhaustive()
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
    pub fn parse(&self, place: Place, text: impl AsRef<[u8]>) -> Result<AttrSet, Error> {
        Ok(self.intern(&*Parser::new(place).parse(text)?))
    }
}
