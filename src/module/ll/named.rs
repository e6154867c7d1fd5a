//! Named metadata, such as `!llvm.ident = !{!0, !1}`, and the nodes that it lists.

use hashbrown::HashSet;

use crate::module::flags::Flag;
use crate::text::lexer::{Class, Lexer, Token, decimal};

/// Where the text defines its metadata. Each offset is that of what follows the `=`.
#[derive(Default)]
pub(super) struct Metadata<'s> {
    /// The numbered nodes, `!7 = ...`.
    pub(super) nodes: Vec<(u64, usize)>,
    /// Each name, with its `!`.
    pub(super) names: Vec<(&'s [u8], usize)>,
}

impl Metadata<'_> {
    /// Each is a node such as `!{i32 8, !"PIC Level", i32 2}`, which starts with how it is merged.
    pub(super) fn flags(&self, text: &[u8]) -> Vec<(String, Flag)> {
        let flags = self.listed_in(text, "!llvm.module.flags").filter_map(|node| {
            let (name, flag) = match node[..] {
                [_, _, name, value] => (name, Flag::Text(string(value)?.into_bytes().into())),
                [_, _, name, _, value] if value.text == b"true" => (name, Flag::Number(1)),
                [_, _, name, _, value] => (name, Flag::Number(decimal(value.text)?)),
                _ => return None,
            };
            Some((string(name)?, flag))
        });
        flags.collect()
    }

    /// Each is a node such as `!{!"clang version 22.1.8"}`.
    pub(super) fn idents(&self, text: &[u8]) -> Vec<String> {
        self.listed_in(text, "!llvm.ident").filter_map(|node| string(*node.first()?)).collect()
    }

    /// The first few tokens of each node that `name` lists.
    fn listed_in<'t>(&self, text: &'t [u8], name: &str) -> impl Iterator<Item = Vec<Token<'t>>> {
        /// More than a flag has. Nothing has checked that a node ends, so there must be a bound.
        const MOST_TOKENS: usize = 6;
        let lists = self.names.iter().filter(|(own, _)| *own == name.as_bytes());
        let listed = lists.flat_map(|(_, at)| operands(&text[*at..]));
        let wanted: HashSet<_> =
            listed.filter_map(|token| decimal(token.text).or(token.number())).collect();
        let nodes = if wanted.is_empty() { &[] } else { &self.nodes[..] };
        let nodes = nodes.iter().filter(move |(number, _)| wanted.contains(number));
        nodes.map(|(_, at)| operands(&text[*at..]).take(MOST_TOKENS).collect())
    }
}

/// The tokens between the braces of the `!{...}` that starts `text`, without those that only
/// stand between the operands or before them. Any other node has none.
fn operands(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let mut lexer = Lexer::new(text);
    _ = lexer.eat_word("distinct") || lexer.eat_word("metadata");
    let is_tuple = lexer.advance().text == b"!" && lexer.eat(b'{');
    let tokens = std::iter::from_fn(move || is_tuple.then(|| lexer.advance()));
    let inside = tokens.take_while(|token| !matches!(token.class, Class::Punct(b'}') | Class::End));
    inside.filter(|token| !matches!(token.text, b"," | b"!" | b"metadata"))
}

fn string(token: Token<'_>) -> Option<String> {
    token.text.ends_with(b"\"").then(|| String::from_utf8_lossy(&token.contents()).into_owned())
}
