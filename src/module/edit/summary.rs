//! Keeping a ThinLTO summary true. The linker believes its `funcFlags`, and not the attributes.

use std::ops::Range;

use hashbrown::HashMap;

use super::patch::{Patch, Script};
use crate::module::symbols::Function;
use crate::text::lexer::{Class, Lexer};
use crate::{AttrList, Kind, MemoryEffects, Place};

/// What has become of a function.
pub(super) struct Outcome<'a> {
    pub(super) function: &'a Function,
    pub(super) list: AttrList,
    /// Whether one of its calls has lost the promise not to unwind.
    pub(super) starts_to_throw: bool,
}

/// The value of a flag of the summary, if the function's own attributes decide it.
fn value_of(flag: &[u8], list: &AttrList) -> Option<bool> {
    let effects = list.get(Place::Function).memory().unwrap_or(MemoryEffects::ANY);
    Some(match flag {
        b"readNone" => effects == MemoryEffects::NONE,
        b"readOnly" => !effects.may_write(),
        b"noRecurse" => list.has(Place::Function, Kind::NO_RECURSE),
        b"returnDoesNotAlias" => list.has(Place::Return, Kind::NO_ALIAS),
        b"noInline" => list.has(Place::Function, Kind::NO_INLINE),
        b"alwaysInline" => list.has(Place::Function, Kind::ALWAYS_INLINE),
        b"noUnwind" => list.has(Place::Function, Kind::NO_UNWIND),
        _ => return None,
    })
}

/// Adds to `script` the flags that change in the `entries` of the summary.
/// Flags that an entry leaves out are all 0, which claims nothing.
pub(super) fn update(
    text: &[u8],
    entries: &[Range<usize>],
    outcomes: &[Outcome<'_>],
    script: &mut Script,
) {
    let is_changed = |it: &&Outcome<'_>| it.starts_to_throw || it.list != *it.function.attrs();
    let changed = outcomes.iter().filter(is_changed);
    let changed: HashMap<_, _> = changed.map(|it| (it.function.symbol(), it)).collect();
    for entry in entries.iter().filter(|_| !changed.is_empty()) {
        let mut lexer = Lexer::new(&text[entry.clone()]);
        let (mut outcome, mut patches) = (None, Vec::new());
        while lexer.token.class != Class::End {
            let field = lexer.advance();
            if field.class != Class::Label || !lexer.eat(b':') {
                continue;
            }
            let value = lexer.token;
            if field.text == b"name" {
                outcome = changed.get(&value.contents());
            } else if let Some(Outcome { function, list, starts_to_throw }) = outcome {
                let new = match (value_of(field.text, function.attrs()), value_of(field.text, list))
                {
                    _ if field.text == b"mayThrow" => starts_to_throw.then_some(true),
                    (old, new) => new.filter(|_| new != old),
                };
                patches.extend(
                    new.map(|is_on| Patch::new(value.span(), if is_on { "1" } else { "0" })),
                );
            }
        }
        script.add(entry.start, patches);
    }
}
