//! The grammar of attributes, shared by the public parser and the module reader.

use alloc::format;
use alloc::string::String;

use hashbrown::HashMap;

use super::lexer::{Class, Lexer, Token};
pub(crate) use super::unknown::may_gain_values;
use super::{payloads, unknown};
use crate::attr::describe_unknown;
use crate::attr::row::{Payload, Places};
use crate::releases::integer::is_flag;
use crate::releases::{Name, Upgrade, first_release, lacks, places_in};
use crate::types::{TypeId, TypeTable};
use crate::{Attr, AttrBuilder, Error, ErrorKind, Kind, Place, Release, Type};

/// Reads a host's type from the start of some text, and says how many bytes it took.
pub(super) type TypeHook<'h> = dyn FnMut(&[u8]) -> Result<(Type, usize), String> + 'h;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// What the parsers of LLVM 22 and later take, and no more.
    Llvm,
    /// What any release from 3 on has written. A misplaced kind is kept, for `verify` to report.
    Module,
    /// All that our `Display` gives, which includes host ids and types left out.
    Displayed,
}

pub(crate) struct Grammar<'s, 'h> {
    pub(crate) lexer: Lexer<'s>,
    pub(crate) types: TypeTable,
    pub(super) dialect: Dialect,
    /// What came after this release is refused.
    pub(crate) release: Option<Release>,
    pub(super) type_hook: Option<&'s mut TypeHook<'h>>,
    /// Names that stand for a type other than a struct.
    pub(crate) aliases: HashMap<TypeId, TypeId>,
}

/// The attributes of one place, as they are read.
pub(crate) struct Run {
    attrs: Upgrade,
    in_group: bool,
}

impl Run {
    /// Without a place, every kind is read as written.
    pub(crate) fn new(place: Option<Place>) -> Run {
        Run { attrs: Upgrade::new(place), in_group: false }
    }

    pub(crate) fn group() -> Run {
        Run { in_group: true, ..Run::new(Some(Place::Function)) }
    }

    pub(crate) fn finish(self) -> AttrBuilder {
        self.attrs.finish()
    }

    /// For text that this crate wrote.
    pub(super) fn finish_stored(mut self) -> AttrBuilder {
        if self.attrs.place().is_some() {
            self.attrs.mend_stored();
        }
        self.finish()
    }
}

/// What [`Grammar::attribute`] has read.
#[derive(Clone, Copy)]
pub(crate) enum Read {
    Kind(Kind),
    String,
}

impl<'s> Grammar<'s, '_> {
    pub(crate) fn new(source: &'s [u8], dialect: Dialect) -> Self {
        let (lexer, types) = (Lexer::new(source), TypeTable::default());
        Grammar { lexer, types, dialect, release: None, type_hook: None, aliases: HashMap::new() }
    }

    /// Adds the next attribute to `run`, or returns `None` if none that we know starts at the
    /// current token. A value that a newer LLVM might have is an [`ErrorKind::UnknownAttribute`].
    pub(crate) fn attribute(&mut self, run: &mut Run) -> Result<Option<Read>, Error> {
        if let Some(key) = self.lexer.eat_class(Class::String) {
            let value = if self.lexer.eat(b'=') {
                self.lexer.string()?.contents()
            } else {
                [].as_slice().into()
            };
            run.attrs.add_string(&key.contents(), &value);
            return Ok(Some(Read::String));
        }
        let token = self.lexer.token;
        let name = match str::from_utf8(token.word()).unwrap_or_default() {
            "" => None,
            // What releases up to 3.2 called it.
            "address_safety" if self.dialect == Dialect::Module => {
                Some(Name::Live(Kind::SANITIZE_ADDRESS))
            }
            word => Name::from_spelling(word),
        };
        let Some(name) = name else { return Ok(None) };
        let place = run.attrs.place();
        match (run.attrs.add_if_retired(name), name) {
            (Some(kind), _) => {
                self.check_place(token, kind, place)?;
                self.lexer.advance();
                Ok(Some(Read::Kind(kind)))
            }
            (None, Name::Live(kind)) => {
                self.check_place(token, kind, place)?;
                self.lexer.advance();
                let attr = self.payload(kind, run.in_group);
                if let Some(attr) = attr.map_err(|error| self.blame(error, token))? {
                    self.check_release(&attr, place).map_err(|error| self.blame(error, token))?;
                    run.attrs.add(attr);
                }
                Ok(Some(Read::Kind(kind)))
            }
            (None, Name::Retired(_)) => Ok(None),
        }
    }

    /// Points an error in the value that follows `name` at the whole attribute, unless it has a
    /// better position.
    #[cold]
    fn blame(&self, mut error: Error, name: Token<'_>) -> Error {
        let is_cut_short = matches!(self.lexer.token.class, Class::End | Class::Unclosed);
        // A value that is left out is a mistake, whatever LLVM adds.
        let has_value =
            self.lexer.used > name.span().end || self.lexer.at(b'(') || self.lexer.at(b'=');
        if error.kind() == ErrorKind::Syntax && may_gain_values(name) && has_value && !is_cut_short
        {
            error = error.of_kind(ErrorKind::UnknownAttribute);
        }
        match error.span() {
            Some(_) => error,
            None => error.at(name.start..self.lexer.used),
        }
    }

    fn check_place(&self, name: Token<'_>, kind: Kind, place: Option<Place>) -> Result<(), Error> {
        // A call keeps `align`, and on a function it is the alignment of the code.
        let Some(place) = place.filter(|_| self.dialect == Dialect::Llvm && kind != Kind::ALIGN)
        else {
            return Ok(());
        };
        let places = places_in(self.release.unwrap_or(Release::NEWEST), kind);
        if !places.contains(Places::of(place)) {
            return Err(name.error(format!("{name} applies only to {}", places.describe())));
        }
        Ok(())
    }

    fn check_release(&self, attr: &Attr, place: Option<Place>) -> Result<(), Error> {
        let Some(release) = self.release else { return Ok(()) };
        // A bare type attribute, or one of the first kinds, is older than the kind table.
        match first_release(attr, place) {
            first if first > release && first > Kind::ALIGN.first_release() => {
                Err(lacks(release, format_args!("`{attr}`"), first))
            }
            _ => Ok(()),
        }
    }

    /// Reads what follows the name of `kind`. Some values say nothing, and give no attribute.
    fn payload(&mut self, kind: Kind, in_group: bool) -> Result<Option<Attr>, Error> {
        let release = self.release.unwrap_or(Release::NEWEST);
        match kind.row().payload {
            Payload::Type if self.dialect != Dialect::Llvm && !self.lexer.at(b'(') => {
                Attr::with_type(kind, Type::NONE).map(Some)
            }
            Payload::Flag if !self.lexer.at(b'(') => Attr::try_from(kind).map(Some),
            _ if self.lexer.at(b'(') && is_flag(release, kind) => {
                let error = self.lexer.token.error(format!("`{kind}` takes no value in {release}"));
                let has_one_later = !is_flag(Release::NEWEST, kind);
                Err(if has_one_later { error.of_kind(ErrorKind::Unsupported) } else { error })
            }
            Payload::Type => {
                self.lexer.expect(b'(')?;
                let ty = self.held_type()?;
                self.lexer.expect(b')')?;
                Attr::with_type(kind, ty).map(Some)
            }
            _ => payloads::parse(&mut self.lexer, kind, in_group, release),
        }
    }

    /// Goes back to `name`, and adds it to `run` with its value as an unknown attribute.
    pub(crate) fn keep_unknown_attribute(
        &mut self,
        run: &mut Run,
        name: Token<'_>,
    ) -> Result<(), Error> {
        unknown::from_text(&mut self.lexer, name).map(|unknown| run.attrs.add(unknown.into()))
    }

    /// Adds the next attribute to `run`, and returns whether there was one. An unknown word is one
    /// if `keeps` says so.
    pub(super) fn attribute_or_unknown(
        &mut self,
        run: &mut Run,
        keeps: impl Fn(&Self, Token<'_>) -> bool,
    ) -> Result<bool, Error> {
        let first = self.lexer.token;
        if self.dialect == Dialect::Displayed
            && self.lexer.rest().starts_with(unknown::RECORD_START)
        {
            run.attrs.add(unknown::from_printed_record(&mut self.lexer)?.into());
            return Ok(true);
        }
        match self.attribute(run) {
            Ok(None) if first.class == Class::Word && keeps(self, first) => {}
            Err(error) if error.kind() == ErrorKind::UnknownAttribute && keeps(self, first) => {}
            read => return read.map(|read| read.is_some()),
        }
        self.keep_unknown_attribute(run, first).map(|()| true)
    }

    pub(super) fn held_type(&mut self) -> Result<Type, Error> {
        let (first, rest) = (self.lexer.token, self.lexer.rest());
        if let Some(hook) = &mut self.type_hook {
            let (ty, used) = hook(rest).map_err(|message| first.error(message))?;
            if used > rest.len() {
                return Err(
                    first.error(format!("the type hook took {used} of {} bytes", rest.len()))
                );
            }
            self.lexer.resume_at(first.start + used);
            return Ok(ty);
        }
        if self.dialect == Dialect::Displayed && rest.starts_with(b"<type ") {
            self.lexer.advance();
            self.lexer.advance();
            let id = self.lexer.unsigned(u64::MAX)?;
            return self.lexer.expect(b'>').map(|()| Type::from_id(id));
        }
        let id = self.value_type()?;
        self.types.spell(id).map_err(|error| error.at(first.start..self.lexer.used))
    }

    /// The error for a token that stands where only an attribute or `otherwise` could.
    pub(crate) fn not_an_attribute(&self, otherwise: &str) -> Error {
        let token = self.lexer.token;
        if token.class != Class::Word {
            return self.lexer.expected(&format!("an attribute or {otherwise}"));
        }
        let message = describe_unknown(token.text, Some(otherwise));
        let error = Error::of(ErrorKind::UnknownAttribute, message).at(token.span());
        // `str::parse` has no options.
        if self.dialect == Dialect::Displayed { error } else { error.with_keep_unknown_hint() }
    }
}
