//! Finding the calls in a body without splitting the other instructions into tokens.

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
