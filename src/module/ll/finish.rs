//! What must wait for the end of the text: groups, callees, and signs of a file cut short.

use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};

use super::{Owner, Symbol, Tail, TextReader};
use crate::module::typing::{Role, SiteId, is_intrinsic};
use crate::module::{Module, Skipped};
use crate::text::lexer::Token;
use crate::{AttrBuilder, Attrs, Error, Kind, Place};

fn never_defined(what: impl std::fmt::Display) -> Error {
    Error::new(format!("{what} is never defined: the file may be cut short"))
}

impl<'s> TextReader<'s, '_> {
    pub(super) fn finish(mut self, source: &[u8]) -> Result<Module, Error> {
        if let Some((number, span)) = self.grammar.lexer.highest_metadata.clone()
            && Some(number) > self.highest_defined_metadata
        {
            return Err(never_defined(format_args!("`!{number}`")).at(span));
        }
        self.module.number_unnamed(self.unnamed_aliases);
        self.apply_tails()?;
        self.resolve_callees()?;

        self.skipped.sort_by_key(|(offset, _)| *offset);
        let (mut counted, mut line) = (0, 1);
        for (offset, message) in self.skipped {
            line += source[counted..offset].iter().filter(|&&byte| byte == b'\n').count();
            counted = offset;
            self.module.skipped.push(Skipped { message, line: Some(line) });
        }
        Ok(self.module)
    }

    fn apply_tails(&mut self) -> Result<(), Error> {
        let ctx = self.ctx;
        let mut merged = HashMap::new();
        for (owner, tail) in std::mem::take(&mut self.tails) {
            let function = match owner {
                Owner::Site(SiteId { function, call: None }) => Some(function),
                _ => None,
            };
            let key = (self.defined_groups(&tail)?, tail.inline, function.is_some());
            let (set, alignment) = match merged.entry(key) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let (groups, inline, _) = new.key();
                    let mut attrs = self.merge(inline, groups, &tail.groups)?;
                    let alignment = attrs.alignment();
                    if function.is_some() {
                        attrs.remove(Kind::ALIGN);
                    }
                    *new.insert((ctx.intern(&attrs), alignment))
                }
            };
            if let Some(function) = function {
                self.module.functions[function].alignment = alignment;
            }
            let list = match owner {
                Owner::Site(id) => &mut self.module.site_mut(id).attrs,
                Owner::Global(index) => &mut self.module.globals[index].list,
            };
            list.set(ctx, Place::Function, set);
        }
        Ok(())
    }

    /// One large group can be merged with something new on every line, so each merge is paid for.
    fn merge(
        &mut self,
        inline: &Attrs,
        groups: &[u64],
        uses: &[Token<'s>],
    ) -> Result<AttrBuilder, Error> {
        let from_groups = groups.iter().flat_map(|number| &self.groups[number]);
        // Strings count as written, since a repeated key is copied too.
        let strings =
            from_groups.clone().flat_map(|attr| attr.key().into_iter().chain(attr.value()));
        let copied = from_groups.clone().count() + strings.map(<[u8]>::len).sum::<usize>();
        let mut attrs = inline.to_builder();
        attrs.extend(from_groups);
        if let Some(first) = uses.first() {
            let spent = self.grammar.types.spend(copied + attrs.content_bytes());
            spent.map_err(|error| error.at(first.span()))?;
        }
        Ok(attrs)
    }

    /// The groups that `tail` uses, each at its last use, since a later one wins.
    fn defined_groups(&mut self, tail: &Tail<'s>) -> Result<Vec<u64>, Error> {
        let mut numbers = Vec::new();
        for token in &tail.groups {
            match token.number().filter(|number| self.groups.contains_key(number)) {
                Some(number) => numbers.push(number),
                None => self.undefined_group(*token)?,
            }
        }
        if numbers.len() > 1 {
            let mut seen = HashSet::new();
            numbers = numbers.into_iter().rev().filter(|number| seen.insert(*number)).collect();
            numbers.reverse();
        }
        Ok(numbers)
    }

    /// LLVM ignores an undefined group, and hand-written tests rely on that. But it never prints
    /// one, and it prints groups last but for metadata: there, the file has lost its end.
    fn undefined_group(&mut self, token: Token<'s>) -> Result<(), Error> {
        if self.is_printed_by_llvm && self.highest_defined_metadata.is_none() {
            return Err(never_defined(format_args!("group {token}")).at(token.span()));
        }
        self.skipped.push((token.start, format!("undefined group {token}")));
        Ok(())
    }

    fn resolve_callees(&mut self) -> Result<(), Error> {
        for (id, callee, typing) in std::mem::take(&mut self.callees) {
            let role = callee.map(|name| self.role_of_call(name)).transpose()?;
            if let Some(mut typing) = typing {
                typing.role = role.unwrap_or(typing.role);
                self.module.sign(id, &typing, &mut self.grammar.types);
            }
        }
        Ok(())
    }

    fn role_of_call(&self, name: Token<'s>) -> Result<Role, Error> {
        let symbol = Symbol::of(name);
        match self.symbols.get(&symbol) {
            Some(function) => Ok(function.map_or(Role::IndirectCall, Role::Call)),
            None if is_intrinsic(&symbol.printed()) => Ok(Role::UndeclaredIntrinsicCall),
            None => Err(never_defined(name).at(name.span())),
        }
    }
}
