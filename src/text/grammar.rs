//! The grammar of attributes, shared by the public parser and the module reader.

use hashbrown::HashMap;

use super::lexer::{Class, Lexer, Token};
use super::payloads;
use crate::attr::retired;
use crate::attr::row::Payload;
use crate::types::{TypeId, TypeTable};
use crate::{Attr, AttrBuilder, Error, Kind, MemoryEffects, Place, Type};

/// Reads a host's type from the start of some text, and says how many bytes it took.
pub(super) type TypeHook<'h> = dyn FnMut(&[u8]) -> Result<(Type, usize), String> + 'h;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// What LLVM 22's parser takes, and no more.
    Llvm22,
    /// What any release from 3 on has written. A misplaced kind is kept, for `verify` to report.
    Module,
    /// All that our `Display` gives, which includes host ids and types left out.
    Displayed,
}

pub(crate) struct Grammar<'s, 'h> {
    pub(crate) lexer: Lexer<'s>,
    pub(crate) types: TypeTable,
    pub(super) dialect: Dialect,
    pub(super) type_hook: Option<&'s mut TypeHook<'h>>,
    /// Names that stand for a type other than a struct.
    pub(crate) aliases: HashMap<TypeId, TypeId>,
}

/// The attributes of one place, as they are read.
pub(crate) struct Run {
    /// `None` reads every kind as written.
    place: Option<Place>,
    in_group: bool,
    attrs: AttrBuilder,
    /// Strings past the first few wait here, to be sorted once.
    late_strings: Vec<Attr>,
    retired_effects: Option<MemoryEffects>,
}

impl Run {
    pub(crate) fn new(place: Option<Place>) -> Run {
        let attrs = AttrBuilder::new();
        Run { place, in_group: false, attrs, late_strings: Vec::new(), retired_effects: None }
    }

    pub(crate) fn group() -> Run {
        Run { in_group: true, ..Run::new(Some(Place::Function)) }
    }

    fn add_string(&mut self, key: &[u8], value: &[u8]) {
        const FEW: usize = 64;
        if self.attrs.strings().len() < FEW {
            self.attrs.add_string(key, value);
        } else {
            self.late_strings.push(Attr::string(key, value));
        }
    }

    fn restrict_effects(&mut self, effects: MemoryEffects) {
        self.retired_effects = Some(self.retired_effects.unwrap_or(MemoryEffects::ANY) & effects);
    }

    pub(crate) fn finish(mut self) -> AttrBuilder {
        self.attrs.extend(self.late_strings);
        self.attrs.extend(self.retired_effects.map(Attr::memory));
        self.attrs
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
        Grammar { lexer, types, dialect, type_hook: None, aliases: HashMap::new() }
    }

    /// Adds the next attribute to `run`, or returns `None` if none starts at the current token.
    pub(crate) fn attribute(&mut self, run: &mut Run) -> Result<Option<Read>, Error> {
        if let Some(key) = self.lexer.eat_class(Class::String) {
            let value = if self.lexer.eat(b'=') {
                self.lexer.string()?.contents()
            } else {
                [].as_slice().into()
            };
            run.add_string(&key.contents(), &value);
            return Ok(Some(Read::String));
        }
        let name = self.lexer.token;
        let word = match str::from_utf8(name.word()).unwrap_or_default() {
            "" => return Ok(None),
            "address_safety" if self.dialect == Dialect::Module => Kind::SANITIZE_ADDRESS.name(),
            word => word,
        };
        let (kind, replacement) = match Kind::from_spelling(word) {
            Some(kind) => {
                let effects = retired::function_effects(kind);
                (kind, effects.filter(|_| run.place == Some(Place::Function)).map(Attr::memory))
            }
            None => match retired::replacement(word) {
                Some(attr) => (attr.kind().unwrap_or(Kind::MEMORY), Some(attr)),
                None => return Ok(None),
            },
        };
        let kind = replacement.as_ref().and_then(Attr::kind).unwrap_or(kind);
        self.check_place(name, kind, run.place)?;
        self.lexer.advance();
        match replacement {
            Some(attr) => match attr.as_memory() {
                Some(effects) => run.restrict_effects(effects),
                None => _ = run.attrs.add(attr),
            },
            None => {
                let attr =
                    self.payload(kind, run.in_group).map_err(|error| match error.span() {
                        Some(_) => error,
                        None => error.at(name.start..self.lexer.used),
                    })?;
                run.attrs.extend(attr);
            }
        }
        Ok(Some(Read::Kind(kind)))
    }

    fn check_place(&self, name: Token<'_>, kind: Kind, place: Option<Place>) -> Result<(), Error> {
        // A call keeps `align`, and on a function it is the alignment of the code.
        let fits = |place| kind.allowed_at(place) || kind == Kind::ALIGN;
        if self.dialect == Dialect::Llvm22 && !place.is_none_or(fits) {
            return Err(name.error(format!("{name} applies only to {}", kind.allowed_places())));
        }
        Ok(())
    }

    /// Reads what follows the name of `kind`. Some values say nothing, and give no attribute.
    fn payload(&mut self, kind: Kind, in_group: bool) -> Result<Option<Attr>, Error> {
        match kind.row().payload {
            Payload::Type if self.dialect != Dialect::Llvm22 && !self.lexer.at(b'(') => {
                Attr::with_type(kind, Type::NONE).map(Some)
            }
            Payload::Type => {
                self.lexer.expect(b'(')?;
                let ty = self.held_type()?;
                self.lexer.expect(b')')?;
                Attr::with_type(kind, ty).map(Some)
            }
            _ => payloads::parse(&mut self.lexer, kind, in_group),
        }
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
        match token.class {
            Class::Word => token.error(format!(
                "unknown attribute {token}: expected one of LLVM 22's, or {otherwise}"
            )),
            _ => self.lexer.expected(&format!("an attribute or {otherwise}")),
        }
    }
}
