//! Global names, which text may use before it defines them.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::attr::escape::name_with_sigil;
use crate::module::draft::{Draft, FIRST_ADDED_TARGET, Target};
use crate::module::site::Callee;
use crate::module::symbols::is_intrinsic;
use crate::text::lexer::{Class, Token};
use crate::{Error, ErrorKind};

#[derive(PartialEq, Eq, Hash)]
enum Name<'s> {
    Named(Cow<'s, [u8]>),
    Numbered(u64),
}

impl<'s> Name<'s> {
    fn of(token: Token<'s>) -> Name<'s> {
        token.number().map_or_else(|| Name::Named(token.contents()), Name::Numbered)
    }

    /// Empty for what has no name, until it is numbered.
    fn printed(&self) -> String {
        match self {
            Name::Named(name) if !name.is_empty() => name_with_sigil('@', name),
            _ => String::new(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Mentioned,
    Called,
    Defined,
}

/// One name. A module may have a million, so it is only a position in the text: that of its first
/// call, if it is called before it is defined.
struct Mention {
    start: usize,
    end: usize,
    hash: u32,
    state: State,
}

impl Mention {
    fn token<'s>(&self, text: &'s [u8]) -> Token<'s> {
        Token { class: Class::Name(b'@'), text: &text[self.start..self.end], start: self.start }
    }
}

#[derive(Default)]
pub(super) struct Names<'s> {
    text: &'s [u8],
    /// In the order of their targets in the draft.
    mentions: Vec<Mention>,
    targets: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

pub(in crate::module) fn never_defined(what: impl std::fmt::Display) -> Error {
    Error::of(ErrorKind::Syntax, format!("{what} is never defined: the file may be cut short"))
}

fn index_of(target: u32) -> usize {
    (target - FIRST_ADDED_TARGET) as usize
}

/// The table looks at both ends of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'s> Names<'s> {
    pub(super) fn new(text: &'s [u8]) -> Names<'s> {
        Names { text, ..Names::default() }
    }

    /// Returns the name's number among the targets of the draft.
    pub(super) fn target(&mut self, token: Token<'s>, draft: &mut Draft) -> Result<u32, Error> {
        let Names { text, mentions, targets, hasher } = self;
        let name = Name::of(token);
        let hash = hasher.hash_one(&name) as u32;
        let is_it = |target: &u32| {
            let known = mentions[index_of(*target)].token(text);
            known.text == token.text || Name::of(known) == name
        };
        if let Some(target) = targets.find(widen(hash), is_it) {
            return Ok(*target);
        }
        let target = draft.add_target(Callee::Other).map_err(|error| error.at(token.span()))?;
        let (start, end) = (token.start, token.span().end);
        mentions.push(Mention { start, end, hash, state: State::Mentioned });
        targets.insert_unique(widen(hash), target, |it| widen(mentions[index_of(*it)].hash));
        Ok(target)
    }

    /// Says what the name is, and returns it as it is printed.
    pub(super) fn define(
        &mut self,
        token: Token<'s>,
        meaning: Callee,
        draft: &mut Draft,
    ) -> Result<String, Error> {
        // Nothing can refer to the empty name, so any number of things may have it.
        if token.text != b"@\"\"" {
            let target = self.target(token, draft)?;
            let state = &mut self.mentions[index_of(target)].state;
            if std::mem::replace(state, State::Defined) == State::Defined {
                return Err(token.error(format!("{token} is defined twice")));
            }
            draft.targets[target as usize] = Target::Known(meaning);
        }
        Ok(Name::of(token).printed())
    }

    /// As [`target`](Self::target), and notes that the name must be defined somewhere.
    pub(super) fn called(&mut self, token: Token<'s>, draft: &mut Draft) -> Result<u32, Error> {
        let target = self.target(token, draft)?;
        let mention = &mut self.mentions[index_of(target)];
        if mention.state == State::Mentioned {
            let (start, end) = (token.start, token.span().end);
            *mention = Mention { start, end, state: State::Called, ..*mention };
        }
        Ok(target)
    }

    /// Fails at the first call of a name that is never defined, unless it is an intrinsic's.
    pub(super) fn check_calls(self, draft: &mut Draft) -> Result<(), Error> {
        let targets = draft.targets.iter_mut().skip(FIRST_ADDED_TARGET as usize);
        let mut missing = Vec::new();
        for (mention, target) in self.mentions.iter().zip(targets) {
            match mention.token(self.text) {
                _ if mention.state != State::Called => {}
                call if is_intrinsic(&Name::of(call).printed()) => {
                    *target = Target::UndeclaredIntrinsic
                }
                call => missing.push(call),
            }
        }
        let first = missing.into_iter().min_by_key(|call| call.start);
        first.map_or(Ok(()), |call| Err(never_defined(call).at(call.span())))
    }
}
