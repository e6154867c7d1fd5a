//! A memo of types with their attributes, such as `ptr noundef nonnull align 8`.
//!
//! A module repeats a few hundred of these for all its parameters and results. Looking one up by
//! its text, in place of parsing it and interning its set, saves a fifth of all the instructions
//! that reading Rust's `std` takes.

use hashbrown::HashMap;

use crate::AttrSet;
use crate::module::convention::Convention;
use crate::module::linkage::Linkage;
use crate::module::source::Written;
use crate::text::scan::find;
use crate::types::TypeId;

/// Longer ones are rare, and looking for their end could pass over the same text many times.
const LONGEST: usize = 256;
const MOST_KEPT: usize = 4096;

/// What stands before a parameter's value, or before the name of a function or callee.
#[derive(Clone)]
pub(super) struct Phrase {
    /// Only a function's has one.
    pub(super) linkage: Linkage,
    /// Only a function's or a callee's has one.
    pub(super) convention: Convention,
    pub(super) ty: TypeId,
    pub(super) set: AttrSet,
}

#[derive(Default)]
pub(super) struct Phrases<'s> {
    /// Each has its attributes' positions, counted from its start.
    known: HashMap<&'s [u8], (Phrase, Vec<Written>)>,
}

impl<'s> Phrases<'s> {
    pub(super) fn get(&self, text: &[u8]) -> Option<&(Phrase, Vec<Written>)> {
        self.known.get(text)
    }

    pub(super) fn clear(&mut self) {
        self.known.clear();
    }

    pub(super) fn insert(&mut self, text: &'s [u8], phrase: Phrase, written: Vec<Written>) {
        if self.known.len() < MOST_KEPT {
            self.known.insert(text, (phrase, written));
        }
    }
}

/// Guesses the phrase that starts `text`: all up to the space before a name, or before the last
/// word of the parameter. A wrong guess only misses the memo.
pub(super) fn guess(text: &[u8]) -> Option<&[u8]> {
    let text = &text[..text.len().min(LONGEST)];
    let mut at = 0;
    loop {
        at = find(text, at, |[byte, next, _]| {
            let is_before_name = (byte == b' ') & ((next == b'%') | (next == b'@'));
            is_before_name | (byte == b',') | (byte == b')') | (byte == b'(') | (byte == b'{')
        });
        match text.get(at)? {
            b' ' => return Some(&text[..at]),
            b'(' | b'{' => at = find(text, at, |[byte, ..]| (byte == b')') | (byte == b'}')) + 1,
            _ => return Some(&text[..text[..at].iter().rposition(|&byte| byte == b' ')?]),
        }
        text.get(at)?;
    }
}
