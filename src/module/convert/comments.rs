//! `/* */` comments, for the releases that have only `;`.

use crate::text::scan::{find, is_in_name, may_start_prose, prose_end};

/// Moves the words of each `/* */` comment behind a `;` at the end of their line. Returns `None` if
/// there is no such comment.
pub(super) fn to_line_ends(text: &[u8]) -> Option<Vec<u8>> {
    let is_break = |byte: u8| (byte == b'\n') | (byte == b'\r');
    let (mut out, mut moved) = (Vec::new(), Vec::new());
    let (mut at, mut done) = (0, 0);
    loop {
        let is_waiting = !moved.is_empty();
        at = find(text, at, |[byte, ..]| may_start_prose(byte) | (is_waiting & is_break(byte)));
        match text[at..] {
            [] if done == 0 => return None,
            [b'/', b'*', ..] => {
                out.extend(&text[done..at]);
                done = prose_end(text, at)?;
                for line in text[at + 2..done - 2].split_inclusive(|&byte| byte == b'\n') {
                    moved.extend(b" ; ");
                    // A lone carriage return would end the new comment.
                    moved.extend(line.trim_ascii().iter().filter(|&&byte| byte != b'\r'));
                    if line.ends_with(b"\n") {
                        out.append(&mut moved);
                        out.extend(&line[line.len() - 1 - usize::from(line.ends_with(b"\r\n"))..]);
                    }
                }
                match (out.last(), text.get(done)) {
                    (Some(b' '), Some(b' ')) => done += 1,
                    (Some(&before), Some(&after)) if is_in_name(before) && is_in_name(after) => {
                        out.push(b' ');
                    }
                    _ => {}
                }
                at = done;
            }
            [] | [b'\n' | b'\r' | b';', ..] if is_waiting || at == text.len() => {
                out.extend(&text[done..at]);
                out.append(&mut moved);
                done = at;
                if at == text.len() {
                    return Some(out);
                }
            }
            _ => at = prose_end(text, at)?,
        }
    }
}
