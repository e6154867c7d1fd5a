//! The patches for one run of attributes: those of a place, or of a group.

use hashbrown::HashMap;

use super::patch::{self, Patch};
use super::spelling::{Respelling, Words};
use crate::Kind;
use crate::module::source::{What, Written};

pub(super) struct Run<'a> {
    /// In the order of the text.
    pub(super) written: &'a [Written],
    pub(super) in_group: bool,
    /// Whether it is, or is used as, a function's own attributes. There `align` is the alignment of
    /// the code, which is in no list and so is never touched.
    pub(super) is_of_function: bool,
}

#[derive(Default)]
pub(super) struct Patched {
    pub(super) patches: Vec<Patch>,
    /// Whether no attribute is left.
    pub(super) is_empty: bool,
}

impl Run<'_> {
    /// Rewrites what is written, and adds the attributes that are `missing`. Returns `None` if there
    /// is no place to add one.
    pub(super) fn patch<'w>(
        &self,
        respelling: &Respelling,
        missing: impl Iterator<Item = (&'w What, &'w Words)>,
    ) -> Option<Patched> {
        let mut patches = Vec::new();
        let mut staying = Vec::new();
        // How many words each kind or key has here, and how many of them have been passed.
        let mut counts: HashMap<&What, (usize, usize)> = HashMap::new();
        self.written.iter().for_each(|item| counts.entry(&item.what).or_default().0 += 1);
        let mut has_code_alignment = false;
        for item @ Written { what, span, .. } in self.written {
            if self.is_of_function && *what == What::Kind(Kind::ALIGN) {
                has_code_alignment = true;
                continue;
            }
            let Some(words) = respelling.replacement(what, span.len(), self.in_group) else {
                staying.push(item);
                continue;
            };
            // Old words and new pair off in order, and the last old one takes all that are left.
            let (count, passed) = counts.get_mut(what)?;
            let rest = words.get(*passed..).unwrap_or_default();
            *passed += 1;
            let own = if passed == count { rest } else { &rest[..rest.len().min(1)] };
            patches.push(Patch::new(span.clone(), own.join(" ")));
            staying.extend((!own.is_empty()).then_some(item));
        }
        let mut is_empty = !has_code_alignment && staying.iter().all(|it| it.what == What::Start);

        // Each goes after the nearest that LLVM prints before it, so that a sorted run stays sorted.
        staying.sort_by_key(|item| &item.what);
        for (what, words) in missing {
            let before = staying[..staying.partition_point(|item| item.what < *what)].last()?;
            patches.push(Patch::new(before.span.end..before.span.end, words.join(" ")));
            is_empty = false;
        }
        patch::sort(&mut patches);
        Some(Patched { patches, is_empty })
    }
}
