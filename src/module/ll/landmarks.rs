//! Passing instructions and metadata without splitting them into tokens.

use memchr::memchr3;

use crate::text::lexer::Lexer;
use crate::text::scan::{find, is_in_name, may_start_prose, prose_end};

/// Whether something that matters in a body may start with these bytes.
#[inline(always)]
fn is_landmark([first, second, third]: [u8; 3]) -> bool {
    let is_call = (first == b'c') & (second == b'a') & (third == b'l');
    let is_invoke = (first == b'v') & (second == b'o') & (third == b'k');
    // `define` and `declare` show that a `}` is missing.
    let is_entity = (first == b'\n') & (second == b'd') & (third == b'e');
    let is_blank = (first == b'\n') | (first == b'\t') | (first == b'\r');
    // Not ASCII, or a control character: an editor or a terminal has been at the text.
    let is_stray = (first.cast_signed() < b' '.cast_signed()) & !is_blank;
    let is_brace = (first == b'{') | (first == b'}');
    is_call | is_invoke | is_entity | is_stray | is_brace | may_start_prose(first)
}

/// Moves on to the tokens around the next landmark, and returns where that is.
pub(super) fn skip_to_landmark(lexer: &mut Lexer<'_>) -> usize {
    let (text, mut from) = (lexer.source(), lexer.token.start);
    loop {
        let landmark = find(text, from, is_landmark);
        let start = match text.get(landmark) {
            Some(&byte) if may_start_prose(byte) => match prose_end(text, landmark) {
                Some(end) if end > landmark + 1 => {
                    from = end;
                    continue;
                }
                _ => landmark,
            },
            Some(b'\n') => {
                lexer.resume_at(landmark);
                return lexer.token.start;
            }
            // It may be in the middle of a name, such as `%call`.
            Some(b'c' | b'v') => {
                let is_in_token = |byte: &u8| is_in_name(*byte) || b"%@!#".contains(byte);
                let before = text[from..landmark].iter().rposition(|byte| !is_in_token(byte));
                before.map_or(from, |before| from + before + 1)
            }
            _ => landmark,
        };
        lexer.resume_at(start);
        return landmark;
    }
}

/// If a definition starts at `at` as LLVM prints one, `!7 = `, its number and where that ends.
#[inline]
fn node_start(text: &[u8], at: usize) -> Option<(u64, usize)> {
    /// So few that the number cannot overflow.
    const MOST_DIGITS: usize = 10;
    let rest = text.get(at..)?.strip_prefix(b"!")?;
    let (mut number, mut length) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = rest.get(length).filter(|_| length < MOST_DIGITS) {
        number = number * 10 + u64::from(digit - b'0');
        length += 1;
    }
    (length > 0 && rest[length..].starts_with(b" = "))
        .then_some((number, at + length + "! = ".len()))
}

/// Passes lines that each define a node of metadata, and adds those to `nodes`.
///
/// Debug information is two thirds of a module that has it, and LLVM prints a line for each node.
/// So a line that starts a node, and is followed by another that does, is passed in one search. It
/// is left to the parser if it has an `@` or a `#`, without which nothing that has attributes can
/// be written.
pub(super) fn skip_node_lines(lexer: &mut Lexer<'_>, nodes: &mut Vec<(u64, usize)>) {
    const LONGEST_LINE: usize = 1024;
    let (text, mut at) = (lexer.source(), lexer.token.start);
    let Some(mut node) = node_start(text, at) else { return };
    // Without a bound, many nodes on one line would each search all of it.
    let window = |at: usize| &text[at..text.len().min(at + LONGEST_LINE)];
    while let Some(end) = memchr3(b'\n', b'@', b'#', window(at)).map(|length| at + length)
        && text[end] == b'\n'
        && let Some(next) = node_start(text, end + 1)
    {
        nodes.push(node);
        (node, at) = (next, end + 1);
    }
    lexer.resume_at(at);
}
