//! The reader of text modules. It parses what leads up to an attribute, and skips the rest.

mod attrs;
mod finish;
mod function;
mod top_level;
mod value;
mod words;

use std::borrow::Cow;

use hashbrown::HashMap;

use super::Module;
use super::options::Options;
use super::site::Written;
use super::typing::{SiteId, Typing};
use crate::attr::escape::name_with_sigil;
use crate::text::grammar::{Dialect, Grammar};
use crate::text::lexer::Token;
use crate::types::Budget;
use crate::{Attr, AttrBuilder, Context, Error};

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

pub(super) fn read(ctx: &Context, source: &[u8], options: Options) -> Result<Module, Error> {
    let mut grammar = Grammar::new(source, Dialect::Module);
    grammar.types.budget = Some(Budget::for_input(source.len()));
    let text = source.strip_prefix(UTF8_MARK).unwrap_or(source);
    grammar.lexer.resume_at(source.len() - text.len());
    let mut reader = TextReader {
        ctx,
        options,
        grammar,
        module: Module::EMPTY,
        is_printed_by_llvm: text.starts_with(b"; ModuleID"),
        highest_defined_metadata: None,
        symbols: HashMap::new(),
        unnamed_aliases: 0,
        groups: HashMap::new(),
        tails: Vec::new(),
        callees: Vec::new(),
        written: Vec::new(),
        skipped: Vec::new(),
    };
    let read = if text.trim_ascii().is_empty() {
        Err(Error::new("the file is empty: expected LLVM IR").at(0..0))
    } else if let [0xFF, 0xFE, ..]
    | [0xFE, 0xFF, ..]
    | [1..=0xFF, 0, 1..=0xFF, 0, ..]
    | [0, 1..=0xFF, 0, 1..=0xFF, ..] = text
    {
        Err(Error::new("the text is UTF-16: save it as UTF-8").at(0..2))
    } else {
        reader.entities().and_then(|()| reader.finish(source))
    };
    read.map_err(|error| error.located(source))
}

struct TextReader<'s, 'c> {
    ctx: &'c Context,
    options: Options,
    grammar: Grammar<'s, 's>,
    module: Module,
    is_printed_by_llvm: bool,
    highest_defined_metadata: Option<u64>,
    /// Every global name, with its index if it is a function's.
    symbols: HashMap<Symbol<'s>, Option<usize>>,
    unnamed_aliases: usize,
    groups: HashMap<u64, Vec<Attr>>,
    tails: Vec<(Owner, Tail<'s>)>,
    /// The sites that name a global or need a signature.
    callees: Vec<(SiteId, Option<Token<'s>>, Option<Typing>)>,
    /// The attributes of the current site, when positions are wanted.
    written: Vec<Written>,
    /// Offsets with descriptions.
    skipped: Vec<(usize, String)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Symbol<'s> {
    Named(Cow<'s, [u8]>),
    Numbered(u64),
}

impl<'s> Symbol<'s> {
    fn of(token: Token<'s>) -> Symbol<'s> {
        token.number().map_or_else(|| Symbol::Named(token.contents()), Symbol::Numbered)
    }

    /// Empty for what has no name, until it is numbered.
    fn printed(&self) -> String {
        match self {
            Symbol::Named(name) if !name.is_empty() => name_with_sigil('@', name),
            _ => String::new(),
        }
    }
}

#[derive(Clone, Copy)]
enum Owner {
    Site(SiteId),
    Global(usize),
}

/// Function attributes, which wait for groups that may be defined after them.
#[derive(Default)]
struct Tail<'s> {
    inline: AttrBuilder,
    groups: Vec<Token<'s>>,
}
