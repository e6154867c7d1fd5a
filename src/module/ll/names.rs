//! Global names, which text may use before it defines them.

use std::borrow::Cow;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use crate::attr::escape::name_with_sigil;
use crate::module::draft::{Draft, Target};
use crate::module::site::Callee;
use crate::module::symbols::is_intrinsic;
use crate::text::lexer::Token;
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

struct Mention<'s> {
    /// Its number among the targets of the draft.
    target: u32,
    is_defined: bool,
    first_call: Option<Token<'s>>,
}

#[derive(Default)]
pub(super) struct Names<'s>(HashMap<Name<'s>, Mention<'s>>);

pub(super) fn never_defined(what: impl std::fmt::Display) -> Error {
    Error::of(ErrorKind::Syntax, format!("{what} is never defined: the file may be cut short"))
}

impl<'s> Names<'s> {
    fn mention(&mut self, token: Token<'s>, draft: &mut Draft) -> Result<&mut Mention<'s>, Error> {
        Ok(match self.0.entry(Name::of(token)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let target = draft.add_target(Callee::Other).map_err(|e| e.at(token.span()))?;
                new.insert(Mention { target, is_defined: false, first_call: None })
            }
        })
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
            let mention = self.mention(token, draft)?;
            if std::mem::replace(&mut mention.is_defined, true) {
                return Err(token.error(format!("{token} is defined twice")));
            }
            draft.targets[mention.target as usize] = Target::Known(meaning);
        }
        Ok(Name::of(token).printed())
    }

    /// Returns the target of an alias of the name.
    pub(super) fn aliased(&mut self, token: Token<'s>, draft: &mut Draft) -> Result<u32, Error> {
        Ok(self.mention(token, draft)?.target)
    }

    /// Returns the target of a call of the name.
    pub(super) fn called(&mut self, token: Token<'s>, draft: &mut Draft) -> Result<u32, Error> {
        let mention = self.mention(token, draft)?;
        mention.first_call.get_or_insert(token);
        Ok(mention.target)
    }

    /// Fails at the first call of a name that is never defined, unless it is an intrinsic's.
    pub(super) fn check_calls(&self, draft: &mut Draft) -> Result<(), Error> {
        let mut missing = Vec::new();
        for (name, mention) in self.0.iter().filter(|(_, mention)| !mention.is_defined) {
            if is_intrinsic(&name.printed()) {
                draft.targets[mention.target as usize] = Target::UndeclaredIntrinsic;
            } else {
                missing.extend(mention.first_call);
            }
        }
        let first = missing.into_iter().min_by_key(|call| call.start);
        first.map_or(Ok(()), |call| Err(never_defined(call).at(call.span())))
    }
}
