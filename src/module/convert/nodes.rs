//! Where each node of metadata is, so that it can be looked into once all have been read.

use std::collections::BTreeMap;
use std::ops::Range;

use hashbrown::HashMap;

use crate::Error;
use crate::module::ll::never_defined;
use crate::text::lexer::{Class, Lexer, Token};

#[derive(Default)]
pub(super) struct Nodes<'s> {
    pub(super) numbered: BTreeMap<u64, Node<'s>>,
    /// The first mention of each that is still to be defined.
    awaited: HashMap<u64, Token<'s>>,
    /// `!llvm.module.flags`, which may be given in parts.
    pub(super) module_flags: Vec<Node<'s>>,
    /// Those whose form depends on the release.
    pub(super) attachments: Vec<Attachment<'s>>,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'s> {
    /// `!DIFile` or its like, and `!` for a tuple.
    pub(super) kind: &'s [u8],
    /// Where its opening bracket is.
    pub(super) open: usize,
}

pub(super) struct Attachment<'s> {
    pub(super) kind: Token<'s>,
    pub(super) node: u64,
    pub(super) span: Range<usize>,
}

/// An element of a tuple, or a field.
#[derive(Clone)]
pub(super) struct Item<'s> {
    /// The name of a field.
    pub(super) label: &'s [u8],
    pub(super) first: Token<'s>,
    pub(super) last: Token<'s>,
}

impl Item<'_> {
    pub(super) fn span(&self) -> Range<usize> {
        self.first.start..self.last.span().end
    }

    /// The number of the node that it refers to.
    pub(super) fn reference(&self) -> Option<u64> {
        self.first.number().filter(|_| self.first.class == Class::Name(b'!'))
    }
}

impl<'s> Node<'s> {
    /// Its items, and its closing bracket. `lexer` is any on the text, which has been parsed.
    pub(super) fn items(self, lexer: &Lexer<'s>) -> (Vec<Item<'s>>, Token<'s>) {
        let (mut lexer, mut items, mut depth) = (lexer.clone(), Vec::<Item<'s>>::new(), 0usize);
        lexer.resume_at(self.open + 1);
        let mut starts_item = true;
        loop {
            let token = lexer.advance();
            match token.class {
                Class::End => return (items, token),
                Class::Punct(b')' | b'}') if depth == 0 => return (items, token),
                Class::Punct(b',') if depth == 0 => {
                    starts_item = true;
                    continue;
                }
                Class::Label if starts_item => {
                    lexer.advance();
                    items.push(Item { label: token.text, first: lexer.token, last: lexer.token });
                }
                _ if starts_item => items.push(Item { label: b"", first: token, last: token }),
                _ => {}
            }
            match token.class {
                Class::Punct(b'(' | b'{' | b'[' | b'<') => depth += 1,
                Class::Punct(b')' | b'}' | b']' | b'>') => depth = depth.saturating_sub(1),
                _ => {}
            }
            if let Some(item) = items.last_mut() {
                item.last = token;
            }
            starts_item = false;
        }
    }
}

impl<'s> Nodes<'s> {
    pub(super) fn define(&mut self, name: Token<'s>, node: Node<'s>) -> Result<(), Error> {
        if let Some(number) = name.number() {
            self.awaited.remove(&number);
            if self.numbered.insert(number, node).is_some() {
                return Err(name.error(format!("{name} is defined twice")));
            }
        } else if name.text == b"!llvm.module.flags" {
            self.module_flags.push(node);
        }
        Ok(())
    }

    pub(super) fn mention(&mut self, name: Token<'s>) {
        if let Some(number) = name.number().filter(|it| !self.numbered.contains_key(it)) {
            self.awaited.entry(number).or_insert(name);
        }
    }

    pub(super) fn check_complete(&self) -> Result<(), Error> {
        let first = self.awaited.values().min_by_key(|name| name.start);
        first.map_or(Ok(()), |name| Err(never_defined(name).at(name.span())))
    }
}
